//! Exports what the other crates of machine-api need and users do not.
//!
//! Nothing here is part of the public API, and it may change in any release.

pub use crate::conversion::openstack::ToHubSpec;
pub use crate::conversion::trace::Origins;
pub use crate::features::gate_setting;
pub use crate::kind::{Column, KindInfo, Version};
pub use crate::kinds::{object_as_dyn, object_as_dyn_mut};
pub use crate::machine::v1beta1::other_specs::{OtherSpec, platform_of_rules};
pub use crate::machine::v1beta1::provider_spec::{spec_as_dyn, spec_as_dyn_mut};
pub use crate::machine::v1beta1::typed_platform::TypedPlatform;
pub use crate::path::Cursor;
pub use crate::upcast::Upcast;

/// Checks what is declared on a struct's fields.
pub mod check {
    pub use crate::check::*;
}

/// Converts between OpenShift's Machines and Cluster API's pairs.
pub mod cluster_api {
    pub use crate::conversion::cluster_api::*;
}

/// Writes the failure domains of a ControlPlaneMachineSet into provider specs.
pub mod control_plane {
    pub use crate::machine::v1::control_plane_machine_set::inject::{
        FailureDomain, Injector, listed_domains, replaceable_fields, template_fields,
    };
    pub use crate::machine::v1::control_plane_machine_set::machines::platform_of_kind;
    pub use crate::machine::v1::control_plane_machine_set::spec_json::{
        Fields, SpecField, get, set,
    };
}

/// Writes what a provider found into an object's status.
pub mod record {
    pub use crate::record::*;
}

/// Writes schemas.
pub mod schema {
    pub use crate::schema::*;
}

/// Decodes and encodes without loss, and describes each struct's fields.
pub mod wire {
    pub use crate::wire::*;
}
