//! Takes the comments out of an object's text, and puts each back beside its field.
//!
//! yaml-edit leaves a comment on its line, while a conversion renames and moves the field.

use std::collections::BTreeMap;
use std::ops::Range;

use machine_api_support::text::printable;
use yaml_edit::YamlFile;

use super::outline::{FieldId, Outline, Place, ROOT};
use super::pairing::Pairing;
use super::render::indentation;

/// How far below a field a [`PlainLine`] is looked for.
const MAX_SEARCHED_LINES: usize = 20;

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
    /// The comment's line, if no field begins there. The comment stays on it if it remains.
    plain_line: Option<PlainLine<'a>>,
}

#[derive(Clone, Copy)]
enum Position {
    /// Above the line, which is indented this far.
    Above { indent: usize },
    /// At the end of the line.
    Beside,
}

/// Describes a line on which no field begins, such as `]` or `<<: *defaults`.
#[derive(Clone, Copy)]
struct PlainLine<'a> {
    /// The last old field before the line.
    after: FieldId,
    /// The line without its indentation and its comment.
    code: &'a str,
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
        let written = (1..places.len()).filter(|&id| !places[id].is_copy);
        let mut fields: Vec<_> = written.map(|id| (to_local(places[id].offset), id)).collect();
        fields.sort_unstable();

        let mut comments = Self::default();
        let mut bare = String::new();
        let mut copied = 0;
        for range in comment_ranges(text) {
            if range.start < copied {
                continue;
            }
            let line = line_around(text, range.start);
            let code = text[line.start..range.start].trim_end_matches([' ', '\t']);
            let mut taken = line.start + code.len()..line.end;
            if code.is_empty() {
                taken.end = end_of_comment_lines(text, line.start);
            }
            if taken.end == text.len() {
                comments.footer = &text[taken.clone()];
            } else {
                comments.attached.push(Comment::new(text, taken.clone(), old, &fields));
            }
            bare.push_str(&text[copied..taken.start]);
            copied = taken.end;
        }
        (comments, bare + &text[copied..])
    }

    pub(super) fn retain(&mut self, takes_comment: impl Fn(FieldId) -> bool) {
        self.attached.retain(|comment| takes_comment(comment.field));
        if !takes_comment(ROOT) {
            self.footer = "";
        }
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
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let new_text = NewText { text, line_ends, pairing, places };
        let mut insertions: BTreeMap<usize, String> = BTreeMap::new();
        for comment in &self.attached {
            let mut line = new_text.line_for(comment);
            let mut destination = pairing.destination[comment.field];
            // If two fields became one, the second comment goes above it, with its old key.
            if let (Some(field), Position::Beside) = (destination, comment.position)
                && insertions.contains_key(&line.end)
            {
                line = new_text.line(new_text.line_number(new_text.place(field).offset));
                destination = None;
            }
            let indent = indentation(&text[line.clone()]).len();
            if destination.is_none() {
                let key = printable(pairing.old.nearest_key(comment.field));
                let labelled = comment.text.replacen('#', &format!("# ({key})"), 1);
                write_lines(&labelled, None, indent, insertions.entry(line.start).or_default());
            } else if let Position::Above { indent: old_indent } = comment.position {
                let out = insertions.entry(line.start).or_default();
                write_lines(comment.text, (!align).then_some(old_indent), indent, out);
            } else {
                insertions.entry(line.end).or_default().push_str(comment.text);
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

impl<'a> Comment<'a> {
    /// Finds what the comment at `range` of `text` is about. `fields` has the offset of each field,
    /// in ascending order.
    fn new(
        text: &'a str,
        range: Range<usize>,
        old: &Outline<'_>,
        fields: &[(usize, FieldId)],
    ) -> Self {
        let line = line_around(text, range.end);
        let (before, rest) = fields.split_at(fields.partition_point(|it| it.0 < line.start));
        let on_line = &rest[..rest.partition_point(|it| it.0 < line.end)];
        let (owner, position) = if range.end == line.start {
            (rest.first(), Position::Above { indent: indentation(&text[line.clone()]).len() })
        } else {
            // In `- name: a` it is about `name`, and in `ports: [a, b]` about `ports`.
            let entry = on_line.iter().find(|&&(_, id)| old[id].key.is_some());
            (entry.or(on_line.last()), Position::Beside)
        };
        let after = before.last().map_or(ROOT, |&(_, id)| id);
        let code = text[line].split(" #").next().unwrap_or_default().trim();
        Self {
            field: owner.map_or(after, |&(_, id)| id),
            text: &text[range],
            position,
            plain_line: on_line.is_empty().then_some(PlainLine { after, code }),
        }
    }
}

/// Holds the new object's text, which has no comments yet.
struct NewText<'a> {
    text: &'a str,
    line_ends: Vec<usize>,
    pairing: &'a Pairing<'a>,
    places: &'a [Place<'a>],
}

impl NewText<'_> {
    /// Returns the line that a comment goes above or beside, without its line end.
    fn line_for(&self, comment: &Comment<'_>) -> Range<usize> {
        let Self { text, pairing, .. } = self;
        if let Some(line) = comment.plain_line.and_then(|line| self.find(line)) {
            return line;
        }
        let offset = match (pairing.destination[comment.field], comment.position) {
            (Some(field), Position::Beside) => end_of_first_line(text, self.place(field)),
            (Some(field), _) => self.place(outermost_wrapper(pairing, comment.field, field)).offset,
            (None, _) => self.place(nearest_remaining(pairing, comment.field)).offset,
        };
        self.line(self.line_number(offset))
    }

    fn find(&self, wanted: PlainLine<'_>) -> Option<Range<usize>> {
        let first = self.line_number(self.place(self.pairing.destination[wanted.after]?).offset);
        let lines = (first..self.line_ends.len()).map(|number| self.line(number));
        lines.take(MAX_SEARCHED_LINES).find(|line| self.text[line.clone()].trim() == wanted.code)
    }

    /// Returns the place of a field, or that of the alias that stands for it.
    fn place(&self, field: FieldId) -> &Place<'_> {
        let written = self.pairing.new.ancestors(field).find(|&id| !self.places[id].is_copy);
        &self.places[written.unwrap_or(ROOT)]
    }

    fn line_number(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset)
    }

    fn line(&self, number: usize) -> Range<usize> {
        let start = if number == 0 { 0 } else { self.line_ends[number - 1] + 1 };
        start..self.line_ends.get(number).copied().unwrap_or(self.text.len())
    }
}

/// Finds the comments with a parser, since a `#` may be part of a string.
fn comment_ranges(text: &str) -> Vec<Range<usize>> {
    if !text.contains('#') {
        return Vec::new();
    }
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
        // A list of `key` and `value` pairs wraps each value in a mapping with one more field.
        let is_wrapper = pairing.origin[parent].is_none()
            && match pairing.new[parent].children[..] {
                [_] => true,
                [a, b] => [a, b].into_iter().any(|id| id != new && is_new_scalar(pairing, id)),
                _ => false,
            };
        if parent == ROOT || !is_wrapper {
            return new;
        }
        new = parent;
    }
}

fn is_new_scalar(pairing: &Pairing<'_>, id: FieldId) -> bool {
    pairing.origin[id].is_none() && pairing.new[id].children.is_empty()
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
