//! Strings, numbers, booleans, times and free JSON as fields.

use std::borrow::Cow;

use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess};
use serde_json::Value;

use super::{Dialect, Inexact, Shape, View, Wire, exact, keep};

impl Wire for String {
    const SHAPE: Shape = Shape::Text;

    fn as_view(&self) -> View<'_> {
        View::Text(self)
    }

    #[inline]
    fn read_text(slot: &mut Option<Self>, text: Cow<'_, str>) -> Inexact {
        exact(slot, text.into_owned())
    }

    fn read_scalar(slot: &mut Option<Self>, scalar: Value, dialect: Dialect) -> Inexact {
        *slot = scalar_as_text(&scalar, dialect);
        keep(scalar)
    }
}

impl Wire for bool {
    const SHAPE: Shape = Shape::Boolean;

    fn read_scalar(slot: &mut Option<Self>, scalar: Value, _: Dialect) -> Inexact {
        scalar.as_bool().map_or_else(|| keep(scalar), |value| exact(slot, value))
    }
}

macro_rules! wire_integer {
    ($($integer:ty),*) => {$(
        impl Wire for $integer {
            const SHAPE: Shape = Shape::Integer(Self::MIN as i64..=Self::MAX as i64);

            fn as_view(&self) -> View<'_> {
                View::Integer(i64::from(*self))
            }

            fn read_scalar(slot: &mut Option<Self>, scalar: Value, _: Dialect) -> Inexact {
                *slot = whole_number(&scalar).and_then(|number| number.try_into().ok());
                if slot.is_none() || scalar.is_f64() { keep(scalar) } else { None }
            }
        }
    )*};
}
wire_integer!(i32, i64);

impl Wire for Quantity {
    const SHAPE: Shape = Shape::IntegerOrText;

    fn read_text(slot: &mut Option<Self>, text: Cow<'_, str>) -> Inexact {
        exact(slot, Self(text.into_owned()))
    }

    fn read_scalar(slot: &mut Option<Self>, scalar: Value, _: Dialect) -> Inexact {
        *slot = whole_number(&scalar).map(|number| Self(number.to_string()));
        keep(scalar)
    }
}

impl Wire for Time {
    const SHAPE: Shape = Shape::Time;

    fn read_text(slot: &mut Option<Self>, text: Cow<'_, str>) -> Inexact {
        *slot = timestamp(&text).map(Time);
        match slot {
            // A time is written back in whole seconds and in UTC.
            Some(Time(time)) if time.subsec_nanosecond() == 0 && time.to_string() == text => None,
            _ => keep(text),
        }
    }
}

impl Wire for Value {
    const SHAPE: Shape = Shape::Any;

    fn read_text(slot: &mut Option<Self>, text: Cow<'_, str>) -> Inexact {
        exact(slot, text.into())
    }

    fn read_scalar(slot: &mut Option<Self>, scalar: Value, _: Dialect) -> Inexact {
        exact(slot, scalar)
    }

    fn read_list<'de, A: SeqAccess<'de>>(
        slot: &mut Option<Self>,
        list: A,
        _: Dialect,
    ) -> Result<Inexact, A::Error> {
        Value::deserialize(SeqAccessDeserializer::new(list)).map(|value| exact(slot, value))
    }

    fn read_map<'de, A: MapAccess<'de>>(
        slot: &mut Option<Self>,
        map: A,
        _: Dialect,
    ) -> Result<Inexact, A::Error> {
        Value::deserialize(MapAccessDeserializer::new(map)).map(|value| exact(slot, value))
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
pub(crate) fn scalar_as_text(scalar: &Value, dialect: Dialect) -> Option<String> {
    match (dialect, scalar) {
        (Dialect::Lenient, Value::Number(number)) if number.is_f64() => {
            number.as_f64().map(machine_api_support::text::go_float)
        }
        (Dialect::Lenient, Value::Number(_) | Value::Bool(_)) => Some(scalar.to_string()),
        _ => None,
    }
}
