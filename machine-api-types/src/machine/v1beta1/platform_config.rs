//! Declares the trait that makes a type the provider spec of a platform, and its errors.
//!
//! The methods that read and edit a spec through the trait are in `platform_access.rs`.

use machine_api_support::text::{printable, quote, shortened};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{FieldPath, Platform, SecretName};

/// A type that is the provider spec of one platform.
///
/// Our specs implement it, and so can a type of your own. With it, a spec is read, edited and built
/// in the same way on every platform. Your type needs only the fields that you use, because an edit
/// keeps the others.
///
/// ```
/// use machine_api::types::machine::v1beta1::{Machine, PlatformConfig, ProviderStatus};
/// use machine_api::types::{Platform, SecretName};
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct RackConfig {
///     site: String,
///     rack: String,
/// }
///
/// impl PlatformConfig for RackConfig {
///     const PLATFORM: Platform = Platform::External;
///     const API_VERSION: &str = "racks.example.com/v1";
///     const KIND: &str = "RackConfig";
///     type Status = ProviderStatus;
///
///     fn region(&self) -> Option<&str> { Some(&self.site) }
///     fn zone(&self) -> Option<&str> { Some(&self.rack) }
///     fn set_zone(&mut self, zone: &str) { self.rack = zone.to_owned() }
///     fn credentials_secret(&self) -> Option<SecretName> { None }
///     fn user_data_secret(&self) -> Option<SecretName> { None }
/// }
///
/// // Build a provider spec, edit it, and read it back.
/// let mut machine = Machine::default();
/// machine.set_platform_config(&RackConfig { site: "oslo".into(), rack: "r1".into() })?;
/// machine.edit_platform_config(|config: &mut RackConfig| config.rack = "r2".into())?;
/// assert_eq!(machine.platform_config::<RackConfig>()?.rack, "r2");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait PlatformConfig: Serialize + DeserializeOwned {
    /// The platform. Use [`Platform::External`] for one that OpenShift has no name for.
    const PLATFORM: Platform;
    /// The `apiVersion` that a new spec gets.
    const API_VERSION: &'static str;
    /// The `kind`, by which a spec is recognised.
    const KIND: &'static str;
    /// An API group that only this platform uses, such as `awsproviderconfig.openshift.io`. A spec
    /// in that group is recognised even without its `kind`.
    const LEGACY_GROUP: Option<&'static str> = None;

    /// The type of a Machine's `status.providerStatus`. Use
    /// [`ProviderStatus`](super::ProviderStatus) to leave it as JSON.
    type Status: Serialize + DeserializeOwned;

    /// Returns the region, or whatever else must stay the same for an instance to be found again.
    fn region(&self) -> Option<&str>;

    /// Returns the zone.
    fn zone(&self) -> Option<&str>;

    /// Moves the spec to another zone of its region, and renames what is named after the old zone.
    fn set_zone(&mut self, zone: &str);

    /// Returns the path of a field that ties the spec to its present zone, if there is one.
    ///
    /// That is a field which [`set_zone`](Self::set_zone) cannot move, such as a subnet's ID.
    fn field_tied_to_zone(&self) -> Option<&'static str> {
        None
    }

    /// Returns the name of the cloud, where one Secret holds the credentials of several.
    fn cloud(&self) -> Option<&str> {
        None
    }

    /// Returns the Secret that a controller logs in to the cloud with.
    fn credentials_secret(&self) -> Option<SecretName>;

    /// Returns the Secret that the machine boots with.
    fn user_data_secret(&self) -> Option<SecretName>;
}

/// A provider spec or status could not be read or written as a platform's type.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlatformConfigError {
    /// The object has no provider spec.
    #[error("providerSpec.value is missing; set it to a {expected}")]
    #[non_exhaustive]
    Missing {
        /// The `kind` that was asked for.
        expected: &'static str,
    },
    /// The provider spec belongs to another platform, or does not say to which.
    #[error(
        "providerSpec.value.kind is {}, not {expected}; correct it, or use that platform's type",
        .found.as_deref().map_or("unset".to_owned(), quote)
    )]
    #[non_exhaustive]
    OtherKind {
        /// The `kind` that was asked for.
        expected: &'static str,
        /// The spec's own `kind`.
        found: Option<String>,
    },
    /// The type refused the data.
    #[error(
        "{field} does not fit the type of {kind}: {}; correct the data",
        printable(&shortened(&source.to_string()))
    )]
    #[non_exhaustive]
    Decode {
        /// The platform's `kind`.
        kind: &'static str,
        /// The field that was refused, such as `providerSpec.value.disks[0].size`.
        field: String,
        /// The error from serde.
        source: serde_json::Error,
    },
    /// An edit could have moved or lost data that the type does not hold.
    ///
    /// That is so in four cases:
    ///
    /// - Some items of a list are changed, and others are added or removed.
    /// - An item changes in every field.
    /// - One of two items that look alike is removed.
    /// - A list or an object is stored under its key in another case.
    #[error(
        "{field} has data that the type of {kind} does not hold, and this edit could lose it; \
         change items and add or remove them in separate edits, \
         or add the missing fields to the type"
    )]
    #[non_exhaustive]
    AmbiguousEdit {
        /// The platform's `kind`.
        kind: &'static str,
        /// The path of the list or the object.
        field: FieldPath,
    },
    /// The spec names something that lies in its present zone, so its machines would stay there.
    #[error(
        "providerSpec.value.{field} names something in one zone; set that of the new zone with \
         `MachineSet::for_zone_with`"
    )]
    #[non_exhaustive]
    TiedToZone {
        /// The field within the provider spec, such as `subnet.id`.
        field: &'static str,
    },
    /// The value cannot be written as a JSON object.
    #[error("the type of {kind} cannot be written as a JSON object; check its `Serialize`")]
    #[non_exhaustive]
    Encode {
        /// The platform's `kind`.
        kind: &'static str,
        /// The error from serde.
        source: serde_json::Error,
    },
}

/// Returns whether `name` is `zone`, or ends in `-` and `zone`.
pub(crate) fn is_named_for_zone(name: &str, zone: &str) -> bool {
    name.strip_suffix(zone).is_some_and(|start| start.is_empty() || start.ends_with('-'))
}

/// Replaces the old zone at the end of `name` with the new one, if it is named for the old zone.
pub(crate) fn rename_for_zone(name: &mut String, old_zone: &str, new_zone: &str) {
    if is_named_for_zone(name, old_zone) {
        name.replace_range(name.len() - old_zone.len().., new_zone);
    }
}
