//! The conversion webhook.
//!
//! A review may hold a whole list, so only one object at a time is more than text.

use kube::core::Status;
use machine_api_types::conversion::convert_to;
use machine_api_types::text::{count_json_values, most_json_values_at};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{BadReview, MAX_PARSED_VALUES, decode, parse};

const KIND: &str = "ConversionReview";
/// Inside the review, its request and the list.
const DEPTH_OF_OBJECTS: usize = 3;
/// More than 32 MiB of real objects have. It bounds their number.
const MAX_VALUES_IN_ALL: usize = 8_000_000;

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
    let converted: Result<Vec<_>, _> =
        objects.map(|object| convert(&object, &request.desired_api_version)).collect();
    let (result, objects) = match converted {
        Ok(objects) => (Status::success(), objects.join(",")),
        Err(why) => (Status::failure(&why, "BadRequest"), String::new()),
    };
    let (uid, result) = (json!(request.uid), json!(result));
    let review = format!(
        r#"{{"apiVersion":"apiextensions.k8s.io/v1","kind":"{KIND}","response":{{"uid":{uid},"result":{result},"convertedObjects":[{objects}]}}}}"#
    );
    Ok(review.into_bytes())
}

fn convert(object: &ObjectText, api_version: &str) -> Result<String, String> {
    let object = serde_json::from_str(&object.0).map_err(|error| error.to_string())?;
    let converted = convert_to(decode(&object)?, api_version).map_err(|error| error.to_string())?;
    serde_json::to_string(&converted.object).map_err(|error| error.to_string())
}
