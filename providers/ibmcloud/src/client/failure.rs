//! What a refusal means, in whichever of IBM's forms it comes.

use std::time::Duration;

use machine_api_provider::{Error, ErrorKind, now};
use machine_api_types::k8s_openapi::jiff::fmt::rfc2822;
use machine_api_types::text::shortened;
use serde_json::Value;

use super::http::Reply;
use super::storage::text_in;

const MAX_RETRY_AFTER: Duration = Duration::from_secs(3600);

/// A failed call. Some statuses are an answer: 404 to a deletion says that it is done.
pub(crate) struct Failure {
    pub(crate) status: Option<u16>,
    pub(crate) error: Error,
}

impl Failure {
    /// Whether a creation may have failed because the name is taken. IBM's codes for that differ.
    pub(crate) fn may_be_duplicate(&self) -> bool {
        matches!(self.status, Some(400 | 409))
    }
}

#[doc(hidden)]
impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.error
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { status: None, error }
    }
}

/// `None` where the resource is not there.
pub(crate) fn unless_missing<T>(result: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match result {
        Err(Failure { status: Some(404), .. }) => Ok(None),
        other => other.map(Some),
    }
}

pub(crate) fn is_about_capacity(code: &str) -> bool {
    // `invalid_capacity` and the like are about a volume's size.
    ["quota", "over_limit", "insufficient", "start_capacity", "reservation_capacity"]
        .iter()
        .any(|sign| code.contains(sign))
}

/// `secrets` are what the request held, which a reply may repeat.
pub(super) fn refusal(operation: &str, reply: &Reply, secrets: &[&str]) -> Failure {
    let json: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    let find = |pointers: &[&str], element: &str| {
        let in_json = pointers.iter().find_map(|pointer| match json.pointer(pointer)? {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        });
        let hide = |text: String, secret: &&str| text.replace(secret, "<hidden>");
        let text = in_json.or_else(|| text_in(&reply.body, element))?;
        Some(shortened(&secrets.iter().filter(|secret| !secret.is_empty()).fold(text, hide)))
    };
    let code = find(&["/errors/0/code", "/errorCode", "/error_code", "/code"], "Code");
    let message = find(&["/errors/0/message", "/errorMessage", "/message"], "Message");
    let trace = find(&["/trace", "/context/requestId", "/transaction_id"], "RequestId")
        .or_else(|| reply.header("x-request-id").map(shortened));

    let status = reply.status;
    let (kind, advice) = match status {
        429 => (ErrorKind::Throttled, "call less often"),
        _ if code.as_deref().is_some_and(is_about_capacity) => {
            (ErrorKind::Capacity, "free some resources, or ask IBM for a higher quota")
        }
        401 => (ErrorKind::Unauthorized, "check the API key"),
        403 => (ErrorKind::Unauthorized, "give the API key's owner access to that service"),
        408 | 409 | 412 | 500.. => (ErrorKind::Transient, "try again"),
        300..=399 => (ErrorKind::Configuration, "check the service's endpoint"),
        _ => (ErrorKind::Configuration, "check the spec, and what it names"),
    };
    let said = message.map(|message| format!(": {message}")).unwrap_or_default();
    let error =
        Error::new(kind, format!("{operation} failed with status {status}{said}; {advice}"));
    let error = code.iter().fold(error, |error, code| error.with_code(code));
    let error = trace.iter().fold(error, |error, trace| error.with_request_id(trace));
    let pause = reply.header("retry-after").and_then(retry_after);
    Failure { status: Some(status), error: pause.into_iter().fold(error, Error::with_retry_after) }
}

/// Seconds, or a date.
fn retry_after(header: &str) -> Option<Duration> {
    let seconds = header.trim().parse().ok().or_else(|| {
        let then = rfc2822::DateTimeParser::new().parse_timestamp(header).ok()?;
        Some(u64::try_from(then.as_second() - now().0.as_second()).unwrap_or_default())
    })?;
    Some(Duration::from_secs(seconds).min(MAX_RETRY_AFTER))
}

pub(super) fn unreadable(operation: &str, why: &str) -> Error {
    let message =
        format!("the reply to {operation} {why}; check the service's endpoint, and try again");
    Error::new(ErrorKind::Transient, message)
}
