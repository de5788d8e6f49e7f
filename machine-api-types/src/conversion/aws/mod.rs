//! Converts between OpenShift's provider spec for AWS and the spec of an AWSMachine.
//!
//! Each converter destructures its source without `..`, so that a new field fails to compile until
//! it is converted. What OpenShift's controller ignores is left out, since Cluster API's would act
//! on it.

mod from_openshift;
mod tags;
mod to_openshift;
mod volumes;

pub(super) use from_openshift::{convert_spec as from_openshift, instance_id};
pub(super) use to_openshift::convert_spec as to_openshift;

use super::trace::Location;

/// The Secret whose credentials OpenShift also gives to Cluster API's controller.
const CREDENTIALS_SECRET: &str = "aws-cloud-credentials";

/// Drops the field `name`, whose `value` is not one of those that its API has.
fn drop_unknown<T>(name: &str, value: &str, at: &Location<'_>) -> Option<T> {
    at.drop_field(name, Some(value), "it is not one of the field's values; validate the original");
    None
}
