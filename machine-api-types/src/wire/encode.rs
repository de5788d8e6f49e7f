//! Encoding of a struct together with what its `Rest` kept.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value};

use super::{Struct, Wire};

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
    for (key, value) in record.kept().unknown() {
        map.serialize_entry(key, value)?;
    }
    map.end()
}

pub(crate) fn write_field<T: Struct, M: SerializeMap>(
    record: &T,
    index: usize,
    value: Option<&impl Wire>,
    out: &mut M,
) -> Result<(), M::Error> {
    let Some(kept) = record.kept().field(index) else {
        return value.map_or(Ok(()), |value| out.serialize_entry(T::FIELDS[index].name, value));
    };
    // A cleared field takes its other spellings along, or one of them would come into effect.
    let Some(value) = kept.on_the_wire(value.map(to_json)) else { return Ok(()) };
    out.serialize_entry(&kept.key, &value)?;
    kept.shadowed.iter().try_for_each(|(key, value)| out.serialize_entry(key, value))
}

/// Encodes one of our own types. That cannot fail: all their keys are strings.
pub(crate) fn to_json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}

/// Encodes one of our own structs.
pub(crate) fn fields_of(record: &impl Serialize) -> Map<String, Value> {
    match to_json(record) {
        Value::Object(fields) => fields,
        _ => Map::new(),
    }
}
