//! Parses and hashes the MAC address by which a fencing entry can name its node.

use sha2::{Digest, Sha256};

/// Parses a MAC address written as `52:54:00:aa:bb:01`, `52-54-00-aa-bb-01` or `5254.00aa.bb01`.
pub(super) fn parse_mac(text: &str) -> Option<[u8; 6]> {
    let has_groups = |separator: char, width: usize| {
        text.split(separator).all(|group| {
            group.len() == width && group.bytes().all(|digit| digit.is_ascii_hexdigit())
        })
    };
    if !has_groups(':', 2) && !has_groups('-', 2) && !has_groups('.', 4) {
        return None;
    }
    let digits = text.replace([':', '-', '.'], "");
    let mut bytes = [0; 6];
    hex::decode_to_slice(digits, &mut bytes).ok()?;
    Some(bytes)
}

/// Returns the SHA-256, in hex, of the address's 12 lower-case digits.
///
/// A fencing Secret has this in its name if its node has no host name.
pub(super) fn mac_digest(mac: [u8; 6]) -> String {
    hex::encode(Sha256::digest(hex::encode(mac)))
}
