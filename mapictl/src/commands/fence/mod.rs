//! `mapictl fence`: its flags, and the entries that it works on.

#![cfg_attr(not(feature = "redfish"), allow(dead_code, reason = "a build may lack the client"))]

#[cfg(feature = "redfish")]
mod calls;

use std::io;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use machine_api::prelude::{Context, Object, Valid, validate};
use machine_api::types::install::{Fencing, FencingCredential, FencingSecret};
use machine_api::types::{FieldPath, PathStep};
use machine_api::validation::Severity;
use machine_api_support::text::{non_empty, quote};

use super::convert::write;
use crate::cli::Inputs;
use crate::console::{Console, Status};
use crate::input::{Item, checked, for_each_readable, subject_of};

#[derive(Subcommand)]
pub(crate) enum FenceCommand {
    /// Check, by reading alone, that each node could be fenced and that the two are two machines
    Check(ReadArgs),
    /// Show the power of each node
    Status(ReadArgs),
    /// Cut one node's power with no shutdown, and wait until its BMC reports Off
    Off(SwitchArgs),
    /// Turn one node on, and wait until its BMC reports On
    On(SwitchArgs),
    /// Cut one node's power and turn it on again, and wait for each
    Restart(SwitchArgs),
    /// Print the Secrets that the etcd operator reads, passwords and all
    Secrets(Inputs),
}

impl FenceCommand {
    pub(crate) fn paths(&self) -> &[PathBuf] {
        match self {
            Self::Check(args) | Self::Status(args) => &args.source.paths,
            Self::Off(args) | Self::On(args) | Self::Restart(args) => &args.source.paths,
            Self::Secrets(inputs) => &inputs.paths,
        }
    }
}

#[derive(Args)]
pub(crate) struct Source {
    /// An install-config, or a cluster's fencing Secrets; - is standard input
    #[arg(required = true, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,

    /// The certificates to trust, in PEM [default: the system's]
    #[arg(long, value_name = "FILE")]
    ca_bundle: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct ReadArgs {
    #[command(flatten)]
    source: Source,

    /// Only this node, by host name or MAC address
    #[arg(long, value_name = "NAME")]
    node: Option<String>,
}

#[derive(Args)]
pub(crate) struct SwitchArgs {
    #[command(flatten)]
    source: Source,

    /// The node, by host name or MAC address
    #[arg(long, value_name = "NAME")]
    node: String,

    /// Confirm that its power is to change
    #[arg(long, required = true)]
    yes: bool,

    /// How long to wait for the new state before failing
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

pub(crate) fn run(
    command: &FenceCommand,
    context: &Context,
    console: &mut Console,
) -> io::Result<()> {
    let (source, node) = match command {
        FenceCommand::Secrets(inputs) => return print_secrets(inputs, context, console),
        FenceCommand::Check(args) | FenceCommand::Status(args) => {
            (&args.source, args.node.as_deref())
        }
        FenceCommand::Off(args) | FenceCommand::On(args) | FenceCommand::Restart(args) => {
            (&args.source, Some(args.node.as_str()))
        }
    };
    let entries = read_entries(&source.paths, context, console)?;
    if console.status() != Status::Fine {
        return Ok(());
    }
    match select(entries, node) {
        Ok(entries) => call(command, source, &entries, console),
        Err(message) => {
            console.error(Status::Unusable, message);
            Ok(())
        }
    }
}

#[cfg(feature = "redfish")]
use calls::call;

#[cfg(not(feature = "redfish"))]
fn call(_: &FenceCommand, _: &Source, _: &[FencingCredential], _: &mut Console) -> io::Result<()> {
    Err(io::Error::other("this mapictl cannot call a BMC; build it with the `redfish` feature"))
}

fn print_secrets(inputs: &Inputs, context: &Context, console: &mut Console) -> io::Result<()> {
    let entries = read_entries(&inputs.paths, context, console)?;
    let mut separator = "";
    entries
        .iter()
        .filter_map(FencingCredential::to_secret)
        .try_for_each(|secret| write(&secret, std::mem::replace(&mut separator, "---\n"), console))
}

fn read_entries(
    paths: &[PathBuf],
    context: &Context,
    console: &mut Console,
) -> io::Result<Vec<FencingCredential>> {
    let (mut entries, mut of_secrets) = (Vec::new(), Vec::new());
    for_each_readable(paths, console, |Item { document, object }, console| {
        if let Some(Object::InstallConfig(config)) = object {
            let valid = checked(*config, &document, context, console);
            entries.extend(valid.iter().flat_map(|config| config.fencing_credentials()).cloned());
        } else if document.kind() == Some("Secret")
            && document.name().is_some_and(FencingSecret::is_name)
        {
            // The decoder's own message may quote a value.
            match document.decode() {
                Ok(secret) => of_secrets.extend(FencingCredential::from_secret(&secret)),
                Err(_) => console.error(
                    Status::Refused,
                    format!(
                        "{}: its `data` must be strings in base64, and its `stringData` strings",
                        subject_of(&document)
                    ),
                ),
            }
        }
        Ok(())
    })?;
    entries.extend(check_secrets(of_secrets, context, console));
    if entries.is_empty() && console.status() == Status::Fine {
        console.error(Status::Refused, "the input has no fencing entry; give the install-config of a two-node cluster, or its fencing Secrets");
    }
    Ok(entries)
}

/// The entries, unless one has an error.
fn check_secrets(
    entries: Vec<FencingCredential>,
    context: &Context,
    console: &mut Console,
) -> Vec<FencingCredential> {
    let subject = |entry: &FencingCredential| {
        format!("the Secret of {}", quote(entry.node().unwrap_or_default()))
    };
    for entry in entries.iter().filter(|entry| non_empty(&entry.certificate_verification).is_none())
    {
        console.warning(format!("{} has no certificateVerification, so the etcd operator refuses it; set Enabled or Disabled", subject(entry)));
    }
    let result = validate(Fencing::default().with_credentials(entries.clone()), context);
    for finding in result.as_ref().map_or_else(|report| report, Valid::warnings) {
        let [_, PathStep::Index(index), key @ ..] = finding.field().steps() else { continue };
        let text = format!(
            "{}: {}: {}",
            subject(&entries[*index]),
            FieldPath::from_iter(key.to_vec()),
            finding.message()
        );
        match finding.severity() {
            Severity::Error => console.error(Status::Refused, text),
            _ => console.warning(text),
        }
    }
    if result.is_ok() { entries } else { Vec::new() }
}

/// Two clusters' nodes often have the same names, so a name must fit exactly one entry.
fn select(
    mut entries: Vec<FencingCredential>,
    node: Option<&str>,
) -> Result<Vec<FencingCredential>, String> {
    let Some(node) = node else { return Ok(entries) };
    let known: Vec<_> = entries.iter().filter_map(FencingCredential::node).map(quote).collect();
    entries.retain(|entry| entry.is_for(node));
    match entries.len() {
        0 => Err(format!(
            "no entry is for the node {}; use one of {}",
            quote(node),
            known.join(", ")
        )),
        1 => Ok(entries),
        several => Err(format!(
            "{several} entries are for the node {}; give one cluster's alone",
            quote(node)
        )),
    }
}
