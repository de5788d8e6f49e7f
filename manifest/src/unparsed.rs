//! The text of one document, before it is parsed.

use std::fmt;
use std::sync::Arc;

use crate::node::{Data, Entry, Node};
use crate::parse::parse;
use crate::source::Source;
use crate::{Document, ReadError};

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
        let mut all = Vec::new();
        match self.0.map(Arc::new) {
            Ok(source) => {
                for root in parse(&source) {
                    match root {
                        Ok(root) => push_objects(&source, root, first_index, &mut all),
                        Err(error) => all.push(Err(error)),
                    }
                }
            }
            Err(error) => all.push(Err(error)),
        }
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

fn push_objects(source: &Arc<Source>, mut root: Node, first_index: usize, all: &mut Documents) {
    if let Some(items) = take_list_items(&mut root) {
        items.into_iter().for_each(|item| push_objects(source, item, first_index, all));
    } else if !matches!(root.data, Data::Null) {
        all.push(Document::new(source.clone(), root, first_index + all.len()));
    }
}

/// The items of a `List`, or of a `MachineList` or the like, whose items need not repeat their type.
fn take_list_items(root: &mut Node) -> Option<Vec<Node>> {
    let item_kind = root.text("kind")?.strip_suffix("List")?.to_owned();
    let api_version = root.text("apiVersion").unwrap_or_default().to_owned();
    let Data::Map(entries) = &mut root.data else { return None };
    let mut items = match &mut entries.iter_mut().find(|entry| entry.key == "items")?.value.data {
        Data::List(items) => std::mem::take(items),
        Data::Null => Vec::new(),
        _ => return None,
    };
    let untyped = |item: &&mut Node| item.get("kind").or(item.get("apiVersion")).is_none();
    for item in items.iter_mut().filter(untyped).filter(|_| !item_kind.is_empty()) {
        let span = item.span;
        if let Data::Map(entries) = &mut item.data {
            entries.extend([("apiVersion", &api_version), ("kind", &item_kind)].map(
                |(key, text)| {
                    let value = Node { span, data: Data::Text(text.clone()) };
                    Entry::new(key.to_owned(), span, value)
                },
            ));
        }
    }
    Some(items)
}
