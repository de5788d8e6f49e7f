//! The public [`Reconciler`]: its settings, and the loop that watches objects.

use std::convert::Infallible;
use std::fmt;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use kube::api::ListParams;
use kube::runtime::controller::{self, Action, Controller};
use kube::runtime::reflector::ObjectRef;
use kube::runtime::watcher;
use kube::{Api, Client};
use machine_api_provider::{Credentials, Error, ErrorKind, Provider};
use machine_api_validation::Context;
use tokio::time::timeout;

use super::api_server::{CALL_TIMEOUT, error_message};
use super::managed_kind::Managed;
use super::pause::ClusterPauseCheck;
use super::provider_cache::ProviderCache;
use super::reconcile::{Reconcile, SharedState};
use super::requeue::RequeueSchedule;

const DEFAULT_CONCURRENCY: u16 = 32;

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
        };
        Self {
            shared,
            namespace: None,
            concurrency: DEFAULT_CONCURRENCY,
            schedule: RequeueSchedule::default(),
        }
    }

    /// Watches only this namespace.
    #[must_use]
    pub fn with_namespace(mut self, namespace: impl Into<String>) -> Self {
        self.namespace = Some(namespace.into());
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
    /// Fails if the objects cannot be listed at the start, for example because their CRD or the
    /// permission is missing.
    pub async fn run(self) -> Result<(), Error> {
        let client = self.shared.client.clone();
        let api: Api<R> = match &self.namespace {
            Some(namespace) => Api::namespaced(client, namespace),
            None => Api::all(client),
        };
        check_can_list(&api).await?;

        let config = controller::Config::default().concurrency(self.concurrency);
        let reconciler = Arc::new(self);
        let results = Controller::new(api, watcher::Config::default()).with_config(config).run(
            async |object, reconciler| Ok::<_, Infallible>(reconciler.reconcile(&object).await),
            // A reconcile schedules its own retry, so kube's error policy is never called.
            |_object, error, _reconciler| match *error {},
            reconciler.clone(),
        );

        let mut results = pin!(results);
        while let Some(result) = results.next().await {
            match result {
                Ok(_) => {}
                Err(controller::Error::ObjectNotFound(key)) => reconciler.schedule.forget(&key),
                Err(error) => tracing::warn!(
                    kind = %R::kind(&()),
                    error = %error_message(&error),
                    "the watch failed; check the CRD and the RBAC rules",
                ),
            }
        }
        Ok(())
    }

    /// Reconciles `object` if it is due, and tells kube when to call again.
    async fn reconcile(&self, object: &R) -> Action {
        let key = ObjectRef::from_obj(object).erase();
        if let Some(delay) = self.schedule.time_until_due(&key, object) {
            return Action::requeue(delay);
        }

        let mut reconcile = Reconcile::new(&self.shared, object);
        let outcome = reconcile.run().await;

        match self.schedule.schedule_next(key, reconcile.object(), outcome) {
            Some(delay) => Action::requeue(delay),
            None => Action::await_change(),
        }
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

/// Lists one object, so that a missing CRD or permission is an error at the start. The watch would
/// only go on retrying.
async fn check_can_list<R: Managed>(api: &Api<R>) -> Result<(), Error> {
    let params = ListParams::default().limit(1);
    let error = match timeout(CALL_TIMEOUT, api.list(&params)).await {
        Ok(Ok(_)) => return Ok(()),
        Ok(Err(error)) => error,
        Err(elapsed) => {
            let message = "the API server does not answer; check the network";
            return Err(Error::new(ErrorKind::Transient, message).with_source(elapsed));
        }
    };

    let kind = match &error {
        kube::Error::Api(status) if status.code < 500 && status.code != 429 => {
            ErrorKind::Configuration
        }
        _ => ErrorKind::Transient,
    };
    let message = format!(
        "{} cannot be listed: {}; check the CRD and the RBAC rules",
        R::URL_PATH_SEGMENT,
        error_message(&error),
    );
    Err(Error::new(kind, message).with_source(error))
}
