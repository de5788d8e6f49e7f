//! Makes every struct with `#[derive(Wire)]` a wire type, and says how it stores a field.

use serde::Deserializer;
use serde::de::MapAccess;
use serde_json::Value;

use super::decode::{ValueReader, read_struct};
use super::rest::Rest;
use super::table::{Dialect, Field, Shape, TypeInfo};
use super::traits::{Inspector, RawInput, Record, Struct, Wire};
use crate::Cursor;

impl<T: Struct> Wire for T {
    const SHAPE: Shape = Shape::Struct(T::FIELDS);
    const TYPE_INFO: &'static TypeInfo = &TypeInfo {
        doc: T::DOC,
        markers: T::MARKERS,
        dialect: T::DIALECT,
        partial: T::PARTIAL,
        type_meta: T::TYPE_META,
        ..TypeInfo::EMPTY
    };

    fn inspect(&self, at: &Cursor<'_>, inspector: &mut impl Inspector) {
        inspector.record(self, at);
        self.inspect_fields(at, inspector);
    }

    fn read_map<'de, A: MapAccess<'de>>(
        slot: &mut Option<Self>,
        map: A,
        _: Dialect,
    ) -> Result<RawInput, A::Error> {
        read_struct(slot.get_or_insert_default(), map)?;
        // The struct has a `rest` of its own, so its parent has nothing to keep.
        Ok(None)
    }
}

impl<T: Struct> Record for T {
    fn fields(&self) -> &'static [Field] {
        T::FIELDS
    }

    fn dialect(&self) -> Dialect {
        T::DIALECT
    }

    fn is_partial(&self) -> bool {
        T::PARTIAL
    }

    fn refuses_unknown_keys(&self) -> bool {
        T::MARKERS.iter().any(|marker| matches!(marker, super::SchemaMarker::RefusesUnknownKeys))
    }

    fn field(&self, index: usize) -> Option<Value> {
        self.encode_field(index)
    }

    fn rest(&self) -> &Rest {
        self.rest_ref()
    }
}

/// The declared type of a struct's field, which holds a value or none.
///
/// That is an `Option`, except for the `metadata` of a root kind. The derive reaches every field
/// through this trait, and so need not tell the two apart.
pub(crate) trait Slot {
    /// The type of the value.
    type Value: Wire;

    /// Returns the value, if the field is set.
    fn value(&self) -> Option<&Self::Value>;

    /// Sets or clears the field.
    fn set(&mut self, value: Option<Self::Value>);

    /// Replaces the field with what can be decoded from `input`.
    fn read<'de, D: Deserializer<'de>>(
        &mut self,
        input: D,
        dialect: Dialect,
    ) -> Result<RawInput, D::Error>;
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
    ) -> Result<RawInput, D::Error> {
        *self = None;
        input.deserialize_any(ValueReader { slot: self, dialect })
    }
}
