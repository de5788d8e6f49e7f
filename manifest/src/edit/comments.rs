//! Takes the comments out of an object's text, and puts each back beside the field that it is about.
//!
//! yaml-edit leaves a comment on its line, while a conversion renames and moves the field.

use std::collections::BTreeMap;
use std::ops::Range;

use machine_api_support::text::printable;
use yaml_edit::YamlFile;

use super::outline::{FieldId, Outline, Place, ROOT};
use super::pairing::Pairing;
use super::render::indentation;

/// Holds the comments of an object.
#[derive(Default)]
pub(super) struct Comments<'a> {
    attached: Vec<Comment<'a>>,
    /// The comments and blank lines after the last field.
    footer: &'a str,
}

/// Holds a comment, and the old field that it is about.
struct Comment<'a> {
    field: FieldId,
    /// The comment with the spaces before it. Above a field, it is whole lines.
    text: &'a str,
    position: Position,
}

#[derive(Clone, Copy)]
enum Position {
    /// Above the field, whose line is indented this far.
    Above { indent: usize },
    /// At the end of the field's line.
    Beside,
}

impl<'a> Comments<'a> {
    /// Returns the comments in an object's text, and the text without them.
    ///
    /// `to_local` turns the offset of a place into an offset in `text`.
    pub(super) fn take(
        text: &'a str,
        old: &Outline<'_>,
        places: &[Place<'_>],
        to_local: impl Fn(usize) -> usize,
    ) -> (Self, String) {
        let mut comments = Self::default();
        if !text.contains('#') {
            return (comments, text.to_owned());
        }
        let written = (1..places.len()).filter(|&id| !places[id].is_copy);
        let mut fields: Vec<_> = written.map(|id| (to_local(places[id].offset), id)).collect();
        fields.sort_unstable();

        let mut bare = String::new();
        let mut copied = 0;
        for range in comment_ranges(text) {
            if range.start < copied {
                continue;
            }
            let line = line_around(text, range.start);
            let code = text[line.start..range.start].trim_end_matches([' ', '\t']);
            let next = fields.partition_point(|&(offset, _)| offset < range.start);
            let taken;
            if code.is_empty() {
                taken = line.start..end_of_comment_lines(text, line.start);
                let Some(&(_, field)) = fields.get(next).or(fields.last()) else { continue };
                if taken.end == text.len() {
                    comments.footer = &text[taken.clone()];
                } else {
                    let position =
                        Position::Above { indent: indentation(&text[taken.end..]).len() };
                    comments.attached.push(Comment { field, text: &text[taken.clone()], position });
                }
            } else {
                taken = line.start + code.len()..line.end;
                // In `- name: a` it is about `name`, and in `ports: [a, b]` about `ports`.
                let first = fields.partition_point(|&(offset, _)| offset < line.start);
                let entry = fields[first..next].iter().find(|&&(_, id)| old[id].key.is_some());
                let Some(&(_, field)) = entry.or(fields[..next].last()) else { continue };
                let position = Position::Beside;
                comments.attached.push(Comment { field, text: &text[taken.clone()], position });
            }
            bare.push_str(&text[copied..taken.start]);
            copied = taken.end;
        }
        (comments, bare + &text[copied..])
    }

    pub(super) fn is_empty(&self) -> bool {
        self.attached.is_empty() && self.footer.is_empty()
    }

    /// Returns the new object's `text` with the comments. `places` are those of its fields.
    ///
    /// With `align`, each comment is indented as its field is, since a `|` string above it would
    /// swallow one that is indented further.
    pub(super) fn put_back(
        &self,
        text: &str,
        pairing: &Pairing<'_>,
        places: &[Place<'_>],
        align: bool,
    ) -> String {
        let written =
            |id| pairing.new.ancestors(id).find(|&id| !places[id].is_copy).unwrap_or(ROOT);
        let line_starts: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset + 1).collect();
        let line_at = |offset: usize| {
            let index = line_starts.partition_point(|&start| start <= offset);
            let start = index.checked_sub(1).map_or(0, |index| line_starts[index]);
            start..line_starts.get(index).map_or(text.len(), |next| next - 1)
        };
        let mut insertions: BTreeMap<usize, String> = BTreeMap::new();
        for comment in &self.attached {
            let destination = pairing.destination[comment.field];
            if let (Position::Beside, Some(field)) = (comment.position, destination) {
                let end = line_at(end_of_first_line(text, &places[written(field)])).end;
                insertions.entry(end).or_default().push_str(comment.text);
                continue;
            }
            let field = match destination {
                Some(field) => outermost_wrapper(pairing, comment.field, field),
                None => nearest_remaining(pairing, comment.field),
            };
            let line = line_at(places[written(field)].offset);
            let indent = indentation(&text[line.clone()]).len();
            let out = insertions.entry(line.start).or_default();
            match (comment.position, destination) {
                (Position::Above { indent: old_indent }, Some(_)) => {
                    write_lines(comment.text, (!align).then_some(old_indent), indent, out);
                }
                _ => {
                    let key = printable(pairing.old.nearest_key(comment.field));
                    let labelled = comment.text.replacen('#', &format!("# ({key})"), 1);
                    write_lines(&labelled, None, indent, out);
                }
            }
        }

        let mut result = String::new();
        let mut copied = 0;
        for (offset, inserted) in insertions {
            result.extend([&text[copied..offset], &inserted]);
            copied = offset;
        }
        result.push_str(&text[copied..]);
        if align {
            write_lines(self.footer, None, indentation(text).len(), &mut result);
        } else {
            result.push_str(self.footer);
        }
        result
    }
}

/// Finds the comments with a parser, since a `#` may be part of a string.
fn comment_ranges(text: &str) -> Vec<Range<usize>> {
    let (file, _) = YamlFile::from_str_relaxed(text);
    let ranges = file.comments().map(|comment| Range::<usize>::from(comment.text_range()));
    ranges.filter(|range| text.get(range.clone()).is_some_and(|it| it.starts_with('#'))).collect()
}

/// Returns the line that `offset` is on, without its line end.
fn line_around(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    start..text[offset..].find('\n').map_or(text.len(), |length| offset + length)
}

/// Returns the end of the comment lines and blank lines that begin at `start`.
fn end_of_comment_lines(text: &str, start: usize) -> usize {
    let is_comment_or_blank =
        |line: &&str| line.trim_ascii().is_empty() || line.trim_ascii_start().starts_with('#');
    let lines = text[start..].split_inclusive('\n').take_while(is_comment_or_blank);
    start + lines.map(str::len).sum::<usize>()
}

/// Returns an offset on the first line of a field that can end in a comment.
fn end_of_first_line(text: &str, place: &Place<'_>) -> usize {
    let (start, end) = (place.node.span.start as usize, place.node.span.end as usize);
    // A quoted or plain string may go on for several lines.
    let is_inline = text.get(place.offset..start).is_some_and(|before| !before.contains('\n'));
    if is_inline && end > start && !text[start..].starts_with(['|', '>']) {
        return end - 1;
    }
    place.offset
}

/// Returns the field above which a comment goes, if the value that it was above is now in `new`.
/// That is `flavor`, and not `name`, for a value that became `flavor.filter.name`.
fn outermost_wrapper(pairing: &Pairing<'_>, old: FieldId, mut new: FieldId) -> FieldId {
    if let Some(same) = pairing.new.ancestors(new).find(|&id| pairing.replaced[id] == Some(old)) {
        return same;
    }
    loop {
        let parent = pairing.new[new].parent;
        if parent == ROOT || pairing.origin[parent].is_some() {
            return new;
        }
        if pairing.new[parent].children.len() > 1 {
            return new;
        }
        new = parent;
    }
}

/// Returns the new field that stands for the nearest field around `old` that remains.
fn nearest_remaining(pairing: &Pairing<'_>, old: FieldId) -> FieldId {
    pairing.old.ancestors(old).find_map(|id| pairing.destination[id]).unwrap_or(ROOT)
}

/// Writes comment lines above a line that is indented by `indent`. If `old_indent` is given, each
/// keeps its distance from that column.
fn write_lines(lines: &str, old_indent: Option<usize>, indent: usize, out: &mut String) {
    for line in lines.lines() {
        let own = indentation(line).len();
        if old_indent == Some(indent) {
            out.push_str(line);
        } else if own < line.len() {
            let width = old_indent.map_or(indent, |old| (indent + own).saturating_sub(old));
            out.extend([&" ".repeat(width), &line[own..]]);
        }
        out.push('\n');
    }
}
