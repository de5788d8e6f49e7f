//! Finds the common faults for which Go refuses a regular expression.
//!
//! Rust's parsers cannot judge that, since they refuse some of what Go takes, such as `a{` and
//! `[[a]`. So this looks only at brackets and escapes, and lets every doubtful expression pass.

use std::str::Chars;

const LOOKAROUNDS: [&str; 4] = ["?=", "?!", "?<=", "?<!"];

/// Describes a fault in `regex`, and what to do about it.
pub(super) fn find_fault(regex: &str) -> Option<&'static str> {
    if regex.starts_with(['*', '+', '?']) {
        return Some("it begins with a repetition; write `.*` for any text");
    }
    // Quoted text and named classes change what a bracket means.
    if regex.contains("\\Q") || regex.contains("[:") {
        return None;
    }
    let mut open_groups = 0_usize;
    let mut chars = regex.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' if chars.next().is_none() => return Some("it ends in `\\`; remove that"),
            '[' if !skip_class(&mut chars) => return Some("a `[` is not closed; add its `]`"),
            '(' if LOOKAROUNDS.iter().any(|start| chars.as_str().starts_with(start)) => {
                return Some("Go has no lookahead or lookbehind; match the name itself");
            }
            '(' => open_groups += 1,
            ')' if open_groups == 0 => return Some("a `)` closes nothing; remove or escape it"),
            ')' => open_groups -= 1,
            _ => {}
        }
    }
    if open_groups > 0 { Some("a `(` is not closed; add its `)`") } else { None }
}

/// Moves from just after a class's `[` to just after its `]`, and returns whether there is one.
fn skip_class(chars: &mut Chars<'_>) -> bool {
    let members = chars.as_str().strip_prefix('^').unwrap_or(chars.as_str());
    // A `]` that comes first is a member.
    *chars = members.strip_prefix(']').unwrap_or(members).chars();
    while let Some(c) = chars.next() {
        if c == ']' {
            return true;
        }
        if c == '\\' {
            chars.next();
        }
    }
    false
}
