//! Finds the items of a list that were not written as mappings.
//!
//! A `null` or a string in a list of structs is decoded as an empty struct, just as `{}` is. Only
//! the encoded spec tells them apart, so call this only for a list that has an empty item.

use machine_api_types::machine::v1beta1::gcp::GcpMachineProviderSpec as Spec;
use serde_json::Value;

/// Returns the items of the spec's list `wire_name`, as the user wrote them.
pub(super) fn items_as_written(spec: &Spec, wire_name: &str) -> Vec<Value> {
    let Ok(Value::Object(fields)) = serde_json::to_value(spec) else { return Vec::new() };
    // Of several spellings of a key, Go reads the one that sorts last.
    let spellings = fields.into_iter().filter(|(key, _)| key.eq_ignore_ascii_case(wire_name));
    match spellings.max_by(|(one, _), (other, _)| one.cmp(other)) {
        Some((_, Value::Array(items))) => items,
        _ => Vec::new(),
    }
}
