//! The text of a document, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use machine_api_support::text::printable;

use crate::secrecy::{Secrecy, names_a_type};

/// How much of a long line an excerpt shows on each side of its place.
const EXCERPT_REACH: usize = 120;

/// A place in the input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The input's name, if the reader was given one.
    pub file: Option<Arc<str>>,
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    /// The text there. Left out where it might show a secret.
    pub excerpt: Option<Excerpt>,
}

/// A line of input as it was written, up to the end of the marked key or value. It leaves out the
/// other fields of that line and its comment, which may hold a secret.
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

/// A line and column in a stream, both from 0.
#[derive(Clone, Copy, Default)]
pub(crate) struct Position {
    pub(crate) line: usize,
    pub(crate) column: usize,
}

/// A key or value within a [`Source`]. The size limit keeps every number within 32 bits.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub(crate) line: u32,
    pub(crate) column: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

/// One document's text, and where it began in its stream.
pub(crate) struct Source {
    pub(crate) text: String,
    file: Option<Arc<str>>,
    origin: Position,
    secrecy: OnceLock<Secrecy>,
}

impl Source {
    pub(crate) fn new(text: String, file: Option<Arc<str>>, origin: Position) -> Self {
        Self { text, file, origin, secrecy: OnceLock::new() }
    }

    /// The line in the stream, from 1, of a line in this text, from 0.
    pub(crate) fn line_of(&self, line: u32) -> usize {
        self.origin.line + line as usize + 1
    }

    pub(crate) fn secrecy(&self) -> Secrecy {
        *self.secrecy.get_or_init(|| Secrecy::of(&self.text))
    }

    /// The place of a field in a document that could be read.
    pub(crate) fn locate(&self, span: Span) -> Location {
        let line = self.line_at(span);
        let may_quote = self.secrecy().allows(&line.text);
        self.location(span, may_quote.then(|| without_other_fields(&line)))
    }

    /// The place of a fault. Nothing tells which keys of a faulty document are secret.
    pub(crate) fn locate_fault(&self, span: Span) -> Location {
        let line = self.line_at(span);
        let may_quote = names_a_type(&line.text) && self.secrecy().allows(&line.text);
        self.location(span, may_quote.then_some(line))
    }

    fn location(&self, span: Span, excerpt: Option<Excerpt>) -> Location {
        let indent = if span.line == 0 { self.origin.column } else { 0 };
        Location {
            file: self.file.clone(),
            line: self.line_of(span.line),
            column: indent + span.column as usize + 1,
            excerpt,
        }
    }

    fn line_at(&self, span: Span) -> Excerpt {
        let text = &self.text;
        let start = text.floor_char_boundary(span.start as usize);
        let from = text.floor_char_boundary(start.saturating_sub(EXCERPT_REACH));
        let to = text.floor_char_boundary(start + EXCERPT_REACH);
        let from = text[from..start].rfind('\n').map_or(from, |newline| from + newline + 1);
        let to = text[start..to].find('\n').map_or(to, |newline| start + newline);
        let end = text.floor_char_boundary(span.end as usize).clamp(start, to);
        Excerpt { text: text[from..to].to_owned(), marked: start - from..end - from }
    }
}

/// A comma ends any field that comes earlier on the line. A key keeps its colon and loses its
/// value, since an unknown key may be that of a secret.
fn without_other_fields(line: &Excerpt) -> Excerpt {
    let Range { start, end } = line.marked;
    let from = line.text[..start].rfind(',').map_or(0, |comma| comma + 1);
    let to = if line.text[end..].starts_with(':') { end + 1 } else { end };
    Excerpt { text: line.text[from..to].to_owned(), marked: start - from..end - from }
}
