//! The provider spec of a machine on Nutanix.

use super::disk::DataDisk;
use super::identifier::{Gpu, ResourceIdentifier};
use crate::core::v1::LocalObjectReference;
use crate::meta::v1::ObjectMeta;
use crate::scalar::Quantity;
use crate::wire::{Rest, Wire, wire_enum};

/// Describes how to create a machine's VM through Prism Central on Nutanix.
///
/// ```
/// use machine_api::types::machine::v1::nutanix::{
///     NutanixMachineProviderConfig, ResourceIdentifier,
/// };
/// use machine_api::types::machine::v1beta1::Machine;
/// use machine_api::types::scalar::Quantity;
///
/// let config = NutanixMachineProviderConfig::default()
///     .with_image(ResourceIdentifier::by_name("rhcos"))
///     .with_memory_size(Quantity::gibibytes(16));
/// let mut machine = Machine::default();
/// machine.set_platform_config(&config)?;
///
/// let config: NutanixMachineProviderConfig = machine.platform_config()?;
/// assert_eq!(config.memory_size, Some("16384Mi".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct NutanixMachineProviderConfig {
    /// The spec's API version: `machine.openshift.io/v1`.
    pub api_version: Option<String>,
    /// The spec's kind: `NutanixMachineProviderConfig`.
    pub kind: Option<String>,
    /// Has no effect. Go programs write it, mostly empty.
    pub metadata: Option<Box<ObjectMeta>>,
    /// The Prism Element that the VM runs on. A machine needs one, even with a `failureDomain`.
    pub cluster: Option<ResourceIdentifier>,
    /// The image that the system disk is copied from.
    #[wire(required)]
    pub image: Option<ResourceIdentifier>,
    /// The subnets, in each of which the VM gets an adapter. A machine needs at least one, even
    /// with a `failureDomain`.
    #[wire(length = 0..=32)]
    pub subnets: Option<Vec<ResourceIdentifier>>,
    /// One of the failure domains in the cluster's Infrastructure, whose Prism Element and subnets
    /// then replace `cluster` and `subnets`. When it is unset, those two fields count.
    pub failure_domain: Option<LocalObjectReference>,
    /// The number of CPU sockets.
    #[wire(required, range = 1..=i32::MAX as i64)]
    pub vcpu_sockets: Option<i32>,
    /// The number of virtual CPUs in each socket.
    #[wire(required, range = 1..=i32::MAX as i64)]
    pub vcpus_per_socket: Option<i32>,
    /// The memory, which is at least `2Gi`.
    #[wire(required)]
    pub memory_size: Option<Quantity>,
    /// The size of the system disk, which is at least `20Gi`.
    #[wire(required)]
    pub system_disk_size: Option<Quantity>,
    /// Further disks and CD-ROM drives. When it is unset, there are none.
    pub data_disks: Option<Vec<DataDisk>>,
    /// The GPUs to attach, which must be free on the Prism Element. When it is unset, there are
    /// none.
    pub gpus: Option<Vec<Gpu>>,
    /// The firmware that the VM boots with. When it is unset, Prism uses `Legacy`.
    pub boot_type: Option<BootType>,
    /// The Prism project that the VM belongs to. When it or its `type` is unset, none is chosen.
    pub project: Option<ResourceIdentifier>,
    /// Prism categories for the VM, which must exist already. When it is unset, the VM gets only
    /// the cluster's category.
    pub categories: Option<Vec<Category>>,
    /// The Secret whose `userData` the VM boots with. When it is unset, it is `worker-user-data`.
    pub user_data_secret: Option<LocalObjectReference>,
    /// The Secret that the controller logs in to Prism Central with. When it is unset, it is
    /// `nutanix-credentials`.
    pub credentials_secret: Option<LocalObjectReference>,
    pub(crate) rest: Rest,
}

impl NutanixMachineProviderConfig {
    /// The spec's `apiVersion`.
    pub const API_VERSION: &str = "machine.openshift.io/v1";
    /// The spec's `kind`.
    pub const KIND: &str = "NutanixMachineProviderConfig";
}

/// Names one value of a Prism category, which is a label that policies select VMs by.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct Category {
    /// The category's name, of at most 64 bytes.
    #[wire(required)]
    pub key: Option<String>,
    /// The value, of at most 64 bytes.
    #[wire(required)]
    pub value: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes the firmware that a VM boots with.
    closed enum BootType {
        /// The VM boots with a BIOS.
        Legacy = "Legacy",
        /// The VM boots with UEFI.
        Uefi = "UEFI",
        /// The VM boots with UEFI, which runs only a signed boot loader.
        SecureBoot = "SecureBoot",
    }
}
