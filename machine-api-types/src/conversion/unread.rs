//! Reports the parts of a source that no step reads: unknown keys, values of the wrong type, and
//! fields that upstream ignores.

use super::trace::At;
use crate::wire::{DecodeIssue, Dialect, Field, Inspector, Record, Shape, Wire, for_each_oddity};
use crate::{Cursor, Object, PathStep};

pub(super) fn report(source: &Object, root: &At<'_>) {
    source.inspect(&mut Unread(root));
}

struct Unread<'a>(&'a At<'a>);

impl Inspector for Unread<'_> {
    fn record(&mut self, record: &dyn Record, at: &Cursor<'_>) {
        for_each_oddity(record, at, &mut |at, oddity| {
            let why = match (at.to_path().steps(), oddity) {
                ([PathStep::Field(top), ..], _) if top == "metadata" || top == "status" => return,
                // A free-form profile is read whatever its types, and reports on itself.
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
            self.0.elsewhere(*at).dropped(why);
        });
    }

    fn field<T: Wire>(&mut self, field: &Field, _: Dialect, value: Option<&T>, at: &Cursor<'_>) {
        let Some(value) = value else { return };
        if field.ignored && !value.as_view().is_zero() {
            self.0.elsewhere(*at).dropped("it had none before either");
        }
        value.inspect(at, self);
    }

    fn item<T: Wire>(&mut self, item: &T, at: &Cursor<'_>) {
        item.inspect(at, self);
    }
}
