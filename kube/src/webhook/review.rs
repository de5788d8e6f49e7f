//! Parses the reviews that an API server sends, for both admission and conversion.

use machine_api_support::text::quote;
use machine_api_types::Object;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The most keys and values that an admitted object may have. A Machine has a few hundred.
pub(super) const MAX_OBJECT_VALUES: usize = 100_000;

/// The most keys and values that are parsed at once.
///
/// It is higher because an update holds its object twice, and a stored object has grown since it
/// was admitted.
pub(super) const MAX_PARSED_VALUES: usize = 4 * MAX_OBJECT_VALUES;

/// Says why a request's body could not be handled. Answer such a request with the status 400.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadReview {
    /// The body is larger than [`Webhook::MAX_BODY_BYTES`](crate::Webhook::MAX_BODY_BYTES).
    #[error("the body is larger than 32 MiB; ask for fewer objects at a time")]
    TooLarge,
    /// The body has more keys and values, or deeper nesting, than any object of ours.
    #[error("an object has more than 100,000 keys and values, or is nested over 120 deep; trim it")]
    TooComplex,
    /// The body is not JSON, or not the kind of review that this webhook takes.
    #[error("the body is no {expected} of v1 with a request; check the webhook's path")]
    #[non_exhaustive]
    Malformed {
        /// The kind of review that the webhook takes.
        expected: &'static str,
    },
}

/// Parses a body that should be a review of the kind `expected`.
///
/// The parser's error is not kept, since it may quote the body, which can hold secrets.
pub(super) fn parse_review<T: DeserializeOwned>(
    body: &[u8],
    expected: &'static str,
) -> Result<T, BadReview> {
    serde_json::from_slice(body).map_err(|error| {
        // serde_json tells this case from other syntax errors only by its message.
        let is_too_deep = error.to_string().starts_with("recursion limit");
        if is_too_deep { BadReview::TooComplex } else { BadReview::Malformed { expected } }
    })
}

/// Decodes an object by its `apiVersion` and `kind`, or says that we have no type for those.
pub(super) fn decode_object(json: &Value) -> Result<Object, String> {
    Object::from_json(json).ok_or_else(|| {
        let kind = json["kind"].as_str().unwrap_or_default();
        let api_version = json["apiVersion"].as_str().unwrap_or_default();
        format!("{} of {} is not known here", quote(kind), quote(api_version))
    })
}
