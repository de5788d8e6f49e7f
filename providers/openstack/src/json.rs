//! Reads and builds the JSON that OpenStack's APIs use.
//!
//! Which fields a reply has depends on the cloud's version, extensions and policy. So a field that
//! is missing, or has another type, reads as empty.

use serde_json::Value;

/// Returns the string under `key`, or an empty one.
pub(crate) fn text<'a>(resource: &'a Value, key: &str) -> &'a str {
    resource[key].as_str().unwrap_or_default()
}

/// Returns the items of the list under `key`, or none.
pub(crate) fn items<'a>(resource: &'a Value, key: &str) -> &'a [Value] {
    match &resource[key] {
        Value::Array(items) => items,
        _ => &[],
    }
}

/// Returns the strings in the list under `key`.
pub(crate) fn texts<'a>(resource: &'a Value, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    items(resource, key).iter().filter_map(Value::as_str)
}

/// Removes an object's null fields, because OpenStack refuses most nulls.
pub(crate) fn without_nulls(mut fields: Value) -> Value {
    if let Value::Object(fields) = &mut fields {
        fields.retain(|_, value| !value.is_null());
    }
    fields
}

/// Returns `None` for an empty list, so that it is left out of a request.
pub(crate) fn none_if_empty<T>(list: Vec<T>) -> Option<Vec<T>> {
    if list.is_empty() { None } else { Some(list) }
}
