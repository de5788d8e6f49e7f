//! The root volume and the additional disks of a server.

use crate::infrastructure::v1alpha7::openstack::BlockDeviceType;
use crate::wire::{Rest, Wire, wire_enum};

/// Describes a Cinder volume to boot from, made from the image and deleted with the server.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct RootVolume {
    /// The volume's size in GiB.
    #[wire(name = "sizeGiB", required, range = 1..=i32::MAX as i64)]
    pub size_gib: Option<i32>,
    /// The volume's type; Cinder's default when unset.
    pub type_: Option<String>,
    /// The volume's zone in Cinder; Cinder's default when unset.
    pub availability_zone: Option<VolumeZone>,
    pub(crate) rest: Rest,
}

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
    /// The volume's zone in Cinder; Cinder's default when unset.
    pub availability_zone: Option<VolumeZone>,
    pub(crate) rest: Rest,
}

/// Describes a volume's zone in Cinder.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [
    Rule(
        "has(self.name) == (self.?from.orValue('Name') == 'Name')",
        "must have a name when from is Name, and only then",
    ),
])]
#[non_exhaustive]
pub struct VolumeZone {
    /// Where the zone's name comes from; `Name` when unset.
    #[wire(schema = [DefaultText("Name")])]
    pub from: Option<VolumeZoneSource>,
    /// The zone's name, without spaces. It is set exactly when `from` is `Name`.
    #[wire(length = 1..=usize::MAX, schema = [VOLUME_ZONE])]
    pub name: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says where the name of a volume's zone comes from.
    closed enum VolumeZoneSource {
        /// From the `name` field.
        Name = "Name",
        /// From the machine's failure domain.
        Machine = "Machine",
    }
}
