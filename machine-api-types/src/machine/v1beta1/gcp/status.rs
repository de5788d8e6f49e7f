//! The provider status of a machine on Google Cloud.

use crate::meta::v1::{Condition, ObjectMeta};
use crate::wire::{Rest, Wire, wire_enum};

/// Holds the provider status of a machine on Google Cloud.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct GcpMachineProviderStatus {
    /// The status's API version, which is often left out.
    pub api_version: Option<String>,
    /// The status's kind, `GCPMachineProviderStatus`, which is often left out.
    pub kind: Option<String>,
    /// Has no effect. Go programs write it, mostly empty.
    pub metadata: Option<Box<ObjectMeta>>,
    /// The instance's name, once it has been created. It is not Compute Engine's numeric ID.
    pub instance_id: Option<String>,
    /// The instance's state when it was last seen.
    pub instance_state: Option<InstanceState>,
    /// The machine's conditions. `MachineCreated` says whether the creation succeeded.
    pub conditions: Option<Vec<Condition>>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes the state of a Compute Engine instance.
    open enum InstanceState {
        /// The instance waits for capacity.
        Pending = "PENDING",
        /// The instance is being given its resources.
        Provisioning = "PROVISIONING",
        /// The instance is being started.
        Staging = "STAGING",
        /// The instance has started.
        Running = "RUNNING",
        /// The instance is being stopped.
        Stopping = "STOPPING",
        /// The instance has been stopped.
        Stopped = "STOPPED",
        /// The instance is being put to sleep.
        Suspending = "SUSPENDING",
        /// The instance sleeps, and can be resumed.
        Suspended = "SUSPENDED",
        /// Compute Engine is repairing the instance.
        Repairing = "REPAIRING",
        /// The instance is off, and its resources are being released.
        Deprovisioning = "DEPROVISIONING",
        /// The instance is off, and can be started again. Unlike on EC2, it still exists.
        Terminated = "TERMINATED",
    }
}
