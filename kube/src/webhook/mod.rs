//! Admission and conversion, as functions from a request's body to a reply's.

mod admission;
mod conversion;
mod registration;

use machine_api_support::text::quote;
use machine_api_types::Object;
use machine_api_validation::Context;
pub use registration::WebhookAddress;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) const CONVERT_PATH: &str = "/convert";
/// Of an object that is admitted. A Machine has a few hundred.
const MAX_OBJECT_VALUES: usize = 100_000;
/// Of what is parsed at once. An update holds its object twice, and a stored one has grown.
const MAX_PARSED_VALUES: usize = 4 * MAX_OBJECT_VALUES;

/// The three webhooks of one cluster, for any HTTP server. Each method takes the body of a `POST`,
/// and returns JSON to send with the status 200.
#[derive(Clone, Debug, Default)]
pub struct Webhook {
    context: Context,
}

/// A body that is no review, to be answered with the status 400.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadReview {
    /// It is larger than [`Webhook::MAX_BODY_BYTES`].
    #[error("the body is larger than 32 MiB; ask for fewer objects at a time")]
    TooLarge,
    /// It has more keys and values, or deeper nesting, than any object of ours.
    #[error("an object has more than 100,000 keys and values, or is nested over 120 deep; trim it")]
    TooComplex,
    /// It is not JSON, or not the review that this webhook takes.
    #[error("the body is no {expected} of v1 with a request; check the webhook's path")]
    #[non_exhaustive]
    Malformed {
        /// The kind of review that it takes.
        expected: &'static str,
    },
}

impl Webhook {
    /// Where [`WebhookAddress`] registers [`mutate`](Self::mutate).
    pub const MUTATE_PATH: &str = "/mutate";
    /// Where it registers [`validate`](Self::validate).
    pub const VALIDATE_PATH: &str = "/validate";
    /// Where a CRD expects [`convert`](Self::convert).
    pub const CONVERT_PATH: &str = CONVERT_PATH;
    /// Read no more of a body than this. An API server may convert a whole list in one request.
    pub const MAX_BODY_BYTES: usize = 32 << 20;

    /// Webhooks that default and validate by `context`.
    pub fn new(context: Context) -> Self {
        Self { context }
    }

    /// Answers an AdmissionReview with the JSON patch that fills in the defaults, if any are
    /// missing. It refuses nothing.
    ///
    /// # Errors
    ///
    /// When the body is no such review.
    pub fn mutate(&self, body: &[u8]) -> Result<Vec<u8>, BadReview> {
        admission::Review::parse(within_size(body)?, &self.context)
            .map(|review| bytes(&review.mutate()))
    }

    /// Answers an AdmissionReview with a cause for each error, and with the warnings. An update that
    /// only removes finalizers is always allowed, and so is a kind that we do not type.
    ///
    /// # Errors
    ///
    /// When the body is no such review.
    pub fn validate(&self, body: &[u8]) -> Result<Vec<u8>, BadReview> {
        admission::Review::parse(within_size(body)?, &self.context)
            .map(|review| bytes(&review.validate()))
    }

    /// Answers a ConversionReview. It converts objects that are not valid too.
    ///
    /// # Errors
    ///
    /// When the body is no such review.
    pub fn convert(&self, body: &[u8]) -> Result<Vec<u8>, BadReview> {
        conversion::answer(within_size(body)?)
    }
}

fn within_size(body: &[u8]) -> Result<&[u8], BadReview> {
    if body.len() > Webhook::MAX_BODY_BYTES { Err(BadReview::TooLarge) } else { Ok(body) }
}

fn parse<T: DeserializeOwned>(json: &[u8], expected: &'static str) -> Result<T, BadReview> {
    serde_json::from_slice(json).map_err(|error| {
        let is_too_deep = error.to_string().starts_with("recursion limit");
        if is_too_deep { BadReview::TooComplex } else { BadReview::Malformed { expected } }
    })
}

/// Our replies have only text for keys, so they always encode.
fn bytes(review: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(review).unwrap_or_default()
}

/// The error says which type it is that we do not have.
fn decode(object: &Value) -> Result<Object, String> {
    let [version, kind] =
        ["apiVersion", "kind"].map(|key| object[key].as_str().unwrap_or_default());
    Object::from_json(object)
        .ok_or_else(|| format!("{} of {} is not known here", quote(kind), quote(version)))
}

/// For manifests of our own making, whose form the tests pin.
pub(crate) fn typed<T: DeserializeOwned + Default>(manifest: Value) -> T {
    serde_json::from_value(manifest).unwrap_or_default()
}
