//! Puts findings and notes into the one flat form that annotations and SARIF need.

use machine_api::validation::Severity;

use super::outcome::Outcome;
use super::unchecked::Why;

/// Holds one message about a place in a file.
pub(super) struct Remark<'a> {
    /// The severity of a finding. A note on what was not checked has none.
    pub(super) severity: Option<Severity>,
    pub(super) code: &'static str,
    pub(super) file: &'a str,
    pub(super) line: usize,
    pub(super) column: usize,
    pub(super) message: String,
}

impl<'a> Remark<'a> {
    /// Returns the findings of a document, and then its notes.
    pub(super) fn all_in(outcome: &'a Outcome) -> impl Iterator<Item = Self> {
        let findings = outcome.findings.iter().map(|finding| Self {
            severity: Some(finding.severity),
            code: finding.code,
            file: &outcome.source.name,
            line: finding.line,
            column: finding.column,
            message: with_name(outcome, &finding.with_field()),
        });
        findings.chain(Self::notes_in(outcome))
    }

    /// Returns the notes of a document that concern our kinds. The summary counts the others.
    pub(super) fn notes_in(outcome: &'a Outcome) -> impl Iterator<Item = Self> {
        let notes = outcome.unchecked.iter().filter(|note| note.reason != Why::NotAManifest);
        notes.map(|note| Self {
            severity: None,
            code: "unchecked",
            file: &outcome.source.name,
            line: note.line,
            column: note.column,
            message: with_name(outcome, &note.message),
        })
    }

    /// Returns the path as a repository's host knows it, or `None` for standard input.
    pub(super) fn path(&self) -> Option<String> {
        if self.file == "-" {
            return None;
        }
        let path = self.file.replace(std::path::MAIN_SEPARATOR, "/");
        Some(path.trim_start_matches("./").to_owned())
    }
}

fn with_name(outcome: &Outcome, message: &str) -> String {
    if outcome.name.is_none() {
        return message.to_owned();
    }
    format!("{}: {message}", outcome.display_name())
}
