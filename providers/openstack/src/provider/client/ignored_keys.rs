//! Adds to an error the keys of `clouds.yaml` that this client ignores, since one of them may be
//! why the call failed.

use machine_api_provider::Error;
use machine_api_support::tls::HandshakeFailure;

use super::catalog::{SERVICES, service_key, type_names};
use super::cloud::{Cloud, FILE_KEYS};
use super::clouds_yaml::AUTH_KEYS;

const MAX_KEYS_NAMED: usize = 10;
const MAX_KEY_LENGTH: usize = 40;

/// The keys of an entry that have an effect wherever the entry came from.
const ALWAYS_READ: [&str; 8] = [
    "api_timeout",
    "auth",
    "auth_type",
    "insecure",
    "interface",
    "region_name",
    "regions",
    "verify",
];

/// Puts the ignored keys, if there are any, before the error's message.
pub(super) fn mention_ignored_keys(error: Error, cloud: &Cloud) -> Error {
    let mut ignored = Vec::new();
    for key in cloud.settings.keys() {
        if is_safe_to_show(key) && is_ignored(key, cloud) {
            ignored.push(format!("`{key}`"));
        }
    }
    for key in cloud.auth().keys() {
        if is_safe_to_show(key) && !AUTH_KEYS.contains(&key.as_str()) {
            ignored.push(format!("`auth.{key}`"));
        }
    }
    if ignored.is_empty() {
        return error;
    }
    ignored.truncate(MAX_KEYS_NAMED);
    error.with_context(&format!("with {} in clouds.yaml ignored", ignored.join(", ")))
}

/// Adds a hint to the error for a refused certificate, if the entry has an `insecure: true` that
/// is being ignored.
pub(super) fn mention_ignored_insecure(error: Error, cloud: &Cloud) -> Error {
    let is_about_certificate = matches!(
        HandshakeFailure::of(&error),
        Some(HandshakeFailure::Untrusted | HandshakeFailure::BadCertificate(_))
    );
    if !is_about_certificate || !cloud.ignores_insecure() {
        return error;
    }
    error.with_context("`insecure` in clouds.yaml is ignored, and only `verify: false` counts")
}

/// Returns whether a key looks like a setting's name. Any other is not shown, because a mistake in
/// the YAML can turn part of a password into a key.
fn is_safe_to_show(key: &str) -> bool {
    key.len() <= MAX_KEY_LENGTH
        && key.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

fn is_ignored(key: &str, cloud: &Cloud) -> bool {
    // Nearly every entry has an API version, and we need none.
    if ALWAYS_READ.contains(&key) || key.ends_with("_api_version") {
        return false;
    }
    if key == "cacert" && cloud.has_own_ca_bundle() {
        return false;
    }
    let is_service_key = |setting: &str| {
        let mut types = SERVICES.into_iter().flat_map(type_names);
        types.any(|type_name| key == service_key(type_name, setting))
    };
    if FILE_KEYS.contains(&key) || is_service_key("interface") {
        return !cloud.is_from_files();
    }
    !is_service_key("endpoint_override")
}
