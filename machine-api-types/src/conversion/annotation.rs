//! The annotation that carries what a version cannot hold. `docs/conversion.md` has its format.

use std::collections::BTreeMap;

use machine_api_support::names::MAX_ALL_ANNOTATIONS_BYTES;
use machine_api_support::text::quote;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::WarningKind;
use super::restore::{Entry, present};
use super::trace::At;

/// The key of the annotation in which conversion keeps what the target cannot hold. Remove it when
/// you will not convert back.
pub const ANNOTATION: &str = "machine-api.rs/restore";

/// The most bytes in the value of the [`ANNOTATION`].
pub const MAX_ANNOTATION_BYTES: usize = 64 << 10;

const FORMAT: u32 = 1;

/// What each version had that its neighbour could not hold.
pub(super) type Kept = BTreeMap<String, Vec<Entry>>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Content {
    format: u32,
    kept: Kept,
    /// The empty `metadata` or `annotations` that the annotation took the place of.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    empty_metadata: Option<Value>,
}

/// Removes the annotation from `object`, and any map that was made only to hold it.
pub(super) fn take(object: &mut Value, root: &At<'_>) -> Kept {
    let Some(Value::Object(metadata)) = object.get_mut("metadata") else { return Kept::new() };
    let Some(Value::Object(annotations)) = metadata.get_mut("annotations") else {
        return Kept::new();
    };
    let Some(text) = annotations.remove(ANNOTATION) else { return Kept::new() };
    let (kept, was_empty) = match parse(&text) {
        Ok(content) => (content.kept, content.empty_metadata),
        Err(fault) => {
            warn(
                root,
                WarningKind::DamagedAnnotation,
                format!("{fault}, so it is discarded and nothing is restored"),
            );
            (Kept::new(), None)
        }
    };
    if annotations.is_empty() {
        metadata.remove("annotations");
        let annotations = was_empty.as_ref().and_then(|empty| empty.get("annotations"));
        metadata.extend(
            annotations
                .filter(|was| is_empty(was))
                .map(|was| ("annotations".to_owned(), was.clone())),
        );
    }
    if let (true, Value::Object(object)) = (metadata.is_empty(), object) {
        object.remove("metadata");
        object.extend(was_empty.filter(is_empty).map(|was| ("metadata".to_owned(), was)));
    }
    kept
}

fn parse(text: &Value) -> Result<Content, String> {
    let text = text.as_str().ok_or("is not a string")?;
    if text.len() > MAX_ANNOTATION_BYTES {
        return Err(format!("has more than {MAX_ANNOTATION_BYTES} bytes"));
    }
    let json: Value = serde_json::from_str(text).map_err(|_| "is not valid JSON")?;
    match json.get("format").and_then(Value::as_u64) {
        Some(format) if format > FORMAT.into() => {
            Err(format!("has the format {format} of a later release"))
        }
        format => Content::deserialize(json)
            .ok()
            .filter(|_| format == Some(FORMAT.into()))
            .ok_or_else(|| "is not in the form that conversion writes".to_owned()),
    }
}

/// Adds the annotation to `object`, with as many versions as there is room for.
pub(super) fn put(mut kept: Kept, object: &mut Value, root: &At<'_>) {
    kept.retain(|_, entries| !entries.is_empty());
    let empty_metadata = match (object.get("metadata"), object.pointer("/metadata/annotations")) {
        (Some(metadata), _) if is_empty(metadata) => Some(metadata.clone()),
        (_, Some(annotations)) if is_empty(annotations) => {
            Some(json!({"annotations": annotations}))
        }
        _ => None,
    };
    let room = room_in(object);
    let mut content = Content { format: FORMAT, kept, empty_metadata };
    while let Some(largest) = content.kept.iter().max_by_key(|(_, entries)| encode(entries).len()) {
        let (largest, text) = (largest.0.clone(), encode(&content));
        if text.len() <= room {
            // Indexing makes the maps that are absent or null; `room_in` has ruled out other types.
            object["metadata"]["annotations"][ANNOTATION] = text.into();
            return;
        }
        content.kept.remove(&largest);
        let message = format!(
            "has room for {room} bytes, too few for what only {} can hold; keep the original, since \
             converting back will not restore it",
            quote(&largest)
        );
        warn(root, WarningKind::NotKept, message);
    }
}

pub(super) fn warn(root: &At<'_>, kind: WarningKind, message: String) {
    root.field("metadata").field("annotations").key(ANNOTATION).warn(kind, |_| message);
}

/// None when `metadata` or its `annotations` is of the wrong type.
fn room_in(object: &Value) -> usize {
    let annotations = &object["metadata"]["annotations"];
    if [&object["metadata"], annotations].iter().any(|map| !map.is_null() && !map.is_object()) {
        return 0;
    }
    let others = annotations.as_object().into_iter().flatten();
    let used: usize = others.map(|(key, text)| key.len() + text.as_str().map_or(0, str::len)).sum();
    MAX_ALL_ANNOTATIONS_BYTES.saturating_sub(used + ANNOTATION.len()).min(MAX_ANNOTATION_BYTES)
}

fn is_empty(map: &Value) -> bool {
    map.is_null() || map.as_object().is_some_and(Map::is_empty)
}

fn encode(content: &impl Serialize) -> String {
    serde_json::to_string(content).unwrap_or_default()
}
