//! Prints how the jobs of a run have ended.

use std::io;

use machine_api::prelude::Progress;
use machine_api::provider::Error;
use machine_api_support::text::printable;
use serde_json::{Value, json};

use super::drive::Job;
use crate::cli::Format;
use crate::console::{Console, Status};
use crate::target::Goal;

pub(super) fn report(goal: Goal, jobs: &[Job], console: &mut Console) -> io::Result<()> {
    for job in jobs {
        match &job.outcome {
            Err(_) => console.error(Status::Refused, job.state()),
            Ok(_) if job.due.is_some() => {
                console.error(
                    Status::Refused,
                    format!("{}; the time is up, so run this again to go on", job.state()),
                );
            }
            Ok(Progress::Lost { .. }) if goal == Goal::Ensure => {
                console
                    .error(Status::Refused, format!("{}; it is not launched again", job.state()));
            }
            Ok(progress) if console.format == Format::Text => {
                console.print(&text(job, progress))?
            }
            Ok(_) => {}
        }
    }
    if console.format == Format::Json {
        console.print_json(&json!({"results": jobs.iter().map(as_json).collect::<Vec<_>>()}))?;
        console.print("\n")?;
    }
    Ok(())
}

fn text(job: &Job, progress: &Progress) -> String {
    let mut lines = vec![job.state()];
    if let Some(observed) = progress.observed() {
        lines.extend(observed.provider_id.iter().map(|id| format!("  {:<12} {id}", "providerID")));
        lines.extend(observed.addresses.iter().filter_map(|address| {
            Some(format!("  {:<12} {}", address.type_.as_ref()?, address.address.as_ref()?))
        }));
    }
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}

fn as_json(job: &Job) -> Value {
    let (state, message) = match &job.outcome {
        Ok(Progress::Ready(_)) => ("ready", None),
        Ok(Progress::Absent) => ("absent", None),
        Ok(Progress::Lost { reason, .. }) => ("lost", Some(reason.clone())),
        Ok(Progress::Pending { reason, .. }) => ("pending", Some(reason.clone())),
        Ok(other) => ("pending", Some(other.to_string())),
        Err(error) => ("error", Some(error.to_string())),
    };
    let observed = job.outcome.as_ref().map_or_else(Error::observed, Progress::observed);
    let error = job.outcome.as_ref().err().map(|error| {
        json!({
            "kind": format!("{:?}", error.kind()),
            "field": error.field(),
            "code": error.code(),
            "requestID": error.request_id(),
        })
    });
    json!({
        "kind": job.object.kind(),
        "namespace": job.object.metadata().namespace,
        "name": job.object.metadata().name,
        "state": state,
        "message": message,
        "id": observed.map(|observed| &observed.id),
        "providerID": observed.and_then(|observed| observed.provider_id.as_ref()),
        "addresses": observed.map_or(&[][..], |observed| &observed.addresses),
        "warnings": job.warnings,
        "resources": job.belongings,
        "error": error,
    })
}
