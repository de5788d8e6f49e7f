//! Writes new fields with the order, the quoting and the indentation that they had in the old text.

use std::collections::HashMap;

use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_json::ser::PrettyFormatter;

use super::outline::{FieldId, Place, ROOT};
use super::pairing::Pairing;
use super::read_back::parse_object;
use crate::node::{Data, Node};
use crate::write::{MAX_SIMPLE_KEY_BYTES, inline_text, start_line, write_value};

/// The widest step of indentation that is copied.
const MAX_INDENT_STEP: usize = 8;

/// Writes the fields of the new object.
pub(super) struct Renderer<'a> {
    pairing: &'a Pairing<'a>,
    /// The old text, and the place of each old field in it.
    text: &'a str,
    places: &'a [Place<'a>],
    /// For each new field, the offset in the old text that decides its order among its siblings.
    ranks: Vec<usize>,
    /// How each string with a placeholder was written, for one that is copied to a second field.
    placeholders: HashMap<&'a str, &'a str>,
    /// How much further than its key a mapping is indented, and the dashes of a list.
    mapping_indent: usize,
    list_indent: usize,
}

impl<'a> Renderer<'a> {
    pub(super) fn new(pairing: &'a Pairing<'a>, text: &'a str, places: &'a [Place<'a>]) -> Self {
        let mut placeholders = HashMap::new();
        for place in places {
            if let Data::String(value) = &place.node.data
                && value.contains('$')
                && let Some(written) = spelling(text, place.node)
            {
                placeholders.entry(value.as_str()).or_insert(written);
            }
        }
        let mapping_indent = indent_of(pairing, places, Value::is_object).unwrap_or(2).max(1);
        // An item begins two columns after its dash.
        let item_indent = indent_of(pairing, places, Value::is_array).unwrap_or(2);
        let list_indent = item_indent.saturating_sub(2);
        let ranks = ranks(pairing, places);
        Self { pairing, text, places, ranks, placeholders, mapping_indent, list_indent }
    }

    /// Returns the offset in the old text that a new field is ordered by.
    pub(super) fn rank(&self, id: FieldId) -> usize {
        self.ranks[id]
    }

    /// Returns a new field's entries or items, in the order in which they are written.
    pub(super) fn children(&self, id: FieldId) -> Vec<FieldId> {
        let field = &self.pairing.new[id];
        let mut children = field.children.clone();
        if field.value.is_object() {
            children.sort_by_key(|&child| self.ranks[child]);
        }
        children
    }

    /// Returns a new field's key, as YAML.
    pub(super) fn key(&self, id: FieldId) -> String {
        let key = self.pairing.new[id].key.unwrap_or_default();
        let usual = inline_text(key);
        if let Some(old) = self.pairing.origin[id]
            && self.pairing.old[old].key == Some(key)
            && let written = self.places[old].key
            && written != usual
            && parse_line(&format!("{written}: 0")).is_some_and(|entry| entry.get(key).is_some())
        {
            return written.to_owned();
        }
        usual
    }

    /// Returns a new scalar as it was written in the old text, if it was there.
    fn spelling(&self, id: FieldId) -> Option<&'a str> {
        let value = self.pairing.new[id].value;
        if let Some(old) = self.pairing.origin[id]
            && self.pairing.old[old].value == value
            && let Some(written) = spelling(self.text, self.places[old].node)
        {
            return Some(written);
        }
        self.placeholders.get(value.as_str()?).copied()
    }

    /// Returns whether a new field can stand in brackets without gaining quotes. `${NAME}` cannot.
    pub(super) fn fits_in_flow(&self, id: FieldId) -> bool {
        (id..self.pairing.new[id].end).filter_map(|id| self.spelling(id)).all(is_safe_in_flow)
    }

    /// Writes a field's value in block style, from the current column, which is `indent`, to the
    /// end of its last line.
    pub(super) fn write_block(&self, id: FieldId, indent: usize, out: &mut String) {
        let field = &self.pairing.new[id];
        if field.children.is_empty() {
            match self.spelling(id) {
                Some(written) => out.extend([written, "\n"]),
                None => write_value(field.value, indent, out),
            }
        }
        for child in self.children(id) {
            start_line(indent, out);
            if field.value.is_array() {
                out.push_str("- ");
                self.write_block(child, indent + 2, out);
                continue;
            }
            let key = self.key(child);
            if key.len() > MAX_SIMPLE_KEY_BYTES {
                out.extend(["? ", &key, "\n"]);
                start_line(indent, out);
            } else {
                out.push_str(&key);
            }
            self.write_after_key(child, indent, out);
        }
    }

    /// Writes the colon and the value that follow a key at the column `indent`.
    pub(super) fn write_after_key(&self, id: FieldId, indent: usize, out: &mut String) {
        let field = &self.pairing.new[id];
        let step = if field.value.is_array() { self.list_indent } else { self.mapping_indent };
        out.push_str(if field.children.is_empty() { ": " } else { ":\n" });
        self.write_block(id, indent + step, out);
    }

    /// Returns a field's value on one line.
    pub(super) fn flow(&self, id: FieldId) -> String {
        let children = self.children(id).into_iter();
        match (self.pairing.new[id].value, self.spelling(id)) {
            (Value::Array(_), _) => {
                format!("[{}]", children.map(|item| self.flow(item)).collect::<Vec<_>>().join(", "))
            }
            (Value::Object(_), _) => {
                let entry = |child| format!("{}: {}", self.flow_key(child), self.flow(child));
                format!("{{{}}}", children.map(entry).collect::<Vec<_>>().join(", "))
            }
            (_, Some(written)) if is_safe_in_flow(written) => written.to_owned(),
            (Value::String(text), _) => inline_text(text),
            (other, _) => other.to_string(),
        }
    }

    /// Returns a new field's key, as it is written in braces.
    pub(super) fn flow_key(&self, id: FieldId) -> String {
        let key = self.key(id);
        if is_safe_in_flow(&key) {
            return key;
        }
        inline_text(self.pairing.new[id].key.unwrap_or_default())
    }

    /// Returns the new object as JSON, indented as the `old` JSON is.
    pub(super) fn json(&self, old: &str) -> Option<String> {
        let object = InOrder { renderer: self, id: ROOT };
        let (Some(second_line), Some(last_line)) = (old.lines().nth(1), old.lines().last()) else {
            return serde_json::to_string(&object).ok();
        };
        let margin = indentation(last_line);
        let step = indentation(second_line).strip_prefix(margin).unwrap_or("  ");
        let formatter = PrettyFormatter::with_indent(step.as_bytes());
        let mut serializer = serde_json::Serializer::with_formatter(Vec::new(), formatter);
        object.serialize(&mut serializer).ok()?;
        let json = String::from_utf8(serializer.into_inner()).ok()?;
        Some(json.replace('\n', &format!("\n{margin}")))
    }
}

/// Serializes a new field with its keys in the order of the old text.
struct InOrder<'a> {
    renderer: &'a Renderer<'a>,
    id: FieldId,
}

impl Serialize for InOrder<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { renderer, id } = *self;
        let new = &renderer.pairing.new;
        let children = renderer.children(id).into_iter().map(|id| Self { renderer, id });
        match new[id].value {
            Value::Array(_) => serializer.collect_seq(children),
            Value::Object(_) => serializer.collect_map(children.map(|it| (new[it.id].key, it))),
            scalar => scalar.serialize(serializer),
        }
    }
}

/// Returns the spaces and tabs that a line begins with.
pub(super) fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Ranks each new field by where it, or the first thing inside it, was in the old text. A field
/// that is wholly new comes last.
fn ranks(pairing: &Pairing<'_>, places: &[Place<'_>]) -> Vec<usize> {
    let mut ranks = vec![usize::MAX; pairing.new.fields.len()];
    for id in (0..ranks.len()).rev() {
        let first_inside = pairing.new[id].children.iter().map(|&child| ranks[child]).min();
        ranks[id] = match (pairing.replaced[id], pairing.origin[id]) {
            (Some(old), _) | (None, Some(old)) => places[old].offset,
            (None, None) => first_inside.unwrap_or(usize::MAX),
        };
        // In a mapping that is itself new, a new field keeps its place, as `key` before `value`.
        if pairing.replaced[id].is_none_or(|old| !pairing.old[old].value.is_object()) {
            let is_object = pairing.new[id].value.get("apiVersion").is_some();
            let mut previous = 1;
            for &child in &pairing.new[id].children {
                // An object, such as a provider spec, begins with its type.
                if is_object && matches!(pairing.new[child].key, Some("apiVersion" | "kind")) {
                    ranks[child] = 0;
                    continue;
                }
                if ranks[child] == usize::MAX {
                    ranks[child] = previous;
                }
                previous = ranks[child];
            }
        }
    }
    ranks
}

/// Returns how much further than its key the contents of the first such collection are indented.
fn indent_of(
    pairing: &Pairing<'_>,
    places: &[Place<'_>],
    is_wanted: fn(&Value) -> bool,
) -> Option<usize> {
    let key_span = |id: FieldId| {
        let field = &pairing.old[id];
        Some(places[field.parent].node.entry(field.key?)?.key_span)
    };
    pairing.old.fields.iter().enumerate().find_map(|(id, field)| {
        let (key, &child) = (key_span(id)?, field.children.first()?);
        let inner = key_span(child).unwrap_or(places[child].node.span);
        let step = inner.column.checked_sub(key.column)? as usize;
        (is_wanted(field.value) && inner.line > key.line && step <= MAX_INDENT_STEP).then_some(step)
    })
}

/// Returns a scalar as it is written in `text`, if that means the same after any key. An alias does
/// not, nor does a value that depends on its tag or has several lines.
fn spelling<'a>(text: &'a str, node: &Node) -> Option<&'a str> {
    if matches!(node.data, Data::Null | Data::List(_) | Data::Map(_)) {
        return None;
    }
    let written = text.get(node.span.start as usize..node.span.end as usize)?;
    if matches!(&node.data, Data::String(value) if inline_text(value) == written) {
        return Some(written);
    }
    let entry = parse_line(&format!("key: {written}"))?;
    entry.get("key")?.has_same_data(node).then_some(written)
}

fn parse_line(line: &str) -> Option<Node> {
    if line.contains('\n') {
        return None;
    }
    parse_object(&format!("{line}\n"))
}

fn is_safe_in_flow(written: &str) -> bool {
    written.starts_with(['"', '\'']) || !written.contains([',', '[', ']', '{', '}', '?'])
}
