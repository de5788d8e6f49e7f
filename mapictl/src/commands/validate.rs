//! `mapictl validate`.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::{fmt, io};

use machine_api::manifest::{Location, ReadError};
use machine_api::types::Object;
use machine_api::validation::{self, Context, Inventory, Reference, Severity, validate_update};
use serde::Serialize;

use crate::cli::{Format, ValidateArgs};
use crate::console::{Console, Status};
use crate::diagnostic::Diagnostic;
use crate::input::{Item, for_each_readable, subject};
use crate::parallel::check_each;

/// How many documents later a server group may come, and still count for a machine that names it.
const MAX_WAITING: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Ok,
    Warning,
    Error,
    Skipped,
}

#[derive(Serialize)]
struct Outcome {
    file: String,
    index: usize,
    kind: Option<String>,
    name: Option<String>,
    verdict: Verdict,
    findings: Vec<Diagnostic>,
    /// References to objects that have not come yet.
    #[serde(skip)]
    open: Vec<(Reference, Location)>,
    /// What others may name.
    #[serde(skip)]
    offers: Inventory,
    /// Whether it is an object that `--old` lacks.
    #[serde(skip)]
    is_new: bool,
}

impl Outcome {
    /// Adds what can be said only once the later documents were seen.
    fn settle(&mut self, inventory: &Inventory) {
        for (reference, location) in self.open.drain(..) {
            if let Some(finding) = inventory.check(&reference) {
                self.findings.push(Diagnostic::of_finding(&finding, location));
                self.verdict = self.verdict.max(Verdict::Warning);
            }
        }
        self.findings = Diagnostic::in_order(std::mem::take(&mut self.findings));
    }
}

/// The objects of `--old`, by kind, namespace and name.
type Stored = HashMap<(&'static str, Option<String>, Option<String>), Object>;

pub(crate) fn run(args: &ValidateArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    let stored = read_stored(args.old.as_slice(), console)?;
    let (mut tally, mut inventory, mut waiting) =
        (Tally::default(), Inventory::default(), VecDeque::new());
    if console.format == Format::Json {
        console.print("{\"documents\":[")?;
    }
    let mut finish = |outcome: Outcome, console: &mut Console| {
        if outcome.verdict == Verdict::Error || (args.strict && outcome.verdict == Verdict::Warning)
        {
            console.fail(Status::Refused);
        }
        tally.0[outcome.verdict as usize] += 1;
        print(&outcome, tally.total() == 1, console)
    };
    // Each document is printed as it is checked, so that a long stream takes no more memory. Only
    // one that names an object still to come holds up those behind it.
    let check = |file: &str, item| check(file, item, &stored, context);
    check_each(&args.inputs.paths, console, check, |index, mut outcome, console| {
        outcome.index = index;
        inventory.extend(std::mem::take(&mut outcome.offers));
        if args.old.is_some() && outcome.is_new {
            let subject = subject(outcome.kind.as_deref(), outcome.name.as_deref());
            console.remark(format!("{subject} is not in --old, so it is checked as a new object"));
        }
        waiting.push_back(outcome);
        let mut is_full = waiting.len() > MAX_WAITING;
        while let Some(mut outcome) = waiting
            .pop_front_if(|outcome| is_full || outcome.open.iter().all(|(to, _)| inventory.has(to)))
        {
            outcome.settle(&inventory);
            finish(outcome, console)?;
            is_full = false;
        }
        Ok(())
    })?;
    for mut outcome in waiting {
        outcome.settle(&inventory);
        finish(outcome, console)?;
    }
    match console.format {
        Format::Json => console.print("\n]}\n")?,
        Format::Text => console.remark(tally),
    }
    Ok(())
}

fn read_stored(paths: &[PathBuf], console: &mut Console) -> io::Result<Stored> {
    let mut stored = Stored::new();
    for_each_readable(paths, console, |item, _| {
        stored.extend(item.object.map(|object| (identity(&object), object)));
        Ok(())
    })?;
    Ok(stored)
}

fn identity(object: &Object) -> (&'static str, Option<String>, Option<String>) {
    (object.kind(), object.metadata().namespace.clone(), object.metadata().name.clone())
}

fn check(file: &str, item: Result<Item, ReadError>, stored: &Stored, context: &Context) -> Outcome {
    let outcome =
        |kind: Option<&str>, name: Option<&str>, findings: Option<Vec<Diagnostic>>| Outcome {
            file: file.to_owned(),
            index: 0,
            kind: kind.map(str::to_owned),
            name: name.map(str::to_owned),
            verdict: match findings.as_ref().map(|all| all.iter().map(|found| found.severity).max())
            {
                None => Verdict::Skipped,
                Some(None) => Verdict::Ok,
                Some(Some(Severity::Error)) => Verdict::Error,
                Some(Some(_)) => Verdict::Warning,
            },
            findings: findings.unwrap_or_default(),
            open: Vec::new(),
            offers: Inventory::default(),
            is_new: false,
        };
    match item {
        Err(error) => {
            let findings = Some(vec![Diagnostic::of_error(&error)]);
            outcome(error.object_kind(), error.object_name(), findings)
        }
        Ok(Item { document, object }) => {
            let references = object.iter().flat_map(Reference::all_in);
            let open = references
                .map(|to| {
                    let location = document.locate(to.field());
                    (to, location)
                })
                .collect();
            let mut offers = Inventory::default();
            object.iter().for_each(|object| offers.add(object));
            let old = object
                .as_ref()
                .filter(|_| !stored.is_empty())
                .and_then(|object| stored.get(&identity(object)));
            let is_new = object.is_some() && old.is_none();
            let report = object.map(|object| match old {
                Some(old) => validate_update(old, &object, context),
                None => validation::check(object, context),
            });
            let findings = report.map(|report| Diagnostic::of_report(&report, &document));
            Outcome { open, offers, is_new, ..outcome(document.kind(), document.name(), findings) }
        }
    }
}

fn print(outcome: &Outcome, is_first: bool, console: &mut Console) -> io::Result<()> {
    if console.format == Format::Json {
        console.print(if is_first { "\n" } else { ",\n" })?;
        return console.print_json(outcome);
    }
    let subject = subject(outcome.kind.as_deref(), outcome.name.as_deref());
    outcome.findings.iter().try_for_each(|finding| console.print_diagnostic(finding, &subject))
}

/// How many documents had each verdict.
#[derive(Default)]
struct Tally([usize; 4]);

impl Tally {
    fn total(&self) -> usize {
        self.0.iter().sum()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labels = ["ok", "with warnings", "with errors", "of other kinds, skipped"];
        let counted = self.0.iter().zip(labels).filter(|(count, _)| **count > 0);
        let parts: Vec<_> = counted.map(|(count, label)| format!("{count} {label}")).collect();
        match self.total() {
            0 => f.write_str("no documents found"),
            1 => write!(f, "1 document: {}", parts.join(", ")),
            total => write!(f, "{total} documents: {}", parts.join(", ")),
        }
    }
}
