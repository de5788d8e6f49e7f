//! The provider spec and status of a machine on Amazon EC2.
//!
//! As in upstream's Go code, an empty string means unset in every field here.

mod block_device;
mod config;
mod placement;
mod platform;
mod reference;
mod status;

pub use block_device::{BlockDeviceMapping, EbsVolume, VolumeType};
pub use config::{
    AwsMachineProviderConfig, ConfidentialCompute, CpuOptions, MarketType,
    MetadataServiceAuthentication, MetadataServiceOptions, NetworkInterfaceType, SpotMarketOptions,
};
pub use placement::{
    AllocationStrategy, DedicatedHost, DynamicHostAllocation, HostAffinity, HostPlacement,
    Placement, Tenancy,
};
pub use reference::{Filter, LoadBalancerReference, LoadBalancerType, ResourceReference, Tag};
pub use status::{AwsMachineProviderStatus, DedicatedHostStatus, InstanceState};
