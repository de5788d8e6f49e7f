//! Converts objects between the versions of a kind, without losing anything.
//!
//! Call [`convert`] when you know the target type at compile time, and [`convert_to`] when you have
//! only its `apiVersion`. Both return the new object with a [`Warning`] for each field that stops
//! having an effect.
//!
//! Whatever the target version cannot hold is saved in the [`ANNOTATION`]. Converting back restores
//! it, unless that part of the object was edited in between.

// How the files fit together:
//
// - `step` defines the conversion between two neighbouring versions. `openstack/` and `pacemaker`
//   implement it, and `families` lists the steps that apply to an object.
// - `chain` runs those steps in order. After each one, `restore/` puts back what an earlier
//   conversion saved and saves what this step loses. `annotation` reads and writes that data.
// - `trace` collects the warnings and records where each field came from. `unread` adds warnings
//   for the fields that no step reads.
// - `cluster_api/` has the step from an OpenShift object to two of Cluster API's. It converts the
//   provider spec with `aws/` or `openstack/`.
// - `expansion` refuses an object that would grow too large.

mod annotation;
mod aws;
mod chain;
pub(crate) mod cluster_api;
mod expansion;
mod families;
pub(crate) mod openstack;
mod pacemaker;
mod restore;
mod result;
mod step;
pub(crate) mod trace;
mod unread;
mod warning;

pub use annotation::{ANNOTATION, MAX_ANNOTATION_BYTES};
pub use expansion::MAX_COPIED_BYTES;
use k8s_openapi::Resource;
pub use result::{ConvertError, Converted};
pub(crate) use step::{Step, steps_between};
pub use warning::{Warning, WarningKind};

use self::chain::ChainError;
use crate::Object;

/// Converts an object to the type `T`. The object does not have to be valid.
///
/// An OpenShift Machine on OpenStack counts as a version of OpenStackMachine, and a MachineSet as
/// a version of OpenStackMachineTemplate.
///
/// ```
/// use machine_api::conversion::convert;
/// use machine_api::types::infrastructure::{v1alpha7, v1beta2};
///
/// let spec = v1alpha7::openstack::OpenStackMachineSpec::default()
///     .with_flavor("m1.large")
///     .with_floating_ip("192.0.2.9");
/// let old = v1alpha7::OpenStackMachine::default().with_spec(spec);
///
/// // v1beta2 has no `floatingIP`, so the conversion warns of it.
/// let new = convert::<v1beta2::OpenStackMachine>(old.clone())?;
/// assert_eq!(new.warnings[0].field().to_string(), "spec.floatingIP");
///
/// // The field is saved in an annotation, and converting back restores it.
/// let back = convert::<v1alpha7::OpenStackMachine>(new.object)?;
/// assert_eq!(back.object, old);
/// # Ok::<(), machine_api::conversion::ConvertError>(())
/// ```
///
/// # Errors
///
/// Fails if `T` is not a version of the object's kind, or if the result would be too large.
pub fn convert<T: Resource + TryFrom<Object, Error = Object>>(
    source: impl Into<Object>,
) -> Result<Converted<T>, ConvertError> {
    let Converted { object, warnings } = convert_to(source.into(), T::API_VERSION)?;
    match T::try_from(object) {
        Ok(object) => Ok(Converted { object, warnings }),
        Err(other) => Err(ConvertError::OtherKind { asked: T::KIND, found: other.kind() }),
    }
}

/// Converts an object to an `apiVersion` that is known only at run time.
///
/// It works as [`convert`] does, and returns an [`Object`] instead of a type of your choice.
///
/// ```
/// use machine_api::conversion::convert_to;
/// use machine_api::types::infrastructure::v1alpha6;
///
/// let spec = v1alpha6::openstack::OpenStackMachineSpec::default().with_flavor("m1.large");
/// let old = v1alpha6::OpenStackMachine::default().with_spec(spec);
///
/// let converted = convert_to(old.into(), "machine.openshift.io/v1beta1")?;
/// assert_eq!(converted.object.kind(), "Machine");
/// assert!(converted.warnings.is_empty());
/// # Ok::<(), machine_api::conversion::ConvertError>(())
/// ```
///
/// # Errors
///
/// Fails if the object's kind has no such `api_version`, or if the result would be too large.
pub fn convert_to(source: Object, api_version: &str) -> Result<Converted<Object>, ConvertError> {
    if source.api_version() == api_version {
        return Ok(Converted { object: source, warnings: Vec::new() });
    }
    let kind = source.kind();
    let steps = families::steps_for(&source);
    let available = available_versions(&source, &steps);
    chain::run(source, &steps, &available, api_version).map_err(|error| match error {
        ChainError::NoSuchVersion => {
            ConvertError::NoSuchVersion { kind, asked: api_version.to_owned(), available }
        }
        ChainError::TooLarge(field) => ConvertError::TooLarge { field },
    })
}

/// Returns each `apiVersion` that `steps` connect, oldest first.
fn available_versions(source: &Object, steps: &[&Step]) -> Vec<&'static str> {
    let Some(first_step) = steps.first() else { return vec![source.api_version()] };
    let mut versions = vec![first_step.older];
    versions.extend(steps.iter().map(|step| step.newer));
    versions
}
