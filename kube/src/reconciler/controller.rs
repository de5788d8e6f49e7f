//! The public [`Reconciler`]: its settings, and the loop that watches objects.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use kube::core::PartialObjectMeta;
use kube::runtime::controller::Action;
use kube::runtime::reflector::Store;
use kube::runtime::watcher;
use kube::{Api, Client};
use machine_api_provider::{Credentials, Error, Provider};
use machine_api_types::k8s_openapi::api::core::v1::Pod;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::Context;

use super::api_server::api_in;
use super::cache::ObjectName;
use super::control_loop::{ControlLoop, DEFAULT_CONCURRENCY, check_can_list};
use super::managed_kind::Managed;
use super::metrics::{ControllerMetrics, Metrics};
use super::nodes::Drainer;
use super::pause::ClusterPauseCheck;
use super::provider_cache::ProviderCache;
use super::reconcile::{Reconcile, SharedState};
use super::requeue::{Outcome, RequeueSchedule};
use super::scope::Scope;
use super::status::ExtraConditions;

/// Keeps the cloud in step with the objects of one kind.
///
/// It adds and removes the [`FINALIZER`](crate::FINALIZER), reads Secrets from each object's own
/// namespace, writes the status, and backs off according to the class of an error. Run only one at
/// a time for a set of objects.
///
/// This controller gives each Machine an instance in an in-memory cloud:
///
/// ```no_run
/// use std::sync::Arc;
///
/// use machine_api::kube::Reconciler;
/// use machine_api::prelude::*;
///
/// # async fn run() -> Result<(), Box<dyn std::error::Error>> {
/// let client = kube::Client::try_default().await?;
/// let context = Context::default().with_cluster_id("demo-x7k2p");
/// let cloud = Arc::new(MemoryProvider::new());
///
/// // For a real cloud, build the provider from the credentials.
/// let reconciler =
///     Reconciler::<Machine>::new(client, context, move |_credentials| Ok(cloud.clone()));
/// reconciler.with_namespace("machines").run().await?;
/// # Ok(())
/// # }
/// ```
pub struct Reconciler<R> {
    shared: SharedState<R>,
    /// The namespace to watch, or `None` for all of them.
    namespace: Option<String>,
    concurrency: u16,
    schedule: RequeueSchedule,
    metrics: ControllerMetrics,
}

impl<R: Managed> Reconciler<R> {
    /// Creates a reconciler that watches all namespaces.
    ///
    /// `connect` makes the provider for an object's credentials, and that provider is kept until
    /// their Secret changes. `connect` must not block: leave the login to the provider's first
    /// call, as our providers do.
    pub fn new(
        client: Client,
        context: Context,
        connect: impl Fn(&Credentials) -> Result<Arc<dyn Provider<R>>, Error> + Send + Sync + 'static,
    ) -> Self {
        let shared = SharedState {
            client,
            context,
            providers: ProviderCache::new(Box::new(connect)),
            cluster_pause: ClusterPauseCheck::default(),
            scope: Scope::default(),
            secret_users: None,
            drainer: None,
            takes_over: false,
            extra_conditions: ExtraConditions { lifecycle: false, drained: false },
        };
        Self {
            shared,
            namespace: None,
            concurrency: DEFAULT_CONCURRENCY,
            schedule: RequeueSchedule::default(),
            metrics: Metrics::new().add_controller(R::KIND),
        }
    }

    /// Watches only this namespace.
    #[must_use]
    pub fn with_namespace(mut self, namespace: impl Into<String>) -> Self {
        self.namespace = Some(namespace.into());
        self
    }

    /// Takes only the objects in `scope`, so that other controllers can have the rest.
    #[must_use]
    pub fn with_scope(mut self, scope: Scope<R>) -> Self {
        self.shared.scope = scope;
        self
    }

    /// Reconciles an object as soon as a Secret that it uses appears or changes.
    ///
    /// It watches only the metadata of Secrets, but needs the permissions `list` and `watch` on
    /// them.
    #[must_use]
    pub fn with_secret_watch(mut self) -> Self {
        self.shared.secret_users = Some(Arc::default());
        self
    }

    /// Reports to `metrics`, with the kind in lower case as the name of the controller.
    #[must_use]
    pub fn with_metrics(mut self, metrics: &Metrics) -> Self {
        self.metrics = metrics.add_controller(R::KIND);
        self
    }

    /// Sets how many objects are reconciled at once. The default is 32.
    #[must_use]
    pub fn with_concurrency(mut self, objects: u16) -> Self {
        self.concurrency = objects.max(1);
        self
    }

    /// Sets how often an object that needs no work is compared with the cloud. The default is
    /// every ten minutes.
    #[must_use]
    pub fn with_resync(mut self, period: Duration) -> Self {
        self.schedule.resync_period = period;
        self
    }

    /// Runs the controller until the future is dropped, which is safe at any point.
    ///
    /// A failure to reconcile an object goes to its conditions and events, and to `tracing`.
    ///
    /// # Errors
    ///
    /// Fails if something that it watches cannot be listed at the start, for example because a CRD
    /// or a permission is missing.
    pub async fn run(self) -> Result<(), Error> {
        let client = self.shared.client.clone();
        let namespace = self.namespace.clone();
        let api = api_in(&client, namespace.as_deref());
        let config = self.shared.scope.watcher_config();
        let mut control_loop =
            ControlLoop::new(api, config, self.metrics.clone(), |_| Vec::new()).await?;
        self.report_phases(control_loop.store());
        let reconciler = Arc::new(self);

        if let Some(users) = reconciler.shared.secret_users.clone() {
            let secrets = api_in(&client, namespace.as_deref());
            let on_secret = move |event| users.apply(&event);
            control_loop.watch(secrets, watcher::Config::default(), on_secret).await?;
        }
        if reconciler.shared.drainer.is_some() {
            check_can_list(&Api::<PartialObjectMeta<Pod>>::all(client.clone())).await?;
            let reconciler = reconciler.clone();
            let on_node = move |event| {
                if let Some(drainer) = &reconciler.shared.drainer {
                    drainer.on_node_event(&event);
                }
                Vec::new()
            };
            control_loop.watch(Api::all(client), watcher::Config::default(), on_node).await?;
        }

        let for_reconcile = reconciler.clone();
        let reconcile = move |object| for_reconcile.clone().reconcile(object);
        control_loop.run(reconciler.concurrency, reconcile, |name| reconciler.forget(name)).await;
        Ok(())
    }

    /// Reconciles `object` if it is ours and is due, and tells kube when to call again.
    async fn reconcile(self: Arc<Self>, object: Arc<R>) -> Action {
        let name = ObjectName::of(&*object);
        if !self.shared.scope.contains(&object, &self.shared.context) {
            self.forget(&name);
            return Action::await_change();
        }
        let secret_users = self.shared.secret_users.as_ref();
        let has_secret_changed = secret_users.is_some_and(|users| users.has_changed_for(&name));
        if let Some(delay) = self.schedule.time_until_due(&name, &*object, has_secret_changed) {
            return Action::requeue(delay);
        }

        let start = Instant::now();
        let mut reconcile = Reconcile::new(&self.shared, &object);
        let outcome = reconcile.run().await;
        let error = match &outcome {
            Outcome::Failed(error) => Some(error),
            _ => None,
        };
        self.metrics.count_reconcile(start.elapsed(), error);

        match self.schedule.schedule_next(name, reconcile.object(), outcome) {
            Some(delay) => Action::requeue(delay),
            None => Action::await_change(),
        }
    }

    /// Drops what is known of an object that is gone, or has left the scope.
    fn forget(&self, name: &ObjectName) {
        self.schedule.forget(name);
        if let Some(users) = &self.shared.secret_users {
            users.forget(name);
        }
    }

    fn report_phases(&self, store: Store<R>) {
        let scope = self.shared.scope.clone();
        let context = self.shared.context.clone();
        self.metrics.report_phases(move || {
            let mut phases = Vec::new();
            for object in store.state() {
                if let Some(machine) = object.as_machine()
                    && scope.contains(&object, &context)
                {
                    phases.push(machine.status.as_ref().and_then(|status| status.phase.clone()));
                }
            }
            phases
        });
    }
}

impl Reconciler<Machine> {
    /// Drains a Machine's Node before its instance is deleted, and deletes the Node afterwards.
    ///
    /// The drain respects disruption budgets, and is reported in the `Drained` condition. This also
    /// turns on [`with_openshift_conditions`](Self::with_openshift_conditions).
    #[must_use]
    pub fn with_drain(mut self) -> Self {
        self.shared.drainer = Some(Drainer::new(self.shared.client.clone()));
        self.shared.extra_conditions.drained = true;
        self.with_openshift_conditions()
    }

    /// Takes over the Machines in scope that OpenShift's own controller has handled.
    ///
    /// Its finalizer is replaced with ours, and its instances are kept. **Stop that controller
    /// first.** This also turns on [`with_openshift_conditions`](Self::with_openshift_conditions).
    #[must_use]
    pub fn with_takeover(mut self) -> Self {
        self.shared.takes_over = true;
        self.with_openshift_conditions()
    }

    /// Writes the conditions `Drainable`, `Terminable` and `Paused`, and gives an `InstanceExists`
    /// that is not true the reasons that OpenShift's controller does.
    #[must_use]
    pub fn with_openshift_conditions(mut self) -> Self {
        self.shared.extra_conditions.lifecycle = true;
        self
    }
}

impl<R> fmt::Debug for Reconciler<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reconciler")
            .field("context", &self.shared.context)
            .field("namespace", &self.namespace)
            .finish_non_exhaustive()
    }
}
