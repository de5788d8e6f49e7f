//! Defines the groups of arguments that several commands share. It imports no command.
//!
//! The small groups are in this file. `cluster` has the flags that describe the cluster, and
//! `registration` has those that `crd` and `webhook manifests` share. The doc comment of each field
//! is its text in `--help`.

pub(crate) mod cluster;
pub(crate) mod registration;

use std::path::PathBuf;

use clap::{Args, ValueHint};

use crate::files::{Exclusion, Search};

/// Holds the paths of the manifests to read.
#[derive(Args)]
pub(crate) struct Inputs {
    /// YAML or JSON files, folders to search for them, or - for standard input
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub(crate) paths: Vec<PathBuf>,
}

/// Holds the flag that narrows the search of a folder.
#[derive(Args)]
pub(crate) struct SearchArgs {
    /// Leave out what matches GLOB when a folder is searched, such as 'charts' or 'test/**/*.json'
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<Exclusion>,
}

impl SearchArgs {
    /// Returns a search that also finds files such as `set.yaml.j2`.
    pub(crate) fn with_templates(&self) -> Search<'_> {
        Search { exclusions: &self.exclude, finds_templates: true }
    }
}

/// Holds the flag that selects an OpenStack cloud.
#[derive(Args)]
pub(crate) struct OpenStackArgs {
    /// The entry of clouds.yaml to use [default: each object's cloudName]
    #[arg(long, value_name = "NAME", env = "OS_CLOUD")]
    pub(crate) cloud: Option<String>,
}

/// Holds the flag that places OpenStackMachines in a zone.
#[derive(Args)]
pub(crate) struct ZoneArgs {
    /// The zone of each OpenStackMachine, which a cluster takes from its Machine
    #[arg(long, value_name = "ZONE")]
    pub(crate) failure_domain: Option<String>,
}

/// Holds the flags that say how long to wait for the cloud.
#[derive(Args, Clone, Copy)]
pub(crate) struct WaitArgs {
    /// How long to wait for the cloud before failing [default: 900, or 3600 with a cluster]
    #[arg(long, value_name = "SECONDS")]
    pub(crate) timeout: Option<u32>,

    /// Take one step and return; run the command again to finish
    #[arg(long)]
    pub(crate) no_wait: bool,
}
