//! Walks an object from neighbour to neighbour, restoring and saving at each step.

use k8s_openapi::Resource;
use serde_json::Value;

use super::restore::{Entry, Restorer, save};
use super::step::{Convert, Step};
use super::trace::{At, Trace};
use super::{Converted, WarningKind, annotation, expansion, unread};
use crate::machine::v1beta1::Machine;
use crate::wire::to_json;
use crate::{FieldPath, Object};

/// The metadata that an object of another kind takes over. The rest is about the stored object.
const PORTABLE_METADATA: [&str; 5] = ["name", "generateName", "namespace", "labels", "annotations"];

/// One step in the direction of travel.
struct Hop {
    forward: Convert,
    backward: Convert,
}

/// Why a walk has not reached its target.
pub(super) enum Stop {
    /// No step leads there.
    NoStep,
    /// This field would be copied too often.
    TooLarge(FieldPath),
}

/// Converts `source` to `target`. Each of `steps` leads from one of `versions` to the next.
pub(super) fn walk(
    source: Object,
    steps: &[&Step],
    versions: &[&'static str],
    target: &str,
) -> Result<Converted<Object>, Stop> {
    let position =
        |wanted: &str| versions.iter().position(|version| *version == wanted).ok_or(Stop::NoStep);
    let (from, to) = (position(source.api_version())?, position(target)?);
    let steps = steps.get(from.min(to)..from.max(to)).ok_or(Stop::NoStep)?;
    let hops: Vec<_> = if from < to {
        steps.iter().map(|step| Hop { forward: step.up, backward: step.down }).collect()
    } else {
        steps.iter().rev().map(|step| Hop { forward: step.down, backward: step.up }).collect()
    };
    if steps.iter().all(|step| step.keeps_everything) {
        walk_plainly(source, &hops)
    } else {
        walk_with_annotation(source, &hops, versions[to])
    }
}

fn walk_plainly(mut object: Object, hops: &[Hop]) -> Result<Converted<Object>, Stop> {
    for hop in hops {
        object = (hop.forward)(object, &Trace::silent().root()).ok_or(Stop::NoStep)?;
    }
    Ok(Converted { object, warnings: Vec::new() })
}

fn walk_with_annotation(
    source: Object,
    hops: &[Hop],
    target: &'static str,
) -> Result<Converted<Object>, Stop> {
    let trace = Trace::new(short_name(target)).with_source(short_name(source.api_version()));
    let root = &trace.root();
    unread::report(&source, root);

    let mut object = to_json(&source);
    let mut kept = annotation::take(&mut object, root);
    let mut restorer = Restorer::default();
    for hop in hops {
        let mut next = take_step(hop.forward, &object, root)?;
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
        let seen = take_step(hop.backward, &next, &Trace::silent().root())?;
        kept.insert(version.to_owned(), save(&seen, &object));
        object = next;
    }
    annotation::put(kept, &mut object, root);
    Ok(Converted { object: decode(&object)?, warnings: trace.into_warnings() })
}

/// Metadata goes across as JSON, so that it stays just as it was written.
fn take_step(step: Convert, source: &Value, root: &At<'_>) -> Result<Value, Stop> {
    let object = decode(source)?;
    // At each step, since the annotation may have restored networks that the source lacked.
    if let Some(field) = expansion::oversized_networks(&object) {
        return Err(Stop::TooLarge(field));
    }
    let mut target = to_json(&step(object, root).ok_or(Stop::NoStep)?);
    if let Some(mut metadata) = source.get("metadata").cloned() {
        if let (true, Value::Object(fields)) = (source["kind"] != target["kind"], &mut metadata) {
            fields.retain(|key, _| PORTABLE_METADATA.contains(&key.as_str()));
        }
        target["metadata"] = metadata;
    }
    Ok(target)
}

/// Whatever an annotation says, it does not change which object this is.
fn may_restore(entry: &Entry, changes_kind: bool) -> bool {
    match entry.leading_keys().as_slice() {
        [] | ["apiVersion" | "kind", ..] | ["metadata"] => false,
        ["metadata", key, ..] => changes_kind && !PORTABLE_METADATA.contains(key),
        _ => true,
    }
}

fn decode(object: &Value) -> Result<Object, Stop> {
    Object::from_json(object).ok_or(Stop::NoStep)
}

fn version_of(object: &Value) -> Result<&'static str, Stop> {
    let mut versions = Object::TYPES.iter().map(|(version, _)| *version);
    versions.find(|version| object["apiVersion"] == *version).map(short_name).ok_or(Stop::NoStep)
}

/// What messages and the annotation call a version.
fn short_name(api_version: &'static str) -> &'static str {
    match api_version.split_once('/') {
        Some((Machine::GROUP, _)) | None => "OpenShift",
        Some((_, version)) => version,
    }
}
