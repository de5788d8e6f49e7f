//! Cuts a stream into the text of its documents.
//!
//! Cutting before parsing, as kubectl does, bounds the memory and keeps a syntax error within its
//! own document.

use std::io::{BufRead, Read};
use std::mem;

use crate::ReadErrorKind;
use crate::limits::MAX_DOCUMENT_BYTES;
use crate::source::Position;

const BOM: &[u8] = "\u{feff}".as_bytes();

pub(crate) struct Splitter<R> {
    input: R,
    /// The current line, of which `taken` bytes belong to earlier documents.
    line: Vec<u8>,
    taken: usize,
    /// Where the next document begins.
    position: Position,
}

impl<R: BufRead> Splitter<R> {
    pub(crate) fn new(input: R) -> Self {
        Self { input, line: Vec::new(), taken: 0, position: Position::default() }
    }

    pub(crate) fn position(&self) -> Position {
        self.position
    }

    /// The next document's bytes, with `\n` line ends; none at the end of the stream.
    pub(crate) fn next_text(&mut self) -> Result<Vec<u8>, ReadErrorKind> {
        let mut text = Vec::new();
        let mut json = JsonBoundary::default();
        let mut after_directive = false;
        while self.taken < self.line.len() || self.read_line()? {
            let line = &self.line[self.taken..];
            if self.taken == 0 && is_separator(line) && !text.is_empty() && !after_directive {
                break;
            }
            after_directive = line.starts_with(b"%");
            let boundary = json.find(line);
            let part = &line[..boundary.unwrap_or(line.len())];
            if text.len() + part.len() > MAX_DOCUMENT_BYTES {
                return Err(ReadErrorKind::TooLarge);
            }
            text.extend_from_slice(part);
            self.taken += part.len();
            if boundary.is_some() {
                self.position.column += String::from_utf8_lossy(part).chars().count();
                break;
            }
            self.position = Position { line: self.position.line + 1, column: 0 };
        }
        // A document on one line would otherwise be held twice while it is parsed.
        if self.taken == self.line.len() {
            self.line = Vec::new();
            self.taken = 0;
        }
        text.shrink_to_fit();
        Ok(text)
    }

    fn read_line(&mut self) -> Result<bool, ReadErrorKind> {
        let mut line = mem::take(&mut self.line);
        line.clear();
        self.taken = 0;
        let read = (self.input.by_ref().take(MAX_DOCUMENT_BYTES as u64 + 1))
            .read_until(b'\n', &mut line)
            .map_err(|error| ReadErrorKind::Io {
                kind: error.kind(),
                message: error.to_string(),
            })?;
        if read > MAX_DOCUMENT_BYTES {
            return Err(ReadErrorKind::TooLarge);
        }
        // Files that were joined with `cat` have a byte order mark at the start of each.
        if line.starts_with(BOM) {
            line.drain(..BOM.len());
        }
        if line.ends_with(b"\r\n") {
            line.remove(line.len() - 2);
        }
        if line.contains(&b'\r') {
            line.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        self.line = line;
        Ok(read > 0)
    }
}

fn is_separator(line: &[u8]) -> bool {
    line.strip_prefix(b"---").is_some_and(|rest| rest.first().is_none_or(u8::is_ascii_whitespace))
}

/// Finds where one JSON object ends and the next begins, since JSON has no separator.
#[derive(Default)]
enum JsonBoundary {
    #[default]
    Start,
    /// After the opening brace, which may yet begin YAML.
    Opened,
    /// In JSON, with the last byte that was neither space nor within a string.
    Json(u8),
    Yaml,
}

impl JsonBoundary {
    fn find(&mut self, line: &[u8]) -> Option<usize> {
        let mut bytes = line.iter().copied().enumerate();
        while let Some((at, byte)) = bytes.next() {
            *self = match (&*self, byte) {
                (Self::Yaml, _) => return None,
                _ if byte.is_ascii_whitespace() => continue,
                (Self::Start, b'{') => Self::Opened,
                (Self::Opened | Self::Json(_), b'"') => {
                    while let Some((_, byte)) = bytes.next().filter(|(_, byte)| *byte != b'"') {
                        if byte == b'\\' {
                            bytes.next();
                        }
                    }
                    Self::Json(b'"')
                }
                (Self::Opened, b'}') => Self::Json(b'}'),
                (Self::Start | Self::Opened, _) | (Self::Json(_), b'#' | b'\'') => Self::Yaml,
                (Self::Json(b'}'), b'{') => return Some(at),
                // No value can begin here, so the line before was cut short.
                (Self::Json(last), b'{') if at == 0 && !b"[,:".contains(last) => return Some(at),
                (Self::Json(_), byte) => Self::Json(byte),
            };
        }
        None
    }
}
