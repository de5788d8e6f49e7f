//! Turns the text of one object into that of its new version, and checks it by reading it back.

use serde::de::IgnoredAny;
use serde_json::Value;

use super::comments::Comments;
use super::extent::Extent;
use super::outline::{FieldId, Place, ROOT};
use super::pairing::Pairing;
use super::patch::Patcher;
use super::read_back::read_back;
use super::render::Renderer;
use crate::node::Node;

/// The most fields of an object that is given to yaml-edit. Each of its edits takes time in
/// proportion to the object, which for a much larger one would add up to minutes.
const MAX_PATCHED_FIELDS: usize = 2000;

/// Returns the text that replaces `extent` of `source`, so that the object there is `new`.
///
/// `root` is that object as it was parsed, and `old` is its data. The result is `None` if no way of
/// writing `new` reads back as `new`.
pub(super) fn edit(
    source: &str,
    extent: &Extent,
    root: &Node,
    old: &Value,
    new: &Value,
) -> Option<String> {
    edit_part(source, extent, root, old, new, |_| true)
}

/// Works as [`edit`] does, and keeps only the comments of the old fields that `takes_comment`
/// picks. Those after the last field count as the root's.
pub(super) fn edit_part(
    source: &str,
    extent: &Extent,
    root: &Node,
    old: &Value,
    new: &Value,
    takes_comment: impl Fn(FieldId) -> bool,
) -> Option<String> {
    let old_text = &source[extent.range.clone()];
    let pairing = Pairing::new(old, new);
    let places = pairing.old.places(source, root)?;
    let renderer = Renderer::new(&pairing, source, &places);
    if is_json(old_text) {
        let json = renderer.json(old_text)?;
        return read_back(&json, new).and(Some(json));
    }

    // The text is edited as a document of its own, so its first line is indented like the others.
    let margin = if extent.is_flow { 0 } else { extent.column };
    let line_end = if old_text.ends_with('\n') { "" } else { "\n" };
    let text = format!("{}{old_text}{line_end}", " ".repeat(margin));
    let to_local = |offset: usize| (offset + margin).saturating_sub(extent.range.start);
    let (mut comments, bare) = Comments::take(&text, &pairing.old, &places, to_local);
    comments.retain(takes_comment);

    let with_comments = |bare: String| {
        let root = read_back(&bare, new)?;
        if comments.is_empty() {
            return Some(bare);
        }
        let places = pairing.new.places(&bare, &root)?;
        let mut texts =
            [false, true].into_iter().map(|it| comments.put_back(&bare, &pairing, &places, it));
        texts.find(|text| read_back(text, new).is_some())
    };
    let mut edited = None;
    let field_count = pairing.old.fields.len().max(pairing.new.fields.len());
    if field_count <= MAX_PATCHED_FIELDS && !has_usual_layout(&bare, old, source, &places, extent) {
        let patcher = Patcher { pairing: &pairing, places: &places, renderer: &renderer };
        edited = patcher.apply(&bare).and_then(with_comments);
    }
    // An edit goes wrong if, say, it changes an anchor that an alias repeats. Writing the object
    // afresh keeps the order, the quoting and the comments too, and loses only the layout.
    let edited = edited.or_else(|| with_comments(write_afresh(&renderer, extent)))?;

    let edited = edited.trim_start_matches(' ');
    // A missing line end stays missing, unless the last string needs it.
    if let Some(shorter) = edited.strip_suffix(line_end)
        && !line_end.is_empty()
        && read_back(&format!("{}{shorter}", " ".repeat(margin)), new).is_some()
    {
        return Some(shorter.to_owned());
    }
    Some(edited.to_owned())
}

/// Returns whether writing `old` afresh gives its `text` again, as it does for what kubectl prints.
/// Then there is no layout to lose, and writing is several times faster than editing.
fn has_usual_layout(
    text: &str,
    old: &Value,
    source: &str,
    places: &[Place<'_>],
    extent: &Extent,
) -> bool {
    let unchanged = Pairing::unchanged(old);
    write_afresh(&Renderer::new(&unchanged, source, places), extent) == text
}

fn write_afresh(renderer: &Renderer<'_>, extent: &Extent) -> String {
    if extent.is_flow {
        return renderer.flow(ROOT) + "\n";
    }
    let mut text = " ".repeat(extent.column);
    renderer.write_block(ROOT, extent.column, &mut text);
    text
}

pub(super) fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{') && serde_json::from_str::<IgnoredAny>(text).is_ok()
}
