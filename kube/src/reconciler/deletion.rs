//! The steps of a reconcile for an object that is being deleted.

use machine_api_provider::{Error, Progress};
use machine_api_support::text::quote;
use machine_api_types::machine::v1beta1::Machine;

use super::managed_kind::Managed;
use super::nodes::{DrainState, Drainer};
use super::openshift_conditions::pre_terminate_hooks;
use super::reconcile::Reconcile;
use super::status::StatusUpdate;

impl<R: Managed> Reconcile<'_, R> {
    /// Takes the deletion as far as it can go. It is complete when the progress is `Absent`.
    pub(super) async fn reconcile_delete(&self) -> StatusUpdate {
        if let Some(drainer) = &self.shared.drainer
            && let Some(machine) = self.object().as_machine()
        {
            return self.drain_and_delete(drainer, machine).await;
        }
        if let Some(hook) = self.object().lifecycle_hook() {
            return held_by_hook(hook);
        }
        StatusUpdate::from(self.delete_resources().await)
    }

    async fn drain_and_delete(&self, drainer: &Drainer, machine: &Machine) -> StatusUpdate {
        if let Err(error) = self.claim_unlinked_node(drainer, machine).await {
            return StatusUpdate::failed(error);
        }
        let drain = drainer.drain(machine).await;
        let mut update = match &drain {
            Ok(DrainState::HeldByHook(hook)) => held_by_hook(hook),
            Ok(DrainState::Waiting(message)) => StatusUpdate::deletion_held(message.clone()),
            Ok(DrainState::Done(_) | DrainState::DoneBefore) => {
                self.delete_instance_and_node(drainer, machine).await
            }
            Err(error) => StatusUpdate::failed(error.clone()),
        };
        update.drain = Some(drain);
        update
    }

    /// Finds the Node of a Machine that is deleted before it was linked.
    async fn claim_unlinked_node(&self, drainer: &Drainer, machine: &Machine) -> Result<(), Error> {
        let Some(node) = drainer.unlinked_node(machine) else { return Ok(()) };
        match self.observe_resources().await {
            Ok(progress) => drainer.claim(&node, machine, progress.observed()).await,
            Err(error) if error.observed().is_some() => {
                drainer.claim(&node, machine, error.observed()).await
            }
            Err(error) => Err(error),
        }
    }

    async fn delete_instance_and_node(&self, drainer: &Drainer, machine: &Machine) -> StatusUpdate {
        if let Some(hook) = pre_terminate_hooks(machine).first() {
            return held_by_hook(hook.name.as_deref().unwrap_or_default());
        }
        let result = self.delete_resources().await;
        // The kubelet of an instance that still runs would register its Node again.
        if let Ok(Progress::Absent) = result
            && let Err(error) = drainer.delete_node(machine).await
        {
            return StatusUpdate::failed(error);
        }
        StatusUpdate::from(result)
    }
}

fn held_by_hook(name: &str) -> StatusUpdate {
    StatusUpdate::deletion_held(format!("the lifecycle hook {} holds its deletion", quote(name)))
}
