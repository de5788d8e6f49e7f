//! The root volume and the additional disks of a server.

use crate::infrastructure::v1alpha7::openstack::BlockDeviceType;
use crate::wire::{Rest, Wire};

/// Describes a Cinder volume to boot from.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct RootVolume {
    /// The volume's size in GiB. When that is 0 or unset, there is no volume.
    pub disk_size: Option<i32>,
    /// The name, and not the ID, of the image to fill the volume from; `image` when unset.
    #[wire(name = "sourceUUID")]
    pub source_uuid: Option<String>,
    /// The volume's type; Cinder's default when unset.
    pub volume_type: Option<String>,
    /// The volume's zone in Cinder; when unset, the zone with the same name as the machine's.
    pub availability_zone: Option<String>,
    /// Has no effect.
    #[wire(ignored)]
    pub source_type: Option<String>,
    /// Has no effect.
    #[wire(ignored)]
    pub device_type: Option<String>,
    pub(crate) rest: Rest,
}

/// Describes an additional disk, which is deleted with the server.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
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
#[wire(lenient)]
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
#[wire(lenient)]
#[non_exhaustive]
pub struct BlockDeviceVolume {
    /// The volume's type; Cinder's default when unset.
    pub type_: Option<String>,
    /// The volume's zone in Cinder; when unset, the zone with the same name as the machine's.
    pub availability_zone: Option<String>,
    pub(crate) rest: Rest,
}
