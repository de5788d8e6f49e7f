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
use super::read_back::{fingerprint, parse_object, reads_as};
use super::{Change, EditError, halves, object, typed_list};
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
    /// The fingerprint of each object in the new text.
    objects: Vec<u64>,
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
        self.apply(|document| change(document).map_or(Change::Keep, Change::Replace))
    }

    /// Works as [`edit`](Self::edit) does, and can also split, merge and remove objects.
    ///
    /// A section whose one object is removed becomes empty, unless it has comments above that.
    /// A typed list, such as a `MachineSetList`, becomes a `List` if an item changes its type.
    ///
    /// ```
    /// use machine_api::manifest::edit::{Change, Editor};
    /// use serde_json::json;
    ///
    /// let text = "kind: Both\ncount: 2 # one for each zone\nsize: large # for now\n";
    /// let section = Editor::new(text.as_bytes()).next().unwrap()?;
    /// let edited = section.apply(|_| {
    ///     Change::Split(json!({"kind": "A", "count": 2}), json!({"kind": "B", "size": "large"}))
    /// })?;
    /// assert_eq!(
    ///     edited.as_str(),
    ///     "kind: A\ncount: 2 # one for each zone\n---\nkind: B\nsize: large # for now\n"
    /// );
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails as [`edit`](Self::edit) does.
    pub fn apply<T: Serialize>(
        self,
        mut change: impl FnMut(&Document) -> Change<T>,
    ) -> Result<Edited, EditError> {
        let Self { source, documents, original } = self;
        let mut writer = Writer {
            extents: Extents::new(&source.text, &documents),
            is_list: if documents.len() > 1 { Some(true) } else { None },
            has_earlier_object: false,
        };
        let mut replacements = Vec::new();
        for (position, document) in documents.iter().enumerate() {
            let mut is_removed = false;
            if let Ok(document) = document {
                let change = change(document);
                is_removed = matches!(change, Change::Remove);
                replacements.extend(writer.replacement(position, document, change)?);
            }
            writer.has_earlier_object |= !is_removed;
        }
        if replacements.is_empty() {
            return Ok(original);
        }
        let expected = expected_objects(documents, &replacements);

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
        if typed_list::has_other_items(&text) && !typed_list::has_other_items(&source.text) {
            text = typed_list::to_plain_list(&text).ok_or_else(|| {
                EditError::ReadsBackDifferently { location: source.locate_error(Span::default()) }
            })?;
        }
        if matches!(text.trim(), "" | "---") {
            text.clear();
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

/// Writes the new text of a section's objects, in their order.
struct Writer<'a> {
    extents: Extents<'a>,
    /// Whether the objects are items of a `List`. It is found out on first use.
    is_list: Option<bool>,
    /// Whether an object before the current one remains.
    has_earlier_object: bool,
}

impl Writer<'_> {
    /// Returns the text that `change` asks for, or `None` if the object's text stays.
    fn replacement<T: Serialize>(
        &mut self,
        position: usize,
        document: &Document,
        change: Change<T>,
    ) -> Result<Option<Replacement>, EditError> {
        let to_json = |object: T| serde_json::to_value(object).map_err(WriteError);
        let replacement = match change {
            Change::Keep => return Ok(None),
            Change::Replace(new) => {
                let (old, new) = (document.to_json(), to_json(new)?);
                if new == old {
                    return Ok(None);
                }
                replace(position, document, &old, &new, &mut self.extents)?
            }
            Change::Split(first, second) => {
                let halves = [&to_json(first)?, &to_json(second)?];
                let extent = self.extents.of(&document.root);
                let text = halves::split(document, &extent, halves, self.is_item(document));
                let text = text.ok_or_else(|| reads_back_differently(document))?;
                let objects = halves.map(fingerprint).into();
                Replacement { position, range: extent.range, text, objects }
            }
            Change::Merge(new, other) => {
                let (new, extent) = (to_json(new)?, self.extents.of(&document.root));
                match halves::merge(document, &extent, &other, &new) {
                    Some(text) => {
                        let objects = vec![fingerprint(&new)];
                        Replacement { position, range: extent.range, text, objects }
                    }
                    None => {
                        replace(position, document, &document.to_json(), &new, &mut self.extents)?
                    }
                }
            }
            Change::Remove => {
                let extent = self.extents.of(&document.root);
                let range = if self.is_item(document) {
                    halves::item_range(&document.source.text, &extent, self.has_earlier_object)
                } else {
                    extent.range
                };
                Replacement { position, range, text: String::new(), objects: Vec::new() }
            }
        };
        Ok(Some(replacement))
    }

    fn is_item(&mut self, document: &Document) -> bool {
        *self.is_list.get_or_insert_with(|| {
            let root = parse_object(&document.source.text);
            root.is_some_and(|root| root.span.start != document.root.span.start)
        })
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
    let text = object::edit(&source.text, &extent, root, old, new);
    let text = text.ok_or_else(|| reads_back_differently(document))?;
    Ok(Replacement { position, range: extent.range, text, objects: vec![fingerprint(new)] })
}

fn reads_back_differently(document: &Document) -> EditError {
    EditError::ReadsBackDifferently { location: document.source.locate_error(document.root.span) }
}

/// Returns the fingerprint of each object that the section must have after the `replacements`.
fn expected_objects(
    documents: Vec<Result<Document, ReadError>>,
    replacements: &[Replacement],
) -> Vec<Option<u64>> {
    let mut replacements = replacements.iter().peekable();
    let mut expected = Vec::new();
    for (position, document) in documents.into_iter().enumerate() {
        match replacements.next_if(|replacement| replacement.position == position) {
            Some(replacement) => expected.extend(replacement.objects.iter().copied().map(Some)),
            None => expected.push(document.ok().map(|document| fingerprint(&document.to_json()))),
        }
    }
    expected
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
    let [Replacement { range, objects, .. }] = replacements else { return false };
    objects.len() == 1 && matches!(&text[..range.start], "" | "---\n") && range.end == text.len()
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
