//! Calls the provider for one job at a time, until all have finished or the time is up.

use std::io;
use std::time::{Duration, Instant};

use machine_api::prelude::{Context, Progress};
use machine_api::provider::{Error, ErrorKind};

use super::job::Job;
use super::results::print_results;
use crate::args::WaitArgs;
use crate::cloud::Providers;
use crate::console::Console;
use crate::provider_options::ProviderOptions;
use crate::resource::{CloudResource, Operation};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(900);
/// The default when a cluster is among the inputs. Load balancers and an image's import take many
/// minutes each.
const DEFAULT_CLUSTER_TIMEOUT: Duration = Duration::from_secs(3600);
/// How long after the deadline the run may go on, so that `--timeout 0` still takes a step.
const GRACE_PERIOD: Duration = Duration::from_secs(30);

/// Holds what the command line asks of a run.
#[derive(Clone, Copy)]
pub(crate) struct RunOptions {
    pub(crate) operation: Operation,
    pub(crate) wait: WaitArgs,
    /// Whether the user has confirmed, with `--yes`, that a cluster may be deleted.
    pub(crate) may_delete_cluster: bool,
}

/// Runs the jobs and prints their results. If any input was refused, it calls no cloud at all.
pub(crate) fn run_jobs(
    mut jobs: Vec<Job>,
    options: RunOptions,
    mut provider_options: ProviderOptions<'_>,
    context: &Context,
    console: &mut Console,
) -> io::Result<()> {
    if console.has_failed() {
        console.note("no cloud call was made");
        return print_results(options.operation, &[], console);
    }
    if jobs.is_empty() {
        console.note("no Machines found");
        return print_results(options.operation, &[], console);
    }

    // Clusters and server groups are deleted last, and otherwise come first.
    if options.operation == Operation::Delete {
        jobs.sort_by_key(Job::holds_machines);
    } else {
        jobs.sort_by_key(|job| !job.holds_machines());
    }
    let cluster = jobs.iter().find(|job| job.is_cluster());
    provider_options.install_config = cluster.map(|job| job.object.clone());
    let providers = Providers::new(context, provider_options);

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result: io::Result<()> = runtime.block_on(async {
        let mut run = Run::start(&mut jobs, options, providers, context).await?;
        run.finish(console).await;
        Ok(())
    });
    // Dropping the runtime would wait for a name lookup that was broken off.
    runtime.shutdown_background();
    result?;
    print_results(options.operation, &jobs, console)
}

/// Holds the state of a run.
struct Run<'a> {
    jobs: &'a mut [Job],
    /// The resource of each job, at the same index.
    resources: Vec<Box<dyn CloudResource>>,
    options: RunOptions,
    context: &'a Context,
    timeout: Duration,
    deadline: Instant,
}

/// Says which job takes the next step, and when. The earliest step is the least.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NextStep {
    due: Instant,
    index: usize,
}

impl<'a> Run<'a> {
    /// Pairs each job with its provider, and makes all of them due.
    async fn start(
        jobs: &'a mut [Job],
        options: RunOptions,
        mut providers: Providers<'_>,
        context: &'a Context,
    ) -> io::Result<Self> {
        let start = Instant::now();
        let mut resources = Vec::new();
        for job in jobs.iter_mut() {
            match providers.resource_for(job.object.clone()).await {
                Ok(resource) => resources.push(resource),
                Err(reason) => return Err(io::Error::other(format!("{}: {reason}", job.name))),
            }
            job.due = Some(start);
        }
        let timeout = match options.wait.timeout {
            Some(seconds) => Duration::from_secs(seconds.into()),
            None if jobs.iter().any(Job::is_cluster) => DEFAULT_CLUSTER_TIMEOUT,
            None => DEFAULT_TIMEOUT,
        };
        let deadline = Instant::now() + timeout;
        Ok(Self { jobs, resources, options, context, timeout, deadline })
    }

    /// Takes steps until every job has finished or the time is up.
    async fn finish(&mut self, console: &mut Console) {
        if self.options.operation == Operation::Delete {
            self.confirm_deletion(console).await;
        }
        while let Some(NextStep { due, index }) = self.next_step() {
            tokio::time::sleep_until(due.into()).await;
            let outcome = self.step(index).await;

            // `status` has no flag for its time, so it may go on for as long as the cloud answers.
            let has_answered = !outcome.as_ref().is_err_and(Error::is_retryable);
            if self.options.operation == Operation::Observe && has_answered {
                self.deadline = Instant::now() + self.timeout;
            }
            self.jobs[index].record(outcome, self.options.wait.no_wait, console);

            let job = &self.jobs[index];
            if !job.is_finished() && self.awaited_cluster(job).is_none() {
                console.show_progress(&job.summary());
            }
        }
    }

    /// Returns the earliest step that is due by the deadline. None begins after the grace period.
    fn next_step(&self) -> Option<NextStep> {
        if Instant::now() >= self.deadline + GRACE_PERIOD {
            return None;
        }
        self.jobs
            .iter()
            .enumerate()
            .filter_map(|(index, job)| Some(NextStep { due: job.due?, index }))
            .filter(|step| step.due <= self.deadline)
            .min()
    }

    /// Takes one step of a job, and returns its result.
    async fn step(&mut self, index: usize) -> Result<Progress, Error> {
        let job = &self.jobs[index];
        let progress = match self.awaited_cluster(job) {
            Some(cluster) if cluster.has_failed() => return Err(not_created_without(cluster)),
            Some(cluster) => {
                let reason = format!("it waits for {}", cluster.name);
                Progress::pending(Duration::from_secs(1), reason, None)
            }
            None => {
                let resource = &mut self.resources[index];
                let call = resource.step(self.options.operation, &job.launch, self.context);
                with_deadline(self.deadline, call).await?
            }
        };
        self.check_not_blocked(job, &progress)?;
        Ok(progress)
    }

    /// Returns the cluster that must be ready before this machine on IBM Cloud can be created.
    /// Until then, the machine's lookups would fail.
    fn awaited_cluster(&self, job: &Job) -> Option<&Job> {
        if self.options.operation != Operation::Ensure {
            return None;
        }
        job.object.provider_spec()?.as_ibmcloud()?;
        self.jobs.iter().find(|other| other.is_cluster() && !other.is_ready())
    }

    /// Fails if a pending job waits for another one that will not succeed in this run.
    fn check_not_blocked(&self, job: &Job, progress: &Progress) -> Result<(), Error> {
        match (self.options.operation, progress) {
            (Operation::Ensure, Progress::Pending { observed: None, .. }) => {
                for group in self.jobs.iter() {
                    if group.is_finished() && !group.is_ready() && job.is_member_of(group) {
                        return Err(not_created_without(group));
                    }
                }
            }
            (Operation::Delete, Progress::Pending { .. }) => {
                for member in self.jobs.iter() {
                    if member.has_failed() && member.is_member_of(job) {
                        let name = &member.name;
                        let message = format!("it is not deleted, since {name} is still in it");
                        return Err(Error::new(ErrorKind::Configuration, message));
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Lists what each cluster owns. If that fails, or the user has not agreed to delete it, this
    /// cancels every job, so that nothing at all is deleted.
    async fn confirm_deletion(&mut self, console: &mut Console) {
        let is_confirmed = self.options.may_delete_cluster;
        for (job, resource) in self.jobs.iter_mut().zip(&self.resources) {
            if !job.is_cluster() {
                continue;
            }
            match with_deadline(self.deadline, resource.owned_resources()).await {
                Ok(owned) => job.owned_resources = owned,
                Err(error) => job.outcome = Err(error),
            }
            if job.owned_resources.is_empty() {
                continue;
            }
            print_owned_resources(job, is_confirmed, console);
            if !is_confirmed {
                let message = "nothing was deleted; pass --yes to delete all that is listed";
                job.outcome = Err(Error::new(ErrorKind::Configuration, message));
            }
        }
        if self.jobs.iter().any(|job| job.outcome.is_err()) {
            for job in self.jobs.iter_mut() {
                job.due = None;
            }
        }
    }
}

fn print_owned_resources(cluster: &Job, is_confirmed: bool, console: &mut Console) {
    let verb = if is_confirmed { "will be" } else { "would be" };
    console.note(format!("{} owns these, which {verb} deleted:", cluster.name));
    for resource in &cluster.owned_resources {
        console.note(format!("  {:<24} {}", resource.kind, resource.name));
    }
}

/// Returns the error of a machine whose cluster or server group has failed.
fn not_created_without(dependency: &Job) -> Error {
    let message = format!("it is not created, since {} failed", dependency.name);
    Error::new(ErrorKind::Configuration, message)
}

/// Awaits a call, and cancels it at the end of the grace period. That is safe, since any step may
/// be repeated.
async fn with_deadline<T>(
    deadline: Instant,
    call: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    let end = deadline + GRACE_PERIOD;
    tokio::time::timeout_at(end.into(), call).await.unwrap_or_else(|_| {
        let message = "the time ran out during a call; check the endpoint, and run this again";
        Err(Error::new(ErrorKind::Transient, message))
    })
}
