//! The provider status of a machine on Nutanix.

use crate::meta::v1::Condition;
use crate::wire::{Rest, Wire};

/// Holds the provider status of a machine on Nutanix.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct NutanixMachineProviderStatus {
    /// The status's API version, which is often left out.
    pub api_version: Option<String>,
    /// The status's kind, `NutanixMachineProviderStatus`, which is often left out.
    pub kind: Option<String>,
    /// The VM's UUID, by which the controller finds it. It is unset until the VM has been created.
    #[wire(name = "vmUUID")]
    pub vm_uuid: Option<String>,
    /// The machine's conditions. `MachineCreation` says whether the creation succeeded.
    pub conditions: Option<Vec<Condition>>,
    pub(crate) rest: Rest,
}
