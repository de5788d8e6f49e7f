//! The provider status of a machine on AWS.

use crate::meta::v1::Condition;
use crate::wire::{Rest, Wire, wire_enum};

/// Holds the provider status of a machine on AWS.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct AwsMachineProviderStatus {
    /// The status's API version, which is often left out.
    pub api_version: Option<String>,
    /// The status's kind, `AWSMachineProviderStatus`, which is often left out.
    pub kind: Option<String>,
    /// The instance's ID, once it has been launched.
    pub instance_id: Option<String>,
    /// The instance's state when it was last seen.
    pub instance_state: Option<InstanceState>,
    /// The machine's conditions. `MachineCreation` says whether the launch succeeded, and when.
    pub conditions: Option<Vec<Condition>>,
    /// The dedicated host that was allocated for this machine.
    pub dedicated_host: Option<DedicatedHostStatus>,
    pub(crate) rest: Rest,
}

/// Describes a dedicated host that was allocated for one machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct DedicatedHostStatus {
    /// The host's ID.
    #[wire(required, length = 10..=19)]
    pub id: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes the state of an EC2 instance.
    open enum InstanceState {
        /// The instance is starting.
        Pending = "pending",
        /// The instance has started.
        Running = "running",
        /// The instance is being stopped.
        Stopping = "stopping",
        /// The instance is off, and can be started again.
        Stopped = "stopped",
        /// The instance is being terminated.
        ShuttingDown = "shutting-down",
        /// The instance is gone for good.
        Terminated = "terminated",
    }
}
