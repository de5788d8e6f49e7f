//! Finds where an object differs from what comes back of it.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::fingerprint::{self, ListIndex};
use super::{Entry, Item, NETWORKS, PORTS, Segment};

/// Values whose parts mean nothing alone, or do not keep their order across a step.
const KEPT_WHOLE: [&str; 8] = [
    "availabilityZone",
    "flavor",
    "image",
    "network",
    NETWORKS,
    "serverGroup",
    "serverMetadata",
    "subnet",
];

/// The entries that turn `seen`, which the opposite step gives, into `original`.
pub(in crate::conversion) fn save(seen: &Value, original: &Value) -> Vec<Entry> {
    let mut saver = Saver::default();
    saver.look_inside("", seen, original);
    saver.entries
}

#[derive(Default)]
struct Saver {
    at: Vec<Segment>,
    entries: Vec<Entry>,
}

impl Saver {
    /// False when the two cannot be compared part by part.
    fn look_inside(&mut self, name: &str, seen: &Value, was: &Value) -> bool {
        match (seen, was) {
            _ if KEPT_WHOLE.contains(&name) => return false,
            (Value::Object(seen), Value::Object(was)) => self.fields(seen, was),
            // A step that keeps a list's length keeps its order too.
            (Value::Array(seen), Value::Array(was)) if seen.len() == was.len() => {
                self.items(name, seen, was)
            }
            _ => return false,
        }
        true
    }

    fn fields(&mut self, seen: &Map<String, Value>, was: &Map<String, Value>) {
        let folded = Folded::between(seen, was);
        for key in seen.keys().chain(was.keys()).collect::<BTreeSet<_>>() {
            self.at.push(Segment::Key(key.clone()));
            match (&folded, key.as_str(), seen.get(key), was.get(key)) {
                (.., now, before) if now == before => {}
                (Some(folded), NETWORKS, _, before) => {
                    self.keep(folded.fingerprint.clone(), before, Some(folded.count));
                }
                (Some(folded), PORTS, ..) => self.items(PORTS, folded.all_ports, folded.own_ports),
                (.., Some(now), Some(before)) if self.look_inside(key, now, before) => {}
                (.., before) => self.keep(fingerprint::of_field(seen, key), before, None),
            }
            self.at.pop();
        }
    }

    /// `was` pairs off with the end of `seen`.
    fn items(&mut self, list_name: &str, seen: &[Value], was: &[Value]) {
        let index = ListIndex::new(list_name, seen);
        let pairs = seen.iter().enumerate().skip(seen.len() - was.len()).zip(was);
        for ((position, seen), was) in pairs.filter(|((_, seen), was)| seen != was) {
            let content = fingerprint::of(seen.clone());
            let twins = index.by_content.get(&content).filter(|alike| alike.len() > 1);
            self.at.push(Segment::Item(Item {
                item: content.clone(),
                twin: twins
                    .map(|alike| (alike.partition_point(|other| *other < position), alike.len())),
                key: fingerprint::of_key(list_name, seen)
                    .filter(|key| index.by_key.get(key).is_some_and(|named| named.len() == 1)),
            }));
            if !self.look_inside("", seen, was) {
                self.keep(content, Some(was), None);
            }
            self.at.pop();
        }
    }

    fn keep(&mut self, seen: String, was: Option<&Value>, replaces_ports: Option<usize>) {
        self.entries.push(Entry { at: self.at.clone(), seen, was: was.cloned(), replaces_ports });
    }
}

/// `networks` that became the first of the `ports`. Telling those from the rest lets each come back
/// without the other.
struct Folded<'a> {
    count: usize,
    fingerprint: String,
    all_ports: &'a [Value],
    own_ports: &'a [Value],
}

impl<'a> Folded<'a> {
    fn between(seen: &'a Map<String, Value>, was: &'a Map<String, Value>) -> Option<Self> {
        let ports_of = |spec: &'a Map<String, Value>| match spec.get(PORTS) {
            None => Some(&[][..]),
            Some(ports) => ports.as_array().map(Vec::as_slice).filter(|ports| !ports.is_empty()),
        };
        let is_respelt = was.keys().any(|key| key != PORTS && key.eq_ignore_ascii_case(PORTS));
        if is_respelt || was.get(NETWORKS)? == seen.get(NETWORKS).unwrap_or(&Value::Null) {
            return None;
        }
        let (all_ports, own_ports) = (ports_of(seen)?, ports_of(was)?);
        let count = all_ports.len().checked_sub(own_ports.len())?;
        Some(Self {
            count,
            fingerprint: fingerprint::of_networks(seen, count)?,
            all_ports,
            own_ports,
        })
    }
}
