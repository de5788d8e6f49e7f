//! Makes strings, numbers, booleans, times and free-form JSON wire types.

use std::borrow::Cow;

use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use machine_api_support::text::go_float;
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess};
use serde_json::Value;

use super::table::{Dialect, Shape};
use super::traits::{RawInput, View, Wire, keep_raw, store_exact};

impl Wire for String {
    const SHAPE: Shape = Shape::Text;

    fn as_view(&self) -> View<'_> {
        View::Text(self)
    }

    #[inline]
    fn read_text(slot: &mut Option<Self>, text: Cow<'_, str>) -> RawInput {
        store_exact(slot, text.into_owned())
    }

    fn read_scalar(slot: &mut Option<Self>, scalar: Value, dialect: Dialect) -> RawInput {
        *slot = scalar_as_text(&scalar, dialect);
        // Even if it was read, `5` would be encoded as `"5"`.
        keep_raw(scalar)
    }
}

impl Wire for bool {
    const SHAPE: Shape = Shape::Boolean;

    fn read_scalar(slot: &mut Option<Self>, scalar: Value, _: Dialect) -> RawInput {
        match scalar {
            Value::Bool(value) => store_exact(slot, value),
            number => keep_raw(number),
        }
    }
}

/// Implements `Wire` for integer types. A number that does not fit the type is not read.
macro_rules! wire_integer {
    ($($integer:ty),*) => {$(
        impl Wire for $integer {
            const SHAPE: Shape = Shape::Integer(Self::MIN as i64..=Self::MAX as i64);

            fn as_view(&self) -> View<'_> {
                View::Integer(i64::from(*self))
            }

            fn read_scalar(slot: &mut Option<Self>, scalar: Value, _: Dialect) -> RawInput {
                *slot = whole_number(&scalar).and_then(|number| number.try_into().ok());
                // `3.0` is read, but would be encoded as `3`.
                let is_exact = slot.is_some() && !scalar.is_f64();
                if is_exact { None } else { keep_raw(scalar) }
            }
        }
    )*};
}
wire_integer!(i32, i64);

impl Wire for Quantity {
    const SHAPE: Shape = Shape::IntegerOrText;

    fn read_text(slot: &mut Option<Self>, text: Cow<'_, str>) -> RawInput {
        store_exact(slot, Self(text.into_owned()))
    }

    fn read_scalar(slot: &mut Option<Self>, scalar: Value, _: Dialect) -> RawInput {
        *slot = whole_number(&scalar).map(|number| Self(number.to_string()));
        keep_raw(scalar)
    }
}

impl Wire for Time {
    const SHAPE: Shape = Shape::Time;

    fn read_text(slot: &mut Option<Self>, text: Cow<'_, str>) -> RawInput {
        let Some(time) = parse_timestamp(&text) else { return keep_raw(text) };
        *slot = Some(Time(time));
        // A time is encoded in whole seconds and in UTC, which may not be how it was written.
        let is_exact = time.subsec_nanosecond() == 0 && time.to_string() == text;
        if is_exact { None } else { keep_raw(text) }
    }
}

impl Wire for Value {
    const SHAPE: Shape = Shape::Any;

    fn read_text(slot: &mut Option<Self>, text: Cow<'_, str>) -> RawInput {
        store_exact(slot, text.into())
    }

    fn read_scalar(slot: &mut Option<Self>, scalar: Value, _: Dialect) -> RawInput {
        store_exact(slot, scalar)
    }

    fn read_list<'de, A: SeqAccess<'de>>(
        slot: &mut Option<Self>,
        list: A,
        _: Dialect,
    ) -> Result<RawInput, A::Error> {
        let value = Value::deserialize(SeqAccessDeserializer::new(list))?;
        Ok(store_exact(slot, value))
    }

    fn read_map<'de, A: MapAccess<'de>>(
        slot: &mut Option<Self>,
        map: A,
        _: Dialect,
    ) -> Result<RawInput, A::Error> {
        let value = Value::deserialize(MapAccessDeserializer::new(map))?;
        Ok(store_exact(slot, value))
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
pub(crate) fn scalar_as_text(scalar: &Value, dialect: Dialect) -> Option<String> {
    if dialect == Dialect::Strict {
        return None;
    }
    match scalar {
        Value::Number(number) if number.is_f64() => number.as_f64().map(go_float),
        Value::Number(_) | Value::Bool(_) => Some(scalar.to_string()),
        _ => None,
    }
}
