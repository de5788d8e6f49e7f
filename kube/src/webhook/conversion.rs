//! Answers a ConversionReview.
//!
//! A review may hold a whole list, and parsed JSON takes far more memory than its text. So the
//! objects of the request and of the reply are kept as text, and only one at a time is parsed.

use kube::core::Status;
use machine_api_support::json::{count_json_values, most_json_values_at};
use machine_api_support::text::quote;
use machine_api_types::Kind;
use machine_api_types::conversion::{WarningKind, convert_to};
use machine_api_types::internal::KindInfo;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::review::{BadReview, MAX_PARSED_VALUES, decode_object, parse_review};

const REVIEW_KIND: &str = "ConversionReview";

/// How deep each object is nested: inside the review, its request and the list of objects.
const OBJECT_DEPTH: usize = 3;

/// The most keys and values in a whole review, which bounds the number of its objects. It is more
/// than 32 MiB of real objects have.
const MAX_REVIEW_VALUES: usize = 8_000_000;

/// The size of the largest reply, which is twice that of the largest request. Objects grow in a
/// conversion, by their annotation and by the copies of their networks.
const MAX_REPLY_BYTES: usize = 64 << 20;

#[derive(Deserialize)]
struct ConversionReview {
    request: ConversionRequest,
}

#[derive(Deserialize)]
struct ConversionRequest {
    uid: String,
    #[serde(rename = "desiredAPIVersion")]
    desired_api_version: String,
    objects: Vec<ObjectText>,
}

/// Holds one object as JSON text.
///
/// serde_json's `RawValue` would do, but its feature changes how the whole program reads JSON.
#[derive(Deserialize)]
#[serde(from = "Map<String, Value>")]
struct ObjectText(Box<str>);

impl From<Map<String, Value>> for ObjectText {
    fn from(object: Map<String, Value>) -> Self {
        let text = Value::Object(object).to_string();
        Self(Box::from(text.as_str()))
    }
}

/// Returns the reply to a ConversionReview. If one object cannot be converted, the reply is a
/// failure with no objects.
pub(super) fn answer(body: &[u8]) -> Result<Vec<u8>, BadReview> {
    let values_in_largest_object = most_json_values_at(OBJECT_DEPTH, body);
    if values_in_largest_object > MAX_PARSED_VALUES || count_json_values(body) > MAX_REVIEW_VALUES {
        return Err(BadReview::TooComplex);
    }
    let ConversionReview { request } = parse_review(body, REVIEW_KIND)?;

    let reply = match convert_all(request.objects, &request.desired_api_version) {
        Ok(objects) => write_reply(&request.uid, &Status::success(), &objects),
        Err(message) => write_reply(&request.uid, &Status::failure(&message, "BadRequest"), ""),
    };
    Ok(reply.into_bytes())
}

/// Writes the reply around `objects`, which are already JSON with commas between them.
fn write_reply(uid: &str, result: &Status, objects: &str) -> String {
    format!(
        concat!(
            r#"{{"apiVersion":"apiextensions.k8s.io/v1","kind":"{kind}","#,
            r#""response":{{"uid":{uid},"result":{result},"convertedObjects":[{objects}]}}}}"#,
        ),
        kind = REVIEW_KIND,
        uid = json!(uid),
        result = json!(result),
        objects = objects,
    )
}

/// Returns the converted objects as JSON with commas between them, or the message of a failure.
fn convert_all(objects: Vec<ObjectText>, api_version: &str) -> Result<String, String> {
    let mut converted = String::new();
    for object in objects {
        if !converted.is_empty() {
            converted.push(',');
        }
        converted += &convert_one(&object, api_version)?;
        if converted.len() > MAX_REPLY_BYTES {
            return Err("the objects convert to more than 64 MiB; list fewer at a time".to_owned());
        }
    }
    Ok(converted)
}

/// Returns one converted object as JSON, or the message of a failure.
fn convert_one(text: &ObjectText, api_version: &str) -> Result<String, String> {
    let json = serde_json::from_str(&text.0).map_err(|error| error.to_string())?;
    let object = decode_object(&json)?;
    let converted = convert_to(object, api_version).map_err(|error| error.to_string())?;

    // An API server would write a copy that lacks fields back over the whole object.
    let lacks_fields =
        converted.warnings.iter().any(|warning| warning.kind() == WarningKind::NotKept);
    if lacks_fields
        && let Some(kind) =
            Kind::of(converted.object.api_version(), converted.object.kind()).map(KindInfo::of)
        && api_version != kind.stored_api_version()
    {
        let name = converted.object.metadata().name.as_deref().unwrap_or_default();
        return Err(format!(
            "{} has no room in its annotations for the fields that {api_version} lacks; \
             use {}, or shorten its annotations",
            quote(name),
            kind.stored_version,
        ));
    }
    serde_json::to_string(&converted.object).map_err(|error| error.to_string())
}
