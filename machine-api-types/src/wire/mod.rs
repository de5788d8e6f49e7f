//! Lossless decoding and encoding, and the field tables that validation reads.
//!
//! A struct is decoded in one pass. Whatever its typed fields cannot hold exactly (an unknown key,
//! a `null`, a wrong type, another spelling) goes into its [`Rest`], and is written back from
//! there. So decoding fails only on broken syntax, and validation finds the mistakes afterwards.
//!
//! This module serves the other crates of machine-api, and may change in any release.

mod collections;
mod decode;
mod encode;
mod enums;
mod metadata;
mod oddity;
mod rest;
mod scalars;
mod table;

use std::borrow::Cow;

pub use decode::Decoded;
pub(crate) use decode::deserialize;
pub(crate) use encode::{to_json, write_field, write_struct};
pub use enums::UnknownValue;
pub(crate) use enums::wire_enum;
pub(crate) use machine_api_derive::Wire;
pub use oddity::{Oddity, for_each_oddity, is_malformed};
pub use rest::Rest;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
pub use table::{Dialect, Field, Items, Record, Reflect, Shape, View};

/// A type that a field can have. It overrides the `read_*` methods for the JSON types that it
/// takes; the others leave the value unread.
pub trait Wire: Serialize + Sized {
    /// What belongs on the wire.
    const SHAPE: Shape;

    /// The value, for code that walks any struct.
    fn as_view(&self) -> View<'_> {
        View::Opaque
    }

    /// Reads a string.
    fn read_text(text: Cow<'_, str>) -> Decoded<Self> {
        Decoded::unread(text.into())
    }

    /// Reads a boolean or a number.
    fn read_scalar(scalar: Value, _: Dialect) -> Decoded<Self> {
        Decoded::unread(scalar)
    }

    /// Reads a list.
    fn read_list<'de, A: SeqAccess<'de>>(list: A, _: Dialect) -> Result<Decoded<Self>, A::Error> {
        Value::deserialize(SeqAccessDeserializer::new(list)).map(Decoded::unread)
    }

    /// Reads a mapping.
    fn read_map<'de, A: MapAccess<'de>>(map: A, _: Dialect) -> Result<Decoded<Self>, A::Error> {
        Value::deserialize(MapAccessDeserializer::new(map)).map(Decoded::unread)
    }
}

/// What `#[derive(Wire)]` implements. A field is named by its index in [`Self::FIELDS`].
pub trait Struct: Serialize + Default {
    /// The field table.
    const FIELDS: &'static [Field];
    /// How keys and scalars are read.
    const DIALECT: Dialect;
    /// The `apiVersion` and `kind` of a root kind.
    const TYPE_META: Option<(&'static str, &'static str)>;

    /// The field with exactly this wire name.
    fn index_of(key: &str) -> Option<usize>;
    /// A field's value, if it is set.
    fn get(&self, index: usize) -> Option<&dyn Reflect>;
    /// Decodes one field, and returns the input if the field does not hold it exactly.
    fn read_field<'de, D: Deserializer<'de>>(
        &mut self,
        index: usize,
        input: D,
    ) -> Result<Option<Box<Value>>, D::Error>;
    /// Encodes every field.
    fn write_fields<M: SerializeMap>(&self, out: &mut M) -> Result<(), M::Error>;
    /// What the fields do not hold.
    fn kept(&self) -> &Rest;
    /// What the fields do not hold, for the decoder.
    fn kept_mut(&mut self) -> &mut Rest;
}

impl<T: Struct> Wire for T {
    const SHAPE: Shape = Shape::Struct(T::FIELDS);

    fn as_view(&self) -> View<'_> {
        View::Record(self)
    }

    fn read_map<'de, A: MapAccess<'de>>(map: A, _: Dialect) -> Result<Decoded<Self>, A::Error> {
        decode::read_struct(map).map(Decoded::Exact)
    }
}

/// Where a struct stores a field that may be absent.
pub(crate) trait Slot {
    type Value: Wire;

    fn value(&self) -> Option<&Self::Value>;

    fn set(&mut self, value: Option<Self::Value>);

    fn reflect(&self) -> Option<&dyn Reflect> {
        self.value().map(|value| value as _)
    }

    fn read<'de, D: Deserializer<'de>>(
        &mut self,
        input: D,
        dialect: Dialect,
    ) -> Result<Option<Box<Value>>, D::Error> {
        let (value, raw) = decode::read(input, dialect)?.into_parts();
        self.set(value);
        Ok(raw)
    }
}

impl<T: Wire> Slot for Option<T> {
    type Value = T;

    fn value(&self) -> Option<&T> {
        self.as_ref()
    }

    fn set(&mut self, value: Option<T>) {
        *self = value;
    }
}
