//! Reads a stream one document at a time, or decodes the one object in a text.

use std::collections::VecDeque;
use std::fmt;
use std::io::{BufReader, Read};
use std::sync::Arc;

use machine_api_types::FieldPath;
use serde::de::DeserializeOwned;

use crate::document::Document;
use crate::encoding::{self, Encoding, InvalidText, Utf8Reader};
use crate::error::{ReadError, ReadErrorKind};
use crate::source::{Position, Source, Span};
use crate::split::Splitter;
use crate::unparsed::Unparsed;

/// Iterates over the documents of a YAML or JSON stream, in UTF-8 or UTF-16.
///
/// It holds one document in memory at a time, leaves out the empty ones, unpacks each `List`, and
/// goes on after a document that it cannot read.
///
/// ```
/// use machine_api::manifest::Reader;
///
/// let text = "
/// apiVersion: v1
/// kind: ConfigMap
/// metadata: {name: settings}
/// ---
/// apiVersion: machine.openshift.io/v1beta1
/// kind: MachineSet
/// metadata: {name: workers}
/// ";
/// let mut kinds = Vec::new();
/// for document in Reader::new(text.as_bytes()).named("cluster.yaml") {
///     // A kind that this library has no type for, such as ConfigMap, gives `None`.
///     if let Some(object) = document?.object()? {
///         kinds.push(object.kind());
///     }
/// }
/// assert_eq!(kinds, ["MachineSet"]);
/// # Ok::<(), machine_api::manifest::ReadError>(())
/// ```
pub struct Reader<R> {
    /// The input, until the first document is asked for.
    unopened: Option<R>,
    /// The input from then on, until it has ended or failed.
    splitter: Option<Splitter<BufReader<Utf8Reader<R>>>>,
    encoding: Encoding,
    file: Option<Arc<str>>,
    /// The objects that were parsed and not yet returned, such as the rest of a `List`.
    parsed: VecDeque<Result<Document, ReadError>>,
    /// The index of the next object to be parsed.
    next_index: usize,
}

impl<R: Read> Reader<R> {
    /// Creates a reader of `input`, which needs no buffer of its own.
    pub fn new(input: R) -> Self {
        Self {
            unopened: Some(input),
            splitter: None,
            encoding: Encoding::Utf8,
            file: None,
            parsed: VecDeque::new(),
            next_index: 0,
        }
    }

    /// Sets the name that errors and locations give for the input.
    #[must_use]
    pub fn named(mut self, file: impl Into<Arc<str>>) -> Self {
        self.file = Some(file.into());
        self
    }

    /// Returns the documents of the stream without parsing them.
    ///
    /// Splitting a stream takes a small share of the time of reading it, so use this in place of
    /// iterating when you want to parse on several threads.
    pub fn unparsed(mut self) -> impl Iterator<Item = Unparsed> {
        std::iter::from_fn(move || self.next_unparsed())
    }

    fn next_unparsed(&mut self) -> Option<Unparsed> {
        self.next_source().transpose().map(Unparsed)
    }

    /// Returns the next document both parsed and as it was written, or `None` at the end of the
    /// input.
    #[cfg(feature = "edit")]
    pub(crate) fn next_section(&mut self) -> Result<Option<crate::edit::Section>, ReadError> {
        self.open()?;
        if let Some(splitter) = &mut self.splitter {
            splitter.original.get_or_insert_default().document.clear();
        }
        let Some(source) = self.next_source()? else { return Ok(None) };
        let original = self.splitter.as_mut().and_then(|splitter| splitter.original.as_mut());
        let Some(original) = original else { return Ok(None) };
        let original = std::mem::take(&mut original.document);
        let section = crate::edit::Section::new(source, original, self.encoding, self.next_index);
        self.next_index += section.documents().len();
        Ok(Some(section))
    }

    /// Returns the text of the next document, or `None` at the end of the input.
    fn next_source(&mut self) -> Result<Option<Source>, ReadError> {
        self.open()?;
        let Some(splitter) = &mut self.splitter else { return Ok(None) };
        let origin = splitter.position();
        let bytes = match splitter.next_text() {
            Ok(bytes) => bytes,
            Err(kind) => {
                self.splitter = None;
                return Err(error_at(kind, self.file.clone(), origin));
            }
        };
        if bytes.is_empty() {
            self.splitter = None;
            return Ok(None);
        }
        match encoding::to_text(bytes, self.encoding) {
            Ok(text) => Ok(Some(Source::new(text, self.file.clone(), origin))),
            Err(InvalidText { valid_prefix }) => {
                let position = position_after(origin, &valid_prefix);
                Err(error_at(ReadErrorKind::Encoding, self.file.clone(), position))
            }
        }
    }

    /// Finds the input's encoding on the first call. `new` cannot, since it must not block or fail.
    fn open(&mut self) -> Result<(), ReadError> {
        let Some(input) = self.unopened.take() else { return Ok(()) };
        let (encoding, utf8) = encoding::open(input).map_err(|error| {
            error_at(ReadErrorKind::from_io(&error), self.file.clone(), Position::default())
        })?;
        self.encoding = encoding;
        self.splitter = Some(Splitter::new(BufReader::new(utf8)));
        Ok(())
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Document, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.parsed.is_empty() {
            let unparsed = self.next_unparsed()?;
            self.parsed = unparsed.parse_from(self.next_index).into();
            self.next_index += self.parsed.len();
        }
        self.parsed.pop_front()
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("file", &self.file).finish_non_exhaustive()
    }
}

/// Decodes the one object in a YAML or JSON text.
///
/// ```
/// use machine_api::manifest;
/// use machine_api::prelude::MachineSet;
///
/// let text = "
/// apiVersion: machine.openshift.io/v1beta1
/// kind: MachineSet
/// metadata:
///   name: workers
/// ";
/// let set: MachineSet = manifest::from_str(text)?;
/// assert_eq!(set.metadata.name.as_deref(), Some("workers"));
/// # Ok::<(), manifest::ReadError>(())
/// ```
///
/// # Errors
///
/// Fails if the text does not hold exactly one object, or if that object is not a `T`.
pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T, ReadError> {
    from_slice(text.as_bytes())
}

/// Decodes the one object in the bytes of a YAML or JSON file, in UTF-8 or UTF-16.
///
/// # Errors
///
/// Fails if the bytes do not hold exactly one object, or if that object is not a `T`.
pub fn from_slice<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, ReadError> {
    let mut documents = Reader::new(bytes);
    let Some(first) = documents.next().transpose()? else {
        let message = "expected one object, and found none".to_owned();
        return Err(error_at(ReadErrorKind::WrongObject { message }, None, Position::default()));
    };
    if let Some(second) = documents.next().transpose()? {
        return Err(second.wrong_object(None, "expected one object; read several with a Reader"));
    }
    first.decode()
}

/// Builds an error for a place in the stream that has no text to quote.
fn error_at(kind: ReadErrorKind, file: Option<Arc<str>>, position: Position) -> ReadError {
    let location = Source::new(String::new(), file, position).locate_error(Span::default());
    ReadError::new(kind, location, FieldPath::default())
}

/// Returns the position at which `text` ends, if it begins at `origin`.
fn position_after(origin: Position, text: &[u8]) -> Position {
    let mut position = origin;
    for character in String::from_utf8_lossy(text).chars() {
        if character == '\n' {
            position.line += 1;
            position.column = 0;
        } else {
            position.column += 1;
        }
    }
    position
}
