//! The wording of findings on a field's type, bounds and values.

use std::fmt::Display;
use std::ops::RangeInclusive;

use machine_api_support::text::{quote, suggest};
use serde_json::Value;

use crate::wire::Shape;

/// Words a range, such as "from 1 to 7".
pub fn between(range: &RangeInclusive<impl Display>) -> String {
    format!("from {} to {}", range.start(), range.end())
}

/// The message for a string that is none of `values`.
pub fn unknown_value(text: &str, values: &[&'static str]) -> String {
    let named: Vec<_> = values.iter().copied().filter(|value| !value.is_empty()).collect();
    let (found, all) = (quote(text), named.join(", "));
    match suggest(text, values.iter().copied()).filter(|_| !text.contains(':')) {
        Some(meant) => format!("{found} is not one of {all}; did you mean `{meant}`?"),
        None if is_placeholder(text) => unfilled(text),
        // The next line has run into it, and that may be a password.
        None if text.contains(':') && text.contains(' ') => {
            format!("must be one of {all}; check the indentation of the next line")
        }
        None => format!("{found} is not supported; use one of {all}"),
    }
}

pub(super) fn wrong_type(expected: &Shape, found: &Value) -> String {
    let unquoted = found.as_str().and_then(|text| serde_json::from_str(text).ok());
    match (expected, found, unquoted) {
        (_, Value::String(text), _) if is_placeholder(text) => {
            format!("must be {expected}, but {}", unfilled(text))
        }
        (Shape::Integer(_), _, Some(value @ Value::Number(_)))
        | (Shape::Boolean, _, Some(value @ Value::Bool(_))) => {
            format!("must be {expected}, not the string \"{value}\"; remove the quotes")
        }
        (Shape::Integer(fits), Value::Number(number), _) if !number.is_f64() => {
            format!("must be {}, not {number}", between(fits))
        }
        (Shape::Text | Shape::Enum { .. }, Value::Bool(_) | Value::Number(_), _) => {
            format!("must be a string, but is read as {found}; put it in quotes")
        }
        // What stands for a whole mapping may be all that was meant to be in it, a password too.
        (Shape::Struct(_) | Shape::List(Shape::Struct(_)), Value::String(text), _)
            if text.contains([':', '@', '=']) =>
        {
            format!("must be {expected}, not a string")
        }
        (_, Value::String(text), _) => format!("must be {expected}, not {}", quote(text)),
        (_, Value::Array(_), _) => format!("must be {expected}, not a list"),
        (_, Value::Object(_), _) => format!("must be {expected}, not a mapping"),
        _ => format!("must be {expected}, not {found}"),
    }
}

/// Whether `text` holds a `${NAME}`, or a `<name>` as OpenShift's documentation writes it.
#[inline]
pub fn is_placeholder(text: &str) -> bool {
    memchr::memchr2(b'$', b'<', text.as_bytes()).is_some() && has_placeholder_form(text)
}

#[cold]
fn has_placeholder_form(text: &str) -> bool {
    let name_between = |open, close| {
        let name = text.split_once(open).and_then(|(_, rest): (_, &str)| rest.split_once(close));
        name.map(|(name, _)| name)
    };
    let is_word = |name: &str| {
        !name.is_empty() && name.bytes().all(|b| matches!(b, b'a'..=b'z' | b'_' | b'-'))
    };
    name_between("${", '}').is_some() || name_between("<", '>').is_some_and(is_word)
}

pub(super) fn unfilled(text: &str) -> String {
    format!("{} has an unfilled placeholder; substitute it first", quote(text))
}
