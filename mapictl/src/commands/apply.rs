//! Implements `mapictl apply`, which creates clusters, server groups and machines.

use std::io;
use std::path::PathBuf;

use clap::Args;
use machine_api::prelude::Context;
use machine_api::provider::UserData;
use machine_api::types::infrastructure::CLUSTER_NAME_LABEL;

use super::jobs::{Job, RunOptions, read_valid_jobs, run_jobs};
use crate::args::{Inputs, OpenStackArgs, WaitArgs, ZoneArgs};
use crate::console::{Console, ExitStatus};
use crate::provider_options::ProviderOptions;
use crate::resource::Operation;
use crate::small_file;
use crate::user_data::{self, Secrets};

/// Holds the arguments of `mapictl apply`.
#[derive(Args)]
pub(crate) struct ApplyArgs {
    #[command(flatten)]
    pub(crate) inputs: Inputs,

    /// What every instance boots with [default: its userDataSecret, if that is among the inputs]
    #[arg(long, value_name = "FILE")]
    user_data: Option<PathBuf>,

    /// On IBM Cloud, have an Ignition config over 64 KiB fetched from Object Storage, with a
    /// token of the API key
    #[arg(long)]
    pointer_ignition: bool,

    /// An uncompressed RHCOS qcow2 file, to upload as the boot image of a cluster on IBM Cloud
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,

    /// The checksum that the image file must have
    #[arg(long, value_name = "HEX", requires = "image")]
    image_sha256: Option<String>,

    #[command(flatten)]
    zone: ZoneArgs,

    #[command(flatten)]
    openstack: OpenStackArgs,

    #[command(flatten)]
    wait: WaitArgs,
}

pub(crate) fn run(args: &ApplyArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    let user_data_of_flag = match &args.user_data {
        Some(path) => Some(UserData::from(small_file::read(path, "user data")?)),
        None => None,
    };
    let mut secrets = Secrets::default();
    let mut jobs = read_valid_jobs(&args.inputs, context, console, &mut secrets)?;

    if args.image.is_some() && !jobs.iter().any(Job::is_cluster) && !console.has_failed() {
        let message = "--image needs an install-config for IBM Cloud among the inputs";
        console.error(ExitStatus::Usage, message);
    }
    if jobs.iter().any(|job| !job.is_cluster() && job.cluster_label().is_none()) {
        console.warning(format!(
            "an object without the label {CLUSTER_NAME_LABEL} is told from others by its \
             namespace and name alone; set it or pass --cluster-id, if clusters share this project"
        ));
    }
    for job in &mut jobs {
        if job.holds_machines() {
            continue;
        }
        job.launch.failure_domain = args.zone.failure_domain.clone();
        job.launch.user_data = match &user_data_of_flag {
            Some(user_data) => Some(user_data.clone()),
            None => user_data_from_secret(job, &secrets, console),
        };
    }

    let providers = ProviderOptions {
        openstack_cloud: args.openstack.cloud.as_deref(),
        pointer_ignition: args.pointer_ignition,
        image: args.image.as_deref(),
        image_sha256: args.image_sha256.as_deref(),
        ..ProviderOptions::default()
    };
    let options =
        RunOptions { operation: Operation::Ensure, wait: args.wait, may_delete_cluster: false };
    run_jobs(jobs, options, providers, context, console)
}

/// Returns the user data in the machine's Secret, or reports why there is none.
fn user_data_from_secret(job: &Job, secrets: &Secrets, console: &mut Console) -> Option<UserData> {
    match secrets.user_data(&job.object) {
        Ok(Some(user_data)) => return Some(user_data),
        Ok(None) => warn_of_no_user_data(job, console),
        Err(error) => console.error(ExitStatus::Failure, error),
    }
    None
}

fn warn_of_no_user_data(job: &Job, console: &mut Console) {
    let mut message = format!(
        "{}: a new instance will have no user data, and so will join no cluster; pass --user-data",
        job.name
    );
    if let Some(secret) = user_data::secret_of(&job.object) {
        message += &format!(", or the Secret {} as an input", secret.name);
    }
    console.warning(message);
}
