//! Builds the errors that only the user can fix.

use machine_api_provider::{Error, ErrorKind};
use machine_api_types::internal::Cursor;

/// Returns an error that lasts until `field`, or the resource that it names, is changed.
///
/// For a machine, `field` is a path in the `v1beta2` spec. `ServerKind::with_original_field` later
/// translates it to the path that the user wrote.
pub(crate) fn misconfigured(field: &Cursor<'_>, message: impl Into<String>) -> Error {
    Error::misconfigured(field.to_path(), message)
}

/// Returns a configuration error that belongs to no field of the spec.
pub(crate) fn configuration_error(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Configuration, message)
}
