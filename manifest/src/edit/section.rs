//! Edits the objects in one document of a stream, and checks the result by reading it back.

use std::collections::{HashMap, VecDeque};
use std::fmt;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use machine_api_types::internal::Cursor;
use serde::Serialize;
use serde_json::Value;

use super::extent::Extents;
use super::read_back::{fingerprint, reads_as};
use super::{EditError, object};
use crate::encoding::Encoding;
use crate::node::Node;
use crate::source::{Source, Span};
use crate::unparsed::documents_in;
use crate::{Document, ReadError, WriteError};

const BOM: &str = "\u{feff}";

/// Holds one YAML document with its `---` and its comments, or one JSON object of a stream.
pub struct Section {
    source: Arc<Source>,
    documents: Vec<Result<Document, ReadError>>,
    original: Edited,
}

/// Holds the new text of one object.
struct Replacement {
    /// The object's position among those of its section.
    position: usize,
    /// The text that it replaces.
    range: Range<usize>,
    text: String,
}

impl Section {
    pub(crate) fn new(
        source: Source,
        original: Vec<u8>,
        encoding: Encoding,
        first_index: usize,
    ) -> Self {
        // It differs from the source, which is UTF-8, only in whole characters.
        let text = String::from_utf8(original)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        let start = source.locate_error(Span::default());
        let starts_stream = (start.line, start.column) == (1, 1);
        let source = Arc::new(source);
        let mut documents = documents_in(&source, first_index);
        for (index, document) in (first_index..).zip(&mut documents) {
            if let Err(error) = document {
                error.0.index = index;
            }
        }
        let original = Edited { text, encoding, starts_stream, is_changed: false };
        Self { source, documents, original }
    }

    /// Returns the section's objects: none if it has only comments, and several for a `List`.
    pub fn documents(&self) -> &[Result<Document, ReadError>] {
        &self.documents
    }

    /// Returns the section's text, with `\n` line ends. It may hold secrets.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// Returns whether the section's text is JSON.
    pub fn is_json(&self) -> bool {
        object::is_json(self.text())
    }

    /// Calls `change` with each object that could be read, and writes what it returns in that
    /// object's place. If it returns `None`, or the same data, the object's text stays as it is.
    ///
    /// # Errors
    ///
    /// Fails if a new object has no JSON form, or if the new text would read back as other data.
    pub fn edit<T: Serialize>(
        self,
        mut change: impl FnMut(&Document) -> Option<T>,
    ) -> Result<Edited, EditError> {
        let Self { source, documents, original } = self;
        let mut extents = Extents::new(&source.text, &documents);
        let mut replacements = Vec::new();
        let mut expected = vec![None; documents.len()];
        for (position, document) in documents.iter().enumerate() {
            let Ok(document) = document else { continue };
            let Some(new) = change(document) else { continue };
            let new = serde_json::to_value(new).map_err(WriteError)?;
            let old = document.to_json();
            if new != old {
                replacements.push(replace(position, document, &old, &new, &mut extents)?);
                expected[position] = Some(fingerprint(&new));
            }
        }
        if replacements.is_empty() {
            return Ok(original);
        }
        for (expected, document) in expected.iter_mut().zip(documents) {
            if let (None, Ok(document)) = (*expected, document) {
                *expected = Some(fingerprint(&document.to_json()));
            }
        }

        let mut text = splice(&source.text, &mut replacements);
        // Each replacement has been read back on its own, which is enough if it is all there is.
        if !is_whole_text(&source.text, &replacements) && !reads_as(&text, &expected) {
            write_out_aliases(&source, &mut replacements)?;
            text = splice(&source.text, &mut replacements);
            if !reads_as(&text, &expected) {
                let location = source.locate_error(Span::default());
                return Err(EditError::ReadsBackDifferently { location });
            }
        }
        let text = with_line_ends_of(&original.text, &text);
        Ok(Edited { text, is_changed: true, ..original })
    }
}

/// Leaves out the text, since the document may be a Secret.
impl fmt::Debug for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Section").field("documents", &self.documents).finish_non_exhaustive()
    }
}

fn replace(
    position: usize,
    document: &Document,
    old: &Value,
    new: &Value,
    extents: &mut Extents<'_>,
) -> Result<Replacement, EditError> {
    let Document { source, root, .. } = document;
    let extent = extents.of(root);
    match object::edit(&source.text, &extent, root, old, new) {
        Some(text) => Ok(Replacement { position, range: extent.range, text }),
        None => Err(EditError::ReadsBackDifferently { location: source.locate_error(root.span) }),
    }
}

/// Adds a replacement for each unchanged item of a `List` that has an alias to another item, since
/// the anchor may have changed or gone.
fn write_out_aliases(
    source: &Arc<Source>,
    replacements: &mut Vec<Replacement>,
) -> Result<(), EditError> {
    let documents = documents_in(source, 0);
    let mut extents = Extents::new(&source.text, &documents);
    let mut is_replaced = vec![false; documents.len()];
    for replacement in replacements.iter() {
        is_replaced[replacement.position] = true;
    }
    for (position, document) in documents.iter().enumerate() {
        if let Ok(document) = document
            && !is_replaced[position]
            && has_alias_to_earlier_text(&document.root, &source.text)
        {
            let data = document.to_json();
            replacements.push(replace(position, document, &data, &data, &mut extents)?);
        }
    }
    Ok(())
}

fn has_alias_to_earlier_text(root: &Node, text: &str) -> bool {
    let mut found = false;
    root.walk(None, &Cursor::ROOT, &mut |node, _, _| {
        // What an alias or a merge key copies keeps its place in the anchor.
        let start = node.span.start;
        found |= start < root.span.start || text.as_bytes().get(start as usize) == Some(&b'*');
    });
    found
}

fn splice(text: &str, replacements: &mut [Replacement]) -> String {
    replacements.sort_by_key(|replacement| replacement.range.start);
    let mut spliced = String::with_capacity(text.len());
    let mut copied = 0;
    for Replacement { range, text: new, .. } in replacements {
        // Objects overlap only where an alias repeats a whole `List`.
        if let Some(before) = text.get(copied..range.start) {
            spliced.extend([before, new]);
            copied = range.end;
        }
    }
    spliced + &text[copied..]
}

fn is_whole_text(text: &str, replacements: &[Replacement]) -> bool {
    let [Replacement { range, .. }] = replacements else { return false };
    matches!(&text[..range.start], "" | "---\n") && range.end == text.len()
}

/// Gives `text` the byte order mark and the line ends of `original`. A line that is new gets the
/// end of the one above it.
fn with_line_ends_of(original: &str, text: &str) -> String {
    let mut result = String::from(if original.starts_with(BOM) { BOM } else { "" });
    if !original.contains('\r') {
        return result + text;
    }
    if !original.contains('\n') {
        return result + &text.replace('\n', "\r");
    }
    let mut ends: HashMap<_, VecDeque<_>> = HashMap::new();
    let mut first_end = None;
    for line in original.trim_start_matches(BOM).split_inclusive('\n') {
        let Some(line) = line.strip_suffix('\n') else { break };
        let (line, end) = line.strip_suffix('\r').map_or((line, "\n"), |line| (line, "\r\n"));
        ends.entry(line).or_default().push_back(end);
        first_end.get_or_insert(end);
    }
    let mut end = first_end.unwrap_or("\n");
    for line in text.split_inclusive('\n') {
        let Some(line) = line.strip_suffix('\n') else { return result + line };
        end = ends.get_mut(line).and_then(VecDeque::pop_front).unwrap_or(end);
        result.extend([line, end]);
    }
    result
}

/// Holds the text of a [`Section`] after an edit.
pub struct Edited {
    text: String,
    encoding: Encoding,
    starts_stream: bool,
    is_changed: bool,
}

impl Edited {
    /// Returns whether any object was changed.
    pub fn is_changed(&self) -> bool {
        self.is_changed
    }

    /// Returns the text as UTF-8, with the line ends of the input.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Writes the text in the encoding of the input.
    ///
    /// # Errors
    ///
    /// Fails if `output` does.
    pub fn write_to(&self, mut output: impl Write) -> io::Result<()> {
        let Encoding::Utf16 { is_big_endian, has_bom } = self.encoding else {
            return output.write_all(self.text.as_bytes());
        };
        let bom = if has_bom && self.starts_stream { BOM } else { "" };
        let to_bytes = if is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
        let units = bom.encode_utf16().chain(self.text.encode_utf16());
        output.write_all(&units.flat_map(to_bytes).collect::<Vec<_>>())
    }
}

/// Leaves out the text, since the document may be a Secret.
impl fmt::Debug for Edited {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Edited").field("is_changed", &self.is_changed).finish_non_exhaustive()
    }
}
