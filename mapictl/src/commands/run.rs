//! `mapictl apply`, `status` and `delete`: reads and checks every machine before the first call.

use std::collections::HashSet;
use std::io;

use machine_api::manifest::Document;
use machine_api::prelude::{Context, Handle, Machine, Object, Platform, apply_defaults};

use super::drive::{Goal, Job, drive};
use crate::cli::{ApplyArgs, DeleteArgs, Inputs, Wait};
use crate::cloud::no_provider;
use crate::console::{Console, Status};
use crate::input::{Item, checked, for_each_readable, subject_of};
use crate::user_data::{self, Secrets};

pub(crate) fn apply(args: &ApplyArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    let for_all = args
        .user_data
        .as_deref()
        .map(user_data::from_file)
        .transpose()
        .map_err(io::Error::other)?;
    let mut secrets = Secrets::default();
    let mut jobs =
        read_jobs(&args.inputs, context, console, &mut secrets, |machine, document, console| {
            checked(machine, document, context, console).map(|valid| valid.into_inner())
        })?;
    for job in &mut jobs {
        match for_all.clone().map_or_else(|| secrets.user_data(&job.machine), |data| Ok(Some(data)))
        {
            Ok(None) => console.warning(format!(
                "{}: a new instance will have no user data, and so will join no cluster; pass \
                 --user-data, or the Secret {} as an input",
                job.subject,
                user_data::secret_name(&job.machine).unwrap_or_default()
            )),
            Ok(found) => job.user_data = found,
            Err(error) => console.error(Status::Refused, error),
        }
    }
    drive(Goal::Ensure, jobs, args.wait, context, console)
}

pub(crate) fn status(inputs: &Inputs, context: &Context, console: &mut Console) -> io::Result<()> {
    let jobs = read_unchecked(inputs, context, console)?;
    drive(Goal::Observe, jobs, Wait { timeout: 60, no_wait: true }, context, console)
}

pub(crate) fn delete(
    args: &DeleteArgs,
    context: &Context,
    console: &mut Console,
) -> io::Result<()> {
    let jobs = read_unchecked(&args.inputs, context, console)?;
    drive(Goal::Delete, jobs, args.wait, context, console)
}

/// A machine with a broken spec can still be looked at and removed.
fn read_unchecked(
    inputs: &Inputs,
    context: &Context,
    console: &mut Console,
) -> io::Result<Vec<Job>> {
    // The handle carries the region. Written into the spec, it would pass for the machine's own,
    // and the provider would not check it against the zone.
    let mut without_region = context.clone();
    without_region.region = None;
    let prepare = |mut machine: Machine, document: &Document, console: &mut Console| {
        apply_defaults(&mut machine, &without_region);
        warn_of_another_cluster(&machine, document, context, console);
        Some(machine)
    };
    read_jobs(inputs, context, console, &mut Secrets::default(), prepare)
}

fn warn_of_another_cluster(
    machine: &Machine,
    document: &Document,
    context: &Context,
    console: &mut Console,
) {
    if let (Ok(handle), Some(given)) = (Handle::of(machine, context), &context.cluster_id)
        && handle.cluster_id() != given
    {
        let (subject, own) = (subject_of(document), handle.cluster_id());
        console.warning(format!(
            "{subject}: its label names the cluster {own}, and that counts, not --cluster-id"
        ));
    }
}

fn read_jobs(
    inputs: &Inputs,
    context: &Context,
    console: &mut Console,
    secrets: &mut Secrets,
    prepare: impl Fn(Machine, &Document, &mut Console) -> Option<Machine>,
) -> io::Result<Vec<Job>> {
    let (mut jobs, mut instances) = (Vec::new(), HashSet::new());
    for_each_readable(&inputs.paths, console, |Item { document, object }, console| {
        let subject = subject_of(&document);
        let job = match object {
            Some(Object::Machine(machine)) => {
                let Some(machine) = prepare(*machine, &document, console) else { return Ok(()) };
                check_can_run(&machine, context, &mut instances)
                    .map(|()| Job::new(subject.clone(), machine))
            }
            Some(_) => Err("this command takes Machines, and a cluster makes those from a \
                            MachineSet; `mapictl plan` shows what one would be"
                .to_owned()),
            None => {
                secrets.collect(&document);
                return Ok(());
            }
        };
        match job {
            Ok(job) => jobs.push(job),
            Err(why) => console.error(Status::Refused, format!("{subject}: {why}")),
        }
        Ok(())
    })?;
    Ok(jobs)
}

/// `instances` has the cluster and name of each machine so far, which are what finds its instance.
fn check_can_run(
    machine: &Machine,
    context: &Context,
    instances: &mut HashSet<[String; 2]>,
) -> Result<(), String> {
    if machine.aws().is_none() && context.platform != Some(Platform::Aws) {
        return Err(no_provider(machine));
    }
    let handle = Handle::of(machine, context).map_err(|error| error.to_string())?;
    if !instances.insert([handle.cluster_id(), handle.name()].map(str::to_owned)) {
        return Err(
            "is among the inputs twice, and both would be one instance; rename one".to_owned()
        );
    }
    Ok(())
}
