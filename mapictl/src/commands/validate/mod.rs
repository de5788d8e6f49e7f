//! Implements `mapictl validate`, which reports every mistake in the inputs with its line.
//!
//! `batches` spreads the documents over all cores, `outcome` validates one of them, and `printer`
//! prints the results in the order of the input.

mod batches;
mod outcome;
mod printer;

use std::io;
use std::path::PathBuf;

use clap::Args;
use machine_api::validation::Context;

use self::batches::{Task, check_each};
use self::outcome::{ObjectKey, OldObjects, Outcome};
use self::printer::Printer;
use crate::args::Inputs;
use crate::console::Console;
use crate::input::{decode, for_each_decoded};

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
}

pub(crate) fn run(args: &ValidateArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    console.is_strict = args.strict;
    let old_objects = read_old_objects(args.old.as_slice(), console)?;
    let check = |task: Task<'_>| Outcome::check(task, &old_objects, context);

    let mut printer = Printer::start(console)?;
    check_each(&args.inputs.paths, console, check, |index, mut outcome, console| {
        outcome.index = index;
        if args.old.is_some() && outcome.is_new {
            let name = outcome.display_name();
            console.note(format!("{name} is not in --old, so it is checked as a new object"));
        }
        printer.push(outcome, console)
    })?;
    printer.finish(console)
}

fn read_old_objects(paths: &[PathBuf], console: &mut Console) -> io::Result<OldObjects> {
    let mut objects = OldObjects::new();
    for_each_decoded(paths, console, decode, |decoded, _| {
        if let Some(object) = decoded.object {
            objects.insert(ObjectKey::of(&object), object);
        }
        Ok(())
    })?;
    Ok(objects)
}
