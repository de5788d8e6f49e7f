//! The smallest change between two versions of an object.

use k8s_openapi::Metadata;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde_json::{Map, Value};

use crate::wire::{Wire, to_json};

/// The smallest JSON merge patch (RFC 7386) that turns `old` into `new`, or `None` when they are
/// the same. A changed list is replaced whole, as that format demands.
///
/// The patch carries `old`'s `resourceVersion`, so the API server refuses it if someone else has
/// changed the object in the meantime.
///
/// ```
/// # mod machine_api { pub use machine_api_types as types; }
/// use machine_api::types::machine::v1beta1::{MachineSet, MachineSetSpec};
/// use machine_api::types::merge_patch;
///
/// let old = MachineSet::default().with_spec(MachineSetSpec::default().with_replicas(2));
/// let new = MachineSet::default().with_spec(MachineSetSpec::default().with_replicas(3));
/// assert_eq!(merge_patch(&old, &new), Some(serde_json::json!({"spec": {"replicas": 3}})));
/// assert_eq!(merge_patch(&old, &old), None);
/// ```
pub fn merge_patch<T: Metadata<Ty = ObjectMeta> + Wire>(old: &T, new: &T) -> Option<Value> {
    let mut patch = difference(&to_json(old), to_json(new))?;
    if let (Some(version), Value::Object(patch)) = (&old.metadata().resource_version, &mut patch) {
        let metadata = patch.entry("metadata").or_insert_with(|| Map::new().into());
        if let Value::Object(metadata) = metadata {
            metadata.insert("resourceVersion".to_owned(), version.as_str().into());
        }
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
