//! `machine.openshift.io/v1beta1`: Machines, MachineSets and their provider specs.

pub mod aws;
pub mod ibmcloud;
pub mod labels;
mod machine;
mod machine_set;
mod machine_set_copy;
mod platform_access;
mod platform_config;
pub(crate) mod provider_spec;
mod provider_status;
mod status;

pub use machine::{
    AuthoritativeApi, LifecycleHook, LifecycleHooks, Machine, MachineSpec, TemplateMetadata,
};
pub use machine_set::{DeletePolicy, MachineSet, MachineSetSpec, MachineTemplateSpec};
pub use platform_config::{PlatformConfig, PlatformConfigError};
pub(crate) use platform_config::{is_named_for_zone, rename_for_zone};
pub use provider_spec::{ProviderSpec, ProviderSpecValue};
pub use provider_status::ProviderStatus;
pub use status::{
    AuthoritativeApiStatus, Condition, ConditionSeverity, ErrorReason, LastOperation, MachinePhase,
    MachineSetStatus, MachineStatus,
};
