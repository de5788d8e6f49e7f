//! Adopts, makes and deletes Machines, until a set has as many as it asks for.

use kube::api::{ListParams, Patch, PostParams};
use kube::core::Selector;
use kube::runtime::events::EventType;
use kube::{Api, Client, Resource, ResourceExt};
use machine_api_provider::{Error, ErrorKind};
use machine_api_types::machine::v1beta1::{Machine, MachineSet};
use machine_api_validation::{Context, check_own_rules};
use serde_json::json;

use super::delete_order::sort_for_deletion;
use super::members::{MachineSummary, Membership};
use crate::reconciler::api_server::{
    CONTROLLER_NAME, delete_params, failed_call, is_gone, patch_params,
};
use crate::reconciler::events::publish_event;
use crate::reconciler::reconcile::invalid_spec_error;

/// One reconcile makes at most this many Machines, or as many as the set has if that is more. The
/// next one looks at the set again, so that a mistyped count can be taken back.
const FIRST_BATCH: usize = 100;

/// The characters and the lengths that an API server uses for `generateName`.
const SUFFIX_CHARACTERS: &str = "bcdfghjklmnpqrstvwxz2456789";
const SUFFIX_LENGTH: usize = 5;
const MAX_PREFIX_LENGTH: usize = 58;

/// Holds a set that has just been read from the API server.
pub(super) struct Scaling<'a> {
    pub(super) client: &'a Client,
    pub(super) context: &'a Context,
    pub(super) set: &'a MachineSet,
    pub(super) selector: &'a Selector,
    pub(super) is_in_scope: &'a (dyn Fn(&Machine) -> bool + Sync),
}

impl Scaling<'_> {
    /// Takes the set one step towards its number of replicas.
    pub(super) async fn run(&self) -> Result<(), Error> {
        let Ok(wanted) = usize::try_from(self.set.replicas()) else {
            return Err(Error::new(ErrorKind::Configuration, "spec.replicas must be 0 or more"));
        };
        let members = self.list_and_adopt().await?;
        if members.len() < wanted {
            // A fault that the built-in rules find shows on the Machines, as it does with upstream.
            let report = check_own_rules(self.set.clone(), self.context);
            if report.has_errors() {
                return Err(invalid_spec_error(&report));
            }
            let missing = wanted - members.len();
            return self.create(missing.min(FIRST_BATCH.max(members.len()))).await;
        }
        if members.len() > wanted {
            let surplus = members.len() - wanted;
            return self.delete(members, surplus).await;
        }
        Ok(())
    }

    /// Returns the set's Machines, as the API server has them now.
    async fn list_and_adopt(&self) -> Result<Vec<Machine>, Error> {
        let reply = self.api().list(&ListParams::default().labels_from(self.selector)).await;
        let mut members = Vec::new();
        for machine in reply.map_err(|error| failed_call("listing its Machines", error))? {
            let summary = MachineSummary::of(&machine, (self.is_in_scope)(&machine));
            match summary.membership(self.set, self.selector) {
                Membership::Member => members.push(machine),
                Membership::Orphan => members.push(self.adopt(&machine).await?),
                Membership::Unrelated => {}
            }
        }
        Ok(members)
    }

    async fn adopt(&self, machine: &Machine) -> Result<Machine, Error> {
        let mut owners = machine.owner_references().to_vec();
        owners.retain(|owner| Some(&owner.uid) != self.set.metadata.uid.as_ref());
        if let Some(mut owner) = self.set.controller_owner_ref(&()) {
            owner.block_owner_deletion = Some(true);
            owners.push(owner);
        }
        // With the resource version, only one of two sets that select the Machine gets it.
        let patch = Patch::Merge(json!({
            "metadata": {"resourceVersion": machine.resource_version(), "ownerReferences": owners},
        }));
        let name = machine.name_any();
        let reply = self.api().patch(&name, &patch_params(), &patch).await;
        reply.map_err(|error| failed_call(&format!("adopting the Machine {name}"), error))
    }

    async fn create(&self, count: usize) -> Result<(), Error> {
        let prefix = format!("{}-", self.set.name_any());
        let params = PostParams { field_manager: Some(CONTROLLER_NAME.to_owned()), dry_run: false };
        for _ in 0..count {
            // We pick the name, so that a request which the client repeats makes no second Machine.
            let Some(mut machine) = self.set.owned_replica(random_name(&prefix)) else {
                return Err(Error::new(ErrorKind::Transient, "the set was read without its UID"));
            };
            machine.metadata.generate_name = Some(prefix.clone());
            let reply = self.api().create(&params, &machine).await;
            reply.map_err(|error| failed_call("creating a Machine", error))?;
        }
        let note = format!("Machines created: {count}");
        publish_event(self.client, self.set, EventType::Normal, "ScaledUp", &note).await;
        Ok(())
    }

    async fn delete(&self, mut members: Vec<Machine>, surplus: usize) -> Result<(), Error> {
        members.retain(self.is_in_scope);
        if members.is_empty() {
            let message = "its other Machines are out of this controller's scope; delete them";
            return Err(Error::new(ErrorKind::Configuration, message));
        }
        let policy = self.set.spec.as_ref().and_then(|spec| spec.delete_policy.as_ref());
        sort_for_deletion(&mut members, policy)?;
        members.truncate(surplus);

        let mut names = Vec::new();
        for machine in &members {
            let name = machine.name_any();
            if let Err(error) = self.api().delete(&name, &delete_params(machine)).await
                && !is_gone(&error)
            {
                return Err(failed_call(&format!("deleting the Machine {name}"), error));
            }
            names.push(name);
        }
        let note = format!("Machines deleted: {}", names.join(", "));
        publish_event(self.client, self.set, EventType::Normal, "ScaledDown", &note).await;
        Ok(())
    }

    fn api(&self) -> Api<Machine> {
        Api::namespaced(self.client.clone(), &self.set.namespace().unwrap_or_default())
    }
}

fn random_name(prefix: &str) -> String {
    let mut name: String = prefix.chars().take(MAX_PREFIX_LENGTH).collect();
    for _ in 0..SUFFIX_LENGTH {
        name.extend(fastrand::choice(SUFFIX_CHARACTERS.bytes()).map(char::from));
    }
    name
}
