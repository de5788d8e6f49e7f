//! Removes the secrets of a request from the text that a server sends back.

use std::collections::HashSet;

use machine_api_support::text::shortened;
use machine_api_types::install::SecretText;

/// The shortest piece of a secret that is hidden. A server may cut a secret short, or break it
/// into lines, so looking for the whole of it is not enough.
const PIECE_BYTES: usize = 12;
/// The most text that is searched. It is far more than an error shows.
const MAX_TEXT_BYTES: usize = 128 << 10;

/// Returns a server's `text` as an error may show it: short, and with `<hidden>` for any secret.
pub(super) fn redact(text: &str, secrets: &[SecretText]) -> String {
    let text = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    let is_secret = find_secret_bytes(text, secrets);
    let mut redacted = String::new();
    let mut follows_secret = false;
    for (index, character) in text.char_indices() {
        if !is_secret[index] {
            redacted.push(character);
        } else if !follows_secret {
            redacted.push_str("<hidden>");
        }
        follows_secret = is_secret[index];
    }
    shortened(&redacted)
}

/// Returns, for each byte of `text`, whether it is in a piece of one of `secrets`.
fn find_secret_bytes(text: &str, secrets: &[SecretText]) -> Vec<bool> {
    let mut is_secret = vec![false; text.len()];
    for secret in secrets {
        let secret = secret.expose().as_bytes();
        let size = secret.len().clamp(1, PIECE_BYTES);
        let pieces: HashSet<_> = secret.windows(size).collect();
        for (start, piece) in text.as_bytes().windows(size).enumerate() {
            if pieces.contains(piece) {
                is_secret[start..start + size].fill(true);
            }
        }
    }
    is_secret
}
