//! `mapictl validate`.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::{fmt, io};

use machine_api::manifest::Location;
use machine_api::types::Object;
use machine_api::validation::{self, Context, Inventory, Reference, Severity, validate_update};
use serde::Serialize;

use crate::cli::{Format, ValidateArgs};
use crate::console::{Console, Status};
use crate::diagnostic::Diagnostic;
use crate::input::{Item, for_each_readable, subject};
use crate::parallel::{Task, check_each};

/// How many documents later a server group may come, and still count for a machine that names it.
const MAX_WAITING: usize = 20_000;
/// The most findings that the documents behind such a machine may hold while they wait.
const MAX_WAITING_FINDINGS: usize = 100_000;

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
    namespace: Option<String>,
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
    /// That of a document of which nothing is known yet.
    fn skipped(file: &str) -> Self {
        Self {
            file: file.to_owned(),
            index: 0,
            kind: None,
            namespace: None,
            name: None,
            verdict: Verdict::Skipped,
            findings: Vec::new(),
            open: Vec::new(),
            offers: Inventory::default(),
            is_new: false,
        }
    }

    fn set_findings(&mut self, findings: Vec<Diagnostic>) {
        self.verdict = match findings.iter().map(|finding| finding.severity).max() {
            None => Verdict::Ok,
            Some(Severity::Error) => Verdict::Error,
            Some(_) => Verdict::Warning,
        };
        self.findings = findings;
    }

    /// Adds what can be said only once the later documents were seen.
    fn settle(&mut self, inventory: &Inventory) {
        for (reference, location) in self.open.drain(..) {
            if let Some(finding) = inventory.check(&reference) {
                self.findings.push(Diagnostic::of_finding(&finding, location));
                self.findings = Diagnostic::in_order(std::mem::take(&mut self.findings));
                self.verdict = self.verdict.max(Verdict::Warning);
            }
        }
    }
}

/// The objects of `--old`, by kind, namespace and name.
type Stored = HashMap<(&'static str, Option<String>, Option<String>), Object>;

pub(crate) fn run(args: &ValidateArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    console.is_strict = args.strict;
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
    let check = |task: Task<'_>| check(task, &stored, context);
    let mut waiting_findings = 0;
    check_each(&args.inputs.paths, console, check, |index, mut outcome, console| {
        outcome.index = index;
        inventory.extend(std::mem::take(&mut outcome.offers));
        if args.old.is_some() && outcome.is_new {
            let subject = subject(outcome.kind.as_deref(), outcome.name.as_deref());
            console.remark(format!("{subject} is not in --old, so it is checked as a new object"));
        }
        waiting_findings += outcome.findings.len();
        waiting.push_back(outcome);
        loop {
            let is_full = waiting.len() > MAX_WAITING || waiting_findings > MAX_WAITING_FINDINGS;
            let is_due =
                |first: &mut Outcome| is_full || first.open.iter().all(|(to, _)| inventory.has(to));
            let Some(mut outcome) = waiting.pop_front_if(is_due) else { break };
            waiting_findings -= outcome.findings.len();
            outcome.settle(&inventory);
            finish(outcome, console)?;
        }
        Ok(())
    })?;
    for mut outcome in waiting {
        outcome.settle(&inventory);
        finish(outcome, console)?;
    }
    if console.format == Format::Json {
        console.print("\n]}\n")?;
    }
    if tally.total() == 0 {
        console.fail_if_strict();
    }
    if console.format == Format::Text || tally.total() == 0 {
        console.remark(tally);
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

fn check(task: Task<'_>, stored: &Stored, context: &Context) -> Outcome {
    let mut outcome = Outcome::skipped(task.file);
    let Item { document, object } = match task.item {
        Ok(item) => item,
        Err(error) => {
            outcome.kind = error.object_kind().map(str::to_owned);
            outcome.namespace = error.object_namespace().map(str::to_owned);
            outcome.name = error.object_name().map(str::to_owned);
            outcome.set_findings(vec![Diagnostic::of_error(&error)]);
            return outcome;
        }
    };
    outcome.kind = document.kind().map(str::to_owned);
    outcome.namespace = document.namespace().map(str::to_owned);
    outcome.name = document.name().map(str::to_owned);
    let Some(object) = object else { return outcome };
    for reference in Reference::all_in(&object) {
        let location = document.locate(reference.field());
        outcome.open.push((reference, location));
    }
    outcome.offers.add(&object);
    let old = if stored.is_empty() { None } else { stored.get(&identity(&object)) };
    outcome.is_new = old.is_none();
    let report = match old {
        Some(old) => validate_update(old, &object, context),
        None => validation::check(object, context),
    };
    outcome.set_findings(Diagnostic::of_report(&report, &document, task.max_findings));
    outcome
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
