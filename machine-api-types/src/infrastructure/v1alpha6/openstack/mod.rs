//! Machines on OpenStack, with `networks` beside `ports`, and a free-form port `profile`.

mod filter;
mod machine;
mod port;
mod profile;
mod status;
mod template;

pub use filter::{NetworkFilter, SecurityGroup, SecurityGroupFilter, SubnetFilter};
pub use machine::{
    IdentityReference, OpenStackMachine, OpenStackMachineSpec, OpenStackMachineTemplate, RootVolume,
};
pub use port::{AddressPair, FixedIp, Network, Port, Subnet, ValueSpec, VnicType};
pub use profile::{IgnoredSetting, PortProfile};
pub use status::{Condition, InstanceState, OpenStackMachineStatus};
pub use template::{Template, TemplateSpec};
