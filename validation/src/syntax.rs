//! The forms of Kubernetes names and cloud IDs.

const MAX_LABEL_CHARS: usize = 63;
const MAX_SUBDOMAIN_CHARS: usize = 253;

/// How to write a label's value, or the part of its key after the prefix.
pub(crate) const LABEL_FORM: &str =
    "up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end";

pub(crate) fn is_dns_label(text: &str) -> bool {
    text.len() <= MAX_LABEL_CHARS && has_dns_label_form(text)
}

pub(crate) fn is_dns_subdomain(text: &str) -> bool {
    text.len() <= MAX_SUBDOMAIN_CHARS && text.split('.').all(has_dns_label_form)
}

pub(crate) fn is_label_value(text: &str) -> bool {
    text.is_empty() || (text.len() <= MAX_LABEL_CHARS && has_name_form(text))
}

pub(crate) fn is_label_key(text: &str) -> bool {
    name_after_prefix(text).is_some_and(|name| !name.is_empty() && is_label_value(name))
}

/// Like a label's key, with no limit on the length of the name.
pub(crate) fn is_hook_name(text: &str) -> bool {
    name_after_prefix(text).is_some_and(has_name_form)
}

/// Whether `text` is `prefix` and then lower-case hex digits, as many as one of `lengths`.
pub(crate) fn is_hex_id(text: &str, prefix: &str, lengths: &[usize]) -> bool {
    text.strip_prefix(prefix).is_some_and(|digits| {
        lengths.contains(&digits.len())
            && digits.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
    })
}

fn name_after_prefix(text: &str) -> Option<&str> {
    match text.split_once('/') {
        Some((prefix, name)) => is_dns_subdomain(prefix).then_some(name),
        None => Some(text),
    }
}

fn has_dns_label_form(text: &str) -> bool {
    ends_are_alphanumeric(text)
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

fn has_name_form(text: &str) -> bool {
    ends_are_alphanumeric(text)
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'))
}

fn ends_are_alphanumeric(text: &str) -> bool {
    let bytes = text.as_bytes();
    [bytes.first(), bytes.last()].iter().all(|end| end.is_some_and(u8::is_ascii_alphanumeric))
}
