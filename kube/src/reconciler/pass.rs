//! One pass over one object: a step in the cloud, and what is written back.

use std::sync::Arc;
use std::time::Duration;

use kube::api::{Patch, PatchParams};
use kube::runtime::events::{Event, EventType, Recorder};
use kube::{Api, ResourceExt};
use machine_api_provider::{Error, ErrorKind, Handle, Progress, Provider, Request};
use machine_api_support::text::{printable, quote, status_message};
use machine_api_support::time::now;
use machine_api_types::merge_patch;
use machine_api_validation::{Context, Report, Valid, apply_defaults, validate, validate_launched};
use serde_json::{Value, json};
use tokio::time::timeout;

use super::home::{Home, context_for};
use super::pace::Outcome;
use super::pause::{ClusterState, is_annotated_to_rest};
use super::secrets::{Extras, Namespace};
use super::status::{self, Findings, RECONCILED};
use super::{CALL_TIMEOUT, FINALIZER, MANAGER, Managed, Reconciler, cause};

/// A call that hangs would keep its place among the few that run at once.
const STEP_TIMEOUT: Duration = Duration::from_secs(300);
/// For what another controller has yet to do.
const WAIT: Duration = Duration::from_secs(10);

pub(super) struct Pass<'a, R> {
    reconciler: &'a Reconciler<R>,
    api: Api<R>,
    namespace: String,
    /// The reconciler's context, as it applies to this object.
    context: Context,
    /// The object as the API server last showed it.
    pub(super) stored: R,
}

impl<'a, R: Managed> Pass<'a, R> {
    pub(super) fn new(reconciler: &'a Reconciler<R>, object: &R) -> Self {
        let namespace = object.namespace().unwrap_or_default();
        let api = Api::namespaced(reconciler.client.clone(), &namespace);
        let context = context_for(object, &reconciler.context);
        Self { reconciler, api, namespace, context, stored: object.clone() }
    }

    pub(super) async fn run(&mut self) -> Outcome {
        let is_left_alone = self.stored.is_handed_over()
            || is_annotated_to_rest(&self.stored)
            || (self.stored.has_failed() && !self.is_deleting());
        // Nothing is made without the finalizer, so without it there is nothing to remove.
        if is_left_alone || (self.is_deleting() && !self.has_finalizer()) {
            return Outcome::Idle;
        }
        let result = timeout(STEP_TIMEOUT, self.step()).await;
        let (kind, why) = match result {
            Ok(Ok(outcome)) => return outcome,
            Ok(Err(kube::Error::Api(status))) if status.is_conflict() => {
                return Outcome::Outdated;
            }
            Ok(Err(kube::Error::Api(status))) if status.code < 500 => {
                (ErrorKind::Configuration, status.message)
            }
            Ok(Err(error)) => (ErrorKind::Transient, cause(&error)),
            Err(_) => (ErrorKind::Transient, "it took more than five minutes".to_owned()),
        };
        let error = Error::new(kind, why);
        self.announce(EventType::Warning, "Unfinished", error.message()).await;
        Outcome::Failed(error)
    }

    async fn step(&mut self) -> kube::Result<Outcome> {
        match self.reconciler.clusters.state_of(&self.stored, &self.namespace()).await {
            Ok(ClusterState::Active) => {}
            Ok(ClusterState::Paused) => {
                return Ok(Outcome::Pending(WAIT, "its Cluster is paused".to_owned()));
            }
            Ok(ClusterState::Unreadable(warning)) => {
                self.announce(EventType::Warning, "ReadDenied", &warning).await;
            }
            Err(error) => {
                self.announce(EventType::Warning, "Unfinished", error.message()).await;
                return Ok(Outcome::Failed(error));
            }
        }
        let findings = if let Some(hook) = self.stored.hook().filter(|_| self.is_deleting()) {
            Findings {
                hold: Some(format!("the lifecycle hook {} holds its deletion", quote(hook))),
                ..Findings::default()
            }
        } else if self.is_deleting() {
            self.delete().await.into()
        } else {
            match validate(self.stored.clone(), &self.context) {
                Ok(valid) => self.ensure(&valid).await?.into(),
                Err(report) => self.look_after_invalid(&report).await?,
            }
        };
        if self.is_deleting() && findings.progress == Some(Progress::Absent) {
            self.edit(|object| object.finalizers_mut().retain(|name| name != FINALIZER)).await?;
            self.announce(EventType::Normal, "Deleted", "Its cloud resources are gone").await;
            return Ok(Outcome::Idle);
        }
        self.write(&findings).await?;
        Ok(match (findings.error, findings.progress) {
            (Some(error), _) => Outcome::Failed(error),
            (None, Some(Progress::Pending { retry_after, reason, .. })) => {
                Outcome::Pending(retry_after, reason)
            }
            (None, _) => Outcome::AtRest,
        })
    }

    fn is_deleting(&self) -> bool {
        self.stored.meta().deletion_timestamp.is_some()
    }

    fn has_finalizer(&self) -> bool {
        self.stored.finalizers().iter().any(|name| name == FINALIZER)
    }

    fn namespace(&self) -> Namespace<'_> {
        Namespace { client: &self.reconciler.client, name: &self.namespace }
    }

    async fn provider(&self, object: &R) -> Result<Arc<dyn Provider<R>>, Error> {
        let context = &self.context;
        if self.has_finalizer() {
            Home::of(object, context)?.check(object)?;
        }
        let credentials = object.credentials(context)?;
        self.reconciler.providers.get(&self.namespace(), credentials).await
    }

    async fn ensure(&mut self, valid: &Valid<R>) -> kube::Result<Result<Progress, Error>> {
        let (provider, extras) = match self.prepare(valid).await {
            Ok((provider, Some(extras))) => (provider, extras),
            Ok((_, None)) => {
                return Ok(Ok(Progress::pending(
                    WAIT,
                    "its Machine has no bootstrap data yet",
                    None,
                )));
            }
            Err(error) => return Ok(Err(error)),
        };
        if !self.has_finalizer() {
            let home = match self.reach(&*provider, valid).await {
                Ok(home) => home,
                Err(error) => return Ok(Err(error)),
            };
            self.edit(|object| {
                object.finalizers_mut().push(FINALIZER.to_owned());
                home.record(object);
            })
            .await?;
        }
        let request =
            extras.user_data.into_iter().fold(Request::new(valid), Request::with_user_data);
        Ok(provider
            .ensure(&extras.failure_domain.into_iter().fold(request, Request::with_failure_domain))
            .await)
    }

    /// A read comes before the finalizer, so that an object whose cloud was never reached, as with a
    /// wrong password or region, can still be deleted.
    async fn reach(&self, provider: &dyn Provider<R>, object: &R) -> Result<Home, Error> {
        let context = &self.context;
        match provider.observe(&Handle::of(object, context)?).await {
            Err(error) if error.observed().is_none() => Err(error),
            _ => Home::of(object, context),
        }
    }

    async fn prepare(
        &self,
        valid: &Valid<R>,
    ) -> Result<(Arc<dyn Provider<R>>, Option<Extras>), Error> {
        let provider = self.provider(valid).await?;
        // The Secret that an instance booted with may be gone by now.
        let extras = if valid.is_provisioned() {
            Some(Extras::default())
        } else {
            self.namespace().extras(valid.boot()?).await?
        };
        Ok((provider, extras))
    }

    /// A fault that concerns only a launch does not stop the care of an instance that exists.
    async fn look_after_invalid(&mut self, report: &Report) -> kube::Result<Findings> {
        match validate_launched(self.stored.clone(), &self.context) {
            Ok(valid) if valid.is_provisioned() => Ok(self.ensure(&valid).await?.into()),
            // The installer launches some machines itself, and records nothing of them.
            Ok(_) => Ok(self.refuse(report, true).await),
            Err(_) => Ok(self.refuse(report, self.has_finalizer()).await),
        }
    }

    async fn refuse(&self, report: &Report, may_have_instance: bool) -> Findings {
        let errors: Vec<_> = report
            .errors()
            .map(|error| format!("{}: {}", error.field(), error.message()))
            .collect();
        let observe = async {
            let object = self.defaulted();
            self.provider(&object).await?.observe(&Handle::of(&object, &self.context)?).await
        };
        let progress = if may_have_instance { observe.await.ok() } else { None };
        Findings {
            progress,
            error: Some(Error::new(ErrorKind::Configuration, errors.join(", "))),
            hold: None,
        }
    }

    async fn delete(&self) -> Result<Progress, Error> {
        let object = self.defaulted();
        self.provider(&object).await?.delete(&Handle::of(&object, &self.context)?).await
    }

    fn defaulted(&self) -> R {
        let mut object = self.stored.clone();
        apply_defaults(&mut object, &self.context);
        object
    }

    /// Patches what is outside the status, if anything changes there.
    async fn edit(&mut self, change: impl FnOnce(&mut R)) -> kube::Result<()> {
        let mut edited = self.stored.clone();
        change(&mut edited);
        let mut patch = merge_patch(&self.stored, &edited).unwrap_or_default();
        let Some(parts) = patch.as_object_mut() else { return Ok(()) };
        parts.remove("status");
        if patch != json!({"metadata": {"resourceVersion": self.stored.resource_version()}}) {
            let parameters =
                PatchParams { field_manager: Some(MANAGER.to_owned()), ..PatchParams::default() };
            self.stored =
                self.api.patch(&self.stored.name_any(), &parameters, &Patch::Merge(patch)).await?;
        }
        Ok(())
    }

    async fn write(&mut self, findings: &Findings) -> kube::Result<()> {
        self.edit(|object| findings.record(object)).await?;
        let before = status::own(&self.stored);
        let mut after = findings.status_of(self.stored.clone());
        // A health check measures from this time how long a machine has been without a node.
        if R::HAS_PHASE
            && (status::differs_beyond_messages(&before, &after) || after["lastUpdated"].is_null())
        {
            after["lastUpdated"] = json!(now());
        }
        if let Some(error) = &findings.error {
            tracing::debug!(%error, "it cannot be reconciled");
        }
        if before == after {
            return Ok(());
        }
        let patch = json!({
            "apiVersion": R::API_VERSION,
            "kind": R::KIND,
            "metadata": {"resourceVersion": self.stored.resource_version()},
            "status": after,
        });
        let parameters = PatchParams::apply(MANAGER).force();
        self.stored = self
            .api
            .patch_status(&self.stored.name_any(), &parameters, &Patch::Apply(patch))
            .await?;
        self.announce_changes(&before, &after, findings).await;
        Ok(())
    }

    async fn announce_changes(&self, before: &Value, after: &Value, findings: &Findings) {
        let is_new = |type_, key| {
            let [before, after] =
                [before, after].map(|status| status::condition(status, type_).map(|one| &one[key]));
            before != after
        };
        match findings.progress.as_ref().filter(|_| is_new(R::READY, "reason")) {
            Some(ready @ Progress::Ready(_)) => {
                self.announce(EventType::Normal, "Ready", &ready.to_string()).await
            }
            Some(lost @ Progress::Lost { .. }) => {
                self.announce(EventType::Warning, "Lost", &lost.to_string()).await
            }
            Some(progress) => tracing::info!(%progress),
            None => {}
        }
        if let (Some(Progress::Ready(observed)), true) =
            (&findings.progress, is_new(R::READY, "message"))
        {
            for warning in &observed.warnings {
                self.announce(EventType::Warning, "ProviderWarning", &printable(warning)).await;
            }
        }
        if let Some(error) = findings.error.as_ref().filter(|_| is_new(RECONCILED, "message")) {
            self.announce(EventType::Warning, &format!("{:?}", error.kind()), &error.to_string())
                .await;
        }
    }

    async fn announce(&self, type_: EventType, reason: &str, note: &str) {
        if type_ == EventType::Warning {
            tracing::warn!(reason, note);
        } else {
            tracing::info!(reason, note);
        }
        let action = if self.is_deleting() { "Delete" } else { "Ensure" }.to_owned();
        let event = Event {
            type_,
            reason: reason.to_owned(),
            note: Some(status_message(note)),
            action,
            secondary: None,
        };
        // A recorder that is kept goes through all of its past events for each new one.
        let recorder = Recorder::new(self.reconciler.client.clone(), MANAGER.into());
        let object = self.stored.object_ref(&());
        let error = match timeout(CALL_TIMEOUT, recorder.publish(&event, &object)).await {
            Ok(Ok(())) => return,
            Ok(Err(error)) => cause(&error),
            Err(late) => late.to_string(),
        };
        tracing::warn!(error, "an event could not be published");
    }
}
