//! Describes a platform whose provider spec we have a struct for.

use super::platform_config::PlatformConfig;
use crate::Platform;
use crate::wire::{Field, Struct};

/// One row of the tables of platforms, which are in `provider_spec.rs` and `other_specs.rs`.
pub struct TypedPlatform {
    /// The platform.
    pub platform: Platform,
    /// The `kind` of its spec.
    pub kind: &'static str,
    /// The API group that only its spec has.
    pub legacy_group: Option<&'static str>,
    /// The fields of its spec.
    pub fields: &'static [Field],
}

impl TypedPlatform {
    /// Returns the row of the platform whose provider spec is `P`.
    pub(super) const fn of<P: PlatformConfig + Struct>() -> Self {
        Self {
            platform: P::PLATFORM,
            kind: P::KIND,
            legacy_group: P::LEGACY_GROUP,
            fields: P::FIELDS,
        }
    }
}
