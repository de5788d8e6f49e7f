//! Makes every struct with `#[derive(Wire)]` a wire type.

use serde_json::Value;

use super::encode::to_json;
use super::input::{Input, RawInput};
use super::markers::SchemaMarker;
use super::table::{Dialect, Shape, TypeInfo};
use super::traits::{Contents, Inspector, Record, Struct, Wire};
use crate::Cursor;

impl<T: Struct> Wire for T {
    const SHAPE: Shape = Shape::Struct(T::FIELDS);
    const TYPE_INFO: &'static TypeInfo = T::INFO;

    fn read(slot: &mut Option<Self>, input: Input<'_>, _: Dialect) -> RawInput {
        let Input::Map(map) = input else { return input.keep() };
        map.read_record(slot.insert(T::default()));
        // The struct has a `rest` of its own, so its parent has nothing to keep.
        None
    }

    fn contents(&self) -> Contents<'_> {
        Contents::Record(self)
    }

    fn inspect(&self, at: &Cursor<'_>, inspector: &mut dyn Inspector) {
        inspect_struct(self, at, inspector);
    }
}

fn inspect_struct(record: &dyn Record, at: &Cursor<'_>, inspector: &mut dyn Inspector) {
    inspector.record(record, at);
    let dialect = record.dialect();
    for (index, field) in record.fields().iter().enumerate() {
        if let Some(value) = record.field_value(index) {
            inspector.field(field, dialect, value, &at.field(field.name));
        } else if field.required {
            inspector.missing_field(field, &at.field(field.name));
        }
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
