//! The conversion webhook.
//!
//! A review may hold a whole list, so only one object at a time is more than text.

use kube::core::Status;
use machine_api_support::json::{count_json_values, most_json_values_at};
use machine_api_support::text::quote;
use machine_api_types::Kind;
use machine_api_types::conversion::{WarningKind, convert_to};
use machine_api_types::internal::KindInfo;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{BadReview, MAX_PARSED_VALUES, decode, parse};

const KIND: &str = "ConversionReview";
/// Inside the review, its request and the list.
const DEPTH_OF_OBJECTS: usize = 3;
/// More than 32 MiB of real objects have. It bounds their number.
const MAX_VALUES_IN_ALL: usize = 8_000_000;
/// Objects grow in a conversion, by their annotation and by the copies of their networks.
const MAX_REPLY_BYTES: usize = 2 * super::Webhook::MAX_BODY_BYTES;

#[derive(Deserialize)]
struct Review {
    request: Request,
}

#[derive(Deserialize)]
struct Request {
    uid: String,
    #[serde(rename = "desiredAPIVersion")]
    desired_api_version: String,
    objects: Vec<ObjectText>,
}

/// serde_json's `RawValue` would do, but its feature changes how the whole program reads JSON.
#[derive(Deserialize)]
#[serde(from = "Map<String, Value>")]
struct ObjectText(Box<str>);

impl From<Map<String, Value>> for ObjectText {
    fn from(object: Map<String, Value>) -> Self {
        Self(Value::from(object).to_string().as_str().into())
    }
}

pub(super) fn answer(body: &[u8]) -> Result<Vec<u8>, BadReview> {
    if most_json_values_at(DEPTH_OF_OBJECTS, body) > MAX_PARSED_VALUES
        || count_json_values(body) > MAX_VALUES_IN_ALL
    {
        return Err(BadReview::TooComplex);
    }
    let Review { request } = parse(body, KIND)?;
    let objects = request.objects.into_iter();
    let (result, objects) = match convert_all(objects, &request.desired_api_version) {
        Ok(objects) => (Status::success(), objects),
        Err(why) => (Status::failure(&why, "BadRequest"), String::new()),
    };
    let (uid, result) = (json!(request.uid), json!(result));
    let review = format!(
        r#"{{"apiVersion":"apiextensions.k8s.io/v1","kind":"{KIND}","response":{{"uid":{uid},"result":{result},"convertedObjects":[{objects}]}}}}"#
    );
    Ok(review.into_bytes())
}

/// Returns the converted objects, with commas between them.
fn convert_all(
    objects: impl Iterator<Item = ObjectText>,
    api_version: &str,
) -> Result<String, String> {
    let mut all = String::new();
    for object in objects {
        if !all.is_empty() {
            all.push(',');
        }
        all += &convert(&object, api_version)?;
        if all.len() > MAX_REPLY_BYTES {
            return Err("the objects convert to more than 64 MiB; list fewer at a time".to_owned());
        }
    }
    Ok(all)
}

fn convert(object: &ObjectText, api_version: &str) -> Result<String, String> {
    let object = serde_json::from_str(&object.0).map_err(|error| error.to_string())?;
    let converted = convert_to(decode(&object)?, api_version).map_err(|error| error.to_string())?;
    // An API server would write such a copy back over the whole object.
    if converted.warnings.iter().any(|warning| warning.kind() == WarningKind::NotKept)
        && let Some(kind) = Kind::named(converted.object.kind()).map(KindInfo::of)
        && api_version != kind.stored_api_version()
    {
        let name = converted.object.metadata().name.as_deref().unwrap_or_default();
        return Err(format!(
            "{} has no room in its annotations for the fields that {api_version} lacks; use {}, or \
             shorten its annotations",
            quote(name),
            kind.stored_version
        ));
    }
    serde_json::to_string(&converted.object).map_err(|error| error.to_string())
}
