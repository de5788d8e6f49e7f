//! Machines and server groups on OpenStack, with `enablePortSecurity` and standard conditions.

mod machine;
mod port;
mod server_group;
mod status;

pub use machine::{OpenStackMachine, OpenStackMachineSpec, OpenStackMachineTemplate};
pub use port::Port;
pub use server_group::OpenStackServerGroup;
pub use status::{
    OpenStackMachineStatus, OpenStackMachineTemplateStatus, ResolvedMachineSpec, ResolvedPort,
};

pub use crate::infrastructure::v1beta1::openstack::{
    AdditionalBlockDevice, AddressPair, BindingProfile, BlockDeviceStorage, BlockDeviceType,
    BlockDeviceVolume, FixedIp, IdOrFilter, IdentityReference, IdentityType, Image, ImageFilter,
    Initialization, InstanceState, MachineResources, MachineRole, NameFilter, NeutronFilter,
    NodeInfo, OpenStackServerGroupSpec, OpenStackServerGroupStatus, PortStatus, ResolvedFixedIp,
    ResourceReference, RootVolume, SchedulerHint, SchedulerHintType, SchedulerHintValue,
    ServerGroupPolicy, ServerGroupRules, ServerMetadata, SubnetFilter, Template, TemplateSpec,
    ValueSpec, VnicType, VolumeZone, VolumeZoneSource,
};
