//! Puts entries back.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::fingerprint::{self, ListIndex};
use super::{Entry, Item, PORTS, Segment};
use crate::PathStep;

type Path = Vec<PathStep>;

/// Restores at each step of one conversion.
#[derive(Default)]
pub(in crate::conversion) struct Restorer {
    /// Items that an earlier step could not tell apart. What it failed to restore may be just what
    /// would tell them apart in a later one.
    doubtful: HashSet<Path>,
    lists: HashMap<Path, ListIndex>,
}

impl Restorer {
    /// Returns the entries of the spec that no longer fit. A status is expected to move on.
    pub(in crate::conversion) fn restore(
        &mut self,
        entries: Vec<Entry>,
        object: &mut Value,
    ) -> Vec<Entry> {
        // Each is found before any is applied, since applying one changes the content of its item.
        self.lists.clear();
        let (mut found, mut stale, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
        for entry in entries {
            let place = self.locate(&entry, object).filter(|path| taken.insert(path.clone()));
            match place.filter(|path| still_fits(&entry, path, object) == Some(true)) {
                Some(path) => found.push((path, entry)),
                None if entry.leading_keys().first() == Some(&"spec") => stale.push(entry),
                None => {}
            }
        }
        // Taking out ports moves the others, so that comes last.
        found.sort_by_key(|(_, entry)| entry.replaces_ports.is_some());
        for (path, entry) in found {
            put_back(entry, &path, object);
        }
        stale
    }

    fn locate(&mut self, entry: &Entry, object: &Value) -> Option<Path> {
        let (mut path, mut value, mut name) = (Path::new(), Some(object), "");
        for segment in &entry.at {
            match segment {
                Segment::Key(key) => {
                    (value, name) = (value?.as_object()?.get(key), key);
                    path.push(PathStep::Field(key.clone()));
                }
                Segment::Item(item) => {
                    let items = value?.as_array()?;
                    let position = self.find(item, &path, name, items)?;
                    (value, name) = (items.get(position), "");
                    path.push(PathStep::Index(position));
                    if self.doubtful.contains(&path) {
                        return None;
                    }
                }
            }
        }
        Some(path)
    }

    fn find(&mut self, item: &Item, list: &Path, name: &str, items: &[Value]) -> Option<usize> {
        let index = self.lists.entry(list.clone()).or_insert_with(|| ListIndex::new(name, items));
        let (nth, count) = item.twin.unwrap_or((0, 1));
        match index.by_content.get(&item.item) {
            Some(alike) if alike.len() == count => alike.get(nth).copied(),
            Some(alike) => {
                let path_of = |position: &usize| [list, &[PathStep::Index(*position)][..]].concat();
                if alike.first().is_some_and(|first| !self.doubtful.contains(&path_of(first))) {
                    self.doubtful.extend(alike.iter().map(path_of));
                }
                None
            }
            None => match index.by_key.get(item.key.as_ref()?)?.as_slice() {
                [only] => Some(*only),
                _ => None,
            },
        }
    }
}

fn still_fits(entry: &Entry, path: &[PathStep], object: &Value) -> Option<bool> {
    let (last, way) = path.split_last()?;
    let parent = way.iter().try_fold(object, |value, step| match step {
        PathStep::Index(index) => value.get(index),
        PathStep::Field(key) | PathStep::Key(key) => value.get(key),
    })?;
    let now = match (last, entry.replaces_ports) {
        (PathStep::Index(index), _) => fingerprint::of(parent.get(index)?.clone()),
        (_, Some(count)) => fingerprint::of_networks(parent.as_object()?, count)?,
        (PathStep::Field(key) | PathStep::Key(key), None) => {
            fingerprint::of_field(parent.as_object()?, key)
        }
    };
    Some(now == entry.seen)
}

/// `None` when another entry of a damaged annotation has taken its place away.
fn put_back(entry: Entry, path: &[PathStep], object: &mut Value) -> Option<()> {
    let (last, way) = path.split_last()?;
    let parent = way.iter().try_fold(object, |value, step| match step {
        PathStep::Index(index) => value.get_mut(index),
        PathStep::Field(key) | PathStep::Key(key) => value.get_mut(key),
    })?;
    let (key, parent) = match last {
        PathStep::Index(index) => {
            return parent.get_mut(index).zip(entry.was).map(|(item, was)| *item = was);
        }
        PathStep::Field(key) | PathStep::Key(key) => (key, parent.as_object_mut()?),
    };
    match entry.was {
        Some(was) => parent.insert(key.clone(), was),
        None => parent.remove(key),
    };
    if let (Some(count), Some(Value::Array(ports))) = (entry.replaces_ports, parent.get_mut(PORTS))
    {
        ports.drain(..count.min(ports.len()));
        if ports.is_empty() {
            parent.remove(PORTS);
        }
    }
    Some(())
}
