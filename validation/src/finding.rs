//! One thing that is wrong with an object.

use std::fmt;

use machine_api_types::{Cursor, FieldPath};
use serde::Serialize;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// It works, but is probably a mistake.
    Warning,
    /// Upstream refuses it, or the cloud is certain to.
    Error,
}

/// The class of a finding, in the terms of the Kubernetes API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[non_exhaustive]
pub enum Reason {
    /// The field is missing.
    Required,
    /// The value breaks a rule.
    Invalid,
    /// The value has the wrong JSON type.
    TypeInvalid,
    /// The value or field is none of those that exist.
    NotSupported,
    /// The field cannot be used here, or cannot change.
    Forbidden,
    /// The value is in its list twice.
    Duplicate,
    /// The string is too long.
    TooLong,
    /// The list has too many items.
    TooMany,
}

/// One mistake, on the field to change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub(crate) severity: Severity,
    pub(crate) code: &'static str,
    pub(crate) reason: Reason,
    pub(crate) field: FieldPath,
    pub(crate) message: String,
    #[serde(skip)]
    pub(crate) concerns_key: bool,
}

impl Finding {
    /// Whether it is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The rule's name, such as `zone-outside-region`. It stays the same between releases.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// Its class, as Kubernetes names it.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// The field to change.
    pub fn field(&self) -> &FieldPath {
        &self.field
    }

    /// What is wrong and what to do, worded to follow the field's name. The wording may change.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Whether the mistake is in the field's key, rather than in its value.
    pub fn concerns_key(&self) -> bool {
        self.concerns_key
    }

    pub(crate) fn on_key(self) -> Self {
        Self { concerns_key: true, ..self }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.field, self.message)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The fixed part of a finding.
#[derive(Clone, Copy)]
pub(crate) struct Rule(Severity, Reason, &'static str);

pub(crate) const fn error(reason: Reason, code: &'static str) -> Rule {
    Rule(Severity::Error, reason, code)
}

pub(crate) const fn warning(reason: Reason, code: &'static str) -> Rule {
    Rule(Severity::Warning, reason, code)
}

pub(crate) const REQUIRED: Rule = error(Reason::Required, "required");
pub(crate) const LENGTH: Rule = error(Reason::TooLong, "length");
pub(crate) const EMPTY: Rule = error(Reason::Invalid, "length");
pub(crate) const TOO_MANY_TAGS: Rule = error(Reason::TooMany, "too-many-tags");
pub(crate) const OUT_OF_RANGE: Rule = error(Reason::Invalid, "out-of-range");
pub(crate) const DUPLICATE: Rule = error(Reason::Duplicate, "duplicate");
pub(crate) const MALFORMED_ID: Rule = error(Reason::Invalid, "malformed-id");
pub(crate) const IMMUTABLE: Rule = error(Reason::Forbidden, "immutable");
pub(crate) const UNKNOWN_VALUE: Rule = error(Reason::NotSupported, "unknown-value");
pub(crate) const CONFLICT: Rule = error(Reason::Forbidden, "conflict");
pub(crate) const NO_EFFECT: Rule = warning(Reason::Invalid, "no-effect");
pub(crate) const PROVIDER_KIND: Rule = warning(Reason::Invalid, "provider-kind");
pub(crate) const STATUS_SYNTAX: Rule = error(Reason::Invalid, "status-syntax");
pub(crate) const ADDRESS_SYNTAX: Rule = error(Reason::Invalid, "address-syntax");
pub(crate) const ENDPOINT: Rule = error(Reason::Invalid, "endpoint");
pub(crate) const GATE_OFF: Rule = error(Reason::Forbidden, "feature-gate-off");
pub(crate) const UNSET: Rule = warning(Reason::Required, "unset");
pub(crate) const WRONG_TYPE: Rule = error(Reason::TypeInvalid, "wrong-type");

impl Rule {
    #[cold]
    pub(crate) fn at(self, field: &Cursor<'_>, message: impl Into<String>) -> Finding {
        let Self(severity, reason, code) = self;
        let (field, message) = (field.to_path(), message.into());
        Finding { severity, code, reason, field, message, concerns_key: false }
    }
}
