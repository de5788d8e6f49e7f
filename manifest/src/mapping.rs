//! Collects a mapping's entries, by kubectl's rules for keys and for `<<`.

use std::collections::HashMap;
use std::hash::BuildHasher;

use machine_api_support::text::go_float;

use crate::error::ReadErrorKind;
use crate::node::{Data, Entry, MAX_UNSORTED_ENTRIES, Node, push, sort_if_large};
use crate::scalar::not_json;
use crate::source::{Source, Span};

/// Builds one mapping, entry by entry.
#[derive(Default)]
pub(crate) struct MappingBuilder {
    entries: Vec<Entry>,
    /// For each entry, the line on which its key was written in this mapping itself. It is `None`
    /// for an entry that only `<<` has set.
    key_lines: Vec<Option<u32>>,
    /// The positions of the entries after the first few. It is keyed by a hash of the entry's key,
    /// which spares a copy of that key. A key whose hash is taken gets the next free number.
    index: HashMap<u32, u32>,
}

impl MappingBuilder {
    /// Adds a key that is written in this mapping. If the key was already written with another
    /// value, the entry becomes invalid.
    pub(crate) fn insert(&mut self, key: String, key_span: Span, mut value: Node, source: &Source) {
        let existing = self.position_of(&key);
        if let Some(position) = existing
            && let Some(line) = self.key_lines[position]
        {
            let entry = &mut self.entries[position];
            // Published manifests do this, and with equal values nothing is lost.
            if entry.value.has_same_data(&value) {
                entry.repeated_at = Some(Box::new(key_span));
                return;
            }
            let error = ReadErrorKind::DuplicateKey { first_line: source.stream_line(line) };
            value = Node { span: key_span, data: Data::Invalid(Box::new(error)) };
        }
        let position = self.replace_or_push(existing, Entry::new(key, key_span, value));
        self.key_lines[position].get_or_insert(key_span.line);
    }

    /// Merges in the value of a `<<` key, and returns how many entries that value had.
    ///
    /// As in kubectl, it overrides the keys above it, and of several mappings the first wins.
    pub(crate) fn merge(&mut self, value: Node) -> usize {
        let mappings = match value.data {
            Data::List(items) => items,
            _ => vec![value],
        };
        let mut count = 0;
        for Node { span, data } in mappings.into_iter().rev() {
            let entries = match data {
                Data::Map(entries) => entries,
                _ => {
                    let data = not_json("`<<` takes a mapping, or a list of mappings");
                    vec![Entry::new("<<".to_owned(), span, Node { span, data })]
                }
            };
            count += entries.len();
            for entry in entries {
                let existing = self.position_of(&entry.key);
                self.replace_or_push(existing, entry);
            }
        }
        count
    }

    pub(crate) fn finish(mut self) -> Data {
        sort_if_large(&mut self.entries);
        Data::Map(self.entries)
    }

    fn position_of(&self, key: &str) -> Option<usize> {
        let mut unindexed = self.entries.iter().take(MAX_UNSORTED_ENTRIES);
        if let Some(position) = unindexed.position(|entry| entry.key == key) {
            return Some(position);
        }
        if self.index.is_empty() {
            return None;
        }
        let position = self.index.get(&self.slot_of(key))?;
        Some(*position as usize)
    }

    /// Returns the number under which the index has this key, or would have it.
    fn slot_of(&self, key: &str) -> u32 {
        let mut slot = self.index.hasher().hash_one(key) as u32;
        while let Some(&position) = self.index.get(&slot)
            && self.entries[position as usize].key != key
        {
            slot = slot.wrapping_add(1);
        }
        slot
    }

    /// Stores `entry` at the position `existing`, or else at the end. Returns its position.
    fn replace_or_push(&mut self, existing: Option<usize>, entry: Entry) -> usize {
        if let Some(position) = existing {
            self.entries[position] = entry;
            return position;
        }
        let position = self.entries.len();
        if position >= MAX_UNSORTED_ENTRIES {
            self.index.insert(self.slot_of(&entry.key), position as u32);
        }
        push(&mut self.entries, entry);
        self.key_lines.push(None);
        position
    }
}

/// Returns the string that a YAML key becomes in JSON, or `None` if JSON cannot have that key.
pub(crate) fn key_text(key: Data) -> Option<String> {
    match key {
        Data::String(text) => Some(text),
        Data::Bool(value) => Some(value.to_string()),
        Data::Number(number) if number.is_f64() => number.as_f64().map(go_float),
        Data::Number(number) => Some(number.to_string()),
        _ => None,
    }
}
