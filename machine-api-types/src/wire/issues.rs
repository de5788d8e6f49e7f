//! Works out what is wrong with the input that a `Rest` kept.
//!
//! The decoder keeps input without saying why, which keeps it fast. Validation and conversion ask
//! here afterwards. Not all that is kept is an issue: a `null` is not, nor is `3.0` for an integer.

use machine_api_support::text::suggest;
use serde_json::{Map, Value};

use super::scalars::{parse_timestamp, scalar_as_text, whole_number};
use super::table::{Dialect, Field, Shape};
use super::traits::Record;
use crate::{Cursor, FieldPath};

/// Something in the input that was not decoded as it was written.
#[derive(Debug)]
pub enum DecodeIssue<'a> {
    /// The key is not one of the struct's fields.
    Unknown {
        /// The key.
        key: &'a str,
        /// The fields that the struct does have.
        fields: &'static [Field],
    },
    /// An unknown key beside a secret may be a part of that secret, which YAML split off because it
    /// had no quotes. The key is not given, and the path is that of the struct.
    PossibleSecretFragment,
    /// The key was read as a field whose name differs from it in case.
    KeyInOtherCase {
        /// The name of that field.
        field_name: &'static str,
    },
    /// The key has no effect, because another spelling of it is also there.
    ShadowedKey {
        /// The spelling that counts.
        effective_key: &'a str,
    },
    /// A number or boolean was read as a string.
    ReadAsText {
        /// That string, or `None` if it is a secret.
        text: Option<&'a str>,
    },
    /// The value could not be read at all.
    WrongType {
        /// What belongs there.
        expected: &'a Shape,
        /// What the input has there.
        found: &'a Value,
    },
}

/// A callback that receives each issue with its path.
type OnIssue<'a> = &'a mut dyn FnMut(&Cursor<'_>, DecodeIssue<'_>);

/// Calls `on_issue` for each issue in the `rest` of `record`, which is at the path `at`.
///
/// It does not look into the wire structs inside `record`, since each has a `rest` of its own.
pub fn for_each_decode_issue(record: &dyn Record, at: &Cursor<'_>, on_issue: OnIssue<'_>) {
    report_raw_fields(record, at, on_issue);
    report_unknown_keys(record, at, on_issue);
}

/// Returns whether `record` kept a value of the wrong type at `path`, or on the way to it.
///
/// Such a field looks unset, and a default for it would overwrite what the user wrote.
pub fn is_malformed(record: &dyn Record, path: &[&str]) -> bool {
    if record.rest().is_empty() {
        return false;
    }
    let path: FieldPath = path.iter().copied().collect();
    let mut malformed = false;
    for_each_decode_issue(record, &Cursor::ROOT, &mut |at, issue| {
        if matches!(issue, DecodeIssue::WrongType { .. }) && path.starts_with(&at.to_path()) {
            malformed = true;
        }
    });
    malformed
}

fn report_raw_fields(record: &dyn Record, at: &Cursor<'_>, on_issue: OnIssue<'_>) {
    let type_check = TypeCheck { dialect: record.dialect(), is_in_foreign_struct: false };
    for (index, raw_field) in record.rest().raw_fields() {
        let field = &record.fields()[*index];
        // An edit may have mended the input, so look at what would be encoded now.
        let Some(value) = raw_field.value_to_write(record.field(*index)) else { continue };

        type_check.check(&field.shape, &value, &at.field(field.name), on_issue);
        if raw_field.key != field.name {
            let issue = DecodeIssue::KeyInOtherCase { field_name: field.name };
            on_issue(&at.field(&raw_field.key), issue);
        }
        for key in raw_field.shadowed.keys() {
            on_issue(&at.field(key), DecodeIssue::ShadowedKey { effective_key: &raw_field.key });
        }
    }
}

fn report_unknown_keys(record: &dyn Record, at: &Cursor<'_>, on_issue: OnIssue<'_>) {
    let fields = record.fields();
    for (key, value) in record.rest().unknown_entries() {
        // In a partial struct, an unknown key is probably one of upstream's other fields.
        if record.is_partial() && !is_misspelt_or_misplaced(key, fields) {
            continue;
        }
        if may_be_secret_fragment(key, value, fields) {
            on_issue(at, DecodeIssue::PossibleSecretFragment);
        } else {
            on_issue(&at.field(key), DecodeIssue::Unknown { key, fields });
        }
    }
}

/// Returns the keys of a partial struct that have a value, and that no issue is reported for.
pub(crate) fn untyped_keys(record: &dyn Record) -> impl Iterator<Item = &str> {
    let fields = record.fields();
    let untyped = record.rest().unknown_entries().filter(move |(key, value)| {
        let is_empty = value.is_null() || value.as_object().is_some_and(Map::is_empty);
        record.is_partial()
            && !is_empty
            && !is_misspelt_or_misplaced(key, fields)
            && !may_be_secret_fragment(key, value, fields)
    });
    untyped.map(|(key, _)| key.as_str())
}

fn may_be_secret_fragment(key: &str, value: &Value, fields: &[Field]) -> bool {
    let has_secret = fields.iter().any(|field| matches!(field.shape, Shape::Secret));
    let is_one_word = key.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    has_secret && (value.is_null() || !is_one_word)
}

/// Returns whether `key` resembles one of `fields`, or belongs one level down in one of them.
fn is_misspelt_or_misplaced(key: &str, fields: &[Field]) -> bool {
    let similar_name = suggest(key, fields.iter().map(|field| field.name));
    similar_name.is_some() || fields.iter().any(|field| field.has_child(key))
}

/// Compares raw input with the shape that belongs in its place.
#[derive(Clone, Copy)]
struct TypeCheck {
    dialect: Dialect,
    /// Inside another crate's struct no `rest` is left, so nested structs are checked from here.
    is_in_foreign_struct: bool,
}

impl TypeCheck {
    fn check(self, expected: &Shape, found: &Value, at: &Cursor<'_>, on_issue: OnIssue<'_>) {
        if is_valid_scalar(expected, found) {
            return;
        }
        match (expected, found) {
            (Shape::Any, _) => {}
            (Shape::Text | Shape::Enum { .. }, _)
                if let Some(text) = scalar_as_text(found, self.dialect) =>
            {
                on_issue(at, DecodeIssue::ReadAsText { text: Some(&text) });
            }
            (Shape::Secret, _) if scalar_as_text(found, self.dialect).is_some() => {
                on_issue(at, DecodeIssue::ReadAsText { text: None });
            }
            (Shape::List(item_shape), Value::Array(items)) => {
                for (index, item) in items.iter().enumerate() {
                    self.check(item_shape, item, &at.index(index), on_issue);
                }
            }
            (Shape::Map(value_shape), Value::Object(entries)) => {
                for (key, value) in entries {
                    self.check(value_shape, value, &at.key(key), on_issue);
                }
            }
            (Shape::FreeFields(value_shape), Value::Object(entries)) => {
                for (key, value) in entries {
                    self.check(value_shape, value, &at.field(key), on_issue);
                }
            }
            // A wire struct reports from its own `rest`.
            (Shape::Struct(_), Value::Object(_)) if !self.is_in_foreign_struct => {}
            (Shape::Struct(fields) | Shape::Foreign(fields), Value::Object(entries)) => {
                check_foreign_struct(fields, entries, at, on_issue);
            }
            _ => on_issue(at, DecodeIssue::WrongType { expected, found }),
        }
    }
}

/// Checks the input of another crate's struct, or of a struct inside one.
fn check_foreign_struct(
    fields: &'static [Field],
    entries: &Map<String, Value>,
    at: &Cursor<'_>,
    on_issue: OnIssue<'_>,
) {
    let type_check = TypeCheck { dialect: Dialect::Strict, is_in_foreign_struct: true };
    for (key, value) in entries {
        match fields.iter().find(|field| field.name == key) {
            Some(field) => type_check.check(&field.shape, value, &at.field(key), on_issue),
            None => on_issue(&at.field(key), DecodeIssue::Unknown { key, fields }),
        }
    }
}

/// Returns whether `found` is `null`, which is valid anywhere, or a scalar of the expected shape.
fn is_valid_scalar(expected: &Shape, found: &Value) -> bool {
    if found.is_null() {
        return true;
    }
    match expected {
        Shape::Boolean => found.is_boolean(),
        Shape::Text | Shape::Secret | Shape::Enum { .. } => found.is_string(),
        Shape::IntegerOrText => found.is_string() || whole_number(found).is_some(),
        Shape::Quantity => match found {
            Value::String(text) => text.parse::<crate::scalar::Quantity>().is_ok(),
            _ => found.is_number(),
        },
        Shape::Integer(range) => whole_number(found).is_some_and(|number| range.contains(&number)),
        Shape::Time => found.as_str().and_then(parse_timestamp).is_some(),
        _ => false,
    }
}
