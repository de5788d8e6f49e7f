//! Fingerprints, and what each one covers. Stored annotations depend on all of this.

use std::collections::HashMap;

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::{NETWORKS, PORTS};

/// A key, and a dotted path beside it on which its meaning depends. An edit of either counts.
const DEPENDS_ON: [(&str, &str); 15] = [
    ("image", "imageUUID"),
    ("image", "rootVolume.sourceUUID"),
    ("imageUUID", "image"),
    ("rootVolume", "image"),
    ("flavor", "flavorID"),
    ("flavorID", "flavor"),
    ("region", "cloudName"),
    ("namespace", "name"),
    ("serverGroupID", "serverGroupName"),
    ("serverGroupName", "serverGroupID"),
    ("securityGroups", "enablePortSecurity"),
    ("securityGroups", "securityGroupFilters"),
    ("securityGroupFilters", "securityGroups"),
    (NETWORKS, PORTS),
    (PORTS, NETWORKS),
];

/// The lists whose items have a name, and the fields that make it up. The first must be set.
const NAMED_BY: [(&str, &[&str]); 2] =
    [(PORTS, &["nameSuffix", "network", "networkID"]), ("additionalBlockDevices", &["name"])];

/// The first 64 bits of the SHA-256 of compact JSON with sorted keys, in hex.
pub(super) fn of(mut value: Value) -> String {
    // Another crate in the program may have told serde_json to keep the order of keys.
    value.sort_all_objects();
    hex::encode(&Sha256::digest(value.to_string())[..8])
}

/// Covers `key` and what it depends on, in any case, since a provider spec is read so.
pub(super) fn of_field(parent: &Map<String, Value>, key: &str) -> String {
    let own = parent.iter().filter(|(found, _)| found.eq_ignore_ascii_case(key));
    let others = DEPENDS_ON.iter().filter(|(name, _)| name.eq_ignore_ascii_case(key));
    let others = others.filter_map(|(_, path)| {
        let mut steps = path.split('.');
        let first = parent.get(steps.next()?)?;
        Some((*path, steps.try_fold(first, Value::get)?))
    });
    let covered = own.map(|(key, value)| (key.as_str(), value)).chain(others);
    of(covered.map(|(key, value)| (key, value.clone())).collect())
}

/// Covers `networks` and the first `count` ports; `None` when there are fewer.
pub(super) fn of_networks(parent: &Map<String, Value>, count: usize) -> Option<String> {
    let ports = parent.get(PORTS).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    Some(of(json!([parent.get(NETWORKS), ports.get(..count)?])))
}

/// The positions in one list of the items with each fingerprint.
#[derive(Default)]
pub(super) struct ListIndex {
    pub(super) by_content: HashMap<String, Vec<usize>>,
    pub(super) by_key: HashMap<String, Vec<usize>>,
}

impl ListIndex {
    pub(super) fn new(list_name: &str, items: &[Value]) -> Self {
        let mut index = Self::default();
        for (position, item) in items.iter().enumerate() {
            index.by_content.entry(of(item.clone())).or_default().push(position);
            if let Some(key) = of_key(list_name, item) {
                index.by_key.entry(key).or_default().push(position);
            }
        }
        index
    }
}

pub(super) fn of_key(list_name: &str, item: &Value) -> Option<String> {
    let (_, fields) = NAMED_BY.iter().find(|(name, _)| *name == list_name)?;
    item.get(fields.first()?)?;
    Some(of(fields.iter().map(|field| item[field].clone()).collect()))
}
