//! Keeps what a step loses, and puts it back where nothing was edited meanwhile.
//!
//! A step is undone by the opposite step. Wherever that gives something else than the original, an
//! [`Entry`] keeps the original, with a fingerprint of what the opposite step gave. So no converter
//! has to list what it loses, and unknown fields and spellings are kept like anything else.

mod apply;
mod fingerprint;
mod save;

use std::fmt;

pub(super) use apply::Restorer;
use machine_api_support::text::printable;
pub(super) use save::save;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

const NETWORKS: &str = "networks";
const PORTS: &str = "ports";

/// One value to put back.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Entry {
    at: Vec<Segment>,
    /// The fingerprint of what must still stand there.
    seen: String,
    /// `None` for a key that was absent.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    was: Option<Value>,
    /// For `networks`: how many of the first `ports` were made from it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    replaces_ports: Option<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Segment {
    Key(String),
    Item(Item),
}

/// Finds an item of a list wherever it has moved.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Item {
    /// The fingerprint of its content.
    item: String,
    /// Among several with that content: its position, and their number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    twin: Option<(usize, usize)>,
    /// The fingerprint of the fields that name it, if no other item has the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    key: Option<String>,
}

impl Entry {
    /// The keys on its way, up to the first list.
    pub(super) fn leading_keys(&self) -> Vec<&str> {
        self.at.iter().map_while(Segment::as_key).collect()
    }
}

impl Segment {
    fn as_key(&self) -> Option<&str> {
        match self {
            Self::Key(key) => Some(key),
            Self::Item(_) => None,
        }
    }
}

/// Its place, as in `spec.ports[].profile`.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.at.iter().enumerate().try_for_each(|(position, segment)| match segment.as_key() {
            Some(key) => write!(f, "{}{}", if position == 0 { "" } else { "." }, printable(key)),
            None => f.write_str("[]"),
        })
    }
}

/// Reads a `null` as a value, and not as an absence.
pub(super) fn present<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(input).map(Some)
}
