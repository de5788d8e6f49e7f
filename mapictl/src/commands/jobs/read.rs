//! Turns the inputs into jobs, and checks every object before the first call to a cloud.

use std::collections::HashSet;
use std::io;

use machine_api::manifest::Document;
use machine_api::prelude::{Context, Handle, Object, Platform, apply_defaults};
use machine_api::types::RunsInCloud;

use super::job::Job;
use crate::args::Inputs;
use crate::cloud::{NEEDS_CLUSTER_ID, no_provider_message, platform_of};
use crate::console::{Console, ExitStatus};
use crate::input::{
    Decoded, display_name_of, for_each_document, report_read_error, validate_and_report,
};
use crate::user_data::Secrets;

/// Returns a job for each valid object, and adds the Secrets among the inputs to `secrets`.
pub(crate) fn read_valid_jobs(
    inputs: &Inputs,
    context: &Context,
    console: &mut Console,
    secrets: &mut Secrets,
) -> io::Result<Vec<Job>> {
    read_jobs(inputs, context, console, secrets, |object, document, console| {
        let valid = validate_and_report(object, document, context, console)?;
        Some(Job::new(display_name_of(document), valid.into_inner()))
    })
}

/// Returns a job for each object without validating it, since an object with a broken spec can
/// still be looked at and removed.
pub(crate) fn read_unvalidated_jobs(
    inputs: &Inputs,
    context: &Context,
    console: &mut Console,
) -> io::Result<Vec<Job>> {
    // The handle carries the region. Written into the spec, it would pass for the machine's own,
    // and the provider would not check it against the zone.
    let mut without_region = context.clone();
    without_region.region = None;

    read_jobs(inputs, context, console, &mut Secrets::default(), |mut object, document, console| {
        apply_defaults(&mut object, &without_region);
        let job = Job::new(display_name_of(document), object);
        if let Some(label) = job.cluster_label()
            && let Some(flag) = &context.cluster_id
            && label != flag
        {
            console.warning(format!(
                "{}: its label names the cluster {label}, and that counts, not --cluster-id",
                job.name
            ));
        }
        Some(job)
    })
}

/// Calls `new_job` with each object that stands for a cloud resource, and returns the jobs that
/// can run. Any other job is reported, which fails the run.
fn read_jobs(
    inputs: &Inputs,
    context: &Context,
    console: &mut Console,
    secrets: &mut Secrets,
    new_job: impl Fn(Object, &Document, &mut Console) -> Option<Job>,
) -> io::Result<Vec<Job>> {
    let mut jobs = Vec::new();
    let mut seen = HashSet::new();
    for_each_document(&inputs.paths, console, |Decoded { document, object }, console| {
        let Some(object) = object else {
            if let Err(error) = secrets.add(&document) {
                report_read_error(&error, console);
            }
            return Ok(());
        };
        if !needs_job(&object, &document, context, console) {
            return Ok(());
        }
        let Some(job) = new_job(object, &document, console) else { return Ok(()) };
        let checked =
            check_identity(&job, context).and_then(|()| check_unique(&job, context, &mut seen));
        match checked {
            Ok(()) => jobs.push(job),
            Err(reason) => console.error(ExitStatus::Failure, format!("{}: {reason}", job.name)),
        }
        Ok(())
    })?;
    Ok(jobs)
}

/// Returns whether the object stands for a cloud resource. If it does not, but the user may well
/// expect it to, this says why.
fn needs_job(
    object: &Object,
    document: &Document,
    context: &Context,
    console: &mut Console,
) -> bool {
    let name = display_name_of(document);
    let kind = object.kind();
    if kind == "MachineSet" || kind.ends_with("Template") {
        let message = format!(
            "{name}: this command takes Machines, and a cluster makes those from a {kind}; \
             `mapictl plan` shows what one would be"
        );
        console.error(ExitStatus::Failure, message);
        return false;
    }
    match object {
        Object::InstallConfig(config) if config.cloud_access().is_none() => {
            console.warning(format!(
                "{name} is skipped: the installer builds that cluster; see `mapictl fence`"
            ));
            false
        }
        // A Machine without a provider is an error, which `check_identity` reports.
        Object::Machine(_) => true,
        _ => platform_of(object, context).is_some(),
    }
}

/// Checks that the object has a provider, and all that is needed to find its resources again.
fn check_identity(job: &Job, context: &Context) -> Result<(), String> {
    match &job.object {
        Object::Machine(machine) => {
            if platform_of(&job.object, context).is_none() {
                let kind = machine.provider_spec().and_then(|spec| spec.kind());
                return Err(no_provider_message(kind));
            }
            Handle::of(&**machine, context).map_err(|error| error.to_string())?;
        }
        Object::InstallConfig(_) => {
            if context.cluster_id.is_none() {
                return Err(NEEDS_CLUSTER_ID.to_owned());
            }
        }
        other => {
            if other.metadata().name.is_none() {
                return Err("it needs a metadata.name to be found again; set one".to_owned());
            }
        }
    }
    Ok(())
}

/// Checks that no earlier job manages the same cloud resource, and adds this one to `seen`.
fn check_unique(
    job: &Job,
    context: &Context,
    seen: &mut HashSet<ResourceKey>,
) -> Result<(), String> {
    if seen.insert(ResourceKey::of(job, context)) {
        return Ok(());
    }
    if job.is_cluster() {
        return Err("--cluster-id names one cluster; give one install-config".to_owned());
    }
    Err("is among the inputs twice, and both would be one resource; rename one".to_owned())
}

/// Identifies a cloud resource. Two inputs with the same key would manage the same one.
#[derive(PartialEq, Eq, Hash)]
struct ResourceKey {
    platform: Option<Platform>,
    holds_machines: bool,
    cluster: Option<String>,
    namespace: Option<String>,
    name: Option<String>,
}

impl ResourceKey {
    fn of(job: &Job, context: &Context) -> Self {
        let mut key = Self {
            platform: platform_of(&job.object, context),
            holds_machines: job.holds_machines(),
            cluster: None,
            namespace: None,
            name: None,
        };
        // A cluster is found by `--cluster-id` alone, which is the same for the whole run.
        if job.is_cluster() {
            return key;
        }
        let metadata = job.object.metadata();
        key.cluster = job.cluster_label().cloned();
        key.name = metadata.name.clone();
        // Only OpenStack tells resources apart by namespace, where `default` counts as none.
        if key.platform == Some(Platform::OpenStack) {
            key.namespace = metadata.namespace.clone().filter(|name| name != "default");
        }
        key
    }
}
