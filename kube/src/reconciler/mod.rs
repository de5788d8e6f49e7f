//! A controller for one kind, over any provider.

mod home;
mod managed;
mod pace;
mod pass;
mod pause;
mod secrets;
mod status;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use kube::api::ListParams;
use kube::runtime::controller::{self, Action, Controller};
use kube::runtime::reflector::ObjectRef;
use kube::runtime::watcher;
use kube::{Api, Client};
use machine_api_provider::{Credentials, Error, ErrorKind, Provider};
use machine_api_support::errors::{causes, root_cause};
use machine_api_validation::Context;
pub use managed::Managed;
use tokio::time::timeout;

use self::pace::Pace;
use self::pass::Pass;
use self::pause::Clusters;
use self::secrets::Providers;

/// Keeps an object until its cloud resources are gone.
pub const FINALIZER: &str = "machine-api.rs/cloud-resources";

/// On an OpenStackMachine that no Cluster API Machine owns, names the Secret whose `value` it boots
/// with. Where Cluster API is installed such a machine needs it, if only empty, or it waits for an owner.
pub const USER_DATA_ANNOTATION: &str = "machine-api.rs/user-data-secret";

/// The field manager of our writes, and the reporter of our events.
const MANAGER: &str = "machine-api-rs";

/// For the calls outside a step, which has a limit of its own. kube's client has none by default.
const CALL_TIMEOUT: Duration = Duration::from_secs(60);

/// Keeps the cloud in step with the objects of one kind.
///
/// It adds and removes the [`FINALIZER`], reads Secrets from each object's own namespace, writes
/// the status, and backs off by the class of an error. Run one at a time for a set of objects.
pub struct Reconciler<R> {
    client: Client,
    context: Context,
    providers: Providers<R>,
    namespace: Option<String>,
    concurrency: u16,
    pace: Pace,
    clusters: Clusters,
}

impl<R: Managed> Reconciler<R> {
    /// A reconciler for all namespaces. `connect` makes the provider for an object's credentials,
    /// which is then kept until their Secret changes. It must not block: leave the login to the
    /// provider's first call, as ours do.
    pub fn new(
        client: Client,
        context: Context,
        connect: impl Fn(&Credentials) -> Result<Arc<dyn Provider<R>>, Error> + Send + Sync + 'static,
    ) -> Self {
        let providers = Providers::new(Box::new(connect));
        Self {
            client,
            context,
            providers,
            namespace: None,
            concurrency: 32,
            pace: Pace::default(),
            clusters: Clusters::default(),
        }
    }

    /// Watches only this namespace.
    #[must_use]
    pub fn with_namespace(mut self, namespace: impl Into<String>) -> Self {
        self.namespace = Some(namespace.into());
        self
    }

    /// Sets how many objects are worked on at once; 32 by default.
    #[must_use]
    pub fn with_concurrency(mut self, objects: u16) -> Self {
        self.concurrency = objects.max(1);
        self
    }

    /// Sets how often an object at rest is compared with the cloud; every ten minutes by default.
    #[must_use]
    pub fn with_resync(mut self, period: Duration) -> Self {
        self.pace.resync = period;
        self
    }

    /// Runs until the future is dropped, which is safe at any point. Failures go to the object's
    /// conditions and events, and to `tracing`.
    ///
    /// # Errors
    ///
    /// When the objects cannot be listed at the start, as without their CRD or the permission.
    pub async fn run(self) -> Result<(), Error> {
        let api = match &self.namespace {
            Some(namespace) => Api::<R>::namespaced(self.client.clone(), namespace),
            None => Api::all(self.client.clone()),
        };
        let first = ListParams::default().limit(1);
        let listed = timeout(CALL_TIMEOUT, api.list(&first)).await.map_err(|_| {
            Error::new(ErrorKind::Transient, "the API server does not answer; check the network")
        })?;
        listed.map_err(|error| {
            let message = format!("{} cannot be listed: {}; check the CRD and the RBAC rules", R::URL_PATH_SEGMENT, cause(&error));
            let is_refusal = matches!(&error, kube::Error::Api(status) if status.code < 500 && status.code != 429);
            Error::new(if is_refusal { ErrorKind::Configuration } else { ErrorKind::Transient }, message)
        })?;
        let config = controller::Config::default().concurrency(self.concurrency);
        let this = Arc::new(self);
        let results = Controller::new(api, watcher::Config::default()).with_config(config).run(
            async |object, this| Ok::<_, std::convert::Infallible>(this.reconcile(&object).await),
            |_, never, _| match *never {},
            this.clone(),
        );
        results
            .for_each(async |result| match result {
                Err(controller::Error::ObjectNotFound(gone)) => this.pace.forget(&gone),
                Err(error) => tracing::warn!(kind = %R::kind(&()), error = %cause(&error), "the watch failed; check the CRD and the RBAC rules"),
                Ok(_) => {} }).await;
        Ok(())
    }

    async fn reconcile(&self, object: &R) -> Action {
        let key = ObjectRef::from_obj(object).erase();
        if let Some(rest) = self.pace.too_early(&key, object) {
            return Action::requeue(rest);
        }
        let mut pass = Pass::new(self, object);
        let outcome = pass.run().await;
        self.pace
            .schedule(key, &pass.stored, outcome)
            .map_or_else(Action::await_change, Action::requeue)
    }
}

impl<R> fmt::Debug for Reconciler<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reconciler")
            .field("context", &self.context)
            .field("namespace", &self.namespace)
            .finish_non_exhaustive()
    }
}

/// What an API server said, or else the deepest cause.
fn cause(error: &(dyn std::error::Error + 'static)) -> String {
    let said = causes(error).find_map(|error| match error.downcast_ref() {
        Some(kube::Error::Api(status)) => Some(status.message.clone()),
        _ => None,
    });
    said.unwrap_or_else(|| root_cause(error))
}
