//! Converts labels, and the selector that must go on matching them.
//!
//! OpenShift has a machine's role in two labels, and its Node's labels in `spec.metadata`. Cluster
//! API has one map, which it passes on to the Node, with the role as a `node-role` label.

use std::collections::{BTreeMap, HashSet};

use crate::infrastructure::CLUSTER_NAME_LABEL;
use crate::machine::v1beta1::labels::{CLUSTER_ID, INSTANCE_TYPE, REGION, ROLE, TYPE, ZONE};
use crate::meta::v1::{LabelSelector, LabelSelectorRequirement};
use crate::wire::Rest;

/// Holds labels or annotations.
pub(super) type Entries = BTreeMap<String, String>;

/// The start of a label that gives a Node a role.
pub(super) const NODE_ROLE_PREFIX: &str = "node-role.kubernetes.io/";

/// The labels that OpenShift's controller sets, to report on an instance.
const REPORTED: [&str; 3] = [INSTANCE_TYPE, REGION, ZONE];

/// Holds the keys that a MachineSet's selector asks for.
#[derive(Default)]
pub(super) struct SelectedKeys {
    by_value: HashSet<String>,
    /// An expression cannot be translated, so a label that it names is kept as it is.
    by_expression: HashSet<String>,
}

impl SelectedKeys {
    pub(super) fn of(selector: &LabelSelector) -> Self {
        let expressions = selector.match_expressions.iter().flatten();
        Self {
            by_value: selector.match_labels.iter().flat_map(Entries::keys).cloned().collect(),
            by_expression: expressions.filter_map(|expression| expression.key.clone()).collect(),
        }
    }

    pub(super) fn contains(&self, key: &str) -> bool {
        self.by_value.contains(key) || self.by_expression.contains(key)
    }
}

/// Converts OpenShift's labels, without adding the cluster's name.
pub(super) fn to_cluster_api(labels: Option<Entries>, selected: &SelectedKeys) -> Entries {
    let mut converted = Entries::new();
    for (key, value) in labels.unwrap_or_default() {
        let is_kept = if [ROLE, TYPE].contains(&key.as_str()) && !value.is_empty() {
            converted.entry(format!("{NODE_ROLE_PREFIX}{value}")).or_default();
            selected.by_expression.contains(&key)
        } else {
            !REPORTED.contains(&key.as_str()) || selected.contains(&key)
        };
        if is_kept {
            converted.insert(key, value);
        }
    }
    converted
}

/// Says how the labels of one Cluster API object are written in OpenShift.
pub(super) struct MachineApiLabels {
    role: Option<String>,
    cluster_id: Option<String>,
}

impl MachineApiLabels {
    pub(super) fn new(labels: &Option<Entries>, cluster_name: Option<&str>) -> Self {
        let none = Entries::new();
        let labels = labels.as_ref().unwrap_or(&none);
        let cluster_id = labels.get(CLUSTER_ID).map(String::as_str).or(cluster_name);
        Self { role: role_in(labels).map(str::to_owned), cluster_id: cluster_id.map(str::to_owned) }
    }

    /// Converts the object's own labels.
    pub(super) fn of_object(&self, labels: Option<Entries>, selected: &SelectedKeys) -> Entries {
        let mut converted = self.of_selector(labels, selected);
        if let Some(id) = &self.cluster_id {
            converted.insert(CLUSTER_ID.to_owned(), id.clone());
        }
        converted
    }

    /// Converts the `matchLabels` that select the object.
    pub(super) fn of_selector(&self, labels: Option<Entries>, selected: &SelectedKeys) -> Entries {
        let mut converted = Entries::new();
        for (key, value) in labels.unwrap_or_default() {
            let mut is_replaced = true;
            if let Some(role) = &self.role
                && key.strip_prefix(NODE_ROLE_PREFIX) == Some(role)
            {
                converted.extend([ROLE, TYPE].map(|key| (key.to_owned(), role.clone())));
            } else if key == CLUSTER_NAME_LABEL
                && let Some(id) = &self.cluster_id
            {
                converted.entry(CLUSTER_ID.to_owned()).or_insert_with(|| id.clone());
            } else {
                is_replaced = false;
            }
            if !is_replaced || selected.by_expression.contains(&key) {
                converted.insert(key, value);
            }
        }
        converted
    }
}

/// Picks the one role that OpenShift's labels can hold, unless those are there already.
fn role_in(labels: &Entries) -> Option<&str> {
    if labels.contains_key(ROLE) || labels.contains_key(TYPE) {
        return None;
    }
    let keys = labels.iter().filter(|(_, value)| value.is_empty()).map(|(key, _)| key);
    let roles = keys.filter_map(|key| key.strip_prefix(NODE_ROLE_PREFIX));
    let rank = |role: &&str| match *role {
        "master" => 0,
        "worker" => 1,
        _ => 2,
    };
    roles.filter(|role| !role.is_empty()).min_by_key(rank)
}

/// Returns those labels or annotations of a Cluster API Machine that are meant for its Node too.
pub(super) fn for_node(entries: &Entries) -> Entries {
    let mut entries = entries.clone();
    entries.retain(|key, _| !is_cluster_api_key(key));
    entries
}

/// Returns whether Cluster API's own controllers are the ones that read this label or annotation.
pub(super) fn is_cluster_api_key(key: &str) -> bool {
    let Some((domain, _)) = key.split_once('/') else { return false };
    let is_under = |parent: &str| {
        domain.strip_suffix(parent).is_some_and(|start| start.is_empty() || start.ends_with('.'))
    };
    is_under("cluster.x-k8s.io") && !is_under("node.cluster.x-k8s.io")
}

/// Returns `selector` with other `matchLabels`, and with only the fields that a selector has.
pub(super) fn convert_selector(
    selector: LabelSelector,
    convert: impl FnOnce(Option<Entries>) -> Entries,
) -> LabelSelector {
    let LabelSelector { match_labels, match_expressions, rest: _ } = selector;
    let copy = |expression: LabelSelectorRequirement| LabelSelectorRequirement {
        rest: Rest::default(),
        ..expression
    };
    LabelSelector {
        match_labels: unless_none(convert(match_labels)),
        match_expressions: match_expressions.map(|all| all.into_iter().map(copy).collect()),
        rest: Rest::default(),
    }
}

/// Returns the map, unless it has no entries.
pub(super) fn unless_none(entries: Entries) -> Option<Entries> {
    if entries.is_empty() { None } else { Some(entries) }
}
