//! Writes YAML that kubectl reads back as the same data.

use serde::Serialize;
use serde_json::Value;

use crate::{WriteError, scalar};

/// YAML allows a key without the `?` mark up to 1024 characters.
const MAX_SIMPLE_KEY_BYTES: usize = 1000;
/// A block repeats its indentation on each line, which deep down would multiply its size.
const MAX_BLOCK_INDENT: usize = 40;

/// One YAML document, laid out as `kubectl get -o yaml` does it, with no `---` before it.
///
/// # Errors
///
/// When `value` has no JSON form. Our own types always have one.
pub fn to_yaml(value: &impl Serialize) -> Result<String, WriteError> {
    let mut out = String::new();
    write_value(&serde_json::to_value(value).map_err(WriteError)?, 0, &mut out);
    Ok(out)
}

/// Writes from the current column, which is `indent`, to the end of the value's last line.
fn write_value(value: &Value, indent: usize, out: &mut String) {
    match value {
        Value::Array(items) if !items.is_empty() => {
            for item in items {
                start_line(indent, out);
                out.push_str("- ");
                write_value(item, indent + 2, out);
            }
        }
        Value::Object(entries) if !entries.is_empty() => {
            for (key, value) in entries {
                start_line(indent, out);
                write_entry(key, value, indent, out);
            }
        }
        Value::String(text) if (1..=MAX_BLOCK_INDENT).contains(&indent) && suits_a_block(text) => {
            out.push_str(if text.ends_with('\n') { "|\n" } else { "|-\n" });
            for line in text.lines() {
                start_line(if line.is_empty() { 0 } else { indent }, out);
                out.extend([line, "\n"]);
            }
        }
        Value::String(text) => out.extend([&inline_text(text), "\n"]),
        _ => out.extend([&value.to_string(), "\n"]),
    }
}

fn write_entry(key: &str, value: &Value, indent: usize, out: &mut String) {
    let key = inline_text(key);
    if key.len() > MAX_SIMPLE_KEY_BYTES {
        out.extend(["? ", &key, "\n"]);
        start_line(indent, out);
    } else {
        out.push_str(&key);
    }
    let (separator, inner) = match value {
        Value::Array(items) if !items.is_empty() => (":\n", indent),
        Value::Object(entries) if !entries.is_empty() => (":\n", indent + 2),
        _ => (": ", indent + 2),
    };
    out.push_str(separator);
    write_value(value, inner, out);
}

/// Indents, unless a `- ` has already begun the line.
fn start_line(indent: usize, out: &mut String) {
    if out.ends_with('\n') {
        out.extend(std::iter::repeat_n(' ', indent));
    }
}

fn inline_text(text: &str) -> String {
    if is_plain(text) {
        return text.to_owned();
    }
    // JSON in a string is easier to read without escapes.
    if text.contains('"') && !text.contains(needs_escape) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            _ if needs_escape(character) => {
                quoted.push_str(&format!("\\u{:04X}", u32::from(character)));
            }
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

/// Cautious on purpose: what begins with a digit is a number or a date to some YAML reader.
fn is_plain(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '/')
        && text.chars().all(|c| c.is_alphanumeric() || "-_./:*@+=() ".contains(c))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && scalar::non_text(text).is_none()
}

fn suits_a_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !text.ends_with("\n\n")
        && text.lines().all(|line| !line.ends_with(' '))
        && text.chars().all(|c| c == '\n' || !needs_escape(c))
}

/// What YAML forbids or takes for a line break, and what a terminal would act on.
fn needs_escape(character: char) -> bool {
    machine_api_support::text::acts_on_terminal(character)
        || matches!(character, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
