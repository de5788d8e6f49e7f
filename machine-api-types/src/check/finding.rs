//! Defines a finding, which is one thing that is wrong with an object, and the rule that makes one.

use std::fmt;

use machine_api_support::text::printable;
use serde::Serialize;

use crate::{Cursor, FieldPath};

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The object works, but this is probably a mistake.
    Warning,
    /// Upstream refuses the object, or the cloud is certain to.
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
    /// The value or the field is not one that exists.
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

/// One mistake in an object, with the field to change and what to do about it.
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
    /// Creates an error, for a rule of your own. Its reason is [`Reason::Invalid`].
    ///
    /// Start `code` with a prefix and a slash, as in `example.com/no-spot`. None of our codes has a
    /// slash. The message is shown after the field's name.
    pub fn error(code: &'static str, field: FieldPath, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            reason: Reason::Invalid,
            field,
            message: printable(&message.into()).into_owned(),
            concerns_key: false,
        }
    }

    /// Creates a warning, for a rule of your own. See [`error`](Self::error).
    pub fn warning(code: &'static str, field: FieldPath, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, field, message) }
    }

    /// Replaces the finding's reason.
    #[must_use]
    pub fn with_reason(mut self, reason: Reason) -> Self {
        self.reason = reason;
        self
    }

    /// Returns whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// Returns the rule's name, such as `zone-outside-region`. It stays the same between releases.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// Returns the class of the mistake, as Kubernetes names it.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// Returns the path of the field to change.
    pub fn field(&self) -> &FieldPath {
        &self.field
    }

    /// Returns what is wrong and what to do, worded to follow the field's name.
    ///
    /// The wording may change between releases, so match on the [`code`](Self::code) instead.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Returns whether the mistake is in the field's key, rather than in its value.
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

/// What all findings of one rule share. [`Rule::at`] adds a field and a message to make one.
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
        Finding {
            severity: self.severity,
            code: self.code,
            reason: self.reason,
            field: field.to_path(),
            message: message.into(),
            concerns_key: false,
        }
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

/// Returns `finding` with its path replaced by `field`.
pub fn move_to(finding: Finding, field: FieldPath) -> Finding {
    Finding { field, ..finding }
}
