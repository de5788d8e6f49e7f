//! One thing that is wrong with an object.

use std::fmt;

use serde::Serialize;

use crate::{Cursor, FieldPath};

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
    severity: Severity,
    code: &'static str,
    reason: Reason,
    field: FieldPath,
    message: String,
    #[serde(skip)]
    concerns_key: bool,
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
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    severity: Severity,
    reason: Reason,
    code: &'static str,
}

/// Makes a rule whose findings are errors.
pub const fn error(reason: Reason, code: &'static str) -> Rule {
    Rule { severity: Severity::Error, reason, code }
}

/// Makes a rule whose findings are warnings.
pub const fn warning(reason: Reason, code: &'static str) -> Rule {
    Rule { severity: Severity::Warning, reason, code }
}

impl Rule {
    /// Makes a finding about the value of `field`.
    #[cold]
    pub fn at(self, field: &Cursor<'_>, message: impl Into<String>) -> Finding {
        let Self { severity, reason, code } = self;
        let (field, message) = (field.to_path(), message.into());
        Finding { severity, code, reason, field, message, concerns_key: false }
    }

    /// Makes a finding about the key of `field`.
    #[cold]
    pub fn at_key(self, field: &Cursor<'_>, message: impl Into<String>) -> Finding {
        Finding { concerns_key: true, ..self.at(field, message) }
    }
}

/// Turns an error into a warning.
pub fn make_warning(finding: &mut Finding) {
    finding.severity = Severity::Warning;
}

/// Returns the same finding about another field.
pub fn move_to(finding: Finding, field: FieldPath) -> Finding {
    Finding { field, ..finding }
}
