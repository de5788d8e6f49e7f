//! The provider status of a machine on vSphere.

use crate::meta::v1::Condition;
use crate::wire::{Rest, Wire, wire_enum};

/// Holds the provider status of a machine on vSphere.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct VSphereMachineProviderStatus {
    /// The status's API version, which is often left out.
    pub api_version: Option<String>,
    /// The status's kind, `VSphereMachineProviderStatus`, which is often left out.
    pub kind: Option<String>,
    /// The VM's UUID. It is unset until the VM has been cloned.
    pub instance_id: Option<String>,
    /// The VM's power state when it was last seen. It is unset until the VM has been cloned.
    pub instance_state: Option<InstanceState>,
    /// The machine's conditions. `MachineCreation` says whether the clone succeeded, and
    /// `IPAddressClaimed` whether the pools have served its claims.
    pub conditions: Option<Vec<Condition>>,
    /// The ID of the last vCenter task that the controller started for the VM, such as
    /// `task-1207`. It is unset before the first.
    pub task_ref: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes the power state of a VM on vSphere.
    open enum InstanceState {
        /// The VM is on.
        PoweredOn = "poweredOn",
        /// The VM is off.
        PoweredOff = "poweredOff",
        /// The VM is paused, with its memory saved.
        Suspended = "suspended",
    }
}
