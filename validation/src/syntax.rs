//! Recognises the forms of cloud IDs, addresses and encoded text.

use std::net::IpAddr;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

/// Returns whether `text` is one line of standard base64, with its padding.
pub(crate) fn is_base64(text: &str) -> bool {
    // Go ignores the unused bits of the last character.
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &STANDARD,
        GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
    );
    BASE64.decode(text).is_ok()
}

/// Returns whether `text` is `prefix` followed by lower-case hex digits, as many as one of
/// `lengths`.
pub(crate) fn is_hex_id(text: &str, prefix: &str, lengths: &[usize]) -> bool {
    text.strip_prefix(prefix).is_some_and(|digits| {
        lengths.contains(&digits.len())
            && digits.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
    })
}

/// Returns whether `text` is a UUID as Kubernetes and OpenStack accept one: in either case, and
/// with or without its dashes.
pub(crate) fn is_uuid(text: &str) -> bool {
    let mut rest = text.as_bytes();
    for (position, length) in [8, 4, 4, 4, 12].into_iter().enumerate() {
        if position > 0 {
            rest = rest.strip_prefix(b"-").unwrap_or(rest);
        }
        match rest.split_at_checked(length) {
            Some((digits, after)) if digits.iter().all(u8::is_ascii_hexdigit) => rest = after,
            _ => return false,
        }
    }
    rest.is_empty()
}

/// Returns whether `text` is six bytes in hex, in any of the usual groupings.
pub(crate) fn is_mac_address(text: &str) -> bool {
    let groups = || text.split([':', '-', '.']);
    let group_lengths = match groups().count() {
        1 => 11..=12,
        2 => 5..=6,
        3 => 1..=4,
        6 => 1..=2,
        _ => return false,
    };
    groups().all(|group| {
        group_lengths.contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_hexdigit())
    })
}

/// Returns whether `text` is an IPv4 or IPv6 address.
pub(crate) fn is_ip_address(text: &str) -> bool {
    text.parse::<IpAddr>().is_ok()
}

/// Returns whether `text` is a range in CIDR notation, such as `192.0.2.0/24`.
pub(crate) fn is_cidr(text: &str) -> bool {
    let Some((address, prefix_length)) = text.split_once('/') else { return false };
    let Ok(address) = address.parse::<IpAddr>() else { return false };
    let Ok(prefix_length) = prefix_length.parse::<u8>() else { return false };
    let max_length = if address.is_ipv4() { 32 } else { 128 };
    prefix_length <= max_length
}

/// Returns whether `path` is `v1` or `api/v1`, with any number. In an endpoint of IBM Cloud, that
/// is what follows the host and its `/`.
pub(crate) fn is_version_path(path: &str) -> bool {
    let path = path.strip_suffix('/').unwrap_or(path);
    let version = path.strip_prefix("api/").unwrap_or(path);
    let Some(digits) = version.strip_prefix('v') else { return false };
    !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit())
}
