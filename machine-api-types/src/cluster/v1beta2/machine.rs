//! Cluster API's Machine and its spec.

use super::status::MachineStatus;
use crate::core::v1::TaintEffect;
use crate::meta::v1::ObjectMeta;
use crate::resource::resource;
use crate::wire::{Rest, Wire, wire_enum};

/// Describes one node of a Cluster API cluster. Another object describes its infrastructure.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[non_exhaustive]
pub struct Machine {
    /// The name, labels and other standard metadata.
    pub metadata: ObjectMeta,
    /// The desired state of the machine.
    #[wire(required)]
    pub spec: Option<MachineSpec>,
    /// The state that the controller last observed.
    pub status: Option<MachineStatus>,
    pub(crate) rest: Rest,
}

resource!(Machine, "cluster.x-k8s.io", "v1beta2", "machines");

/// Describes the desired state of a Machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineSpec {
    /// The Cluster that the machine belongs to. It cannot change.
    #[wire(required, length = 1..=63)]
    pub cluster_name: Option<String>,
    /// Where the machine's user data comes from.
    #[wire(required)]
    pub bootstrap: Option<Bootstrap>,
    /// The machine's infrastructure, such as an AWSMachine. In a MachineSet, a template for it.
    #[wire(required)]
    pub infrastructure_ref: Option<ContractReference>,
    /// The Kubernetes version, such as `v1.33.1`, for the bootstrap provider.
    #[wire(length = 1..=256)]
    pub version: Option<String>,
    /// The machine's identity, equal to its node's `providerID`. The controller sets it.
    #[wire(name = "providerID", length = 1..=512)]
    pub provider_id: Option<String>,
    /// The failure domain to run in. On AWS and OpenStack that is an availability zone.
    #[wire(length = 1..=256)]
    pub failure_domain: Option<String>,
    /// How many seconds the machine must be ready before it counts as available; 0 when unset.
    #[wire(range = 0..=i32::MAX as i64)]
    pub min_ready_seconds: Option<i32>,
    /// Additional conditions that decide whether the machine is ready, each of another type.
    #[wire(length = 1..=32, schema = [KeyedBy("conditionType")])]
    pub readiness_gates: Option<Vec<ReadinessGate>>,
    /// How long each step of the machine's deletion may take.
    pub deletion: Option<MachineDeletion>,
    /// Taints for the node, each with another key or effect.
    #[wire(length = 1..=64)]
    pub taints: Option<Vec<MachineTaint>>,
    pub(crate) rest: Rest,
}

/// Says where a machine's user data comes from. At least one field must be set.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Bootstrap {
    /// An object from which a bootstrap provider writes the user data, such as a KubeadmConfig.
    pub config_ref: Option<ContractReference>,
    /// The Secret that holds the user data. With `configRef`, the controller sets it.
    #[wire(length = 0..=253)]
    pub data_secret_name: Option<String>,
    pub(crate) rest: Rest,
}

/// Points to an object in the same namespace. The labels of its CRD say which version is read.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ContractReference {
    /// The object's API group, without a version.
    #[wire(required, length = 1..=253, schema = [API_GROUP])]
    pub api_group: Option<String>,
    /// The object's `kind`.
    #[wire(required, length = 1..=63, schema = [KIND_NAME])]
    pub kind: Option<String>,
    /// The object's name.
    #[wire(required, length = 1..=253, schema = [OBJECT_NAME])]
    pub name: Option<String>,
    pub(crate) rest: Rest,
}

impl ContractReference {
    /// Returns a reference to the object of the kind `K` that has this name.
    pub fn to<K: k8s_openapi::Resource>(name: impl Into<String>) -> Self {
        Self::default().with_api_group(K::GROUP).with_kind(K::KIND).with_name(name)
    }
}

/// Names a condition that a machine's readiness depends on.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ReadinessGate {
    /// The `type` of the condition.
    #[wire(required, length = 1..=316, schema = [READINESS_GATE_TYPE])]
    pub condition_type: Option<String>,
    /// Which status of the condition is the good one; `Positive` when unset.
    pub polarity: Option<ConditionPolarity>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says which status of a condition is the good one.
    closed enum ConditionPolarity {
        /// `True` is.
        Positive = "Positive",
        /// `False` is.
        Negative = "Negative",
    }
}

/// Holds the time limits of a machine's deletion. In a MachineSet, at least one must be set.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineDeletion {
    /// How many seconds to spend on draining the node; no limit when 0 or unset.
    #[wire(range = 0..=i32::MAX as i64)]
    pub node_drain_timeout_seconds: Option<i32>,
    /// How many seconds to wait for the node's volumes to detach; no limit when 0 or unset.
    #[wire(range = 0..=i32::MAX as i64)]
    pub node_volume_detach_timeout_seconds: Option<i32>,
    /// How many seconds to try to delete the Node; no limit when 0, and 10 when unset.
    #[wire(range = 0..=i32::MAX as i64)]
    pub node_deletion_timeout_seconds: Option<i32>,
    pub(crate) rest: Rest,
}

/// Describes a taint that Cluster API puts on a machine's node.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineTaint {
    /// The taint's key, which a toleration matches.
    #[wire(required, length = 1..=317, schema = [TAINT_KEY])]
    pub key: Option<String>,
    /// The value that a toleration may match too. Leave it out rather than empty.
    #[wire(length = 1..=63, schema = [TAINT_VALUE])]
    pub value: Option<String>,
    /// What happens to a pod without a toleration.
    #[wire(required, one_of = ["NoSchedule", "PreferNoSchedule", "NoExecute"])]
    pub effect: Option<TaintEffect>,
    /// When the taint is put on the node.
    #[wire(required)]
    pub propagation: Option<TaintPropagation>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says when Cluster API puts a taint on a node.
    closed enum TaintPropagation {
        /// Whenever the node lacks it.
        Always = "Always",
        /// Once, when the node joins. Others may then remove it.
        OnInitialization = "OnInitialization",
    }
}
