//! An instance's volumes.

use crate::wire::{Rest, Wire, wire_enum};

/// Describes an EBS volume, which is made with the instance and deleted with it.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Volume {
    /// The device, such as `/dev/xvdb`. The root volume's comes from the image.
    pub device_name: Option<String>,
    /// The size in GiB. A root volume is at least as large as the image's.
    #[wire(required, range = 8..=i64::MAX)]
    pub size: Option<i64>,
    /// The class of storage; the image or EC2 decides when unset.
    pub type_: Option<VolumeType>,
    /// The I/O operations per second. The `io` types need it, and `gp3` takes it.
    pub iops: Option<i64>,
    /// The throughput in MiB per second. Only for `gp3`.
    pub throughput: Option<i64>,
    /// Whether the volume is encrypted.
    pub encrypted: Option<bool>,
    /// The ID or ARN of a key to encrypt the volume with; the account's default key when unset.
    pub encryption_key: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes a class of EBS storage.
    open enum VolumeType {
        /// General-purpose SSD whose speed follows its size.
        Gp2 = "gp2",
        /// General-purpose SSD with its own IOPS and throughput.
        Gp3 = "gp3",
        /// SSD with provisioned IOPS.
        Io1 = "io1",
        /// More durable SSD with provisioned IOPS.
        Io2 = "io2",
        /// Disk for throughput. It cannot be booted from.
        St1 = "st1",
        /// Disk for cold data. It cannot be booted from.
        Sc1 = "sc1",
        /// The previous generation of magnetic disk.
        Standard = "standard",
    }
}
