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
pub(crate) mod marks;
mod metadata;
mod oddity;
mod patterns;
mod peek;
mod rest;
mod scalars;
mod table;
mod traits;

use std::borrow::Cow;

pub(crate) use decode::{deserialize, read_struct};
pub(crate) use encode::{fields_of, to_json, write_field, write_struct};
pub use enums::UnknownValue;
pub(crate) use enums::wire_enum;
pub(crate) use machine_api_derive::Wire;
pub use marks::{Mark, TypeInfo};
pub use oddity::{DecodeIssue, for_each_oddity, is_malformed};
pub(crate) use peek::Peeked;
pub use rest::Rest;
pub(crate) use scalars::scalar_as_text;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
pub use table::{Dialect, Field, Inspector, Record, Shape, View};
pub(crate) use traits::schema_and_validate;

use crate::Cursor;

/// The input, when what was read from it would not encode to the same.
pub type Inexact = Option<Box<Value>>;

/// A type that a field can have. It overrides the `read_*` methods for the JSON types that it
/// takes; the others leave the value unread.
///
/// They read into an empty slot, since returning large structs up through serde is slow.
pub trait Wire: Serialize + Sized {
    /// What belongs on the wire.
    const SHAPE: Shape;
    /// What else a schema needs.
    const TYPE_INFO: &'static TypeInfo = &TypeInfo::NOTHING;

    /// What a field's bounds apply to.
    fn as_view(&self) -> View<'_> {
        View::Opaque
    }

    /// The same for one item of a list.
    fn item_view(&self, _index: usize) -> View<'_> {
        View::Opaque
    }

    /// Shows `inspector` the fields or items inside this value.
    fn inspect(&self, _: &Cursor<'_>, _: &mut impl Inspector) {}

    /// Reads a string.
    fn read_text(_: &mut Option<Self>, text: Cow<'_, str>) -> Inexact {
        keep(text)
    }

    /// Reads a boolean or a number.
    fn read_scalar(_: &mut Option<Self>, scalar: Value, _: Dialect) -> Inexact {
        keep(scalar)
    }

    /// Reads a list.
    fn read_list<'de, A: SeqAccess<'de>>(
        _: &mut Option<Self>,
        list: A,
        _: Dialect,
    ) -> Result<Inexact, A::Error> {
        Value::deserialize(SeqAccessDeserializer::new(list)).map(keep)
    }

    /// Reads a mapping.
    fn read_map<'de, A: MapAccess<'de>>(
        _: &mut Option<Self>,
        map: A,
        _: Dialect,
    ) -> Result<Inexact, A::Error> {
        Value::deserialize(MapAccessDeserializer::new(map)).map(keep)
    }
}

#[cold]
pub(crate) fn keep(input: impl Into<Value>) -> Inexact {
    Some(Box::new(input.into()))
}

/// Stores a value that encodes to just what it was read from.
pub(crate) fn exact<T>(slot: &mut Option<T>, value: T) -> Inexact {
    *slot = Some(value);
    None
}

/// What `#[derive(Wire)]` implements. A field is named by its index in [`Self::FIELDS`].
pub trait Struct: Serialize + Default {
    /// The field table.
    const FIELDS: &'static [Field];
    /// How keys and scalars are read.
    const DIALECT: Dialect;
    /// Whether upstream has more fields, which pass through.
    const PARTIAL: bool;
    /// The struct's doc comment.
    const DOC: &'static str;
    /// What else a schema says of it.
    const MARKS: &'static [Mark];
    /// The `apiVersion` and `kind` of a root kind.
    const TYPE_META: Option<(&'static str, &'static str)>;

    /// The field with exactly this wire name.
    fn index_of(key: &str) -> Option<usize>;
    /// What a typed field encodes to, if it is set.
    fn encode_field(&self, index: usize) -> Option<Value>;
    /// Shows `inspector` every field.
    fn inspect_fields(&self, at: &Cursor<'_>, inspector: &mut impl Inspector);
    /// Decodes one field.
    fn read_field<'de, D: Deserializer<'de>>(
        &mut self,
        index: usize,
        input: D,
    ) -> Result<Inexact, D::Error>;
    /// Encodes every field.
    fn write_fields<M: SerializeMap>(&self, out: &mut M) -> Result<(), M::Error>;
    /// What the fields do not hold.
    fn kept(&self) -> &Rest;
    /// What the fields do not hold, for the decoder.
    fn kept_mut(&mut self) -> &mut Rest;
}

impl<T: Struct> Wire for T {
    const SHAPE: Shape = Shape::Struct(T::FIELDS);
    const TYPE_INFO: &'static TypeInfo = &TypeInfo {
        doc: T::DOC,
        marks: T::MARKS,
        dialect: T::DIALECT,
        partial: T::PARTIAL,
        type_meta: T::TYPE_META,
        ..TypeInfo::NOTHING
    };

    fn inspect(&self, at: &Cursor<'_>, inspector: &mut impl Inspector) {
        inspector.record(self, at);
        self.inspect_fields(at, inspector);
    }

    fn read_map<'de, A: MapAccess<'de>>(
        slot: &mut Option<Self>,
        map: A,
        _: Dialect,
    ) -> Result<Inexact, A::Error> {
        read_struct(slot.get_or_insert_default(), map).map(|()| None)
    }
}

/// Where a struct stores a field that may be absent.
pub(crate) trait Slot {
    type Value: Wire;

    fn value(&self) -> Option<&Self::Value>;

    fn set(&mut self, value: Option<Self::Value>);

    fn read<'de, D: Deserializer<'de>>(
        &mut self,
        input: D,
        dialect: Dialect,
    ) -> Result<Inexact, D::Error>;
}

impl<T: Wire> Slot for Option<T> {
    type Value = T;

    fn value(&self) -> Option<&T> {
        self.as_ref()
    }

    fn set(&mut self, value: Option<T>) {
        *self = value;
    }

    fn read<'de, D: Deserializer<'de>>(
        &mut self,
        input: D,
        dialect: Dialect,
    ) -> Result<Inexact, D::Error> {
        *self = None;
        input.deserialize_any(decode::AnyValue(self, dialect))
    }
}
