//! Declares the patterns of strings that hold a duration, a percentage or a fraction.
//!
//! A schema states upstream's expression. Each of those admits some text that upstream's Go code
//! then cannot use, so the checker also reads the value.

use std::sync::LazyLock;

use machine_api_support::text::quote;
use regex_lite::Regex;

use super::finding::{Reason, Rule, error};
use super::messages::is_placeholder;
use super::patterns::compile;
use crate::scalar::go_duration::parse_nanos;
use crate::wire::{Pattern, SchemaMarker};

const DURATION_SYNTAX: Rule = error(Reason::Invalid, "duration-syntax");
const NUMBER_SYNTAX: Rule = error(Reason::Invalid, "number-syntax");

/// Makes the marker for a string that must match `$regex` and pass the function `$is_usable`.
///
/// An unfilled placeholder passes, since it has a warning of its own.
macro_rules! number_pattern {
    ($regex:expr, $is_usable:expr, $rule:expr, $message:expr $(,)?) => {
        SchemaMarker::Matches(&Pattern {
            regex: $regex,
            is_match: |text| {
                static COMPILED: LazyLock<Regex> = LazyLock::new(|| compile($regex));
                is_placeholder(text) || (COMPILED.is_match(text) && $is_usable(text))
            },
            rule: $rule,
            message: $message,
        })
    };
}

/// A duration in which every number has a unit, and there is no sign.
pub(crate) const TIMEOUT: SchemaMarker = number_pattern!(
    r"^([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))+$",
    is_duration,
    DURATION_SYNTAX,
    bad_duration_message,
);

/// A duration, which may be a bare `0`.
///
/// The expression admits whatever begins with `0` or ends in a duration, a negative one included.
pub(crate) const TIMEOUT_OR_ZERO: SchemaMarker = number_pattern!(
    r"^0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))+$",
    is_duration,
    DURATION_SYNTAX,
    bad_duration_message,
);

/// A delay of the cluster autoscaler. The expression only demands a letter somewhere.
pub(crate) const DELAY: SchemaMarker = number_pattern!(
    r"([0-9]*(\.[0-9]*)?[a-z]+)+",
    is_duration_from_zero,
    DURATION_SYNTAX,
    bad_duration_message,
);

/// A count, or a whole percentage up to 100.
pub(crate) const COUNT_OR_PERCENTAGE: SchemaMarker = number_pattern!(
    "^((100|[0-9]{1,2})%|[0-9]+)$",
    is_count_or_percentage,
    NUMBER_SYNTAX,
    |text| format!("{} is not a count such as 2, or a whole percentage up to 100%", quote(text)),
);

/// A number above 0 and below 1.
pub(crate) const FRACTION: SchemaMarker =
    number_pattern!("(0.[0-9]+)", is_fraction, NUMBER_SYNTAX, |text| {
        format!("must be above 0 and below 1, and written like \"0.5\", not {}", quote(text))
    });

fn is_duration(text: &str) -> bool {
    parse_nanos(text).is_some()
}

fn is_duration_from_zero(text: &str) -> bool {
    parse_nanos(text).is_some_and(|nanos| nanos >= 0)
}

fn is_count_or_percentage(text: &str) -> bool {
    text.trim_end_matches('%').parse::<i64>().is_ok()
}

fn is_fraction(text: &str) -> bool {
    if let Ok(number) = text.replace('_', "").parse::<f64>() {
        return number > 0.0 && number < 1.0;
    }
    // Go also reads hexadecimal, in which only a point or a negative exponent gives a fraction.
    let text = text.trim_start_matches('+').to_ascii_lowercase();
    text.starts_with("0x") && (text.contains("p-") || (text.contains('.') && text.contains('p')))
}

fn bad_duration_message(text: &str) -> String {
    let shown = quote(text);
    match parse_nanos(text) {
        Some(0) => format!("{shown} is not accepted here; write `0s`"),
        Some(nanos) if nanos < 0 => format!("{shown} is negative; remove the sign"),
        Some(_) => format!("{shown} is not accepted here; write it like `90s` or `1.5h`"),
        None => format!(
            "{shown} is not a duration; write it like `90s` or `1h30m`, \
             with the units h, m, s, ms, us and ns"
        ),
    }
}
