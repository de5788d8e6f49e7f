//! Decodes a struct from any serde format, and accepts any JSON value for any field.
//!
//! [`read_struct`] is the loop over a mapping's entries. The `…Reader` types below it are the
//! visitors that serde needs for a key, and for `apiVersion` and `kind`.

use std::collections::BTreeMap;
use std::fmt;

use machine_api_support::text::quote;
use serde::de::value::MapDeserializer;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, Visitor};
use serde_json::{Map, Value};

use super::formats::ValueReader;
use super::rest::RawField;
use super::table::{Dialect, TypeInfo};
use super::traits::{Record, Struct, Target, Wire};

/// Implements `Deserialize` for a wire type.
///
/// This is for the outermost value. No enclosing struct can keep its input, so here alone a value
/// of the wrong type is an error.
pub(crate) fn deserialize<'de, T: Wire, D: Deserializer<'de>>(input: D) -> Result<T, D::Error> {
    let mut value = None;
    input.deserialize_any(ValueReader {
        target: Target::Any(&mut value),
        dialect: Dialect::Strict,
    })?;
    match value {
        Some(value) => Ok(value),
        None => Err(Error::custom(format_args!("expected {}", T::SHAPE))),
    }
}

/// Decodes a JSON object as `T`. That cannot fail, since `T` keeps what it cannot read and is no
/// root kind, whose `kind` could be wrong.
pub(crate) fn read_json_struct<T: Struct>(fields: &Map<String, Value>) -> Box<T> {
    const { assert!(T::INFO.type_meta.is_none()) };
    let mut record = Box::<T>::default();
    let _ = read_json_entries(&mut *record, fields);
    record
}

fn read_json_entries(
    record: &mut dyn Record,
    fields: &Map<String, Value>,
) -> serde_json::Result<()> {
    let entries = fields.iter().map(|(key, value)| (key.as_str(), value));
    let info = record.type_info();
    read_struct(record, info, MapDeserializer::new(entries))
}

/// Decodes each entry of `map` into a field of `record`, into its `rest`, or into both.
pub(super) fn read_struct<'de, A: MapAccess<'de>>(
    record: &mut dyn Record,
    info: &TypeInfo,
    mut map: A,
) -> Result<(), A::Error> {
    let TypeInfo { dialect, type_meta, .. } = *info;
    // While these are false, which is the usual case, there is no need to look at `rest`.
    let mut has_raw_field = false;
    let mut has_unknown_key = false;
    while let Some(key) = map.next_key_seed(KeyReader { record: &mut *record, type_meta })? {
        match key {
            Key::Field(index, target) => {
                if let Some(raw) = map.next_value_seed(ValueReader { target, dialect })? {
                    let name = record.fields()[index].name;
                    keep_raw_field(record, index, name, *raw, BTreeMap::new());
                    has_raw_field = true;
                } else if has_raw_field {
                    // The key may have come before. The last counts, as in Go and serde_json.
                    record.rest_mut().remove_raw_field(index);
                }
            }
            Key::TypeMeta { expected } => map.next_value_seed(TypeMetaReader { expected })?,
            Key::Unknown(key) => {
                record.rest_mut().insert_unknown(key, map.next_value()?);
                has_unknown_key = true;
            }
        }
    }
    if dialect == Dialect::Lenient && has_unknown_key {
        read_other_spellings(record).map_err(Error::custom)?;
    }
    Ok(())
}

/// Decodes the unknown keys that differ from a field's name only in case, as Go does.
///
/// Go takes the last of several spellings, and the API server sorts the keys when it stores an
/// object. So the spelling that sorts last counts.
#[cold]
fn read_other_spellings(record: &mut dyn Record) -> serde_json::Result<()> {
    for (index, field) in record.fields().iter().enumerate() {
        let mut spellings = record.rest_mut().remove_other_spellings(field.name);
        if spellings.is_empty() {
            continue;
        }

        // The field's own name competes with the others, if the input had it too.
        let under_own_name = match record.rest_mut().remove_raw_field(index) {
            Some(raw_field) => Some(raw_field.raw),
            None => record.field(index),
        };
        if let Some(value) = under_own_name {
            spellings.insert(field.name.to_owned(), value);
        }

        if let Some((key, raw)) = spellings.pop_last()
            && let Some((_, target)) = record.field_named(field.name)
        {
            (&raw).deserialize_any(ValueReader { target, dialect: Dialect::Lenient })?;
            keep_raw_field(record, index, &key, raw, spellings);
        }
    }
    Ok(())
}

/// Stores the input of a field that has just been decoded, beside what was decoded from it.
///
/// `shadowed` has the entries under other spellings of `key`, which lost to it.
#[cold]
fn keep_raw_field(
    record: &mut dyn Record,
    index: usize,
    key: &str,
    raw: Value,
    shadowed: BTreeMap<String, Value>,
) {
    let decoded = record.field(index);
    let raw_field = RawField { key: key.to_owned(), raw, decoded, shadowed };
    record.rest_mut().insert_raw_field(index, raw_field);
}

/// What one key of the input means to a struct.
enum Key<'a> {
    /// It names the field at this index of the field table.
    Field(usize, Target<'a>),
    /// It is the `apiVersion` or the `kind` of a root kind, whose value must be `expected`.
    TypeMeta { expected: &'static str },
    /// It is not exactly the name of any field.
    Unknown(String),
}

/// Reads one key of `record`. It allocates only for an unknown key.
struct KeyReader<'a> {
    record: &'a mut dyn Record,
    /// The `apiVersion` and `kind` of `record`, if it is a root kind.
    type_meta: Option<(&'static str, &'static str)>,
}

impl<'a, 'de> DeserializeSeed<'de> for KeyReader<'a> {
    type Value = Key<'a>;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Key<'a>, D::Error> {
        input.deserialize_identifier(self)
    }
}

impl<'a> Visitor<'_> for KeyReader<'a> {
    type Value = Key<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a field name")
    }

    #[inline]
    fn visit_str<E>(self, key: &str) -> Result<Key<'a>, E> {
        if let Some((index, target)) = self.record.field_named(key) {
            return Ok(Key::Field(index, target));
        }
        Ok(match (key, self.type_meta) {
            ("apiVersion", Some((api_version, _))) => Key::TypeMeta { expected: api_version },
            ("kind", Some((_, kind))) => Key::TypeMeta { expected: kind },
            _ => Key::Unknown(key.to_owned()),
        })
    }
}

/// Reads the `apiVersion` or the `kind` of a root kind, and fails unless it is `expected`.
struct TypeMetaReader {
    expected: &'static str,
}

impl<'de> DeserializeSeed<'de> for TypeMetaReader {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_str(self)
    }
}

impl Visitor<'_> for TypeMetaReader {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.expected)
    }

    fn visit_str<E: Error>(self, found: &str) -> Result<(), E> {
        if found == self.expected {
            return Ok(());
        }
        Err(E::custom(format_args!("expected `{}`, found {}", self.expected, quote(found))))
    }
}
