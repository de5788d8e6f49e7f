//! Strings, numbers, booleans, times and free JSON as fields.

use std::borrow::Cow;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess};
use serde_json::Value;

use super::{Decoded, Dialect, Shape, View, Wire};

impl Wire for String {
    const SHAPE: Shape = Shape::Text;

    fn as_view(&self) -> View<'_> {
        View::Text(self)
    }

    fn read_text(text: Cow<'_, str>) -> Decoded<Self> {
        Decoded::Exact(text.into_owned())
    }

    fn read_scalar(scalar: Value, dialect: Dialect) -> Decoded<Self> {
        Decoded::Inexact(scalar_as_text(&scalar, dialect), Box::new(scalar))
    }
}

impl Wire for bool {
    const SHAPE: Shape = Shape::Boolean;

    fn read_scalar(scalar: Value, _: Dialect) -> Decoded<Self> {
        scalar.as_bool().map_or_else(|| Decoded::unread(scalar), Decoded::Exact)
    }
}

macro_rules! wire_integer {
    ($($integer:ty),*) => {$(
        impl Wire for $integer {
            const SHAPE: Shape = Shape::Integer(Self::MIN as i64..=Self::MAX as i64);

            fn as_view(&self) -> View<'_> {
                View::Integer(i64::from(*self))
            }

            fn read_scalar(scalar: Value, _: Dialect) -> Decoded<Self> {
                match whole_number(&scalar).and_then(|number| number.try_into().ok()) {
                    Some(number) => Decoded::new(number, scalar.is_f64().then_some(scalar)),
                    None => Decoded::unread(scalar),
                }
            }
        }
    )*};
}
wire_integer!(i32, i64);

impl Wire for Time {
    const SHAPE: Shape = Shape::Time;

    fn read_text(text: Cow<'_, str>) -> Decoded<Self> {
        match timestamp(&text) {
            // A time is written back in whole seconds and in UTC.
            Some(time) if time.subsec_nanosecond() == 0 && time.to_string() == text => {
                Decoded::Exact(Time(time))
            }
            time => Decoded::Inexact(time.map(Time), Box::new(text.into())),
        }
    }
}

impl Wire for Value {
    const SHAPE: Shape = Shape::Any;

    fn read_text(text: Cow<'_, str>) -> Decoded<Self> {
        Decoded::Exact(text.into())
    }

    fn read_scalar(scalar: Value, _: Dialect) -> Decoded<Self> {
        Decoded::Exact(scalar)
    }

    fn read_list<'de, A: SeqAccess<'de>>(list: A, _: Dialect) -> Result<Decoded<Self>, A::Error> {
        Value::deserialize(SeqAccessDeserializer::new(list)).map(Decoded::Exact)
    }

    fn read_map<'de, A: MapAccess<'de>>(map: A, _: Dialect) -> Result<Decoded<Self>, A::Error> {
        Value::deserialize(MapAccessDeserializer::new(map)).map(Decoded::Exact)
    }
}

/// `3` and `3.0` are the same number to Kubernetes.
pub(super) fn whole_number(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| {
        let float = value.as_f64()?;
        (float.fract() == 0.0 && float.abs() < i64::MAX as f64).then_some(float as i64)
    })
}

/// Only a time with four digits of year can be written back.
pub(super) fn timestamp(text: &str) -> Option<Timestamp> {
    text.parse().ok().filter(|_| text.starts_with(|first: char| first.is_ascii_digit()))
}

/// The string that upstream makes of a number or boolean in a provider spec.
pub(super) fn scalar_as_text(scalar: &Value, dialect: Dialect) -> Option<String> {
    match (dialect, scalar) {
        (Dialect::Lenient, Value::Number(number)) if number.is_f64() => {
            number.as_f64().map(crate::text::go_float)
        }
        (Dialect::Lenient, Value::Number(_) | Value::Bool(_)) => Some(scalar.to_string()),
        _ => None,
    }
}
