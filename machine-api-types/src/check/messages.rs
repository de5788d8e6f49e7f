//! Words the findings on a field's type, range and value.
//!
//! A message follows the field's path, so it begins with a verb or with the value.

use std::fmt::Display;
use std::ops::RangeInclusive;

use machine_api_support::text::{quote, suggest};
use serde_json::Value;

use crate::wire::Shape;

/// Returns a range in words, such as "from 1 to 7".
pub fn between(range: &RangeInclusive<impl Display>) -> String {
    format!("from {} to {}", range.start(), range.end())
}

/// Returns the message for a string that is not one of `values`.
pub fn unknown_value(text: &str, values: &[&'static str]) -> String {
    let non_empty: Vec<_> = values.iter().copied().filter(|value| !value.is_empty()).collect();
    let allowed = non_empty.join(", ");

    if !text.contains(':')
        && let Some(meant) = synonym(text, values).or_else(|| suggest(text, values.iter().copied()))
    {
        return format!("{} is not one of {allowed}; did you mean `{meant}`?", quote(text));
    }
    if is_placeholder(text) {
        return unfilled_placeholder(text);
    }
    if text.contains(':') && text.contains(' ') {
        // The next line of YAML has run into the value. It may be a password, so it is not shown.
        return format!("must be one of {allowed}; check the indentation of the next line");
    }
    format!("{} is not supported; use one of {allowed}", quote(text))
}

/// Returns the one of `values` that means what `text` does in the other API.
///
/// By spelling alone, OpenShift's `ENA` would pass for a typo of Cluster API's `efa`.
fn synonym(text: &str, values: &[&'static str]) -> Option<&'static str> {
    const SYNONYMS: [(&str, &str); 2] = [("ENA", "interface"), ("interface", "ENA")];
    let (_, meant) =
        SYNONYMS.into_iter().find(|(word, _)| word.eq_ignore_ascii_case(text.trim()))?;
    values.iter().copied().find(|value| *value == meant)
}

/// Returns the message for a value that does not have the `expected` shape.
pub(super) fn wrong_type(expected: &Shape, found: &Value) -> String {
    match (expected, found) {
        (_, Value::String(text)) => unexpected_string(expected, text),
        (Shape::Integer(range), Value::Number(number)) if !number.is_f64() => {
            format!("must be {}, not {number}", between(range))
        }
        (Shape::IntegerOrText, Value::Number(number)) if number.is_f64() => {
            format!("must be {expected}; put {number} in quotes")
        }
        (Shape::Text | Shape::Enum { .. }, Value::Bool(_) | Value::Number(_)) => {
            format!("must be a string, but is read as {found}; put it in quotes")
        }
        (_, Value::Array(_)) => format!("must be {expected}, not a list"),
        (_, Value::Object(_)) => format!("must be {expected}, not a mapping"),
        _ => format!("must be {expected}, not {found}"),
    }
}

/// Returns the message for a string in a place where something else belongs.
fn unexpected_string(expected: &Shape, text: &str) -> String {
    if is_placeholder(text) {
        return format!("must be {expected}, but {}", unfilled_placeholder(text));
    }
    match (expected, serde_json::from_str(text)) {
        (Shape::Integer(_), Ok(unquoted @ Value::Number(_)))
        | (Shape::Boolean, Ok(unquoted @ Value::Bool(_))) => {
            format!("must be {expected}, not the string \"{unquoted}\"; remove the quotes")
        }
        // A string in place of a mapping may hold all that was meant to be in it, a password too.
        (Shape::Struct(_) | Shape::List(Shape::Struct(_)), _) if text.contains([':', '@', '=']) => {
            format!("must be {expected}, not a string")
        }
        _ => format!("must be {expected}, not {}", quote(text)),
    }
}

/// Returns whether `text` has a `${NAME}`, or a `<name>` as OpenShift's documentation writes it.
#[inline]
pub fn is_placeholder(text: &str) -> bool {
    // Every string of an object comes here, and nearly all fail this quick test.
    memchr::memchr2(b'$', b'<', text.as_bytes()).is_some() && has_placeholder_syntax(text)
}

#[cold]
fn has_placeholder_syntax(text: &str) -> bool {
    if text_between(text, "${", "}").is_some() {
        return true;
    }
    let Some(name) = text_between(text, "<", ">") else { return false };
    !name.is_empty() && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'_' | b'-'))
}

/// Returns the text between the first `open` and the next `close`.
fn text_between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    let (_, after_open) = text.split_once(open)?;
    let (inside, _) = after_open.split_once(close)?;
    Some(inside)
}

/// Returns the message for a string that still has a placeholder.
pub(super) fn unfilled_placeholder(text: &str) -> String {
    format!("{} has an unfilled placeholder; substitute it first", quote(text))
}
