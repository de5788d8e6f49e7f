//! mapictl validates, converts, plans and applies Kubernetes machine manifests.
//!
//! `cli` parses the command line and runs one of the `commands`. The other modules serve those:
//!
//! - `args` has the groups of arguments that several commands share.
//! - `files` opens the inputs, `input` decodes them, and `found` judges those in a folder.
//!   `infrastructure`, `user_data` and `small_file` read particular inputs.
//! - `sources` learns from `kustomize` which files are patches, and `left_out` warns of those.
//! - `cloud` and `ibmcloud` pair an object with its provider, which makes it a `resource`.
//! - `console` prints the results and each `diagnostic`, and keeps the exit status.

mod args;
mod cli;
mod cloud;
mod commands;
mod console;
mod diagnostic;
mod files;
mod found;
#[cfg(feature = "ibmcloud")]
mod ibmcloud;
mod infrastructure;
mod input;
mod kustomize;
mod left_out;
mod provider_options;
mod resource;
mod small_file;
mod sources;
mod upstream_kind;
mod user_data;

use std::process::ExitCode;

use clap::Parser;

use crate::cli::Cli;
use crate::console::{Console, ExitStatus};

fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut console = Console::new(cli.output.format(), cli.color);
    let result = cli.run(&mut console).and_then(|()| console.flush());
    if let Err(error) = result {
        console.error(ExitStatus::Usage, error);
    }
    console.exit_code()
}
