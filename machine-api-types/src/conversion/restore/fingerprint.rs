//! Computes the fingerprints with which an entry notices an edit.
//!
//! Stored annotations hold these fingerprints, so neither the hash nor what it covers can change.

use std::collections::HashMap;

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

pub(super) const NETWORKS: &str = "networks";
pub(super) const PORTS: &str = "ports";

/// Pairs a key with a dotted path, in the same JSON object, on which the key's meaning depends.
///
/// The key's fingerprint covers both, so an edit of either keeps the key from being restored.
const DEPENDS_ON: [(&str, &str); 16] = [
    ("image", "imageUUID"),
    ("image", "rootVolume.sourceUUID"),
    ("imageUUID", "image"),
    ("rootVolume", "image"),
    ("flavor", "flavorID"),
    ("flavorID", "flavor"),
    ("dynamicHostAllocation", "hostID"),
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

/// Returns the first 64 bits, in hex, of the SHA-256 of `value` as compact JSON with sorted keys.
pub(in crate::conversion) fn of_value(mut value: Value) -> String {
    // Another crate in the program may have told serde_json to keep the order of keys.
    value.sort_all_objects();
    hex::encode(&Sha256::digest(value.to_string())[..8])
}

/// Returns the fingerprint of the field `key` of `parent`, and of the fields that it depends on.
///
/// The key is matched without regard to case, since that is how a provider spec is read.
pub(super) fn of_field(parent: &Map<String, Value>, key: &str) -> String {
    let mut covered = Map::new();
    for (spelling, value) in parent {
        if spelling.eq_ignore_ascii_case(key) {
            covered.insert(spelling.clone(), value.clone());
        }
    }
    for (dependent, path) in DEPENDS_ON {
        if dependent.eq_ignore_ascii_case(key)
            && let Some(value) = get_dotted(parent, path)
        {
            covered.insert(path.to_owned(), value.clone());
        }
    }
    of_value(Value::Object(covered))
}

/// Returns the value at a dotted path, such as `rootVolume.sourceUUID`.
fn get_dotted<'a>(parent: &'a Map<String, Value>, path: &str) -> Option<&'a Value> {
    match path.split_once('.') {
        Some((first, rest)) => get_dotted(parent.get(first)?.as_object()?, rest),
        None => parent.get(path),
    }
}

/// Returns the fingerprint of a spec's `networks` together with its first `port_count` ports.
///
/// Returns `None` if the spec has fewer ports.
pub(super) fn of_networks(spec: &Map<String, Value>, port_count: usize) -> Option<String> {
    let ports = match spec.get(PORTS) {
        Some(Value::Array(ports)) => ports.as_slice(),
        _ => &[],
    };
    let first_ports = ports.get(..port_count)?;
    Some(of_value(json!([spec.get(NETWORKS), first_ports])))
}

/// Returns the fingerprint of the fields that name an item of the list `list_name`.
///
/// Returns `None` if the items of that list have no names, or this item has none.
pub(super) fn of_item_name(list_name: &str, item: &Value) -> Option<String> {
    match list_name {
        PORTS => {
            let suffix = item.get("nameSuffix")?;
            Some(of_value(json!([suffix, item["network"], item["networkID"]])))
        }
        "additionalBlockDevices" => {
            let name = item.get("name")?;
            Some(of_value(json!([name])))
        }
        _ => None,
    }
}

/// Maps fingerprints to the positions of the items in one list that have them.
#[derive(Default)]
pub(super) struct ListIndex {
    /// The positions for each fingerprint of a whole item.
    pub(super) by_content: HashMap<String, Vec<usize>>,
    /// The positions for each fingerprint of an item's name.
    pub(super) by_name: HashMap<String, Vec<usize>>,
}

impl ListIndex {
    pub(super) fn new(list_name: &str, items: &[Value]) -> Self {
        let mut index = Self::default();
        for (position, item) in items.iter().enumerate() {
            index.by_content.entry(of_value(item.clone())).or_default().push(position);
            if let Some(name) = of_item_name(list_name, item) {
                index.by_name.entry(name).or_default().push(position);
            }
        }
        index
    }
}
