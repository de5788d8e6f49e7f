//! The command line of machine-api.

mod cli;
mod cloud;
mod commands;
mod console;
mod diagnostic;
mod files;
#[cfg(feature = "ibmcloud")]
mod ibmcloud;
mod infrastructure;
mod input;
mod parallel;
mod small_file;
mod target;
mod user_data;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use machine_api::prelude::Context;

use crate::cli::{Cli, Command};
use crate::commands::{convert, crd, fence, machine_sets, plan, run, schema, validate, webhook};
use crate::console::{Console, Status};

fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut console = Console::new(cli.output, cli.color);
    if let Err(error) = dispatch(&cli, &mut console).and_then(|()| console.flush()) {
        console.error(Status::Unusable, error);
    }
    console.status().into()
}

fn dispatch(cli: &Cli, console: &mut Console) -> io::Result<()> {
    let mut of_cluster = Context::default();
    if let Some(path) = &cli.cluster.infrastructure {
        if files::is_stdin(path) && cli.command.reads_stdin() {
            let message = "standard input can be read only once; give --infrastructure a file";
            return Err(io::Error::other(message));
        }
        of_cluster = infrastructure::read_context(path, console)?;
    }
    let context = &cli.cluster.add_flags_to(of_cluster);
    match &cli.command {
        Command::Validate(args) => validate::run(args, context, console),
        Command::Convert(args) => convert::run(args, context, console),
        Command::Plan(args) => plan::run(args, context, console),
        Command::Apply(args) => run::apply(args, context, console),
        Command::Status(args) => run::status(args, context, console),
        Command::Delete(args) => run::delete(args, context, console),
        Command::MachineSets(inputs) => machine_sets::run(inputs, context, console),
        Command::Fence(command) => fence::run(command, context, console),
        Command::Crd(args) => crd::run(args, context, console),
        Command::Schema(args) => schema::run(args, context, console),
        Command::Webhook(command) => webhook::run(command, context, console),
        Command::Completions { shell } => {
            // The generator panics when it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "mapictl", &mut script);
            console.print(&String::from_utf8_lossy(&script))
        }
    }
}
