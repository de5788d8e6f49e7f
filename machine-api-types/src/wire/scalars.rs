//! Makes strings, numbers, booleans, times and free-form JSON wire types.

use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use machine_api_support::text::go_float;
use serde_json::Value;

use super::input::{Input, RawInput, keep_raw, store_exact};
use super::table::{Dialect, Shape};
use super::traits::{Contents, Target, View, Wire};

impl Wire for String {
    const SHAPE: Shape = Shape::Text;

    #[inline]
    fn read(slot: &mut Option<Self>, input: Input<'_>, dialect: Dialect) -> RawInput {
        match input {
            Input::Text(text) => store_exact(slot, text.into_owned()),
            other => read_as_text(slot, other, dialect),
        }
    }

    #[inline]
    fn target(slot: &mut Option<Self>) -> Target<'_> {
        Target::Text(slot)
    }

    #[inline]
    fn contents(&self) -> Contents<'_> {
        Contents::Text(self)
    }

    #[inline]
    fn view(&self) -> View<'_> {
        View::Text(self)
    }
}

/// Reads input that is no string into the slot of a string, as far as the dialect does that.
#[cold]
fn read_as_text(slot: &mut Option<String>, input: Input<'_>, dialect: Dialect) -> RawInput {
    if let Input::Scalar(scalar) = &input {
        *slot = scalar_as_text(scalar, dialect);
    }
    // Even if it was read, `5` would be encoded as `"5"`.
    input.keep()
}

impl Wire for bool {
    const SHAPE: Shape = Shape::Boolean;

    #[inline]
    fn read(slot: &mut Option<Self>, input: Input<'_>, _: Dialect) -> RawInput {
        match input {
            Input::Scalar(Value::Bool(value)) => store_exact(slot, value),
            other => other.keep(),
        }
    }
}

/// Implements `Wire` for integer types. A number that does not fit the type is not read.
macro_rules! wire_integer {
    ($($integer:ty),*) => {$(
        impl Wire for $integer {
            const SHAPE: Shape = Shape::Integer(Self::MIN as i64..=Self::MAX as i64);

            #[inline]
            fn read(slot: &mut Option<Self>, input: Input<'_>, _: Dialect) -> RawInput {
                let Input::Scalar(scalar) = input else { return input.keep() };
                *slot = whole_number(&scalar).and_then(|number| number.try_into().ok());
                // `3.0` is read, but would be encoded as `3`.
                let is_exact = slot.is_some() && !scalar.is_f64();
                if is_exact { None } else { keep_raw(scalar) }
            }

            #[inline]
            fn view(&self) -> View<'_> {
                View::Integer(i64::from(*self))
            }
        }
    )*};
}
wire_integer!(i32, i64);

impl Wire for Quantity {
    const SHAPE: Shape = Shape::IntegerOrText;

    #[inline]
    fn read(slot: &mut Option<Self>, input: Input<'_>, _: Dialect) -> RawInput {
        match input {
            Input::Text(text) => store_exact(slot, Self(text.into_owned())),
            Input::Scalar(scalar) => {
                *slot = whole_number(&scalar).map(|number| Self(number.to_string()));
                keep_raw(scalar)
            }
            other => other.keep(),
        }
    }
}

impl Wire for Time {
    const SHAPE: Shape = Shape::Time;

    #[inline]
    fn read(slot: &mut Option<Self>, input: Input<'_>, _: Dialect) -> RawInput {
        let Input::Text(text) = input else { return input.keep() };
        let Some(time) = parse_timestamp(&text) else { return keep_raw(text) };
        *slot = Some(Time(time));
        // A time is encoded in whole seconds and in UTC, which may not be how it was written.
        let is_exact = time.subsec_nanosecond() == 0 && time.to_string() == text;
        if is_exact { None } else { keep_raw(text) }
    }
}

impl Wire for Value {
    const SHAPE: Shape = Shape::Any;

    #[inline]
    fn read(slot: &mut Option<Self>, input: Input<'_>, _: Dialect) -> RawInput {
        match input {
            Input::Null => input.keep(),
            other => store_exact(slot, other.into_json()),
        }
    }

    #[inline]
    fn contents(&self) -> Contents<'_> {
        Contents::Json(self)
    }
}

/// Returns `value` as an integer, if it is one. `3` and `3.0` are the same number to Kubernetes.
pub(super) fn whole_number(value: &Value) -> Option<i64> {
    if let Some(integer) = value.as_i64() {
        return Some(integer);
    }
    let float = value.as_f64()?;
    let is_whole = float.fract() == 0.0 && float.abs() < i64::MAX as f64;
    if is_whole { Some(float as i64) } else { None }
}

/// Parses an RFC 3339 time.
pub(super) fn parse_timestamp(text: &str) -> Option<Timestamp> {
    // jiff also parses a year with a sign, but only one of four digits can be written back.
    if !text.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    text.parse().ok()
}

/// Returns the string that upstream makes of a number or boolean where it expects a string.
///
/// Only the lenient dialect does that, so in the strict one this returns `None`.
pub(super) fn scalar_as_text(scalar: &Value, dialect: Dialect) -> Option<String> {
    if dialect == Dialect::Strict {
        return None;
    }
    match scalar {
        Value::Number(number) if number.is_f64() => number.as_f64().map(go_float),
        Value::Number(_) | Value::Bool(_) => Some(scalar.to_string()),
        _ => None,
    }
}
