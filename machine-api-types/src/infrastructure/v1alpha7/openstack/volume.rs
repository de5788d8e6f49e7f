//! Further disks.

use crate::wire::{Rest, Wire, wire_enum};

/// A further disk, which is deleted with the server.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AdditionalBlockDevice {
    /// The disk's tag within the server, and the end of its volume's name. It cannot be `root`.
    #[wire(required)]
    pub name: Option<String>,
    /// Its size in GiB.
    #[wire(name = "sizeGiB", required, range = 1..=i32::MAX as i64)]
    pub size_gib: Option<i32>,
    /// Where it is stored.
    #[wire(required)]
    pub storage: Option<BlockDeviceStorage>,
    pub(crate) rest: Rest,
}

/// Where a disk is stored.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct BlockDeviceStorage {
    /// On the hypervisor, or in Cinder.
    #[wire(required)]
    pub type_: Option<BlockDeviceType>,
    /// Options for the `Volume` type.
    pub volume: Option<BlockDeviceVolume>,
    pub(crate) rest: Rest,
}

/// Options for a Cinder volume.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct BlockDeviceVolume {
    /// Its type; Cinder's default when unset.
    pub type_: Option<String>,
    /// Its zone in Cinder; the one named like the machine's when unset.
    pub availability_zone: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Where a disk is stored.
    closed enum BlockDeviceType {
        /// On the hypervisor, out of the flavor's ephemeral space.
        Local = "Local",
        /// In a Cinder volume.
        Volume = "Volume",
    }
}
