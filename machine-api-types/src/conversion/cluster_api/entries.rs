//! Decides which entries of the annotation are saved for a pair, and which may be restored.

use k8s_openapi::Resource;
use serde_json::{Value, json};

use super::labels::NODE_ROLE_PREFIX;
use super::{CLUSTER_API_NAMESPACE, MACHINE_API_NAMESPACE, infrastructure_name, platform};
use crate::conversion::annotation;
use crate::conversion::chain::OPENSHIFT;
use crate::conversion::restore::{Entry, Restorer, entries_to_save};
use crate::conversion::trace::{Location, is_unset_in_go};
use crate::machine::v1beta1::Machine;
use crate::machine::v1beta1::labels::{ROLE, TYPE};
use crate::wire::to_json;
use crate::{Object, Platform};

/// The key under which a pair's JSON has its infrastructure half.
pub(super) const INFRASTRUCTURE: &str = "infrastructure";

/// Removes and returns the entry that restores the string at `keys`.
pub(super) fn take_entry(entries: &mut Vec<Entry>, keys: &[&str]) -> Option<Entry> {
    let position = entries.iter().position(|entry| entry.leading_keys() == keys)?;
    let entry = entries.remove(position);
    if entry.original()?.is_string() { Some(entry) } else { None }
}

/// Returns the entries that turn a round-tripped pair into the `original`.
///
/// The infrastructure half's version and name are compared apart from all else, since that is how
/// `to_cluster_api` restores them. The reference needs no entry, since it follows the name.
pub(super) fn entries_of_pair(
    round_tripped: &Value,
    original: &Value,
    owner_name: &str,
    platform: Platform,
) -> Vec<Entry> {
    let identity = |version: &Value, name: &Value| {
        let half = json!({"apiVersion": version, "metadata": {"name": name}});
        json!({INFRASTRUCTURE: half})
    };
    let half = &original[INFRASTRUCTURE];
    let usual_name = infrastructure_name::for_object(owner_name, half);
    let mut entries = entries_to_save(
        &identity(&platform::usual_version(platform).into(), &usual_name.into()),
        &identity(&half["apiVersion"], &half["metadata"]["name"]),
    );

    let mut renamed = original.clone();
    renamed[INFRASTRUCTURE]["metadata"]["name"] = owner_name.into();
    link(&mut renamed);
    entries.extend(entries_to_save(round_tripped, &renamed));
    entries
}

/// Restores `entries` into `object`, and warns of each value that is discarded.
pub(super) fn restore(
    mut entries: Vec<Entry>,
    object: &mut Value,
    version: &str,
    root: &Location<'_>,
) {
    entries.retain(may_restore);
    let entries = entries.into_iter().flat_map(|entry| merge_annotations(entry, object)).collect();
    for stale in Restorer::default().restore(entries, object) {
        if has_effect(&stale) {
            annotation::warn_of_stale(&stale, version, root);
        }
    }
}

/// Splits an entry that adds a whole map of annotations into one for each key, if `object` has been
/// given annotations of its own there since.
fn merge_annotations(entry: Entry, object: &Value) -> Vec<Entry> {
    let keys = entry.leading_keys();
    if keys.ends_with(&["metadata", "annotations"])
        && let Some(Value::Object(saved)) = entry.original()
        && entry.has_seen(None)
        && value_at(object, &keys).is_some()
    {
        return saved.iter().map(|(key, value)| entry.for_key(key, value)).collect();
    }
    vec![entry]
}

/// Returns whether anything is lost without `entry`.
///
/// Many entries only take a default out again, or bring back the order of tags, or empty values
/// such as the `iops: 0` that OpenShift's installer writes.
fn has_effect(entry: &Entry) -> bool {
    let Some(original) = entry.original() else { return false };
    if is_unset_in_go(original) {
        return false;
    }
    let mut meaning = original.clone();
    remove_unset_fields(&mut meaning);
    if entry.leading_keys().ends_with(&["tags"])
        && let Value::Array(tags) = &mut meaning
    {
        tags.sort_by(|a, b| a["name"].as_str().cmp(&b["name"].as_str()));
    }
    !entry.has_seen(Some(meaning))
}

fn remove_unset_fields(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_unset_fields),
        Value::Object(fields) => {
            fields.retain(|_, field| !is_unset_in_go(field));
            fields.values_mut().for_each(remove_unset_fields);
        }
        _ => {}
    }
}

/// Returns whether `entry` may be restored.
///
/// Anyone can edit an annotation, so no entry may change which object this is. A namespace is
/// restored only if it is one that the step replaces.
fn may_restore(entry: &Entry) -> bool {
    let keys = entry.leading_keys();
    match keys.strip_prefix(&[INFRASTRUCTURE]).unwrap_or(&keys) {
        [] | ["apiVersion" | "kind", ..] | ["metadata"] | ["metadata", "name", ..] => false,
        ["metadata", "namespace", ..] => {
            let namespace = entry.original().and_then(Value::as_str).unwrap_or_default();
            ["", MACHINE_API_NAMESPACE, CLUSTER_API_NAMESPACE].contains(&namespace)
        }
        _ => true,
    }
}

/// Returns whether `entry` restores a role whose `node-role` label the pair no longer has.
///
/// The entry's fingerprint cannot tell, since `join` shows only one of a machine's roles there.
pub(super) fn restores_removed_role(entry: &Entry, pair: &Value) -> bool {
    let keys = entry.leading_keys();
    let (Some((key, parents @ [.., "labels" | "matchLabels"])), Some(Value::String(value))) =
        (keys.split_last(), entry.original())
    else {
        return false;
    };
    let node_role = match *key {
        ROLE | TYPE if !value.is_empty() => format!("{NODE_ROLE_PREFIX}{value}"),
        key if key.starts_with(NODE_ROLE_PREFIX) => key.to_owned(),
        _ => return false,
    };
    value_at(pair, parents).is_some_and(|labels| labels.get(node_role).is_none())
}

/// Returns the value that `keys` lead to, from the root of `object`.
fn value_at<'a>(object: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    let mut value = object;
    for key in keys {
        value = value.get(key)?;
    }
    Some(value)
}

/// Returns the JSON pointer to the spec of a Machine, or to that of a MachineSet's machines.
fn machine_spec_pointer(object: &Value) -> &'static str {
    if object["kind"] == Machine::KIND { "/spec" } else { "/spec/template/spec" }
}

/// Returns what an OpenStackMachine or a template saved of its provider spec when it was converted
/// from OpenShift on its own. The rest is now for its Machine or MachineSet to say.
pub(super) fn entries_of_lone_half(infrastructure: &Object, root: &Location<'_>) -> Vec<Entry> {
    let mut saved = annotation::take(&mut to_json(infrastructure), root);
    let mut entries = saved.remove(OPENSHIFT).unwrap_or_default();
    entries.retain(|entry| match entry.leading_keys().as_slice() {
        ["spec", "providerSpec", "value", key, ..]
        | ["spec", "template", "spec", "providerSpec", "value", key, ..] => {
            !["availabilityZone", "userDataSecret"].contains(key)
        }
        _ => false,
    });
    entries
}

/// Makes the pair's `infrastructureRef` name its other half.
pub(super) fn link(pair: &mut Value) {
    let name = pair[INFRASTRUCTURE]["metadata"]["name"].clone();
    let spec = machine_spec_pointer(pair);
    if let Some(place) = pair.pointer_mut(&format!("{spec}/infrastructureRef/name")) {
        *place = name;
    }
}
