//! Defines the subcommands of `mapictl fence`, and their arguments.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueHint};

use crate::args::Inputs;

/// Lists the subcommands of `mapictl fence`.
#[derive(Subcommand)]
pub(crate) enum FenceCommand {
    /// Check, by reading alone, that each node could be fenced and that the two are two machines
    Check(ReadArgs),
    /// Show the power of each node
    Status(ReadArgs),
    /// Cut one node's power with no shutdown, and wait until its BMC reports Off
    Off(PowerArgs),
    /// Turn one node on, and wait until its BMC reports On
    On(PowerArgs),
    /// Cut one node's power and turn it on again, and wait for each
    Restart(PowerArgs),
    /// Print the Secrets that the etcd operator reads, passwords and all
    Secrets(Inputs),
}

impl FenceCommand {
    /// Returns the paths that the subcommand reads.
    pub(crate) fn paths(&self) -> &[PathBuf] {
        match self {
            Self::Check(args) | Self::Status(args) => &args.source.paths,
            Self::Off(args) | Self::On(args) | Self::Restart(args) => &args.source.paths,
            Self::Secrets(inputs) => &inputs.paths,
        }
    }
}

/// Holds the arguments that say where the BMCs are, and how to trust them.
#[derive(Args)]
pub(crate) struct SourceArgs {
    /// An install-config, or a cluster's fencing Secrets; - is standard input
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub(super) paths: Vec<PathBuf>,

    /// The certificates to trust, in PEM [default: the system's]
    #[arg(long, value_name = "FILE")]
    pub(super) ca_bundle: Option<PathBuf>,
}

/// Holds the arguments of `check` and `status`, which only read.
#[derive(Args)]
pub(crate) struct ReadArgs {
    #[command(flatten)]
    pub(super) source: SourceArgs,

    /// Only this node, by host name or MAC address
    #[arg(long, value_name = "NAME")]
    pub(super) node: Option<String>,
}

/// Holds the arguments of `off`, `on` and `restart`, which change a node's power.
#[derive(Args)]
pub(crate) struct PowerArgs {
    #[command(flatten)]
    pub(super) source: SourceArgs,

    /// The node, by host name or MAC address
    #[arg(long, value_name = "NAME")]
    pub(super) node: String,

    /// Confirm that its power is to change
    #[arg(long, required = true)]
    yes: bool,

    /// How long to wait for the new state before failing
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) timeout: u32,
}
