//! The smallest change between two versions of an object.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::wire::to_json;

/// The smallest JSON merge patch (RFC 7386) that turns `old` into `new`, or `None` when they are
/// the same. A changed list is replaced whole, as that format demands.
///
/// The patch carries `old`'s `resourceVersion`, so the API server refuses it if someone else has
/// changed the object in the meantime. It takes any kind that encodes as JSON, your own too.
///
/// ```
/// use machine_api::types::machine::v1beta1::{MachineSet, MachineSetSpec};
/// use machine_api::types::merge_patch;
///
/// let old = MachineSet::default().with_spec(MachineSetSpec::default().with_replicas(2));
/// let new = MachineSet::default().with_spec(MachineSetSpec::default().with_replicas(3));
/// assert_eq!(merge_patch(&old, &new), Some(serde_json::json!({"spec": {"replicas": 3}})));
/// assert_eq!(merge_patch(&old, &old), None);
/// ```
pub fn merge_patch<T: Serialize>(old: &T, new: &T) -> Option<Value> {
    let old = to_json(old);
    let mut patch = difference(&old, to_json(new))?;
    let version = &old["metadata"]["resourceVersion"];
    if version.is_string()
        && let Value::Object(patch) = &mut patch
        && let Value::Object(metadata) = patch.entry("metadata").or_insert(Map::new().into())
    {
        metadata.insert("resourceVersion".to_owned(), version.clone());
    }
    Some(patch)
}

/// An absent key and a `null` are the same here: a merge patch cannot tell them apart.
fn difference(old: &Value, new: Value) -> Option<Value> {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            let removed = old.iter().filter(|(key, old)| !old.is_null() && !new.contains_key(*key));
            let mut patch: Map<_, _> = removed.map(|(key, _)| (key.clone(), Value::Null)).collect();
            patch.extend(new.into_iter().filter_map(|(key, new)| {
                let change = difference(old.get(&key).unwrap_or(&Value::Null), new)?;
                Some((key, change))
            }));
            (!patch.is_empty()).then_some(Value::Object(patch))
        }
        (old, new) => (*old != new).then_some(new),
    }
}
