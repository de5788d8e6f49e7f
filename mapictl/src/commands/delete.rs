//! Implements `mapictl delete`, which removes machines, server groups and clusters.

use std::io;

use clap::Args;
use machine_api::prelude::Context;

use super::jobs::{RunOptions, read_unvalidated_jobs, run_jobs};
use crate::args::{Inputs, OpenStackArgs, WaitArgs};
use crate::console::Console;
use crate::provider_options::ProviderOptions;
use crate::resource::Operation;

/// Holds the arguments of `mapictl delete`.
#[derive(Args)]
pub(crate) struct DeleteArgs {
    #[command(flatten)]
    pub(crate) inputs: Inputs,

    /// Go ahead with a cluster's deletion, and do not only list what would go
    #[arg(short, long)]
    yes: bool,

    #[command(flatten)]
    openstack: OpenStackArgs,

    #[command(flatten)]
    wait: WaitArgs,
}

pub(crate) fn run(args: &DeleteArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    let jobs = read_unvalidated_jobs(&args.inputs, context, console)?;
    let providers = ProviderOptions {
        openstack_cloud: args.openstack.cloud.as_deref(),
        // This makes IBM Cloud's provider delete a machine's config in Object Storage too.
        pointer_ignition: true,
        ..ProviderOptions::default()
    };
    let options =
        RunOptions { operation: Operation::Delete, wait: args.wait, may_delete_cluster: args.yes };
    run_jobs(jobs, options, providers, context, console)
}
