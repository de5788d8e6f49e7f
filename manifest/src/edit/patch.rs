//! Has yaml-edit change the fields of an object that differ from the new version.

use std::collections::HashSet;
use std::str::FromStr;

use serde_json::Value;
use yaml_edit::{Mapping, Sequence, YamlFile, YamlNode};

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
        Some(file.to_string())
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
        let old_key = |id: FieldId| self.pairing.old[id].key.unwrap_or_default();
        let mut old_entries = self.pairing.old[old].children.clone();
        old_entries.retain(|&id| mapping.contains_key(old_key(id)));
        old_entries.sort_by_key(|&id| self.places[id].offset);

        // Each new key goes after the old one that it came from, before that one is removed.
        let mut passed = old_entries.iter().peekable();
        let mut previous = None;
        for entry in self.renderer.children(new) {
            let rank = self.renderer.rank(entry);
            while let Some(&id) = passed.next_if(|&&id| self.places[id].offset <= rank) {
                previous = Some(old_key(id));
            }
            let key = self.pairing.new[entry].key?;
            if self.pairing.replaced[entry].is_none() {
                let (new_key, value) = (self.key(entry, in_flow)?, self.value(entry, in_flow)?);
                match previous {
                    Some(previous) => mapping.insert_after(previous, new_key, value),
                    None => mapping.insert_before(old_key(**passed.peek()?), new_key, value),
                };
                previous = Some(key);
            } else if self.is_changed(entry)
                && self.edit_collection(&mapping.get(key)?, entry, in_flow).is_none()
            {
                mapping.set(key, self.value(entry, in_flow)?);
            }
        }
        for removed in self.removed(old, new) {
            mapping.remove(old_key(removed))?;
        }
        Some(())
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
