//! An instance's volumes.

use machine_api_support::text::non_empty;

use super::reference::ResourceReference;
use crate::wire::{Rest, Wire, wire_enum};

/// Describes one device of an instance: an EBS volume, an instance store volume, or the removal of
/// a device that the image has.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct BlockDeviceMapping {
    /// The device, such as `/dev/xvdb`. The one EBS volume without a name is the root volume.
    pub device_name: Option<String>,
    /// An EBS volume, made with the instance and deleted with it.
    pub ebs: Option<EbsVolume>,
    /// When present, even empty, leaves out the image's device of this name.
    pub no_device: Option<String>,
    /// An instance store volume: `ephemeral0`, `ephemeral1` and so on.
    pub virtual_name: Option<String>,
    pub(crate) rest: Rest,
}

impl BlockDeviceMapping {
    /// Returns whether this describes the volume that the instance boots from.
    pub fn is_root(&self) -> bool {
        self.ebs.is_some() && non_empty(&self.device_name).is_none()
    }

    /// Returns whether the entry is complete enough to be sent to EC2.
    pub fn has_effect(&self) -> bool {
        let without_volume = self.no_device.is_some() || non_empty(&self.virtual_name).is_some();
        self.ebs.is_some() || (without_volume && non_empty(&self.device_name).is_some())
    }
}

/// Describes an EBS volume. What is unset or zero comes from the image, or from EC2's defaults.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct EbsVolume {
    /// Has no effect: volumes are always deleted with their instance.
    pub delete_on_termination: Option<bool>,
    /// Whether the volume is encrypted.
    pub encrypted: Option<bool>,
    /// The encryption key, by `id` or else by `arn`; the account's default key when unset.
    pub kms_key: Option<ResourceReference>,
    /// The I/O operations per second. The `io` types need it, the `gp3` types take it, and others
    /// ignore it.
    pub iops: Option<i64>,
    /// The throughput in MiB per second, from 125 to 2000. Only for `gp3`.
    pub throughput_mib: Option<i32>,
    /// The size in GiB.
    pub volume_size: Option<i64>,
    /// The class of storage.
    pub volume_type: Option<VolumeType>,
    pub(crate) rest: Rest,
}

impl EbsVolume {
    /// Returns the ID or ARN of the encryption key, if one is named.
    pub fn kms_key_id(&self) -> Option<&str> {
        let key = self.kms_key.as_ref()?;
        non_empty(&key.id).or_else(|| non_empty(&key.arn))
    }
}

wire_enum! {
    /// Describes a class of EBS storage.
    closed enum VolumeType {
        /// General-purpose SSD whose speed follows its size.
        Gp2 = "gp2",
        /// General-purpose SSD with its own IOPS and throughput.
        Gp3 = "gp3",
        /// Like `gp3`, from 1,000 IOPS.
        Gp3a = "gp3a",
        /// SSD with provisioned IOPS.
        Io1 = "io1",
        /// More durable SSD with provisioned IOPS.
        Io2 = "io2",
        /// Like `io2`.
        Io2a = "io2a",
        /// Disk for throughput. It cannot be booted from.
        St1 = "st1",
        /// Disk for cold data. It cannot be booted from.
        Sc1 = "sc1",
        /// The previous generation of magnetic disk.
        Standard = "standard",
    }
}

impl VolumeType {
    /// Returns whether a volume of this type is given its IOPS, rather than having what its size
    /// allows.
    pub fn takes_iops(&self) -> bool {
        matches!(self, Self::Gp3 | Self::Gp3a | Self::Io1 | Self::Io2 | Self::Io2a)
    }
}
