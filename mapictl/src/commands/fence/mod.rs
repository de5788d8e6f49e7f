//! Implements `mapictl fence`, which works on the fencing entries of a two-node cluster.
//!
//! A fencing entry is the address and login of one node's BMC. `args` defines the subcommands,
//! `entries` reads the entries from the inputs, and `bmc` calls the BMCs.

#![cfg_attr(not(feature = "redfish"), allow(dead_code, reason = "a build may lack the client"))]

mod args;
#[cfg(feature = "redfish")]
mod bmc;
mod entries;

use std::io;

use machine_api::prelude::Context;
use machine_api::types::install::FencingCredential;

pub(crate) use self::args::FenceCommand;
#[cfg(feature = "redfish")]
use self::bmc::call_each;
use self::entries::{read_entries, select_node};
use crate::console::{Console, ExitStatus};

pub(crate) fn run(
    command: &FenceCommand,
    context: &Context,
    console: &mut Console,
) -> io::Result<()> {
    let mut entries = read_entries(command.paths(), context, console)?;
    let (source, node) = match command {
        FenceCommand::Secrets(_) => return print_secrets(&entries, console),
        FenceCommand::Check(args) | FenceCommand::Status(args) => {
            (&args.source, args.node.as_deref())
        }
        FenceCommand::Off(args) | FenceCommand::On(args) | FenceCommand::Restart(args) => {
            (&args.source, Some(args.node.as_str()))
        }
    };
    if console.has_failed() {
        return Ok(());
    }
    if let Some(node) = node
        && let Err(message) = select_node(&mut entries, node)
    {
        console.error(ExitStatus::Usage, message);
        return Ok(());
    }
    call_each(command, source, &entries, console)
}

#[cfg(not(feature = "redfish"))]
fn call_each(
    _: &FenceCommand,
    _: &args::SourceArgs,
    _: &[FencingCredential],
    _: &mut Console,
) -> io::Result<()> {
    Err(io::Error::other("this mapictl cannot call a BMC; build it with the `redfish` feature"))
}

fn print_secrets(entries: &[FencingCredential], console: &mut Console) -> io::Result<()> {
    let mut separator = "";
    for secret in entries.iter().filter_map(FencingCredential::to_secret) {
        console.print_document_after(separator, &secret)?;
        separator = "---\n";
    }
    Ok(())
}
