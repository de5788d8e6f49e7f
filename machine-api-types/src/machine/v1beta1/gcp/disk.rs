//! An instance's disks, and the keys that encrypt them.

use std::collections::BTreeMap;

use crate::wire::{Rest, Wire, wire_enum};

/// Describes a disk that is created with the instance.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct Disk {
    /// Whether the disk is deleted with the instance; it is kept when unset.
    pub auto_delete: Option<bool>,
    /// Whether the instance boots from this disk; it does not when unset.
    pub boot: Option<bool>,
    /// The size in GB, from 16 to 65,536; Compute Engine decides when it is unset or zero.
    pub size_gb: Option<i64>,
    /// The class of storage; `pd-standard` when unset.
    pub type_: Option<DiskType>,
    /// The image to copy: a name in the instance's project, or a path such as
    /// `projects/PROJECT/global/images/NAME`. When it is unset, a boot disk gets an image of
    /// RHCOS 4.14, and any other disk is blank.
    pub image: Option<String>,
    /// Labels for the disk, in addition to the Infrastructure's.
    pub labels: Option<BTreeMap<String, String>>,
    /// The key that encrypts the disk; a key of Google's when unset.
    pub encryption_key: Option<EncryptionKey>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes a class of disk. Compute Engine has more, which OpenShift does not admit.
    open enum DiskType {
        /// A Persistent Disk on hard drives.
        PdStandard = "pd-standard",
        /// A Persistent Disk on SSDs, for general use.
        PdBalanced = "pd-balanced",
        /// A faster Persistent Disk on SSDs.
        PdSsd = "pd-ssd",
        /// A Hyperdisk for general use.
        HyperdiskBalanced = "hyperdisk-balanced",
    }
}

/// Says how a disk is encrypted with a key of your own.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct EncryptionKey {
    /// The key in Cloud KMS; a key of Google's when unset.
    pub kms_key: Option<KmsKeyReference>,
    /// The service account that uses the key; Compute Engine's own when unset.
    pub kms_key_service_account: Option<String>,
    pub(crate) rest: Rest,
}

/// Points to a key in Cloud KMS.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct KmsKeyReference {
    /// The key's name.
    #[wire(required)]
    pub name: Option<String>,
    /// The name of the key ring that holds the key.
    #[wire(required)]
    pub key_ring: Option<String>,
    /// The project of the key ring; the instance's when unset.
    #[wire(name = "projectID")]
    pub project_id: Option<String>,
    /// The location of the key ring, such as `global` or a region.
    #[wire(required)]
    pub location: Option<String>,
    pub(crate) rest: Rest,
}
