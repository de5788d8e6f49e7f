//! Recognises the OpenAPI formats of an Infrastructure's fields, as an API server does.

use crate::syntax::{is_cidr, is_ip_address};

const MAX_HOST_NAME_BYTES: usize = 255;
const MAX_LABEL_BYTES: usize = 63;

/// Returns whether an API server takes `text` for a URL: it has a scheme, or is an absolute path.
pub(super) fn is_url(text: &str) -> bool {
    if text.contains(char::is_control) {
        return false;
    }
    if let Some((_, rest)) = text.split_once("://")
        && let Some(host) = rest.split(['/', '?']).next()
        && host.contains(' ')
    {
        return false;
    }
    text.starts_with('/') || text.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme))
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "+-.".contains(letter))
}

/// Returns whether `text` has the format `cidr`, which lets an IPv4 address have leading zeros.
pub(super) fn is_lax_cidr(text: &str) -> bool {
    let Some((address, prefix_length)) = text.split_once('/') else { return false };
    if prefix_length.starts_with('+') {
        return false;
    }
    is_cidr(text) || (is_lax_ipv4(address) && prefix_length.parse::<u8>().is_ok_and(|n| n <= 32))
}

fn is_lax_ipv4(text: &str) -> bool {
    let is_byte = |part: &str| !part.starts_with('+') && part.parse::<u8>().is_ok();
    text.split('.').count() == 4 && text.split('.').all(is_byte)
}

/// Returns whether `text` has one of the formats `ipv4`, `ipv6` and `hostname`.
pub(super) fn is_host(text: &str) -> bool {
    is_ip_address(text) || is_lax_ipv4(text) || is_host_name(text)
}

/// Returns whether `text` has the format `hostname`, which is narrower than DNS in two ways: the
/// last label has only letters, and a name without a dot has a `-` only as its second character.
fn is_host_name(text: &str) -> bool {
    let is_too_long = |label: &str| label.len() > MAX_LABEL_BYTES;
    if text.len() > MAX_HOST_NAME_BYTES || text.split('.').any(is_too_long) {
        return false;
    }
    let Some((labels, last)) = text.rsplit_once('.') else {
        let Some(rest) = text.strip_prefix(is_host_character) else { return false };
        return rest.strip_prefix('-').unwrap_or(rest).chars().all(is_host_character);
    };
    let is_label = |label: &str| {
        label.starts_with(is_host_character)
            && label.ends_with(is_host_character)
            && label.chars().all(|letter| letter == '-' || is_host_character(letter))
    };
    labels.split('.').all(is_label)
        && last.chars().count() >= 2
        && last.chars().all(char::is_alphabetic)
}

/// An API server takes letters, digits and Unicode's symbols. We let all but ASCII pass.
fn is_host_character(letter: char) -> bool {
    !letter.is_ascii() || letter.is_ascii_alphanumeric() || "$+<=>^`|~".contains(letter)
}
