//! Prints the results of `validate` in the order of the input, and then a summary.
//!
//! Each result is printed as soon as it arrives, so that a long stream takes no more memory. Only a
//! machine that names a server group still to come has to wait, and those behind it wait with it.

use std::collections::VecDeque;
use std::{fmt, io, mem};

use machine_api::validation::Inventory;

use super::outcome::{Outcome, Verdict};
use crate::console::{Console, ExitStatus, Format};

/// How many documents later a server group may come, and still count for a machine that names it.
const MAX_WAITING: usize = 20_000;
/// The most findings that the waiting results may hold.
const MAX_WAITING_FINDINGS: usize = 100_000;

/// Queues results until their references can be checked, and prints them.
#[derive(Default)]
pub(super) struct Printer {
    /// The server groups that were seen so far.
    inventory: Inventory,
    waiting: VecDeque<Outcome>,
    /// The number of findings in `waiting`.
    waiting_findings: usize,
    summary: Summary,
}

impl Printer {
    /// Begins the output.
    pub(super) fn start(console: &mut Console) -> io::Result<Self> {
        if console.format == Format::Json {
            console.print("{\"documents\":[")?;
        }
        Ok(Self::default())
    }

    /// Adds the next result, and prints all that need not wait any longer.
    pub(super) fn push(&mut self, mut outcome: Outcome, console: &mut Console) -> io::Result<()> {
        self.inventory.extend(mem::take(&mut outcome.inventory));
        self.waiting_findings += outcome.findings.len();
        self.waiting.push_back(outcome);
        while let Some(outcome) = self.pop_printable() {
            self.print(outcome, console)?;
        }
        Ok(())
    }

    /// Prints the results that still wait, and ends the output.
    pub(super) fn finish(mut self, console: &mut Console) -> io::Result<()> {
        while let Some(outcome) = self.waiting.pop_front() {
            self.print(outcome, console)?;
        }
        if console.format == Format::Json {
            console.print("\n]}\n")?;
        }
        let is_empty = self.summary.total() == 0;
        if is_empty {
            console.fail_if_strict();
        }
        if is_empty || console.format == Format::Text {
            console.note(self.summary);
        }
        Ok(())
    }

    /// Takes the oldest result, if its references are resolved or the queue is full.
    fn pop_printable(&mut self) -> Option<Outcome> {
        let is_full =
            self.waiting.len() > MAX_WAITING || self.waiting_findings > MAX_WAITING_FINDINGS;
        let outcome =
            self.waiting.pop_front_if(|oldest| is_full || oldest.is_resolved(&self.inventory))?;
        self.waiting_findings -= outcome.findings.len();
        Some(outcome)
    }

    fn print(&mut self, mut outcome: Outcome, console: &mut Console) -> io::Result<()> {
        outcome.check_references(&self.inventory);
        match outcome.verdict {
            Verdict::Error => console.fail(ExitStatus::Failure),
            Verdict::Warning => console.fail_if_strict(),
            Verdict::Ok | Verdict::Skipped => {}
        }
        let is_first = self.summary.total() == 0;
        self.summary.count(outcome.verdict);

        if console.format == Format::Json {
            console.print(if is_first { "\n" } else { ",\n" })?;
            return console.print_json(&outcome);
        }
        for finding in &outcome.findings {
            console.print_diagnostic(finding, &outcome.display_name())?;
        }
        Ok(())
    }
}

/// Counts the documents of each verdict.
#[derive(Default)]
struct Summary {
    ok: usize,
    with_warnings: usize,
    with_errors: usize,
    skipped: usize,
}

impl Summary {
    fn count(&mut self, verdict: Verdict) {
        match verdict {
            Verdict::Ok => self.ok += 1,
            Verdict::Warning => self.with_warnings += 1,
            Verdict::Error => self.with_errors += 1,
            Verdict::Skipped => self.skipped += 1,
        }
    }

    fn total(&self) -> usize {
        self.ok + self.with_warnings + self.with_errors + self.skipped
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [
            (self.ok, "ok"),
            (self.with_warnings, "with warnings"),
            (self.with_errors, "with errors"),
            (self.skipped, "of other kinds, skipped"),
        ];
        let mut parts = Vec::new();
        for (count, label) in counts {
            if count > 0 {
                parts.push(format!("{count} {label}"));
            }
        }
        match self.total() {
            0 => f.write_str("no documents found"),
            1 => write!(f, "1 document: {}", parts.join(", ")),
            total => write!(f, "{total} documents: {}", parts.join(", ")),
        }
    }
}
