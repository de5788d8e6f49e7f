//! Reads a stream one document at a time.

use std::collections::VecDeque;
use std::fmt;
use std::io::{BufReader, Read};
use std::sync::Arc;

use machine_api_types::FieldPath;
use serde::de::DeserializeOwned;

use crate::encoding::Utf8Reader;
use crate::node::{Data, Entry, Node};
use crate::parse::parse;
use crate::source::{Position, Source, Span};
use crate::split::Splitter;
use crate::{Document, ReadError, ReadErrorKind};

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

    fn read_more(&mut self) -> Option<()> {
        let splitter = self.splitter.as_mut()?;
        let origin = splitter.position();
        match splitter.next_text().map(String::from_utf8) {
            Ok(Ok(text)) if text.is_empty() => self.splitter = None,
            Ok(Ok(text)) => {
                let source = Arc::new(Source::new(text, self.file.clone(), origin));
                for root in parse(&source) {
                    match root {
                        Ok(root) => self.push_objects(&source, root),
                        Err(error) => self.push(Err(error)),
                    }
                }
            }
            Ok(Err(not_text)) => {
                let valid = &not_text.as_bytes()[..not_text.utf8_error().valid_up_to()];
                self.push_error(ReadErrorKind::Encoding, after(origin, valid));
            }
            Err(fatal) => {
                self.splitter = None;
                self.push_error(fatal, origin);
            }
        }
        Some(())
    }

    fn push_objects(&mut self, source: &Arc<Source>, mut root: Node) {
        if let Some(items) = take_list_items(&mut root) {
            items.into_iter().for_each(|item| self.push_objects(source, item));
        } else if !matches!(root.data, Data::Null) {
            self.push(Document::new(source.clone(), root, self.count));
        }
    }

    fn push_error(&mut self, kind: ReadErrorKind, at: Position) {
        self.push(Err(error_at(kind, self.file.clone(), at)));
    }

    fn push(&mut self, mut result: Result<Document, ReadError>) {
        if let Err(error) = &mut result {
            error.0.index = self.count;
        }
        self.count += 1;
        self.ready.push_back(result);
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Document, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            self.read_more()?;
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
        let kind = ReadErrorKind::WrongObject("expected one object, and found none".to_owned());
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
    let location = Source::new(String::new(), file, at).locate(Span::default());
    ReadError::new(kind, location, FieldPath::default())
}

fn after(origin: Position, text: &[u8]) -> Position {
    String::from_utf8_lossy(text).chars().fold(origin, |at, character| match character {
        '\n' => Position { line: at.line + 1, column: 0 },
        _ => Position { column: at.column + 1, ..at },
    })
}

/// The items of a `List`, or of a `MachineList` or the like, whose items need not repeat their type.
fn take_list_items(root: &mut Node) -> Option<Vec<Node>> {
    let item_kind = root.text("kind")?.strip_suffix("List")?.to_owned();
    let api_version = root.text("apiVersion").unwrap_or_default().to_owned();
    let Data::Map(entries) = &mut root.data else { return None };
    let mut items = match &mut entries.iter_mut().find(|entry| entry.key == "items")?.value.data {
        Data::List(items) => std::mem::take(items),
        Data::Null => Vec::new(),
        _ => return None,
    };
    let untyped = |item: &&mut Node| item.get("kind").or(item.get("apiVersion")).is_none();
    for item in items.iter_mut().filter(untyped).filter(|_| !item_kind.is_empty()) {
        let span = item.span;
        if let Data::Map(entries) = &mut item.data {
            entries.extend([("apiVersion", &api_version), ("kind", &item_kind)].map(
                |(key, text)| {
                    let value = Node { span, data: Data::Text(text.clone()) };
                    Entry::new(key.to_owned(), span, value)
                },
            ));
        }
    }
    Some(items)
}
