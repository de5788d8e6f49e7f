//! The loop that every controller here runs: its watches put objects in a queue, and a function
//! reconciles each.

use std::convert::Infallible;
use std::fmt::Debug;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::stream::{self, BoxStream};
use futures::{FutureExt, StreamExt};
use kube::api::ListParams;
use kube::runtime::controller::{self, Action, applier};
use kube::runtime::reflector::store::Writer;
use kube::runtime::reflector::{ObjectRef, Store};
use kube::runtime::watcher::{self, Event};
use kube::runtime::{WatchStreamExt, watcher as watch};
use kube::{Api, Resource, ResourceExt};
use machine_api_provider::{Error, ErrorKind};
use serde::de::DeserializeOwned;
use tokio::sync::watch::Sender;
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::api_server::{CALL_TIMEOUT, error_message};
use super::cache::ObjectName;
use super::metrics::ControllerMetrics;

/// How many objects a controller reconciles at once, unless it is told otherwise.
pub(super) const DEFAULT_CONCURRENCY: u16 = 32;

/// How long an object is left alone after its reconcile has panicked.
const DELAY_AFTER_PANIC: Duration = Duration::from_secs(60);

/// Marks a kind that can be watched.
pub(super) trait Watched:
    Resource<DynamicType = ()> + Clone + DeserializeOwned + Debug + Send + Sync + 'static
{
}

impl<K> Watched for K where
    K: Resource<DynamicType = ()> + Clone + DeserializeOwned + Debug + Send + Sync + 'static
{
}

/// Collects the watches of a controller for the kind `K`, and then runs it.
pub(super) struct ControlLoop<K: Watched> {
    /// The objects to reconcile, as the watch last showed them.
    store: Store<K>,
    /// One stream for each watch, of the objects that it asks to have reconciled.
    triggers: Vec<BoxStream<'static, ObjectName>>,
    /// How many watches have yet to list their objects. Nothing is reconciled until all have.
    watches_listing: Sender<usize>,
    metrics: ControllerMetrics,
}

impl<K: Watched> ControlLoop<K> {
    /// Starts with the watch of the objects to reconcile, each of which is queued when it changes.
    ///
    /// `on_event` can trim an object before it is stored, and can name more objects to queue.
    pub(super) async fn new(
        api: Api<K>,
        config: watcher::Config,
        metrics: ControllerMetrics,
        mut on_event: impl FnMut(&mut Event<K>) -> Vec<ObjectName> + Send + 'static,
    ) -> Result<Self, Error> {
        let mut writer = Writer::default();
        let store = writer.as_reader();
        let mut control_loop =
            Self { store, triggers: Vec::new(), watches_listing: Sender::new(0), metrics };

        let store = control_loop.store();
        let on_own_event = move |mut event: Event<K>| {
            let mut names = on_event(&mut event);
            // A list enters the store only when it is complete. What it replaces is queued too, so
            // that the controller hears of an object that was deleted in the meantime.
            if let Event::InitDone = event {
                names.extend(store.state().iter().map(|object| ObjectName::of(&**object)));
            }
            writer.apply_watcher_event(&event);
            match event {
                Event::Apply(object) | Event::Delete(object) => names.push(ObjectName::of(&object)),
                Event::InitDone => {
                    names.extend(store.state().iter().map(|object| ObjectName::of(&**object)));
                }
                Event::Init | Event::InitApply(_) => {}
            }
            names
        };
        control_loop.watch(api, config, on_own_event).await?;
        Ok(control_loop)
    }

    pub(super) fn store(&self) -> Store<K> {
        self.store.clone()
    }

    /// Adds a watch. `on_event` returns the objects of the kind `K` that an event concerns.
    ///
    /// It fails if the CRD or the permission is missing, since the watch would only go on retrying.
    pub(super) async fn watch<Other: Watched>(
        &mut self,
        api: Api<Other>,
        config: watcher::Config,
        mut on_event: impl FnMut(Event<Other>) -> Vec<ObjectName> + Send + 'static,
    ) -> Result<(), Error> {
        check_can_list(&api).await?;

        self.watches_listing.send_modify(|count| *count += 1);
        let watches_listing = self.watches_listing.clone();
        let metrics = self.metrics.clone();
        let mut has_listed = false;
        let events = watch(api, config).default_backoff();
        // These take more memory than the rest of an object, and nothing here reads them.
        let events = events.modify(|object| *object.managed_fields_mut() = Vec::new());
        let names = events.flat_map(move |event| {
            let event = match event {
                Ok(event) => event,
                Err(error) => {
                    metrics.count_watch_error();
                    tracing::warn!(
                        kind = %Other::kind(&()),
                        error = %error_message(&error),
                        "the watch failed; check the CRD and the RBAC rules",
                    );
                    return stream::iter(Vec::new());
                }
            };
            let ends_first_list = matches!(event, Event::InitDone) && !has_listed;
            let names = on_event(event);
            if ends_first_list {
                has_listed = true;
                watches_listing.send_modify(|count| *count -= 1);
                if *watches_listing.borrow() == 0 {
                    metrics.set_ready();
                }
            }
            stream::iter(names)
        });
        self.triggers.push(names.boxed());
        Ok(())
    }

    /// Runs until the future is dropped. `on_gone` is told of a queued object that no longer exists.
    pub(super) async fn run<Reconcile: Future<Output = Action> + Send + 'static>(
        self,
        concurrency: u16,
        reconcile: impl Fn(Arc<K>) -> Reconcile + Send + Sync + 'static,
        on_gone: impl Fn(&ObjectName),
    ) {
        let Self { store, triggers, watches_listing, metrics } = self;
        let reconcile = Arc::new(reconcile);
        let start_reconcile = move |object: Arc<K>, _| {
            let reconcile = reconcile.clone();
            let metrics = metrics.clone();
            let mut watches_listing = watches_listing.subscribe();
            async move {
                // This cannot fail, since the watches hold senders.
                let _ = watches_listing.wait_for(|count| *count == 0).await;
                let action = run_as_task(reconcile(object)).await.unwrap_or_else(|| {
                    tracing::error!("the reconcile panicked, and is tried again in a minute");
                    metrics.count_panic();
                    Action::requeue(DELAY_AFTER_PANIC)
                });
                Ok::<_, Infallible>(action)
            }
            .boxed()
        };
        let queue = stream::select_all(triggers).map(|ObjectName { namespace, name }| {
            Ok::<_, Infallible>(ObjectRef::<K>::new(&name).within(&namespace))
        });
        let config = controller::Config::default().concurrency(concurrency);
        // A reconcile schedules its own retry, so kube's error policy is never called.
        let on_error = |_, error: &Infallible, _| match *error {};

        let mut results =
            pin!(applier(start_reconcile, on_error, Arc::new(()), store, queue, config));
        while let Some(result) = results.next().await {
            if let Err(controller::Error::ObjectNotFound(gone)) = result {
                on_gone(&ObjectName {
                    namespace: gone.namespace.unwrap_or_default(),
                    name: gone.name,
                });
            }
        }
    }
}

/// Runs `reconcile` as a task that ends when this future is dropped. Returns `None` if it panics.
async fn run_as_task(reconcile: impl Future<Output = Action> + Send + 'static) -> Option<Action> {
    let mut tasks = JoinSet::new();
    tasks.spawn(tracing::Instrument::in_current_span(reconcile));
    tasks.join_next().await?.ok()
}

/// Lists one object, to find a missing CRD or permission at the start.
pub(super) async fn check_can_list<K: Watched>(api: &Api<K>) -> Result<(), Error> {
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
        K::plural(&()),
        error_message(&error),
    );
    Err(Error::new(kind, message).with_source(error))
}
