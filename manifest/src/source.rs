//! The text of a document, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use machine_api_types::text::printable;

use crate::secrecy::Secrecy;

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

/// A line of input, or a part of a long one, as it was written.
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

    pub(crate) fn line_of(&self, span: Span) -> usize {
        self.origin.line + span.line as usize + 1
    }

    pub(crate) fn locate(&self, span: Span) -> Location {
        let indent = if span.line == 0 { self.origin.column } else { 0 };
        Location {
            file: self.file.clone(),
            line: self.line_of(span),
            column: indent + span.column as usize + 1,
            excerpt: (!self.text.is_empty()).then(|| self.excerpt(span)).filter(|excerpt| {
                self.secrecy.get_or_init(|| Secrecy::of(&self.text)).allows(&excerpt.text)
            }),
        }
    }

    fn excerpt(&self, span: Span) -> Excerpt {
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
