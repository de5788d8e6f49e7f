//! Reads and writes the annotation that saves what a version cannot hold.
//!
//! `docs/conversion.md` describes its format.

use std::collections::BTreeMap;

use machine_api_support::names::MAX_ALL_ANNOTATIONS_BYTES;
use machine_api_support::text::quote;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::restore::{Entry, deserialize_keeping_null};
use super::trace::Location;
use super::warning::WarningKind;

/// The key of the annotation in which conversion saves what the target version cannot hold.
///
/// Remove the annotation once you are sure that you will not convert back.
pub const ANNOTATION: &str = "machine-api.rs/restore";

/// The largest size, in bytes, of the value of the [`ANNOTATION`].
pub const MAX_ANNOTATION_BYTES: usize = 64 << 10;

/// The version of the annotation's format that this release reads and writes.
const FORMAT: u32 = 1;

/// Maps the name of a version to what that version had and its neighbour could not hold.
pub(super) type EntriesByVersion = BTreeMap<String, Vec<Entry>>;

/// Holds the JSON in the annotation's value. The fields' names and order are part of the format.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Content {
    format: u32,
    kept: EntriesByVersion,
    /// The empty `metadata` or `annotations` that the object had before it got the annotation.
    #[serde(default, deserialize_with = "deserialize_keeping_null")]
    #[serde(skip_serializing_if = "Option::is_none")]
    empty_metadata: Option<Value>,
}

/// Removes the annotation from `object`, and returns its entries.
///
/// A damaged annotation gives a warning and no entries.
pub(super) fn take(object: &mut Value, root: &Location<'_>) -> EntriesByVersion {
    let Some(Value::Object(annotations)) = object.pointer_mut("/metadata/annotations") else {
        return EntriesByVersion::new();
    };
    let Some(value) = annotations.remove(ANNOTATION) else { return EntriesByVersion::new() };
    match parse(&value) {
        Ok(content) => {
            remove_empty_maps(object, content.empty_metadata);
            content.kept
        }
        Err(problem) => {
            let message = format!("{problem}, so it is discarded and nothing is restored");
            warn(root, WarningKind::DamagedAnnotation, message);
            remove_empty_maps(object, None);
            EntriesByVersion::new()
        }
    }
}

/// Removes an `annotations` or `metadata` that existed only to hold the annotation.
///
/// If the object had an empty one before, `empty_metadata` holds it, and it is put back.
fn remove_empty_maps(object: &mut Value, empty_metadata: Option<Value>) {
    let Value::Object(object) = object else { return };
    let Some(Value::Object(metadata)) = object.get_mut("metadata") else { return };

    if metadata.get("annotations").is_some_and(is_null_or_empty) {
        metadata.remove("annotations");
        if let Some(original) = &empty_metadata
            && let Some(annotations) = original.get("annotations")
            && is_null_or_empty(annotations)
        {
            metadata.insert("annotations".to_owned(), annotations.clone());
        }
    }
    if metadata.is_empty() {
        object.remove("metadata");
        if let Some(original) = empty_metadata
            && is_null_or_empty(&original)
        {
            object.insert("metadata".to_owned(), original);
        }
    }
}

/// Parses the annotation's value. The error is worded to follow the annotation's name.
///
/// It leaves out serde's own error, which could repeat any part of the annotation.
fn parse(value: &Value) -> Result<Content, String> {
    let text = value.as_str().ok_or("is not a string")?;
    if text.len() > MAX_ANNOTATION_BYTES {
        return Err(format!("has more than {MAX_ANNOTATION_BYTES} bytes"));
    }
    let json: Value = serde_json::from_str(text).map_err(|_| "is not valid JSON")?;
    let format = json.get("format").and_then(Value::as_u64);
    if let Some(format) = format
        && format > FORMAT.into()
    {
        return Err(format!("has the format {format} of a later release"));
    }
    match Content::deserialize(json) {
        Ok(content) if format == Some(FORMAT.into()) => Ok(content),
        _ => Err("is not in the form that conversion writes".to_owned()),
    }
}

/// Adds the annotation to `object`, unless there is nothing to save.
///
/// While it is too large, the version with the most data is left out, with a warning.
pub(super) fn write(mut kept: EntriesByVersion, object: &mut Value, root: &Location<'_>) {
    kept.retain(|_, entries| !entries.is_empty());
    let available = available_bytes(object);
    let mut content = Content { format: FORMAT, kept, empty_metadata: empty_metadata(object) };

    while let Some(largest) = largest_version(&content.kept) {
        if let Ok(text) = serde_json::to_string(&content)
            && text.len() <= available
        {
            // Indexing creates a map that is absent or null. With any other type in its place,
            // `available` is zero.
            object["metadata"]["annotations"][ANNOTATION] = text.into();
            return;
        }
        content.kept.remove(&largest);
        let message = format!(
            "has room for {available} bytes, too few for what only {} can hold; keep the \
             original, since converting back will not restore it",
            quote(&largest)
        );
        warn(root, WarningKind::NotKept, message);
    }
}

/// Warns that an entry which was saved for `version` is discarded.
pub(super) fn warn_of_stale(entry: &Entry, version: &str, root: &Location<'_>) {
    let message = format!(
        "had kept {entry} of {version}, which is not restored: it, or something that it depends \
         on, was edited or removed"
    );
    warn(root, WarningKind::Stale, message);
}

/// Reports a warning about the annotation itself.
fn warn(root: &Location<'_>, kind: WarningKind, message: String) {
    root.field("metadata").field("annotations").key(ANNOTATION).warn(kind, |_| message);
}

/// Returns the value of [`Content::empty_metadata`] for `object`.
fn empty_metadata(object: &Value) -> Option<Value> {
    let metadata = object.get("metadata")?;
    if is_null_or_empty(metadata) {
        return Some(metadata.clone());
    }
    let annotations = metadata.get("annotations")?;
    if is_null_or_empty(annotations) { Some(json!({"annotations": annotations})) } else { None }
}

/// Returns the name of the version whose entries take the most bytes.
fn largest_version(kept: &EntriesByVersion) -> Option<String> {
    let size =
        |entries: &[Entry]| serde_json::to_vec(entries).map_or(usize::MAX, |json| json.len());
    let (version, _) = kept.iter().max_by_key(|(_, entries)| size(entries))?;
    Some(version.clone())
}

/// Returns how large the annotation's value may be, given the object's other annotations.
///
/// That is zero if `metadata` or its `annotations` has the wrong type.
fn available_bytes(object: &Value) -> usize {
    let metadata = &object["metadata"];
    let annotations = &metadata["annotations"];
    let can_hold_keys = |value: &Value| value.is_null() || value.is_object();
    if !can_hold_keys(metadata) || !can_hold_keys(annotations) {
        return 0;
    }
    let mut used = ANNOTATION.len();
    if let Value::Object(others) = annotations {
        for (key, value) in others {
            used += key.len() + value.as_str().map_or(0, str::len);
        }
    }
    MAX_ALL_ANNOTATIONS_BYTES.saturating_sub(used).min(MAX_ANNOTATION_BYTES)
}

fn is_null_or_empty(map: &Value) -> bool {
    map.is_null() || map.as_object().is_some_and(Map::is_empty)
}
