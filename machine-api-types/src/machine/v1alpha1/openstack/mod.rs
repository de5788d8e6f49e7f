//! The provider spec of an OpenShift Machine on OpenStack.
//!
//! As in upstream's Go code, an empty string means unset in every field here.

mod filter;
mod network;
mod platform;
mod spec;
mod volume;

pub use filter::{NetworkFilter, SecurityGroup, SecurityGroupFilter, SubnetFilter};
pub use network::{AddressPair, FixedIp, Network, Port, Subnet};
pub use spec::OpenstackProviderSpec;
pub use volume::{AdditionalBlockDevice, BlockDeviceStorage, BlockDeviceVolume, RootVolume};

pub use crate::infrastructure::v1alpha6::openstack::{IgnoredSetting, PortProfile, VnicType};
pub use crate::infrastructure::v1alpha7::openstack::BlockDeviceType;
