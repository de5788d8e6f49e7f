//! Converts an object one version at a time, restoring and saving data at each step.

use k8s_openapi::Resource;
use serde_json::Value;

use super::restore::{Entry, Restorer, entries_to_save};
use super::result::Converted;
use super::step::{ConvertFn, Step};
use super::trace::{Location, Trace};
use super::{annotation, expansion, unread};
use crate::machine::v1beta1::Machine;
use crate::wire::to_json;
use crate::{FieldPath, Object};

/// The name that messages and the annotation use for OpenShift's Machine and MachineSet.
pub(super) const OPENSHIFT: &str = "OpenShift";

/// The keys of `metadata` that carry over to an object of another kind.
///
/// The others, such as `uid`, describe the stored object, and would be wrong on a new one.
const PORTABLE_METADATA: [&str; 5] = ["name", "generateName", "namespace", "labels", "annotations"];

/// Holds the two functions of a [`Step`], ordered for the direction of one conversion.
struct DirectedStep {
    /// Converts towards the target version.
    forward: ConvertFn,
    /// Converts back towards the source version.
    backward: ConvertFn,
}

/// Says why a chain of steps did not reach the target version.
pub(super) enum ChainError {
    /// No step leads to that version.
    NoSuchVersion,
    /// The list of networks at this path would be copied too often.
    TooLarge(FieldPath),
}

/// Converts `source` to the `apiVersion` in `target`.
///
/// `versions` is ordered oldest first, and `steps[i]` connects `versions[i]` to `versions[i + 1]`.
pub(super) fn run(
    source: Object,
    steps: &[&Step],
    versions: &[&'static str],
    target: &str,
) -> Result<Converted<Object>, ChainError> {
    let position_of = |wanted: &str| {
        versions.iter().position(|version| *version == wanted).ok_or(ChainError::NoSuchVersion)
    };
    let from = position_of(source.api_version())?;
    let to = position_of(target)?;
    let needed = steps.get(from.min(to)..from.max(to)).ok_or(ChainError::NoSuchVersion)?;

    let directed: Vec<_> = if from < to {
        let upgrade = |step: &&Step| DirectedStep { forward: step.up, backward: step.down };
        needed.iter().map(upgrade).collect()
    } else {
        let downgrade = |step: &&Step| DirectedStep { forward: step.down, backward: step.up };
        needed.iter().rev().map(downgrade).collect()
    };
    if needed.iter().all(|step| step.is_lossless) {
        run_lossless(source, &directed)
    } else {
        run_with_annotation(source, &directed, versions[to])
    }
}

/// Runs steps that lose nothing, and so need no annotation and give no warnings.
fn run_lossless(
    mut object: Object,
    steps: &[DirectedStep],
) -> Result<Converted<Object>, ChainError> {
    let trace = Trace::disabled();
    for step in steps {
        object = (step.forward)(object, &trace.root()).ok_or(ChainError::NoSuchVersion)?;
    }
    Ok(Converted { object, warnings: Vec::new() })
}

/// Runs steps that may lose data, and keeps that data in the annotation.
fn run_with_annotation(
    source: Object,
    steps: &[DirectedStep],
    target: &'static str,
) -> Result<Converted<Object>, ChainError> {
    let trace = Trace::new(short_name(source.api_version()), short_name(target));
    let root = &trace.root();
    unread::warn_of_unread_fields(&source, root);

    let mut object = to_json(&source);
    let mut saved = annotation::take(&mut object, root);
    let mut restorer = Restorer::default();
    for step in steps {
        let mut next = run_step(step.forward, &object, root)?;
        trace.end_step();
        let version = short_name_of(&object)?;
        let next_version = short_name_of(&next)?;

        // Restore what an earlier conversion saved when the object left the next version.
        let changes_kind = object["kind"] != next["kind"];
        let mut entries = saved.remove(next_version).unwrap_or_default();
        entries.retain(|entry| may_restore(entry, changes_kind));
        for stale in restorer.restore(entries, &mut next) {
            annotation::warn_of_stale(&stale, next_version, root);
        }

        // Save whatever the opposite step would not bring back by itself.
        let round_tripped = run_step(step.backward, &next, &Trace::disabled().root())?;
        saved.insert(version.to_owned(), entries_to_save(&round_tripped, &object));
        object = next;
    }
    annotation::write(saved, &mut object, root);
    Ok(Converted { object: decode(&object)?, warnings: trace.into_warnings() })
}

/// Converts an object, in JSON, to a neighbouring version.
fn run_step(convert: ConvertFn, source: &Value, root: &Location<'_>) -> Result<Value, ChainError> {
    let object = decode(source)?;
    // Checked at each step, since the annotation may have restored networks that the source lacked.
    if let Some(field) = expansion::oversized_networks(&object) {
        return Err(ChainError::TooLarge(field));
    }
    let converted = convert(object, root).ok_or(ChainError::NoSuchVersion)?;
    let mut target = to_json(&converted);

    // The metadata is copied as JSON, so that it stays just as it was written.
    if let Some(mut metadata) = source.get("metadata").cloned() {
        if source["kind"] != target["kind"]
            && let Value::Object(fields) = &mut metadata
        {
            fields.retain(|key, _| PORTABLE_METADATA.contains(&key.as_str()));
        }
        target["metadata"] = metadata;
    }
    Ok(target)
}

/// Returns whether `entry` may be restored.
///
/// Anyone can edit an annotation, so no entry may change which object this is. The only metadata
/// that is restored is what a change of kind left behind.
fn may_restore(entry: &Entry, changes_kind: bool) -> bool {
    match entry.leading_keys().as_slice() {
        [] | ["apiVersion" | "kind", ..] | ["metadata"] => false,
        ["metadata", key, ..] => changes_kind && !PORTABLE_METADATA.contains(key),
        _ => true,
    }
}

fn decode(object: &Value) -> Result<Object, ChainError> {
    Object::from_json(object).ok_or(ChainError::NoSuchVersion)
}

/// Returns the [`short_name`] of the object's `apiVersion`.
fn short_name_of(object: &Value) -> Result<&'static str, ChainError> {
    for (api_version, _) in Object::TYPES {
        if object["apiVersion"] == *api_version {
            return Ok(short_name(api_version));
        }
    }
    Err(ChainError::NoSuchVersion)
}

/// Returns the name that messages and the annotation use for a version, such as `v1beta1`.
fn short_name(api_version: &'static str) -> &'static str {
    match api_version.split_once('/') {
        Some((Machine::GROUP, _)) | None => OPENSHIFT,
        Some((_, version)) => version,
    }
}
