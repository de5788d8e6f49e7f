//! Restores saved entries into an object, wherever their place has not been edited.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use super::entry::{Duplicate, Entry, ItemSelector, Segment};
use super::fingerprint::{self, ListIndex, PORTS};
use crate::PathStep;

/// The path of a value in the object, with an index for each item of a list.
type Path = Vec<PathStep>;

/// Restores entries. One `Restorer` serves all the steps of a conversion.
#[derive(Default)]
pub(in crate::conversion) struct Restorer {
    /// The items that could not be told apart, in this step or an earlier one.
    ///
    /// Nothing is restored into them in a later step either, since what was not restored may be
    /// just what would tell them apart there.
    ambiguous_items: HashSet<Path>,
    /// The index of each list that the current step has searched.
    list_indexes: HashMap<Path, ListIndex>,
}

impl Restorer {
    /// Restores `entries` into `object`, and returns the stale ones, whose place was edited.
    ///
    /// Only entries for the spec are returned, since a status is expected to change.
    pub(in crate::conversion) fn restore(
        &mut self,
        entries: Vec<Entry>,
        object: &mut Value,
    ) -> Vec<Entry> {
        self.list_indexes.clear();

        // Find every entry before applying any: applying one changes the fingerprint of its item.
        let mut restorable = Vec::new();
        let mut stale = Vec::new();
        let mut used_paths = HashSet::new();
        for entry in entries {
            if let Some(path) = self.locate(&entry, object)
                && used_paths.insert(path.clone())
                && current_fingerprint(&entry, &path, object).as_ref() == Some(&entry.fingerprint)
            {
                restorable.push((path, entry));
            } else if let ["spec", ..] | ["infrastructure", "spec", ..] = entry.leading_keys()[..] {
                stale.push(entry);
            }
        }

        // Removing ports changes the indexes of the others, so those entries come last.
        restorable.sort_by_key(|(_, entry)| entry.replaces_ports.is_some());
        for (path, entry) in restorable {
            apply(entry, &path, object);
        }
        stale
    }

    /// Returns the path that `entry` refers to in `object`. Its last key does not have to exist.
    fn locate(&mut self, entry: &Entry, object: &Value) -> Option<Path> {
        let mut path = Path::new();
        let mut value = Some(object);
        let mut field_name = "";
        for segment in &entry.path {
            match segment {
                Segment::Key(key) => {
                    value = value?.as_object()?.get(key);
                    field_name = key;
                    path.push(PathStep::Field(key.clone()));
                }
                Segment::Item(selector) => {
                    let items = value?.as_array()?;
                    let position = self.find_item(selector, &path, field_name, items)?;
                    value = items.get(position);
                    field_name = "";
                    path.push(PathStep::Index(position));
                    if self.ambiguous_items.contains(&path) {
                        return None;
                    }
                }
            }
        }
        Some(path)
    }

    /// Returns the position in `items` of the item that `selector` identifies.
    fn find_item(
        &mut self,
        selector: &ItemSelector,
        list_path: &Path,
        list_name: &str,
        items: &[Value],
    ) -> Option<usize> {
        let index = self.list_indexes.entry(list_path.clone());
        let index = index.or_insert_with(|| ListIndex::new(list_name, items));

        let Some(identical) = index.by_content.get(&selector.content) else {
            // The item was edited or removed. It can still be found by a name that is unique.
            return match index.by_name.get(selector.name.as_ref()?)?.as_slice() {
                [position] => Some(*position),
                _ => None,
            };
        };
        let expected = selector.duplicate.unwrap_or(Duplicate { position: 0, count: 1 });
        if identical.len() == expected.count {
            return identical.get(expected.position).copied();
        }

        // An identical item was added or removed, so any of them could be the one that is meant.
        let path_of = |position: &usize| [list_path, &[PathStep::Index(*position)][..]].concat();
        let is_already_marked = self.ambiguous_items.contains(&path_of(identical.first()?));
        if !is_already_marked {
            self.ambiguous_items.extend(identical.iter().map(path_of));
        }
        None
    }
}

/// Returns the fingerprint that `object` has now at `path`, to compare with the entry's own.
fn current_fingerprint(entry: &Entry, path: &[PathStep], object: &Value) -> Option<String> {
    let (last, parent_path) = path.split_last()?;
    let parent = get(object, parent_path)?;
    match last {
        PathStep::Index(index) => Some(fingerprint::of_value(parent.get(index)?.clone())),
        PathStep::Field(key) | PathStep::Key(key) => match entry.replaces_ports {
            Some(port_count) => fingerprint::of_networks(parent.as_object()?, port_count),
            None => Some(fingerprint::of_field(parent.as_object()?, key)),
        },
    }
}

/// Writes the entry's original value at `path`.
///
/// It does nothing if the path is gone, which another entry of a damaged annotation can cause.
fn apply(entry: Entry, path: &[PathStep], object: &mut Value) {
    let Some((last, parent_path)) = path.split_last() else { return };
    let Some(parent) = get_mut(object, parent_path) else { return };
    match last {
        PathStep::Index(index) => {
            if let Some(item) = parent.get_mut(index)
                && let Some(original) = entry.original
            {
                *item = original;
            }
        }
        PathStep::Field(key) | PathStep::Key(key) => {
            let Value::Object(parent) = parent else { return };
            match entry.original {
                Some(original) => parent.insert(key.clone(), original),
                None => parent.remove(key),
            };
            if let Some(port_count) = entry.replaces_ports {
                remove_first_ports(parent, port_count);
            }
        }
    }
}

/// Removes the ports that were made from `networks`, and `ports` itself if no other is left.
fn remove_first_ports(spec: &mut Map<String, Value>, count: usize) {
    let Some(Value::Array(ports)) = spec.get_mut(PORTS) else { return };
    ports.drain(..count.min(ports.len()));
    if ports.is_empty() {
        spec.remove(PORTS);
    }
}

/// Returns the value at `path`.
pub(in crate::conversion) fn get<'a>(mut value: &'a Value, path: &[PathStep]) -> Option<&'a Value> {
    for step in path {
        value = match step {
            PathStep::Index(index) => value.get(index)?,
            PathStep::Field(key) | PathStep::Key(key) => value.get(key)?,
        };
    }
    Some(value)
}

fn get_mut<'a>(mut value: &'a mut Value, path: &[PathStep]) -> Option<&'a mut Value> {
    for step in path {
        value = match step {
            PathStep::Index(index) => value.get_mut(index)?,
            PathStep::Field(key) | PathStep::Key(key) => value.get_mut(key)?,
        };
    }
    Some(value)
}
