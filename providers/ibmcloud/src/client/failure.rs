//! What a refusal means, in whichever of IBM's forms it comes.

use std::time::Duration;

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::time::now;
use machine_api_types::k8s_openapi::jiff::fmt::rfc2822;
use serde_json::Value;

use super::http::Reply;
use super::secrets::safe_to_show;
use super::storage::text_in;

const MAX_RETRY_AFTER: Duration = Duration::from_secs(3600);
/// A longer body is no error of IBM's, and would take many times its size to parse.
const MAX_ERROR_BYTES: usize = 1 << 20;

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

/// `None` where the resource is not there. A service instance that was just deleted gives 410.
pub(crate) fn unless_missing<T>(result: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match result {
        Err(Failure { status: Some(404 | 410), .. }) => Ok(None),
        other => other.map(Some),
    }
}

fn is_about_quota(code: &str) -> bool {
    code.contains("quota") || code.contains("over_limit")
}

pub(crate) fn is_about_capacity(code: &str) -> bool {
    // `invalid_capacity` and the like are about a volume's size.
    let signs = ["insufficient", "start_capacity", "reservation_capacity"];
    is_about_quota(code) || signs.iter().any(|sign| code.contains(sign))
}

/// Returns the class of a refusal, and what to do about it.
fn classify(status: u16, code: &str) -> (ErrorKind, &'static str) {
    // A code such as `insufficient_permissions` must not be taken for a lack of capacity.
    let is_forbidden = code.contains("permission") || (status == 403 && !is_about_quota(code));
    match status {
        429 => (ErrorKind::Throttled, "call less often"),
        401 => (ErrorKind::Unauthorized, "check the API key"),
        _ if is_forbidden => {
            (ErrorKind::Unauthorized, "give the API key's owner access to that service")
        }
        _ if is_about_capacity(code) => {
            (ErrorKind::Capacity, "free some resources, or ask IBM for a higher quota")
        }
        408 | 409 | 412 | 500.. => (ErrorKind::Transient, "try again"),
        300..=399 => (ErrorKind::Configuration, "check the service's endpoint"),
        _ => (ErrorKind::Configuration, "check the spec, and what it names"),
    }
}

pub(super) fn refusal(operation: &str, reply: &Reply) -> Failure {
    let body = if reply.body.len() <= MAX_ERROR_BYTES { &reply.body[..] } else { &[] };
    let json: Value = serde_json::from_slice(body).unwrap_or_default();
    let find = |pointers: &[&str], element: &str| {
        let in_json = pointers.iter().find_map(|pointer| match json.pointer(pointer)? {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        });
        let text = in_json.or_else(|| text_in(body, element))?;
        Some(safe_to_show(&text, &reply.secrets))
    };
    let code = find(&["/errors/0/code", "/errorCode", "/error_code", "/code"], "Code");
    let message = find(&["/errors/0/message", "/errorMessage", "/message"], "Message");
    let trace = find(&["/trace", "/context/requestId", "/transaction_id"], "RequestId")
        .or_else(|| Some(safe_to_show(reply.header("x-request-id")?, &reply.secrets)));

    let status = reply.status;
    let (kind, advice) = classify(status, code.as_deref().unwrap_or_default());
    let said = message.map(|message| format!(": {message}")).unwrap_or_default();
    let mut error =
        Error::new(kind, format!("{operation} failed with status {status}{said}; {advice}"));
    if let Some(code) = &code {
        error = error.with_code(code);
    }
    if let Some(trace) = &trace {
        error = error.with_request_id(trace);
    }
    if let Some(pause) = reply.header("retry-after").and_then(retry_after) {
        error = error.with_retry_after(pause);
    }
    Failure { status: Some(status), error }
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
