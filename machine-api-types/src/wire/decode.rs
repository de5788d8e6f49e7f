//! Decoding that takes any JSON value for any field.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use machine_api_support::text::quote;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::rest::KeptField;
use super::{Dialect, Inexact, Struct, Wire, keep};

/// `Deserialize` for a type that stands alone, with no parent to keep a value of the wrong type.
pub(crate) fn deserialize<'de, T: Wire, D: Deserializer<'de>>(input: D) -> Result<T, D::Error> {
    let mut value = None;
    input.deserialize_any(AnyValue(&mut value, Dialect::Strict))?;
    value.ok_or_else(|| Error::custom(format_args!("expected {}", T::SHAPE)))
}

/// Hands each JSON type to the matching method of [`Wire`].
pub(super) struct AnyValue<'a, T>(pub(super) &'a mut Option<T>, pub(super) Dialect);

impl<'de, T: Wire> DeserializeSeed<'de> for AnyValue<'_, T> {
    type Value = Inexact;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Inexact, D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de, T: Wire> Visitor<'de> for AnyValue<'_, T> {
    type Value = Inexact;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Inexact, E> {
        Ok(keep(Value::Null))
    }

    fn visit_none<E: Error>(self) -> Result<Inexact, E> {
        self.visit_unit()
    }

    fn visit_bool<E>(self, value: bool) -> Result<Inexact, E> {
        Ok(T::read_scalar(self.0, value.into(), self.1))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Inexact, E> {
        Ok(T::read_scalar(self.0, value.into(), self.1))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Inexact, E> {
        Ok(T::read_scalar(self.0, value.into(), self.1))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Inexact, E> {
        Ok(T::read_scalar(self.0, value.into(), self.1))
    }

    fn visit_str<E>(self, text: &str) -> Result<Inexact, E> {
        Ok(T::read_text(self.0, Cow::Borrowed(text)))
    }

    fn visit_string<E>(self, text: String) -> Result<Inexact, E> {
        Ok(T::read_text(self.0, Cow::Owned(text)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Inexact, A::Error> {
        T::read_list(self.0, list, self.1)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Inexact, A::Error> {
        T::read_map(self.0, map, self.1)
    }
}

pub(crate) fn read_struct<'de, T: Struct, A: MapAccess<'de>>(
    record: &mut T,
    mut map: A,
) -> Result<(), A::Error> {
    let mut seen = 0_u64;
    while let Some(key) = map.next_key_seed(KeyOf::<T>(PhantomData))? {
        match key {
            Key::Field(index) => {
                // Of two equal keys the last counts, as in Go and serde_json.
                if seen & (1 << index) != 0 {
                    record.kept_mut().take_field(index);
                }
                seen |= 1 << index;
                if let Some(raw) = map.next_value_seed(FieldOf(record, index))? {
                    keep_field(record, index, T::FIELDS[index].name, *raw, BTreeMap::new());
                }
            }
            Key::Constant(expected) => map.next_value_seed(Constant(expected))?,
            Key::Unknown(key) => record.kept_mut().keep_unknown(key, map.next_value()?),
        }
    }
    if T::DIALECT == Dialect::Lenient && !record.kept().is_empty() {
        read_other_spellings(record).map_err(Error::custom)?;
    }
    Ok(())
}

/// Reads the unknown keys that differ from a field's name only in case. Go is handed the keys in
/// sorted order, so of several spellings the greatest counts.
#[cold]
fn read_other_spellings<T: Struct>(record: &mut T) -> serde_json::Result<()> {
    for (index, field) in T::FIELDS.iter().enumerate() {
        let mut spellings = record.kept_mut().take_other_spellings(field.name);
        if spellings.is_empty() {
            continue;
        }
        let kept = record.kept_mut().take_field(index).map(|kept| kept.raw);
        if let Some(exact) = kept.or_else(|| record.encode_field(index)) {
            spellings.insert(field.name.to_owned(), exact);
        }
        if let Some((key, raw)) = spellings.pop_last() {
            record.read_field(index, &raw)?;
            keep_field(record, index, &key, raw, spellings);
        }
    }
    Ok(())
}

#[cold]
fn keep_field<T: Struct>(
    record: &mut T,
    index: usize,
    key: &str,
    raw: Value,
    shadowed: BTreeMap<String, Value>,
) {
    let read = record.encode_field(index);
    record.kept_mut().keep_field(index, KeptField { key: key.to_owned(), raw, read, shadowed });
}

enum Key {
    Field(usize),
    /// A root kind's `apiVersion` or `kind`, with the one value that it may have.
    Constant(&'static str),
    Unknown(String),
}

struct KeyOf<T>(PhantomData<T>);

impl<'de, T: Struct> DeserializeSeed<'de> for KeyOf<T> {
    type Value = Key;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Key, D::Error> {
        input.deserialize_identifier(self)
    }
}

impl<T: Struct> Visitor<'_> for KeyOf<T> {
    type Value = Key;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a field name")
    }

    fn visit_str<E>(self, key: &str) -> Result<Key, E> {
        Ok(match (T::index_of(key), key, T::TYPE_META) {
            (Some(index), ..) => Key::Field(index),
            (None, "apiVersion", Some((api_version, _))) => Key::Constant(api_version),
            (None, "kind", Some((_, kind))) => Key::Constant(kind),
            _ => Key::Unknown(key.to_owned()),
        })
    }
}

struct FieldOf<'a, T>(&'a mut T, usize);

impl<'de, T: Struct> DeserializeSeed<'de> for FieldOf<'_, T> {
    type Value = Inexact;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        self.0.read_field(self.1, input)
    }
}

struct Constant(&'static str);

impl<'de> DeserializeSeed<'de> for Constant {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_str(self)
    }
}

impl Visitor<'_> for Constant {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.0)
    }

    fn visit_str<E: Error>(self, found: &str) -> Result<(), E> {
        if found == self.0 {
            return Ok(());
        }
        Err(E::custom(format_args!("expected `{}`, found {}", self.0, quote(found))))
    }
}
