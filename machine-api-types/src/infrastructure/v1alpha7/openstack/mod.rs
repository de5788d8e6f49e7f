//! Machines on OpenStack, with `ports` alone and a typed port `profile`.

mod machine;
mod port;
mod volume;

pub use machine::{OpenStackMachine, OpenStackMachineSpec, OpenStackMachineTemplate};
pub use port::{BindingProfile, Port, SecurityGroupFilter};
pub use volume::{AdditionalBlockDevice, BlockDeviceStorage, BlockDeviceType, BlockDeviceVolume};

pub use crate::infrastructure::v1alpha6::openstack::{
    AddressPair, Condition, FixedIp, IdentityReference, InstanceState, NetworkFilter,
    OpenStackMachineStatus, RootVolume, SubnetFilter, Template, TemplateSpec, ValueSpec, VnicType,
};
