//! The status of Machines and MachineSets.

use super::{AuthoritativeApi, ProviderStatus};
use crate::core::v1::{NodeAddress, ObjectReference};
use crate::meta::v1::{ConditionStatus, Time};
use crate::wire::{Rest, Wire, wire_enum};

/// What the controllers last saw of a machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [HAND_OVER])]
#[non_exhaustive]
pub struct MachineStatus {
    /// The machine's node, once it has joined.
    pub node_ref: Option<ObjectReference>,
    /// When this status last changed.
    pub last_updated: Option<Time>,
    /// For programs: a failure that retrying will not mend.
    pub error_reason: Option<ErrorReason>,
    /// For people: the failure behind `errorReason`.
    pub error_message: Option<String>,
    /// What the provider needs to remember.
    pub provider_status: Option<ProviderStatus>,
    /// Where the instance can be reached.
    pub addresses: Option<Vec<NodeAddress>>,
    /// The last thing that a controller did to the machine.
    pub last_operation: Option<LastOperation>,
    /// How far the machine is in its life.
    pub phase: Option<MachinePhase>,
    /// Aspects of the machine's state, one for each type.
    #[wire(schema = [KeyedBy("type")])]
    pub conditions: Option<Vec<Condition>>,
    /// Which API's controllers manage the machine now.
    #[wire(name = "authoritativeAPI", gate = MachineApiMigration, schema = [BY_WAY_OF_MIGRATING])]
    pub authoritative_api: Option<AuthoritativeApiStatus>,
    /// The API that `synchronizedGeneration` refers to.
    #[wire(name = "synchronizedAPI", gate = MachineApiMigration)]
    pub synchronized_api: Option<AuthoritativeApi>,
    /// The generation of the authoritative object that its mirror has caught up with.
    #[wire(range = 0..=i64::MAX, gate = MachineApiMigration)]
    pub synchronized_generation: Option<i64>,
    pub(crate) rest: Rest,
}

/// What its controller last saw of a MachineSet.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [HAND_OVER])]
#[non_exhaustive]
pub struct MachineSetStatus {
    /// How many machines the set has.
    #[wire(range = 0..=i32::MAX as i64)]
    pub replicas: Option<i32>,
    /// How many of them have all the template's labels.
    pub fully_labeled_replicas: Option<i32>,
    /// How many of them have a ready node.
    pub ready_replicas: Option<i32>,
    /// How many of them have been ready for `minReadySeconds`.
    pub available_replicas: Option<i32>,
    /// The `metadata.generation` that this status was worked out from.
    pub observed_generation: Option<i64>,
    /// The set's selector as a string, for the scale subresource.
    #[wire(length = 1..=4096)]
    pub label_selector: Option<String>,
    /// For programs: a failure that retrying will not mend.
    pub error_reason: Option<ErrorReason>,
    /// For people: the failure behind `errorReason`.
    pub error_message: Option<String>,
    /// Aspects of the set's state, one for each type.
    #[wire(schema = [KeyedBy("type")])]
    pub conditions: Option<Vec<Condition>>,
    /// Which API's controllers manage the set now.
    #[wire(name = "authoritativeAPI", gate = MachineApiMigration, schema = [BY_WAY_OF_MIGRATING])]
    pub authoritative_api: Option<AuthoritativeApiStatus>,
    /// The API that `synchronizedGeneration` refers to.
    #[wire(name = "synchronizedAPI", gate = MachineApiMigration)]
    pub synchronized_api: Option<AuthoritativeApi>,
    /// The generation of the authoritative object that its mirror has caught up with.
    #[wire(range = 0..=i64::MAX, gate = MachineApiMigration)]
    pub synchronized_generation: Option<i64>,
    pub(crate) rest: Rest,
}

/// The last thing that a controller did to a machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct LastOperation {
    /// What happened, for people.
    pub description: Option<String>,
    /// When it happened.
    pub last_updated: Option<Time>,
    /// How it went, such as `Successful`.
    pub state: Option<String>,
    /// What was done, such as `Create`.
    pub type_: Option<String>,
    pub(crate) rest: Rest,
}

/// One aspect of the state of a Machine or MachineSet.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Condition {
    /// The aspect, such as `InstanceExists`.
    #[wire(required)]
    pub type_: Option<String>,
    /// Whether it holds.
    #[wire(required)]
    pub status: Option<ConditionStatus>,
    /// How much it matters when it does not hold.
    pub severity: Option<ConditionSeverity>,
    /// When `status` last changed.
    #[wire(required)]
    pub last_transition_time: Option<Time>,
    /// The cause, as one word for programs.
    pub reason: Option<String>,
    /// The cause, for people.
    pub message: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// How much it matters that a condition does not hold.
    open enum ConditionSeverity {
        /// Something is broken.
        Error = "Error",
        /// Something may need attention.
        Warning = "Warning",
        /// Nothing needs doing.
        Info = "Info",
    }
}

wire_enum! {
    /// How far a machine is in its life.
    open enum MachinePhase {
        /// The instance does not exist yet.
        Provisioning = "Provisioning",
        /// The instance exists, and its node has not joined yet.
        Provisioned = "Provisioned",
        /// The node has joined.
        Running = "Running",
        /// The machine is being removed.
        Deleting = "Deleting",
        /// The machine will not recover, and has to be deleted.
        Failed = "Failed",
    }
}

wire_enum! {
    /// A failure that retrying will not mend.
    open enum ErrorReason {
        /// The spec cannot work.
        InvalidConfiguration = "InvalidConfiguration",
        /// The spec changed in a way that the instance cannot follow.
        UnsupportedChange = "UnsupportedChange",
        /// A quota or the cloud's capacity is used up.
        InsufficientResources = "InsufficientResources",
        /// Creating the instance failed for another reason.
        CreateError = "CreateError",
        /// Updating the instance failed for another reason.
        UpdateError = "UpdateError",
        /// Deleting the instance failed for another reason.
        DeleteError = "DeleteError",
        /// The node did not join in time.
        JoinClusterTimeout = "JoinClusterTimeoutError",
        /// A claimed IP address cannot be used.
        IpAddressInvalid = "IPAddressInvalid",
    }
}

wire_enum! {
    /// Which API's controllers manage an object. Every change passes through `Migrating`.
    closed enum AuthoritativeApiStatus {
        /// OpenShift's Machine API.
        MachineApi = "MachineAPI",
        /// Cluster API.
        ClusterApi = "ClusterAPI",
        /// Neither, during a hand-over.
        Migrating = "Migrating",
    }
}
