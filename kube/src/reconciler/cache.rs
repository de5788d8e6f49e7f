//! Keeps a small summary of each watched object, which can be looked up by name or by index key.
//!
//! kube's own store keeps whole objects, and can only be searched from end to end.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kube::runtime::watcher::Event;
use kube::{Resource, ResourceExt};

/// Identifies an object of a known kind. The namespace of a Node is empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct ObjectName {
    pub(super) namespace: String,
    pub(super) name: String,
}

impl ObjectName {
    pub(super) fn of(object: &impl Resource) -> Self {
        Self { namespace: object.namespace().unwrap_or_default(), name: object.name_any() }
    }
}

/// Writes `namespace/name`.
impl fmt::Display for ObjectName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.namespace, self.name)
    }
}

/// Holds what a controller needs to know of an object. A change to anything else wakes nobody.
pub(super) trait Summary: PartialEq {
    /// Returns the keys by which [`Cache::find`] finds this object.
    fn index_keys(&self) -> Vec<String>;
}

pub(super) struct Cache<T>(Mutex<State<T>>);

struct State<T> {
    summaries: HashMap<ObjectName, Arc<T>>,
    index: HashMap<String, BTreeSet<ObjectName>>,
    /// While the watch lists all objects again, these are the ones that have not come up yet.
    unlisted: HashSet<ObjectName>,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        let state =
            State { summaries: HashMap::new(), index: HashMap::new(), unlisted: HashSet::new() };
        Self(Mutex::new(state))
    }
}

impl<T: Summary> Cache<T> {
    /// Takes in one event of a watch. Returns the old and the new summary of whatever it changes.
    pub(super) fn apply<K: Resource>(
        &self,
        event: &Event<K>,
        summarise: impl Fn(&K) -> T,
    ) -> Vec<Arc<T>> {
        let mut state = self.state();
        match event {
            Event::Apply(object) | Event::InitApply(object) => {
                let name = ObjectName::of(object);
                state.unlisted.remove(&name);
                state.insert(name, summarise(object))
            }
            Event::Delete(object) => Vec::from_iter(state.remove(&ObjectName::of(object))),
            Event::Init => {
                state.unlisted = state.summaries.keys().cloned().collect();
                Vec::new()
            }
            Event::InitDone => {
                let deleted = std::mem::take(&mut state.unlisted);
                deleted.iter().filter_map(|name| state.remove(name)).collect()
            }
        }
    }

    pub(super) fn get(&self, name: &ObjectName) -> Option<Arc<T>> {
        self.state().summaries.get(name).cloned()
    }

    /// Returns the summaries that have this index key, in the order of their names.
    pub(super) fn find(&self, index_key: &str) -> Vec<Arc<T>> {
        let state = self.state();
        let names = state.index.get(index_key).into_iter().flatten();
        names.filter_map(|name| state.summaries.get(name).cloned()).collect()
    }

    fn state(&self) -> MutexGuard<'_, State<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Summary> State<T> {
    fn insert(&mut self, name: ObjectName, summary: T) -> Vec<Arc<T>> {
        if self.summaries.get(&name).is_some_and(|known| **known == summary) {
            return Vec::new();
        }
        let mut changed = Vec::from_iter(self.remove(&name));
        for key in summary.index_keys() {
            self.index.entry(key).or_default().insert(name.clone());
        }
        let summary = Arc::new(summary);
        self.summaries.insert(name, summary.clone());
        changed.push(summary);
        changed
    }

    fn remove(&mut self, name: &ObjectName) -> Option<Arc<T>> {
        let summary = self.summaries.remove(name)?;
        for key in summary.index_keys() {
            if let Some(names) = self.index.get_mut(&key) {
                names.remove(name);
                if names.is_empty() {
                    self.index.remove(&key);
                }
            }
        }
        Some(summary)
    }
}

#[cfg(test)]
mod tests {
    use machine_api_types::k8s_openapi::api::core::v1::Node;

    use super::*;

    #[derive(Debug, PartialEq)]
    struct Zone(String);

    impl Summary for Zone {
        fn index_keys(&self) -> Vec<String> {
            vec![self.0.clone()]
        }
    }

    fn node(name: &str, zone: &str) -> Node {
        let mut node = Node::default();
        node.metadata.name = Some(name.to_owned());
        node.labels_mut().insert("zone".to_owned(), zone.to_owned());
        node
    }

    #[test]
    fn it_reports_only_changes_and_drops_what_a_new_list_lacks() {
        let cache = Cache::default();
        let apply = |event| {
            let changed = cache.apply(&event, |node: &Node| Zone(node.labels()["zone"].clone()));
            changed.iter().map(|zone| zone.0.clone()).collect::<Vec<_>>()
        };
        assert_eq!(apply(Event::Apply(node("one", "a"))), ["a"]);
        assert!(apply(Event::Apply(node("one", "a"))).is_empty());
        assert_eq!(apply(Event::Apply(node("one", "b"))), ["a", "b"]);
        apply(Event::Apply(node("two", "c")));
        assert_eq!([cache.find("a").len(), cache.find("b").len()], [0, 1]);

        apply(Event::Init);
        assert!(apply(Event::InitApply(node("one", "b"))).is_empty());
        assert_eq!(cache.find("c").len(), 1);
        assert_eq!(apply(Event::InitDone), ["c"]);
        assert_eq!([cache.find("b").len(), cache.find("c").len()], [1, 0]);
    }
}
