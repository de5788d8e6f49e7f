//! Warns of the parts of an object that no step reads: unknown keys, values of the wrong type, and
//! fields that upstream ignores.

use serde_json::Value;

use super::trace::Location;
use crate::wire::{
    AnyWire, DecodeIssue, Dialect, Field, Inspector, Record, Shape, View, for_each_decode_issue,
};
use crate::{Cursor, Object, PathStep};

/// Reports each such part of `source` as dropped.
pub(super) fn warn_of_unread_fields(source: &Object, root: &Location<'_>) {
    source.inspect(&mut Unread(root));
}

/// Reports each label and annotation of `object` that is not a string.
///
/// A step between two versions copies those as they are. One that converts them cannot read them.
pub(super) fn warn_of_unread_metadata(object: &Value, root: &Location<'_>) {
    let metadata_at = root.field("metadata");
    for name in ["labels", "annotations"] {
        for (key, value) in object["metadata"][name].as_object().into_iter().flatten() {
            if !value.is_string() && !value.is_null() {
                metadata_at.field(name).key(key).warn_dropped("it must be a string");
            }
        }
    }
}

/// Visits every struct and field of an object. It holds the location of the object's root.
struct Unread<'a>(&'a Location<'a>);

impl Inspector for Unread<'_> {
    fn record(&mut self, record: &dyn Record, at: &Cursor<'_>) {
        for_each_decode_issue(record, at, &mut |at, issue| {
            let why = match (at.to_path().steps(), issue) {
                ([PathStep::Field(top), ..], _) if top == "metadata" || top == "status" => return,
                // A port's `profile` is read whatever its types, and its converter warns of it.
                (
                    [.., PathStep::Field(map), _],
                    DecodeIssue::WrongType { expected: Shape::Text, .. },
                ) if map == "profile" => return,
                (_, DecodeIssue::WrongType { expected, .. }) => format!("it must be {expected}"),
                (_, DecodeIssue::Unknown { .. }) => {
                    "it is not a field; validate the original".to_owned()
                }
                _ => return,
            };
            self.0.with_cursor(*at).warn_dropped(why);
        });
    }

    fn field(
        &mut self,
        field: &Field,
        _: Dialect,
        value: &dyn AnyWire,
        view: View<'_>,
        at: &Cursor<'_>,
    ) {
        if field.ignored && !view.is_zero() {
            self.0.with_cursor(*at).warn_dropped("it had none before either");
        }
        value.inspect_inside(at, self);
    }

    fn item(&mut self, item: &dyn AnyWire, at: &Cursor<'_>) {
        item.inspect_inside(at, self);
    }
}
