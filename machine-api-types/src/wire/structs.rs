//! Makes every struct with `#[derive(Wire)]` a wire type.

use serde_json::Value;

use super::encode::to_json;
use super::input::{Input, RawInput};
use super::markers::SchemaMarker;
use super::table::{Dialect, Field, Shape, TypeInfo};
use super::traits::{AnyWire, Contents, Inspector, Record, Struct, View, Wire};
use crate::Cursor;

impl<T: Struct> Wire for T {
    const SHAPE: Shape = Shape::Struct(T::FIELDS);
    const TYPE_INFO: &'static TypeInfo = T::INFO;

    #[inline]
    fn read(slot: &mut Option<Self>, input: Input<'_>, _: Dialect) -> RawInput {
        let Input::Map(map) = input else { return input.keep() };
        map.read_record(slot.insert(T::default()), T::INFO);
        // The struct has a `rest` of its own, so its parent has nothing to keep.
        None
    }

    #[inline]
    fn contents(&self) -> Contents<'_> {
        Contents::Record(self)
    }

    #[inline]
    fn inspect(&self, at: &Cursor<'_>, inspector: &mut dyn Inspector) {
        if at.is_root() || !self.rest().is_empty() {
            inspector.record(self, at);
        }
        let dialect = T::INFO.dialect;
        self.walk_fields(&mut FieldWalk { fields: T::FIELDS, dialect, at, inspector });
    }
}

/// Passes the fields of one struct on to an inspector. The derive calls it with each field's index.
pub struct FieldWalk<'a> {
    fields: &'static [Field],
    dialect: Dialect,
    at: &'a Cursor<'a>,
    inspector: &'a mut dyn Inspector,
}

impl FieldWalk<'_> {
    /// Visits a field that is set.
    #[inline(never)]
    pub(crate) fn set(&mut self, index: usize, value: &dyn AnyWire, view: View<'_>) {
        let field = &self.fields[index];
        self.inspector.field(field, self.dialect, value, view, &self.at.field(field.name));
    }

    /// Visits a field that is required and unset.
    #[cold]
    pub(crate) fn missing(&mut self, index: usize) {
        let field = &self.fields[index];
        self.inspector.missing_field(field, &self.at.field(field.name));
    }
}

impl dyn Record + '_ {
    /// Returns how strictly the struct is read.
    pub fn dialect(&self) -> Dialect {
        self.type_info().dialect
    }

    /// Returns whether upstream's struct has more fields than ours.
    pub fn is_partial(&self) -> bool {
        self.type_info().partial
    }

    /// Returns whether upstream fails on a key that is no field, rather than ignoring it.
    pub fn refuses_unknown_keys(&self) -> bool {
        let markers = self.type_info().markers;
        markers.iter().any(|marker| matches!(marker, SchemaMarker::RefusesUnknownKeys))
    }

    /// Returns the typed field at `index` of the table as JSON, or `None` if it is unset.
    pub fn field(&self, index: usize) -> Option<Value> {
        Some(to_json(&self.field_value(index)?))
    }
}
