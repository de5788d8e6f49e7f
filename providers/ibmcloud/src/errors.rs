//! Builds the errors that point at a field of a Machine or of an install-config.

use machine_api_provider::Error;
use machine_api_support::text::quote;

/// Returns an error about the field at `path` within a Machine's provider spec.
pub(crate) fn spec_error(path: &[&str], message: impl Into<String>) -> Error {
    let full_path = ["spec", "providerSpec", "value"].iter().chain(path);
    Error::misconfigured(full_path.copied().collect(), message)
}

/// Returns an error about the field at `path` within an install-config.
pub(crate) fn config_error(path: &[&str], message: impl Into<String>) -> Error {
    Error::misconfigured(path.iter().copied().collect(), message)
}

/// Returns an error about a field of an install-config's `platform.ibmcloud`.
pub(crate) fn platform_error(field: &str, message: impl Into<String>) -> Error {
    config_error(&["platform", "ibmcloud", field], message)
}

/// Returns the error for a list of existing subnets, in `field`, that does not cover `zone`.
pub(crate) fn no_subnet_in_zone(field: &str, zone: &str) -> Error {
    let message =
        format!("has no subnet in the zone {}; add one, or leave that zone out", quote(zone));
    platform_error(field, message)
}
