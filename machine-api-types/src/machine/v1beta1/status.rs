//! The status of Machines and MachineSets.

use super::ProviderStatus;
use super::authoritative_api::{AuthoritativeApi, AuthoritativeApiStatus};
use crate::core::v1::{NodeAddress, ObjectReference};
use crate::meta::v1::{ConditionStatus, Time};
use crate::wire::{Rest, Wire, wire_enum};

/// Holds the last observed state of a machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [MIGRATION_STATUS_RULES])]
#[non_exhaustive]
pub struct MachineStatus {
    /// The machine's node, once it has joined.
    pub node_ref: Option<ObjectReference>,
    /// When this status last changed.
    pub last_updated: Option<Time>,
    /// The machine-readable reason for a terminal failure, which retrying will not fix.
    pub error_reason: Option<ErrorReason>,
    /// A human-readable message about the failure in `errorReason`.
    pub error_message: Option<String>,
    /// The part of the status that is specific to the platform.
    pub provider_status: Option<ProviderStatus>,
    /// Where the instance can be reached.
    pub addresses: Option<Vec<NodeAddress>>,
    /// The last thing that a controller did to the machine.
    pub last_operation: Option<LastOperation>,
    /// The phase of the machine's lifecycle.
    pub phase: Option<MachinePhase>,
    /// The machine's conditions, one for each type.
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

/// Holds the last observed state of a MachineSet.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [MIGRATION_STATUS_RULES])]
#[non_exhaustive]
pub struct MachineSetStatus {
    /// How many machines the set has.
    #[wire(range = 0..=i32::MAX as i64)]
    pub replicas: Option<i32>,
    /// How many of the set's machines have all the template's labels.
    pub fully_labeled_replicas: Option<i32>,
    /// How many of the set's machines have a ready node.
    pub ready_replicas: Option<i32>,
    /// How many of the set's machines have been ready for `minReadySeconds`.
    pub available_replicas: Option<i32>,
    /// The `metadata.generation` that this status is based on.
    pub observed_generation: Option<i64>,
    /// The set's selector as a string, for the scale subresource.
    #[wire(length = 1..=4096)]
    pub label_selector: Option<String>,
    /// The machine-readable reason for a terminal failure, which retrying will not fix.
    pub error_reason: Option<ErrorReason>,
    /// A human-readable message about the failure in `errorReason`.
    pub error_message: Option<String>,
    /// The set's conditions, one for each type.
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

/// Describes the last thing that a controller did to a machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct LastOperation {
    /// A human-readable description of the operation.
    pub description: Option<String>,
    /// When the operation happened.
    pub last_updated: Option<Time>,
    /// The result of the operation, such as `Successful`.
    pub state: Option<String>,
    /// The type of the operation, such as `Create`.
    pub type_: Option<String>,
    pub(crate) rest: Rest,
}

/// Holds one condition of a Machine or MachineSet.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Condition {
    /// The type of the condition, such as `InstanceExists`.
    #[wire(required)]
    pub type_: Option<String>,
    /// Whether the condition holds.
    #[wire(required)]
    pub status: Option<ConditionStatus>,
    /// How serious it is when the condition does not hold.
    pub severity: Option<ConditionSeverity>,
    /// When `status` last changed.
    #[wire(required)]
    pub last_transition_time: Option<Time>,
    /// The reason for the condition's status, as one machine-readable word.
    pub reason: Option<String>,
    /// A human-readable message about the condition's status.
    pub message: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says how serious it is that a condition does not hold.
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
    /// Names a phase of a machine's lifecycle.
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
    /// Names a terminal failure, which retrying will not fix.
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
