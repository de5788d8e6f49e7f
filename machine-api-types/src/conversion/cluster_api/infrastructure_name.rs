//! Names the infrastructure machine or template of a pair.

use serde_json::Value;

use crate::conversion::restore::fingerprint_of;

/// The most bytes in an object's name.
const MAX_NAME_BYTES: usize = 253;

/// How many hex digits of the spec's fingerprint end a template's name.
const DIGITS: usize = 8;

/// Returns the name for `infrastructure`, whose Machine or MachineSet has the name `owner`.
///
/// A template's spec cannot be changed once it is stored, so its name ends in a hash of the spec.
pub(super) fn for_object(owner: &str, infrastructure: &Value) -> String {
    if !infrastructure["kind"].as_str().is_some_and(|kind| kind.ends_with("Template")) {
        return owner.to_owned();
    }
    let mut stem = owner.to_owned();
    while stem.len() + 1 + DIGITS > MAX_NAME_BYTES || stem.ends_with('.') {
        stem.pop();
    }
    let hash = fingerprint_of(infrastructure["spec"].clone());
    format!("{stem}-{}", &hash[..DIGITS])
}
