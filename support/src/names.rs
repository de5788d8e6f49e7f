//! Checks the syntax of Kubernetes names and labels, and parses provider IDs.

/// The most bytes that an API server takes in the keys and values of one object's annotations.
pub const MAX_ALL_ANNOTATIONS_BYTES: usize = 256 << 10;

const MAX_LABEL_CHARS: usize = 63;
const MAX_SUBDOMAIN_CHARS: usize = 253;

/// Returns whether `text` is an RFC 1123 label, as the name of a namespace must be.
pub fn is_dns_label(text: &str) -> bool {
    text.len() <= MAX_LABEL_CHARS && has_dns_label_syntax(text.as_bytes())
}

/// Returns whether `text` is an RFC 1123 subdomain, as the name of most objects must be.
pub fn is_dns_subdomain(text: &str) -> bool {
    text.len() <= MAX_SUBDOMAIN_CHARS
        && text.as_bytes().split(|byte| *byte == b'.').all(has_dns_label_syntax)
}

/// Returns whether an API server accepts `text` as the value of a label.
pub fn is_label_value(text: &str) -> bool {
    text.is_empty() || (text.len() <= MAX_LABEL_CHARS && has_label_name_syntax(text))
}

/// Returns whether an API server accepts `text` as the key of a label or an annotation.
pub fn is_label_key(text: &str) -> bool {
    name_after_prefix(text).is_some_and(|name| !name.is_empty() && is_label_value(name))
}

/// Returns the instance's ID in a `providerID` of this scheme, such as `aws:///us-east-2a/i-0a`.
pub fn id_in_provider_id<'a>(provider_id: &'a Option<String>, scheme: &str) -> Option<&'a str> {
    let path = provider_id.as_deref()?.strip_prefix(scheme)?.strip_prefix("://")?;
    let id = path.rsplit('/').next()?;
    // In the URL of a request, each of these would name something other than one instance.
    if matches!(id, "" | "." | "..") { None } else { Some(id) }
}

/// Returns a label key without its prefix, or `None` if the prefix is not a DNS subdomain.
fn name_after_prefix(text: &str) -> Option<&str> {
    // Nearly every label of a Machine has this prefix, so it is not checked again.
    if let Some(name) = text.strip_prefix("machine.openshift.io/") {
        return Some(name);
    }
    let Some(slash) = memchr::memchr(b'/', text.as_bytes()) else { return Some(text) };
    if is_dns_subdomain(&text[..slash]) { Some(&text[slash + 1..]) } else { None }
}

fn has_dns_label_syntax(text: &[u8]) -> bool {
    is_word(text, &DNS_LABEL_BYTES)
}

fn has_label_name_syntax(text: &str) -> bool {
    is_word(text.as_bytes(), &LABEL_NAME_BYTES)
}

/// Returns whether `text` has only `allowed` bytes, and a letter or digit at each end.
fn is_word(text: &[u8], allowed: &ByteSet) -> bool {
    let (Some(first), Some(last)) = (text.first(), text.last()) else { return false };
    if !first.is_ascii_alphanumeric() || !last.is_ascii_alphanumeric() {
        return false;
    }
    // The loop has no early exit, so that it needs no branch for each byte.
    let mut all_allowed = true;
    for byte in text {
        all_allowed &= allowed[usize::from(*byte)];
    }
    all_allowed
}

/// Says for each byte whether it is in the set.
///
/// A table is several times as fast as comparing ranges, and labels are much of a Machine.
type ByteSet = [bool; 256];

static DNS_LABEL_BYTES: ByteSet = byte_set(b"abcdefghijklmnopqrstuvwxyz0123456789-");
static LABEL_NAME_BYTES: ByteSet =
    byte_set(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.");

const fn byte_set(mut members: &[u8]) -> ByteSet {
    let mut set = [false; 256];
    while let [member, rest @ ..] = members {
        set[*member as usize] = true;
        members = rest;
    }
    set
}
