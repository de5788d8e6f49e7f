//! The stored form of one saved value.
//!
//! Users' annotations hold these structs as JSON, so their keys and the order of their fields
//! cannot change.

use std::fmt;

use machine_api_support::text::printable;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::fingerprint;

/// Holds one value to restore, and says where it belongs.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(in crate::conversion) struct Entry {
    /// The path from the object's root to the value.
    #[serde(rename = "at")]
    pub(super) path: Vec<Segment>,
    /// The fingerprint that the value at that path must still have. An edit changes it.
    #[serde(rename = "seen")]
    pub(super) fingerprint: String,
    /// The value to restore, or `None` to remove a key that the original did not have.
    #[serde(rename = "was", default, deserialize_with = "deserialize_keeping_null")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) original: Option<Value>,
    /// For an entry that restores `networks`, how many of the first `ports` were made from them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) replaces_ports: Option<usize>,
}

/// Holds one step of an entry's path.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Segment {
    /// A key of a JSON object.
    Key(String),
    /// An item of a list.
    Item(ItemSelector),
}

/// Identifies an item of a list without its index, so that it is found even after it has moved.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ItemSelector {
    /// The fingerprint of the whole item.
    #[serde(rename = "item")]
    pub(super) content: String,
    /// Which one is meant, if several items have that fingerprint.
    #[serde(rename = "twin", default, skip_serializing_if = "Option::is_none")]
    pub(super) duplicate: Option<Duplicate>,
    /// The fingerprint of the fields that name the item, if no other item has the same name.
    #[serde(rename = "key", default, skip_serializing_if = "Option::is_none")]
    pub(super) name: Option<String>,
}

/// Picks one of several identical items. It is stored as the array `[position, count]`.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "(usize, usize)", into = "(usize, usize)")]
pub(super) struct Duplicate {
    /// The item's position among the identical ones, from zero.
    pub(super) position: usize,
    /// The number of identical items.
    pub(super) count: usize,
}

impl From<(usize, usize)> for Duplicate {
    fn from((position, count): (usize, usize)) -> Self {
        Self { position, count }
    }
}

impl From<Duplicate> for (usize, usize) {
    fn from(duplicate: Duplicate) -> Self {
        (duplicate.position, duplicate.count)
    }
}

impl Entry {
    /// Returns the value to restore, or `None` if the entry removes a key.
    pub(in crate::conversion) fn original(&self) -> Option<&Value> {
        self.original.as_ref()
    }

    /// Returns whether the value is an item of a list, or a part of one.
    pub(in crate::conversion) fn is_in_list(&self) -> bool {
        self.path.iter().any(|segment| matches!(segment, Segment::Item(_)))
    }

    /// Returns whether the round trip had given `value` at this entry's place.
    pub(in crate::conversion) fn has_seen(&self, value: Option<Value>) -> bool {
        let Some(Segment::Key(key)) = self.path.last() else { return false };
        let parent = Map::from_iter(value.map(|value| (key.clone(), value)));
        fingerprint::of_field(&parent, key) == self.fingerprint
    }

    /// Returns an entry that adds `key` to the map at this entry's place, unless that has the key.
    pub(in crate::conversion) fn for_key(&self, key: &str, value: &Value) -> Self {
        let mut path = self.path.clone();
        path.push(Segment::Key(key.to_owned()));
        let fingerprint = fingerprint::of_field(&Map::new(), key);
        Self { path, fingerprint, original: Some(value.clone()), replaces_ports: None }
    }

    /// Returns the keys at the start of the path, up to the first list.
    pub(in crate::conversion) fn leading_keys(&self) -> Vec<&str> {
        let mut keys = Vec::new();
        for segment in &self.path {
            let Segment::Key(key) = segment else { break };
            keys.push(key.as_str());
        }
        keys
    }
}

/// Shows the entry's path, as in `spec.ports[].profile`.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, segment) in self.path.iter().enumerate() {
            match segment {
                Segment::Key(key) if position == 0 => write!(f, "{}", printable(key))?,
                Segment::Key(key) => write!(f, ".{}", printable(key))?,
                Segment::Item(_) => f.write_str("[]")?,
            }
        }
        Ok(())
    }
}

/// Deserializes an optional field so that `null` becomes `Some(Value::Null)`, and not `None`.
pub(in crate::conversion) fn deserialize_keeping_null<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<Option<Value>, D::Error> {
    Value::deserialize(input).map(Some)
}
