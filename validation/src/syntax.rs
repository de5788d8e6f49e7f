//! The forms of cloud IDs and addresses.

use std::net::IpAddr;

/// How to write a label's value, or the part of its key after the prefix.
pub(crate) const LABEL_FORM: &str =
    "up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end";

/// Whether `text` is `prefix` and then lower-case hex digits, as many as one of `lengths`.
pub(crate) fn is_hex_id(text: &str, prefix: &str, lengths: &[usize]) -> bool {
    text.strip_prefix(prefix).is_some_and(|digits| {
        lengths.contains(&digits.len())
            && digits.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
    })
}

/// As Kubernetes and OpenStack take one: in either case, and with or without its dashes.
pub(crate) fn is_uuid(text: &str) -> bool {
    let mut rest = text.as_bytes();
    for (position, length) in [8, 4, 4, 4, 12].into_iter().enumerate() {
        rest = rest.strip_prefix(b"-").filter(|_| position > 0).unwrap_or(rest);
        match rest.split_at_checked(length) {
            Some((digits, after)) if digits.iter().all(u8::is_ascii_hexdigit) => rest = after,
            _ => return false,
        }
    }
    rest.is_empty()
}

/// Six bytes in hex, in any of the usual groupings.
pub(crate) fn is_mac_address(text: &str) -> bool {
    let groups = || text.split([':', '-', '.']);
    let digits = match groups().count() {
        1 => 11..=12,
        2 => 5..=6,
        3 => 1..=4,
        6 => 1..=2,
        _ => return false,
    };
    groups()
        .all(|group| digits.contains(&group.len()) && group.bytes().all(|b| b.is_ascii_hexdigit()))
}

pub(crate) fn is_ip_address(text: &str) -> bool {
    text.parse::<IpAddr>().is_ok()
}

/// An address, and after a `/` the length of a prefix.
pub(crate) fn is_ip_range(text: &str) -> bool {
    let Some((address, prefix)) = text.split_once('/') else { return false };
    let (address, prefix) = (address.parse::<IpAddr>(), prefix.parse::<u8>());
    address.is_ok_and(|address| {
        prefix.is_ok_and(|bits| bits <= if address.is_ipv4() { 32 } else { 128 })
    })
}

/// What follows the host and its `/` in an endpoint of IBM Cloud: `v1` or `api/v1`, with any number.
pub(crate) fn is_version_path(path: &str) -> bool {
    let path = path.strip_suffix('/').unwrap_or(path);
    let number = path.strip_prefix("api/").unwrap_or(path).strip_prefix('v');
    number.is_some_and(|digits| {
        !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit())
    })
}
