//! Finds the Machines that belong to a set.

use std::collections::BTreeMap;

use kube::ResourceExt;
use kube::core::{Selector, SelectorExt};
use machine_api_provider::Error;
use machine_api_types::FieldPath;
use machine_api_types::k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use machine_api_types::machine::v1beta1::{Machine, MachineSet};
use serde_json::json;

use crate::reconciler::cache::{ObjectName, Summary};

/// Holds what a set needs to know of a Machine.
#[derive(PartialEq)]
pub(super) struct MachineSummary {
    pub(super) namespace: String,
    pub(super) labels: BTreeMap<String, String>,
    /// The owner that controls the Machine. A Machine without one is an orphan.
    pub(super) controller: Option<Controller>,
    pub(super) node_name: Option<String>,
    pub(super) is_being_deleted: bool,
    pub(super) is_in_scope: bool,
}

#[derive(PartialEq)]
pub(super) struct Controller {
    pub(super) name: String,
    uid: String,
}

/// Says what a Machine is to a set.
#[derive(PartialEq)]
pub(super) enum Membership {
    /// It counts as one of the set's replicas.
    Member,
    /// The set should adopt it.
    Orphan,
    Unrelated,
}

impl MachineSummary {
    pub(super) fn of(machine: &Machine, is_in_scope: bool) -> Self {
        let owners = machine.owner_references();
        let controller = owners.iter().find(|owner| owner.controller == Some(true));
        Self {
            namespace: ObjectName::of(machine).namespace,
            labels: machine.labels().clone(),
            controller: controller
                .map(|owner| Controller { name: owner.name.clone(), uid: owner.uid.clone() }),
            node_name: machine
                .status
                .as_ref()
                .and_then(|status| status.node_ref.as_ref()?.name.clone()),
            is_being_deleted: machine.is_deleting(),
            is_in_scope,
        }
    }

    /// A Machine of the set's that has left our scope still counts, or it would be made again.
    pub(super) fn membership(&self, set: &MachineSet, selector: &Selector) -> Membership {
        if self.is_being_deleted || !selector.matches(&self.labels) {
            return Membership::Unrelated;
        }
        match &self.controller {
            Some(owner) if Some(&owner.uid) == set.metadata.uid.as_ref() => Membership::Member,
            None if self.is_in_scope => Membership::Orphan,
            _ => Membership::Unrelated,
        }
    }
}

impl Summary for MachineSummary {
    fn index_keys(&self) -> Vec<String> {
        let mut keys = Vec::from_iter(self.node_name.as_deref().map(node_key));
        match &self.controller {
            Some(owner) => keys.push(owner_key(&self.namespace, &owner.uid)),
            None => keys.push(orphan_key(&self.namespace)),
        }
        keys
    }
}

pub(super) fn owner_key(namespace: &str, uid: &str) -> String {
    format!("owner {namespace} {uid}")
}

pub(super) fn orphan_key(namespace: &str) -> String {
    format!("orphan {namespace}")
}

pub(super) fn node_key(name: &str) -> String {
    format!("node {name}")
}

/// Returns the set's selector.
///
/// It fails on one that would take every Machine, or none of those that the set makes.
pub(super) fn selector_of(set: &MachineSet) -> Result<Selector, Error> {
    let refuse =
        |message| Error::misconfigured(FieldPath::from_iter(["spec", "selector"]), message);
    let selector = set.spec.as_ref().and_then(|spec| spec.selector.clone()).unwrap_or_default();
    let malformed = "is not a label selector; `mapictl validate` shows why";
    let selector: LabelSelector = serde_json::from_value(json!(selector))
        .map_err(|error| refuse(malformed).with_source(error))?;
    let selector =
        Selector::try_from(selector).map_err(|error| refuse(malformed).with_source(error))?;

    if selector.selects_all() {
        return Err(refuse("is empty; add matchLabels"));
    }
    if !selector.matches(&template_labels(set)) {
        return Err(refuse("does not match spec.template.metadata.labels; add the labels there"));
    }
    Ok(selector)
}

pub(super) fn template_labels(set: &MachineSet) -> BTreeMap<String, String> {
    let template = set.spec.as_ref().and_then(|spec| spec.template.as_ref());
    template.and_then(|template| template.metadata.as_ref()?.labels.clone()).unwrap_or_default()
}
