//! The warnings that a conversion returns.

use std::fmt;

use serde::Serialize;

use crate::FieldPath;

/// Describes one thing that a conversion could not carry over unchanged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Warning {
    #[serde(rename = "code")]
    pub(super) kind: WarningKind,
    pub(super) field: FieldPath,
    pub(super) message: String,
    #[serde(rename = "inInfrastructure", skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_in_infrastructure: bool,
}

/// Says what a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(into = "&str")]
#[non_exhaustive]
pub enum WarningKind {
    /// The field has no effect in the result. Converting back restores it.
    Dropped,
    /// The field has a different effect in the result.
    Changed,
    /// A value that an earlier conversion saved is discarded, because its place was edited.
    Stale,
    /// The annotation cannot be read, and is discarded.
    DamagedAnnotation,
    /// The annotation has no room for a value, so converting back will not restore it.
    NotKept,
    /// The source is valid, and the result breaks a rule of the API that it is moved to.
    InvalidResult,
}

impl Warning {
    /// Returns what the warning is about.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// Returns the path of the field, as it is in the object that was passed to the conversion.
    pub fn field(&self) -> &FieldPath {
        &self.field
    }

    /// Returns whether the field is in the infrastructure machine or template of a pair that was
    /// converted to OpenShift, and not in its Machine or MachineSet.
    pub fn is_in_infrastructure(&self) -> bool {
        self.is_in_infrastructure
    }

    /// Returns what happened and what to do, worded to follow the field's name.
    ///
    /// The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.field, self.message)
    }
}

impl WarningKind {
    /// Returns the kind's name, such as `dropped`. It stays the same between releases.
    pub fn code(self) -> &'static str {
        match self {
            Self::Dropped => "dropped",
            Self::Changed => "changed",
            Self::Stale => "stale",
            Self::DamagedAnnotation => "damaged-annotation",
            Self::NotKept => "not-kept",
            Self::InvalidResult => "invalid-result",
        }
    }
}

impl From<WarningKind> for &'static str {
    fn from(kind: WarningKind) -> Self {
        kind.code()
    }
}
