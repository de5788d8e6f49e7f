//! Which lines of a document may be quoted.

use machine_api_types::install::{AddressError, BmcAddress};

/// Words, in lower case, of a document that may have a password or a pull secret in it.
const MARKS: [&str; 6] = ["password", "pullsecret", "basedomain", "fencing:", "bmc:", "auth_url"];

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

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Secrecy {
    None,
    /// A password may be on any line: under a misspelt key, in an anchor, a comment or a URL.
    Passwords,
    /// It holds a Secret.
    All,
}

impl Secrecy {
    pub(crate) fn of(text: &str) -> Self {
        let holds_secret = text.match_indices("kind").any(|(at, key)| {
            text[at + key.len()..].trim_start_matches(['"', '\'', ':', ' ']).starts_with("Secret")
        });
        if holds_secret {
            return Self::All;
        }
        let text = text.to_ascii_lowercase();
        if MARKS.iter().any(|mark| text.contains(mark)) { Self::Passwords } else { Self::None }
    }

    pub(crate) fn allows(self, line: &str) -> bool {
        match self {
            Self::None => true,
            Self::Passwords => is_one_public_field(line),
            Self::All => false,
        }
    }
}

/// Whether the line is a document's own `apiVersion` or `kind`, and nothing else.
pub(crate) fn names_a_type(line: &str) -> bool {
    let Some(("apiVersion" | "kind", value)) = line.split_once(": ") else { return false };
    value.chars().all(|c| c.is_alphanumeric() || "./-".contains(c))
}

fn is_one_public_field(line: &str) -> bool {
    let Some((key, value)) = line.trim_start_matches([' ', '-']).split_once(':') else {
        return false;
    };
    let (key, value) = (key.to_ascii_lowercase(), value.trim().trim_matches(['"', '\'']));
    let is_one_word = value.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:/+[]".contains(c));
    // A login whose `@` was forgotten reads as a bad host or port.
    let is_clear_address = || match value.parse::<BmcAddress>() {
        Err(AddressError::Ipmi) => {
            value.starts_with("ipmi://")
                && !value.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':')
                    ["ipmi:".len()..]
                    .contains(':')
        }
        parsed => parsed.is_ok(),
    };
    PUBLIC_KEYS.contains(&key.as_str()) && is_one_word && (key != "address" || is_clear_address())
}
