//! Prints each result of `validate` in the form that `--output` selects, and then a summary.

use std::io;

use super::github;
use super::outcome::{Outcome, Verdict};
use super::remark::Remark;
use super::sarif::Sarif;
use super::summary::Summary;
use crate::console::{Console, ExitStatus, Output};

/// Prints results as they come, and sets the exit status by them.
pub(super) struct Printer {
    output: Output,
    summary: Summary,
    sarif: Sarif,
}

impl Printer {
    /// Begins the output.
    pub(super) fn start(output: Output, console: &mut Console) -> io::Result<Self> {
        match output {
            Output::Json => console.print("{\"documents\":[")?,
            Output::Sarif => Sarif::start(console)?,
            Output::Text | Output::Github => {}
        }
        Ok(Self { output, summary: Summary::default(), sarif: Sarif::default() })
    }

    pub(super) fn print(&mut self, outcome: &Outcome, console: &mut Console) -> io::Result<()> {
        match outcome.verdict {
            Verdict::Error => console.fail(ExitStatus::Failure),
            Verdict::Warning => console.fail_if_strict(),
            Verdict::Ok | Verdict::Skipped => {}
        }
        let is_first = self.summary.total == 0;
        self.summary.count(outcome);

        match self.output {
            Output::Text => print_text(outcome, console)?,
            Output::Json => {
                console.print(if is_first { "\n" } else { ",\n" })?;
                console.print_json(outcome)?;
            }
            Output::Github => {
                for remark in Remark::all_in(outcome) {
                    console.print(&github::command(&remark))?;
                }
            }
            Output::Sarif => {
                for remark in Remark::all_in(outcome) {
                    self.sarif.print(&remark, console)?;
                }
            }
        }
        Ok(())
    }

    /// Ends the output.
    pub(super) fn finish(self, console: &mut Console) -> io::Result<()> {
        match self.output {
            Output::Json => console.print("\n]}\n")?,
            Output::Sarif => self.sarif.finish(console)?,
            Output::Text | Output::Github => {}
        }
        let is_empty = self.summary.total == 0;
        if is_empty {
            console.fail_if_strict();
        }
        if is_empty || self.output != Output::Json {
            console.note(self.summary);
        }
        Ok(())
    }
}

fn print_text(outcome: &Outcome, console: &mut Console) -> io::Result<()> {
    for finding in &outcome.findings {
        console.print_diagnostic(finding, &outcome.display_name())?;
    }
    for Remark { file, line, message, .. } in Remark::notes_in(outcome) {
        console.note(format!("unchecked: {file}:{line}: {message}"));
    }
    Ok(())
}
