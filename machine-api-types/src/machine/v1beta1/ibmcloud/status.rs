//! What the IBM Cloud provider remembers about a machine.

use crate::meta::v1::{ConditionStatus, Time};
use crate::wire::{Rest, Wire, wire_enum};

/// What the IBM Cloud provider remembers about a machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct IbmCloudMachineProviderStatus {
    /// The status's API version, which is often left out.
    pub api_version: Option<String>,
    /// `IBMCloudMachineProviderStatus`, which is often left out.
    pub kind: Option<String>,
    /// The instance's ID, once it has been created.
    pub instance_id: Option<String>,
    /// The instance's state when it was last seen.
    pub instance_state: Option<InstanceState>,
    /// `MachineCreated` says whether the creation succeeded, and `MachineReplacement` how far a
    /// second try is.
    pub conditions: Option<Vec<ProviderCondition>>,
    pub(crate) rest: Rest,
}

/// One aspect of an instance's state.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct ProviderCondition {
    /// The aspect.
    pub type_: Option<String>,
    /// Whether it holds.
    pub status: Option<ConditionStatus>,
    /// When it was last looked at.
    pub last_probe_time: Option<Time>,
    /// When `status` last changed.
    pub last_transition_time: Option<Time>,
    /// The cause, as one word for programs.
    pub reason: Option<String>,
    /// The cause, for people.
    pub message: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// The state of an instance on IBM Cloud VPC.
    open enum InstanceState {
        /// It is being created.
        Pending = "pending",
        /// It is being started.
        Starting = "starting",
        /// It has started.
        Running = "running",
        /// It is being started again.
        Restarting = "restarting",
        /// It is being stopped.
        Stopping = "stopping",
        /// It is off, and can be started again.
        Stopped = "stopped",
        /// It is being deleted.
        Deleting = "deleting",
        /// It could not be created or started.
        Failed = "failed",
    }
}
