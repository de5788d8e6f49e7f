//! Collects a mapping's entries, by kubectl's rules for keys and for `<<`.

use std::collections::HashMap;

use machine_api_types::text::go_float;

use crate::ReadErrorKind;
use crate::node::{Data, Entry, Node, SMALL};
use crate::scalar::not_json;
use crate::source::{Source, Span};

#[derive(Default)]
pub(crate) struct Mapping {
    entries: Vec<Entry>,
    /// For each entry, where its key was written in this mapping itself, rather than merged in.
    written: Vec<Option<Span>>,
    index: HashMap<String, usize>,
}

impl Mapping {
    pub(crate) fn insert(&mut self, key: String, key_span: Span, mut value: Node, source: &Source) {
        let found = self.find(&key);
        if let Some((at, first)) = found.and_then(|at| Some((at, self.written[at]?))) {
            // Published manifests do this, and with equal values nothing is lost.
            if self.entries[at].value.to_json() == value.to_json() {
                self.entries[at].repeated_at = Some(Box::new(key_span));
                return;
            }
            let fault = ReadErrorKind::DuplicateKey { first_line: source.line_of(first) };
            value = Node { span: key_span, data: Data::Fault(Box::new(fault)) };
        }
        let at = self.put(found, Entry::new(key, key_span, value));
        self.written[at].get_or_insert(key_span);
    }

    /// The value of a `<<` key. As in kubectl it overrides the keys above it, and of several
    /// mappings the first counts most.
    pub(crate) fn merge(&mut self, value: Node) {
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
            for entry in entries {
                self.put(self.find(&entry.key), entry);
            }
        }
    }

    pub(crate) fn finish(mut self) -> Data {
        if self.entries.len() > SMALL {
            self.entries.sort_unstable_by(|a, b| a.key.cmp(&b.key));
        }
        Data::Map(self.entries)
    }

    fn find(&self, key: &str) -> Option<usize> {
        let small = self.entries.iter().take(SMALL).position(|entry| entry.key == key);
        small.or_else(|| self.index.get(key).copied())
    }

    fn put(&mut self, found: Option<usize>, entry: Entry) -> usize {
        if let Some(at) = found {
            self.entries[at] = entry;
            return at;
        }
        let at = self.entries.len();
        if at >= SMALL {
            self.index.insert(entry.key.clone(), at);
        }
        self.entries.push(entry);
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
