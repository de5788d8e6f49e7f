//! The provider spec and status of a machine on Nutanix.
//!
//! Start from [`NutanixMachineProviderConfig`].

mod config;
mod disk;
mod identifier;
mod platform;
mod status;

pub use config::{BootType, Category, NutanixMachineProviderConfig};
pub use disk::{
    AdapterType, DataDisk, DeviceProperties, DeviceType, DiskMode, StorageConfig, StorageContainer,
};
pub use identifier::{Gpu, GpuIdentifierType, IdentifierType, ResourceIdentifier};
pub use status::NutanixMachineProviderStatus;
