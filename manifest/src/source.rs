//! Keeps the text of a document, and turns a place in it into a line, a column and an excerpt.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use machine_api_support::text::printable;

use crate::sensitivity::{Sensitivity, is_type_line};

/// How much of a long line an excerpt shows on each side of its place.
const EXCERPT_CONTEXT_BYTES: usize = 120;

/// Identifies a place in the input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The input's name, if the reader was given one.
    pub file: Option<Arc<str>>,
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    /// The text at that place. It is left out where it might show a secret.
    pub excerpt: Option<Excerpt>,
}

/// Holds a line of input as it was written, up to the end of the marked key or value.
///
/// It leaves out the other fields of that line and its comment, which may hold a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Excerpt {
    /// The text.
    pub text: String,
    /// The bytes of `text` to mark.
    pub marked: Range<usize>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}:", printable(file))?;
        }
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// Holds a line and a column in a stream, both counted from 0.
#[derive(Clone, Copy, Default)]
pub(crate) struct Position {
    pub(crate) line: usize,
    pub(crate) column: usize,
}

/// Marks a key or value within a [`Source`]. `line` and `column` count from 0, and `start` and
/// `end` are byte offsets. The size limit on a document keeps every number within 32 bits.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub(crate) line: u32,
    pub(crate) column: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

/// Holds one document's text, and where it began in its stream.
pub(crate) struct Source {
    pub(crate) text: String,
    file: Option<Arc<str>>,
    origin: Position,
    sensitivity: OnceLock<Sensitivity>,
}

impl Source {
    pub(crate) fn new(text: String, file: Option<Arc<str>>, origin: Position) -> Self {
        Self { text, file, origin, sensitivity: OnceLock::new() }
    }

    /// Returns a source for some lines of this one, which is as careful with secrets.
    pub(crate) fn part(&self, text: String, origin: Position) -> Self {
        Self { text, file: self.file.clone(), origin, sensitivity: self.sensitivity().into() }
    }

    /// Converts a line of this text, counted from 0, to a line of the stream, counted from 1.
    pub(crate) fn stream_line(&self, line: u32) -> usize {
        self.origin.line + line as usize + 1
    }

    pub(crate) fn sensitivity(&self) -> Sensitivity {
        *self.sensitivity.get_or_init(|| Sensitivity::of(&self.text))
    }

    /// Returns the location of a field in a document that could be read.
    pub(crate) fn locate(&self, span: Span) -> Location {
        let line = self.line_at(span);
        if !self.sensitivity().may_quote(&line.text) {
            return self.location(span, None);
        }
        self.location(span, Some(without_other_fields(&line)))
    }

    /// Returns the location of a read error.
    ///
    /// Nothing tells which keys of a broken document are secret, so this quotes only the line of
    /// an `apiVersion` or a `kind`.
    pub(crate) fn locate_error(&self, span: Span) -> Location {
        let line = self.line_at(span);
        if is_type_line(&line.text) && self.sensitivity().may_quote(&line.text) {
            return self.location(span, Some(line));
        }
        self.location(span, None)
    }

    pub(crate) fn location(&self, span: Span, excerpt: Option<Excerpt>) -> Location {
        // A JSON object may begin in the middle of a line, after another one.
        let indent = if span.line == 0 { self.origin.column } else { 0 };
        Location {
            file: self.file.clone(),
            line: self.stream_line(span.line),
            column: indent + span.column as usize + 1,
            excerpt,
        }
    }

    /// Returns the line on which `span` begins, shortened if it is long.
    fn line_at(&self, span: Span) -> Excerpt {
        let text = &self.text;
        let start = text.floor_char_boundary(span.start as usize);

        let mut line_start = text.floor_char_boundary(start.saturating_sub(EXCERPT_CONTEXT_BYTES));
        if let Some(newline) = text[line_start..start].rfind('\n') {
            line_start += newline + 1;
        }
        let mut line_end = text.floor_char_boundary(start + EXCERPT_CONTEXT_BYTES);
        if let Some(newline) = text[start..line_end].find('\n') {
            line_end = start + newline;
        }

        let end = text.floor_char_boundary(span.end as usize).clamp(start, line_end);
        let marked = start - line_start..end - line_start;
        Excerpt { text: text[line_start..line_end].to_owned(), marked }
    }
}

/// Cuts a line down to its marked field.
///
/// A comma ends any field that comes earlier on the line. A marked key keeps its colon and loses
/// its value, since an unknown key may be that of a secret.
fn without_other_fields(line: &Excerpt) -> Excerpt {
    let Range { start, end } = line.marked;
    let field_start = line.text[..start].rfind(',').map_or(0, |comma| comma + 1);
    let field_end = if line.text[end..].starts_with(':') { end + 1 } else { end };
    let marked = start - field_start..end - field_start;
    Excerpt { text: line.text[field_start..field_end].to_owned(), marked }
}
