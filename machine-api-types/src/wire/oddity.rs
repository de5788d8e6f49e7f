//! Names what a `Rest` kept, for validation.

use std::fmt;

use machine_api_support::text::suggest;
use serde_json::Value;

use super::scalars::{scalar_as_text, timestamp, whole_number};
use super::{Dialect, Field, Record, Shape};
use crate::path::Cursor;

/// Something in the input that its field does not hold as it was written.
#[derive(Debug)]
pub enum DecodeIssue<'a> {
    /// A key that is none of the struct's fields.
    Unknown {
        /// The key.
        key: &'a str,
        /// The fields that the struct does have.
        fields: &'static [Field],
    },
    /// Text beside a secret that was read as a key, and may be a part of that secret.
    Stray,
    /// A key that is read as this field, though its case differs.
    Respelt(&'static str),
    /// A key that has no effect beside this other spelling of it.
    Shadowed(&'a str),
    /// A number or boolean that is read as this string, which is left out if it is secret.
    ReadAsText(Option<&'a str>),
    /// A value that cannot be read.
    WrongType {
        /// What belongs there.
        expected: &'a Shape,
        /// What stands there.
        found: &'a Value,
    },
}

type Sink<'a> = &'a mut dyn FnMut(&Cursor<'_>, DecodeIssue<'_>);

/// Reports what `record` itself kept; the structs inside it keep their own.
pub fn for_each_oddity(record: &dyn Record, at: &Cursor<'_>, sink: Sink<'_>) {
    let fields = record.fields();
    for (index, field) in fields.iter().enumerate() {
        let Some(kept) = record.rest().field(index) else { continue };
        let Some(value) = kept.on_the_wire(record.field(index)) else {
            continue;
        };
        Audit { dialect: record.dialect(), enter_structs: false }.check(
            &field.shape,
            &value,
            &at.field(field.name),
            sink,
        );
        if kept.key != field.name {
            sink(&at.field(&kept.key), DecodeIssue::Respelt(field.name));
        }
        for key in kept.shadowed.keys() {
            sink(&at.field(key), DecodeIssue::Shadowed(&kept.key));
        }
    }
    let holds_secret = fields.iter().any(|field| matches!(field.shape, Shape::Secret));
    for (key, value) in record.rest().unknown() {
        if record.is_partial() && !is_near_a_field(key, fields) {
            continue;
        }
        let is_word = key.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        if holds_secret && (value.is_null() || !is_word) {
            sink(at, DecodeIssue::Stray);
        } else {
            sink(&at.field(key), DecodeIssue::Unknown { key, fields });
        }
    }
}

/// Whether `key` looks like one of `fields`, or is a field of one of them.
fn is_near_a_field(key: &str, fields: &[Field]) -> bool {
    suggest(key, fields.iter().map(|field| field.name)).is_some()
        || fields.iter().any(|field| field.holds(key))
}

/// Whether `record` kept a value of the wrong type at `path` or on the way to it. Its field then
/// looks unset, and a default would overwrite what the user wrote.
pub fn is_malformed(record: &dyn Record, path: &[&str]) -> bool {
    if record.rest().is_empty() {
        return false;
    }
    let path: crate::FieldPath = path.iter().copied().collect();
    let mut malformed = false;
    for_each_oddity(record, &Cursor::ROOT, &mut |at, oddity| {
        malformed |=
            matches!(oddity, DecodeIssue::WrongType { .. }) && path.starts_with(&at.to_path());
    });
    malformed
}

#[derive(Clone, Copy)]
struct Audit {
    dialect: Dialect,
    enter_structs: bool,
}

impl Audit {
    fn check(self, expected: &Shape, found: &Value, at: &Cursor<'_>, sink: Sink<'_>) {
        match (expected, found) {
            (Shape::Any, _)
            | (_, Value::Null)
            | (Shape::Boolean, Value::Bool(_))
            | (
                Shape::Text | Shape::Secret | Shape::Enum { .. } | Shape::IntegerOrText,
                Value::String(_),
            ) => {}
            (Shape::IntegerOrText, _) if whole_number(found).is_some() => {}
            (Shape::Time, Value::String(text)) if timestamp(text).is_some() => {}
            (Shape::Integer(fits), _) if whole_number(found).is_some_and(|n| fits.contains(&n)) => {
            }
            (Shape::Text | Shape::Secret | Shape::Enum { .. }, _)
                if let Some(text) = scalar_as_text(found, self.dialect) =>
            {
                sink(
                    at,
                    DecodeIssue::ReadAsText((!matches!(expected, Shape::Secret)).then_some(&text)),
                );
            }
            (Shape::List(shape), Value::Array(items)) => {
                for (index, item) in items.iter().enumerate() {
                    self.check(shape, item, &at.index(index), sink);
                }
            }
            (Shape::Map(shape), Value::Object(items)) => {
                for (key, item) in items {
                    self.check(shape, item, &at.key(key), sink);
                }
            }
            (Shape::FreeFields(shape), Value::Object(items)) => {
                for (key, item) in items {
                    self.check(shape, item, &at.field(key), sink);
                }
            }
            (Shape::Struct(_), Value::Object(_)) if !self.enter_structs => {}
            (Shape::Struct(fields) | Shape::Foreign(fields), Value::Object(entries)) => {
                let inside = Self { dialect: Dialect::Strict, enter_structs: true };
                for (key, value) in entries {
                    match fields.iter().find(|field| field.name == key) {
                        Some(field) => inside.check(&field.shape, value, &at.field(key), sink),
                        None => sink(&at.field(key), DecodeIssue::Unknown { key, fields }),
                    }
                }
            }
            _ => sink(at, DecodeIssue::WrongType { expected, found }),
        }
    }
}

/// What to call the shape after "expected".
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text | Self::Secret | Self::Enum { .. } => "a string",
            Self::Integer(_) => "a whole number",
            Self::IntegerOrText => "a whole number or a string",
            Self::Boolean => "true or false",
            Self::Time => "a time such as 2026-01-31T12:00:00Z",
            Self::List(_) => "a list",
            Self::Map(_) | Self::FreeFields(_) | Self::Struct(_) | Self::Foreign(_) => "a mapping",
            Self::Any => "any value",
        })
    }
}
