//! Works out the JSON merge patch between two versions of an object.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::wire::to_json;

/// Returns the smallest JSON merge patch (RFC 7386) that turns `old` into `new`.
///
/// It returns `None` when they are the same. A changed list is replaced whole, as that format
/// demands. It takes any kind that encodes as JSON, your own too.
///
/// The patch carries `old`'s `resourceVersion`, so the API server refuses it if someone else has
/// changed the object in the meantime.
///
/// ```
/// use machine_api::types::machine::v1beta1::{MachineSet, MachineSetSpec};
/// use machine_api::types::merge_patch;
/// use serde_json::json;
///
/// let mut old = MachineSet::default().with_spec(MachineSetSpec::default().with_replicas(2));
/// old.metadata.resource_version = Some("7".to_owned());
///
/// let mut new = old.clone();
/// assert_eq!(merge_patch(&old, &new), None);
///
/// new.spec.get_or_insert_default().replicas = Some(3);
/// let patch = json!({"metadata": {"resourceVersion": "7"}, "spec": {"replicas": 3}});
/// assert_eq!(merge_patch(&old, &new), Some(patch));
/// ```
pub fn merge_patch<T: Serialize>(old: &T, new: &T) -> Option<Value> {
    let old = to_json(old);
    let mut patch = difference(&old, to_json(new))?;

    let resource_version = &old["metadata"]["resourceVersion"];
    if resource_version.is_string()
        && let Value::Object(patch) = &mut patch
        && let Value::Object(metadata) = patch.entry("metadata").or_insert(Map::new().into())
    {
        metadata.insert("resourceVersion".to_owned(), resource_version.clone());
    }
    Some(patch)
}

/// Returns the patch for one value, or `None` if it has not changed.
fn difference(old: &Value, new: Value) -> Option<Value> {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            let patch = difference_of_mappings(old, new);
            if patch.is_empty() { None } else { Some(Value::Object(patch)) }
        }
        (old, new) if *old == new => None,
        (_, new) => Some(new),
    }
}

/// Returns the patch for a mapping, in which `null` removes a key.
///
/// An absent key and a `null` count as the same, because a merge patch cannot tell them apart.
fn difference_of_mappings(old: &Map<String, Value>, new: Map<String, Value>) -> Map<String, Value> {
    let mut patch = Map::new();
    for (key, old_value) in old {
        if !old_value.is_null() && !new.contains_key(key) {
            patch.insert(key.clone(), Value::Null);
        }
    }
    for (key, new_value) in new {
        let old_value = old.get(&key).unwrap_or(&Value::Null);
        if let Some(change) = difference(old_value, new_value) {
            patch.insert(key, change);
        }
    }
    patch
}
