//! Tracks one object through a run: its last result, and when to call its provider again.

use std::time::{Duration, Instant};

use machine_api::prelude::{Object, Progress};
use machine_api::provider::{Error, ErrorKind};
use machine_api::types::infrastructure::CLUSTER_NAME_LABEL;
use machine_api::types::machine::v1beta1::labels;
use machine_api::validation::{Inventory, Reference};

use crate::console::Console;
use crate::resource::{LaunchOptions, OwnedResource};

/// How long to wait after each retryable error in a row. One more error than this ends the job.
const RETRY_DELAYS: [Duration; 3] =
    [Duration::from_secs(1), Duration::from_secs(3), Duration::from_secs(9)];

/// Holds a machine, a server group or a cluster, and how far the run has got with it.
pub(crate) struct Job {
    /// What messages call the object, such as `Machine efa-0`.
    pub(crate) name: String,
    pub(crate) object: Object,
    pub(crate) launch: LaunchOptions,
    /// The result of the last step.
    pub(super) outcome: Result<Progress, Error>,
    /// When the next step is due, or `None` if the job has finished.
    pub(super) due: Option<Instant>,
    /// The number of retryable errors in a row.
    retries: usize,
    /// The provider's warnings so far, each of which was printed once.
    pub(super) warnings: Vec<String>,
    /// What a cluster owned when `delete` began.
    pub(super) owned_resources: Vec<OwnedResource>,
}

impl Job {
    pub(super) fn new(name: String, object: Object) -> Self {
        Self {
            name,
            object,
            launch: LaunchOptions::default(),
            outcome: Ok(Progress::pending(Duration::ZERO, "not begun", None)),
            due: None,
            retries: 0,
            warnings: Vec::new(),
            owned_resources: Vec::new(),
        }
    }

    pub(crate) fn is_cluster(&self) -> bool {
        matches!(self.object, Object::InstallConfig(_))
    }

    /// Returns whether this is a cluster or a server group, which is created before its machines
    /// and deleted after them.
    pub(crate) fn holds_machines(&self) -> bool {
        self.is_cluster() || self.object.kind() == "OpenStackServerGroup"
    }

    /// Returns the cluster that the object's label names.
    pub(crate) fn cluster_label(&self) -> Option<&String> {
        let key = match self.object {
            Object::Machine(_) => labels::CLUSTER_ID,
            _ => CLUSTER_NAME_LABEL,
        };
        let labels = self.object.metadata().labels.as_ref()?;
        labels.get(key).filter(|cluster| !cluster.is_empty())
    }

    pub(super) fn is_ready(&self) -> bool {
        matches!(self.outcome, Ok(Progress::Ready(_)))
    }

    /// Returns whether the job takes no more steps in this run.
    pub(super) fn is_finished(&self) -> bool {
        self.due.is_none()
    }

    pub(super) fn has_failed(&self) -> bool {
        self.is_finished() && self.outcome.is_err()
    }

    /// Returns whether this object refers to the server group of the job `group`.
    pub(super) fn is_member_of(&self, group: &Self) -> bool {
        if !group.holds_machines() {
            return false;
        }
        let mut inventory = Inventory::default();
        inventory.add(&group.object);
        Reference::all_in(&self.object).iter().any(|reference| inventory.has(reference))
    }

    /// Records the result of a step, and schedules the next one. With `no_wait`, only a retryable
    /// error leads to another step.
    pub(super) fn record(
        &mut self,
        outcome: Result<Progress, Error>,
        no_wait: bool,
        console: &mut Console,
    ) {
        let delay = match &outcome {
            Ok(progress) => {
                self.retries = 0;
                self.print_new_warnings(progress, console);
                if no_wait { None } else { progress.retry_after() }
            }
            Err(error) => self.next_retry_delay(error),
        };
        self.due = delay.map(|delay| Instant::now() + delay);
        self.outcome = outcome;
    }

    fn print_new_warnings(&mut self, progress: &Progress, console: &mut Console) {
        let Some(observed) = progress.observed() else { return };
        for warning in &observed.warnings {
            if !self.warnings.contains(warning) {
                console.warning(format!("{}: {warning}", self.name));
                self.warnings.push(warning.clone());
            }
        }
    }

    /// Counts a retry and returns how long to wait for it, or returns `None` to give up.
    fn next_retry_delay(&mut self, error: &Error) -> Option<Duration> {
        // Capacity takes longer to come back than anyone waits at a prompt.
        if !error.is_retryable() || error.kind() == ErrorKind::Capacity {
            return None;
        }
        let delay = *RETRY_DELAYS.get(self.retries)?;
        self.retries += 1;
        match error.retry_after() {
            Some(asked_by_cloud) => Some(delay.max(asked_by_cloud)),
            None => Some(delay),
        }
    }

    /// Returns the object's name and its last result, as one line.
    pub(super) fn summary(&self) -> String {
        match &self.outcome {
            Ok(progress) => format!("{}: {progress}", self.name),
            Err(error) => format!("{}: {error}", self.name),
        }
    }
}
