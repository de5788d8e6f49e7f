//! Everything that is wrong with an object.

use std::fmt;

use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::make_warning;
use serde::Serialize;

use crate::{Finding, Reason, Severity};

/// The findings on one object.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Report {
    pub(crate) findings: Vec<Finding>,
}

impl Report {
    /// Every finding.
    pub fn iter(&self) -> std::slice::Iter<'_, Finding> {
        self.findings.iter()
    }

    /// The findings that make the object invalid.
    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.iter().filter(|finding| finding.severity() == Severity::Error)
    }

    /// The findings that do not.
    pub fn warnings(&self) -> impl Iterator<Item = &Finding> {
        self.iter().filter(|finding| finding.severity() == Severity::Warning)
    }

    /// Whether the object is invalid.
    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }

    /// Whether there is no finding at all.
    pub fn is_empty(&self) -> bool {
        self.findings.is_empty()
    }

    pub(crate) fn push(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    /// Whether a value here had the wrong type, so that a rule on another field would misjudge it.
    pub(crate) fn could_not_read(&self, at: &Cursor<'_>) -> bool {
        let at = at.to_path();
        self.iter()
            .any(|found| found.reason() == Reason::TypeInvalid && found.field().starts_with(&at))
    }

    pub(crate) fn has_error_on(&self, at: &Cursor<'_>) -> bool {
        let at = at.to_path();
        self.errors().any(|error| *error.field() == at)
    }

    pub(crate) fn make_warnings(&mut self, mut is_harmless: impl FnMut(&Finding) -> bool) {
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

/// One line for each finding.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, finding) in self.iter().enumerate() {
            let newline = if position == 0 { "" } else { "\n" };
            write!(f, "{newline}{}: {finding}", finding.severity())?;
        }
        Ok(())
    }
}

impl std::error::Error for Report {}
