//! Conversion between the versions of a kind, which loses nothing and says what stops having an
//! effect.
//!
//! What the target cannot hold goes into the [`ANNOTATION`], and comes back on the way back unless
//! that part of the object was edited meanwhile.
//!
//! ```
//! use machine_api::conversion::convert;
//! use machine_api::types::infrastructure::{v1alpha7, v1beta2};
//! use v1alpha7::openstack::OpenStackMachineSpec;
//!
//! let spec = OpenStackMachineSpec::default().with_flavor("m1.large").with_floating_ip("192.0.2.9");
//! let old = v1alpha7::OpenStackMachine::default().with_spec(spec);
//!
//! let new = convert::<v1beta2::OpenStackMachine>(old.clone())?;
//! assert_eq!(new.warnings[0].field().to_string(), "spec.floatingIP");
//! assert_eq!(convert::<v1alpha7::OpenStackMachine>(new.object)?.object, old);
//! # Ok::<(), machine_api_types::conversion::ConvertError>(())
//! ```

mod annotation;
mod chain;
mod expansion;
mod families;
pub(crate) mod openstack;
mod pacemaker;
mod restore;
mod step;
pub(crate) mod trace;
mod unread;
mod warning;

pub use annotation::{ANNOTATION, MAX_ANNOTATION_BYTES};
pub use expansion::MAX_COPIED_BYTES;
use k8s_openapi::Resource;
use machine_api_support::text::quote;
pub(crate) use step::{Step, steps_between};
pub use warning::{Warning, WarningKind};

use self::chain::Stop;
use crate::{FieldPath, Object};

/// An object in another version.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Converted<T> {
    /// The object.
    pub object: T,
    /// Every field that has no effect in it or has another, and anything that could not be kept or
    /// restored.
    pub warnings: Vec<Warning>,
}

/// Why an object has no form in the version that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConvertError {
    /// The object cannot be written in that version.
    #[error("this {kind} has no form in {}, only in {}", quote(.asked), .available.join(", "))]
    #[non_exhaustive]
    NoSuchVersion {
        /// The object's `kind`.
        kind: &'static str,
        /// The `apiVersion` that was asked for.
        asked: String,
        /// Each `apiVersion` that the object can be written in.
        available: Vec<&'static str>,
    },
    /// The object is of another kind in that version.
    #[error("the object converts to the kind {found}, not {asked}; ask for that type")]
    #[non_exhaustive]
    OtherKind {
        /// The `kind` that was asked for.
        asked: &'static str,
        /// The `kind` that the object has there.
        found: &'static str,
    },
    /// The result would be many times as large as the object. See [`MAX_COPIED_BYTES`].
    #[error(
        "{field} would be copied for each subnet, to more than 256 KiB; list fewer subnets, or \
         write `ports`"
    )]
    #[non_exhaustive]
    TooLarge {
        /// The list of networks.
        field: FieldPath,
    },
}

/// Converts an object to the type `T`, valid or not.
///
/// An OpenShift Machine on OpenStack counts as a version of OpenStackMachine, and a MachineSet as
/// one of OpenStackMachineTemplate.
///
/// # Errors
///
/// When `T` is not a version of the object's kind, or the result would be too large.
pub fn convert<T: Resource + TryFrom<Object, Error = Object>>(
    source: impl Into<Object>,
) -> Result<Converted<T>, ConvertError> {
    let Converted { object, warnings } = convert_to(source.into(), T::API_VERSION)?;
    let object = T::try_from(object)
        .map_err(|other| ConvertError::OtherKind { asked: T::KIND, found: other.kind() })?;
    Ok(Converted { object, warnings })
}

/// Like [`convert`], for a version that is known only at run time.
///
/// # Errors
///
/// When the object's kind has no such `api_version`, or the result would be too large.
pub fn convert_to(source: Object, api_version: &str) -> Result<Converted<Object>, ConvertError> {
    if source.api_version() == api_version {
        return Ok(Converted { object: source, warnings: Vec::new() });
    }
    let steps = families::steps_for(&source);
    let oldest = steps.first().map_or(source.api_version(), |step| step.older);
    let available: Vec<_> = [oldest].into_iter().chain(steps.iter().map(|s| s.newer)).collect();
    let kind = source.kind();
    chain::walk(source, &steps, &available, api_version).map_err(|stop| match stop {
        Stop::NoStep => {
            ConvertError::NoSuchVersion { kind, asked: api_version.to_owned(), available }
        }
        Stop::TooLarge(field) => ConvertError::TooLarge { field },
    })
}
