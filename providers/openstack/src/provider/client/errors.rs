//! Builds the error for a call that was refused, got no reply, or got a malformed one.
//!
//! This is where it is decided which failures are worth retrying.

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::errors::root_cause;
use machine_api_support::text::shortened;
use machine_api_support::tls::HandshakeFailure;
use openstack_sdk_core::catalog::ServiceEndpoint;
use serde_json::Value;

use crate::call::Call;
use crate::json::text;

/// The types of Neutron's conflicts that a retry does not resolve.
const PERMANENT_CONFLICTS: [&str; 6] = [
    "AddressPairAndPortSecurityRequired",
    "FloatingIPPortAlreadyAssociated",
    "IpAddressAlreadyAllocated",
    "IpAddressInUse",
    "MacAddressInUse",
    "PortSecurityPortHasSecurityGroup",
];

/// Returns the kind of error that an HTTP status usually means.
pub(super) fn kind_of_status(status: u16) -> ErrorKind {
    match status {
        401 | 403 => ErrorKind::Unauthorized,
        408 | 409 => ErrorKind::Transient,
        413 => ErrorKind::Capacity,
        429 => ErrorKind::Throttled,
        400..500 => ErrorKind::Configuration,
        _ => ErrorKind::Transient,
    }
}

/// Returns the error for a call that the cloud answered with a failure status.
pub(super) fn refused(call: &Call, status: u16, body: &Value, request_id: Option<&str>) -> Error {
    let details = error_details(body);
    let message = text(details, "message");
    let error_type = text(details, "type");

    let kind = kind_of_refusal(status, error_type, message);
    let cause = if message.is_empty() {
        format!("status {status}")
    } else {
        shortened(&without_user_data(message, call))
    };
    let code = if error_type.is_empty() { status.to_string() } else { error_type.to_owned() };
    let mut error = Error::new(kind, format!("{} failed: {cause}", call.name())).with_code(&code);
    if let Some(request_id) = request_id {
        error = error.with_request_id(request_id);
    }
    error
}

/// Returns the object that has the error's `message`, or null.
///
/// Neutron, Nova and Cinder each wrap that object in a key of their own. Glance does not wrap it.
fn error_details(body: &Value) -> &Value {
    let has_message = |value: &Value| value["message"].is_string();
    if let Value::Object(entries) = body
        && let Some(wrapped) = entries.values().find(|value| has_message(value))
    {
        return wrapped;
    }
    if has_message(body) { body } else { &Value::Null }
}

fn kind_of_refusal(status: u16, error_type: &str, message: &str) -> ErrorKind {
    match error_type {
        "OverQuota" | "IpAddressGenerationFailure" => ErrorKind::Capacity,
        _ if PERMANENT_CONFLICTS.contains(&error_type) => ErrorKind::Configuration,
        _ if status == 403 && message.starts_with("Quota exceeded") => ErrorKind::Capacity,
        _ if status == 409 && message.contains("is locked") => ErrorKind::Configuration,
        _ => kind_of_status(status),
    }
}

/// Removes the call's user data from a message of the cloud's, which may quote the request.
fn without_user_data(message: &str, call: &Call) -> String {
    let user_data = text(&call.body_or_null()["server"], "user_data");
    if user_data.is_empty() {
        return message.to_owned();
    }
    message.replace(user_data, "<user data>")
}

/// Returns the error for a request that got no reply. `endpoint` is where it went, unless that was
/// Keystone.
pub(super) fn no_reply(
    operation: &str,
    endpoint: Option<&ServiceEndpoint>,
    source: impl std::error::Error + Send + Sync + 'static,
) -> Error {
    let (kind, advice) = match HandshakeFailure::of(&source) {
        Some(HandshakeFailure::Untrusted) => {
            let advice = "if the cloud has a CA of its own, give that as `cacert`";
            (ErrorKind::Configuration, Some(advice.to_owned()))
        }
        Some(HandshakeFailure::BadCertificate(advice)) => {
            (ErrorKind::Configuration, Some(advice.to_owned()))
        }
        Some(HandshakeFailure::NoAgreement(advice)) => {
            (ErrorKind::Transient, Some(advice.to_owned()))
        }
        None => (ErrorKind::Transient, endpoint.map(advice_on_endpoint)),
    };
    let mut message = format!("{operation} failed: {}", root_cause(&source));
    if let Some(advice) = advice {
        message += &format!("; {advice}");
    }
    Error::new(kind, message).with_source(source)
}

/// Returns advice that names the endpoint and its interface. The Go controllers ignore `interface`,
/// so a Secret may name one that its cluster cannot reach.
fn advice_on_endpoint(endpoint: &ServiceEndpoint) -> String {
    let origin = shortened(&endpoint.url().origin().ascii_serialization());
    match endpoint.interface() {
        Some(interface) => format!(
            "check that the {interface} endpoint {origin} can be reached from here, or set another \
             `interface` in clouds.yaml"
        ),
        None => format!("check that the endpoint {origin} can be reached from here"),
    }
}

/// Returns the error for a successful reply whose body is not what the API defines. `problem`
/// completes the sentence "the reply …".
pub(super) fn malformed_reply(call: &Call, problem: &str) -> Error {
    Error::new(ErrorKind::Transient, format!("{} failed: the reply {problem}", call.name()))
}
