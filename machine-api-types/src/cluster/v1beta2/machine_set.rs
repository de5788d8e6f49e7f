//! Cluster API's MachineSet and its spec.

use super::machine::MachineSpec;
use super::status::MachineSetStatus;
use super::template::Template;
use crate::meta::v1::{LabelSelector, ObjectMeta};
use crate::resource::resource;
use crate::wire::{Rest, Wire};

pub use crate::machine::v1beta1::DeletePolicy as DeletionOrder;

/// Keeps a given number of identical Cluster API machines running.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[non_exhaustive]
pub struct MachineSet {
    /// The name, labels and other standard metadata.
    pub metadata: ObjectMeta,
    /// The desired state of the set.
    #[wire(required)]
    pub spec: Option<MachineSetSpec>,
    /// The state that the controller last observed.
    pub status: Option<MachineSetStatus>,
    pub(crate) rest: Rest,
}

resource!(MachineSet, "cluster.x-k8s.io", "v1beta2", "machinesets");

impl MachineSet {
    /// Returns `spec.template.spec`.
    pub fn machine_spec(&self) -> Option<&MachineSpec> {
        self.spec.as_ref()?.template.as_ref()?.spec.as_ref()
    }

    /// Returns `spec.template.spec`, to edit in place.
    pub fn machine_spec_mut(&mut self) -> Option<&mut MachineSpec> {
        self.spec.as_mut()?.template.as_mut()?.spec.as_mut()
    }
}

/// Describes the desired state of a MachineSet.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineSetSpec {
    /// The Cluster that the set belongs to. It cannot change.
    #[wire(required, length = 1..=63)]
    pub cluster_name: Option<String>,
    /// How many machines to keep. When unset, a new set gets the autoscaler's minimum, or else one.
    #[wire(range = 0..=i32::MAX as i64)]
    pub replicas: Option<i32>,
    /// Which machines belong to the set. It must match the template's labels. When unset or empty,
    /// the set selects by a label with its own name.
    pub selector: Option<LabelSelector>,
    /// The template from which each new machine is created.
    #[wire(required)]
    pub template: Option<Template<MachineSpec>>,
    /// How new machines are named.
    #[wire(schema = [NotEmpty])]
    pub machine_naming: Option<MachineNaming>,
    /// How the set shrinks.
    #[wire(schema = [NotEmpty])]
    pub deletion: Option<MachineSetDeletion>,
    pub(crate) rest: Rest,
}

/// Says how a set names its machines.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineNaming {
    /// A Go template that has `{{ .random }}`, and may have `{{ .cluster.name }}` and
    /// `{{ .machineSet.name }}`. When unset, a name is the set's, `-` and five random characters.
    #[wire(length = 1..=256)]
    pub template: Option<String>,
    pub(crate) rest: Rest,
}

/// Says how a set shrinks.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineSetDeletion {
    /// Which machines go first; `Random` when unset.
    pub order: Option<DeletionOrder>,
    pub(crate) rest: Rest,
}
