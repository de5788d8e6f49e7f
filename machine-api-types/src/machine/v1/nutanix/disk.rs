//! The data disks of a VM on Nutanix.

use super::identifier::{IdentifierType, ResourceIdentifier};
use crate::scalar::Quantity;
use crate::wire::{Rest, Wire, wire_enum};

/// Describes a disk or a CD-ROM drive that a VM has beside its system disk.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct DataDisk {
    /// The size, which is at least `1Gi`.
    #[wire(required)]
    pub disk_size: Option<Quantity>,
    /// The type of the device and its address. When it is unset, Prism chooses them.
    pub device_properties: Option<DeviceProperties>,
    /// Where and how the disk is stored. When it is unset, Prism chooses.
    pub storage_config: Option<StorageConfig>,
    /// The image that the disk is copied from. When it is unset, the disk is empty.
    pub data_source: Option<ResourceIdentifier>,
    pub(crate) rest: Rest,
}

/// Describes how a disk is attached to its VM.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct DeviceProperties {
    /// Whether the device is a disk or a CD-ROM drive.
    #[wire(required)]
    pub device_type: Option<DeviceType>,
    /// The bus that the device is on. A CD-ROM drive is on `IDE` or `SATA`.
    #[wire(required)]
    pub adapter_type: Option<AdapterType>,
    /// The device's position on its bus. When it is unset, it is 0. The VM itself uses position 0
    /// for a `Disk` on `SCSI` and for a `CDRom` on `IDE`, so those begin at 1.
    #[wire(range = 0..=i32::MAX as i64)]
    pub device_index: Option<i32>,
    pub(crate) rest: Rest,
}

/// Describes where and how a disk is stored.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct StorageConfig {
    /// Whether the disk is kept on flash storage.
    #[wire(required)]
    pub disk_mode: Option<DiskMode>,
    /// The storage container that holds the disk. When it is unset, Prism chooses one.
    pub storage_container: Option<StorageContainer>,
    pub(crate) rest: Rest,
}

/// Names a storage container of a Prism Element.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct StorageContainer {
    /// How the container is named, which can only be `uuid`.
    #[wire(one_of = ["uuid"])]
    pub type_: Option<IdentifierType>,
    /// The container's UUID. The type `uuid` needs it.
    pub uuid: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes what a VM sees a data disk as.
    closed enum DeviceType {
        /// The device is a hard disk.
        Disk = "Disk",
        /// The device is a CD-ROM drive.
        CdRom = "CDRom",
    }
}

wire_enum! {
    /// Describes the bus that a disk is on.
    closed enum AdapterType {
        /// The SCSI bus takes only disks.
        Scsi = "SCSI",
        /// The IDE bus takes disks and CD-ROM drives.
        Ide = "IDE",
        /// The PCI bus takes only disks.
        Pci = "PCI",
        /// The SATA bus takes disks and CD-ROM drives.
        Sata = "SATA",
        /// The virtual bus of IBM Power hosts takes only disks.
        Spapr = "SPAPR",
    }
}

wire_enum! {
    /// Says which tier of storage holds a disk.
    closed enum DiskMode {
        /// Nutanix moves the data between the tiers as it is used.
        Standard = "Standard",
        /// The data stays on flash storage.
        Flash = "Flash",
    }
}
