//! The ControlPlaneMachineSet, with its spec and its status.

use super::template::{ControlPlaneTemplate, OpenShiftMachineTemplate};
use crate::machine::v1beta1::ProviderSpecValue;
use crate::meta::v1::{Condition, LabelSelector, ObjectMeta};
use crate::resource::resource;
use crate::wire::{Rest, Wire, wire_enum};

/// Keeps the machines of a cluster's control plane running, and replaces them when its template
/// changes. A cluster has at most one, named `cluster`.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[non_exhaustive]
pub struct ControlPlaneMachineSet {
    /// The name, labels and other standard metadata.
    pub metadata: ObjectMeta,
    /// The desired state of the control plane.
    pub spec: Option<ControlPlaneMachineSetSpec>,
    /// The state that the operator last observed.
    pub status: Option<ControlPlaneMachineSetStatus>,
    pub(crate) rest: Rest,
}

resource!(ControlPlaneMachineSet, "machine.openshift.io", "v1", "controlplanemachinesets");

impl ControlPlaneMachineSet {
    /// Returns `spec.template.machines_v1beta1_machine_openshift_io`.
    pub fn machine_template(&self) -> Option<&OpenShiftMachineTemplate> {
        self.spec.as_ref()?.template.as_ref()?.openshift_machine.as_ref()
    }

    /// Returns the template's provider spec, which lacks what the failure domains fill in.
    pub fn provider_spec(&self) -> Option<&ProviderSpecValue> {
        self.machine_template()?.spec.as_ref()?.provider_value()
    }

    /// Returns the template's provider spec, to edit in place.
    ///
    /// Storing an edit in an active set replaces every machine of the control plane.
    pub fn provider_spec_mut(&mut self) -> Option<&mut ProviderSpecValue> {
        let template = self.spec.as_mut()?.template.as_mut()?.openshift_machine.as_mut()?;
        template.spec.as_mut()?.provider_value_mut()
    }

    /// Returns how many machines the set asks for. That is three when `spec.replicas` is unset.
    pub fn replicas(&self) -> i32 {
        self.spec.as_ref().and_then(|spec| spec.replicas).unwrap_or(3)
    }

    /// Returns whether the operator acts on the set, rather than only reporting its status.
    pub fn is_active(&self) -> bool {
        self.spec.as_ref().is_some_and(|spec| spec.state == Some(ControlPlaneState::Active))
    }
}

/// Describes the desired state of a control plane.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ControlPlaneMachineSetSpec {
    /// The start of each machine's name, which five random characters and an index follow. When
    /// unset, it is the template's cluster label and then `-master`.
    #[wire(length = 1..=245, schema = [OBJECT_NAME])]
    pub machine_name_prefix: Option<String>,
    /// Whether the operator acts on the set; `Inactive` when unset. An active set stays active.
    #[wire(schema = [
        DefaultText("Inactive"),
        Rule("self == 'Active' || oldSelf != 'Active'", "cannot change once it is Active"),
    ])]
    pub state: Option<ControlPlaneState>,
    /// How many machines the control plane has, which is 3 or 5; 3 when unset. It cannot change.
    #[wire(schema = [DefaultJson(|| 3.into()), Integers(&[3, 5]), IMMUTABLE_ONCE_SET])]
    pub replicas: Option<i32>,
    /// How machines that differ from the template are replaced; by a rolling update when unset.
    #[wire(schema = [DefaultJson(|| serde_json::json!({"type": "RollingUpdate"}))])]
    pub strategy: Option<UpdateStrategy>,
    /// Which machines belong to the set. It must match the template's labels, and cannot change.
    #[wire(required, schema = [IMMUTABLE_ONCE_SET])]
    pub selector: Option<LabelSelector>,
    /// The template from which each machine is created.
    #[wire(required)]
    pub template: Option<ControlPlaneTemplate>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says whether the operator acts on a ControlPlaneMachineSet.
    closed enum ControlPlaneState {
        /// The operator creates and deletes machines.
        Active = "Active",
        /// The operator only reports the set's status.
        Inactive = "Inactive",
    }
}

/// Says how the machines that differ from the template are replaced.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct UpdateStrategy {
    /// When a machine is replaced; `RollingUpdate` when unset.
    #[wire(schema = [DefaultText("RollingUpdate")])]
    pub type_: Option<UpdateStrategyType>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says when a machine that differs from the template is replaced.
    closed enum UpdateStrategyType {
        /// At once, one machine at a time. The old one goes when the new one is ready.
        RollingUpdate = "RollingUpdate",
        /// When somebody deletes it.
        OnDelete = "OnDelete",
    }
}

/// Describes the state that the operator last observed.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ControlPlaneMachineSetStatus {
    /// The set's conditions, such as `Available`, `Degraded` and `Progressing`.
    #[wire(schema = [KeyedBy("type")])]
    pub conditions: Option<Vec<Condition>>,
    /// The `metadata.generation` that this status is based on.
    pub observed_generation: Option<i64>,
    /// How many machines there are; none when unset. An update adds one for a while.
    #[wire(range = 0..=i32::MAX as i64)]
    pub replicas: Option<i32>,
    /// How many machines are ready; none when unset.
    pub ready_replicas: Option<i32>,
    /// How many machines are ready and match the template; none when unset.
    pub updated_replicas: Option<i32>,
    /// How many more machines must become ready to reach `spec.replicas`; none when unset.
    pub unavailable_replicas: Option<i32>,
    pub(crate) rest: Rest,
}
