//! What a conversion has to tell.

use std::fmt;

use serde::Serialize;

use crate::FieldPath;

/// One thing that did not carry over as it was.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Warning {
    #[serde(rename = "code")]
    pub(super) kind: WarningKind,
    pub(super) field: FieldPath,
    pub(super) message: String,
}

/// The class of a [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(into = "&str")]
#[non_exhaustive]
pub enum WarningKind {
    /// The field has no effect in the result. It comes back on the way back.
    Dropped,
    /// The field has another effect in the result.
    Changed,
    /// Something that an earlier conversion kept is discarded, since its place was edited.
    Stale,
    /// The annotation cannot be read, and is discarded.
    DamagedAnnotation,
    /// The annotation cannot hold something, which therefore will not come back.
    NotKept,
}

impl Warning {
    /// Its class.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// The field that it concerns, in the object that was converted.
    pub fn field(&self) -> &FieldPath {
        &self.field
    }

    /// What happened and what to do, worded to follow the field's name. The wording may change.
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
    /// Its name, such as `dropped`. It stays the same between releases.
    pub fn code(self) -> &'static str {
        match self {
            Self::Dropped => "dropped",
            Self::Changed => "changed",
            Self::Stale => "stale",
            Self::DamagedAnnotation => "damaged-annotation",
            Self::NotKept => "not-kept",
        }
    }
}

impl From<WarningKind> for &'static str {
    fn from(kind: WarningKind) -> Self {
        kind.code()
    }
}
