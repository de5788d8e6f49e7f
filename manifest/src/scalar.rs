//! Gives a scalar the meaning that it has to kubectl.
//!
//! kubectl's YAML library follows YAML 1.1 for booleans (`yes`, `off`) and Go for numbers (`0777`,
//! `1_000`), and leaves dates and `1:30` as strings.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Number;

use crate::error::ReadErrorKind;
use crate::node::Data;

/// Returns the value of an unquoted scalar, or `None` if it is a string.
pub(crate) fn parse_unquoted(plain: &str) -> Option<Data> {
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
        _ => Data::Number(parse_number(plain)?),
    })
}

/// Returns the value of a scalar with one of YAML's own tags, such as `int` for `!!int`.
pub(crate) fn parse_tagged(tag: &str, text: String) -> Data {
    match (tag, parse_unquoted(&text)) {
        ("null", Some(data @ Data::Null))
        | ("bool", Some(data @ Data::Bool(_)))
        | ("float", Some(data @ Data::Number(_))) => data,
        ("int", Some(Data::Number(number))) if !number.is_f64() => Data::Number(number),
        ("null" | "bool" | "float" | "int", _) => {
            not_json("the value does not fit its `!!` tag; remove the tag")
        }
        ("binary", _) => match decode_binary(&text) {
            Some(decoded) => Data::String(decoded),
            None => not_json("`!!binary` must be UTF-8 text in base64; remove the tag"),
        },
        _ => Data::String(text),
    }
}

/// Returns an invalid value, for YAML that JSON cannot hold.
pub(crate) fn not_json(message: &'static str) -> Data {
    Data::Invalid(Box::new(ReadErrorKind::NotJson { message: message.to_owned() }))
}

fn decode_binary(base64: &str) -> Option<String> {
    let bytes = BASE64_STANDARD.decode(base64.replace(['\n', ' '], "")).ok()?;
    String::from_utf8(bytes).ok()
}

fn is_not_finite(plain: &str) -> bool {
    let unsigned = plain.strip_prefix(['+', '-']).unwrap_or(plain);
    matches!(plain, ".nan" | ".NaN" | ".NAN") || matches!(unsigned, ".inf" | ".Inf" | ".INF")
}

fn parse_number(plain: &str) -> Option<Number> {
    // After a leading dot Go parses the text itself, and takes `_` only between digits.
    if plain.starts_with('.') {
        let is_digit_at = |offset| plain.as_bytes().get(offset).is_some_and(u8::is_ascii_digit);
        for (offset, _) in plain.match_indices('_') {
            if !is_digit_at(offset - 1) || !is_digit_at(offset + 1) {
                return None;
            }
        }
    }
    let digits = plain.replace('_', "");
    parse_integer(&digits).or_else(|| parse_float(&digits))
}

fn parse_integer(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    // A quirk of kubectl's library: a sign may follow `0b`, and no other prefix.
    if digits.starts_with(['+', '-']) && !text.starts_with("0b") {
        return None;
    }
    let magnitude = i128::from_str_radix(digits, radix).ok()?;
    let value = if text.starts_with('-') { -magnitude } else { magnitude };
    let number = Number::from_i128(value)?;
    // Go reads an integer beyond `i64` as unsigned, and an unsigned integer takes no sign.
    if text.starts_with('+') && !number.is_i64() {
        return None;
    }
    Some(number)
}

fn parse_float(text: &str) -> Option<Number> {
    let float: f64 = text.parse().ok()?;
    // kubectl sends a whole float without its fraction, so `3.0` is a fine integer.
    let exact_integer_limit = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    if float.fract() == 0.0 && float.abs() < exact_integer_limit {
        return Some((float as i64).into());
    }
    Number::from_f64(float)
}
