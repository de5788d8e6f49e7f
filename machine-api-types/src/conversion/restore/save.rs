//! Finds where an object differs from its round-tripped copy, and makes an entry for each place.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::entry::{Duplicate, Entry, ItemSelector, Segment};
use super::fingerprint::{self, ListIndex, NETWORKS, PORTS};

/// The keys whose values are saved whole, because their parts mean nothing alone or do not keep
/// their order across a step.
const SAVED_WHOLE: [&str; 11] = [
    "availabilityZone",
    "blockDevices",
    "flavor",
    "image",
    "network",
    NETWORKS,
    "preDrain",
    "preTerminate",
    "serverGroup",
    "serverMetadata",
    "subnet",
];

/// Returns the entries that turn `round_tripped` back into `original`.
pub(in crate::conversion) fn entries_to_save(
    round_tripped: &Value,
    original: &Value,
) -> Vec<Entry> {
    let mut diff = Diff::default();
    diff.compare_parts("", round_tripped, original);
    diff.entries
}

/// Compares the two objects side by side, and collects an entry for each difference.
#[derive(Default)]
struct Diff {
    /// The path of the values that are being compared.
    path: Vec<Segment>,
    entries: Vec<Entry>,
}

impl Diff {
    /// Compares two values of the field `key` part by part.
    ///
    /// Returns false if that cannot be done. The caller must then save the original whole.
    fn compare_parts(&mut self, key: &str, round_tripped: &Value, original: &Value) -> bool {
        // AWS's tags come back sorted. OpenStack's, which are strings, keep their order.
        let is_aws_tags = key == "tags" && round_tripped[0].is_object();
        if SAVED_WHOLE.contains(&key) || is_aws_tags {
            return false;
        }
        match (round_tripped, original) {
            (Value::Object(round_tripped), Value::Object(original)) => {
                self.compare_fields(round_tripped, original);
                true
            }
            // A step that keeps a list's length keeps its order too.
            (Value::Array(round_tripped), Value::Array(original))
                if round_tripped.len() == original.len() =>
            {
                self.compare_items(key, round_tripped, original);
                true
            }
            _ => false,
        }
    }

    /// Compares two JSON objects key by key.
    fn compare_fields(
        &mut self,
        round_tripped: &Map<String, Value>,
        original: &Map<String, Value>,
    ) {
        let networks_as_ports = NetworksAsPorts::detect(round_tripped, original);
        let keys: BTreeSet<_> = round_tripped.keys().chain(original.keys()).collect();
        for key in keys {
            if round_tripped.get(key) == original.get(key) {
                continue;
            }
            self.path.push(Segment::Key(key.clone()));
            match &networks_as_ports {
                Some(found) if key == NETWORKS => {
                    self.save(found.fingerprint.clone(), original.get(key), Some(found.port_count));
                }
                Some(found) if key == PORTS => {
                    self.compare_items(PORTS, found.round_tripped_ports, found.original_ports);
                }
                _ => self.compare_field(key, round_tripped, original.get(key)),
            }
            self.path.pop();
        }
    }

    /// Saves the parts of a field that differ, or else the whole field.
    ///
    /// `parent` is the round-tripped object that has, or lacks, the field.
    fn compare_field(&mut self, key: &str, parent: &Map<String, Value>, original: Option<&Value>) {
        if let Some(round_tripped) = parent.get(key)
            && let Some(original) = original
            && self.compare_parts(key, round_tripped, original)
        {
            return;
        }
        self.save(fingerprint::of_field(parent, key), original, None);
    }

    /// Compares two lists item by item.
    ///
    /// `round_tripped` may have extra items at its start: the ports that were made from `networks`.
    fn compare_items(&mut self, list_name: &str, round_tripped: &[Value], original: &[Value]) {
        let index = ListIndex::new(list_name, round_tripped);
        let extra_items = round_tripped.len() - original.len();
        for (original_position, original_item) in original.iter().enumerate() {
            let position = extra_items + original_position;
            let item = &round_tripped[position];
            if item == original_item {
                continue;
            }
            let selector = selector_for(item, position, list_name, &index);
            let item_fingerprint = selector.content.clone();
            self.path.push(Segment::Item(selector));
            if !self.compare_parts("", item, original_item) {
                self.save(item_fingerprint, Some(original_item), None);
            }
            self.path.pop();
        }
    }

    /// Adds an entry for the current path.
    fn save(
        &mut self,
        fingerprint: String,
        original: Option<&Value>,
        replaces_ports: Option<usize>,
    ) {
        let path = self.path.clone();
        self.entries.push(Entry { path, fingerprint, original: original.cloned(), replaces_ports });
    }
}

/// Returns a selector that finds `item`, which is at `position` in its list.
fn selector_for(item: &Value, position: usize, list_name: &str, index: &ListIndex) -> ItemSelector {
    let content = fingerprint::of_value(item.clone());

    let mut duplicate = None;
    if let Some(identical) = index.by_content.get(&content)
        && identical.len() > 1
    {
        let earlier = identical.partition_point(|other| *other < position);
        duplicate = Some(Duplicate { position: earlier, count: identical.len() });
    }

    let is_unique = |name: &String| index.by_name.get(name).is_some_and(|items| items.len() == 1);
    let name = fingerprint::of_item_name(list_name, item).filter(is_unique);
    ItemSelector { content, duplicate, name }
}

/// Describes a spec whose `networks` came back as the first of its `ports`.
///
/// Telling those ports from the original ones lets each of the two fields be restored without the
/// other.
struct NetworksAsPorts<'a> {
    /// How many ports were made from `networks`.
    port_count: usize,
    /// The fingerprint of those ports, and of whatever came back in `networks`.
    fingerprint: String,
    round_tripped_ports: &'a [Value],
    original_ports: &'a [Value],
}

impl<'a> NetworksAsPorts<'a> {
    /// Returns `None` unless the two JSON objects are such a spec.
    fn detect(
        round_tripped: &'a Map<String, Value>,
        original: &'a Map<String, Value>,
    ) -> Option<Self> {
        let original_networks = original.get(NETWORKS)?;
        if original_networks == round_tripped.get(NETWORKS).unwrap_or(&Value::Null) {
            return None;
        }
        let has_ports_in_other_case =
            original.keys().any(|key| key != PORTS && key.eq_ignore_ascii_case(PORTS));
        if has_ports_in_other_case {
            return None;
        }
        let round_tripped_ports = ports_of(round_tripped)?;
        let original_ports = ports_of(original)?;
        let port_count = round_tripped_ports.len().checked_sub(original_ports.len())?;
        let fingerprint = fingerprint::of_networks(round_tripped, port_count)?;
        Some(Self { port_count, fingerprint, round_tripped_ports, original_ports })
    }
}

/// Returns a spec's ports, or `None` if `ports` is present but is not a list with items.
fn ports_of(spec: &Map<String, Value>) -> Option<&[Value]> {
    match spec.get(PORTS) {
        None => Some(&[]),
        Some(Value::Array(ports)) if !ports.is_empty() => Some(ports),
        Some(_) => None,
    }
}
