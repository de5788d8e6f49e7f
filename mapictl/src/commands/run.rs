//! `mapictl apply`, `status` and `delete`: reads and checks every object before the first call.

use std::collections::HashSet;
use std::io;

use machine_api::manifest::Document;
use machine_api::prelude::{Context, Handle, Object, Platform, apply_defaults};
use machine_api::provider::UserData;
use machine_api::types::RunsInCloud;
use machine_api::types::infrastructure::CLUSTER_NAME_LABEL;
use machine_api::types::machine::v1beta1::labels;

use super::drive::{Job, Order, drive};
use crate::cli::{ApplyArgs, DeleteArgs, Inputs, StatusArgs, Wait};
use crate::cloud::{Clouds, IbmCloudOptions, NEEDS_CLUSTER_ID, no_provider, platform_of};
use crate::console::{Console, Status};
use crate::input::{Item, checked, for_each_readable, refuse, subject_of};
use crate::small_file;
use crate::target::Goal;
use crate::user_data::{self, Secrets};

pub(crate) fn apply(args: &ApplyArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    let for_all = args.user_data.as_deref().map(|path| small_file::read(path, "user data"));
    let for_all = for_all.transpose()?.map(UserData::from);
    let mut secrets = Secrets::default();
    let mut jobs =
        read_jobs(&args.inputs, context, console, &mut secrets, |object, document, console| {
            checked(object, document, context, console).map(|valid| valid.into_inner())
        })?;
    if args.image.is_some() && !jobs.iter().any(Job::is_cluster) && console.status() == Status::Fine
    {
        console.error(
            Status::Unusable,
            "--image needs an install-config for IBM Cloud among the inputs",
        );
    }
    if jobs.iter().any(|job| !job.is_cluster() && cluster_of(&job.object).is_none()) {
        console.warning(format!(
            "an object without the label {CLUSTER_NAME_LABEL} is told from others by its namespace and name alone; \
             set it or pass --cluster-id, if clusters share this project"
        ));
    }
    for job in jobs.iter_mut().filter(|job| !job.holds_machines()) {
        job.extras.failure_domain.clone_from(&args.zone.failure_domain);
        match for_all.clone().map_or_else(|| secrets.user_data(&job.object), |data| Ok(Some(data)))
        {
            Ok(None) => {
                let or_secret = user_data::secret_of(&job.object)
                    .map(|secret| format!(", or the Secret {} as an input", secret.name));
                console.warning(format!(
                    "{}: a new instance will have no user data, and so will join no cluster; pass --user-data{}",
                    job.subject,
                    or_secret.unwrap_or_default()
                ));
            }
            Ok(found) => job.extras.user_data = found,
            Err(error) => console.error(Status::Refused, error),
        }
    }
    let mut clouds = Clouds::new(context, args.openstack.cloud.as_deref());
    clouds.ibmcloud_options = IbmCloudOptions {
        cluster: None,
        pointer_ignition: args.pointer_ignition,
        image: args.image.as_deref(),
        image_sha256: args.image_sha256.as_deref(),
    };
    drive(Order { goal: Goal::Ensure, wait: args.wait, is_confirmed: false }, jobs, clouds, console)
}

pub(crate) fn status(
    args: &StatusArgs,
    context: &Context,
    console: &mut Console,
) -> io::Result<()> {
    let jobs = read_unchecked(&args.inputs, context, console)?;
    let clouds = Clouds::new(context, args.openstack.cloud.as_deref());
    let wait = Wait { timeout: Some(60), no_wait: true };
    drive(Order { goal: Goal::Observe, wait, is_confirmed: false }, jobs, clouds, console)
}

pub(crate) fn delete(
    args: &DeleteArgs,
    context: &Context,
    console: &mut Console,
) -> io::Result<()> {
    let jobs = read_unchecked(&args.inputs, context, console)?;
    let mut clouds = Clouds::new(context, args.openstack.cloud.as_deref());
    // So that a config in Object Storage goes with its machine.
    clouds.ibmcloud_options.pointer_ignition = true;
    drive(
        Order { goal: Goal::Delete, wait: args.wait, is_confirmed: args.yes },
        jobs,
        clouds,
        console,
    )
}

/// An object with a broken spec can still be looked at and removed.
fn read_unchecked(
    inputs: &Inputs,
    context: &Context,
    console: &mut Console,
) -> io::Result<Vec<Job>> {
    // The handle carries the region. Written into the spec, it would pass for the machine's own,
    // and the provider would not check it against the zone.
    let mut without_region = context.clone();
    without_region.region = None;
    let prepare = |mut object: Object, document: &Document, console: &mut Console| {
        apply_defaults(&mut object, &without_region);
        if let Some((own, _)) =
            cluster_of(&object).zip(context.cluster_id.as_ref()).filter(|(own, given)| own != given)
        {
            console.warning(format!(
                "{}: its label names the cluster {own}, and that counts, not --cluster-id",
                subject_of(document)
            ));
        }
        Some(object)
    };
    read_jobs(inputs, context, console, &mut Secrets::default(), prepare)
}

fn cluster_of(object: &Object) -> Option<&String> {
    let key =
        if matches!(object, Object::Machine(_)) { labels::CLUSTER_ID } else { CLUSTER_NAME_LABEL };
    object.metadata().labels.as_ref()?.get(key).filter(|cluster| !cluster.is_empty())
}

fn read_jobs(
    inputs: &Inputs,
    context: &Context,
    console: &mut Console,
    secrets: &mut Secrets,
    prepare: impl Fn(Object, &Document, &mut Console) -> Option<Object>,
) -> io::Result<Vec<Job>> {
    let (mut jobs, mut owners) = (Vec::new(), HashSet::new());
    for_each_readable(&inputs.paths, console, |Item { document, object }, console| {
        let subject = subject_of(&document);
        let job = match object {
            Some(object)
                if object.kind() == "MachineSet" || object.kind().ends_with("Template") =>
            {
                Err(format!(
                    "this command takes Machines, and a cluster makes those from a {}; `mapictl plan` shows what one would be",
                    object.kind()
                ))
            }
            Some(Object::InstallConfig(config)) if config.cloud_access().is_none() => {
                console.warning(format!(
                    "{subject} is skipped: the installer builds that cluster; see `mapictl fence`"
                ));
                return Ok(());
            }
            Some(object)
                if !matches!(object, Object::Machine(_))
                    && platform_of(&object, context).is_none() =>
            {
                return Ok(());
            }
            Some(object) => {
                let Some(object) = prepare(object, &document, console) else { return Ok(()) };
                let job = Job::new(subject.clone(), object);
                check_can_run(&job, context, &mut owners).map(|()| job)
            }
            None => {
                if let Err(error) = secrets.collect(&document) {
                    refuse(&error, console);
                }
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

/// What finds an object's resources: the platform, whether it holds machines, and its cluster,
/// namespace and name.
type Owner = (Option<Platform>, bool, [Option<String>; 3]);

fn check_can_run(job: &Job, context: &Context, owners: &mut HashSet<Owner>) -> Result<(), String> {
    let (platform, metadata) = (platform_of(&job.object, context), job.object.metadata());
    match &job.object {
        Object::Machine(machine) if platform.is_none() => {
            return Err(no_provider(machine.provider_spec().and_then(|spec| spec.kind())));
        }
        Object::Machine(machine) => {
            Handle::of(&**machine, context).map_err(|error| error.to_string())?;
        }
        Object::InstallConfig(_) if context.cluster_id.is_none() => {
            return Err(NEEDS_CLUSTER_ID.to_owned());
        }
        Object::InstallConfig(_) => {
            let is_first = owners.insert((platform, true, Default::default()));
            return if is_first {
                Ok(())
            } else {
                Err("--cluster-id names one cluster; give one install-config".to_owned())
            };
        }
        _ if metadata.name.is_none() => {
            return Err("it needs a metadata.name to be found again; set one".to_owned());
        }
        _ => {}
    }
    let namespace = metadata
        .namespace
        .clone()
        .filter(|name| platform == Some(Platform::OpenStack) && name != "default");
    if !owners.insert((
        platform,
        job.holds_machines(),
        [cluster_of(&job.object).cloned(), namespace, metadata.name.clone()],
    )) {
        return Err(
            "is among the inputs twice, and both would be one resource; rename one".to_owned()
        );
    }
    Ok(())
}
