//! The root volume and further disks.

use super::BlockDeviceType;
use crate::wire::{Rest, Wire};

/// A Cinder volume to boot from.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct RootVolume {
    /// Its size in GiB. When that is 0 or unset, there is no volume.
    pub disk_size: Option<i32>,
    /// The name, and not the ID, of the image to fill it from; `image` when unset.
    #[wire(name = "sourceUUID")]
    pub source_uuid: Option<String>,
    /// Its type; Cinder's default when unset.
    pub volume_type: Option<String>,
    /// Its zone in Cinder; the one named like the machine's when unset.
    pub availability_zone: Option<String>,
    /// Has no effect.
    #[wire(ignored)]
    pub source_type: Option<String>,
    /// Has no effect.
    #[wire(ignored)]
    pub device_type: Option<String>,
    pub(crate) rest: Rest,
}

/// A further disk, which is deleted with the server.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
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
#[wire(lenient)]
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
#[wire(lenient)]
#[non_exhaustive]
pub struct BlockDeviceVolume {
    /// Its type; Cinder's default when unset.
    pub type_: Option<String>,
    /// Its zone in Cinder; the one named like the machine's when unset.
    pub availability_zone: Option<String>,
    pub(crate) rest: Rest,
}
