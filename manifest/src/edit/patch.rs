//! Has yaml-edit change the fields of an object that differ from the new version.

use std::collections::{HashMap, HashSet};
use std::str::FromStr;

use serde_json::Value;
use yaml_edit::{Mapping, MappingEntry, Sequence, YamlFile, YamlNode};

use super::outline::{FieldId, Place, ROOT};
use super::pairing::Pairing;
use super::render::Renderer;

/// Edits the syntax tree of the old text.
///
/// A method returns `None` if its collection cannot be edited where it is: it is an alias, or a key
/// comes from `<<`, or a placeholder would end up in brackets. Its caller then replaces it whole.
pub(super) struct Patcher<'a> {
    pub(super) pairing: &'a Pairing<'a>,
    pub(super) places: &'a [Place<'a>],
    pub(super) renderer: &'a Renderer<'a>,
}

impl Patcher<'_> {
    /// Returns `text`, which is the old object's, with the new object's fields.
    pub(super) fn apply(&self, text: &str) -> Option<String> {
        let file = YamlFile::from_str(text).ok()?;
        let root = file.document()?.as_mapping()?;
        self.edit_mapping(&root, ROOT, ROOT, false)?;
        // Anything after the last line end would run into the next item of a `List`.
        Some(file.to_string()).filter(|edited| edited.ends_with('\n'))
    }

    fn edit_collection(&self, node: &YamlNode, new: FieldId, in_flow: bool) -> Option<()> {
        let old = self.pairing.replaced[new]?;
        // An empty collection is written as `{}` or `[]`, and a filled one should not be.
        if self.pairing.old[old].children.is_empty() || self.pairing.new[new].children.is_empty() {
            return None;
        }
        match (node, self.pairing.new[new].value) {
            (YamlNode::Mapping(mapping), Value::Object(_)) => {
                self.edit_mapping(mapping, old, new, in_flow)
            }
            (YamlNode::Sequence(list), Value::Array(_)) => self.edit_list(list, old, new, in_flow),
            _ => None,
        }
    }

    fn edit_mapping(
        &self,
        mapping: &Mapping,
        old: FieldId,
        new: FieldId,
        in_flow: bool,
    ) -> Option<()> {
        let in_flow = in_flow || mapping.is_flow_style();
        let old_entries = self.written_entries(mapping, old);
        let written: HashMap<_, _> = old_entries.iter().map(|(id, entry)| (*id, entry)).collect();

        // Each new key goes after the old one that it came from, before that one is removed.
        let mut passed = old_entries.iter().map(|(id, _)| *id).peekable();
        let mut previous = None;
        for entry in self.renderer.children(new) {
            let rank = self.renderer.rank(entry);
            while let Some(id) = passed.next_if(|&id| self.places[id].offset <= rank) {
                previous = self.pairing.old[id].key;
            }
            let Some(old_entry) = self.pairing.replaced[entry] else {
                let (key, value) = (self.key(entry, in_flow)?, self.value(entry, in_flow)?);
                match previous {
                    Some(previous) => mapping.insert_after(previous, key, value),
                    None => {
                        mapping.insert_before(self.pairing.old[*passed.peek()?].key?, key, value)
                    }
                };
                previous = self.pairing.new[entry].key;
                continue;
            };
            if self.is_changed(entry) {
                let old_entry = written.get(&old_entry)?;
                if self.edit_collection(&old_entry.value_node()?, entry, in_flow).is_none() {
                    mapping.set(old_entry.key_node()?, self.value(entry, in_flow)?);
                }
            }
        }
        for removed in self.removed(old, new) {
            mapping.remove(written.get(&removed)?.key_node()?)?;
        }
        Some(())
    }

    /// Returns the old entries that are written in `mapping` itself, in the order of the text.
    fn written_entries(&self, mapping: &Mapping, old: FieldId) -> Vec<(FieldId, MappingEntry)> {
        let mut ids = self.pairing.old[old].children.clone();
        ids.sort_by_key(|&id| self.places[id].offset);
        let entries: Vec<_> = mapping.entries().collect();
        // Looking a key up is slow in yaml-edit, and is needed only beside `<<`.
        if entries.len() == ids.len() && ids.iter().all(|&id| !self.places[id].is_copy) {
            return ids.into_iter().zip(entries).collect();
        }
        let find = |id: FieldId| Some((id, mapping.find_entry_by_key(self.pairing.old[id].key?)?));
        ids.into_iter().filter_map(find).collect()
    }

    fn edit_list(&self, list: &Sequence, old: FieldId, new: FieldId, in_flow: bool) -> Option<()> {
        let in_flow = in_flow || list.is_flow_style();
        // The items that go are next to each other, and fewer than all.
        let old_items = &self.pairing.old[old].children;
        for removed in self.removed(old, new).into_iter().rev() {
            list.remove(old_items.binary_search(&removed).ok()?)?;
        }
        for (index, &item) in self.pairing.new[new].children.iter().enumerate() {
            if self.pairing.replaced[item].is_none() {
                list.insert(index, self.value(item, in_flow)?);
            } else if self.is_changed(item)
                && self.edit_collection(&list.get(index)?, item, in_flow).is_none()
            {
                list.set(index, self.value(item, in_flow)?);
            }
        }
        Some(())
    }

    fn is_changed(&self, new: FieldId) -> bool {
        let old_value = self.pairing.replaced[new].map(|old| self.pairing.old[old].value);
        old_value != Some(self.pairing.new[new].value)
    }

    /// Returns the entries or items of `old` whose place `new` does not have.
    fn removed(&self, old: FieldId, new: FieldId) -> Vec<FieldId> {
        let new_children = self.pairing.new[new].children.iter();
        let kept: HashSet<_> = new_children.filter_map(|&id| self.pairing.replaced[id]).collect();
        self.pairing.old[old].children.iter().copied().filter(|id| !kept.contains(id)).collect()
    }

    // Keys and values reach yaml-edit as text. Its own quoting is for YAML 1.2, in which `yes` is a
    // string, and it would quote placeholders.

    fn key(&self, id: FieldId, in_flow: bool) -> Option<YamlNode> {
        let key = if in_flow { self.renderer.flow_key(id) } else { self.renderer.key(id) };
        parse_value(&format!("value: {key}\n"))
    }

    fn value(&self, id: FieldId, in_flow: bool) -> Option<YamlNode> {
        let mut entry = String::from("value");
        if !in_flow {
            self.renderer.write_after_key(id, 0, &mut entry);
        } else if self.renderer.fits_in_flow(id) {
            entry.extend([": ", &self.renderer.flow(id), "\n"]);
        } else {
            return None;
        }
        parse_value(&entry)
    }
}

fn parse_value(entry: &str) -> Option<YamlNode> {
    yaml_edit::Document::from_str(entry).ok()?.get("value")
}
