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
use machine_api_provider::{Error, ErrorKind, Handle, Progress, Provider};
use machine_api_types::machine::v1beta1::{AuthoritativeApiStatus, Machine};
use machine_api_validation::{Context, Report, apply_defaults};

use super::api_server::{error_message, within_time_limit};
use super::cache::ObjectName;
use super::cloud_location::{CloudLocation, context_at_creation};
use super::events::{publish_event, publish_status_changes};
use super::managed_kind::Managed;
use super::namespace::Namespace;
use super::nodes::{DrainState, Drainer};
use super::openshift_conditions::{authoritative_api_of, paused_condition, set_condition};
use super::panics::without_panic;
use super::pause::{ClusterPauseCheck, ClusterState, has_pause_annotation};
use super::provider_cache::ProviderCache;
use super::requeue::Outcome;
use super::scope::{OwnPlatform, Scope};
use super::secret_users::SecretUsers;
use super::status::{ExtraConditions, StatusUpdate, owned_status, update_last_updated};
use super::stored_object::StoredObject;

/// How soon to look again at a drain, since we do not watch pods.
const DRAIN_POLL_INTERVAL: Duration = Duration::from_secs(3);

/// How soon to look again while we wait for another controller.
pub(super) const POLL_INTERVAL: Duration = Duration::from_secs(10);

/// Holds what all reconciles of one controller share.
pub(super) struct SharedState<R> {
    pub(super) client: Client,
    pub(super) context: Context,
    pub(super) providers: ProviderCache<R>,
    pub(super) cluster_pause: ClusterPauseCheck,
    pub(super) scope: Scope<R>,
    /// Which objects use which Secrets, or `None` if Secrets are not watched.
    pub(super) secret_users: Option<Arc<SecretUsers>>,
    /// What drains and deletes Nodes, or `None` if they are left alone.
    pub(super) drainer: Option<Drainer>,
    /// Whether the Machines of OpenShift's controller are taken over.
    pub(super) takes_over: bool,
    pub(super) extra_conditions: ExtraConditions,
}

/// Holds the state of one reconcile of one object.
pub(super) struct Reconcile<'a, R> {
    pub(super) shared: &'a SharedState<R>,
    /// The object's platform, if the scope has its type.
    pub(super) own_platform: Option<OwnPlatform>,
    /// The object's namespace, from which its Secrets are read.
    pub(super) namespace: Namespace,
    /// The controller's context, less what it has learnt since this object's resources were made.
    pub(super) context: Context,
    pub(super) stored: StoredObject<R>,
}

impl<'a, R: Managed> Reconcile<'a, R> {
    pub(super) fn new(shared: &'a SharedState<R>, object: &R) -> Self {
        let mut namespace = Namespace::of(object, shared.client.clone());
        if let Some(users) = &shared.secret_users {
            let name = ObjectName::of(object);
            users.forget(&name);
            namespace.note_secrets_in(users.clone(), name);
        }
        let stored = StoredObject::new(namespace.api(), object.clone(), shared.takes_over);
        let own_platform = shared.scope.own_platform_of(object);
        let context = context_at_creation(object, own_platform, &shared.context);
        Self { shared, own_platform, namespace, context, stored }
    }

    /// Returns the object as the API server last showed it, which includes our own writes.
    pub(super) fn object(&self) -> &R {
        self.stored.get()
    }

    /// Reconciles the object within the time limit, and returns how that ended.
    pub(super) async fn run(&mut self) -> Outcome {
        if has_pause_annotation(self.object()) {
            return Outcome::AwaitChange;
        }
        let error = match within_time_limit(async { Ok(self.reconcile().await) }).await {
            Ok(Ok(outcome)) => return outcome,
            Ok(Err(kube::Error::Api(status))) if status.is_conflict() => return Outcome::Conflict,
            Ok(Err(error)) => classify_write_error(error),
            Err(error) => error,
        };
        self.report_unfinished(error).await
    }

    /// Returns whether the object itself shows that there is nothing for us to do.
    fn should_skip(&self) -> bool {
        let object = self.object();
        if object.is_managed_elsewhere() {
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
        if self.should_skip() {
            self.follow_hand_over().await?;
            return Ok(Outcome::AwaitChange);
        }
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
        if let Some(Ok(DrainState::Waiting(_))) = update.drain {
            let reason = "its Node is being drained".to_owned();
            return Ok(Outcome::Pending { retry_after: DRAIN_POLL_INTERVAL, reason });
        }
        Ok(Outcome::Settled)
    }

    pub(super) fn location_of(&self, object: &R) -> Result<CloudLocation, Error> {
        CloudLocation::of(object, self.own_platform, &self.context)
    }

    /// Asks the provider what exists, which needs no valid spec.
    pub(super) async fn observe_resources(&self) -> Result<Progress, Error> {
        let object = self.object_with_defaults();
        let provider = self.provider_for(&object).await?;
        let handle = Handle::of(&object, &self.context)?;
        without_panic(async { provider.observe(&handle).await }).await
    }

    /// Asks the provider to delete what exists, which needs no valid spec.
    pub(super) async fn delete_resources(&self) -> Result<Progress, Error> {
        let object = self.object_with_defaults();
        let provider = self.provider_for(&object).await?;
        let handle = Handle::of(&object, &self.context)?;
        without_panic(async { provider.delete(&handle).await }).await
    }

    fn object_with_defaults(&self) -> R {
        let mut object = self.object().clone();
        apply_defaults(&mut object, &self.context);
        object
    }

    /// Returns the provider for `object`, which must have its defaults.
    ///
    /// It fails if the object now points to another place than the one where its resources are.
    pub(super) async fn provider_for(&self, object: &R) -> Result<Arc<dyn Provider<R>>, Error> {
        if self.stored.has_finalizer() {
            self.location_of(object)?.check_unchanged(object)?;
        }
        let credentials = match self.on_own_platform(object) {
            Some((own, machine)) => own.credentials(machine)?,
            None => object.credentials(&self.context)?,
        };
        without_panic(self.shared.providers.get_or_connect(&self.namespace, credentials)).await
    }

    pub(super) fn on_own_platform<'b>(&self, object: &'b R) -> Option<(OwnPlatform, &'b Machine)> {
        Some((self.own_platform?, object.as_machine()?))
    }

    /// Writes `update` to the API server, and publishes events for what it changes.
    async fn write_back(&mut self, update: &StatusUpdate) -> kube::Result<()> {
        // Some of what a provider sees belongs outside the status, such as `spec.providerID`.
        self.stored.patch(|object| update.record_in(object)).await?;

        let old_status = owned_status(self.object(), self.shared.extra_conditions);
        let mut new_status = update.new_status(self.object(), self.shared.extra_conditions);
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

    /// Does what a hand-over to Cluster API needs, on a Machine that is otherwise left alone.
    ///
    /// OpenShift's migration waits until we write `Paused`. Once Cluster API has the Machine, we
    /// remove our finalizer, since nobody else would.
    async fn follow_hand_over(&mut self) -> kube::Result<()> {
        let extra = self.shared.extra_conditions;
        if !extra.lifecycle {
            return Ok(());
        }
        let mut object = self.object().clone();
        if let Some(machine) = object.as_machine_mut()
            && let Some(paused) = authoritative_api_of(machine).map(paused_condition)
        {
            set_condition(&mut machine.status.get_or_insert_default().conditions, paused);
        }
        let new_status = owned_status(&object, extra);
        if new_status != owned_status(self.object(), extra) {
            self.stored.apply_status(&new_status).await?;
        }

        let status = object.as_machine().and_then(|machine| machine.status.as_ref());
        let api = status.and_then(|status| status.authoritative_api.as_ref());
        if api == Some(&AuthoritativeApiStatus::ClusterApi) && self.stored.has_own_finalizer() {
            self.stored.remove_finalizer().await?;
        }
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
pub(super) fn invalid_spec_error(report: &Report) -> Error {
    let mut lines = Vec::new();
    for finding in report.errors() {
        lines.push(format!("{}: {}", finding.field(), finding.message()));
    }
    Error::new(ErrorKind::Configuration, lines.join(", "))
}
