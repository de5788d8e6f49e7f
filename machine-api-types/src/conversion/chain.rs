//! Walks an object from neighbour to neighbour, restoring and saving at each step.

use k8s_openapi::Resource;
use serde_json::Value;

use super::openstack::{step_down, step_up};
use super::restore::{Entry, Restorer, save};
use super::trace::{At, Trace};
use super::{Converted, WarningKind, annotation, unread};
use crate::infrastructure::{v1alpha6, v1alpha7, v1beta1, v1beta2};
use crate::machine::v1beta1::{Machine, ProviderSpecValue};
use crate::wire::to_json;
use crate::{Object, Platform};

/// The versions of an OpenStack machine, from the bottom up. OpenShift's is the hub's other
/// neighbour.
const MACHINE_VERSIONS: [&str; 5] = [
    v1alpha6::OpenStackMachine::API_VERSION,
    v1alpha7::OpenStackMachine::API_VERSION,
    v1beta1::OpenStackMachine::API_VERSION,
    v1beta2::OpenStackMachine::API_VERSION,
    Machine::API_VERSION,
];

/// The metadata that an object of another kind takes over. The rest is about the stored object.
const PORTABLE_METADATA: [&str; 5] = ["name", "generateName", "namespace", "labels", "annotations"];

/// The versions that `object` can be written in, each next to its neighbours.
pub(super) fn versions_of(object: &Object) -> Vec<&'static str> {
    let is_on_openstack =
        object.provider_spec().and_then(ProviderSpecValue::platform) == Some(Platform::OpenStack);
    let own = Object::TYPES.iter().filter(|(_, kind)| *kind == object.kind());
    let own: Vec<_> = own.map(|(version, _)| *version).collect();
    if is_on_openstack || own.contains(&MACHINE_VERSIONS[0]) {
        MACHINE_VERSIONS.into()
    } else {
        own
    }
}

/// `None` when `target` is not among `versions`.
pub(super) fn walk(
    source: Object,
    versions: &[&'static str],
    target: &str,
) -> Option<Converted<Object>> {
    let position = |wanted: &str| versions.iter().position(|version| *version == wanted);
    let (from, to) = (position(source.api_version())?, position(target)?);
    let (forward, backward): (Step, Step) =
        if from < to { (step_up, step_down) } else { (step_down, step_up) };
    let trace = Trace::new(short_name(versions[to]));
    let root = &trace.root();
    unread::report(&source, root);

    let mut object = to_json(&source);
    let mut kept = annotation::take(&mut object, root);
    let mut restorer = Restorer::default();
    for _ in 0..from.abs_diff(to) {
        let mut next = take_step(forward, &object, root)?;
        trace.end_step();
        let (version, next_version) = (version_of(&object)?, version_of(&next)?);
        let mut entries = kept.remove(next_version).unwrap_or_default();
        entries.retain(|entry| may_restore(entry, object["kind"] != next["kind"]));
        for place in restorer.restore(entries, &mut next) {
            let message = format!(
                "had kept {place} of {next_version}, which is not restored: it, or something that it depends on, was edited or removed"
            );
            annotation::warn(root, WarningKind::Stale, message);
        }
        let seen = take_step(backward, &next, &Trace::silent().root())?;
        kept.insert(version.to_owned(), save(&seen, &object));
        object = next;
    }
    annotation::put(kept, &mut object, root);
    Some(Converted { object: decode(&object)?, warnings: trace.into_warnings() })
}

type Step = fn(Object, &At<'_>) -> Option<Object>;

/// Metadata goes across as JSON, so that it stays just as it was written.
fn take_step(step: Step, source: &Value, root: &At<'_>) -> Option<Value> {
    let mut target = to_json(&step(decode(source)?, root)?);
    if let Some(mut metadata) = source.get("metadata").cloned() {
        if let (true, Value::Object(fields)) = (source["kind"] != target["kind"], &mut metadata) {
            fields.retain(|key, _| PORTABLE_METADATA.contains(&key.as_str()));
        }
        target["metadata"] = metadata;
    }
    Some(target)
}

/// Whatever an annotation says, it does not change which object this is.
fn may_restore(entry: &Entry, changes_kind: bool) -> bool {
    match entry.leading_keys().as_slice() {
        [] | ["apiVersion" | "kind", ..] | ["metadata"] => false,
        ["metadata", key, ..] => changes_kind && !PORTABLE_METADATA.contains(key),
        _ => true,
    }
}

fn decode(object: &Value) -> Option<Object> {
    Object::decode_as(object["apiVersion"].as_str()?, object["kind"].as_str()?, object).ok()?
}

fn version_of(object: &Value) -> Option<&'static str> {
    let mut versions = Object::TYPES.iter().map(|(version, _)| *version);
    versions.find(|version| object["apiVersion"] == *version).map(short_name)
}

/// What messages and the annotation call a version.
fn short_name(api_version: &'static str) -> &'static str {
    match api_version.split_once('/') {
        Some((Machine::GROUP, _)) | None => "OpenShift",
        Some((_, version)) => version,
    }
}
