//! The text of one document, before it is parsed.

use std::fmt;
use std::sync::Arc;

use machine_api_types::FieldPath;

use crate::limits::MAX_OBJECTS;
use crate::node::{Data, Entry, Node, sort_if_large};
use crate::parse::parse;
use crate::source::{Source, Span};
use crate::{Document, ReadError, ReadErrorKind};

/// The most memory for the warnings of all objects in one document, each of which has a path.
const MAX_WARNING_BYTES: usize = 4 << 20;
/// Longer than any real `apiVersion` and `kind` together. A list's items each get a copy of them.
const MAX_TYPE_BYTES: usize = 400;

/// One document of a stream as [`Reader::unparsed`](crate::Reader::unparsed) gives it, to be parsed
/// on any thread.
pub struct Unparsed(pub(crate) Result<Source, ReadError>);

type Documents = Vec<Result<Document, ReadError>>;

impl Unparsed {
    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.0.as_ref().map_or(0, |source| source.text.len())
    }

    /// Its objects: none if it is empty, and several for a `List`. Their indexes count from 0.
    pub fn parse(self) -> Vec<Result<Document, ReadError>> {
        self.parse_from(0)
    }

    pub(crate) fn parse_from(self, first_index: usize) -> Documents {
        let mut all = match self.0 {
            Ok(source) => documents_in(&Arc::new(source), first_index),
            Err(error) => vec![Err(error)],
        };
        for (index, result) in (first_index..).zip(&mut all) {
            if let Err(error) = result {
                error.0.index = index;
            }
        }
        all
    }
}

/// Leaves out the text, since the document may be a Secret.
impl fmt::Debug for Unparsed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Unparsed").field("size", &self.size()).finish_non_exhaustive()
    }
}

fn documents_in(source: &Arc<Source>, first_index: usize) -> Documents {
    let mut objects = Vec::new();
    for root in parse(source) {
        match root {
            Ok(root) => push_objects(root, &mut objects),
            Err(error) => objects.push(Err(error)),
        }
    }
    if objects.len() > MAX_OBJECTS {
        let (kind, start) = (ReadErrorKind::TooManyObjects, source.locate_fault(Span::default()));
        return vec![Err(ReadError::new(kind, start, FieldPath::default()))];
    }
    let mut warning_bytes = MAX_WARNING_BYTES;
    let indexed = (first_index..).zip(objects);
    indexed
        .map(|(index, root)| Document::new(source.clone(), root?, index, &mut warning_bytes))
        .collect()
}

/// Stops once there are more than [`MAX_OBJECTS`].
fn push_objects(mut root: Node, objects: &mut Vec<Result<Node, ReadError>>) {
    if objects.len() > MAX_OBJECTS || matches!(root.data, Data::Null) {
        return;
    }
    let Some(list) = List::take_from(&mut root) else {
        objects.push(Ok(root));
        return;
    };
    for mut item in list.items {
        if !list.item_kind.is_empty() && objects.len() <= MAX_OBJECTS {
            add_missing_type(&mut item, &list.api_version, &list.item_kind);
        }
        push_objects(item, objects);
    }
}

/// A `List`, or a `MachineList` or the like, whose items need not repeat their type.
struct List {
    api_version: String,
    /// Empty for a plain `List`.
    item_kind: String,
    items: Vec<Node>,
}

impl List {
    fn take_from(root: &mut Node) -> Option<Self> {
        let item_kind = root.text("kind")?.strip_suffix("List")?.to_owned();
        let api_version = root.text("apiVersion").unwrap_or_default().to_owned();
        if api_version.len() + item_kind.len() > MAX_TYPE_BYTES {
            return None;
        }
        let Data::Map(entries) = &mut root.data else { return None };
        let items = match &mut entries.iter_mut().find(|entry| entry.key == "items")?.value.data {
            Data::List(items) => std::mem::take(items),
            Data::Null => Vec::new(),
            _ => return None,
        };
        Some(Self { api_version, item_kind, items })
    }
}

fn add_missing_type(item: &mut Node, api_version: &str, kind: &str) {
    if item.get("kind").is_some() || item.get("apiVersion").is_some() {
        return;
    }
    let span = item.span;
    let Data::Map(entries) = &mut item.data else { return };
    entries.reserve_exact(2);
    for (key, text) in [("apiVersion", api_version), ("kind", kind)] {
        let value = Node { span, data: Data::Text(text.to_owned()) };
        entries.push(Entry::new(key.to_owned(), span, value));
    }
    sort_if_large(entries);
}
