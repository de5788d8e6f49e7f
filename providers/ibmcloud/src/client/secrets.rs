//! Keeps what a request held out of the text that a server sends back.

use std::collections::HashSet;

use machine_api_support::text::shortened;
use machine_api_types::install::SecretText;

/// A server may cut a secret short or break it into lines, so any piece this long is hidden.
const PIECE_BYTES: usize = 12;
/// Far more than an error shows.
const MAX_TEXT_BYTES: usize = 128 << 10;

/// Returns a server's `text` as an error may show it: short, and without `secrets`.
pub(super) fn safe_to_show(text: &str, secrets: &[SecretText]) -> String {
    let text = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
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
    let mut shown = String::new();
    let mut is_hiding = false;
    for (index, character) in text.char_indices() {
        if !is_secret[index] {
            shown.push(character);
        } else if !is_hiding {
            shown.push_str("<hidden>");
        }
        is_hiding = is_secret[index];
    }
    shortened(&shown)
}
