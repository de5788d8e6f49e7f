//! Turns a reply with an error status into an [`Error`]. Each of IBM's services has its own form.

use std::time::Duration;

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::time::now;
use machine_api_types::k8s_openapi::jiff::fmt::rfc2822;
use serde_json::Value;

use super::reply::Reply;
use super::secrets::redact;
use super::xml::element_text;

const MAX_RETRY_AFTER: Duration = Duration::from_secs(3600);
/// The longest body that we parse. A longer one is no error of IBM's, and parsing it would take
/// many times its size in memory.
const MAX_ERROR_BYTES: usize = 1 << 20;

/// Holds the error of a failed call, with its HTTP status.
///
/// Callers need the status, since some are an answer: 404 to a deletion says that it is done.
pub(crate) struct Failure {
    /// The status, or `None` if the call failed in another way than by a refusal.
    pub(crate) status: Option<u16>,
    pub(crate) error: Error,
}

impl Failure {
    /// Returns the error, for a caller that has no use for the status.
    pub(crate) fn into_error(self) -> Error {
        self.error
    }

    /// Returns whether the status is 409 Conflict.
    pub(crate) fn is_conflict(&self) -> bool {
        self.status == Some(409)
    }

    /// Returns whether a creation may have failed because its name is taken. IBM's services give
    /// different codes for that, so only the status is used.
    pub(crate) fn may_be_duplicate(&self) -> bool {
        matches!(self.status, Some(400 | 409))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { status: None, error }
    }
}

/// Turns the failure for a resource that does not exist into `None`.
pub(crate) fn ignore_not_found<T>(result: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match result {
        Ok(value) => Ok(Some(value)),
        // A service instance that was just deleted gives 410.
        Err(Failure { status: Some(404 | 410), .. }) => Ok(None),
        Err(failure) => Err(failure),
    }
}

fn is_quota_code(code: &str) -> bool {
    code.contains("quota") || code.contains("over_limit")
}

/// Returns whether one of IBM's error codes says that a quota or the cloud's capacity is used up.
pub(crate) fn is_capacity_code(code: &str) -> bool {
    // The word `capacity` is not enough: `invalid_capacity` is about a volume's size.
    let words = ["insufficient", "start_capacity", "reservation_capacity"];
    is_quota_code(code) || words.iter().any(|word| code.contains(word))
}

/// Says what kind of error a refusal is, and what the user can do about it.
struct Diagnosis {
    kind: ErrorKind,
    advice: &'static str,
}

fn diagnose(status: u16, code: &str) -> Diagnosis {
    // A code such as `insufficient_permissions` must not be taken for a lack of capacity.
    let is_forbidden = code.contains("permission") || (status == 403 && !is_quota_code(code));
    let (kind, advice) = match status {
        429 => (ErrorKind::Throttled, "call less often"),
        401 => (ErrorKind::Unauthorized, "check the API key"),
        _ if is_forbidden => {
            (ErrorKind::Unauthorized, "give the API key's owner access to that service")
        }
        _ if is_capacity_code(code) => {
            (ErrorKind::Capacity, "free some resources, or ask IBM for a higher quota")
        }
        408 | 409 | 412 | 500.. => (ErrorKind::Transient, "try again"),
        300..=399 => (ErrorKind::Configuration, "check the service's endpoint"),
        _ => (ErrorKind::Configuration, "check the spec, and what it names"),
    };
    Diagnosis { kind, advice }
}

/// Holds what a refusal says, with any secrets removed.
struct ErrorDetails {
    code: Option<String>,
    message: Option<String>,
    request_id: Option<String>,
}

impl ErrorDetails {
    fn read(reply: &Reply) -> Self {
        let body = if reply.body.len() <= MAX_ERROR_BYTES { reply.body.as_slice() } else { &[] };
        // Object Storage answers in XML, and a proxy in anything.
        let json: Value = serde_json::from_slice(body).unwrap_or(Value::Null);
        let find = |json_pointers: &[&str], xml_element: &str| {
            let text =
                json_text(&json, json_pointers).or_else(|| element_text(body, xml_element))?;
            Some(redact(&text, &reply.secrets))
        };
        let code = find(&["/errors/0/code", "/errorCode", "/error_code", "/code"], "Code");
        let message = find(&["/errors/0/message", "/errorMessage", "/message"], "Message");
        let mut request_id =
            find(&["/trace", "/context/requestId", "/transaction_id"], "RequestId");
        if request_id.is_none() {
            request_id = reply.header("x-request-id").map(|id| redact(id, &reply.secrets));
        }
        Self { code, message, request_id }
    }
}

/// Returns the first string or number that one of `pointers` leads to.
fn json_text(json: &Value, pointers: &[&str]) -> Option<String> {
    pointers.iter().find_map(|pointer| match json.pointer(pointer)? {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    })
}

impl Failure {
    /// Returns the failure for a reply with an error status.
    pub(super) fn from_reply(operation: &str, reply: &Reply) -> Self {
        let status = reply.status;
        let details = ErrorDetails::read(reply);
        let Diagnosis { kind, advice } = diagnose(status, details.code.as_deref().unwrap_or(""));
        let message = match &details.message {
            Some(reason) => format!("{operation} failed with status {status}: {reason}; {advice}"),
            None => format!("{operation} failed with status {status}; {advice}"),
        };
        let mut error = Error::new(kind, message);
        if let Some(code) = &details.code {
            error = error.with_code(code);
        }
        if let Some(request_id) = &details.request_id {
            error = error.with_request_id(request_id);
        }
        if let Some(pause) = reply.header("retry-after").and_then(parse_retry_after) {
            error = error.with_retry_after(pause);
        }
        Self { status: Some(status), error }
    }
}

/// Parses a `Retry-After` header, which has either a number of seconds or a date.
fn parse_retry_after(header: &str) -> Option<Duration> {
    let seconds = match header.trim().parse() {
        Ok(seconds) => seconds,
        Err(_) => {
            let date = rfc2822::DateTimeParser::new().parse_timestamp(header).ok()?;
            // A date in the past means now.
            u64::try_from(date.as_second() - now().0.as_second()).unwrap_or(0)
        }
    };
    Some(Duration::from_secs(seconds).min(MAX_RETRY_AFTER))
}
