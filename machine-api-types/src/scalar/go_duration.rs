//! Defines a length of time as Go writes one, such as `300s` or `1h30m`.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize};

use crate::wire::{self, Dialect, Input, RawInput, Shape, View, Wire, store_exact};

/// The largest magnitude that Go's signed count of nanoseconds can have.
const MAX_NANOS: u64 = i64::MIN.unsigned_abs();

/// A length of time as Go writes one, such as `300s`, `1.5h` or `2h45m`.
///
/// It keeps its spelling, and compares by value. It can hold any text, and validation reports one
/// that is no duration.
///
/// ```
/// use std::time::Duration;
///
/// use machine_api::types::scalar::GoDuration;
///
/// let timeout = GoDuration::from("5m");
/// assert_eq!(timeout.to_duration(), Some(Duration::from_secs(300)));
/// assert_eq!(timeout, GoDuration::from("300s"));
/// assert_eq!(GoDuration::from(Duration::from_millis(1500)).as_str(), "1.5s");
/// assert_eq!(GoDuration::from("1d").to_duration(), None);
/// ```
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct GoDuration(String);

impl GoDuration {
    /// Returns the text as it was written.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Returns the length of time, or `None` if it is negative or if Go cannot parse the text.
    pub fn to_duration(&self) -> Option<Duration> {
        let nanos = u64::try_from(parse_nanos(&self.0)?).ok()?;
        Some(Duration::from_nanos(nanos))
    }
}

/// Returns the nanoseconds that Go's `time.ParseDuration` reads in `text`, if it accepts it.
pub(crate) fn parse_nanos(text: &str) -> Option<i64> {
    let mut remaining = text.strip_prefix(['+', '-']).unwrap_or(text);
    if remaining.is_empty() {
        return None;
    }
    if remaining == "0" {
        return Some(0);
    }

    let is_in_number = |c: char| c.is_ascii_digit() || c == '.';
    let mut total: u64 = 0;
    while !remaining.is_empty() {
        let (number, tail) = remaining.split_at(remaining.find(|c| !is_in_number(c))?);
        let (unit, tail) = tail.split_at(tail.find(is_in_number).unwrap_or(tail.len()));
        total = total.checked_add(nanos_in_term(number, nanos_in_unit(unit)?)?)?;
        remaining = tail;
    }
    if text.starts_with('-') { 0_i64.checked_sub_unsigned(total) } else { total.try_into().ok() }
}

fn nanos_in_unit(unit: &str) -> Option<u64> {
    match unit {
        "ns" => Some(1),
        // Go takes both the micro sign and the Greek letter.
        "us" | "\u{b5}s" | "\u{3bc}s" => Some(1_000),
        "ms" => Some(1_000_000),
        "s" => Some(1_000_000_000),
        "m" => Some(60_000_000_000),
        "h" => Some(3_600_000_000_000),
        _ => None,
    }
}

/// Multiplies `unit` by `number`, which has only digits and dots.
fn nanos_in_term(number: &str, unit: u64) -> Option<u64> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if (whole.is_empty() && fraction.is_empty()) || fraction.contains('.') {
        return None;
    }
    let whole: u64 = if whole.is_empty() { 0 } else { whole.parse().ok()? };

    // To round as Go does, keep the digits that fit in 63 bits and scale them as floats.
    let mut numerator: u64 = 0;
    let mut denominator = 1.0;
    for digit in fraction.bytes() {
        let longer = numerator.saturating_mul(10).saturating_add(u64::from(digit - b'0'));
        if longer > MAX_NANOS {
            break;
        }
        numerator = longer;
        denominator *= 10.0;
    }
    let part = (numerator as f64 * (unit as f64 / denominator)) as u64;
    whole.checked_mul(unit)?.checked_add(part)
}

impl PartialEq for GoDuration {
    fn eq(&self, other: &Self) -> bool {
        match (parse_nanos(&self.0), parse_nanos(&other.0)) {
            (None, None) => self.0 == other.0,
            (one, other) => one == other,
        }
    }
}

impl Eq for GoDuration {}

impl From<String> for GoDuration {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl From<&str> for GoDuration {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

/// Writes the duration in seconds, such as `300s` or `0.25s`.
impl From<Duration> for GoDuration {
    fn from(duration: Duration) -> Self {
        let seconds = format!("{}.{:09}", duration.as_secs(), duration.subsec_nanos());
        Self(format!("{}s", seconds.trim_end_matches('0').trim_end_matches('.')))
    }
}

impl fmt::Display for GoDuration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl<'de> Deserialize<'de> for GoDuration {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        wire::deserialize(input)
    }
}

wire::schema_and_validate!(GoDuration);

impl Wire for GoDuration {
    const SHAPE: Shape = Shape::Text;

    fn view(&self) -> View<'_> {
        View::Text(&self.0)
    }

    fn read(slot: &mut Option<Self>, input: Input<'_>, _: Dialect) -> RawInput {
        let Input::Text(text) = input else { return input.keep() };
        store_exact(slot, Self(text.into_owned()))
    }
}
