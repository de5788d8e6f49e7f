//! Takes secrets out of a refusal, which may repeat the request's headers or body.

use bytes::Bytes;
use http::{HeaderValue, Response};
use serde_json::Value;

const HIDDEN: &str = "<hidden>";
const LEFT_OUT: &str = "the cloud's message repeats a secret, and is left out";
const REQUEST_ID: &str = "x-openstack-request-id";
/// A longer refusal is known by its status alone.
const MAX_REFUSAL_BYTES: usize = 1 << 20;
const SHORTEST_TELLING_PART: usize = 4;

/// Hides `secrets` in all that an error shows of this reply. A success stays as it is.
pub(super) fn hide_in_refusal(mut reply: Response<Bytes>, secrets: &[&str]) -> Response<Bytes> {
    if reply.status().is_success() {
        return reply;
    }
    let mut body = Value::Null;
    if reply.body().len() <= MAX_REFUSAL_BYTES {
        body = serde_json::from_slice(reply.body()).unwrap_or_default();
    }
    hide_in_json(&mut body, secrets);
    *reply.body_mut() = body.to_string().into();

    let request_id = reply.headers().get(REQUEST_ID).map(HeaderValue::to_str);
    if let Some(Ok(id)) = request_id
        && hide(id, secrets) != id
    {
        reply.headers_mut().remove(REQUEST_ID);
    }
    reply
}

fn hide_in_json(value: &mut Value, secrets: &[&str]) {
    match value {
        Value::String(text) => *text = hide(text, secrets),
        Value::Object(entries) => {
            for value in entries.values_mut() {
                hide_in_json(value, secrets);
            }
        }
        // No error shows what is in a list.
        _ => {}
    }
}

fn hide(text: &str, secrets: &[&str]) -> String {
    let mut text = text.to_owned();
    for secret in secrets {
        if secret.is_empty() {
            continue;
        }
        let rest = text.split(secret);
        if rest.clone().any(|piece| has_escaped(piece, secret)) {
            return LEFT_OUT.to_owned();
        }
        text = rest.collect::<Vec<_>>().join(HIDDEN);
    }
    text
}

/// JSON, Python, HTML and URLs each escape in their own way, but all keep letters and digits.
fn has_escaped(text: &str, secret: &str) -> bool {
    let parts = secret.split(|letter: char| !letter.is_ascii_alphanumeric());
    let longest = parts.max_by_key(|part| part.len()).unwrap_or_default();
    if longest.len() >= SHORTEST_TELLING_PART {
        return text.contains(longest);
    }
    // Too little of it is sure to stay as it is, so any escape could be part of it.
    longest != secret && text.contains(['\\', '%', '&'])
}
