//! Finds the text of each object in a document, so that a `List` is edited item by item.

use std::collections::HashMap;
use std::ops::Range;

use granit_parser::{Event, Parser};

use crate::node::Node;
use crate::{Document, ReadError};

/// Says where an object's text is.
pub(super) struct Extent {
    /// The text from the first key to the end of the last line, or from `{` to `}`.
    pub(super) range: Range<usize>,
    /// The column of the first key, or of the `{`.
    pub(super) column: usize,
    /// Whether the object is written in braces.
    pub(super) is_flow: bool,
}

/// Finds the extents of a document's objects.
pub(super) struct Extents<'a> {
    text: &'a str,
    documents: &'a [Result<Document, ReadError>],
    /// The offset after each object's `}`, by that of its `{`. It is filled on first use.
    flow_ends: Option<HashMap<usize, usize>>,
}

impl<'a> Extents<'a> {
    pub(super) fn new(text: &'a str, documents: &'a [Result<Document, ReadError>]) -> Self {
        Self { text, documents, flow_ends: None }
    }

    /// Returns the extent of an object, unless it is written in braces.
    pub(super) fn of_block(&self, root: &Node) -> Option<Extent> {
        let start = root.span.start as usize;
        let column = root.span.column as usize;
        if self.text[start..].starts_with('{') {
            return None;
        }
        let end = start + block_length(&self.text[start..], column);
        Some(Extent { range: start..end, column, is_flow: false })
    }

    pub(super) fn of(&mut self, root: &Node) -> Extent {
        if let Some(extent) = self.of_block(root) {
            return extent;
        }
        let start = root.span.start as usize;
        let column = root.span.column as usize;
        let ends = self.flow_ends.get_or_insert_with(|| flow_ends(self.text, self.documents));
        let end = ends.get(&start).copied().unwrap_or(start);
        Extent { range: start..end, column, is_flow: true }
    }
}

/// Returns the length of the block mapping that `text` begins with, whose keys are at `column`.
///
/// It ends before the first line that is indented less, and before the comments above that line.
fn block_length(text: &str, column: usize) -> usize {
    let mut length = 0;
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let content = line.trim_start_matches([' ', '\t']);
        let is_inside = offset == 0 || line.len() - content.len() >= column;
        let is_blank = content == "\n" || content.is_empty();
        if is_document_marker(line) || !(is_inside || is_blank || content.starts_with('#')) {
            break;
        }
        offset += line.len();
        // A blank line may belong to a `|+` string.
        if is_inside || (is_blank && length + line.len() == offset) {
            length = offset;
        }
    }
    length
}

fn is_document_marker(line: &str) -> bool {
    let rest = line.strip_prefix("...").or_else(|| line.strip_prefix("---"));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t', '\n']))
}

fn flow_ends(text: &str, documents: &[Result<Document, ReadError>]) -> HashMap<usize, usize> {
    let starts = documents.iter().flatten().map(|document| document.root.span.start as usize);
    let mut ends: HashMap<_, _> = starts.map(|start| (start, start)).collect();
    let mut open = Vec::new();
    let mut parser = Parser::new_from_str(text);
    while let Some(Ok((event, span))) = parser.next_event() {
        let offset = span.start.byte_offset().unwrap_or(span.start.index());
        if matches!(event, Event::MappingStart { .. }) {
            open.push(offset);
        } else if matches!(event, Event::MappingEnd { .. })
            && let Some(end) = open.pop().and_then(|start| ends.get_mut(&start))
            && text[offset..].starts_with('}')
        {
            *end = offset + 1;
        }
    }
    ends
}
