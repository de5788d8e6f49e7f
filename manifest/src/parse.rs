//! Builds nodes from the YAML parser's events, within the limits.

use std::collections::HashMap;

use granit_parser::{
    ErrorKind, Event, Marker, Parser, ScalarStyle, ScanError, StrInput, StructureStyle, Tag,
};
use machine_api_types::internal::Cursor;

use crate::error::{ReadError, ReadErrorKind};
use crate::limits::{
    BYTES_PER_VALUE, FREE_ALIAS_VALUES, MAX_ALIAS_BYTES, MAX_ALIAS_RATIO, MAX_DEPTH, MAX_OBJECTS,
    MAX_VALUES,
};
use crate::mapping::{MappingBuilder, key_text};
use crate::node::{Data, Node, Size, push};
use crate::scalar;
use crate::source::{Source, Span};

/// The number of values after which each new string, list and mapping frees its spare capacity.
/// Freeing takes time, but the spare capacity can be three quarters of the memory.
const SHRINK_AFTER_VALUES: usize = 10_000;

/// Parses the documents in `source`, up to the first that fails.
///
/// There is at most one, unless `...` or bare carriage returns separate several.
pub(crate) fn parse(source: &Source) -> Vec<Result<Node, ReadError>> {
    let mut builder = TreeBuilder {
        source,
        parser: Parser::new_from_str(&source.text),
        anchors: HashMap::new(),
        values: 0,
        copied_bytes: 0,
        aliased_values: 0,
    };
    let mut documents = Vec::new();
    while let Some(document) = builder.document().transpose() {
        if documents.len() == MAX_OBJECTS {
            let kind = ReadErrorKind::TooManyObjects;
            return vec![Err(builder.error(kind, Span::default(), &Cursor::ROOT))];
        }
        let failed = document.is_err();
        documents.push(document);
        if failed {
            break;
        }
    }
    documents
}

/// Turns the parser's events into nodes, and counts them against the limits.
struct TreeBuilder<'a> {
    source: &'a Source,
    parser: Parser<'a, StrInput<'a>>,
    /// The node of each anchor, by the parser's ID for it.
    anchors: HashMap<usize, Node>,
    /// The number of keys and values that were written or merged.
    values: usize,
    /// The size of what anchors and aliases have copied.
    copied_bytes: usize,
    /// The number of keys and values that aliases have copied.
    aliased_values: usize,
}

/// Holds an event of the parser, and its place in the text.
struct SpannedEvent<'a> {
    event: Event<'a>,
    span: Span,
}

impl<'a> TreeBuilder<'a> {
    /// Builds the next document, if there is one.
    ///
    /// It reads on to the start of the following one, since stray text after the root is an error
    /// of this document.
    fn document(&mut self) -> Result<Option<Node>, ReadError> {
        let mut root = None;
        while let Some(next) = self.next_event(&Cursor::ROOT)? {
            if root.is_some() && matches!(next.event, Event::DocumentStart { .. }) {
                break;
            }
            if next.event.is_node() {
                root = Some(self.node(next, &Cursor::ROOT, 0)?);
            }
        }
        Ok(root)
    }

    /// Builds the node that begins with `start`, with all that is inside it.
    fn node(
        &mut self,
        start: SpannedEvent<'a>,
        path: &Cursor<'_>,
        depth: usize,
    ) -> Result<Node, ReadError> {
        let SpannedEvent { event, span } = start;
        self.count_values(1, span)?;
        let anchor = event.anchor_id();
        let mut data = match event {
            Event::Scalar { value, style, tag, .. } => {
                scalar_data(value.into_owned(), style, tag.as_deref())
            }
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, span, path, depth)?,
            _ if depth == MAX_DEPTH => {
                return Err(self.error(ReadErrorKind::TooDeep, span, &Cursor::ROOT));
            }
            Event::SequenceStart { .. } => self.list(path, depth + 1)?,
            Event::MappingStart { style, .. } => self.mapping(style, path, depth + 1)?,
            _ => Data::Null,
        };
        if self.values > SHRINK_AFTER_VALUES {
            shrink_to_fit(&mut data);
        }
        let node = Node { span, data };
        if let Some(anchor) = anchor {
            self.count_copy(node.size(), span, path, depth)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    /// Counts more keys and values, and fails if the document then has too many.
    fn count_values(&mut self, count: usize, span: Span) -> Result<(), ReadError> {
        self.values += count;
        if self.values > MAX_VALUES {
            return Err(self.error(ReadErrorKind::TooManyValues, span, &Cursor::ROOT));
        }
        Ok(())
    }

    fn list(&mut self, path: &Cursor<'_>, depth: usize) -> Result<Data, ReadError> {
        let mut items = Vec::new();
        while let Some(event) = self.next_child(path)? {
            let item = self.node(event, &path.index(items.len()), depth)?;
            push(&mut items, item);
        }
        Ok(Data::List(items))
    }

    fn mapping(
        &mut self,
        style: StructureStyle,
        path: &Cursor<'_>,
        depth: usize,
    ) -> Result<Data, ReadError> {
        let mut mapping = MappingBuilder::default();
        while let Some(next) = self.next_child(path)? {
            let unquoted_key = match next.event.scalar() {
                Some((text, ScalarStyle::Plain { .. })) => Some(text),
                _ => None,
            };
            let is_merge_key = unquoted_key == Some("<<");
            // What looks like a bare key in braces may be a password that begins with `{`.
            let may_be_secret = unquoted_key.is_some() && matches!(style, StructureStyle::Flow);

            let Node { span, data } = self.node(next, path, depth)?;
            let Some(key) = key_text(data) else {
                let message = "a key must be a string; quote it, or fill in the template around it";
                let kind = ReadErrorKind::NotJson { message: message.to_owned() };
                return Err(self.error(kind, span, path));
            };
            let value = match self.value(&path.field(&key), depth) {
                Ok(Some(value)) => value,
                Ok(None) => break,
                Err(mut error) => {
                    if may_be_secret {
                        error.0.field = path.to_path();
                    }
                    return Err(error);
                }
            };
            if is_merge_key {
                // Merges within merges handle the same entries again at each level.
                let merged = mapping.merge(value);
                self.count_values(merged, span)?;
            } else {
                mapping.insert(key, span, value, self.source);
            }
        }
        Ok(mapping.finish())
    }

    /// Builds the value of the key that was just read.
    fn value(&mut self, path: &Cursor<'_>, depth: usize) -> Result<Option<Node>, ReadError> {
        let Some(next) = self.next_child(path)? else { return Ok(None) };
        self.node(next, path, depth).map(Some)
    }

    /// Returns a copy of the value that an alias stands for.
    fn alias(
        &mut self,
        anchor: usize,
        span: Span,
        path: &Cursor<'_>,
        depth: usize,
    ) -> Result<Data, ReadError> {
        let Some(size) = self.anchors.get(&anchor).map(Node::size) else {
            return Ok(scalar::not_json("an alias cannot stand inside its own anchor"));
        };
        self.count_copy(size, span, path, depth)?;
        self.aliased_values += size.values;
        if self.aliased_values > FREE_ALIAS_VALUES.max(MAX_ALIAS_RATIO * self.values) {
            return Err(self.error(ReadErrorKind::TooManyAliases, span, path));
        }
        Ok(self.anchors.get(&anchor).map_or(Data::Null, |node| node.data.clone()))
    }

    /// Counts a copy of a node, and fails if it makes the document too large or too deep.
    fn count_copy(
        &mut self,
        size: Size,
        span: Span,
        path: &Cursor<'_>,
        depth: usize,
    ) -> Result<(), ReadError> {
        self.copied_bytes += size.text_bytes + BYTES_PER_VALUE * size.values;
        if self.copied_bytes > MAX_ALIAS_BYTES {
            return Err(self.error(ReadErrorKind::TooManyAliases, span, path));
        }
        if depth + size.depth > MAX_DEPTH {
            return Err(self.error(ReadErrorKind::TooDeep, span, &Cursor::ROOT));
        }
        Ok(())
    }

    /// Returns the start of the next key, value or item, or `None` at the end of the collection.
    fn next_child(&mut self, path: &Cursor<'_>) -> Result<Option<SpannedEvent<'a>>, ReadError> {
        let next = self.next_event(path)?;
        Ok(next.filter(|next| next.event.is_node()))
    }

    fn next_event(&mut self, path: &Cursor<'_>) -> Result<Option<SpannedEvent<'a>>, ReadError> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                Ok(Some(SpannedEvent { event, span: span_of(&span.start, &span.end) }))
            }
            Some(Err(error)) => Err(self.syntax_error(&error, path)),
            None => Ok(None),
        }
    }

    fn syntax_error(&self, error: &ScanError, path: &Cursor<'_>) -> ReadError {
        let span = span_of(error.marker(), error.marker());
        if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
            return self.error(ReadErrorKind::TooDeep, span, path);
        }
        let message = if let Some(cause) = likely_cause(&self.source.text, span.start as usize) {
            cause.to_owned()
        } else if matches!(error.kind(), ErrorKind::UnexpectedCharacter { .. }) {
            // The parser would quote the character, and it may be the first of a password.
            "unexpected character; quote the value, or remove the character".to_owned()
        } else {
            error.info()
        };
        self.error(ReadErrorKind::Syntax { message }, span, path)
    }

    fn error(&self, kind: ReadErrorKind, span: Span, path: &Cursor<'_>) -> ReadError {
        ReadError::new(kind, self.source.locate_error(span), path.to_path())
    }
}

/// Names the mistake behind a syntax error at `offset`, if it is a common one. The parser itself
/// only says what it expected.
fn likely_cause(text: &str, offset: usize) -> Option<&'static str> {
    let (before, after) = text.split_at_checked(offset)?;
    // An unquoted scalar runs on into the next lines before the parser notices.
    let mut recent_lines = before.rsplit('\n').take(3);
    if before.ends_with('$') {
        Some("this is an unfilled placeholder; substitute it first")
    } else if after.starts_with("```") {
        Some("this is a Markdown code fence; remove it")
    } else if recent_lines.clone().any(|line| line.contains('\u{a0}')) {
        Some("this line or one just above has a no-break space; use an ordinary one")
    } else if recent_lines.any(|line| line.trim_start().starts_with("//")) {
        Some("`//` does not begin a comment; use `#`, or remove the line")
    } else {
        None
    }
}

fn shrink_to_fit(data: &mut Data) {
    match data {
        Data::String(text) => text.shrink_to_fit(),
        Data::List(items) => items.shrink_to_fit(),
        Data::Map(entries) => entries.shrink_to_fit(),
        _ => {}
    }
}

/// Returns the value of a scalar, which depends on its tag and on whether it is quoted.
fn scalar_data(text: String, style: ScalarStyle, tag: Option<&Tag>) -> Data {
    match tag {
        None if matches!(style, ScalarStyle::Plain { .. }) => {
            scalar::parse_unquoted(&text).unwrap_or(Data::String(text))
        }
        None => Data::String(text),
        Some(tag) => {
            // A tag that is not one of YAML's own has no name here, and leaves the value a string.
            let name = tag.suffix_in_namespace("tag:yaml.org,2002:").unwrap_or_default();
            scalar::parse_tagged(&name, text)
        }
    }
}

fn span_of(start: &Marker, end: &Marker) -> Span {
    let offset = |marker: &Marker| marker.byte_offset().unwrap_or(marker.index()) as u32;
    Span {
        line: start.line().saturating_sub(1) as u32,
        column: start.col() as u32,
        start: offset(start),
        end: offset(end),
    }
}
