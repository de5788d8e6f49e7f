//! Reads text as Go does, makes it safe to show in a message, and suggests spellings.

use std::borrow::Cow;

/// The length at which a quoted value is cut. More does not help to recognise it.
const MAX_QUOTED_CHARS: usize = 80;
/// The length at which a cloud's message is cut, since it can repeat a whole request.
const MAX_MESSAGE_CHARS: usize = 600;
/// The length at which a status message is cut, since an event holds only 1,024 bytes.
const MAX_STATUS_BYTES: usize = 1000;

/// Returns the value of a string or enum field, unless it is empty. To Go, an empty one is unset.
pub fn non_empty(field: &Option<impl AsRef<str>>) -> Option<&str> {
    field.as_ref().map(AsRef::as_ref).filter(|text| !text.is_empty())
}

/// Returns whether `c` is a control character, or a Unicode mark that breaks or reorders text.
pub fn acts_on_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Returns `text` with the characters escaped that a terminal or a log would act on.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(acts_on_terminal) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::new();
    for c in text.chars() {
        if acts_on_terminal(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    Cow::Owned(escaped)
}

/// Returns a user's value in backticks, printable and of bounded length.
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((cut, _)) => format!("`{}…`", printable(&text[..cut])),
        None => format!("`{}`", printable(text)),
    }
}

/// Returns a cloud's message as a clause: on one line, without its full stop, and cut to length.
pub fn shortened(message: &str) -> String {
    let words: Vec<_> = message.split_whitespace().collect();
    words.join(" ").trim_end_matches('.').chars().take(MAX_MESSAGE_CHARS).collect()
}

/// Returns a message fit for a condition or an event: printable, and of bounded length.
pub fn status_message(message: &str) -> String {
    let message = printable(message);
    message[..message.floor_char_boundary(MAX_STATUS_BYTES)].to_owned()
}

/// Returns the candidate that `typed` is most likely a misspelling of, if any is close enough.
pub fn suggest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.trim().to_lowercase();
    if typed.is_empty() || typed.len() > MAX_QUOTED_CHARS {
        return None;
    }
    let close_candidates = candidates.into_iter().filter_map(|candidate| {
        let edits = edits_if_close(&typed, &candidate.to_lowercase())?;
        Some((edits, candidate))
    });
    let (_, closest) = close_candidates.min_by_key(|(edits, _)| *edits)?;
    Some(closest)
}

/// Returns the edit distance between two words, if one could be a mistake for the other.
///
/// That is so if they differ in at most three letters and a third of their length, or if one is
/// the stem of the other, as `throughput` is of `throughputmib`.
fn edits_if_close(one: &str, other: &str) -> Option<usize> {
    let edits = strsim::osa_distance(one, other);
    let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
    let is_typo = edits <= (long.len() / 3).min(3);
    let is_stem = short.len() >= 3 && 3 * short.len() >= long.len() && long.starts_with(short);
    if is_typo || is_stem { Some(edits) } else { None }
}

/// Returns a float as Kubernetes' YAML library writes it where it needs a string.
///
/// That is at 32-bit precision, and with an exponent when the number is very small or very large.
pub fn go_float(float: f64) -> String {
    let float = float as f32;
    let scientific = format!("{float:e}");
    if let Some((digits, exponent)) = scientific.split_once('e')
        && let Ok(exponent) = exponent.parse::<i32>()
        && !(-4..6).contains(&exponent)
    {
        return format!("{digits}e{exponent:+03}");
    }
    float.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggestions_cover_case_typos_and_stems_but_not_other_words() {
        let fields = ["instanceType", "throughputMib", "ami", "tags", "EFA", "ENA"];
        let cases = [
            ("efa", Some("EFA")),
            ("EFA ", Some("EFA")),
            ("instnaceType", Some("instanceType")),
            ("instance_type", Some("instanceType")),
            ("throughput", Some("throughputMib")),
            ("tag", Some("tags")),
            ("flavor", None),
            ("", None),
        ];
        for (typed, expected) in cases {
            assert_eq!(suggest(typed, fields), expected, "{typed}");
        }
    }

    #[test]
    fn quoted_text_is_inert_and_short() {
        assert_eq!(quote("a\u{1b}[2J\n\u{202e}é"), "`a\\u{1b}[2J\\n\\u{202e}é`");
        assert_eq!(quote(&"é".repeat(500)), format!("`{}…`", "é".repeat(80)));
    }

    #[test]
    fn floats_read_as_in_go() {
        let cases =
            [(0.25, "0.25"), (0.123456789, "0.12345679"), (1e-5, "1e-05"), (2.5e6, "2.5e+06")];
        for (float, expected) in cases {
            assert_eq!(go_float(float), expected);
        }
    }
}
