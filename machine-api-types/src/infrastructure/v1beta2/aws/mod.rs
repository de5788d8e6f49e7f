//! Cluster API's machines on AWS.

mod bootstrap;
mod machine;
mod options;
mod reference;
mod status;
mod volume;

pub use bootstrap::{
    CloudInit, Ignition, IgnitionProxy, IgnitionStorageType, IgnitionTls, SecretBackend,
};
pub use machine::{AwsMachine, AwsMachineSpec, AwsMachineTemplate, AwsMachineTemplateSpec};
pub use options::{
    CapacityReservationPreference, CpuOptions, DynamicHostAllocation, ElasticIpPool, HostAffinity,
    HostnameType, HttpTokens, InstanceMetadataOptions, NetworkInterfaceType, PoolFallbackOrder,
    PrivateDnsName, SpotMarketOptions, Toggle,
};
pub use reference::{AmiReference, EksLookupType, Filter, ResourceReference};
pub use status::{AwsMachineStatus, AwsMachineTemplateStatus, DedicatedHostStatus, NodeInfo};
pub use volume::{Volume, VolumeType};

pub use crate::cluster::v1beta2::{Template, TemplateMetadata};
pub use crate::machine::v1beta1::aws::{ConfidentialCompute, InstanceState, MarketType, Tenancy};
