//! Checks the tags of a VM and its other resources.
//!
//! Upstream's provider adds those of the Infrastructure before it counts them, and so do we.

use std::collections::{BTreeMap, BTreeSet};

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::azure::AzureMachineProviderSpec as Spec;

use super::cloud::azure_status;
use crate::codes::{DUPLICATE, LENGTH, TOO_MANY_TAGS, error};
use crate::lists::items;
use crate::machine_context::MachineContext;
use crate::{Reason, Report};

type Tags = BTreeMap<String, String>;

const MAX_TAGS: usize = 45;
const MAX_KEY_CHARS: usize = 512;
const MAX_VALUE_CHARS: usize = 256;
const RESERVED_CHARS: [char; 7] = ['<', '>', '%', '&', '\\', '?', '/'];

/// With the cluster's ID, this is the key of the tag that the provider puts on every resource.
const OWNERSHIP_KEY_PREFIX: &str = "kubernetes.io_cluster.";

pub(super) fn check(
    spec: &Spec,
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(tags) = &spec.tags else { return };
    for (key, value) in tags {
        check_tag(key, value, &at.key(key), report);
    }
    check_unique_keys(tags, at, report);
    check_count(tags, machine, at, report);
}

fn check_tag(key: &str, value: &str, at: &Cursor<'_>, report: &mut Report) {
    if is_system_key(key) || is_placeholder(key) {
        return;
    }
    if key.contains(RESERVED_CHARS) {
        let message = "cannot be a tag's name on Azure; remove each of `< > % & \\ ? /` from it";
        report.push(error(Reason::Invalid, "tag-syntax").at_key(at, message));
    } else if key.chars().count() > MAX_KEY_CHARS {
        let message = format!("is too long for a tag's name; shorten it to {MAX_KEY_CHARS}");
        report.push(LENGTH.at_key(at, message));
    } else if value.chars().count() > MAX_VALUE_CHARS {
        let message = format!("is too long for a tag's value; shorten it to {MAX_VALUE_CHARS}");
        report.push(LENGTH.at(at, message));
    }
}

/// Returns whether `key` is like Azure's own `hidden-link:/subscriptions/…`, which has other rules.
fn is_system_key(key: &str) -> bool {
    ["hidden", "link"].iter().any(|prefix| {
        key.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    })
}

/// Refuses each key that differs from an earlier one only in case.
fn check_unique_keys(tags: &Tags, at: &Cursor<'_>, report: &mut Report) {
    // More tags than these are refused anyway, so the pairs to compare stay few.
    for (index, key) in tags.keys().take(MAX_TAGS + 1).enumerate() {
        let is_same = |other: &&String| other.chars().map(capital).eq(key.chars().map(capital));
        if let Some(other) = tags.keys().take(index).find(is_same) {
            let message = format!("differs from {} only in case; keep one of them", quote(other));
            report.push(DUPLICATE.at_key(&at.key(key), message));
        }
    }
}

/// Returns the capital of `letter`. As in Go, one whose capital is several letters stays as it is.
fn capital(letter: char) -> char {
    let mut capitals = letter.to_uppercase();
    match (capitals.next(), capitals.next()) {
        (Some(capital), None) => capital,
        _ => letter,
    }
}

fn check_count(tags: &Tags, machine: MachineContext<'_>, at: &Cursor<'_>, report: &mut Report) {
    let cluster = azure_status(machine.cluster);
    let cluster_tags = cluster.map(|status| items(&status.resource_tags)).unwrap_or_default();
    if tags.len() + cluster_tags.len() <= MAX_TAGS {
        return;
    }
    let mut keys: BTreeSet<&str> = tags.keys().map(String::as_str).collect();
    keys.extend(cluster_tags.iter().filter_map(|tag| non_empty(&tag.key)));
    // The provider overwrites its own tag, and does not count it.
    let has_ownership_key = keys.iter().any(|key| is_ownership_key(key, machine));
    let count = keys.len() - usize::from(has_ownership_key);
    if count > MAX_TAGS {
        let inherited = if keys.len() > tags.len() { " with the Infrastructure's" } else { "" };
        let message = format!(
            "has {count} tags{inherited}, and OpenShift's provider allows {MAX_TAGS}; remove {}",
            count - MAX_TAGS
        );
        report.push(TOO_MANY_TAGS.at(at, message));
    }
}

/// Returns whether `key` marks a resource as the machine's cluster's. If the cluster is not known,
/// any cluster's key may be that.
fn is_ownership_key(key: &str, machine: MachineContext<'_>) -> bool {
    let Some(owner) = key.strip_prefix(OWNERSHIP_KEY_PREFIX) else { return false };
    non_empty(&machine.cluster.cluster_id).is_none_or(|cluster_id| cluster_id == owner)
}
