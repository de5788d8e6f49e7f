//! The state that Cluster API's controllers last observed of a Machine or a MachineSet.

use crate::core::v1::NodeAddress;
use crate::infrastructure::v1alpha6::openstack::Condition as V1Beta1Condition;
use crate::meta::v1::{Condition, Time};
use crate::wire::{Rest, Wire, wire_enum};

/// Holds the last observed state of a Machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineStatus {
    /// The machine's conditions.
    #[wire(length = 0..=32, schema = [KeyedBy("type")])]
    pub conditions: Option<Vec<Condition>>,
    /// The progress of the machine's initial provisioning.
    pub initialization: Option<MachineInitialization>,
    /// The machine's node, once it has joined.
    pub node_ref: Option<NodeReference>,
    /// What the node reports of itself.
    pub node_info: Option<NodeSystemInfo>,
    /// The machine's addresses, as its infrastructure reports them.
    #[wire(length = 0..=256)]
    pub addresses: Option<Vec<NodeAddress>>,
    /// The failure domain that the machine runs in.
    #[wire(length = 1..=256)]
    pub failure_domain: Option<String>,
    /// Where the machine is in its life.
    pub phase: Option<MachinePhase>,
    /// When `phase` last changed.
    pub last_updated: Option<Time>,
    /// When the certificates of a control plane machine expire.
    pub certificates_expiry_date: Option<Time>,
    /// The `metadata.generation` that the controller last saw.
    #[wire(range = 1..=i64::MAX)]
    pub observed_generation: Option<i64>,
    /// When each step of the machine's deletion began.
    pub deletion: Option<MachineDeletionStatus>,
    /// The fields that are kept only for clients of an older version.
    pub deprecated: Option<Deprecated<MachineV1Beta1Status>>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says where a machine is in its life.
    closed enum MachinePhase {
        /// The machine waits for its user data.
        Pending = "Pending",
        /// The machine's infrastructure is being created.
        Provisioning = "Provisioning",
        /// The infrastructure exists, and the node has not joined.
        Provisioned = "Provisioned",
        /// The node has joined.
        Running = "Running",
        /// The machine is being changed in place.
        Updating = "Updating",
        /// The machine is being deleted.
        Deleting = "Deleting",
        /// The machine's infrastructure is gone.
        Deleted = "Deleted",
        /// The machine needs someone's help.
        Failed = "Failed",
        /// The controller cannot tell.
        Undetermined = "Unknown",
    }
}

/// Holds the progress of a machine's initial provisioning.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineInitialization {
    /// Whether the infrastructure has been ready at least once.
    pub infrastructure_provisioned: Option<bool>,
    /// Whether the Secret with the user data has been written.
    pub bootstrap_data_secret_created: Option<bool>,
    pub(crate) rest: Rest,
}

/// Points to a Node.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct NodeReference {
    /// The Node's name.
    #[wire(required, length = 1..=253, schema = [OBJECT_NAME])]
    pub name: Option<String>,
    pub(crate) rest: Rest,
}

/// Holds what a node reports of its hardware and software.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct NodeSystemInfo {
    /// The ID in `/etc/machine-id`.
    #[wire(name = "machineID", required)]
    pub machine_id: Option<String>,
    /// The firmware's UUID.
    #[wire(name = "systemUUID", required)]
    pub system_uuid: Option<String>,
    /// An ID that changes at each boot.
    #[wire(name = "bootID", required)]
    pub boot_id: Option<String>,
    /// The kernel's release.
    #[wire(required)]
    pub kernel_version: Option<String>,
    /// The name and version of the distribution.
    #[wire(required)]
    pub os_image: Option<String>,
    /// The name and version of the container runtime.
    #[wire(required)]
    pub container_runtime_version: Option<String>,
    /// The kubelet's version.
    #[wire(required)]
    pub kubelet_version: Option<String>,
    /// The version of kube-proxy, which newer nodes leave empty.
    #[wire(required)]
    pub kube_proxy_version: Option<String>,
    /// The operating system, such as `linux`.
    #[wire(required)]
    pub operating_system: Option<String>,
    /// The processor architecture, such as `amd64`.
    #[wire(required)]
    pub architecture: Option<String>,
    /// The node's swap space.
    pub swap: Option<NodeSwap>,
    pub(crate) rest: Rest,
}

/// Describes a node's swap space.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct NodeSwap {
    /// The size in bytes.
    pub capacity: Option<i64>,
    pub(crate) rest: Rest,
}

/// Holds the times at which the steps of a machine's deletion began.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineDeletionStatus {
    /// When the wait for the pre-drain hooks began.
    pub wait_for_pre_drain_hook_start_time: Option<Time>,
    /// When the drain began.
    pub node_drain_start_time: Option<Time>,
    /// When the wait for the volumes to detach began.
    pub wait_for_node_volume_detach_start_time: Option<Time>,
    /// When the wait for the pre-terminate hooks began.
    pub wait_for_pre_terminate_hook_start_time: Option<Time>,
    pub(crate) rest: Rest,
}

/// Holds the fields of a status that are kept only for clients of an older version.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Deprecated<S> {
    /// The fields of `v1beta1`.
    pub v1beta1: Option<S>,
    pub(crate) rest: Rest,
}

/// Holds the fields that a Machine's status had in `v1beta1`.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineV1Beta1Status {
    /// The machine's conditions, in their older form.
    pub conditions: Option<Vec<V1Beta1Condition>>,
    /// The reason for a terminal failure, as one machine-readable word.
    pub failure_reason: Option<String>,
    /// A human-readable message about the terminal failure.
    #[wire(length = 1..=10240)]
    pub failure_message: Option<String>,
    pub(crate) rest: Rest,
}

/// Holds the last observed state of a MachineSet.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineSetStatus {
    /// The set's conditions.
    #[wire(length = 0..=32, schema = [KeyedBy("type")])]
    pub conditions: Option<Vec<Condition>>,
    /// The set's selector as text, for `kubectl scale` and autoscalers.
    #[wire(length = 1..=4096)]
    pub selector: Option<String>,
    /// How many machines the set has.
    #[wire(range = 0..=i32::MAX as i64)]
    pub replicas: Option<i32>,
    /// How many of them are ready.
    pub ready_replicas: Option<i32>,
    /// How many of them have been ready for `minReadySeconds`.
    pub available_replicas: Option<i32>,
    /// How many of them match the template of the set's owner.
    pub up_to_date_replicas: Option<i32>,
    /// How many of them run each Kubernetes version.
    #[wire(length = 1..=100, schema = [KeyedBy("version")])]
    pub versions: Option<Vec<VersionCount>>,
    /// The `metadata.generation` that the controller last saw.
    #[wire(range = 1..=i64::MAX)]
    pub observed_generation: Option<i64>,
    /// The fields that are kept only for clients of an older version.
    pub deprecated: Option<Deprecated<MachineSetV1Beta1Status>>,
    pub(crate) rest: Rest,
}

/// Counts the machines of a set that run one Kubernetes version.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct VersionCount {
    /// The Kubernetes version.
    #[wire(required, length = 1..=256)]
    pub version: Option<String>,
    /// How many machines run it.
    #[wire(range = 1..=i32::MAX as i64)]
    pub replicas: Option<i32>,
    pub(crate) rest: Rest,
}

/// Holds the fields that a MachineSet's status had in `v1beta1`.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineSetV1Beta1Status {
    /// The set's conditions, in their older form.
    pub conditions: Option<Vec<V1Beta1Condition>>,
    /// The reason for a terminal failure, as one machine-readable word.
    pub failure_reason: Option<String>,
    /// A human-readable message about the terminal failure.
    #[wire(length = 1..=10240)]
    pub failure_message: Option<String>,
    /// How many machines have all of the template's labels.
    pub fully_labeled_replicas: Option<i32>,
    /// How many machines have a node that is ready.
    pub ready_replicas: Option<i32>,
    /// How many machines have had one for `minReadySeconds`.
    pub available_replicas: Option<i32>,
    pub(crate) rest: Rest,
}
