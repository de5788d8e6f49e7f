//! The provider status of a machine on IBM Cloud.

use crate::meta::v1::{ConditionStatus, Time};
use crate::wire::{Rest, Wire, wire_enum};

/// Holds the provider status of a machine on IBM Cloud.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct IbmCloudMachineProviderStatus {
    /// The status's API version, which is often left out.
    pub api_version: Option<String>,
    /// The status's kind, `IBMCloudMachineProviderStatus`, which is often left out.
    pub kind: Option<String>,
    /// The instance's ID, once it has been created.
    pub instance_id: Option<String>,
    /// The instance's state when it was last seen.
    pub instance_state: Option<InstanceState>,
    /// The machine's conditions. `MachineCreated` says whether the creation succeeded, and
    /// `MachineReplacement` the progress of a second attempt.
    pub conditions: Option<Vec<ProviderCondition>>,
    pub(crate) rest: Rest,
}

/// Holds one condition of an instance.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct ProviderCondition {
    /// The type of the condition.
    pub type_: Option<String>,
    /// Whether the condition holds.
    pub status: Option<ConditionStatus>,
    /// When it was last looked at.
    pub last_probe_time: Option<Time>,
    /// When `status` last changed.
    pub last_transition_time: Option<Time>,
    /// The reason for the condition's status, as one machine-readable word.
    pub reason: Option<String>,
    /// A human-readable message about the condition's status.
    pub message: Option<String>,
    pub(crate) rest: Rest,
}

impl ProviderCondition {
    /// The type of the condition that says whether the instance was created.
    pub const MACHINE_CREATED: &str = "MachineCreated";
    /// The type of the condition that follows a second attempt at creating the instance.
    pub const MACHINE_REPLACEMENT: &str = "MachineReplacement";
    /// The reason when the instance was created.
    pub const CREATION_SUCCEEDED: &str = "MachineCreationSucceeded";
    /// The reason when the instance could not be created.
    pub const CREATION_FAILED: &str = "MachineCreationFailed";
    /// The reason when a second attempt has been asked for.
    pub const REPLACEMENT_REQUESTED: &str = "MachineReplacementRequested";
    /// The reason during the second attempt.
    pub const REPLACEMENT_IN_PROGRESS: &str = "MachineReplacementInProgress";
    /// The reason when the second attempt has succeeded.
    pub const REPLACEMENT_COMPLETED: &str = "MachineReplacementCompleted";
    /// The reason when the second attempt has failed.
    pub const REPLACEMENT_FAILED: &str = "MachineReplacementFailed";
}

wire_enum! {
    /// Describes the state of an instance on IBM Cloud VPC.
    open enum InstanceState {
        /// The instance is being created.
        Pending = "pending",
        /// The instance is being started.
        Starting = "starting",
        /// The instance has started.
        Running = "running",
        /// The instance is being started again.
        Restarting = "restarting",
        /// The instance is being stopped.
        Stopping = "stopping",
        /// The instance is off, and can be started again.
        Stopped = "stopped",
        /// The instance is being deleted.
        Deleting = "deleting",
        /// The instance could not be created or started.
        Failed = "failed",
    }
}
