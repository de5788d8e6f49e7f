//! The provider spec of a machine on IBM Cloud VPC.

use crate::core::v1::LocalObjectReference;
use crate::meta::v1::ObjectMeta;
use crate::wire::{Rest, Wire, wire_enum};

/// Describes how to create a machine's instance on IBM Cloud VPC. Every resource is given by its
/// name, and not its ID.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct IbmCloudMachineProviderSpec {
    /// The spec's API version: `ibmcloudproviderconfig.openshift.io/v1beta1`.
    pub api_version: Option<String>,
    /// The spec's kind: `IBMCloudMachineProviderSpec`.
    pub kind: Option<String>,
    /// Has no effect. Go programs write it, mostly empty.
    pub metadata: Option<Box<ObjectMeta>>,
    /// The VPC.
    #[wire(required)]
    pub vpc: Option<String>,
    /// The private image to boot.
    #[wire(required)]
    pub image: Option<String>,
    /// The instance's size, such as `bx2-4x16`.
    #[wire(required)]
    pub profile: Option<String>,
    /// The region, such as `us-south`.
    #[wire(required)]
    pub region: Option<String>,
    /// The zone, such as `us-south-1`.
    #[wire(required)]
    pub zone: Option<String>,
    /// The resource group of the instance, its image, its security groups and its host.
    #[wire(required)]
    pub resource_group: Option<String>,
    /// The resource group of the VPC and the subnet; `resourceGroup` when unset.
    pub network_resource_group: Option<String>,
    /// The dedicated host to run on; a shared one when unset.
    pub dedicated_host: Option<String>,
    /// The instance's one network interface.
    #[wire(required)]
    pub primary_network_interface: Option<NetworkInterface>,
    /// The boot volume. It is read only when the instance is created.
    pub boot_volume: Option<BootVolume>,
    /// Tags for the instance. Upstream's controller does not apply them.
    pub tags: Option<Vec<Tag>>,
    /// The Secret whose `userData` the instance boots with.
    pub user_data_secret: Option<LocalObjectReference>,
    /// The Secret whose `ibmcloud_api_key` the controller logs in with.
    pub credentials_secret: Option<LocalObjectReference>,
    pub(crate) rest: Rest,
}

impl IbmCloudMachineProviderSpec {
    /// The spec's `apiVersion`.
    pub const API_VERSION: &str = "ibmcloudproviderconfig.openshift.io/v1beta1";
    /// The spec's `kind`.
    pub const KIND: &str = "IBMCloudMachineProviderSpec";
}

/// Describes the network interface of an instance.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct NetworkInterface {
    /// The interface's subnet, which is in the machine's zone.
    #[wire(required)]
    pub subnet: Option<String>,
    /// The interface's security groups.
    pub security_groups: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

/// Describes the boot volume of an instance.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct BootVolume {
    /// The CRN of the root key that encrypts it; a key of IBM's when unset.
    pub encryption_key: Option<String>,
    /// The volume's class of performance; `general-purpose` when unset.
    pub profile: Option<VolumeProfile>,
    /// The volume's size in GiB: from 10 to 250, or to 32,000 with the `sdp` profile. When unset,
    /// it is the least that the image needs.
    #[wire(name = "sizeGiB")]
    pub size_gib: Option<i64>,
    /// The volume's I/O operations per second. Needs the `custom` or `sdp` profile.
    #[wire(range = 0..=i64::MAX)]
    pub iops: Option<i64>,
    /// The volume's bandwidth in megabits per second. Needs the `sdp` profile.
    #[wire(range = 0..=i64::MAX)]
    pub bandwidth: Option<i64>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes the class of performance of a volume.
    closed enum VolumeProfile {
        /// The lowest tier.
        GeneralPurpose = "general-purpose",
        /// Five operations per second for each GB.
        FiveIopsTier = "5iops-tier",
        /// Ten operations per second for each GB.
        TenIopsTier = "10iops-tier",
        /// Operations per second are set apart from the size.
        Custom = "custom",
        /// Operations per second and bandwidth are both set apart from the size, and the volume can
        /// be larger.
        Sdp = "sdp",
    }
}

/// Describes a tag for an instance.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct Tag {
    /// The tag's name.
    pub name: Option<String>,
    /// The tag's value.
    pub value: Option<String>,
    pub(crate) rest: Rest,
}
