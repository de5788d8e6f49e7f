//! `machine.openshift.io/v1beta1`: Machines, MachineSets and their provider specs.
//!
//! Start from [`Machine`] or [`MachineSet`]. The part of a machine's spec that is specific to a
//! platform is its provider spec, a [`ProviderSpecValue`]. The modules [`aws`] and [`ibmcloud`]
//! have the structs for those two platforms, and OpenStack's are in [`v1alpha1`](super::v1alpha1).

mod authoritative_api;
pub mod aws;
pub mod azure;
pub mod baremetal;
pub mod gcp;
pub mod health_check;
pub mod ibmcloud;
pub mod labels;
mod machine;
mod machine_set;
mod machine_set_copy;
pub(crate) mod other_specs;
mod platform_access;
mod platform_config;
pub(crate) mod provider_spec;
mod provider_status;
mod status;
pub(crate) mod typed_platform;
pub mod vsphere;

pub use authoritative_api::{AuthoritativeApi, AuthoritativeApiStatus};
pub use health_check::MachineHealthCheck;
pub use machine::{LifecycleHook, LifecycleHooks, Machine, MachineSpec, TemplateMetadata};
pub use machine_set::{DeletePolicy, MachineSet, MachineSetSpec, MachineTemplateSpec};
pub use platform_config::{PlatformConfig, PlatformConfigError};
pub(crate) use platform_config::{is_named_for_zone, rename_for_zone};
pub use provider_spec::{ProviderSpec, ProviderSpecValue};
pub use provider_status::ProviderStatus;
pub use status::{
    Condition, ConditionSeverity, ErrorReason, LastOperation, MachinePhase, MachineSetStatus,
    MachineStatus,
};
