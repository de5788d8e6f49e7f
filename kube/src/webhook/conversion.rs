//! The conversion webhook.

use kube::core::Status;
use kube::core::conversion::{ConversionRequest, ConversionResponse, ConversionReview};
use machine_api_types::conversion::convert_to;
use serde_json::{Value, json};

use super::{BadReview, decode, parse};

const KIND: &str = "ConversionReview";

pub(super) fn answer(body: &[u8]) -> Result<ConversionReview, BadReview> {
    let review = parse(body, KIND)?;
    let mut request = ConversionRequest::from_review(review)
        .map_err(|_| BadReview::Malformed { expected: KIND })?;
    let objects = std::mem::take(&mut request.objects).into_iter();
    let converted: Result<_, _> =
        objects.map(|object| convert(&object, &request.desired_api_version)).collect();
    let response = ConversionResponse::for_request(request);
    let response = match converted {
        Ok(objects) => response.success(objects),
        Err(why) => response.failure(Status::failure(&why, "BadRequest")),
    };
    Ok(response.into_review())
}

fn convert(object: &Value, api_version: &str) -> Result<Value, String> {
    let converted = convert_to(decode(object)?, api_version).map_err(|error| error.to_string())?;
    Ok(json!(converted.object))
}
