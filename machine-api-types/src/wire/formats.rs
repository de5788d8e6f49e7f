//! Presents the values of any serde format as an [`Input`].
//!
//! Only this file and `decode.rs` are generic over the format. The list and the mapping here hold
//! the format's error back while a wire type reads them, and [`ValueReader`] returns it afterwards.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::decode::read_struct;
use super::input::{Input, ListInput, MapInput, RawInput, store_exact};
use super::lookahead::Lookahead;
use super::table::{Dialect, TypeInfo};
use super::traits::{Record, Slot, Target};

/// Reads one value of any JSON type into `target`.
pub(super) struct ValueReader<'a> {
    pub(super) target: Target<'a>,
    /// The dialect of the struct that the value is in.
    pub(super) dialect: Dialect,
}

impl ValueReader<'_> {
    #[inline]
    fn fill(self, input: Input<'_>) -> RawInput {
        match self.target {
            Target::Text(slot) => slot.fill(input, self.dialect),
            Target::Any(slot) => slot.fill(input, self.dialect),
        }
    }
}

impl<'de> DeserializeSeed<'de> for ValueReader<'_> {
    type Value = RawInput;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<RawInput, D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ValueReader<'_> {
    type Value = RawInput;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<RawInput, E> {
        Ok(self.fill(Input::Null))
    }

    fn visit_none<E: Error>(self) -> Result<RawInput, E> {
        self.visit_unit()
    }

    fn visit_bool<E>(self, value: bool) -> Result<RawInput, E> {
        Ok(self.fill(Input::Scalar(value.into())))
    }

    fn visit_i64<E>(self, value: i64) -> Result<RawInput, E> {
        Ok(self.fill(Input::Scalar(value.into())))
    }

    fn visit_u64<E>(self, value: u64) -> Result<RawInput, E> {
        Ok(self.fill(Input::Scalar(value.into())))
    }

    fn visit_f64<E>(self, value: f64) -> Result<RawInput, E> {
        Ok(self.fill(Input::Scalar(value.into())))
    }

    #[inline]
    fn visit_str<E>(self, text: &str) -> Result<RawInput, E> {
        if let Target::Text(slot) = self.target {
            return Ok(store_exact(slot, text.to_owned()));
        }
        Ok(self.fill(Input::Text(Cow::Borrowed(text))))
    }

    fn visit_string<E>(self, text: String) -> Result<RawInput, E> {
        Ok(self.fill(Input::Text(Cow::Owned(text))))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<RawInput, A::Error> {
        let mut list = Reading { access: list, error: None };
        let raw = self.fill(Input::List(&mut list));
        list.error.map_or(Ok(raw), Err)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<RawInput, A::Error> {
        let mut map = Reading { access: Lookahead::new(map), error: None };
        let raw = self.fill(Input::Map(&mut map));
        map.error.map_or(Ok(raw), Err)
    }
}

/// A format's list or mapping, and the error at which reading it stopped.
struct Reading<A, E> {
    access: A,
    error: Option<E>,
}

impl<A, E> Reading<A, E> {
    /// Runs one step of reading. If that fails, or an earlier step did, it returns the default.
    #[inline]
    fn step<T: Default>(&mut self, read: impl FnOnce(&mut A) -> Result<T, E>) -> T {
        if self.error.is_some() {
            return T::default();
        }
        match read(&mut self.access) {
            Ok(value) => value,
            Err(error) => {
                self.error = Some(error);
                T::default()
            }
        }
    }
}

impl<'de, A: SeqAccess<'de>> ListInput for Reading<A, A::Error> {
    fn next_item(&mut self, target: Target<'_>, dialect: Dialect) -> Option<RawInput> {
        self.step(|list| list.next_element_seed(ValueReader { target, dialect }))
    }

    fn read_json(&mut self) -> Value {
        self.step(|list| Value::deserialize(SeqAccessDeserializer::new(list)))
    }
}

impl<'de, A: MapAccess<'de>> MapInput for Reading<Lookahead<A>, A::Error> {
    fn look_ahead(&mut self, is_enough: &mut dyn FnMut(&str, Option<&Value>) -> bool) {
        self.step(|map| map.read_until(is_enough));
    }

    fn next_entry(&mut self, target: Target<'_>, dialect: Dialect) -> Option<(String, RawInput)> {
        self.step(|map| match map.next_key()? {
            Some(key) => Ok(Some((key, map.next_value_seed(ValueReader { target, dialect })?))),
            None => Ok(None),
        })
    }

    fn read_record(&mut self, record: &mut dyn Record, info: &TypeInfo) {
        self.step(|map| read_struct(record, info, map));
    }

    fn read_json_object(&mut self) -> Map<String, Value> {
        self.step(Lookahead::read_json_object)
    }

    fn read_json(&mut self) -> Value {
        self.step(|map| Value::deserialize(MapAccessDeserializer::new(map)))
    }
}
