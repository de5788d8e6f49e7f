//! Checks the labels and the Resource Manager tags of an instance and its disks.
//!
//! Upstream's provider adds those of the Infrastructure before it counts them, and so do we.

use std::collections::{BTreeMap, BTreeSet};

use machine_api_support::text::{non_empty, quote};
use machine_api_types::config::v1::gcp::{GcpPlatformStatus, GcpResourceLabel, GcpResourceTag};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::gcp::{
    GcpMachineProviderSpec as Spec, ResourceManagerTag,
};

use crate::codes::{DUPLICATE_WARNING, TOO_MANY_TAGS};
use crate::lists::{indexed, items};
use crate::machine_context::MachineContext;
use crate::metadata::{LABEL_SYNTAX, Labels};
use crate::{Context, Report};

const MAX_LABELS: usize = 32;
const MAX_TAGS: usize = 50;
const MAX_LABEL_CHARS: usize = 63;

/// With the cluster's ID, this is the key of the label that the provider puts on every resource.
const OWNERSHIP_KEY_PREFIX: &str = "kubernetes-io-cluster-";

pub(super) fn check(
    spec: &Spec,
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let cluster = gcp_status(machine.cluster);
    let cluster_labels = cluster.map(|status| items(&status.resource_labels)).unwrap_or_default();
    let cluster_tags = cluster.map(|status| items(&status.resource_tags)).unwrap_or_default();

    if let Some(labels) = &spec.labels {
        check_labels(labels, cluster_labels, machine, &at.field("labels"), report);
    }
    let at_disks = &at.field("disks");
    for (index, disk) in indexed(&spec.disks) {
        if let Some(labels) = &disk.labels {
            let at_disk = &at_disks.index(index);
            check_labels(labels, cluster_labels, machine, &at_disk.field("labels"), report);
        }
    }
    let tags = items(&spec.resource_manager_tags);
    if !tags.is_empty() {
        check_tags(tags, cluster_tags, &at.field("resourceManagerTags"), report);
    }
}

fn gcp_status(context: &Context) -> Option<&GcpPlatformStatus> {
    context.infrastructure()?.status.as_ref()?.platform_status.as_ref()?.gcp.as_ref()
}

fn check_labels(
    labels: &Labels,
    cluster_labels: &[GcpResourceLabel],
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    // The provider overwrites its own label, and does not count it.
    let ownership_key = labels.keys().find(|key| is_ownership_key(key, machine));
    let mut own = 0;
    for (key, value) in labels {
        if Some(key) != ownership_key {
            check_label(key, value, &at.key(key), report);
            own += 1;
        }
    }
    if own == 0 || own + cluster_labels.len() <= MAX_LABELS {
        return;
    }
    let inherited: BTreeSet<&str> = cluster_labels
        .iter()
        .filter_map(|label| non_empty(&label.key))
        .filter(|key| !labels.contains_key(*key))
        .collect();
    if let Some(message) = describe_excess("labels", own, inherited.len(), MAX_LABELS) {
        report.push(TOO_MANY_TAGS.at(at, message));
    }
}

/// Returns whether `key` marks a resource as the machine's cluster's. If the cluster is not known,
/// any cluster's key may be that.
fn is_ownership_key(key: &str, machine: MachineContext<'_>) -> bool {
    let Some(owner) = key.strip_prefix(OWNERSHIP_KEY_PREFIX) else { return false };
    machine.cluster_id().is_none_or(|cluster_id| cluster_id == owner)
}

fn check_label(key: &str, value: &str, at: &Cursor<'_>, report: &mut Report) {
    let begins_with_letter =
        key.starts_with(|first: char| first.is_ascii_lowercase() || !first.is_ascii());
    let is_key = begins_with_letter && is_label_text(key);
    let form = "lower-case letters, digits, `-` and `_`";
    if !is_key && !is_placeholder(key) {
        let message = format!(
            "cannot be a label's key on Google Cloud; use at most {MAX_LABEL_CHARS} {form}, with \
             a letter first"
        );
        report.push(LABEL_SYNTAX.at_key(at, message));
    } else if !is_label_text(value) && !is_placeholder(value) {
        let message = format!(
            "{} cannot be a label's value on Google Cloud; use at most {MAX_LABEL_CHARS} {form}",
            quote(value)
        );
        report.push(LABEL_SYNTAX.at(at, message));
    }
}

/// Returns whether `text` may be in a label. Compute Engine takes the letters of every script, so
/// we refuse no character outside ASCII.
fn is_label_text(text: &str) -> bool {
    let is_allowed = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_') || !c.is_ascii();
    text.chars().count() <= MAX_LABEL_CHARS && text.chars().all(is_allowed)
}

/// Identifies a Resource Manager tag, of which a resource has one value.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TagKey<'a> {
    parent_id: &'a str,
    key: &'a str,
}

impl<'a> TagKey<'a> {
    fn new(parent_id: &'a Option<String>, key: &'a Option<String>) -> Option<Self> {
        Some(Self { parent_id: non_empty(parent_id)?, key: non_empty(key)? })
    }
}

fn check_tags(
    tags: &[ResourceManagerTag],
    cluster_tags: &[GcpResourceTag],
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let mut index_by_key = BTreeMap::new();
    for (index, tag) in tags.iter().enumerate() {
        let Some(key) = TagKey::new(&tag.parent_id, &tag.key) else { continue };
        if let Some(earlier) = index_by_key.insert(key, index) {
            let message = format!("is also the key of item {earlier}, which is lost; remove one");
            report.push(DUPLICATE_WARNING.at(&at.index(index).field("key"), message));
        }
    }
    // The provider counts a repeated item, but not a tag of the cluster that an item replaces.
    let inherited = cluster_tags
        .iter()
        .filter_map(|tag| TagKey::new(&tag.parent_id, &tag.key))
        .filter(|key| !index_by_key.contains_key(key))
        .count();
    if let Some(message) = describe_excess("tags", tags.len(), inherited, MAX_TAGS) {
        report.push(TOO_MANY_TAGS.at(at, message));
    }
}

/// Returns a message if the spec's `own` labels or tags and the `inherited` ones exceed `limit`.
fn describe_excess(noun: &str, own: usize, inherited: usize, limit: usize) -> Option<String> {
    let total = own + inherited;
    if total <= limit {
        return None;
    }
    let counted = if inherited == 0 {
        format!("has {own} {noun}")
    } else {
        format!("makes {total} {noun} with the Infrastructure's {inherited}")
    };
    Some(format!("{counted}, and OpenShift's provider allows {limit}; remove {}", total - limit))
}
