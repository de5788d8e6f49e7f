//! Stores the input that a struct's typed fields cannot hold, and applies later edits to it.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::{Map, Value};

/// The part of a struct's input that its typed fields do not hold exactly.
///
/// It is usually empty, and then it is one null pointer and allocates nothing.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Rest(Option<Box<Contents>>);

#[derive(Clone, Default, PartialEq, Eq)]
struct Contents {
    /// The entries whose key is not a field of the struct.
    unknown: BTreeMap<String, Value>,
    /// The fields that were not decoded exactly, each with its index in the field table, in the
    /// order of those indexes. There is seldom more than one, for which a map would be costly.
    fields: Vec<(usize, RawField)>,
}

/// The input of a known field that was not written the way we would write it.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct RawField {
    /// The key as it was spelt.
    pub(super) key: String,
    /// The value as it was written.
    pub(super) raw: Value,
    /// What the typed field held just after decoding. If it differs later, it has been edited.
    pub(super) decoded: Option<Value>,
    /// The entries under other spellings of the key, which have no effect.
    pub(super) shadowed: BTreeMap<String, Value>,
}

impl Rest {
    /// Returns whether the typed fields hold all of the input.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Returns the entries whose key is not a field of the struct.
    pub(super) fn unknown_entries(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.0.iter().flat_map(|contents| &contents.unknown)
    }

    /// Returns the input of the field at `index`, if it was not decoded exactly.
    pub(super) fn raw_field(&self, index: usize) -> Option<&RawField> {
        self.raw_fields().iter().find(|(at, _)| *at == index).map(|(_, field)| field)
    }

    /// Returns each field that was not decoded exactly, with its index.
    pub(super) fn raw_fields(&self) -> &[(usize, RawField)] {
        self.0.as_ref().map_or(&[], |contents| &contents.fields)
    }

    pub(super) fn insert_unknown(&mut self, key: String, value: Value) {
        self.0.get_or_insert_default().unknown.insert(key, value);
    }

    pub(super) fn insert_raw_field(&mut self, index: usize, field: RawField) {
        self.remove_raw_field(index);
        let fields = &mut self.0.get_or_insert_default().fields;
        fields.insert(fields.partition_point(|(at, _)| *at < index), (index, field));
    }

    pub(super) fn remove_raw_field(&mut self, index: usize) -> Option<RawField> {
        let fields = &mut self.0.as_mut()?.fields;
        let position = fields.iter().position(|(at, _)| *at == index)?;
        Some(fields.remove(position).1)
    }

    /// Removes and returns the unknown entries whose key is `name` in another case.
    pub(super) fn remove_other_spellings(&mut self, name: &str) -> BTreeMap<String, Value> {
        let Some(contents) = &mut self.0 else { return BTreeMap::new() };
        contents.unknown.extract_if(.., |key, _| key.eq_ignore_ascii_case(name)).collect()
    }
}

/// Shows only the keys, because the value of an unknown field may be a secret.
impl fmt::Debug for Rest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut keys = f.debug_set();
        if let Some(contents) = &self.0 {
            keys.entries(contents.fields.iter().map(|(_, field)| &field.key));
            keys.entries(contents.unknown.keys());
        }
        keys.finish()
    }
}

impl RawField {
    /// Returns the value to encode, given what the typed field holds now.
    ///
    /// That is the raw input, changed only where the field was edited. It is `None` if the edit
    /// cleared the field.
    pub(super) fn value_to_write(&self, current: Option<Value>) -> Option<Value> {
        if current == self.decoded {
            return Some(self.raw.clone());
        }
        let current = current?;
        Some(match &self.decoded {
            Some(decoded) => apply_edit(&self.raw, decoded, current),
            // Metadata that holds nothing but nulls and unknown keys decodes as absent.
            None if self.raw.is_object() => apply_edit(&self.raw, &Map::new().into(), current),
            None => current,
        })
    }
}

/// Returns `raw` with the change from `decoded` to `current` made in it.
///
/// Say that the labels `{"a": 1}` were decoded as `{"a": ""}`, since a label must be a string, and
/// are now `{"a": "", "b": "x"}`. The result is `{"a": 1, "b": "x"}`.
fn apply_edit(raw: &Value, decoded: &Value, current: Value) -> Value {
    if *decoded == current {
        return raw.clone();
    }
    match (raw, decoded, current) {
        (Value::Object(raw), Value::Object(decoded), Value::Object(current)) => {
            Value::Object(apply_edit_to_mapping(raw, decoded, current))
        }
        (Value::Array(raw), Value::Array(decoded), Value::Array(current)) => {
            Value::Array(apply_edit_to_list(raw, decoded, current))
        }
        (_, _, current) => current,
    }
}

/// Keeps the keys of `raw` that decoding left out, and drops only those that the edit removed.
fn apply_edit_to_mapping(
    raw: &Map<String, Value>,
    decoded: &Map<String, Value>,
    current: Map<String, Value>,
) -> Map<String, Value> {
    let was_removed = |key: &String| decoded.contains_key(key) && !current.contains_key(key);
    let mut edited = raw.clone();
    edited.retain(|key, _| !was_removed(key));

    for (key, value) in current {
        let value = match (raw.get(&key), decoded.get(&key)) {
            (Some(raw), Some(decoded)) => apply_edit(raw, decoded, value),
            _ => value,
        };
        edited.insert(key, value);
    }
    edited
}

/// Matches items by content rather than by index, so that a moved item keeps its raw input.
fn apply_edit_to_list(raw: &[Value], decoded: &[Value], mut current: Vec<Value>) -> Vec<Value> {
    let mut inexact_indexes: Vec<usize> =
        (0..raw.len().min(decoded.len())).filter(|&index| raw[index] != decoded[index]).collect();

    for item in &mut current {
        if let Some(found) = inexact_indexes.iter().position(|&index| decoded[index] == *item) {
            // Each raw item is used once, even if several items decoded to the same value.
            let index = inexact_indexes.remove(found);
            *item = raw[index].clone();
        }
    }
    current
}
