//! Removes secrets from an error reply, which may repeat the request's headers or body.

use bytes::Bytes;
use http::{HeaderValue, Response};
use serde_json::Value;

const PLACEHOLDER: &str = "<hidden>";
const MESSAGE_LEFT_OUT: &str = "the cloud's message repeats a secret, and is left out";

/// The header with the ID under which the cloud has logged a request.
pub(super) const REQUEST_ID_HEADER: &str = "x-openstack-request-id";

/// The size above which an error's body is dropped, so that only its status is reported.
const MAX_ERROR_BODY_BYTES: usize = 1 << 20;

/// The length from which a run of letters and digits is enough to recognise a secret by.
const MIN_FRAGMENT_LENGTH: usize = 4;

/// Removes `secrets` from every part of this reply that an error can show. A successful reply is
/// returned unchanged.
pub(super) fn redact_error_reply(mut reply: Response<Bytes>, secrets: &[&str]) -> Response<Bytes> {
    if reply.status().is_success() {
        return reply;
    }
    let mut body = Value::Null;
    if reply.body().len() <= MAX_ERROR_BODY_BYTES {
        // A body that is not JSON is dropped too.
        body = serde_json::from_slice(reply.body()).unwrap_or(Value::Null);
    }
    redact_json(&mut body, secrets);
    *reply.body_mut() = body.to_string().into();

    let request_id = reply.headers().get(REQUEST_ID_HEADER).map(HeaderValue::to_str);
    if let Some(Ok(id)) = request_id
        && redact(id, secrets) != id
    {
        reply.headers_mut().remove(REQUEST_ID_HEADER);
    }
    reply
}

fn redact_json(value: &mut Value, secrets: &[&str]) {
    match value {
        Value::String(text) => *text = redact(text, secrets),
        Value::Object(entries) => {
            for value in entries.values_mut() {
                redact_json(value, secrets);
            }
        }
        // No error shows what is in a list.
        _ => {}
    }
}

/// Replaces each secret in a text. If the text may also have one in an escaped form, which cannot
/// be replaced, the whole text is left out.
fn redact(text: &str, secrets: &[&str]) -> String {
    let mut text = text.to_owned();
    for secret in secrets {
        if secret.is_empty() {
            continue;
        }
        let pieces: Vec<_> = text.split(secret).collect();
        if pieces.iter().any(|piece| may_contain_escaped(piece, secret)) {
            return MESSAGE_LEFT_OUT.to_owned();
        }
        text = pieces.join(PLACEHOLDER);
    }
    text
}

/// Returns whether a text may have the secret in an escaped form.
///
/// JSON, Python, HTML and URLs each escape in their own way, but all keep letters and digits. So
/// this looks for the secret's longest run of those.
fn may_contain_escaped(text: &str, secret: &str) -> bool {
    let parts = secret.split(|letter: char| !letter.is_ascii_alphanumeric());
    let longest = parts.max_by_key(|part| part.len()).unwrap_or_default();
    if longest.len() >= MIN_FRAGMENT_LENGTH {
        return text.contains(longest);
    }
    // That run is too short to go by, so any escape in the text could be part of the secret.
    longest != secret && text.contains(['\\', '%', '&'])
}
