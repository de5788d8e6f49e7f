//! The provider spec and status of a machine on VMware vSphere.
//!
//! Start from [`VSphereMachineProviderSpec`].

mod disk;
mod network;
mod platform;
mod spec;
mod status;

pub use disk::{DataDisk, ProvisioningMode};
pub use network::{AddressesFromPool, NetworkDevice, NetworkSpec};
pub use spec::{CloneMode, VSphereMachineProviderSpec, Workspace};
pub use status::{InstanceState, VSphereMachineProviderStatus};
