//! Writes YAML that kubectl reads back as the same data.

use machine_api_support::text::acts_on_terminal;
use serde::Serialize;
use serde_json::Value;

use crate::error::WriteError;
use crate::scalar;

/// The longest key that is written without the `?` mark. YAML allows up to 1024 characters.
pub(crate) const MAX_SIMPLE_KEY_BYTES: usize = 1000;
/// The deepest indentation at which a string is written as a `|` block. A block repeats its
/// indentation on each line, which deep down would multiply its size.
const MAX_BLOCK_INDENT: usize = 40;

/// Writes `value` as one YAML document, laid out as `kubectl get -o yaml` does it.
///
/// No `---` comes before it. A string that kubectl would read as something else is quoted.
///
/// ```
/// use machine_api::manifest;
/// use serde_json::json;
///
/// let labels = json!({"role": "worker", "spot": "yes"});
/// assert_eq!(manifest::to_yaml(&labels)?, "role: worker\nspot: \"yes\"\n");
/// # Ok::<(), manifest::WriteError>(())
/// ```
///
/// # Errors
///
/// Fails if `value` has no JSON form. This library's types always have one.
pub fn to_yaml(value: &impl Serialize) -> Result<String, WriteError> {
    let json = serde_json::to_value(value).map_err(WriteError)?;
    let mut out = String::new();
    write_value(&json, 0, &mut out);
    Ok(out)
}

/// Writes from the current column, which is `indent`, to the end of the value's last line.
pub(crate) fn write_value(value: &Value, indent: usize, out: &mut String) {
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
        Value::String(text) if (1..=MAX_BLOCK_INDENT).contains(&indent) && fits_in_block(text) => {
            write_block(text, indent, out);
        }
        Value::String(text) => out.extend([&inline_text(text), "\n"]),
        _ => out.extend([&value.to_string(), "\n"]),
    }
}

/// Writes a string of several lines as a `|` block.
fn write_block(text: &str, indent: usize, out: &mut String) {
    out.push_str(if text.ends_with('\n') { "|\n" } else { "|-\n" });
    for line in text.lines() {
        if !line.is_empty() {
            start_line(indent, out);
        }
        out.extend([line, "\n"]);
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
    let (separator, value_indent) = match value {
        Value::Array(items) if !items.is_empty() => (":\n", indent),
        Value::Object(entries) if !entries.is_empty() => (":\n", indent + 2),
        _ => (": ", indent + 2),
    };
    out.push_str(separator);
    write_value(value, value_indent, out);
}

/// Indents, unless a `- ` has already begun the line.
pub(crate) fn start_line(indent: usize, out: &mut String) {
    if out.ends_with('\n') {
        out.extend(std::iter::repeat_n(' ', indent));
    }
}

/// Returns a string as it is written on one line, in quotes if it needs them.
pub(crate) fn inline_text(text: &str) -> String {
    if is_safe_unquoted(text) {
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

/// Returns whether the text reads back as the same string without quotes.
///
/// It is cautious on purpose: what begins with a digit is a number or a date to some YAML reader.
fn is_safe_unquoted(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '/')
        && text.chars().all(|c| c.is_alphanumeric() || "-_./:*@+=() ".contains(c))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && scalar::parse_unquoted(text).is_none()
}

/// Returns whether the text has several lines, and a `|` block would keep all of its whitespace.
fn fits_in_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !text.ends_with("\n\n")
        && text.lines().all(|line| !line.ends_with(' '))
        && text.chars().all(|c| c == '\n' || !needs_escape(c))
}

/// Returns whether YAML forbids the character or takes it for a line break, or a terminal would act
/// on it.
fn needs_escape(character: char) -> bool {
    acts_on_terminal(character) || matches!(character, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
