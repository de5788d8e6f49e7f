//! `autoscaling.openshift.io/v1beta1`: the MachineAutoscaler.

use k8s_openapi::Resource;

use crate::machine::v1beta1::MachineSet;
use crate::meta::v1::ObjectMeta;
use crate::resource::resource;
use crate::wire::{Rest, Wire};

/// Lets the cluster autoscaler resize one MachineSet, between two bounds.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[non_exhaustive]
pub struct MachineAutoscaler {
    /// The name, labels and other standard metadata.
    pub metadata: ObjectMeta,
    /// The set to resize, and its bounds.
    pub spec: Option<MachineAutoscalerSpec>,
    /// The state that the operator last observed.
    pub status: Option<MachineAutoscalerStatus>,
    pub(crate) rest: Rest,
}

resource!(MachineAutoscaler, "autoscaling.openshift.io", "v1beta1", "machineautoscalers");

/// Names a MachineSet, and bounds its size.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineAutoscalerSpec {
    /// The fewest machines that the autoscaler leaves in the set.
    #[wire(required, range = 0..=i32::MAX as i64)]
    pub min_replicas: Option<i32>,
    /// The most machines that the autoscaler gives the set. It cannot be below `minReplicas`.
    #[wire(required, range = 1..=i32::MAX as i64)]
    pub max_replicas: Option<i32>,
    /// The MachineSet to resize.
    #[wire(required)]
    pub scale_target_ref: Option<CrossVersionObjectReference>,
    pub(crate) rest: Rest,
}

/// Points to the object that a MachineAutoscaler resizes.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct CrossVersionObjectReference {
    /// The object's `apiVersion`, which is `machine.openshift.io/v1beta1`. When it is unset, the
    /// operator does not find the object.
    pub api_version: Option<String>,
    /// The object's `kind`, which is `MachineSet`.
    #[wire(required, length = 1..=usize::MAX)]
    pub kind: Option<String>,
    /// The object's name.
    #[wire(required, length = 1..=usize::MAX)]
    pub name: Option<String>,
    pub(crate) rest: Rest,
}

impl CrossVersionObjectReference {
    /// Returns a reference to the MachineSet of this name.
    pub fn machine_set(name: impl Into<String>) -> Self {
        Self::default()
            .with_api_version(MachineSet::API_VERSION)
            .with_kind(MachineSet::KIND)
            .with_name(name)
    }
}

/// Holds the last observed state of a MachineAutoscaler.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineAutoscalerStatus {
    /// The object that the operator last gave the bounds to; unset until it has found one.
    pub last_target_ref: Option<CrossVersionObjectReference>,
    pub(crate) rest: Rest,
}
