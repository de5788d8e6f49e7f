//! The state that the controller last observed.

use crate::core::v1::NodeAddress;
use crate::machine::v1beta1::ConditionSeverity;
use crate::meta::v1::{ConditionStatus, Time};
use crate::wire::{Rest, Wire, wire_enum};

/// Holds the last observed state of a server.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct OpenStackMachineStatus {
    /// The server's addresses.
    pub addresses: Option<Vec<NodeAddress>>,
    /// The server's state in Nova.
    pub instance_state: Option<InstanceState>,
    /// Whether the server is ready for use.
    pub ready: Option<bool>,
    /// The reason for a terminal failure, as one machine-readable word.
    pub failure_reason: Option<String>,
    /// A human-readable message about the terminal failure.
    pub failure_message: Option<String>,
    /// The machine's conditions.
    pub conditions: Option<Vec<Condition>>,
    pub(crate) rest: Rest,
}

/// Holds one condition of an object, in Cluster API's older form.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Condition {
    /// The type of the condition, such as `InstanceReady`.
    #[wire(required, length = 1..=256)]
    pub type_: Option<String>,
    /// Whether the condition holds.
    #[wire(required)]
    pub status: Option<ConditionStatus>,
    /// How serious it is when the condition does not hold.
    #[wire(length = 0..=32)]
    pub severity: Option<ConditionSeverity>,
    /// When `status` last changed.
    #[wire(required)]
    pub last_transition_time: Option<Time>,
    /// The reason for the condition's status, as one machine-readable word.
    #[wire(length = 1..=256)]
    pub reason: Option<String>,
    /// A human-readable message about the condition's status.
    #[wire(length = 1..=10240)]
    pub message: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes a server's state in Nova.
    open enum InstanceState {
        /// The server is being scheduled or started.
        Build = "BUILD",
        /// The server runs.
        Active = "ACTIVE",
        /// The server could not be started, or has failed.
        Error = "ERROR",
        /// The server was stopped.
        Stopped = "STOPPED",
        /// The server is powered off.
        Shutoff = "SHUTOFF",
        /// The server is deleted, and can still be restored.
        SoftDeleted = "SOFT_DELETED",
        /// The server is gone.
        Deleted = "DELETED",
    }
}
