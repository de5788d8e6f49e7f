//! What the controller last saw.

use crate::core::v1::NodeAddress;
use crate::machine::v1beta1::ConditionSeverity;
use crate::meta::v1::{ConditionStatus, Time};
use crate::wire::{Rest, Wire, wire_enum};

/// What the controller last saw of a server.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct OpenStackMachineStatus {
    /// The server's addresses.
    pub addresses: Option<Vec<NodeAddress>>,
    /// The server's state in Nova.
    pub instance_state: Option<InstanceState>,
    /// Whether the server is ready for use.
    pub ready: Option<bool>,
    /// The cause of a failure that will not pass, as one word for programs.
    pub failure_reason: Option<String>,
    /// That cause, for people.
    pub failure_message: Option<String>,
    /// Aspects of the machine's state.
    pub conditions: Option<Vec<Condition>>,
    pub(crate) rest: Rest,
}

/// One aspect of an object's state, in Cluster API's older form.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Condition {
    /// The aspect, such as `InstanceReady`.
    #[wire(required, length = 1..=256)]
    pub type_: Option<String>,
    /// Whether it holds.
    #[wire(required)]
    pub status: Option<ConditionStatus>,
    /// How much it matters when it does not hold.
    #[wire(length = 0..=32)]
    pub severity: Option<ConditionSeverity>,
    /// When `status` last changed.
    #[wire(required)]
    pub last_transition_time: Option<Time>,
    /// The cause, as one word for programs.
    #[wire(length = 1..=256)]
    pub reason: Option<String>,
    /// The cause, for people.
    #[wire(length = 1..=10240)]
    pub message: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// A server's state in Nova.
    open enum InstanceState {
        /// It is being scheduled or started.
        Build = "BUILD",
        /// It runs.
        Active = "ACTIVE",
        /// It could not be started, or has failed.
        Error = "ERROR",
        /// It was stopped.
        Stopped = "STOPPED",
        /// It is powered off.
        Shutoff = "SHUTOFF",
        /// It is deleted, and can still be restored.
        SoftDeleted = "SOFT_DELETED",
        /// It is gone.
        Deleted = "DELETED",
    }
}
