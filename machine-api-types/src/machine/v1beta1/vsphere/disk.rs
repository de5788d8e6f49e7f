//! The data disks of a VM on vSphere.

use crate::wire::{Rest, Wire, wire_enum};

/// Describes a disk that a VM has beside its boot disk.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct DataDisk {
    /// A name that says what the disk is for. It has letters, digits, `-` and `_`, and begins and
    /// ends with a letter or a digit.
    #[wire(required, length = 1..=80)]
    pub name: Option<String>,
    /// The size in GiB, from 1 to 16,384.
    #[wire(name = "sizeGiB", required)]
    pub size_gib: Option<i32>,
    /// When the disk's space is allocated. When it is unset, the datastore's policy decides.
    pub provisioning_mode: Option<ProvisioningMode>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says when the space of a disk is allocated on its datastore.
    closed enum ProvisioningMode {
        /// Space is allocated as it is written to.
        Thin = "Thin",
        /// All space is allocated when the disk is created.
        Thick = "Thick",
        /// All space is allocated and filled with zeros when the disk is created.
        EagerlyZeroed = "EagerlyZeroed",
    }
}
