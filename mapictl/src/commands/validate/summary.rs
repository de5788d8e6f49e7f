//! Counts the results, for the last line of the text output.

use std::fmt;

use super::outcome::{Outcome, Verdict};
use super::unchecked::Why;

/// Counts the documents of each verdict, and what was left out.
#[derive(Default)]
pub(super) struct Summary {
    pub(super) total: usize,
    ok: usize,
    with_warnings: usize,
    with_errors: usize,
    unchecked: usize,
    of_other_kinds: usize,
    not_manifests: usize,
    checked_in_part: usize,
    allowed_findings: usize,
}

impl Summary {
    pub(super) fn count(&mut self, outcome: &Outcome) {
        let reason = outcome.unchecked.first().map(|note| note.reason);
        let count = match (outcome.verdict, reason) {
            (Verdict::Ok, _) => &mut self.ok,
            (Verdict::Warning, _) => &mut self.with_warnings,
            (Verdict::Error, _) => &mut self.with_errors,
            (Verdict::Skipped, None) => &mut self.of_other_kinds,
            (Verdict::Skipped, Some(Why::NotAManifest)) => &mut self.not_manifests,
            (Verdict::Skipped, Some(_)) => &mut self.unchecked,
        };
        *count += 1;
        self.total += 1;
        if outcome.verdict != Verdict::Skipped && reason.is_some() {
            self.checked_in_part += 1;
        }
        self.allowed_findings += outcome.allowed_count;
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [
            (self.ok, "ok"),
            (self.with_warnings, "with warnings"),
            (self.with_errors, "with errors"),
            (self.unchecked, "unchecked"),
            (self.of_other_kinds, "of other kinds, skipped"),
            (self.not_manifests, "of other text, passed over unchecked"),
        ];
        let mut parts = Vec::new();
        for (count, label) in counts {
            if count > 0 {
                parts.push(format!("{count} {label}"));
            }
        }
        match self.total {
            0 => f.write_str("no documents found")?,
            1 => write!(f, "1 document: {}", parts.join(", "))?,
            total => write!(f, "{total} documents: {}", parts.join(", "))?,
        }
        if self.checked_in_part > 0 {
            write!(f, "; {} checked only in part", self.checked_in_part)?;
        }
        match self.allowed_findings {
            0 => Ok(()),
            1 => f.write_str("; 1 finding allowed"),
            count => write!(f, "; {count} findings allowed"),
        }
    }
}
