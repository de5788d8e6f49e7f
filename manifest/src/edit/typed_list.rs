//! Makes a plain `List` of a `MachineSetList` or the like, once an edit has changed an item's type.

use std::ops::Range;
use std::sync::Arc;

use super::extent::Extents;
use super::object;
use super::read_back::{fingerprint, parse_object, reads_as};
use crate::node::Node;
use crate::source::{Position, Source};
use crate::unparsed::documents_in;

/// Returns whether `text` is a typed list with an item that states another type.
pub(super) fn has_other_items(text: &str) -> bool {
    // This spares most texts a parse.
    let ends_word = |(at, _)| text[..at].ends_with(|it: char| it.is_ascii_alphanumeric());
    if !text.match_indices("List").any(ends_word) {
        return false;
    }
    let Some(list) = parse_object(text) else { return false };
    let kind = list.get_str("kind").and_then(|kind| kind.strip_suffix("List"));
    let (Some(kind), Some(items)) = (kind, list.get("items")) else { return false };
    let is_other = |item: &Node| {
        item.get_str("kind").is_some_and(|own| {
            own != kind || item.get_str("apiVersion") != list.get_str("apiVersion")
        })
    };
    !kind.is_empty() && items.items().iter().any(is_other)
}

/// Returns the typed list in `text` as a `List` of `v1`, in which each item states its type.
///
/// The result is `None` if that text would not have the same objects.
pub(super) fn to_plain_list(text: &str) -> Option<String> {
    let mut edits = new_head(text)?;
    let source = Arc::new(Source::new(text.to_owned(), None, Position::default()));
    let documents = documents_in(&source, 0);
    let mut extents = Extents::new(text, &documents);
    let mut expected = Vec::new();
    for document in &documents {
        let Ok(document) = document else {
            expected.push(None);
            continue;
        };
        let (root, data) = (&document.root, document.to_json());
        expected.push(Some(fingerprint(&data)));
        // A type that comes from the list has the place of the item itself.
        if root.get("kind").is_some_and(|kind| kind.span.start == root.span.start) {
            let extent = extents.of(root);
            let typed = object::edit(text, &extent, root, &data, &data)?;
            edits.push((extent.range, typed));
        }
    }

    edits.sort_by_key(|(range, _)| range.start);
    let mut plain = String::with_capacity(text.len());
    let mut copied = 0;
    for (range, new) in edits {
        plain.extend([text.get(copied..range.start)?, &new]);
        copied = range.end;
    }
    plain.push_str(text.get(copied..)?);
    reads_as(&plain, &expected).then_some(plain)
}

/// Returns the place and the new text of the list's own `apiVersion` and `kind`.
fn new_head(text: &str) -> Option<Vec<(Range<usize>, String)>> {
    let list = parse_object(text)?;
    let mut edits = Vec::new();
    for (key, value) in [("apiVersion", "v1"), ("kind", "List")] {
        let Some(old) = list.get(key) else { continue };
        let range = old.span.start as usize..old.span.end as usize;
        let quote = if text.get(range.clone())?.starts_with('"') { "\"" } else { "" };
        edits.push((range, format!("{quote}{value}{quote}")));
    }
    Some(edits)
}
