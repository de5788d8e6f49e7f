//! One reconcile of one MachineSet: scale it, write its status, and annotate it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use kube::api::Patch;
use kube::core::Selector;
use kube::runtime::controller::Action;
use kube::runtime::events::EventType;
use kube::{Api, ResourceExt};
use machine_api_provider::Error;
use machine_api_types::machine::v1beta1::MachineSet;
use machine_api_types::merge_patch;
use serde_json::json;

use super::capacity;
use super::controller::MachineSetReconciler;
use super::members::{MachineSummary, Membership, orphan_key, owner_key, selector_of};
use super::scale::Scaling;
use super::status::count_replicas;
use crate::reconciler::api_server::{failed_call, is_gone, patch_params, within_time_limit};
use crate::reconciler::cache::ObjectName;
use crate::reconciler::events::publish_event;
use crate::reconciler::openshift_conditions::{
    authoritative_api, condition_in, false_condition, is_handed_over, paused_condition,
    set_condition, true_condition,
};
use crate::reconciler::pause::has_pause_annotation;
use crate::reconciler::status::{RECONCILED, condition_message, error_reason};

/// How long after a failure a set is tried again, if nothing wakes it sooner.
const RETRY_DELAY: Duration = Duration::from_secs(10);

impl MachineSetReconciler {
    pub(super) async fn reconcile(self: Arc<Self>, set: Arc<MachineSet>) -> Action {
        if !self.is_ours(&set) {
            return Action::await_change();
        }
        let start = Instant::now();
        let result = within_time_limit(self.reconcile_ours(&set)).await;
        self.metrics.count_reconcile(start.elapsed(), result.as_ref().err());
        match result {
            Ok(Some(delay)) => Action::requeue(delay),
            Ok(None) => Action::await_change(),
            Err(error) => {
                tracing::debug!(%error, "it cannot be reconciled");
                Action::requeue(RETRY_DELAY)
            }
        }
    }

    /// The garbage collector deletes the Machines of a set that is being deleted.
    fn is_ours(&self, set: &MachineSet) -> bool {
        set.metadata.deletion_timestamp.is_none()
            && !has_pause_annotation(set)
            && self.is_in_scope(&set.replica(set.name_any()))
    }

    /// Returns when to look at the set again, if that does not depend on a watch.
    async fn reconcile_ours(&self, set: &MachineSet) -> Result<Option<Duration>, Error> {
        let mut updated = set.clone();
        let status = updated.status.get_or_insert_default();
        status.replicas.get_or_insert(0);
        if let Some(api) = authoritative_api_of(set) {
            set_condition(&mut status.conditions, paused_condition(api));
        }
        if is_handed_over(authoritative_api_of(set)) {
            self.write_status(set, &updated).await?;
            return Ok(None);
        }

        let mut delay = None;
        let scaled = match selector_of(set) {
            Ok(selector) => {
                let members = self.cached(set, &selector, Membership::Member);
                delay = count_replicas(set, &members, &self.nodes, status);
                status.label_selector = Some(selector.to_string());
                let has_orphans = !self.cached(set, &selector, Membership::Orphan).is_empty();
                if has_orphans || status.replicas != Some(set.replicas()) {
                    // The watch of Machines normally wakes us first.
                    delay = Some(delay.map_or(RETRY_DELAY, |delay| delay.min(RETRY_DELAY)));
                    self.scale(set).await
                } else {
                    Ok(())
                }
            }
            Err(error) => Err(error),
        };

        status.observed_generation = set.metadata.generation;
        let reconciled = match &scaled {
            Ok(()) => true_condition(RECONCILED).with_reason(RECONCILED),
            Err(error) => {
                false_condition(RECONCILED, &error_reason(error), &condition_message(error))
            }
        };
        // A refusal names the Machine, whose name is new at each try. Each write of such a message
        // would wake us for another try at once.
        let is_repeat = reason_in(set, RECONCILED) == reconciled.reason.as_deref()
            && set
                .status
                .as_ref()
                .is_some_and(|old| old.observed_generation == status.observed_generation);
        if !is_repeat {
            set_condition(&mut status.conditions, reconciled);
            if let Err(error) = &scaled {
                let note = error.to_string();
                publish_event(&self.client, set, EventType::Warning, "ReconcileError", &note).await;
            }
        }
        let stored = self.write_status(set, &updated).await?;
        scaled?;

        if let Some(stored) = stored
            && !self.annotate(&stored).await?
        {
            delay = delay.or(Some(capacity::RETRY_DELAY));
        }
        Ok(delay)
    }

    /// Returns the Machines that have this relation to the set, as the watch last showed them.
    fn cached(
        &self,
        set: &MachineSet,
        selector: &Selector,
        membership: Membership,
    ) -> Vec<Arc<MachineSummary>> {
        let namespace = ObjectName::of(set).namespace;
        let key = match membership {
            Membership::Orphan => orphan_key(&namespace),
            _ => owner_key(&namespace, &set.uid().unwrap_or_default()),
        };
        let mut machines = self.machines.find(&key);
        machines.retain(|machine| machine.membership(set, selector) == membership);
        machines
    }

    /// Reads the set anew, and scales what it finds.
    async fn scale(&self, cached: &MachineSet) -> Result<(), Error> {
        let reply = self.api(cached).get_opt(&cached.name_any()).await;
        let Some(set) = reply.map_err(|error| failed_call("reading the set", error))? else {
            return Ok(());
        };
        if !self.is_ours(&set) || is_handed_over(authoritative_api_of(&set)) {
            return Ok(());
        }
        let scaling = Scaling {
            client: &self.client,
            context: &self.context,
            set: &set,
            selector: &selector_of(&set)?,
            is_in_scope: &|machine| self.is_in_scope(machine),
        };
        scaling.run().await
    }

    /// Writes the status of `new`, and returns the stored set.
    ///
    /// It returns `None` if the set has changed since `old`, for which the watch will wake us.
    async fn write_status(
        &self,
        old: &MachineSet,
        new: &MachineSet,
    ) -> Result<Option<MachineSet>, Error> {
        let Some(patch) = merge_patch(old, new) else { return Ok(Some(old.clone())) };
        let name = old.name_any();
        match self.api(old).patch_status(&name, &patch_params(), &Patch::Merge(patch)).await {
            Ok(stored) => Ok(Some(stored)),
            Err(error) if is_gone(&error) => Ok(None),
            Err(error) => {
                let error = failed_call("writing the status", error);
                tracing::warn!(%error, "the status cannot be written");
                Err(error)
            }
        }
    }

    /// Writes the annotations for the autoscaler. Returns false if the cloud has to be asked again.
    async fn annotate(&self, set: &MachineSet) -> Result<bool, Error> {
        let Some(lookup) = &self.capacity else { return Ok(true) };
        let capacity = match lookup.capacity_of(&self.client, set, &self.scope, &self.context).await
        {
            Ok(Some(capacity)) => capacity,
            Ok(None) => return Ok(true),
            Err(_) => return Ok(false),
        };
        let mut annotations = set.annotations().clone();
        capacity::annotate(&mut annotations, &capacity);
        if annotations == *set.annotations() {
            return Ok(true);
        }
        let patch = Patch::Merge(json!({
            "metadata": {"resourceVersion": set.resource_version(), "annotations": annotations},
        }));
        match self.api(set).patch(&set.name_any(), &patch_params(), &patch).await {
            Err(error) if !is_gone(&error) => {
                let error = failed_call("annotating the set", error);
                tracing::warn!(%error, "the annotations for the autoscaler cannot be written");
                Err(error)
            }
            _ => Ok(true),
        }
    }

    fn api(&self, set: &MachineSet) -> Api<MachineSet> {
        Api::namespaced(self.client.clone(), &ObjectName::of(set).namespace)
    }
}

fn authoritative_api_of(set: &MachineSet) -> Option<&str> {
    authoritative_api(
        set.status.as_ref().and_then(|status| status.authoritative_api.as_ref()),
        set.spec.as_ref().and_then(|spec| spec.authoritative_api.as_ref()),
    )
}

fn reason_in<'a>(set: &'a MachineSet, type_: &str) -> Option<&'a str> {
    condition_in(&set.status.as_ref()?.conditions, type_)?.reason.as_deref()
}
