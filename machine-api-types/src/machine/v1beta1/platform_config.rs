//! The trait that makes a type the provider spec of a platform.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::text::quote;
use crate::{Platform, SecretName};

/// The provider spec of one platform. Ours implement it, and so can a type of your own.
///
/// With it, a spec is read, edited and built in the same way on every platform. Your type needs only
/// the fields that you use: an edit keeps the others.
///
/// ```
/// # mod machine_api { pub use machine_api_types as types; }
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

    /// What a Machine's `status.providerStatus` holds. Use
    /// [`ProviderStatus`](super::ProviderStatus) to leave it as JSON.
    type Status: Serialize + DeserializeOwned;

    /// Returns the region, or whatever else must stay the same for an instance to be found again.
    fn region(&self) -> Option<&str>;

    /// Returns the zone.
    fn zone(&self) -> Option<&str>;

    /// Moves the spec to another zone of its region, along with what is named for the old zone.
    fn set_zone(&mut self, zone: &str);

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
    #[error("{field} does not fit the type of {kind}; correct that field")]
    #[non_exhaustive]
    Decode {
        /// The platform's `kind`.
        kind: &'static str,
        /// The field that was refused, such as `providerSpec.value.disks[0].size`.
        field: String,
        /// What serde said.
        source: serde_json::Error,
    },
    /// The value cannot be written as a JSON object.
    #[error("the type of {kind} cannot be written as a JSON object; check its `Serialize`")]
    #[non_exhaustive]
    Encode {
        /// The platform's `kind`.
        kind: &'static str,
        /// What serde said.
        source: serde_json::Error,
    },
}

/// Gives `name` the new zone, if it is the old zone or ends in `-` and the old zone.
pub(crate) fn rename_for_zone(name: &mut String, old_zone: &str, new_zone: &str) {
    if let Some(start) = name.strip_suffix(old_zone)
        && (start.is_empty() || start.ends_with('-'))
    {
        *name = format!("{start}{new_zone}");
    }
}
