//! Writes the text of an object that is split in two, merged with another, or removed.

use std::ops::Range;

use serde::Deserialize;
use serde_json::Value;

use super::extent::{Extent, Extents};
use super::object;
use super::outline::{FieldId, ROOT};
use super::pairing::Pairing;
use super::read_back::parse_object;
use crate::Document;

/// Returns the text that replaces `extent`, so that the two `halves` stand in the document's place.
///
/// `is_item` says whether the document is an item of a `List`.
pub(super) fn split(
    document: &Document,
    extent: &Extent,
    halves: [&Value; 2],
    is_item: bool,
) -> Option<String> {
    let (source, old) = (document.source.text.as_str(), document.to_json());
    let is_in_first = fields_of_first(&old, halves);
    let write = |half: &Value, is_first: bool| {
        let takes_comment = |field: FieldId| is_in_first[field] == is_first;
        object::edit_part(source, extent, &document.root, &old, half, takes_comment)
    };
    let (first, second) = (write(halves[0], true)?, write(halves[1], false)?);

    let indent = " ".repeat(extent.column);
    let line_end = if first.ends_with('\n') { "" } else { "\n" };
    Some(match (is_item, dash_before(source, extent)) {
        (true, Some(dash)) => {
            let line_start = start_of_line(source, dash);
            let marker = " ".repeat(dash - line_start) + "-";
            let padding = " ".repeat(extent.column.saturating_sub(marker.len()).max(1));
            format!("{first}{line_end}{marker}{padding}{second}")
        }
        (true, None) => format!("{first},\n{indent}{second}"),
        (false, _) if extent.is_flow => {
            // Two objects in a row are not JSON.
            let items = format!("{first},\n{second}").replace('\n', "\n    ");
            let head = "{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"List\",\n  \"items\": [";
            format!("{head}\n    {items}\n  ]\n}}")
        }
        (false, _) => format!("{first}{line_end}---\n{indent}{second}"),
    })
}

/// Returns, for each field of `old`, whether its comments belong in the first of the `halves`.
fn fields_of_first(old: &Value, halves: [&Value; 2]) -> Vec<bool> {
    let [first, second] = halves.map(|half| Pairing::new(old, half));
    let fields = &first.old.fields;

    // For each field, how many of the values in it went to each half.
    let mut counts = vec![[0usize; 2]; fields.len()];
    for id in (1..fields.len()).rev() {
        if fields[id].children.is_empty() {
            counts[id] = [&first, &second].map(|half| half.destination[id].iter().count());
        }
        let [in_first, in_second] = counts[id];
        counts[fields[id].parent][0] += in_first;
        counts[fields[id].parent][1] += in_second;
    }

    let mut is_in_first = vec![true; fields.len()];
    for id in ROOT + 1..fields.len() {
        let stays = first.destination[id].is_some_and(|new| first.replaced[new] == Some(id));
        is_in_first[id] = match counts[id] {
            _ if stays => true,
            [0, 0] => is_in_first[fields[id].parent],
            [in_first, in_second] => in_first >= in_second,
        };
    }
    is_in_first
}

/// Returns the text that replaces `extent` with `new`, which has fields of both documents.
///
/// The two are edited as one object, in which `other` is a field. The result is `None` if they
/// cannot be written so, as when one is in braces or has an alias to something outside it.
pub(super) fn merge(
    document: &Document,
    extent: &Extent,
    other: &Document,
    new: &Value,
) -> Option<String> {
    let other_source = other.source.text.as_str();
    let other_extent = Extents::new(other_source, &[]).of_block(&other.root)?;
    if extent.is_flow {
        return None;
    }
    let margin = " ".repeat(extent.column);
    let mut text = format!("{margin}{}", &document.source.text[extent.range.clone()]);
    if !text.ends_with('\n') {
        text.push('\n');
    }
    text += &format!("{margin}merged:\n");
    let other_margin = " ".repeat(other_extent.column);
    for line in other_source[other_extent.range].lines() {
        let line = line.strip_prefix(&other_margin).unwrap_or(line);
        if !line.is_empty() {
            text.extend([margin.as_str(), "  ", line]);
        }
        text.push('\n');
    }

    let root = parse_object(&text)?;
    let old = Value::deserialize(&root).ok()?;
    let whole = Extent { range: extent.column..text.len(), column: extent.column, is_flow: false };
    object::edit(&text, &whole, &root, &old, new)
}

/// Returns the text to cut out so that the item of a `List` at `extent` is gone.
///
/// `follows_item` says whether an item before it remains.
pub(super) fn item_range(source: &str, extent: &Extent, follows_item: bool) -> Range<usize> {
    let Range { start, end } = extent.range;
    let after = &source[end..];
    if let Some(dash) = dash_before(source, extent) {
        let line_end = usize::from(extent.is_flow && after.starts_with('\n'));
        return start_of_line(source, dash)..end + line_end;
    }
    // In brackets, one comma goes with the item.
    if follows_item {
        return source[..start].trim_end().strip_suffix(',').map_or(start, str::len)..end;
    }
    match after.trim_start().strip_prefix(',') {
        Some(rest) => start..source.len() - rest.trim_start().len(),
        None => start..end,
    }
}

/// Returns the offset of the `-` that makes the object at `extent` an item of a list.
fn dash_before(source: &str, extent: &Extent) -> Option<usize> {
    let mut end = extent.range.start;
    loop {
        let line_start = start_of_line(source, end);
        let line = &source[line_start..end];
        let code = line.trim_start();
        if code.starts_with('-') {
            return Some(end - code.len());
        }
        // Only comments and an anchor can be between the dash and the object.
        if !code.is_empty() && !code.starts_with(['#', '&']) {
            return None;
        }
        end = line_start.checked_sub(1)?;
    }
}

fn start_of_line(source: &str, offset: usize) -> usize {
    source[..offset].rfind('\n').map_or(0, |line_end| line_end + 1)
}
