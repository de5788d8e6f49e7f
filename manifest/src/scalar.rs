//! What a scalar means to kubectl.
//!
//! Its YAML library follows YAML 1.1 for booleans (`yes`, `off`) and Go for numbers (`0777`,
//! `1_000`), and leaves dates and `1:30` as strings.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Number;

use crate::ReadErrorKind;
use crate::node::Data;

/// The meaning of an unquoted scalar, unless it is a string.
pub(crate) fn non_text(plain: &str) -> Option<Data> {
    Some(match plain {
        "" | "~" | "null" | "Null" | "NULL" => Data::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            Data::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Data::Bool(false)
        }
        _ if !plain.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => return None,
        _ if is_not_finite(plain) => not_json("JSON has no infinity or NaN; quote the value"),
        _ => Data::Number(number(plain)?),
    })
}

/// The meaning of a scalar with one of YAML's own tags, such as `int` for `!!int`.
pub(crate) fn tagged(tag: &str, text: String) -> Data {
    match (tag, non_text(&text)) {
        ("null", Some(data @ Data::Null))
        | ("bool", Some(data @ Data::Bool(_)))
        | ("float", Some(data @ Data::Number(_))) => data,
        ("int", Some(Data::Number(number))) if !number.is_f64() => Data::Number(number),
        ("null" | "bool" | "float" | "int", _) => {
            not_json("the value does not fit its `!!` tag; remove the tag")
        }
        ("binary", _) => {
            let bytes = BASE64_STANDARD.decode(text.replace(['\n', ' '], ""));
            match bytes.ok().and_then(|bytes| String::from_utf8(bytes).ok()) {
                Some(text) => Data::Text(text),
                None => not_json("`!!binary` must be UTF-8 text in base64; remove the tag"),
            }
        }
        _ => Data::Text(text),
    }
}

pub(crate) fn not_json(why: &'static str) -> Data {
    Data::Fault(Box::new(ReadErrorKind::NotJson { message: why.to_owned() }))
}

fn is_not_finite(plain: &str) -> bool {
    matches!(plain, ".nan" | ".NaN" | ".NAN")
        || matches!(plain.strip_prefix(['+', '-']).unwrap_or(plain), ".inf" | ".Inf" | ".INF")
}

fn number(plain: &str) -> Option<Number> {
    // After a leading dot Go parses the text itself, and takes `_` only between digits.
    let between_digits = |(at, _): (usize, &str)| {
        let digit_at = |at| plain.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        digit_at(at - 1) && digit_at(at + 1)
    };
    if plain.starts_with('.') && !plain.match_indices('_').all(between_digits) {
        return None;
    }
    let digits = plain.replace('_', "");
    integer(&digits).or_else(|| float(&digits))
}

fn integer(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    // A quirk of that library: a sign may follow `0b`, and no other prefix.
    if digits.starts_with(['+', '-']) && !text.starts_with("0b") {
        return None;
    }
    let magnitude = i128::from_str_radix(digits, radix).ok()?;
    let value = if text.starts_with('-') { -magnitude } else { magnitude };
    Number::from_i128(value).filter(|number| number.is_i64() || !text.starts_with('+'))
}

fn float(text: &str) -> Option<Number> {
    let float: f64 = text.parse().ok()?;
    // kubectl sends a whole float without its fraction, so `3.0` is a fine integer.
    if float.fract() == 0.0 && float.abs() < (1_u64 << f64::MANTISSA_DIGITS) as f64 {
        return Some((float as i64).into());
    }
    Number::from_f64(float)
}
