//! The forms of Kubernetes names, cloud IDs and addresses.

use std::net::IpAddr;

const MAX_LABEL_CHARS: usize = 63;
const MAX_SUBDOMAIN_CHARS: usize = 253;

/// How to write a label's value, or the part of its key after the prefix.
pub(crate) const LABEL_FORM: &str =
    "up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end";

pub(crate) fn is_dns_label(text: &str) -> bool {
    text.len() <= MAX_LABEL_CHARS && has_dns_label_form(text.as_bytes())
}

/// Whether `text` can name a Kubernetes object.
#[doc(hidden)]
pub fn is_dns_subdomain(text: &str) -> bool {
    text.len() <= MAX_SUBDOMAIN_CHARS
        && text.as_bytes().split(|byte| *byte == b'.').all(has_dns_label_form)
}

/// Whether an API server takes this as the value of a label.
#[doc(hidden)]
pub fn is_label_value(text: &str) -> bool {
    text.is_empty() || (text.len() <= MAX_LABEL_CHARS && has_name_form(text))
}

pub(crate) fn is_label_key(text: &str) -> bool {
    name_after_prefix(text).is_some_and(|name| !name.is_empty() && is_label_value(name))
}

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

fn name_after_prefix(text: &str) -> Option<&str> {
    // Nearly every label of a Machine has this one.
    if let Some(name) = text.strip_prefix("machine.openshift.io/") {
        return Some(name);
    }
    match memchr::memchr(b'/', text.as_bytes()) {
        Some(slash) => is_dns_subdomain(&text[..slash]).then_some(&text[slash + 1..]),
        None => Some(text),
    }
}

fn has_dns_label_form(text: &[u8]) -> bool {
    is_word(text, &IN_DNS_LABEL)
}

fn has_name_form(text: &str) -> bool {
    is_word(text.as_bytes(), &IN_NAME)
}

/// Whether `text` has only `allowed` bytes, and a letter or digit at each end.
fn is_word(text: &[u8], allowed: &ByteSet) -> bool {
    [text.first(), text.last()].iter().all(|end| end.is_some_and(u8::is_ascii_alphanumeric))
        && text.iter().fold(true, |all, byte| all & allowed[usize::from(*byte)])
}

/// A table is several times as fast as comparing ranges, and labels are much of a Machine.
type ByteSet = [bool; 256];

static IN_DNS_LABEL: ByteSet = byte_set(b"abcdefghijklmnopqrstuvwxyz0123456789-");
static IN_NAME: ByteSet =
    byte_set(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.");

const fn byte_set(mut members: &[u8]) -> ByteSet {
    let mut set = [false; 256];
    while let [member, rest @ ..] = members {
        set[*member as usize] = true;
        members = rest;
    }
    set
}
