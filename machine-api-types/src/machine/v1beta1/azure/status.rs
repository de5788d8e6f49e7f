//! The provider status of a machine on Azure.

use crate::meta::v1::{Condition, ObjectMeta};
use crate::wire::{Rest, Wire, wire_enum};

/// Holds the provider status of a machine on Azure.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct AzureMachineProviderStatus {
    /// The status's API version, which is often left out.
    pub api_version: Option<String>,
    /// The status's kind, `AzureMachineProviderStatus`, which is often left out.
    pub kind: Option<String>,
    /// Has no effect. Go programs write it, mostly empty.
    pub metadata: Option<Box<ObjectMeta>>,
    /// The VM's resource ID, once it has been created.
    pub vm_id: Option<String>,
    /// The VM's state when it was last seen.
    pub vm_state: Option<VmState>,
    /// The machine's conditions. `MachineCreated` says whether the creation succeeded.
    pub conditions: Option<Vec<Condition>>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes how far a VM is provisioned or, once it is, whether it has power.
    open enum VmState {
        /// The VM is being created.
        Creating = "Creating",
        /// The VM is being deleted.
        Deleting = "Deleting",
        /// The last operation on the VM failed.
        Failed = "Failed",
        /// The VM is being migrated.
        Migrating = "Migrating",
        /// The last operation on the VM succeeded.
        Succeeded = "Succeeded",
        /// The VM is being changed.
        Updating = "Updating",
        /// The VM is being started.
        Starting = "Starting",
        /// The VM has started.
        Running = "Running",
        /// The VM is being stopped.
        Stopping = "Stopping",
        /// The VM is off, and keeps its host.
        Stopped = "Stopped",
        /// The VM is giving up its host.
        Deallocating = "Deallocating",
        /// The VM is off, and has no host.
        Deallocated = "Deallocated",
        /// The provider could not tell the state.
        Undetermined = "Unknown",
    }
}
