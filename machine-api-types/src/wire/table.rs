//! The description of a struct's fields, and a view of their values by that description.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::{Rest, Struct, Wire, to_json};
use crate::FeatureGate;

/// One row of a field table.
#[derive(Debug)]
pub struct Field {
    /// The name on the wire.
    pub name: &'static str,
    /// What the field holds.
    pub shape: Shape,
    /// Whether it must be set.
    pub required: bool,
    /// The bounds of a number.
    pub range: Option<RangeInclusive<i64>>,
    /// The bounds on a string's characters or a list's items.
    pub length: Option<RangeInclusive<usize>>,
    /// The gate without which the field does not exist.
    pub gate: Option<FeatureGate>,
}

/// What belongs in a place on the wire.
#[derive(Debug)]
pub enum Shape {
    /// A string.
    Text,
    /// A string with well-known values.
    Enum {
        /// Those values.
        values: &'static [&'static str],
        /// Whether any other value is a mistake.
        closed: bool,
    },
    /// A whole number that fits the field's type.
    Integer(RangeInclusive<i64>),
    /// `true` or `false`.
    Boolean,
    /// An RFC 3339 time.
    Time,
    /// A list of one shape.
    List(&'static Shape),
    /// Free keys, with values of one shape.
    Map(&'static Shape),
    /// One of our structs.
    Struct(&'static [Field]),
    /// Another crate's struct. It has no `Rest`, so its parent keeps what it cannot hold.
    Foreign(&'static [Field]),
    /// Any JSON value.
    Any,
}

/// Who reads a struct in a real cluster, and so what it may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// The API server, by a CRD's schema.
    Strict,
    /// Go code, from a provider spec: keys match in any case, a number or boolean may stand for a
    /// string, and an empty string is unset.
    Lenient,
}

/// A value, as far as a generic walk cares.
#[derive(Clone, Copy)]
pub enum View<'a> {
    /// A string or an enum's value.
    Text(&'a str),
    /// A whole number.
    Integer(i64),
    /// A list.
    List(&'a dyn Items),
    /// One of our structs.
    Record(&'a dyn Record),
    /// Something that the walk does not enter.
    Opaque,
}

/// Any field's value.
pub trait Reflect {
    /// The value, for a walk.
    fn view(&self) -> View<'_>;
    /// The value on the wire.
    fn json(&self) -> Value;
}

impl<T: Wire> Reflect for T {
    fn view(&self) -> View<'_> {
        self.as_view()
    }

    fn json(&self) -> Value {
        to_json(self)
    }
}

/// Any list.
pub trait Items {
    /// How many items it has.
    fn count(&self) -> usize;
    /// One of them.
    fn item(&self, index: usize) -> View<'_>;
}

impl<T: Wire> Items for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn item(&self, index: usize) -> View<'_> {
        self.get(index).map_or(View::Opaque, Wire::as_view)
    }
}

/// Any of our structs.
pub trait Record {
    /// Its field table.
    fn fields(&self) -> &'static [Field];
    /// How it is read.
    fn dialect(&self) -> Dialect;
    /// The value of a field, by its index in the table.
    fn field(&self, index: usize) -> Option<&dyn Reflect>;
    /// What the fields do not hold.
    fn rest(&self) -> &Rest;
}

impl<T: Struct> Record for T {
    fn fields(&self) -> &'static [Field] {
        T::FIELDS
    }

    fn dialect(&self) -> Dialect {
        T::DIALECT
    }

    fn field(&self, index: usize) -> Option<&dyn Reflect> {
        self.get(index)
    }

    fn rest(&self) -> &Rest {
        self.kept()
    }
}
