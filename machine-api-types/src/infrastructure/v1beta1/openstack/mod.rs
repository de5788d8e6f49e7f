//! Machines and server groups on OpenStack, which name other resources by an ID or a filter.

mod machine;
mod port;
mod reference;
mod server;
mod server_group;
mod status;
mod volume;

pub use machine::{OpenStackMachine, OpenStackMachineSpec, OpenStackMachineTemplate};
pub use port::{FixedIp, Port};
pub use reference::{
    IdOrFilter, IdentityReference, IdentityType, Image, ImageFilter, NameFilter, NeutronFilter,
    ResourceReference, SubnetFilter,
};
pub use server::{SchedulerHint, SchedulerHintType, SchedulerHintValue, ServerMetadata};
pub use server_group::{
    MachineRole, OpenStackServerGroup, OpenStackServerGroupSpec, OpenStackServerGroupStatus,
    ServerGroupPolicy, ServerGroupRules,
};
pub use status::{
    Initialization, MachineResources, NodeInfo, OpenStackMachineStatus,
    OpenStackMachineTemplateStatus, PortStatus, ResolvedFixedIp, ResolvedMachineSpec, ResolvedPort,
};
pub use volume::{
    AdditionalBlockDevice, BlockDeviceStorage, BlockDeviceVolume, RootVolume, VolumeZone,
    VolumeZoneSource,
};

pub use crate::infrastructure::v1alpha7::openstack::{
    AddressPair, BindingProfile, BlockDeviceType, Condition, InstanceState, Template, TemplateSpec,
    ValueSpec, VnicType,
};
