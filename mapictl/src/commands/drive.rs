//! Calls the provider for each object in turn, until all have come to rest.

use std::io;
use std::time::{Duration, Instant};

use machine_api::__text::printable;
use machine_api::prelude::{Object, Progress};
use machine_api::provider::{Error, ErrorKind};
use machine_api::validation::{Inventory, Reference};
use serde_json::{Value, json};

use crate::cli::{Format, Wait};
use crate::cloud::Clouds;
use crate::console::{Console, Status};
use crate::target::{Extras, Goal};

/// How long to wait after each of the passing faults in a row that an object is allowed.
const BACK_OFF: [Duration; 3] =
    [Duration::from_secs(1), Duration::from_secs(3), Duration::from_secs(9)];

pub(super) struct Job {
    pub(super) subject: String,
    pub(super) object: Object,
    pub(super) extras: Extras,
    outcome: Result<Progress, Error>,
    /// When to call next; none once the job is over.
    due: Option<Instant>,
    faults: usize,
    warnings: Vec<String>,
}

impl Job {
    pub(super) fn new(subject: String, object: Object) -> Self {
        let outcome = Ok(Progress::pending(Duration::ZERO, "not begun", None));
        Self {
            subject,
            object,
            extras: Extras::default(),
            outcome,
            due: None,
            faults: 0,
            warnings: Vec::new(),
        }
    }

    pub(super) fn is_group(&self) -> bool {
        self.object.kind() == "OpenStackServerGroup"
    }

    /// Whether this is a group that `other` names, and that will not become ready in this run.
    fn holds_up(&self, other: &Self) -> bool {
        if !self.is_group() || self.due.is_some() || matches!(self.outcome, Ok(Progress::Ready(_)))
        {
            return false;
        }
        other.is_member_of(self)
    }

    fn is_member_of(&self, group: &Self) -> bool {
        let mut only_this = Inventory::default();
        only_this.add(&group.object);
        Reference::all_in(&self.object).iter().any(|reference| only_this.has(reference))
    }

    fn take_in(&mut self, outcome: Result<Progress, Error>, wait: Wait, console: &mut Console) {
        let pause = match &outcome {
            Ok(progress) => {
                self.faults = 0;
                for warning in progress.observed().iter().flat_map(|observed| &observed.warnings) {
                    if !self.warnings.contains(warning) {
                        console.warning(format!("{}: {warning}", self.subject));
                        self.warnings.push(warning.clone());
                    }
                }
                progress.retry_after().filter(|_| !wait.no_wait)
            }
            // Capacity takes longer to come back than anyone waits at a prompt.
            Err(error) if error.is_retryable() && error.kind() != ErrorKind::Capacity => {
                self.faults += 1;
                BACK_OFF.get(self.faults - 1).copied()
            }
            Err(_) => None,
        };
        self.due = pause.map(|pause| Instant::now() + pause);
        self.outcome = outcome;
    }

    fn state(&self) -> String {
        match &self.outcome {
            Ok(progress) => format!("{}: {progress}", self.subject),
            Err(error) => format!("{}: {error}", self.subject),
        }
    }
}

/// Does nothing at all if any input was refused.
pub(super) fn drive(
    goal: Goal,
    mut jobs: Vec<Job>,
    wait: Wait,
    clouds: Clouds<'_>,
    console: &mut Console,
) -> io::Result<()> {
    if console.status() != Status::Fine {
        console.remark("no cloud call was made");
        jobs.clear();
    } else if jobs.is_empty() {
        console.remark("no Machines found");
    } else {
        // A group is made before its members, and deleted after them.
        jobs.sort_by_key(|job| job.is_group() == (goal == Goal::Delete));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(work(goal, &mut jobs, wait, clouds, console))?;
    }
    report(goal, &jobs, console)
}

async fn work(
    goal: Goal,
    jobs: &mut [Job],
    wait: Wait,
    mut clouds: Clouds<'_>,
    console: &mut Console,
) -> io::Result<()> {
    let (mut targets, start) = (Vec::new(), Instant::now());
    for job in jobs.iter_mut() {
        let target = clouds.bind(job.object.clone()).await;
        targets.push(target.map_err(|why| io::Error::other(format!("{}: {why}", job.subject)))?);
        job.due = Some(start);
    }
    let deadline = start + Duration::from_secs(wait.timeout.into());
    let next = |jobs: &[Job]| {
        let due = jobs.iter().enumerate().filter_map(|(index, job)| Some((job.due?, index)));
        due.filter(|(due, _)| *due <= deadline).min()
    };
    while let Some((due, index)) = next(jobs) {
        tokio::time::sleep_until(due.into()).await;
        let mut outcome = targets[index].call(goal, &jobs[index].extras, clouds.context).await;
        if let (Goal::Ensure, Ok(Progress::Pending { observed: None, .. })) = (goal, &outcome)
            && let Some(group) = jobs.iter().find(|group| group.holds_up(&jobs[index]))
        {
            let message = format!("it is not created, since {} failed", group.subject);
            outcome = Err(Error::new(ErrorKind::Configuration, message));
        }
        let has_failed = |job: &&Job| job.due.is_none() && job.outcome.is_err();
        if let (Goal::Delete, Ok(Progress::Pending { .. })) = (goal, &outcome)
            && let Some(member) =
                jobs.iter().filter(has_failed).find(|member| member.is_member_of(&jobs[index]))
        {
            let message = format!("it is not deleted, since {} is still in it", member.subject);
            outcome = Err(Error::new(ErrorKind::Configuration, message));
        }
        let job = &mut jobs[index];
        job.take_in(outcome, wait, console);
        if job.due.is_some() {
            console.wait_for(&job.state());
        }
    }
    Ok(())
}

fn report(goal: Goal, jobs: &[Job], console: &mut Console) -> io::Result<()> {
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
        "name": job.object.metadata().name,
        "state": state,
        "message": message,
        "id": observed.map(|observed| &observed.id),
        "providerID": observed.and_then(|observed| observed.provider_id.as_ref()),
        "addresses": observed.map_or(&[][..], |observed| &observed.addresses),
        "warnings": job.warnings,
        "error": error,
    })
}
