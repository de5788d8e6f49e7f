//! The additional disks of a server.

use crate::wire::{Rest, Wire, wire_enum};

/// Describes an additional disk, which is deleted with the server.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AdditionalBlockDevice {
    /// The disk's tag within the server, and the end of its volume's name. It cannot be `root`.
    #[wire(required)]
    pub name: Option<String>,
    /// The disk's size in GiB.
    #[wire(name = "sizeGiB", required, range = 1..=i32::MAX as i64)]
    pub size_gib: Option<i32>,
    /// Where the disk is stored.
    #[wire(required)]
    pub storage: Option<BlockDeviceStorage>,
    pub(crate) rest: Rest,
}

/// Says where a disk is stored.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct BlockDeviceStorage {
    /// Whether the disk is on the hypervisor or in Cinder.
    #[wire(required)]
    pub type_: Option<BlockDeviceType>,
    /// Options for the `Volume` type.
    pub volume: Option<BlockDeviceVolume>,
    pub(crate) rest: Rest,
}

/// Holds options for a Cinder volume.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct BlockDeviceVolume {
    /// The volume's type; Cinder's default when unset.
    pub type_: Option<String>,
    /// The volume's zone in Cinder; when unset, the zone with the same name as the machine's.
    pub availability_zone: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says where a disk is stored.
    closed enum BlockDeviceType {
        /// On the hypervisor, out of the flavor's ephemeral space.
        Local = "Local",
        /// In a Cinder volume.
        Volume = "Volume",
    }
}
