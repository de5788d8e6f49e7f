//! Reads text as Go does, and makes it safe to show.

use std::borrow::Cow;

/// More of a value than this does not help to recognise it.
const MAX_QUOTED_CHARS: usize = 80;
/// A cloud can repeat a whole request in its message.
const MAX_MESSAGE_CHARS: usize = 600;
/// An event holds 1,024 bytes.
const MAX_STATUS_BYTES: usize = 1000;

/// A string or enum field as Go reads it: an empty one is unset.
pub fn non_empty(field: &Option<impl AsRef<str>>) -> Option<&str> {
    field.as_ref().map(AsRef::as_ref).filter(|text| !text.is_empty())
}

/// Whether this is a control character, or one of the marks that break or reorder text.
pub fn acts_on_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes what a terminal or log would act on.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(acts_on_terminal) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::new();
    for c in text.chars() {
        if acts_on_terminal(c) { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    Cow::Owned(escaped)
}

/// A user's value in backticks, printable and of bounded length.
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((cut, _)) => format!("`{}…`", printable(&text[..cut])),
        None => format!("`{}`", printable(text)),
    }
}

/// A cloud's message as a clause: on one line, without its full stop, and of bounded length.
pub fn shortened(message: &str) -> String {
    let words: Vec<_> = message.split_whitespace().collect();
    words.join(" ").trim_end_matches('.').chars().take(MAX_MESSAGE_CHARS).collect()
}

/// A message as a condition or an event holds it: printable, and of bounded length.
pub fn status_message(message: &str) -> String {
    let message = printable(message);
    message[..message.floor_char_boundary(MAX_STATUS_BYTES)].to_owned()
}

/// The candidate that `typed` is most likely a misspelling of.
pub fn suggest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.trim().to_lowercase();
    if typed.is_empty() || typed.len() > MAX_QUOTED_CHARS {
        return None;
    }
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let edits = strsim::osa_distance(&typed, &candidate);
        let (short, long) =
            if typed.len() < candidate.len() { (&typed, &candidate) } else { (&candidate, &typed) };
        let is_stem = short.len() >= 3 && 3 * short.len() >= long.len() && long.starts_with(short);
        (edits <= (long.len() / 3).min(3) || is_stem).then_some(edits)
    };
    let near = candidates.into_iter().filter_map(|name| Some((distance(name)?, name)));
    near.min_by_key(|(edits, _)| *edits).map(|(_, name)| name)
}

/// A float as Kubernetes' YAML library writes it where it needs a string: at 32-bit precision,
/// and with an exponent when it is very small or large.
pub fn go_float(float: f64) -> String {
    let float = float as f32;
    let scientific = format!("{float:e}");
    let parts = scientific.split_once('e');
    match parts.and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) if !(-4..6).contains(&exponent) => {
            format!("{digits}e{exponent:+03}")
        }
        _ => float.to_string(),
    }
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
