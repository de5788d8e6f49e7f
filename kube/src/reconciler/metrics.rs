//! The public [`Metrics`], and each controller's part of them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::time::Duration;

use machine_api_provider::Error;
use machine_api_types::machine::v1beta1::MachinePhase;
use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use super::status::error_reason;

/// The phases that are always reported, so that a count of none is 0 and not a gap.
const PHASES: [MachinePhase; 5] = [
    MachinePhase::Provisioning,
    MachinePhase::Provisioned,
    MachinePhase::Running,
    MachinePhase::Deleting,
    MachinePhase::Failed,
];

/// The label of a Machine that has no phase yet, or one that we do not know.
const OTHER_PHASE: &str = "Unknown";

type Labels = Vec<(&'static str, String)>;

/// A function that returns the phase of each of a controller's Machines.
type ListPhases = dyn Fn() -> Vec<Option<MachinePhase>> + Send + Sync;

/// Holds the Prometheus metrics and the readiness of some controllers, for any HTTP server.
///
/// Clones share their values. Give one to each controller, and one to your server.
///
/// ```
/// use machine_api::kube::Metrics;
///
/// /// Returns the status, the content type and the body of the reply to a `GET`.
/// fn reply(path: &str, metrics: &Metrics) -> (u16, &'static str, String) {
///     match path {
///         "/metrics" => (200, Metrics::CONTENT_TYPE, metrics.encode()),
///         "/readyz" if metrics.is_ready() => (200, "text/plain", "ok".to_owned()),
///         "/readyz" => (503, "text/plain", "not ready".to_owned()),
///         _ => (404, "text/plain", "not found".to_owned()),
///     }
/// }
///
/// // No controller runs yet.
/// assert_eq!(reply("/readyz", &Metrics::new()).0, 503);
/// ```
#[derive(Clone)]
pub struct Metrics(Arc<Shared>);

struct Shared {
    registry: Registry,
    reconciles: Family<Labels, Counter>,
    errors: Family<Labels, Counter>,
    durations: Family<Labels, Histogram>,
    watch_errors: Family<Labels, Counter>,
    machines: Family<Labels, Gauge>,
    /// The controllers that were given these metrics. One that has been dropped no longer counts.
    controllers: Mutex<Vec<Weak<ControllerState>>>,
}

#[derive(Default)]
struct ControllerState {
    is_ready: AtomicBool,
    list_phases: OnceLock<Box<ListPhases>>,
}

impl Metrics {
    /// The `Content-Type` of what [`encode`](Self::encode) returns.
    pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

    /// Creates metrics that no controller writes to yet.
    pub fn new() -> Self {
        // The buckets go from 5 milliseconds to beyond the time limit of a reconcile.
        let new_histogram: fn() -> Histogram =
            || Histogram::new(exponential_buckets(0.005, 4.0, 9));
        let mut shared = Shared {
            registry: Registry::with_prefix("machine_api"),
            reconciles: Family::default(),
            errors: Family::default(),
            durations: Family::new_with_constructor(new_histogram),
            watch_errors: Family::default(),
            machines: Family::default(),
            controllers: Mutex::default(),
        };
        let registry = &mut shared.registry;
        registry.register("reconciles", "Reconciles that have ended", shared.reconciles.clone());
        registry.register("reconcile_errors", "Reconciles that failed", shared.errors.clone());
        let durations = shared.durations.clone();
        registry.register("reconcile_duration_seconds", "The time of one reconcile", durations);
        registry.register("watch_errors", "Failures of a watch", shared.watch_errors.clone());
        registry.register("machines", "The Machines in scope", shared.machines.clone());
        Self(Arc::new(shared))
    }

    /// Returns the metrics in the OpenMetrics text format, which Prometheus reads.
    pub fn encode(&self) -> String {
        self.count_machines();
        let mut body = String::new();
        // Writing to a string cannot fail.
        let _ = text::encode(&mut body, &self.0.registry);
        body
    }

    /// Returns whether there is a controller, and each has listed all that it watches.
    pub fn is_ready(&self) -> bool {
        let controllers = self.controllers();
        !controllers.is_empty()
            && controllers.iter().all(|controller| controller.is_ready.load(Ordering::Relaxed))
    }

    /// Adds a controller. `name` is the value of its `controller` label.
    pub(super) fn add_controller(&self, name: &str) -> ControllerMetrics {
        let state = Arc::default();
        let mut controllers = self.0.controllers.lock().unwrap_or_else(PoisonError::into_inner);
        controllers.retain(|controller| controller.strong_count() > 0);
        controllers.push(Arc::downgrade(&state));
        let labels = vec![("controller", name.to_lowercase())];
        ControllerMetrics { shared: self.0.clone(), labels, state }
    }

    fn controllers(&self) -> Vec<Arc<ControllerState>> {
        let controllers = self.0.controllers.lock().unwrap_or_else(PoisonError::into_inner);
        controllers.iter().filter_map(Weak::upgrade).collect()
    }

    fn count_machines(&self) {
        let mut counts = BTreeMap::from([(OTHER_PHASE, 0)]);
        let known_phases = PHASES;
        counts.extend(known_phases.iter().map(|phase| (phase.as_str(), 0)));
        for controller in self.controllers() {
            let Some(list_phases) = controller.list_phases.get() else { continue };
            for phase in list_phases() {
                let known = known_phases.iter().find(|known| Some(*known) == phase.as_ref());
                *counts.entry(known.map_or(OTHER_PHASE, MachinePhase::as_str)).or_default() += 1;
            }
        }
        for (phase, count) in counts {
            self.0.machines.get_or_create(&vec![("phase", phase.to_owned())]).set(count);
        }
    }
}

impl Default for Metrics {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Metrics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Metrics").field("is_ready", &self.is_ready()).finish_non_exhaustive()
    }
}

/// Writes one controller's part of the [`Metrics`].
#[derive(Clone)]
pub(super) struct ControllerMetrics {
    shared: Arc<Shared>,
    labels: Labels,
    state: Arc<ControllerState>,
}

impl ControllerMetrics {
    pub(super) fn count_reconcile(&self, duration: Duration, error: Option<&Error>) {
        self.shared.reconciles.get_or_create(&self.labels).inc();
        self.shared.durations.get_or_create(&self.labels).observe(duration.as_secs_f64());
        if let Some(error) = error {
            self.count_error(error_reason(error));
        }
    }

    /// Counts a reconcile that a panic has ended.
    pub(super) fn count_panic(&self) {
        self.shared.reconciles.get_or_create(&self.labels).inc();
        self.count_error("Panic".to_owned());
    }

    pub(super) fn count_watch_error(&self) {
        self.shared.watch_errors.get_or_create(&self.labels).inc();
    }

    pub(super) fn set_ready(&self) {
        self.state.is_ready.store(true, Ordering::Relaxed);
    }

    /// Sets the function that is asked for the Machines' phases whenever the metrics are read.
    pub(super) fn report_phases(
        &self,
        list_phases: impl Fn() -> Vec<Option<MachinePhase>> + Send + Sync + 'static,
    ) {
        self.state.list_phases.get_or_init(|| Box::new(list_phases));
    }

    fn count_error(&self, class: String) {
        let mut labels = self.labels.clone();
        labels.push(("class", class));
        self.shared.errors.get_or_create(&labels).inc();
    }
}
