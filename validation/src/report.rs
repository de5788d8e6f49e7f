//! Collects the findings on an object.

use std::fmt;

use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::make_warning;
use serde::Serialize;

use crate::{Finding, Reason, Severity};

/// Holds the findings on one object, both errors and warnings.
///
/// It prints as one line for each finding, and serializes as a list of them.
///
/// ```
/// use machine_api::prelude::*;
/// use machine_api::validation::check;
///
/// let machine: Machine = manifest::from_str("{metadata: {name: worker-0}, spec: {taint: []}}")?;
/// let report = check(machine, &Context::default());
/// assert!(report.has_errors());
///
/// let error = report.errors().next().unwrap();
/// assert_eq!(error.field().to_string(), "spec.providerSpec.value");
/// let warning = report.warnings().next().unwrap();
/// assert_eq!(warning.code(), "unknown-field");
/// # Ok::<(), manifest::ReadError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Report {
    pub(crate) findings: Vec<Finding>,
}

impl Report {
    /// Returns every finding.
    pub fn iter(&self) -> std::slice::Iter<'_, Finding> {
        self.findings.iter()
    }

    /// Returns the findings that make the object invalid.
    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.iter().filter(|finding| finding.severity() == Severity::Error)
    }

    /// Returns the findings that are probably mistakes, but leave the object valid.
    pub fn warnings(&self) -> impl Iterator<Item = &Finding> {
        self.iter().filter(|finding| finding.severity() == Severity::Warning)
    }

    /// Returns whether any finding is an error, which makes the object invalid.
    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }

    /// Returns whether there is no finding at all.
    pub fn is_empty(&self) -> bool {
        self.findings.is_empty()
    }

    pub(crate) fn push(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    /// Returns whether a value at or below `at` has the wrong type.
    ///
    /// Such a field looks unset, so a rule that compares it with another would misjudge it.
    pub(crate) fn has_wrong_type(&self, at: &Cursor<'_>) -> bool {
        let path = at.to_path();
        self.iter().any(|finding| {
            finding.reason() == Reason::TypeInvalid && finding.field().starts_with(&path)
        })
    }

    /// Returns whether there is an error on exactly this field.
    pub(crate) fn has_error_on(&self, at: &Cursor<'_>) -> bool {
        let path = at.to_path();
        self.errors().any(|error| *error.field() == path)
    }

    /// Turns each error for which `is_harmless` returns true into a warning.
    pub(crate) fn downgrade_errors(&mut self, mut is_harmless: impl FnMut(&Finding) -> bool) {
        for finding in &mut self.findings {
            if finding.severity() == Severity::Error && is_harmless(finding) {
                make_warning(finding);
            }
        }
    }
}

impl IntoIterator for Report {
    type Item = Finding;
    type IntoIter = std::vec::IntoIter<Finding>;

    fn into_iter(self) -> Self::IntoIter {
        self.findings.into_iter()
    }
}

impl<'a> IntoIterator for &'a Report {
    type Item = &'a Finding;
    type IntoIter = std::slice::Iter<'a, Finding>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// Writes one line for each finding.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, finding) in self.iter().enumerate() {
            if position > 0 {
                writeln!(f)?;
            }
            write!(f, "{}: {finding}", finding.severity())?;
        }
        Ok(())
    }
}

impl std::error::Error for Report {}
