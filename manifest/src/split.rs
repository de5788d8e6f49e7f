//! Cuts a stream into the text of its documents.
//!
//! Cutting before parsing, as kubectl does, bounds the memory and keeps a syntax error within its
//! own document.

use std::io::{BufRead, Read};

use crate::error::ReadErrorKind;
use crate::limits::MAX_DOCUMENT_BYTES;
use crate::source::Position;

const BOM: &[u8] = "\u{feff}".as_bytes();

/// Reads a stream line by line, and returns it document by document.
pub(crate) struct Splitter<R> {
    input: R,
    /// The current line, of which `consumed` bytes belong to earlier documents.
    line: Vec<u8>,
    consumed: usize,
    /// Where the next document begins.
    position: Position,
    /// The input as it was written, if the caller wants to write it again.
    pub(crate) original: Option<Original>,
}

/// Keeps the byte order marks and the line ends that a document's text is cleared of.
#[derive(Default)]
pub(crate) struct Original {
    /// The bytes of the document that was last returned.
    pub(crate) document: Vec<u8>,
    /// The current line, of which `consumed` bytes belong to a document.
    line: Vec<u8>,
    consumed: usize,
}

impl Original {
    /// Adds the current line to the document, up to the offset `end` of the normalized line, or
    /// else all of it.
    fn consume(&mut self, end: Option<usize>) {
        let end = match end {
            Some(end) if self.line.starts_with(BOM) => BOM.len() + end,
            Some(end) => end,
            None => self.line.len(),
        };
        self.document.extend_from_slice(&self.line[self.consumed..end]);
        self.consumed = end;
    }
}

impl<R: BufRead> Splitter<R> {
    pub(crate) fn new(input: R) -> Self {
        Self { input, line: Vec::new(), consumed: 0, position: Position::default(), original: None }
    }

    /// Returns where the next document begins.
    pub(crate) fn position(&self) -> Position {
        self.position
    }

    /// Returns the next document's bytes, with `\n` line ends. They are empty at the end of the
    /// stream.
    pub(crate) fn next_text(&mut self) -> Result<Vec<u8>, ReadErrorKind> {
        let mut text = Vec::new();
        let mut json = JsonScanner::default();
        let mut after_directive = false;
        while self.consumed < self.line.len() || self.read_line()? {
            let line = &self.line[self.consumed..];
            // The `---` after a directive such as `%YAML 1.1` belongs to the same document.
            let starts_document = self.consumed == 0 && is_separator(line) && !after_directive;
            if starts_document && !text.is_empty() {
                break;
            }
            after_directive = line.starts_with(b"%");
            let boundary = json.find_next_object(line);
            let part = &line[..boundary.unwrap_or(line.len())];
            if text.len() + part.len() > MAX_DOCUMENT_BYTES {
                return Err(ReadErrorKind::TooLarge);
            }
            text.extend_from_slice(part);
            self.consumed += part.len();
            if let Some(original) = &mut self.original {
                original.consume(boundary.and(Some(self.consumed)));
            }
            if boundary.is_some() {
                self.position.column += String::from_utf8_lossy(part).chars().count();
                break;
            }
            self.position = Position { line: self.position.line + 1, column: 0 };
        }
        // A document on one line would otherwise be held twice while it is parsed.
        if self.consumed == self.line.len() {
            self.line = Vec::new();
            self.consumed = 0;
        }
        text.shrink_to_fit();
        Ok(text)
    }

    /// Reads the next line into `self.line`, and returns whether there was one.
    fn read_line(&mut self) -> Result<bool, ReadErrorKind> {
        self.line.clear();
        self.consumed = 0;
        let mut limited = self.input.by_ref().take(MAX_DOCUMENT_BYTES as u64 + 1);
        let length = limited
            .read_until(b'\n', &mut self.line)
            .map_err(|error| ReadErrorKind::from_io(&error))?;
        if length > MAX_DOCUMENT_BYTES {
            return Err(ReadErrorKind::TooLarge);
        }
        if let Some(original) = &mut self.original {
            original.line.clone_from(&self.line);
            original.consumed = 0;
        }
        normalize_line(&mut self.line);
        Ok(length > 0)
    }
}

/// Removes a byte order mark, and turns every line end into `\n`.
fn normalize_line(line: &mut Vec<u8>) {
    // Files that were joined with `cat` have a byte order mark at the start of each.
    if line.starts_with(BOM) {
        line.drain(..BOM.len());
    }
    if line.ends_with(b"\r\n") {
        line.remove(line.len() - 2);
    }
    // The search is much faster than the loop, which almost no line needs.
    if line.contains(&b'\r') {
        for byte in line {
            if *byte == b'\r' {
                *byte = b'\n';
            }
        }
    }
}

/// Returns whether the line is the `---` that begins a YAML document.
fn is_separator(line: &[u8]) -> bool {
    let Some(rest) = line.strip_prefix(b"---") else { return false };
    rest.first().is_none_or(u8::is_ascii_whitespace)
}

/// Finds where one JSON object ends and the next begins, since JSON has no separator.
#[derive(Clone, Copy, Default)]
enum JsonScanner {
    /// Only whitespace has been seen.
    #[default]
    Start,
    /// The opening brace has been seen, which may yet begin YAML.
    Opened,
    /// The text is JSON. `last` is the last byte that was neither whitespace nor within a string.
    Json { last: u8 },
    /// The text is YAML, in which only `---` begins a document.
    Yaml,
}

impl JsonScanner {
    /// Scans one more line, and returns the offset in it at which another object begins.
    fn find_next_object(&mut self, line: &[u8]) -> Option<usize> {
        let mut bytes = line.iter().copied().enumerate();
        while let Some((offset, byte)) = bytes.next() {
            *self = match (*self, byte) {
                (Self::Yaml, _) => return None,
                _ if byte.is_ascii_whitespace() => continue,
                (Self::Start, b'{') => Self::Opened,
                (Self::Opened | Self::Json { .. }, b'"') => {
                    skip_string(&mut bytes);
                    Self::Json { last: b'"' }
                }
                (Self::Opened, b'}') => Self::Json { last: b'}' },
                (Self::Start | Self::Opened, _) => Self::Yaml,
                (Self::Json { .. }, b'#' | b'\'') => Self::Yaml,
                (Self::Json { last: b'}' }, b'{') => return Some(offset),
                // No value can begin here, so the line before was cut short.
                (Self::Json { last }, b'{') if offset == 0 && !b"[,:".contains(&last) => {
                    return Some(offset);
                }
                (Self::Json { .. }, _) => Self::Json { last: byte },
            };
        }
        None
    }
}

/// Advances past the quote that closes a JSON string, or else to the end of the line.
fn skip_string(bytes: &mut impl Iterator<Item = (usize, u8)>) {
    while let Some((_, byte)) = bytes.next() {
        if byte == b'"' {
            return;
        }
        if byte == b'\\' {
            bytes.next();
        }
    }
}
