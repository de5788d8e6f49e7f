//! Builds nodes from the YAML parser's events, within the limits.

use std::collections::HashMap;

use granit_parser::{
    ErrorKind, Event, Marker, Parser, ScalarStyle, ScanError, StrInput, StructureStyle, Tag,
};
use machine_api_types::internal::Cursor;

use crate::limits::{
    BYTES_PER_VALUE, FREE_ALIAS_VALUES, MAX_ALIAS_BYTES, MAX_ALIAS_RATIO, MAX_DEPTH, MAX_OBJECTS,
    MAX_VALUES,
};
use crate::mapping::{Mapping, key_text};
use crate::node::{Data, Node, Size, push};
use crate::source::{Source, Span};
use crate::{ReadError, ReadErrorKind, scalar};

/// After this many values, each list and mapping gives back the room that it does not use. That
/// takes time, and can be three quarters of the memory.
const SHRINK_AFTER_VALUES: usize = 10_000;

/// The documents in `source`: one at most, unless `...` or bare carriage returns separate them.
pub(crate) fn parse(source: &Source) -> Vec<Result<Node, ReadError>> {
    let mut builder = Builder {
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

struct Builder<'a> {
    source: &'a Source,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Node>,
    values: usize,
    copied_bytes: usize,
    aliased_values: usize,
}

type Spanned<'a> = (Event<'a>, Span);

impl<'a> Builder<'a> {
    /// Reads on to the start of the next document, since stray text after the root is this one's.
    fn document(&mut self) -> Result<Option<Node>, ReadError> {
        let mut root = None;
        while let Some(event) = self.next_event(&Cursor::ROOT)? {
            match event.0 {
                Event::DocumentStart { .. } if root.is_some() => break,
                _ if event.0.is_node() => root = Some(self.node(event, &Cursor::ROOT, 0)?),
                _ => {}
            }
        }
        Ok(root)
    }

    fn node(
        &mut self,
        event: Spanned<'a>,
        at: &Cursor<'_>,
        depth: usize,
    ) -> Result<Node, ReadError> {
        let (event, span) = event;
        self.values += 1;
        if self.values > MAX_VALUES {
            return Err(self.error(ReadErrorKind::TooManyValues, span, &Cursor::ROOT));
        }
        let anchor = event.anchor_id();
        let mut data = match event {
            Event::Scalar { value, style, tag, .. } => {
                scalar_data(value.into_owned(), style, tag.as_deref())
            }
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, span, at, depth)?,
            _ if depth == MAX_DEPTH => {
                return Err(self.error(ReadErrorKind::TooDeep, span, &Cursor::ROOT));
            }
            Event::SequenceStart { .. } => self.list(at, depth + 1)?,
            Event::MappingStart { style, .. } => self.mapping(style, at, depth + 1)?,
            _ => Data::Null,
        };
        if self.values > SHRINK_AFTER_VALUES {
            match &mut data {
                Data::Text(text) => text.shrink_to_fit(),
                Data::List(items) => items.shrink_to_fit(),
                Data::Map(entries) => entries.shrink_to_fit(),
                _ => {}
            }
        }
        let node = Node { span, data };
        if let Some(anchor) = anchor {
            self.charge_for_copy(node.size(), span, at, depth)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn list(&mut self, at: &Cursor<'_>, depth: usize) -> Result<Data, ReadError> {
        let mut items = Vec::new();
        while let Some(event) = self.next_child(at)? {
            let item = self.node(event, &at.index(items.len()), depth)?;
            push(&mut items, item);
        }
        Ok(Data::List(items))
    }

    fn mapping(
        &mut self,
        style: StructureStyle,
        at: &Cursor<'_>,
        depth: usize,
    ) -> Result<Data, ReadError> {
        let mut mapping = Mapping::default();
        while let Some(event) = self.next_child(at)? {
            let merges = matches!(event.0.scalar(), Some(("<<", ScalarStyle::Plain { .. })));
            // What looks like a bare key in braces may be a password that begins with `{`.
            let may_be_secret = matches!(style, StructureStyle::Flow)
                && matches!(event.0.scalar(), Some((_, ScalarStyle::Plain { .. })));
            let Node { span, data } = self.node(event, at, depth)?;
            let Some(key) = key_text(data) else {
                let why = "a key must be a string; quote it, or fill in the template around it";
                return Err(self.error(
                    ReadErrorKind::NotJson { message: why.to_owned() },
                    span,
                    at,
                ));
            };
            let value = match self.value(&at.field(&key), depth) {
                Ok(Some(value)) => value,
                Ok(None) => break,
                Err(mut error) => {
                    if may_be_secret {
                        error.0.field = at.to_path();
                    }
                    return Err(error);
                }
            };
            if merges {
                // Merges within merges handle the same entries again at each level.
                self.values += mapping.merge(value);
                if self.values > MAX_VALUES {
                    return Err(self.error(ReadErrorKind::TooManyValues, span, &Cursor::ROOT));
                }
            } else {
                mapping.insert(key, span, value, self.source);
            }
        }
        Ok(mapping.finish())
    }

    fn value(&mut self, at: &Cursor<'_>, depth: usize) -> Result<Option<Node>, ReadError> {
        self.next_child(at)?.map(|event| self.node(event, at, depth)).transpose()
    }

    fn alias(
        &mut self,
        anchor: usize,
        span: Span,
        at: &Cursor<'_>,
        depth: usize,
    ) -> Result<Data, ReadError> {
        let Some(size) = self.anchors.get(&anchor).map(Node::size) else {
            return Ok(scalar::not_json("an alias cannot stand inside its own anchor"));
        };
        self.charge_for_copy(size, span, at, depth)?;
        self.aliased_values += size.values;
        if self.aliased_values > FREE_ALIAS_VALUES.max(MAX_ALIAS_RATIO * self.values) {
            return Err(self.error(ReadErrorKind::TooManyAliases, span, at));
        }
        Ok(self.anchors.get(&anchor).map_or(Data::Null, |node| node.data.clone()))
    }

    fn charge_for_copy(
        &mut self,
        size: Size,
        span: Span,
        at: &Cursor<'_>,
        depth: usize,
    ) -> Result<(), ReadError> {
        self.copied_bytes += size.text_bytes + BYTES_PER_VALUE * size.values;
        if self.copied_bytes > MAX_ALIAS_BYTES {
            return Err(self.error(ReadErrorKind::TooManyAliases, span, at));
        }
        if depth + size.depth > MAX_DEPTH {
            return Err(self.error(ReadErrorKind::TooDeep, span, &Cursor::ROOT));
        }
        Ok(())
    }

    /// The next key, value or item; none at the end of the collection.
    fn next_child(&mut self, at: &Cursor<'_>) -> Result<Option<Spanned<'a>>, ReadError> {
        Ok(self.next_event(at)?.filter(|(event, _)| event.is_node()))
    }

    fn next_event(&mut self, at: &Cursor<'_>) -> Result<Option<Spanned<'a>>, ReadError> {
        match self.parser.next_event().transpose() {
            Ok(event) => Ok(event.map(|(event, span)| (event, span_of(&span.start, &span.end)))),
            Err(error) => Err(self.syntax_error(&error, at)),
        }
    }

    fn syntax_error(&self, error: &ScanError, at: &Cursor<'_>) -> ReadError {
        let span = span_of(error.marker(), error.marker());
        let kind = match error.kind() {
            ErrorKind::RecursionLimitExceeded => ReadErrorKind::TooDeep,
            other => {
                let message = match (likely_cause(&self.source.text, span.start as usize), other) {
                    (Some(cause), _) => cause.to_owned(),
                    // The parser would quote it, and it may be the first of a password.
                    (None, ErrorKind::UnexpectedCharacter { .. }) => {
                        "unexpected character; quote the value, or remove the character".to_owned()
                    }
                    (None, _) => error.info(),
                };
                ReadErrorKind::Syntax { message }
            }
        };
        self.error(kind, span, at)
    }

    fn error(&self, kind: ReadErrorKind, span: Span, at: &Cursor<'_>) -> ReadError {
        ReadError::new(kind, self.source.locate_fault(span), at.to_path())
    }
}

/// The parser says what it expected. For some usual mistakes we can say why it did not get it.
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

fn scalar_data(text: String, style: ScalarStyle, tag: Option<&Tag>) -> Data {
    match tag {
        None if matches!(style, ScalarStyle::Plain { .. }) => {
            scalar::non_text(&text).unwrap_or(Data::Text(text))
        }
        None => Data::Text(text),
        Some(tag) => {
            scalar::tagged(&tag.suffix_in_namespace("tag:yaml.org,2002:").unwrap_or_default(), text)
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
