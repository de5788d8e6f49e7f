//! Implements `mapictl status`, which shows clusters, server groups and machines.

use std::io;

use clap::Args;
use machine_api::prelude::Context;

use super::jobs::{RunOptions, read_unvalidated_jobs, run_jobs};
use crate::args::{Inputs, OpenStackArgs, WaitArgs};
use crate::console::Console;
use crate::provider_options::ProviderOptions;
use crate::resource::Operation;

/// How long the cloud may go without answering, before the grace period of a run begins.
const TIMEOUT_SECONDS: u32 = 60;

/// Holds the arguments of `mapictl status`.
#[derive(Args)]
pub(crate) struct StatusArgs {
    #[command(flatten)]
    pub(crate) inputs: Inputs,

    #[command(flatten)]
    openstack: OpenStackArgs,
}

pub(crate) fn run(args: &StatusArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    let jobs = read_unvalidated_jobs(&args.inputs, context, console)?;
    let providers = ProviderOptions {
        openstack_cloud: args.openstack.cloud.as_deref(),
        ..ProviderOptions::default()
    };
    let wait = WaitArgs { timeout: Some(TIMEOUT_SECONDS), no_wait: true };
    let options = RunOptions { operation: Operation::Observe, wait, may_delete_cluster: false };
    run_jobs(jobs, options, providers, context, console)
}
