//! Decides which lines of a document may be quoted without showing a secret.

use machine_api_types::install::{AddressError, BmcAddress};

/// The words, in lower case, which show that a document may hold a password or a pull secret.
const PASSWORD_HINTS: [&str; 6] =
    ["password", "pullsecret", "basedomain", "fencing:", "bmc:", "auth_url"];

/// The keys, in lower case, whose values are no secret in such a document.
const PUBLIC_KEYS: [&str; 12] = [
    "address",
    "apiversion",
    "certificateverification",
    "compute",
    "controlplane",
    "credentials",
    "featuregates",
    "fencing",
    "hostname",
    "macaddress",
    "platform",
    "replicas",
];

/// Says how much of a document may be secret.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sensitivity {
    /// Nothing suggests that the document holds a secret.
    Public,
    /// A password may be on any line: under a misspelt key, in an anchor, a comment or a URL.
    MayHoldPassword,
    /// The document holds a Kubernetes Secret.
    Secret,
}

impl Sensitivity {
    /// Classifies a document by its text, so that it also works for one that cannot be parsed.
    pub(crate) fn of(text: &str) -> Self {
        if has_kind_secret(text) {
            return Self::Secret;
        }
        let lowercase = text.to_ascii_lowercase();
        if PASSWORD_HINTS.iter().any(|hint| lowercase.contains(hint)) {
            return Self::MayHoldPassword;
        }
        Self::Public
    }

    /// Returns whether a message may quote this line of the document.
    pub(crate) fn may_quote(self, line: &str) -> bool {
        match self {
            Self::Public => true,
            Self::MayHoldPassword => is_one_public_field(line),
            Self::Secret => false,
        }
    }
}

/// Returns whether the line is a document's own `apiVersion` or `kind`, and nothing else.
pub(crate) fn is_type_line(line: &str) -> bool {
    let Some(("apiVersion" | "kind", value)) = line.split_once(": ") else { return false };
    value.chars().all(|c| c.is_alphanumeric() || "./-".contains(c))
}

/// Returns whether `kind: Secret` appears anywhere in the text, as YAML or as JSON.
fn has_kind_secret(text: &str) -> bool {
    text.match_indices("kind").any(|(offset, key)| {
        let after_key = &text[offset + key.len()..];
        after_key.trim_start_matches(['"', '\'', ':', ' ']).starts_with("Secret")
    })
}

/// Returns whether the line has only one of the [`PUBLIC_KEYS`], and a value of one word.
fn is_one_public_field(line: &str) -> bool {
    let Some((key, value)) = line.trim_start_matches([' ', '-']).split_once(':') else {
        return false;
    };
    let key = key.to_ascii_lowercase();
    let value = value.trim().trim_matches(['"', '\'']);
    let is_one_word = value.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:/+[]".contains(c));
    if !is_one_word || !PUBLIC_KEYS.contains(&key.as_str()) {
        return false;
    }
    key != "address" || is_address_without_login(value)
}

/// Returns whether the text is certainly a BMC's address with no user name or password in it.
///
/// A login whose `@` was forgotten reads as a bad host or port, so a bad address is not quoted.
fn is_address_without_login(text: &str) -> bool {
    match text.parse::<BmcAddress>() {
        Ok(_) => true,
        Err(AddressError::Ipmi) => {
            let Some(host_and_port) = text.strip_prefix("ipmi://") else { return false };
            let host = host_and_port.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':');
            !host.contains(':')
        }
        Err(_) => false,
    }
}
