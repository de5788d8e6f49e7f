//! What a refusal means for the caller.

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::errors::root_cause;
use machine_api_support::text::shortened;
use machine_api_support::tls::HandshakeFailure;
use openstack_sdk_core::catalog::ServiceEndpoint;
use serde_json::Value;

use crate::call::Call;
use crate::text;

/// Neutron's conflicts that do not pass.
const LASTING_CONFLICTS: [&str; 6] = [
    "AddressPairAndPortSecurityRequired",
    "FloatingIPPortAlreadyAssociated",
    "IpAddressAlreadyAllocated",
    "IpAddressInUse",
    "MacAddressInUse",
    "PortSecurityPortHasSecurityGroup",
];

pub(super) fn kind_of_status(status: u16) -> ErrorKind {
    match status {
        401 | 403 => ErrorKind::Unauthorized,
        413 => ErrorKind::Capacity,
        429 => ErrorKind::Throttled,
        400..500 if !matches!(status, 408 | 409) => ErrorKind::Configuration,
        _ => ErrorKind::Transient,
    }
}

/// Neutron, Nova and Cinder wrap an error in one key, each of its own; Glance does not.
pub(super) fn refused(call: &Call, status: u16, body: &Value, request_id: Option<&str>) -> Error {
    let wrapped = body.as_object().into_iter().flatten().map(|(_, inner)| inner);
    let details = wrapped
        .chain([body])
        .find(|details| details["message"].is_string())
        .unwrap_or(&Value::Null);
    let (message, type_) = (text(details, "message"), text(details, "type"));
    let kind = match type_ {
        "OverQuota" | "IpAddressGenerationFailure" => ErrorKind::Capacity,
        _ if LASTING_CONFLICTS.contains(&type_) => ErrorKind::Configuration,
        _ if status == 403 && message.starts_with("Quota exceeded") => ErrorKind::Capacity,
        _ if status == 409 && message.contains("is locked") => ErrorKind::Configuration,
        _ => kind_of_status(status),
    };
    let said = if message.is_empty() {
        format!("status {status}")
    } else {
        without_user_data(message, call)
    };
    let code = if type_.is_empty() { status.to_string() } else { type_.to_owned() };
    let error = Error::new(kind, format!("{} failed: {said}", name_of(call))).with_code(&code);
    request_id.into_iter().fold(error, Error::with_request_id)
}

/// For a call that got no reply. `service` is where it went, unless that was Keystone.
pub(super) fn unreachable(
    doing: &str,
    service: Option<&ServiceEndpoint>,
    error: impl std::error::Error + Send + Sync + 'static,
) -> Error {
    let (kind, advice) = match HandshakeFailure::of(&error) {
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
        None => (ErrorKind::Transient, service.map(name_endpoint)),
    };
    let mut message = format!("{doing} failed: {}", root_cause(&error));
    if let Some(advice) = advice {
        message += &format!("; {advice}");
    }
    Error::new(kind, message).with_source(error)
}

/// The Go controllers ignore `interface`, so a Secret may name one that its cluster cannot reach.
fn name_endpoint(service: &ServiceEndpoint) -> String {
    let origin = shortened(&service.url().origin().ascii_serialization());
    match service.interface() {
        Some(interface) => format!(
            "check that the {interface} endpoint {origin} can be reached from here, or set another \
             `interface` in clouds.yaml"
        ),
        None => format!("check that the endpoint {origin} can be reached from here"),
    }
}

pub(super) fn nonsense(call: &Call) -> Error {
    Error::new(ErrorKind::Transient, format!("{} failed: the reply makes no sense", name_of(call)))
}

pub(super) fn name_of(call: &Call) -> String {
    format!("{} {}", call.service.type_name(), call.operation())
}

fn without_user_data(message: &str, call: &Call) -> String {
    let secret = call.body.as_ref().and_then(|body| body["server"]["user_data"].as_str());
    let message = secret
        .filter(|secret| !secret.is_empty())
        .map_or_else(|| message.to_owned(), |secret| message.replace(secret, "<user data>"));
    shortened(&message)
}
