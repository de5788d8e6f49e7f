//! Parses the text of one document into its objects, and unpacks each `List`.

use std::fmt;
use std::sync::Arc;

use machine_api_types::FieldPath;

use crate::document::Document;
use crate::error::{ReadError, ReadErrorKind};
use crate::limits::MAX_OBJECTS;
use crate::node::{Data, Entry, Node, sort_if_large};
use crate::parse::parse;
use crate::source::{Source, Span};

/// The most memory for the warnings of all objects in one document, each of which has a path.
const MAX_WARNING_BYTES: usize = 4 << 20;
/// The most bytes in a list's `apiVersion` and `kind` together, since each of its items gets a copy
/// of them. No real type is this long.
const MAX_TYPE_BYTES: usize = 400;

/// Holds the text of one document, which can be parsed on any thread.
///
/// [`Reader::unparsed`](crate::Reader::unparsed) returns these.
pub struct Unparsed(pub(crate) Result<Source, ReadError>);

type Documents = Vec<Result<Document, ReadError>>;

impl Unparsed {
    /// Returns the size of the text in bytes.
    pub fn size(&self) -> usize {
        self.0.as_ref().map_or(0, |source| source.text.len())
    }

    /// Parses the text into its objects: none if it is empty, and several for a `List`. Their
    /// indexes count from 0.
    pub fn parse(self) -> Vec<Result<Document, ReadError>> {
        self.parse_from(0)
    }

    /// Parses the text, and numbers its objects from `first_index`.
    pub(crate) fn parse_from(self, first_index: usize) -> Documents {
        let mut documents = match self.0 {
            Ok(source) => documents_in(&Arc::new(source), first_index),
            Err(error) => vec![Err(error)],
        };
        for (index, result) in (first_index..).zip(&mut documents) {
            if let Err(error) = result {
                error.0.index = index;
            }
        }
        documents
    }
}

/// Leaves out the text, since the document may be a Secret.
impl fmt::Debug for Unparsed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Unparsed").field("size", &self.size()).finish_non_exhaustive()
    }
}

pub(crate) fn documents_in(source: &Arc<Source>, first_index: usize) -> Documents {
    let mut objects = Vec::new();
    for root in parse(source) {
        match root {
            Ok(root) => push_objects(root, &mut objects),
            Err(error) => objects.push(Err(error)),
        }
    }
    if objects.len() > MAX_OBJECTS {
        let start = source.locate_error(Span::default());
        let error = ReadError::new(ReadErrorKind::TooManyObjects, start, FieldPath::default());
        return vec![Err(error)];
    }
    let mut warning_budget = MAX_WARNING_BYTES;
    (first_index..)
        .zip(objects)
        .map(|(index, root)| Document::new(source.clone(), root?, index, &mut warning_budget))
        .collect()
}

/// Adds `root` to `objects`, or its items if it is a list. It stops once there are more than
/// [`MAX_OBJECTS`].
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

/// Holds a `List`, or a `MachineList` or the like, whose items need not repeat their type.
struct List {
    api_version: String,
    /// The kind of the items, which is empty for a plain `List`.
    item_kind: String,
    items: Vec<Node>,
}

impl List {
    /// Moves the items out of `root`, if it is a list.
    fn take_from(root: &mut Node) -> Option<Self> {
        let item_kind = root.get_str("kind")?.strip_suffix("List")?.to_owned();
        let api_version = root.get_str("apiVersion").unwrap_or_default().to_owned();
        if api_version.len() + item_kind.len() > MAX_TYPE_BYTES {
            return None;
        }
        let Data::Map(entries) = &mut root.data else { return None };
        let items_entry = entries.iter_mut().find(|entry| entry.key == "items")?;
        let items = match &mut items_entry.value.data {
            Data::List(items) => std::mem::take(items),
            Data::Null => Vec::new(),
            _ => return None,
        };
        Some(Self { api_version, item_kind, items })
    }
}

/// Gives a list's item an `apiVersion` and a `kind`, if it has neither.
fn add_missing_type(item: &mut Node, api_version: &str, kind: &str) {
    if item.get("kind").is_some() || item.get("apiVersion").is_some() {
        return;
    }
    let span = item.span;
    let Data::Map(entries) = &mut item.data else { return };
    entries.reserve_exact(2);
    for (key, text) in [("apiVersion", api_version), ("kind", kind)] {
        let value = Node { span, data: Data::String(text.to_owned()) };
        entries.push(Entry::new(key.to_owned(), span, value));
    }
    sort_if_large(entries);
}
