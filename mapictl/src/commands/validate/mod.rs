//! Implements `mapictl validate`, which reports every mistake in the inputs with its line.
//!
//! A document passes through these files in turn:
//!
//! 1. `crate::sources` lists the files, and says which of them are patches.
//! 2. `batches` spreads their documents over all cores, and shows `progress`.
//! 3. `check` validates one, with `wrapper`, `object` and `old`. Its `outcome` has the findings
//!    that `allow` lets stand, and says what was left `unchecked`.
//! 4. `across` checks it against the other documents.
//! 5. `printer` prints it, with `remark`, `github`, `sarif` and `summary`.

mod across;
mod allow;
mod batches;
mod check;
mod github;
mod object;
mod old;
mod outcome;
mod printer;
mod progress;
mod remark;
mod sarif;
mod summary;
mod unchecked;
mod wrapper;

use std::io;
use std::path::PathBuf;
use std::sync::LazyLock;

use clap::Args;
use machine_api::types::FieldPath;
use machine_api::validation::Context;

use self::across::Queue;
use self::allow::Allowed;
use self::batches::{Task, check_each};
use self::old::OldObjects;
use self::printer::Printer;
use self::progress::Progress;
use crate::args::{Inputs, SearchArgs};
use crate::commands::explain::codes::parse_code;
use crate::console::{Console, Output};
use crate::sources;

static NAME_FIELD: LazyLock<FieldPath> =
    LazyLock::new(|| FieldPath::from_iter(["metadata", "name"]));

/// Holds the arguments of `mapictl validate`.
#[derive(Args)]
pub(crate) struct ValidateArgs {
    #[command(flatten)]
    pub(crate) inputs: Inputs,

    /// Fail on warnings too, and when there is no document
    #[arg(long)]
    strict: bool,

    /// Check each object as an update of the one in FILE with its kind, namespace and name
    #[arg(long, value_name = "FILE")]
    pub(crate) old: Option<PathBuf>,

    #[command(flatten)]
    search: SearchArgs,

    /// Report no finding with CODE; a comment `# mapictl: allow CODE` does that for one line
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = parse_code)]
    allow: Vec<String>,
}

pub(crate) fn run(
    args: &ValidateArgs,
    output: Output,
    context: &Context,
    console: &mut Console,
) -> io::Result<()> {
    console.is_strict = args.strict;
    let search = args.search.with_templates();
    let old_objects = OldObjects::read(args.old.as_slice(), &search, console);

    let paths = &args.inputs.paths;
    let mut progress = Progress::new(paths, matches!(output, Output::Text | Output::Github));
    let sources = sources::list(paths, &search, &mut || {
        progress.tick(console, || "searching for manifests".to_owned());
    });

    let allowed = Allowed::everywhere(&args.allow);
    let check = |task: Task<'_>| check::check(task, &old_objects, context);
    let mut queue = Queue::default();
    let mut printer = Printer::start(output, console)?;
    check_each(sources, &allowed, progress, console, check, |index, mut outcome, console| {
        outcome.index = index;
        if args.old.is_some() && outcome.is_new {
            let name = outcome.display_name();
            console.note(format!("{name} is not in --old, so it is checked as a new object"));
        }
        queue.push(outcome);
        while let Some(outcome) = queue.pop_ready() {
            printer.print(&outcome, console)?;
        }
        Ok(())
    })?;
    while let Some(outcome) = queue.pop() {
        printer.print(&outcome, console)?;
    }
    printer.finish(console)
}
