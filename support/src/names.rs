//! The forms of Kubernetes names, labels and provider IDs.

/// The most bytes that an API server takes in the keys and values of one object's annotations.
pub const MAX_ALL_ANNOTATIONS_BYTES: usize = 256 << 10;

const MAX_LABEL_CHARS: usize = 63;
const MAX_SUBDOMAIN_CHARS: usize = 253;

/// Whether `text` can name a namespace.
pub fn is_dns_label(text: &str) -> bool {
    text.len() <= MAX_LABEL_CHARS && has_dns_label_form(text.as_bytes())
}

/// Whether `text` can name a Kubernetes object.
pub fn is_dns_subdomain(text: &str) -> bool {
    text.len() <= MAX_SUBDOMAIN_CHARS
        && text.as_bytes().split(|byte| *byte == b'.').all(has_dns_label_form)
}

/// Whether an API server takes this as the value of a label.
pub fn is_label_value(text: &str) -> bool {
    text.is_empty() || (text.len() <= MAX_LABEL_CHARS && has_name_form(text))
}

/// Whether an API server takes this as the key of a label or an annotation.
pub fn is_label_key(text: &str) -> bool {
    name_after_prefix(text).is_some_and(|name| !name.is_empty() && is_label_value(name))
}

/// Returns the instance's ID in a `providerID` of this scheme, such as `aws:///us-east-2a/i-0a`.
pub fn id_in_provider_id<'a>(provider_id: &'a Option<String>, scheme: &str) -> Option<&'a str> {
    let path = provider_id.as_deref()?.strip_prefix(scheme)?.strip_prefix("://")?;
    path.rsplit('/').next().filter(|id| !["", ".", ".."].contains(id))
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
