//! Encodes a struct's typed fields together with the input that its `Rest` kept.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value};

use super::traits::{Struct, Wire};

/// Implements `Serialize` for a wire struct.
///
/// It writes the `apiVersion` and `kind` of a root kind, then the fields, then the unknown keys.
pub(crate) fn write_struct<T: Struct, S: Serializer>(
    record: &T,
    out: S,
) -> Result<S::Ok, S::Error> {
    let mut map = out.serialize_map(None)?;
    if let Some((api_version, kind)) = T::TYPE_META {
        map.serialize_entry("apiVersion", api_version)?;
        map.serialize_entry("kind", kind)?;
    }
    record.write_fields(&mut map)?;
    for (key, value) in record.rest_ref().unknown_entries() {
        map.serialize_entry(key, value)?;
    }
    map.end()
}

/// Writes the field of `record` at `index`, which now holds `value`.
///
/// The derive's `write_fields` calls this once for each field.
pub(crate) fn write_field<T: Struct, M: SerializeMap>(
    record: &T,
    index: usize,
    value: Option<&impl Wire>,
    out: &mut M,
) -> Result<(), M::Error> {
    let Some(raw_field) = record.rest_ref().raw_field(index) else {
        // This is the usual case: the typed field is all that there is.
        if let Some(value) = value {
            out.serialize_entry(T::FIELDS[index].name, value)?;
        }
        return Ok(());
    };

    let Some(value) = raw_field.value_to_write(value.map(to_json)) else {
        // The field was cleared. Its other spellings go too, or one of them would take effect.
        return Ok(());
    };
    out.serialize_entry(&raw_field.key, &value)?;
    for (key, value) in &raw_field.shadowed {
        out.serialize_entry(key, value)?;
    }
    Ok(())
}

/// Encodes `value` as JSON.
///
/// That cannot fail for a wire type, because all of its keys are strings. Any other type that fails
/// to encode gives `null`.
pub(crate) fn to_json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or(Value::Null)
}

/// Encodes a wire struct, and returns the entries of the JSON object.
pub(crate) fn fields_of(record: &impl Serialize) -> Map<String, Value> {
    match to_json(record) {
        Value::Object(fields) => fields,
        _ => Map::new(),
    }
}
