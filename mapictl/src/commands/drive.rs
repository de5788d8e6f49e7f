//! Calls the provider for each object in turn, until all have come to rest.

use std::io;
use std::time::{Duration, Instant};

use machine_api::prelude::{Object, Progress};
use machine_api::provider::{Error, ErrorKind};
use machine_api::validation::{Inventory, Reference};

use super::results::report;
use crate::cli::Wait;
use crate::cloud::Clouds;
use crate::console::{Console, Status};
use crate::target::{Belonging, Extras, Goal, Target};

/// How long to wait after each of the passing faults in a row that an object is allowed.
const BACK_OFF: [Duration; 3] =
    [Duration::from_secs(1), Duration::from_secs(3), Duration::from_secs(9)];

const TIMEOUT: u32 = 900;
/// Load balancers and an image's import take many minutes each.
const CLUSTER_TIMEOUT: u32 = 3600;
/// How long after the deadline the run may go on, so that `--timeout 0` still takes a step.
const GRACE: Duration = Duration::from_secs(30);

/// What the command line asks for.
#[derive(Clone, Copy)]
pub(super) struct Order {
    pub(super) goal: Goal,
    pub(super) wait: Wait,
    /// Whether a cluster may be deleted.
    pub(super) is_confirmed: bool,
}

pub(super) struct Job {
    pub(super) subject: String,
    pub(super) object: Object,
    pub(super) extras: Extras,
    pub(super) outcome: Result<Progress, Error>,
    /// When to call next; none once the job is over.
    pub(super) due: Option<Instant>,
    faults: usize,
    pub(super) warnings: Vec<String>,
    pub(super) belongings: Vec<Belonging>,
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
            belongings: Vec::new(),
        }
    }

    pub(super) fn is_cluster(&self) -> bool {
        matches!(self.object, Object::InstallConfig(_))
    }

    /// A cluster or a server group, which is made before its machines and deleted after them.
    pub(super) fn holds_machines(&self) -> bool {
        self.is_cluster() || self.object.kind() == "OpenStackServerGroup"
    }

    fn is_ready(&self) -> bool {
        matches!(self.outcome, Ok(Progress::Ready(_)))
    }

    /// Whether this is a group that `other` names, and that will not become ready in this run.
    fn holds_up(&self, other: &Self) -> bool {
        self.due.is_none() && !self.is_ready() && other.is_member_of(self)
    }

    fn is_member_of(&self, group: &Self) -> bool {
        let mut only_this = Inventory::default();
        only_this.add(&group.object);
        group.holds_machines()
            && Reference::all_in(&self.object).iter().any(|reference| only_this.has(reference))
    }

    /// What stands for the call of a machine whose cluster is not ready, as its lookups would fail.
    fn behind_cluster(&self, jobs: &[Self]) -> Option<Result<Progress, Error>> {
        self.object.provider_spec()?.as_ibmcloud()?;
        let cluster = jobs.iter().find(|job| job.is_cluster() && !job.is_ready())?;
        Some(match (&cluster.outcome, cluster.due) {
            (Err(_), None) => Err(not_created_without(cluster)),
            _ => Ok(Progress::pending(
                Duration::from_secs(1),
                format!("it waits for {}", cluster.subject),
                None,
            )),
        })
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
                BACK_OFF
                    .get(self.faults - 1)
                    .map(|pause| error.retry_after().unwrap_or_default().max(*pause))
            }
            Err(_) => None,
        };
        self.due = pause.map(|pause| Instant::now() + pause);
        self.outcome = outcome;
    }

    pub(super) fn state(&self) -> String {
        match &self.outcome {
            Ok(progress) => format!("{}: {progress}", self.subject),
            Err(error) => format!("{}: {error}", self.subject),
        }
    }
}

fn not_created_without(holder: &Job) -> Error {
    Error::new(
        ErrorKind::Configuration,
        format!("it is not created, since {} failed", holder.subject),
    )
}

/// Does nothing at all if any input was refused.
pub(super) fn drive(
    order: Order,
    mut jobs: Vec<Job>,
    clouds: Clouds<'_>,
    console: &mut Console,
) -> io::Result<()> {
    if console.status() != Status::Fine {
        console.remark("no cloud call was made");
        jobs.clear();
    } else if jobs.is_empty() {
        console.remark("no Machines found");
    } else {
        jobs.sort_by_key(|job| job.holds_machines() == (order.goal == Goal::Delete));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let worked = runtime.block_on(work(order, &mut jobs, clouds, console));
        // Dropping the runtime would wait for a name lookup that was broken off.
        runtime.shutdown_background();
        worked?;
    }
    report(order.goal, &jobs, console)
}

async fn work(
    Order { goal, wait, is_confirmed }: Order,
    jobs: &mut [Job],
    mut clouds: Clouds<'_>,
    console: &mut Console,
) -> io::Result<()> {
    let (mut targets, start) = (Vec::new(), Instant::now());
    clouds.ibmcloud_options.cluster =
        jobs.iter().find(|job| job.is_cluster()).map(|job| job.object.clone());
    for job in jobs.iter_mut() {
        let target = clouds.bind(job.object.clone()).await;
        targets.push(target.map_err(|why| io::Error::other(format!("{}: {why}", job.subject)))?);
        job.due = Some(start);
    }
    let usual = if jobs.iter().any(Job::is_cluster) { CLUSTER_TIMEOUT } else { TIMEOUT };
    let timeout = Duration::from_secs(wait.timeout.unwrap_or(usual).into());
    let mut deadline = Instant::now() + timeout;
    if goal == Goal::Delete && !may_delete(jobs, &targets, is_confirmed, deadline, console).await {
        return Ok(());
    }
    while let Some((due, index)) = next_call(jobs, deadline) {
        tokio::time::sleep_until(due.into()).await;
        let mut outcome = match jobs[index].behind_cluster(jobs).filter(|_| goal == Goal::Ensure) {
            Some(outcome) => outcome,
            None => {
                in_time(deadline, targets[index].call(goal, &jobs[index].extras, clouds.context))
                    .await
            }
        };
        if let (Goal::Ensure, Ok(Progress::Pending { observed: None, .. })) = (goal, &outcome)
            && let Some(group) = jobs.iter().find(|group| group.holds_up(&jobs[index]))
        {
            outcome = Err(not_created_without(group));
        }
        let has_failed = |job: &&Job| job.due.is_none() && job.outcome.is_err();
        if let (Goal::Delete, Ok(Progress::Pending { .. })) = (goal, &outcome)
            && let Some(member) =
                jobs.iter().filter(has_failed).find(|member| member.is_member_of(&jobs[index]))
        {
            let message = format!("it is not deleted, since {} is still in it", member.subject);
            outcome = Err(Error::new(ErrorKind::Configuration, message));
        }
        // `status` has no flag for its time, so it may go on for as long as the cloud answers.
        if goal == Goal::Observe && !outcome.as_ref().is_err_and(Error::is_retryable) {
            deadline = Instant::now() + timeout;
        }
        let job = &mut jobs[index];
        job.take_in(outcome, wait, console);
        if job.due.is_some()
            && !(goal == Goal::Ensure && jobs[index].behind_cluster(jobs).is_some())
        {
            console.wait_for(&jobs[index].state());
        }
    }
    Ok(())
}

/// When the next call is due, and the index of its job. None begins once the grace is over.
fn next_call(jobs: &[Job], deadline: Instant) -> Option<(Instant, usize)> {
    if Instant::now() >= deadline + GRACE {
        return None;
    }
    let due = jobs.iter().enumerate().filter_map(|(index, job)| Some((job.due?, index)));
    due.filter(|(due, _)| *due <= deadline).min()
}

/// Any step may be repeated, so it is safe to break one off.
async fn in_time<T>(
    deadline: Instant,
    step: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    let end = deadline + GRACE;
    tokio::time::timeout_at(end.into(), step).await.unwrap_or_else(|_| {
        let message = "the time ran out during a call; check the endpoint, and run this again";
        Err(Error::new(ErrorKind::Transient, message))
    })
}

/// Lists what each cluster owns. Nothing at all is deleted unless the user has agreed to that.
async fn may_delete(
    jobs: &mut [Job],
    targets: &[Box<dyn Target>],
    is_confirmed: bool,
    deadline: Instant,
    console: &mut Console,
) -> bool {
    let mut is_stopped = false;
    for (job, target) in jobs.iter_mut().zip(targets).filter(|(job, _)| job.is_cluster()) {
        match in_time(deadline, target.belongings()).await {
            Ok(all) if all.is_empty() => {}
            Ok(all) => {
                console.remark(format!(
                    "{} owns these, which {} deleted:",
                    job.subject,
                    if is_confirmed { "will be" } else { "would be" }
                ));
                all.iter()
                    .for_each(|one| console.remark(format!("  {:<24} {}", one.kind, one.name)));
                job.belongings = all;
                if !is_confirmed {
                    let message = "nothing was deleted; pass --yes to delete all that is listed";
                    job.outcome = Err(Error::new(ErrorKind::Configuration, message));
                }
            }
            Err(error) => job.outcome = Err(error),
        }
        is_stopped |= job.outcome.is_err();
    }
    if is_stopped {
        for job in jobs {
            job.due = None;
        }
    }
    !is_stopped
}
