//! What the AWS provider remembers about a machine.

use crate::meta::v1::Condition;
use crate::wire::{Rest, Wire, wire_enum};

/// What the AWS provider remembers about a machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct AwsMachineProviderStatus {
    /// The status's API version, which is often left out.
    pub api_version: Option<String>,
    /// `AWSMachineProviderStatus`, which is often left out.
    pub kind: Option<String>,
    /// The instance's ID, once it has been launched.
    pub instance_id: Option<String>,
    /// The instance's state when it was last seen.
    pub instance_state: Option<InstanceState>,
    /// `MachineCreation` says whether the launch succeeded, and when.
    pub conditions: Option<Vec<Condition>>,
    /// The dedicated host that was allocated for this machine.
    pub dedicated_host: Option<DedicatedHostStatus>,
    pub(crate) rest: Rest,
}

/// A dedicated host that was allocated for one machine.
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
    /// The state of an EC2 instance.
    open enum InstanceState {
        /// It is starting.
        Pending = "pending",
        /// It has started.
        Running = "running",
        /// It is being stopped.
        Stopping = "stopping",
        /// It is off, and can be started again.
        Stopped = "stopped",
        /// It is being terminated.
        ShuttingDown = "shutting-down",
        /// It is gone for good.
        Terminated = "terminated",
    }
}
