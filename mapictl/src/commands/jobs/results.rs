//! Prints how the jobs of a run have ended.

use std::io;

use machine_api::prelude::Progress;
use machine_api::provider::Error;
use machine_api_support::text::printable;
use serde_json::{Value, json};

use super::job::Job;
use crate::console::{Console, ExitStatus, Format};
use crate::resource::Operation;

/// Prints each job's result, and fails the run if any job did not succeed.
pub(super) fn print_results(
    operation: Operation,
    jobs: &[Job],
    console: &mut Console,
) -> io::Result<()> {
    for job in jobs {
        if let Some(message) = failure_message(operation, job) {
            console.error(ExitStatus::Failure, message);
        } else if console.format == Format::Text {
            console.print(&to_text(job))?;
        }
    }
    if console.format == Format::Json {
        let results: Vec<_> = jobs.iter().map(to_json).collect();
        console.print_json_line(&json!({"results": results}))?;
    }
    Ok(())
}

/// Returns why the job counts as failed, or `None` if it succeeded.
fn failure_message(operation: Operation, job: &Job) -> Option<String> {
    let summary = job.summary();
    match &job.outcome {
        Err(_) => Some(summary),
        Ok(_) if !job.is_finished() => {
            Some(format!("{summary}; the time is up, so run this again to go on"))
        }
        Ok(Progress::Lost { .. }) if operation == Operation::Ensure => {
            Some(format!("{summary}; it is not launched again"))
        }
        Ok(_) => None,
    }
}

fn to_text(job: &Job) -> String {
    let mut lines = vec![job.summary()];
    if let Ok(progress) = &job.outcome
        && let Some(observed) = progress.observed()
    {
        if let Some(id) = &observed.provider_id {
            lines.push(format!("  {:<12} {id}", "providerID"));
        }
        for entry in &observed.addresses {
            if let (Some(address_type), Some(address)) = (&entry.type_, &entry.address) {
                lines.push(format!("  {address_type:<12} {address}"));
            }
        }
    }
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}

fn to_json(job: &Job) -> Value {
    let (state, message) = match &job.outcome {
        Ok(Progress::Ready(_)) => ("ready", None),
        Ok(Progress::Absent) => ("absent", None),
        Ok(Progress::Lost { reason, .. }) => ("lost", Some(reason.clone())),
        Ok(Progress::Pending { reason, .. }) => ("pending", Some(reason.clone())),
        Ok(other) => ("pending", Some(other.to_string())),
        Err(error) => ("error", Some(error.to_string())),
    };
    let observed = match &job.outcome {
        Ok(progress) => progress.observed(),
        Err(error) => error.observed(),
    };
    let addresses = match observed {
        Some(observed) => observed.addresses.as_slice(),
        None => &[],
    };
    json!({
        "kind": job.object.kind(),
        "namespace": job.object.metadata().namespace,
        "name": job.object.metadata().name,
        "state": state,
        "message": message,
        "id": observed.map(|observed| &observed.id),
        "providerID": observed.and_then(|observed| observed.provider_id.as_ref()),
        "addresses": addresses,
        "warnings": job.warnings,
        "resources": job.owned_resources,
        "error": job.outcome.as_ref().err().map(error_to_json),
    })
}

fn error_to_json(error: &Error) -> Value {
    json!({
        "kind": format!("{:?}", error.kind()),
        "field": error.field(),
        "code": error.code(),
        "requestID": error.request_id(),
    })
}
