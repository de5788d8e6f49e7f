//! Encodes a struct's typed fields together with the input that its `Rest` kept.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value};

use super::traits::{AnyWire, Contents, Record};

impl Serialize for dyn AnyWire + '_ {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.as_contents() {
            Contents::Text(text) => out.serialize_str(text),
            Contents::Json(json) => json.serialize(out),
            Contents::JsonObject(entries) => entries.serialize(out),
            Contents::OwnedJson(json) => json.serialize(out),
            Contents::Metadata(metadata) => metadata.serialize(out),
            Contents::Record(record) => write_struct(record, out),
            Contents::List(list) => out.collect_seq(list.items().collect::<Vec<_>>()),
            Contents::Map(entries) => out.collect_map(entries),
        }
    }
}

/// Implements `Serialize` for a wire struct.
///
/// It writes the `apiVersion` and `kind` of a root kind, then the fields, then the unknown keys.
pub(crate) fn write_struct<S: Serializer>(record: &dyn Record, out: S) -> Result<S::Ok, S::Error> {
    let mut map = out.serialize_map(None)?;
    if let Some((api_version, kind)) = record.type_info().type_meta {
        map.serialize_entry("apiVersion", api_version)?;
        map.serialize_entry("kind", kind)?;
    }
    let rest = record.rest();
    for (index, field) in record.fields().iter().enumerate() {
        let Some(raw_field) = rest.raw_field(index) else {
            // This is the usual case: the typed field is all that there is.
            if let Some(value) = record.field_value(index) {
                map.serialize_entry(field.name, value)?;
            }
            continue;
        };
        // If the field was cleared, its other spellings go too, or one of them would take effect.
        if let Some(value) = raw_field.value_to_write(record.field(index)) {
            map.serialize_entry(&raw_field.key, &value)?;
            for (key, value) in &raw_field.shadowed {
                map.serialize_entry(key, value)?;
            }
        }
    }
    for (key, value) in rest.unknown_entries() {
        map.serialize_entry(key, value)?;
    }
    map.end()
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
