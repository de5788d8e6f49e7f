//! What a conversion returns: the converted object, or an error.

use machine_api_support::text::quote;

use super::warning::Warning;
use crate::FieldPath;

/// Holds a converted object, and the warnings about its conversion.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Converted<T> {
    /// The object in the target version.
    pub object: T,
    /// A warning for each field that has no effect or a different effect in the target version, and
    /// for anything that could not be saved or restored.
    pub warnings: Vec<Warning>,
}

/// Says why an object could not be converted to the version that was asked for.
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
    /// The object has a different kind in that version than the type that was asked for.
    #[error("the object converts to the kind {found}, not {asked}; ask for that type")]
    #[non_exhaustive]
    OtherKind {
        /// The `kind` that was asked for.
        asked: &'static str,
        /// The `kind` that the object has in that version.
        found: &'static str,
    },
    /// The result would be many times as large as the object. See
    /// [`MAX_COPIED_BYTES`](super::MAX_COPIED_BYTES).
    #[error(
        "{field} would be copied for each subnet, to more than 256 KiB; list fewer subnets, or \
         write `ports`"
    )]
    #[non_exhaustive]
    TooLarge {
        /// The path of the list of networks.
        field: FieldPath,
    },
}
