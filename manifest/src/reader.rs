//! Reads a stream one document at a time.

use std::collections::VecDeque;
use std::fmt;
use std::io::{BufReader, Read};
use std::sync::Arc;

use machine_api_types::FieldPath;
use serde::de::DeserializeOwned;

use crate::encoding::Utf8Reader;

use crate::source::{Position, Source, Span};
use crate::split::Splitter;
use crate::{Document, ReadError, ReadErrorKind, Unparsed};

/// The documents of a YAML or JSON stream, in UTF-8 or UTF-16.
///
/// It holds one document in memory at a time, leaves out the empty ones, unpacks each `List`, and
/// goes on after a document that it cannot read.
pub struct Reader<R> {
    /// None once the input has ended or failed.
    splitter: Option<Splitter<BufReader<Utf8Reader<R>>>>,
    file: Option<Arc<str>>,
    ready: VecDeque<Result<Document, ReadError>>,
    count: usize,
}

impl<R: Read> Reader<R> {
    /// Reads from `input`, which needs no buffer of its own.
    pub fn new(input: R) -> Self {
        let splitter = Splitter::new(BufReader::new(Utf8Reader::new(input)));
        Self { splitter: Some(splitter), file: None, ready: VecDeque::new(), count: 0 }
    }

    /// Sets the name that errors and locations give for the input.
    #[must_use]
    pub fn named(mut self, file: impl Into<Arc<str>>) -> Self {
        self.file = Some(file.into());
        self
    }

    /// The stream, only cut into its documents, in place of iterating. That takes a small share of the time, and
    /// parsing can then go on in parallel.
    pub fn unparsed(mut self) -> impl Iterator<Item = Unparsed> {
        std::iter::from_fn(move || self.cut())
    }

    fn cut(&mut self) -> Option<Unparsed> {
        let splitter = self.splitter.as_mut()?;
        let (origin, file) = (splitter.position(), self.file.clone());
        Some(Unparsed(match splitter.next_text().map(String::from_utf8) {
            Ok(Ok(text)) if text.is_empty() => {
                self.splitter = None;
                return None;
            }
            Ok(Ok(text)) => Ok(Source::new(text, file, origin)),
            Ok(Err(not_text)) => {
                let valid = &not_text.as_bytes()[..not_text.utf8_error().valid_up_to()];
                Err(error_at(ReadErrorKind::Encoding, file, after(origin, valid)))
            }
            Err(fatal) => {
                self.splitter = None;
                Err(error_at(fatal, file, origin))
            }
        }))
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Document, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            self.ready = self.cut()?.parse_from(self.count).into();
            self.count += self.ready.len();
        }
        self.ready.pop_front()
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("file", &self.file).finish_non_exhaustive()
    }
}

/// Decodes the one object in a YAML or JSON text.
///
/// # Errors
///
/// When the text does not hold exactly one object, or that cannot be read as a `T`.
pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T, ReadError> {
    from_slice(text.as_bytes())
}

/// Like [`from_str`], for the bytes of a file in any supported encoding.
///
/// # Errors
///
/// As for [`from_str`].
pub fn from_slice<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, ReadError> {
    let mut documents = Reader::new(bytes);
    let first = documents.next().unwrap_or_else(|| {
        let kind = ReadErrorKind::WrongObject {
            message: "expected one object, and found none".to_owned(),
        };
        Err(error_at(kind, None, Position::default()))
    })?;
    match documents.next().transpose()? {
        Some(second) => {
            Err(second.wrong_object(None, "expected one object; read several with a Reader"))
        }
        None => first.decode(),
    }
}

fn error_at(kind: ReadErrorKind, file: Option<Arc<str>>, at: Position) -> ReadError {
    let location = Source::new(String::new(), file, at).locate_fault(Span::default());
    ReadError::new(kind, location, FieldPath::default())
}

fn after(origin: Position, text: &[u8]) -> Position {
    String::from_utf8_lossy(text).chars().fold(origin, |at, character| match character {
        '\n' => Position { line: at.line + 1, column: 0 },
        _ => Position { column: at.column + 1, ..at },
    })
}
