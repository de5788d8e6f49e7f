//! Calls the provider for each machine in turn, until all have come to rest.

use std::io;
use std::time::{Duration, Instant};

use machine_api::__text::printable;
use machine_api::prelude::{Context, Handle, Machine, Progress, Provider, Request, validate};
use machine_api::provider::{Error, ErrorKind, UserData};
use serde_json::{Value, json};

use crate::cli::{Format, Wait};
use crate::cloud;
use crate::console::{Console, Status};

/// How long to wait after each of the passing faults in a row that a machine is allowed. The SDK
/// has already retried each call a few times.
const BACK_OFF: [Duration; 3] =
    [Duration::from_secs(1), Duration::from_secs(3), Duration::from_secs(9)];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    Ensure,
    Observe,
    Delete,
}

pub(super) struct Job {
    pub(super) subject: String,
    pub(super) machine: Machine,
    pub(super) user_data: Option<UserData>,
    outcome: Result<Progress, Error>,
    /// When to call next; none once the job is over.
    due: Option<Instant>,
    faults: usize,
    warnings: Vec<String>,
}

impl Job {
    pub(super) fn new(subject: String, machine: Machine) -> Self {
        let outcome = Ok(Progress::pending(Duration::ZERO, "not begun", None));
        Self {
            subject,
            machine,
            user_data: None,
            outcome,
            due: Some(Instant::now()),
            faults: 0,
            warnings: Vec::new(),
        }
    }

    async fn call(
        &self,
        goal: Goal,
        provider: &dyn Provider<Machine>,
        context: &Context,
    ) -> Result<Progress, Error> {
        match goal {
            Goal::Observe => provider.observe(&Handle::of(&self.machine, context)?).await,
            Goal::Delete => provider.delete(&Handle::of(&self.machine, context)?).await,
            Goal::Ensure => {
                // Again each time, since recording progress edits the machine.
                let valid = validate(self.machine.clone(), context)
                    .map_err(|report| Error::new(ErrorKind::Configuration, report.to_string()))?;
                let request = self
                    .user_data
                    .iter()
                    .cloned()
                    .fold(Request::new(&valid), Request::with_user_data);
                provider.ensure(&request).await
            }
        }
    }

    fn take_in(&mut self, outcome: Result<Progress, Error>, wait: Wait, console: &mut Console) {
        let pause = match &outcome {
            Ok(progress) => {
                self.faults = 0;
                progress.record(&mut self.machine);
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
    context: &Context,
    console: &mut Console,
) -> io::Result<()> {
    if console.status() != Status::Fine {
        console.remark("no cloud call was made");
        jobs.clear();
    } else if jobs.is_empty() {
        console.remark("no Machines found");
    } else {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(work(goal, &mut jobs, wait, context, console))?;
    }
    report(goal, &jobs, console)
}

async fn work(
    goal: Goal,
    jobs: &mut [Job],
    wait: Wait,
    context: &Context,
    console: &mut Console,
) -> io::Result<()> {
    let provider = cloud::connect().await.map_err(io::Error::other)?;
    let deadline = Instant::now() + Duration::from_secs(wait.timeout.into());
    while let Some((due, job)) = (jobs.iter_mut())
        .filter_map(|job| Some((job.due.filter(|due| *due <= deadline)?, job)))
        .min_by_key(|(due, _)| *due)
    {
        tokio::time::sleep_until(due.into()).await;
        let outcome = job.call(goal, &*provider, context).await;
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
    let observed = job.outcome.as_ref().ok().and_then(Progress::observed);
    let error = job.outcome.as_ref().err().map(|error| {
        json!({
            "kind": format!("{:?}", error.kind()),
            "field": error.field(),
            "code": error.code(),
            "requestID": error.request_id(),
        })
    });
    json!({
        "kind": "Machine",
        "name": job.machine.metadata.name,
        "state": state,
        "message": message,
        "id": observed.map(|observed| &observed.id),
        "providerID": observed.and_then(|observed| observed.provider_id.as_ref()),
        "addresses": observed.map_or(&[][..], |observed| &observed.addresses),
        "warnings": job.warnings,
        "error": error,
    })
}
