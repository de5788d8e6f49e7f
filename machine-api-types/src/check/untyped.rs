//! Finds the parts of an object that we have no type for, and so cannot check.

use crate::wire::{AnyWire, Dialect, Field, Inspector, Record, View, untyped_keys};
use crate::{Cursor, FieldPath, Object};

/// Returns the keys that are set in the structs of which we type only a part.
pub fn untyped_fields(object: &Object) -> Vec<FieldPath> {
    let mut collector = Collector(Vec::new());
    object.inspect(&mut collector);
    collector.0
}

struct Collector(Vec<FieldPath>);

impl Inspector for Collector {
    fn record(&mut self, record: &dyn Record, at: &Cursor<'_>) {
        self.0.extend(untyped_keys(record).map(|key| at.field(key).to_path()));
    }

    fn field(&mut self, _: &Field, _: Dialect, value: &dyn AnyWire, _: View<'_>, at: &Cursor<'_>) {
        value.inspect_inside(at, self);
    }

    fn item(&mut self, item: &dyn AnyWire, at: &Cursor<'_>) {
        item.inspect_inside(at, self);
    }
}
