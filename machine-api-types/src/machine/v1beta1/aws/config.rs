//! The provider spec of a machine on AWS, and the small groups of options in it.

use super::block_device::BlockDeviceMapping;
use super::placement::Placement;
use super::reference::{LoadBalancerReference, ResourceReference, Tag};
use crate::core::v1::LocalObjectReference;
use crate::meta::v1::ObjectMeta;
use crate::wire::{Rest, Wire, wire_enum};

/// Describes how to launch a machine's EC2 instance.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct AwsMachineProviderConfig {
    /// The spec's API version: `machine.openshift.io/v1beta1`, or the older
    /// `awsproviderconfig.openshift.io/v1beta1`.
    pub api_version: Option<String>,
    /// The spec's kind: `AWSMachineProviderConfig`.
    pub kind: Option<String>,
    /// Has no effect. Go programs write it, mostly empty.
    pub metadata: Option<Box<ObjectMeta>>,
    /// The image to boot. Only its `id` counts, and that is required.
    pub ami: Option<ResourceReference>,
    /// The EC2 instance type; `m5.large` when unset.
    pub instance_type: Option<String>,
    /// Processor features; EC2's defaults when unset.
    pub cpu_options: Option<CpuOptions>,
    /// Tags for the instance, its volumes and its network interface, in addition to the two that
    /// mark it as this machine's.
    pub tags: Option<Vec<Tag>>,
    /// The instance profile, with its name in `id`; none when unset.
    pub iam_instance_profile: Option<ResourceReference>,
    /// The Secret whose `userData` the instance boots with; `worker-user-data` when unset.
    pub user_data_secret: Option<LocalObjectReference>,
    /// The Secret with the controller's AWS credentials; `aws-cloud-credentials` when unset.
    pub credentials_secret: Option<LocalObjectReference>,
    /// The EC2 key pair for SSH; none when unset.
    pub key_name: Option<String>,
    /// The position of the network interface; 0, the primary one, when unset.
    #[wire(range = 0..=i32::MAX as i64)]
    pub device_index: Option<i64>,
    /// Whether the instance gets a public address; the subnet decides when unset.
    pub public_ip: Option<bool>,
    /// The type of the instance's one network interface; `ENA` when unset.
    pub network_interface_type: Option<NetworkInterfaceType>,
    /// The security groups, each by `id` or by `filters`. Filters give every group that matches.
    pub security_groups: Option<Vec<ResourceReference>>,
    /// The subnet, by `id` or by `filters`. Filters give the first match in the machine's zone.
    pub subnet: Option<ResourceReference>,
    /// The region, zone and hardware to run on.
    pub placement: Option<Placement>,
    /// Load balancers that the instance is registered with.
    pub load_balancers: Option<Vec<LoadBalancerReference>>,
    /// Volumes to add to those of the image, or to put in their place.
    pub block_devices: Option<Vec<BlockDeviceMapping>>,
    /// Makes the instance a Spot instance, even when empty.
    pub spot_market_options: Option<SpotMarketOptions>,
    /// How the instance metadata service answers; EC2's defaults when unset.
    pub metadata_service_options: Option<MetadataServiceOptions>,
    /// An existing placement group, of any strategy; none when unset.
    pub placement_group_name: Option<String>,
    /// The partition within `placementGroupName`; EC2 picks one when unset.
    #[wire(range = 1..=7)]
    pub placement_group_partition: Option<i32>,
    /// The capacity reservation or capacity block to launch into: `cr-` and 17 hex digits.
    pub capacity_reservation_id: Option<String>,
    /// How the instance is paid for. When unset it is `Spot` with `spotMarketOptions`, and
    /// `OnDemand` without.
    pub market_type: Option<MarketType>,
    pub(crate) rest: Rest,
}

impl AwsMachineProviderConfig {
    /// The current `apiVersion`.
    pub const API_VERSION: &str = "machine.openshift.io/v1beta1";
    /// The `kind`.
    pub const KIND: &str = "AWSMachineProviderConfig";

    /// Returns whether the network interface is an Elastic Fabric Adapter.
    pub fn uses_efa(&self) -> bool {
        self.network_interface_type == Some(NetworkInterfaceType::Efa)
    }

    /// Returns how the instance is paid for: `marketType`, or its default if that is unset.
    pub fn effective_market_type(&self) -> MarketType {
        match &self.market_type {
            Some(market) if !market.as_str().is_empty() => market.clone(),
            _ if self.spot_market_options.is_some() => MarketType::Spot,
            _ => MarketType::OnDemand,
        }
    }
}

wire_enum! {
    /// Describes the type of an instance's network interface.
    #[derive(Default)]
    closed enum NetworkInterfaceType {
        /// The ordinary Elastic Network Adapter, which EC2 calls `interface`.
        #[default]
        Ena = "ENA",
        /// An Elastic Fabric Adapter, which EC2 calls `efa`: an ENA that also lets MPI and NCCL
        /// bypass the kernel. It needs an instance type that has one, and a security group that
        /// allows all traffic to and from itself.
        Efa = "EFA",
    }
}

wire_enum! {
    /// Says how an instance is paid for.
    closed enum MarketType {
        /// By the second, at the list price.
        OnDemand = "OnDemand",
        /// From spare capacity, which EC2 may take back.
        Spot = "Spot",
        /// From the capacity block in `capacityReservationId`.
        CapacityBlock = "CapacityBlock",
    }
}

/// Holds the terms for a Spot instance.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct SpotMarketOptions {
    /// The most to pay, in US dollars an hour; the on-demand price when unset.
    pub max_price: Option<String>,
    pub(crate) rest: Rest,
}

/// Holds processor features. At least one must be set.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct CpuOptions {
    /// Whether the processor encrypts the instance's memory; it does not when unset.
    pub confidential_compute: Option<ConfidentialCompute>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says whether the processor encrypts an instance's memory.
    closed enum ConfidentialCompute {
        /// The processor does not encrypt the memory.
        Disabled = "Disabled",
        /// With AMD SEV-SNP, which the instance type, region and image must all support.
        AmdSevSnp = "AMDEncryptedVirtualizationNestedPaging",
    }
}

/// Says how the instance metadata service answers.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct MetadataServiceOptions {
    /// Whether a request needs a session token; the account and image decide when unset.
    pub authentication: Option<MetadataServiceAuthentication>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says whether a request to the instance metadata service needs a session token.
    closed enum MetadataServiceAuthentication {
        /// A token is required, so only IMDSv2 works.
        Required = "Required",
        /// A token is optional, so IMDSv1 works too.
        Optional = "Optional",
    }
}
