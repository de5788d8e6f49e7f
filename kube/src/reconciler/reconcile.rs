//! One reconcile of one object: a call to the provider, and the writing of its result.
//!
//! Two types of error appear here. The provider crate's [`Error`] is a problem with the object, its
//! Secrets or the cloud, and is reported in the object's status. A `kube::Error` means that the
//! object could not be written, so it ends the reconcile and is reported only as an event. A
//! conflict is not reported at all, and is just retried.

use std::sync::Arc;
use std::time::Duration;

use kube::Client;
use kube::runtime::events::EventType;
use machine_api_provider::{Error, ErrorKind, Handle, Progress, Provider, Request};
use machine_api_support::text::quote;
use machine_api_validation::{Context, Report, Valid, apply_defaults, validate, validate_launched};
use tokio::time::timeout;

use super::api_server::error_message;
use super::cloud_location::{CloudLocation, context_at_creation};
use super::events::{publish_event, publish_status_changes};
use super::managed_kind::Managed;
use super::namespace::Namespace;
use super::pause::{ClusterPauseCheck, ClusterState, has_pause_annotation};
use super::provider_cache::ProviderCache;
use super::requeue::Outcome;
use super::status::{StatusUpdate, owned_status, update_last_updated};
use super::stored_object::StoredObject;
use super::user_data::{BootstrapData, read_bootstrap_data};

/// The time limit for one reconcile. A call that hangs would otherwise keep its place among the few
/// reconciles that run at once.
const RECONCILE_TIMEOUT: Duration = Duration::from_secs(300);

/// How soon to look again while we wait for another controller.
const POLL_INTERVAL: Duration = Duration::from_secs(10);

/// Holds what all reconciles of one controller share.
pub(super) struct SharedState<R> {
    pub(super) client: Client,
    pub(super) context: Context,
    pub(super) providers: ProviderCache<R>,
    pub(super) cluster_pause: ClusterPauseCheck,
}

/// Holds the state of one reconcile of one object.
pub(super) struct Reconcile<'a, R> {
    shared: &'a SharedState<R>,
    /// The object's namespace, from which its Secrets are read.
    namespace: Namespace,
    /// The controller's context, less what it has learnt since this object's resources were made.
    context: Context,
    stored: StoredObject<R>,
}

impl<'a, R: Managed> Reconcile<'a, R> {
    pub(super) fn new(shared: &'a SharedState<R>, object: &R) -> Self {
        let namespace = Namespace::of(object, shared.client.clone());
        let stored = StoredObject::new(namespace.api(), object.clone());
        let context = context_at_creation(object, &shared.context);
        Self { shared, namespace, context, stored }
    }

    /// Returns the object as the API server last showed it, which includes our own writes.
    pub(super) fn object(&self) -> &R {
        self.stored.get()
    }

    /// Reconciles the object within the time limit, and returns how that ended.
    pub(super) async fn run(&mut self) -> Outcome {
        if self.should_skip() {
            return Outcome::AwaitChange;
        }
        let error = match timeout(RECONCILE_TIMEOUT, self.reconcile()).await {
            Ok(Ok(outcome)) => return outcome,
            Ok(Err(kube::Error::Api(status))) if status.is_conflict() => return Outcome::Conflict,
            Ok(Err(error)) => classify_write_error(error),
            Err(elapsed) => Error::new(ErrorKind::Transient, "it took more than five minutes")
                .with_source(elapsed),
        };
        self.report_unfinished(error).await
    }

    /// Returns whether the object itself shows that there is nothing for us to do.
    fn should_skip(&self) -> bool {
        let object = self.object();
        if object.is_managed_elsewhere() || has_pause_annotation(object) {
            return true;
        }
        if object.is_being_deleted() {
            // Nothing is made without the finalizer, so without it there is nothing to remove.
            return !self.stored.has_finalizer();
        }
        object.has_failed()
    }

    /// Moves the cloud one step towards what the object asks for, and writes the result back.
    async fn reconcile(&mut self) -> kube::Result<Outcome> {
        match self.shared.cluster_pause.cluster_state(self.object(), &self.namespace).await {
            Ok(ClusterState::Active) => {}
            Ok(ClusterState::Paused) => {
                let reason = "its Cluster is paused".to_owned();
                return Ok(Outcome::Pending { retry_after: POLL_INTERVAL, reason });
            }
            Ok(ClusterState::ReadDenied { warning }) => {
                self.publish_event(EventType::Warning, "ReadDenied", warning).await;
            }
            Err(error) => return Ok(self.report_unfinished(error).await),
        }

        let update = if self.object().is_being_deleted() {
            self.reconcile_delete().await
        } else {
            self.reconcile_normal().await?
        };

        if self.object().is_being_deleted() && update.progress == Some(Progress::Absent) {
            self.stored.remove_finalizer().await?;
            self.publish_event(EventType::Normal, "Deleted", "Its cloud resources are gone").await;
            return Ok(Outcome::AwaitChange);
        }

        self.write_back(&update).await?;
        if let Some(error) = update.error {
            return Ok(Outcome::Failed(error));
        }
        if let Some(Progress::Pending { retry_after, reason, .. }) = update.progress {
            return Ok(Outcome::Pending { retry_after, reason });
        }
        Ok(Outcome::Settled)
    }

    /// Handles an object that is being deleted.
    async fn reconcile_delete(&self) -> StatusUpdate {
        if let Some(hook) = self.object().lifecycle_hook() {
            let message = format!("the lifecycle hook {} holds its deletion", quote(hook));
            return StatusUpdate::deletion_held(message);
        }
        StatusUpdate::from(self.delete_resources().await)
    }

    /// Handles an object that is not being deleted.
    async fn reconcile_normal(&mut self) -> kube::Result<StatusUpdate> {
        let report = match validate(self.object().clone(), &self.context) {
            Ok(valid) => return self.ensure_resources(&valid).await,
            Err(report) => report,
        };

        // Some errors, such as a missing `ami.id`, matter only to a launch. `validate_launched`
        // lets those pass, so that an instance which exists is still looked after.
        let may_have_instance = match validate_launched(self.object().clone(), &self.context) {
            Ok(valid) if valid.is_provisioned() => return self.ensure_resources(&valid).await,
            // OpenShift's installer launches the control plane itself, so such a Machine can have
            // an instance before it has a provider ID.
            Ok(_) => true,
            // We launch nothing before the finalizer is there.
            Err(_) => self.stored.has_finalizer(),
        };

        let mut update = StatusUpdate::failed(invalid_spec_error(&report));
        if may_have_instance {
            // If this read fails too, the invalid spec is still the error to report.
            update.progress = self.observe_resources().await.ok();
        }
        Ok(update)
    }

    /// Asks the provider to create the object's resources, or to check those that exist.
    async fn ensure_resources(&mut self, valid: &Valid<R>) -> kube::Result<StatusUpdate> {
        let provider = match self.provider_for(valid).await {
            Ok(provider) => provider,
            Err(error) => return Ok(StatusUpdate::failed(error)),
        };
        let bootstrap = match self.bootstrap_data_for(valid).await {
            Ok(Some(bootstrap)) => bootstrap,
            Ok(None) => {
                let reason = "its Machine has no bootstrap data yet";
                return Ok(StatusUpdate::progress(Progress::pending(POLL_INTERVAL, reason, None)));
            }
            Err(error) => return Ok(StatusUpdate::failed(error)),
        };

        if !self.stored.has_finalizer() {
            match self.check_cloud_access(&*provider, valid).await {
                Ok(location) => self.stored.add_finalizer(&location).await?,
                Err(error) => return Ok(StatusUpdate::failed(error)),
            }
        }

        let mut request = Request::new(valid);
        if let Some(user_data) = bootstrap.user_data {
            request = request.with_user_data(user_data);
        }
        if let Some(zone) = bootstrap.failure_domain {
            request = request.with_failure_domain(zone);
        }
        Ok(StatusUpdate::from(provider.ensure(&request).await))
    }

    /// Checks that the cloud answers a read, and returns where the object's resources will be.
    ///
    /// This comes before the finalizer, so that an object whose cloud was never reached, as with a
    /// wrong password or region, can still be deleted.
    async fn check_cloud_access(
        &self,
        provider: &dyn Provider<R>,
        object: &R,
    ) -> Result<CloudLocation, Error> {
        let handle = Handle::of(object, &self.context)?;
        if let Err(error) = provider.observe(&handle).await {
            // An error that describes a failed resource is still an answer from the cloud.
            let cloud_answered = error.observed().is_some();
            if !cloud_answered {
                return Err(error);
            }
        }
        CloudLocation::of(object, &self.context)
    }

    /// Asks the provider what exists, which needs no valid spec.
    async fn observe_resources(&self) -> Result<Progress, Error> {
        let object = self.object_with_defaults();
        let provider = self.provider_for(&object).await?;
        let handle = Handle::of(&object, &self.context)?;
        provider.observe(&handle).await
    }

    /// Asks the provider to delete what exists, which needs no valid spec.
    async fn delete_resources(&self) -> Result<Progress, Error> {
        let object = self.object_with_defaults();
        let provider = self.provider_for(&object).await?;
        let handle = Handle::of(&object, &self.context)?;
        provider.delete(&handle).await
    }

    fn object_with_defaults(&self) -> R {
        let mut object = self.object().clone();
        apply_defaults(&mut object, &self.context);
        object
    }

    /// Returns the provider for `object`, which must have its defaults.
    ///
    /// It fails if the object now points to another place than the one where its resources are.
    async fn provider_for(&self, object: &R) -> Result<Arc<dyn Provider<R>>, Error> {
        if self.stored.has_finalizer() {
            let location = CloudLocation::of(object, &self.context)?;
            location.check_unchanged(object)?;
        }
        let credentials = object.credentials(&self.context)?;
        self.shared.providers.get_or_connect(&self.namespace, credentials).await
    }

    /// Returns what a new instance boots with, or `None` while Cluster API has yet to provide it.
    async fn bootstrap_data_for(&self, valid: &Valid<R>) -> Result<Option<BootstrapData>, Error> {
        if valid.is_provisioned() {
            // The instance has booted, and the Secret that it booted with may be gone by now.
            return Ok(Some(BootstrapData::default()));
        }
        let source = valid.user_data_source()?;
        read_bootstrap_data(&self.namespace, source).await
    }

    /// Writes `update` to the API server, and publishes events for what it changes.
    async fn write_back(&mut self, update: &StatusUpdate) -> kube::Result<()> {
        // Some of what a provider sees belongs outside the status, such as `spec.providerID`.
        self.stored.patch(|object| update.record_in(object)).await?;

        let old_status = owned_status(self.object());
        let mut new_status = update.new_status(self.object());
        if R::HAS_PHASE {
            update_last_updated(&old_status, &mut new_status);
        }
        if let Some(error) = &update.error {
            tracing::debug!(%error, "it cannot be reconciled");
        }
        if new_status == old_status {
            return Ok(());
        }

        self.stored.apply_status(&new_status).await?;
        let client = &self.shared.client;
        publish_status_changes(client, self.object(), update, &old_status, &new_status).await;
        Ok(())
    }

    /// Publishes an error that ended the reconcile before the status was written.
    async fn report_unfinished(&self, error: Error) -> Outcome {
        self.publish_event(EventType::Warning, "Unfinished", error.message()).await;
        Outcome::Failed(error)
    }

    async fn publish_event(&self, type_: EventType, reason: &str, note: &str) {
        publish_event(&self.shared.client, self.object(), type_, reason, note).await;
    }
}

/// Gives a failed write to the API server the class of error that decides its back-off.
fn classify_write_error(error: kube::Error) -> Error {
    let kind = match &error {
        kube::Error::Api(status) if status.code < 500 => ErrorKind::Configuration,
        _ => ErrorKind::Transient,
    };
    Error::new(kind, error_message(&error)).with_source(error)
}

/// Joins the errors of a validation report into one.
fn invalid_spec_error(report: &Report) -> Error {
    let mut lines = Vec::new();
    for finding in report.errors() {
        lines.push(format!("{}: {}", finding.field(), finding.message()));
    }
    Error::new(ErrorKind::Configuration, lines.join(", "))
}
