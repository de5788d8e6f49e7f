//! Collects a mapping's entries, by kubectl's rules for keys and for `<<`.

use std::collections::HashMap;
use std::hash::BuildHasher;

use machine_api_support::text::go_float;

use crate::ReadErrorKind;
use crate::node::{Data, Entry, Node, SMALL, push, sort_if_large};
use crate::scalar::not_json;
use crate::source::{Source, Span};

#[derive(Default)]
pub(crate) struct Mapping {
    entries: Vec<Entry>,
    /// For each entry, the line on which its key was written in this mapping itself, rather than
    /// merged in.
    written: Vec<Option<u32>>,
    /// The positions of the entries after the first few, by a hash of the key, which spares a copy
    /// of it. A key whose hash is taken has the next free number.
    index: HashMap<u32, u32>,
}

impl Mapping {
    pub(crate) fn insert(&mut self, key: String, key_span: Span, mut value: Node, source: &Source) {
        let found = self.find(&key);
        if let Some((at, first)) = found.and_then(|at| Some((at, self.written[at]?))) {
            // Published manifests do this, and with equal values nothing is lost.
            if self.entries[at].value.has_same_data(&value) {
                self.entries[at].repeated_at = Some(Box::new(key_span));
                return;
            }
            let fault = ReadErrorKind::DuplicateKey { first_line: source.line_of(first) };
            value = Node { span: key_span, data: Data::Fault(Box::new(fault)) };
        }
        let at = self.put(found, Entry::new(key, key_span, value));
        self.written[at].get_or_insert(key_span.line);
    }

    /// The value of a `<<` key. As in kubectl it overrides the keys above it, and of several
    /// mappings the first counts most. Returns the number of entries that it took in.
    pub(crate) fn merge(&mut self, value: Node) -> usize {
        let mut merged = 0;
        let sources = match value.data {
            Data::List(items) => items,
            _ => vec![value],
        };
        for Node { span, data } in sources.into_iter().rev() {
            let entries = match data {
                Data::Map(entries) => entries,
                _ => {
                    let data = not_json("`<<` takes a mapping, or a list of mappings");
                    vec![Entry::new("<<".to_owned(), span, Node { span, data })]
                }
            };
            merged += entries.len();
            for entry in entries {
                self.put(self.find(&entry.key), entry);
            }
        }
        merged
    }

    pub(crate) fn finish(mut self) -> Data {
        sort_if_large(&mut self.entries);
        Data::Map(self.entries)
    }

    fn find(&self, key: &str) -> Option<usize> {
        let small = self.entries.iter().take(SMALL).position(|entry| entry.key == key);
        if small.is_some() || self.index.is_empty() {
            return small;
        }
        self.index.get(&self.slot_of(key)).map(|at| *at as usize)
    }

    /// The number under which the index has this key, or would have it.
    fn slot_of(&self, key: &str) -> u32 {
        let mut slot = self.index.hasher().hash_one(key) as u32;
        while self.index.get(&slot).is_some_and(|at| self.entries[*at as usize].key != key) {
            slot = slot.wrapping_add(1);
        }
        slot
    }

    fn put(&mut self, found: Option<usize>, entry: Entry) -> usize {
        if let Some(at) = found {
            self.entries[at] = entry;
            return at;
        }
        let at = self.entries.len();
        if at >= SMALL {
            self.index.insert(self.slot_of(&entry.key), at as u32);
        }
        push(&mut self.entries, entry);
        self.written.push(None);
        at
    }
}

/// The string that a key becomes in JSON.
pub(crate) fn key_text(key: Data) -> Option<String> {
    match key {
        Data::Text(text) => Some(text),
        Data::Bool(value) => Some(value.to_string()),
        Data::Number(number) if number.is_f64() => number.as_f64().map(go_float),
        Data::Number(number) => Some(number.to_string()),
        _ => None,
    }
}
