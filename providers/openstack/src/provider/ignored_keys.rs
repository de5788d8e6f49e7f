//! Names the keys of an entry that have no effect here. One of them may be why a call fails.

use machine_api_provider::Error;
use machine_api_support::tls::HandshakeFailure;

use super::catalog::{SERVICES, key_for, types_of};
use super::cloud::{Cloud, FILE_KEYS};
use super::clouds_yaml::AUTH_KEYS;

const MOST_NAMED: usize = 10;
const LONGEST_KEY: usize = 40;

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
pub(super) fn with_ignored_keys(error: Error, cloud: &Cloud) -> Error {
    let mut ignored = Vec::new();
    for key in cloud.settings.keys() {
        if is_plain(key) && is_ignored(key, cloud) {
            ignored.push(format!("`{key}`"));
        }
    }
    for key in cloud.auth().keys() {
        if is_plain(key) && !AUTH_KEYS.contains(&key.as_str()) {
            ignored.push(format!("`auth.{key}`"));
        }
    }
    if ignored.is_empty() {
        return error;
    }
    ignored.truncate(MOST_NAMED);
    error.with_context(&format!("with {} in clouds.yaml ignored", ignored.join(", ")))
}

/// Says so if `insecure` would have let a certificate pass that was refused.
pub(super) fn with_ignored_insecure(error: Error, cloud: &Cloud) -> Error {
    let is_about_certificate = matches!(
        HandshakeFailure::of(&error),
        Some(HandshakeFailure::Untrusted | HandshakeFailure::BadCertificate(_))
    );
    if !is_about_certificate || !cloud.ignores_insecure() {
        return error;
    }
    error.with_context("`insecure` in clouds.yaml is ignored, and only `verify: false` counts")
}

/// A slip in the YAML can turn part of a password into a key.
fn is_plain(key: &str) -> bool {
    key.len() <= LONGEST_KEY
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
    let is_of_a_service = |setting: &str| {
        let mut types = SERVICES.into_iter().flat_map(types_of);
        types.any(|type_name| key == key_for(type_name, setting))
    };
    if FILE_KEYS.contains(&key) || is_of_a_service("interface") {
        return !cloud.is_from_files();
    }
    !is_of_a_service("endpoint_override")
}
