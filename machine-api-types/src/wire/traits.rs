//! The traits that the rest of this module is written against.
//!
//! [`Wire`] is any type that a field can have, and [`Struct`] is what the derive implements. An
//! [`Inspector`] walks a decoded value, and sees each struct as a [`Record`] and each scalar as a
//! [`View`].

use std::borrow::Cow;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::markers::SchemaMarker;
use super::rest::Rest;
use super::table::{Dialect, Field, Shape, TypeInfo};
use crate::Cursor;

/// The input of one value, if the enclosing struct has to keep it.
///
/// It is `None` when the decoded value encodes back to the same input, which is the usual case.
pub type RawInput = Option<Box<Value>>;

/// Stores a value that encodes to just what it was read from, so that there is no input to keep.
pub(crate) fn store_exact<T>(slot: &mut Option<T>, value: T) -> RawInput {
    *slot = Some(value);
    None
}

/// Returns `input` for the enclosing struct to keep, because it was not decoded exactly.
#[cold]
pub(crate) fn keep_raw(input: impl Into<Value>) -> RawInput {
    Some(Box::new(input.into()))
}

/// A type that a field can have.
///
/// The decoder calls the `read_*` method for the JSON type that it finds. A type overrides the
/// methods for the JSON types that it accepts. The default methods decode nothing and return the
/// input, which is why a value of the wrong type is no error.
///
/// Each of these methods writes into an empty `slot`, since returning large structs up through
/// serde is slow. Its last argument, if any, is the dialect of the enclosing struct.
pub trait Wire: Serialize + Sized {
    /// The JSON that belongs in a field of this type.
    const SHAPE: Shape;
    /// What a schema says of this type, beyond its shape.
    const TYPE_INFO: &'static TypeInfo = &TypeInfo::EMPTY;

    /// Returns the part of this value that bounds and patterns are checked against.
    fn as_view(&self) -> View<'_> {
        View::Opaque
    }

    /// Returns the view of one item, if this value is a list.
    fn item_view(&self, _index: usize) -> View<'_> {
        View::Opaque
    }

    /// Shows an inspector the fields or items inside this value.
    fn inspect(&self, _at: &Cursor<'_>, _inspector: &mut impl Inspector) {}

    /// Reads a string.
    fn read_text(_slot: &mut Option<Self>, text: Cow<'_, str>) -> RawInput {
        keep_raw(text)
    }

    /// Reads a boolean or a number.
    fn read_scalar(_slot: &mut Option<Self>, scalar: Value, _dialect: Dialect) -> RawInput {
        keep_raw(scalar)
    }

    /// Reads a list.
    fn read_list<'de, A: SeqAccess<'de>>(
        _slot: &mut Option<Self>,
        list: A,
        _dialect: Dialect,
    ) -> Result<RawInput, A::Error> {
        let input = Value::deserialize(SeqAccessDeserializer::new(list))?;
        Ok(keep_raw(input))
    }

    /// Reads a mapping.
    fn read_map<'de, A: MapAccess<'de>>(
        _slot: &mut Option<Self>,
        map: A,
        _dialect: Dialect,
    ) -> Result<RawInput, A::Error> {
        let input = Value::deserialize(MapAccessDeserializer::new(map))?;
        Ok(keep_raw(input))
    }
}

/// A struct with `#[derive(Wire)]`. Only the derive implements this.
///
/// It gives access to the fields by their index in [`Self::FIELDS`], so that decoding and encoding
/// can be ordinary generic functions rather than generated code.
pub trait Struct: Serialize + Default {
    /// The field table, in the order of the struct's fields.
    const FIELDS: &'static [Field];
    /// How strictly keys and scalars are read.
    const DIALECT: Dialect;
    /// Whether upstream's struct has more fields than ours, so that an unknown key is expected.
    const PARTIAL: bool;
    /// The struct's doc comment.
    const DOC: &'static str;
    /// The schema markers on the struct itself.
    const MARKERS: &'static [SchemaMarker];
    /// The `apiVersion` and `kind`, in that order, if the struct is a root kind.
    const TYPE_META: Option<(&'static str, &'static str)>;

    /// Returns the index of the field that has exactly this wire name.
    fn index_of(key: &str) -> Option<usize>;

    /// Returns a typed field as JSON, or `None` if it is unset. This ignores the struct's `rest`.
    fn encode_field(&self, index: usize) -> Option<Value>;

    /// Shows `inspector` every field.
    fn inspect_fields(&self, at: &Cursor<'_>, inspector: &mut impl Inspector);

    /// Decodes `input` into one field.
    fn read_field<'de, D: Deserializer<'de>>(
        &mut self,
        index: usize,
        input: D,
    ) -> Result<RawInput, D::Error>;

    /// Encodes every field into `out`.
    fn write_fields<M: SerializeMap>(&self, out: &mut M) -> Result<(), M::Error>;

    /// Returns the struct's `rest`.
    fn rest_ref(&self) -> &Rest;

    /// Returns the struct's `rest`, for the decoder to fill.
    fn rest_mut(&mut self) -> &mut Rest;
}

/// Any wire struct, as a trait object. [`Struct`] cannot be one, since it has constants.
pub trait Record {
    /// Returns the field table.
    fn fields(&self) -> &'static [Field];
    /// Returns how strictly the struct is read.
    fn dialect(&self) -> Dialect;
    /// Returns whether upstream's struct has more fields than ours.
    fn is_partial(&self) -> bool;
    /// Returns whether upstream fails on a key that is no field, rather than ignoring it.
    fn refuses_unknown_keys(&self) -> bool;
    /// Returns the typed field at `index` of the table as JSON, or `None` if it is unset.
    fn field(&self, index: usize) -> Option<Value>;
    /// Returns the input that the typed fields do not hold.
    fn rest(&self) -> &Rest;
}

/// A visitor of decoded values, which [`Wire::inspect`] calls. `at` is the path of the value.
///
/// To go deeper, an inspector calls `inspect` on a field's or an item's value. The methods are
/// generic so that, once inlined, a field costs only the checks that its table row asks for.
pub trait Inspector {
    /// Returns the platform of the cluster, if it is known. It decides how a provider spec is read.
    fn cluster_platform(&self) -> Option<crate::Platform> {
        None
    }

    /// Visits a struct, before its fields.
    fn record(&mut self, record: &dyn Record, at: &Cursor<'_>);

    /// Visits one field of a struct, whether it is set or not.
    fn field<T: Wire>(
        &mut self,
        field: &Field,
        dialect: Dialect,
        value: Option<&T>,
        at: &Cursor<'_>,
    );

    /// Visits one item of a list.
    fn item<T: Wire>(&mut self, item: &T, at: &Cursor<'_>);
}

/// As much of a value as is needed to check it against a field's bounds and patterns.
#[derive(Clone, Copy)]
pub enum View<'a> {
    /// A string, or an enum's value.
    Text(&'a str),
    /// A whole number.
    Integer(i64),
    /// A list of this length.
    List(usize),
    /// Any other value. No bound applies to it.
    Opaque,
}

impl View<'_> {
    /// Returns whether this is a zero value in Go, which cannot tell it from an unset field.
    pub fn is_zero(self) -> bool {
        matches!(self, Self::Text("") | Self::Integer(0) | Self::List(0))
    }
}
