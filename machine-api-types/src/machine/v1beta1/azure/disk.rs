//! The disks of an Azure VM.

use crate::wire::{Rest, Wire, wire_enum};

/// Describes the disk that a VM boots from.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct OsDisk {
    /// The operating system of the image. When unset, the VM is set up as for Linux.
    pub os_type: Option<OsType>,
    /// How the disk is stored and encrypted; Azure chooses when unset.
    pub managed_disk: Option<OsManagedDisk>,
    /// The disk's size in GB.
    #[wire(name = "diskSizeGB", required, range = 1..=32767)]
    pub disk_size_gb: Option<i32>,
    /// Whether the disk is ephemeral; it is not when unset.
    pub disk_settings: Option<DiskSettings>,
    /// How the host caches the disk; Azure chooses when unset. An ephemeral disk needs `ReadOnly`.
    #[wire(one_of = ["None", "ReadOnly", "ReadWrite"])]
    pub caching_type: Option<CachingType>,
    pub(crate) rest: Rest,
}

/// Describes how an OS disk is stored and encrypted.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct OsManagedDisk {
    /// The class of storage, which cannot be `UltraSSD_LRS`; Azure chooses when unset.
    pub storage_account_type: Option<StorageAccountType>,
    /// Your own keys for the disk; Azure's keys when unset.
    pub disk_encryption_set: Option<DiskEncryptionSet>,
    /// The encryption of a confidential VM's disk. Leave it unset for any other VM.
    pub security_profile: Option<DiskSecurityProfile>,
    pub(crate) rest: Rest,
}

/// Describes the encryption of a confidential VM's OS disk.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct DiskSecurityProfile {
    /// Your own keys for the disk and the guest state; Azure's keys when unset.
    pub disk_encryption_set: Option<DiskEncryptionSet>,
    /// What is encrypted. It is set exactly when the VM's `securityType` is `ConfidentialVM`.
    pub security_encryption_type: Option<SecurityEncryptionType>,
    pub(crate) rest: Rest,
}

/// Points to a disk encryption set, which holds keys that you manage.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct DiskEncryptionSet {
    /// The set's whole resource ID.
    pub id: Option<String>,
    pub(crate) rest: Rest,
}

/// Says whether an OS disk is ephemeral.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct DiskSettings {
    /// Where an ephemeral disk is kept. When unset, the disk is in Azure's remote storage.
    pub ephemeral_storage_location: Option<EphemeralStorageLocation>,
    pub(crate) rest: Rest,
}

/// Describes an empty disk that is created with a VM. Its user data must format and mount it.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct DataDisk {
    /// The end of the disk's name, which is `<machine name>_<nameSuffix>` and has up to 80 bytes.
    #[wire(required)]
    pub name_suffix: Option<String>,
    /// The disk's size in GB.
    #[wire(name = "diskSizeGB", required, range = 4..=2_147_483_647)]
    pub disk_size_gb: Option<i32>,
    /// How the disk is stored and encrypted; Azure chooses when unset.
    pub managed_disk: Option<DataManagedDisk>,
    /// The logical unit number, which no other disk of the VM has; 0 when unset. The guest finds
    /// the disk by it, as in `/dev/disk/azure/scsi1/lun0`.
    #[wire(range = 0..=63)]
    pub lun: Option<i32>,
    /// How the host caches the disk; not at all when unset. An Ultra disk cannot be cached.
    pub caching_type: Option<CachingType>,
    /// What becomes of the disk when its machine is deleted.
    #[wire(required)]
    pub deletion_policy: Option<DiskDeletionPolicy>,
    pub(crate) rest: Rest,
}

/// Describes how a data disk is stored and encrypted.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct DataManagedDisk {
    /// The class of storage; Azure chooses when unset.
    pub storage_account_type: Option<StorageAccountType>,
    /// Your own keys for the disk; Azure's keys when unset. Azure Stack Hub has no such sets.
    pub disk_encryption_set: Option<DiskEncryptionSet>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Names the operating system on a disk.
    open enum OsType {
        /// Linux, such as Red Hat Enterprise Linux CoreOS.
        Linux = "Linux",
        /// Windows. The machine's name can then have only 15 characters.
        Windows = "Windows",
    }
}

wire_enum! {
    /// Describes the class of storage of a managed disk.
    open enum StorageAccountType {
        /// A hard disk, with copies in one data centre.
        StandardLrs = "Standard_LRS",
        /// A standard SSD, with copies in one data centre.
        StandardSsdLrs = "StandardSSD_LRS",
        /// A standard SSD, with copies in several zones.
        StandardSsdZrs = "StandardSSD_ZRS",
        /// A premium SSD, with copies in one data centre.
        PremiumLrs = "Premium_LRS",
        /// A premium SSD, with copies in several zones.
        PremiumZrs = "Premium_ZRS",
        /// A premium SSD of the second generation.
        PremiumV2Lrs = "PremiumV2_LRS",
        /// An Ultra disk, which can only be a data disk.
        UltraSsdLrs = "UltraSSD_LRS",
    }
}

wire_enum! {
    /// Says how a VM's host caches a disk.
    open enum CachingType {
        /// Nothing is cached.
        None = "None",
        /// Reads are cached.
        ReadOnly = "ReadOnly",
        /// Reads and writes are cached.
        ReadWrite = "ReadWrite",
    }
}

wire_enum! {
    /// Says where an ephemeral OS disk is kept.
    closed enum EphemeralStorageLocation {
        /// The disk is on the VM's host, and is lost with it.
        Local = "Local",
    }
}

wire_enum! {
    /// Says what becomes of a data disk when its machine is deleted.
    closed enum DiskDeletionPolicy {
        /// The disk is deleted too.
        Delete = "Delete",
        /// The disk is kept.
        Detach = "Detach",
    }
}

wire_enum! {
    /// Says what is encrypted for a confidential VM.
    open enum SecurityEncryptionType {
        /// Only the guest state, which is that of the TPM and the firmware, is encrypted.
        VmGuestStateOnly = "VMGuestStateOnly",
        /// The OS disk is encrypted too. That needs Secure Boot, and rules out `encryptionAtHost`.
        DiskWithVmGuestState = "DiskWithVMGuestState",
        /// The guest state is not stored at all. Azure has this value, and OpenShift passes it on.
        NonPersistedTpm = "NonPersistedTPM",
    }
}
