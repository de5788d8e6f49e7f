//! Decodes a struct from any serde format, and accepts any JSON value for any field.
//!
//! [`read_struct`] is the loop over a mapping's entries. The `…Reader` types below it are the
//! visitors that serde needs for one key or one value.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use machine_api_support::text::quote;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::rest::RawField;
use super::table::Dialect;
use super::traits::{RawInput, Struct, Wire, keep_raw};

/// Implements `Deserialize` for a wire type.
///
/// This is for the outermost value. No enclosing struct can keep its input, so here alone a value
/// of the wrong type is an error.
pub(crate) fn deserialize<'de, T: Wire, D: Deserializer<'de>>(input: D) -> Result<T, D::Error> {
    let mut value = None;
    input.deserialize_any(ValueReader { slot: &mut value, dialect: Dialect::Strict })?;
    value.ok_or_else(|| Error::custom(format_args!("expected {}", T::SHAPE)))
}

/// Decodes each entry of `map` into a field of `record`, into its `rest`, or into both.
pub(crate) fn read_struct<'de, T: Struct, A: MapAccess<'de>>(
    record: &mut T,
    mut map: A,
) -> Result<(), A::Error> {
    // This has a bit for each field. The derive refuses a struct with more than 64.
    let mut seen_fields = 0_u64;
    while let Some(key) = map.next_key_seed(KeyReader::<T>(PhantomData))? {
        match key {
            Key::Field(index) => {
                let field_bit = 1 << index;
                if seen_fields & field_bit != 0 {
                    // Of two equal keys the last counts, as in Go and serde_json.
                    record.rest_mut().remove_raw_field(index);
                }
                seen_fields |= field_bit;

                if let Some(raw) = map.next_value_seed(FieldReader { record, index })? {
                    keep_raw_field(record, index, T::FIELDS[index].name, *raw, BTreeMap::new());
                }
            }
            Key::TypeMeta { expected } => map.next_value_seed(TypeMetaReader { expected })?,
            Key::Unknown(key) => record.rest_mut().insert_unknown(key, map.next_value()?),
        }
    }
    if T::DIALECT == Dialect::Lenient && !record.rest_ref().is_empty() {
        read_other_spellings(record).map_err(Error::custom)?;
    }
    Ok(())
}

/// Decodes the unknown keys that differ from a field's name only in case, as Go does.
///
/// Go takes the last of several spellings, and the API server sorts the keys when it stores an
/// object. So the spelling that sorts last counts.
#[cold]
fn read_other_spellings<T: Struct>(record: &mut T) -> serde_json::Result<()> {
    for (index, field) in T::FIELDS.iter().enumerate() {
        let mut spellings = record.rest_mut().remove_other_spellings(field.name);
        if spellings.is_empty() {
            continue;
        }

        // The field's own name competes with the others, if the input had it too.
        let under_own_name = match record.rest_mut().remove_raw_field(index) {
            Some(raw_field) => Some(raw_field.raw),
            None => record.encode_field(index),
        };
        if let Some(value) = under_own_name {
            spellings.insert(field.name.to_owned(), value);
        }

        if let Some((key, raw)) = spellings.pop_last() {
            record.read_field(index, &raw)?;
            keep_raw_field(record, index, &key, raw, spellings);
        }
    }
    Ok(())
}

/// Stores the input of a field that has just been decoded, beside what was decoded from it.
///
/// `shadowed` has the entries under other spellings of `key`, which lost to it.
#[cold]
fn keep_raw_field<T: Struct>(
    record: &mut T,
    index: usize,
    key: &str,
    raw: Value,
    shadowed: BTreeMap<String, Value>,
) {
    let decoded = record.encode_field(index);
    let raw_field = RawField { key: key.to_owned(), raw, decoded, shadowed };
    record.rest_mut().insert_raw_field(index, raw_field);
}

/// What one key of the input means to a struct.
enum Key {
    /// It names the field at this index of the field table.
    Field(usize),
    /// It is the `apiVersion` or the `kind` of a root kind, whose value must be `expected`.
    TypeMeta { expected: &'static str },
    /// It is not exactly the name of any field.
    Unknown(String),
}

/// Reads one key of the struct `T`. It allocates only for an unknown key.
struct KeyReader<T>(PhantomData<T>);

impl<'de, T: Struct> DeserializeSeed<'de> for KeyReader<T> {
    type Value = Key;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Key, D::Error> {
        input.deserialize_identifier(self)
    }
}

impl<T: Struct> Visitor<'_> for KeyReader<T> {
    type Value = Key;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a field name")
    }

    fn visit_str<E>(self, key: &str) -> Result<Key, E> {
        if let Some(index) = T::index_of(key) {
            return Ok(Key::Field(index));
        }
        Ok(match (key, T::TYPE_META) {
            ("apiVersion", Some((api_version, _))) => Key::TypeMeta { expected: api_version },
            ("kind", Some((_, kind))) => Key::TypeMeta { expected: kind },
            _ => Key::Unknown(key.to_owned()),
        })
    }
}

/// Reads one value into the field of `record` at `index`.
struct FieldReader<'a, T> {
    record: &'a mut T,
    index: usize,
}

impl<'de, T: Struct> DeserializeSeed<'de> for FieldReader<'_, T> {
    type Value = RawInput;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<RawInput, D::Error> {
        self.record.read_field(self.index, input)
    }
}

/// Reads one value of any JSON type into `slot`, through the matching method of [`Wire`].
pub(super) struct ValueReader<'a, T> {
    pub(super) slot: &'a mut Option<T>,
    /// The dialect of the struct that the value is in.
    pub(super) dialect: Dialect,
}

impl<'de, T: Wire> DeserializeSeed<'de> for ValueReader<'_, T> {
    type Value = RawInput;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<RawInput, D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de, T: Wire> Visitor<'de> for ValueReader<'_, T> {
    type Value = RawInput;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    /// Leaves the slot empty, and keeps the `null` so that it is not encoded as an absent key.
    fn visit_unit<E>(self) -> Result<RawInput, E> {
        Ok(keep_raw(Value::Null))
    }

    fn visit_none<E: Error>(self) -> Result<RawInput, E> {
        self.visit_unit()
    }

    fn visit_bool<E>(self, value: bool) -> Result<RawInput, E> {
        Ok(T::read_scalar(self.slot, value.into(), self.dialect))
    }

    fn visit_i64<E>(self, value: i64) -> Result<RawInput, E> {
        Ok(T::read_scalar(self.slot, value.into(), self.dialect))
    }

    fn visit_u64<E>(self, value: u64) -> Result<RawInput, E> {
        Ok(T::read_scalar(self.slot, value.into(), self.dialect))
    }

    fn visit_f64<E>(self, value: f64) -> Result<RawInput, E> {
        Ok(T::read_scalar(self.slot, value.into(), self.dialect))
    }

    fn visit_str<E>(self, text: &str) -> Result<RawInput, E> {
        Ok(T::read_text(self.slot, Cow::Borrowed(text)))
    }

    fn visit_string<E>(self, text: String) -> Result<RawInput, E> {
        Ok(T::read_text(self.slot, Cow::Owned(text)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<RawInput, A::Error> {
        T::read_list(self.slot, list, self.dialect)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<RawInput, A::Error> {
        T::read_map(self.slot, map, self.dialect)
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
