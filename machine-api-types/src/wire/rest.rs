//! What a struct's typed fields cannot hold.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::{Map, Value};

/// The part of a decoded struct that its fields do not hold. Usually empty, and then free.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Rest(Option<Box<Kept>>);

#[derive(Clone, Default, PartialEq, Eq)]
struct Kept {
    unknown: BTreeMap<String, Value>,
    fields: BTreeMap<usize, KeptField>,
}

/// A known field that was not written the way that we would write it.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct KeptField {
    /// The key as it was spelt.
    pub(super) key: String,
    /// The value as it was written.
    pub(super) raw: Value,
    /// What the typed field took from it. Comparing with this shows a later edit.
    pub(super) read: Option<Value>,
    /// Other spellings of the key, which have no effect.
    pub(super) shadowed: BTreeMap<String, Value>,
}

impl Rest {
    /// Whether the typed fields hold everything.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(super) fn unknown(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.0.iter().flat_map(|kept| &kept.unknown)
    }

    pub(super) fn field(&self, index: usize) -> Option<&KeptField> {
        self.0.as_ref()?.fields.get(&index)
    }

    pub(super) fn keep_unknown(&mut self, key: String, value: Value) {
        self.0.get_or_insert_default().unknown.insert(key, value);
    }

    pub(super) fn keep_field(&mut self, index: usize, field: KeptField) {
        self.0.get_or_insert_default().fields.insert(index, field);
    }

    pub(super) fn take_field(&mut self, index: usize) -> Option<KeptField> {
        self.0.as_mut()?.fields.remove(&index)
    }

    pub(super) fn take_other_spellings(&mut self, name: &str) -> BTreeMap<String, Value> {
        let Some(kept) = &mut self.0 else { return BTreeMap::new() };
        kept.unknown.extract_if(.., |key, _| key.eq_ignore_ascii_case(name)).collect()
    }
}

/// Shows keys alone: nothing says that an unknown field is not a secret.
impl fmt::Debug for Rest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields = self.0.iter().flat_map(|kept| kept.fields.values()).map(|field| &field.key);
        f.debug_set().entries(fields).entries(self.unknown().map(|(key, _)| key)).finish()
    }
}

impl KeptField {
    /// What to write, given the typed field's value `now`: the input, changed only where the field
    /// was edited.
    pub(super) fn on_the_wire(&self, now: Option<Value>) -> Option<Value> {
        if now == self.read {
            return Some(self.raw.clone());
        }
        Some(match &self.read {
            Some(read) => replay_edit(&self.raw, read, now?),
            // Metadata that holds nothing but nulls and unknown keys reads as absent.
            None if self.raw.is_object() => replay_edit(&self.raw, &Map::new().into(), now?),
            None => now?,
        })
    }
}

/// Makes the change from `read` to `now` in `raw`.
fn replay_edit(raw: &Value, read: &Value, now: Value) -> Value {
    if *read == now {
        return raw.clone();
    }
    match (raw, read, now) {
        (Value::Object(raw), Value::Object(read), Value::Object(now)) => {
            let mut edited = raw.clone();
            edited.retain(|key, _| now.contains_key(key) || !read.contains_key(key));
            for (key, value) in now {
                let value = match raw.get(&key).zip(read.get(&key)) {
                    Some((raw, read)) => replay_edit(raw, read, value),
                    None => value,
                };
                edited.insert(key, value);
            }
            Value::Object(edited)
        }
        // Items are matched by content, so that a moved item keeps its own spelling.
        (Value::Array(raw), Value::Array(read), Value::Array(now)) => {
            let mut respelt: Vec<_> = raw.iter().zip(read).filter(|(a, b)| a != b).collect();
            let as_written = |item| match respelt.iter().position(|(_, read)| **read == item) {
                Some(found) => respelt.remove(found).0.clone(),
                None => item,
            };
            now.into_iter().map(as_written).collect()
        }
        (.., now) => now,
    }
}
