//! Defines Kubernetes' quantity, such as `16Gi` or `500m`.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use machine_api_support::text::quote;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Number, Value};

use crate::wire::{self, Dialect, Input, RawInput, Shape, Wire, store_exact};

/// Kubernetes counts in billionths, and rounds anything finer up.
const NANO_DIGITS: i32 = 9;
const NANOS_IN_ONE: i128 = 1_000_000_000;

/// Further digits cannot be told from those before them, and would overflow the arithmetic.
const MAX_DIGITS: usize = 19;

/// An amount with an optional unit, such as `16Gi`, `500m`, `2e3` or the number `0.5`.
///
/// It keeps its spelling, and compares by value. An amount beyond the range of `i64` counts as the
/// end of that range.
///
/// ```
/// use machine_api::types::scalar::Quantity;
///
/// let memory: Quantity = "16384Mi".parse()?;
/// assert_eq!(memory, Quantity::gibibytes(16));
/// assert_eq!(memory.to_i64(), 17_179_869_184);
/// assert_eq!(memory.to_string(), "16384Mi");
/// # Ok::<(), machine_api::types::scalar::ParseQuantityError>(())
/// ```
#[derive(Clone)]
pub struct Quantity {
    spelling: Spelling,
    nanos: i128,
}

#[derive(Clone)]
enum Spelling {
    Text(String),
    Number(Number),
}

/// The text is not a quantity.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} is not a quantity; write a number with an optional unit, such as 16Gi", quote(.0))]
pub struct ParseQuantityError(String);

impl Quantity {
    /// Returns this many times 2^30, written as in `16Gi`.
    pub fn gibibytes(count: u32) -> Self {
        let nanos = (i128::from(count) << 30) * NANOS_IN_ONE;
        Self { spelling: Spelling::Text(format!("{count}Gi")), nanos }
    }

    /// Returns the amount as a whole number. Like Kubernetes, it rounds a fraction away from zero.
    pub fn to_i64(&self) -> i64 {
        let magnitude = self.nanos.unsigned_abs().div_ceil(NANOS_IN_ONE.unsigned_abs());
        let magnitude = i64::try_from(magnitude).unwrap_or(i64::MAX);
        if self.nanos < 0 { -magnitude } else { magnitude }
    }

    /// Returns the amount, as nearly as a float can hold it.
    pub fn to_f64(&self) -> f64 {
        self.nanos as f64 / NANOS_IN_ONE as f64
    }
}

/// Returns the billionths that `text` stands for, if it is a quantity.
fn parse_nanos(text: &str) -> Option<i128> {
    let text = text.trim();
    if text.is_empty() {
        return None;
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let unit = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = &unsigned[..unsigned.len() - unit.len()];
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if fraction.contains('.') {
        return None;
    }
    let unit = Unit::parse(unit)?;

    // The amount is `digits` times ten to the `power`. Kubernetes reads no digits at all as zero.
    let mut digits: u128 = 0;
    let mut power = i64::from(unit.power_of_ten) + i64::from(NANO_DIGITS) - fraction.len() as i64;
    let mut has_dropped_digits = false;
    let significant = whole.bytes().chain(fraction.bytes()).skip_while(|digit| *digit == b'0');
    for (index, digit) in significant.enumerate() {
        if index < MAX_DIGITS {
            digits = digits * 10 + u128::from(digit - b'0');
        } else {
            power += 1;
            has_dropped_digits |= digit != b'0';
        }
    }
    digits = (digits + u128::from(has_dropped_digits)) << unit.power_of_two;

    let scale = 10_u128.saturating_pow(u32::try_from(power.unsigned_abs()).unwrap_or(u32::MAX));
    let nanos = if power >= 0 { digits.saturating_mul(scale) } else { digits.div_ceil(scale) };
    let most = i128::from(i64::MAX) * NANOS_IN_ONE;
    let nanos = i128::try_from(nanos).unwrap_or(most).min(most);
    Some(if text.starts_with('-') { -nanos } else { nanos })
}

/// What a quantity's suffix multiplies its number by.
struct Unit {
    power_of_two: u32,
    power_of_ten: i32,
}

impl Unit {
    fn parse(suffix: &str) -> Option<Self> {
        let binary = |power_of_two| Some(Self { power_of_two, power_of_ten: 0 });
        let decimal = |power_of_ten| Some(Self { power_of_two: 0, power_of_ten });
        match suffix {
            "Ki" => binary(10),
            "Mi" => binary(20),
            "Gi" => binary(30),
            "Ti" => binary(40),
            "Pi" => binary(50),
            "Ei" => binary(60),
            "n" => decimal(-9),
            "u" => decimal(-6),
            "m" => decimal(-3),
            "" => decimal(0),
            "k" => decimal(3),
            "M" => decimal(6),
            "G" => decimal(9),
            "T" => decimal(12),
            "P" => decimal(15),
            "E" => decimal(18),
            _ => decimal(suffix.strip_prefix(['e', 'E'])?.parse().ok()?),
        }
    }
}

impl FromStr for Quantity {
    type Err = ParseQuantityError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match parse_nanos(text) {
            Some(nanos) => Ok(Self { spelling: Spelling::Text(text.to_owned()), nanos }),
            None => Err(ParseQuantityError(text.to_owned())),
        }
    }
}

impl From<i64> for Quantity {
    fn from(amount: i64) -> Self {
        let nanos = i128::from(amount.max(-i64::MAX)) * NANOS_IN_ONE;
        Self { spelling: Spelling::Number(amount.into()), nanos }
    }
}

/// Writes the quantity as it was spelt.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.spelling {
            Spelling::Text(text) => f.pad(text.trim()),
            Spelling::Number(number) => number.fmt(f),
        }
    }
}

impl fmt::Debug for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Quantity({self})")
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.nanos == other.nanos
    }
}

impl Eq for Quantity {}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        self.nanos.cmp(&other.nanos)
    }
}

impl Hash for Quantity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.nanos.hash(state);
    }
}

impl Serialize for Quantity {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.spelling {
            Spelling::Text(text) => text.serialize(out),
            Spelling::Number(number) => number.serialize(out),
        }
    }
}

impl<'de> Deserialize<'de> for Quantity {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        wire::deserialize(input)
    }
}

wire::schema_and_validate!(Quantity);

impl Wire for Quantity {
    const SHAPE: Shape = Shape::Quantity;

    fn read(slot: &mut Option<Self>, input: Input<'_>, _: Dialect) -> RawInput {
        let (spelling, nanos) = match &input {
            Input::Text(text) => (Spelling::Text(text.to_string()), parse_nanos(text)),
            Input::Scalar(Value::Number(number)) => {
                (Spelling::Number(number.clone()), parse_nanos(&number.to_string()))
            }
            _ => return input.keep(),
        };
        match nanos {
            Some(nanos) => store_exact(slot, Self { spelling, nanos }),
            None => input.keep(),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn quantity(text: &str) -> Quantity {
        text.parse().unwrap()
    }

    #[test]
    fn spellings_of_one_amount_are_equal_and_are_kept() {
        let pairs = [
            (json!("16Gi"), json!("16384Mi")),
            (json!("2.5Gi"), json!("2560Mi")),
            (json!(0.5), json!("500m")),
            (json!(2000), json!("+2e3")),
            (json!("0.98765"), json!("987650u")),
            (json!("1E"), json!("1E18")),
            (json!("-1"), json!("-001.000")),
            (json!("1n"), json!("0.0000000000000000000000000000000000000000000001")),
            (json!(i64::MAX), json!("9999999999999999999999999999999999999999999Ei")),
            (json!(0), json!("0e2000000000")),
        ];
        for (one, other) in pairs {
            let read = |value: &Value| Quantity::deserialize(value).unwrap();
            assert_eq!(read(&one), read(&other));
            assert_eq!((json!(read(&one)), json!(read(&other))), (one, other));
        }
    }

    #[test]
    fn amounts_are_ordered_and_rounded_away_from_zero() {
        assert!(quantity("2G") < quantity("2Gi"));
        assert!(quantity("-1") < quantity("1m"));
        assert_eq!(quantity("1001m").to_i64(), 2);
        assert_eq!(quantity("-1001m").to_i64(), -2);
        assert_eq!(quantity("250m").to_f64(), 0.25);
    }

    #[test]
    fn other_units_are_refused() {
        for text in ["", "16GB", "16gi", "16 Gi", "1K", "1.2.3", "1e", "1e1.5", "--1", "lots"] {
            assert!(text.parse::<Quantity>().is_err(), "{text}");
        }
    }
}
