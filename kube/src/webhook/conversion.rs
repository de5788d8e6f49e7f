//! The conversion webhook.
//!
//! A review may hold a whole list, so each object stays text until its turn.

use kube::core::Status;
use machine_api_types::conversion::convert_to;
use machine_api_types::text::count_json_values;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::{BadReview, decode, parse_object};

const KIND: &str = "ConversionReview";
const API_VERSION: &str = "apiextensions.k8s.io/v1";
/// More than 32 MiB of real objects have. It bounds the list of their places.
const MAX_VALUES_IN_ALL: usize = 8_000_000;

#[derive(Deserialize)]
struct Review<'a> {
    #[serde(borrow)]
    request: Request<'a>,
}

#[derive(Deserialize)]
struct Request<'a> {
    uid: String,
    #[serde(rename = "desiredAPIVersion")]
    desired_api_version: String,
    #[serde(borrow)]
    objects: Vec<&'a RawValue>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Answer {
    api_version: &'static str,
    kind: &'static str,
    response: Response,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Response {
    uid: String,
    result: Status,
    converted_objects: Vec<Box<RawValue>>,
}

pub(super) fn answer(body: &[u8]) -> Result<Answer, BadReview> {
    if count_json_values(body) > MAX_VALUES_IN_ALL {
        return Err(BadReview::TooComplex);
    }
    let Review { request } =
        serde_json::from_slice(body).map_err(|_| BadReview::Malformed { expected: KIND })?;
    let objects = request.objects.into_iter();
    let converted = objects.map(|object| convert(object, &request.desired_api_version)).collect();
    let (result, converted_objects) = match converted {
        Ok(objects) => (Status::success(), objects),
        Err::<_, String>(why) => (Status::failure(&why, "BadRequest"), Vec::new()),
    };
    let response = Response { uid: request.uid, result, converted_objects };
    Ok(Answer { api_version: API_VERSION, kind: KIND, response })
}

fn convert(object: &RawValue, api_version: &str) -> Result<Box<RawValue>, String> {
    let object = parse_object(object.get().as_bytes(), KIND).map_err(|error| error.to_string())?;
    let converted = convert_to(decode(&object)?, api_version).map_err(|error| error.to_string())?;
    to_raw_value(&converted.object).map_err(|error| error.to_string())
}
