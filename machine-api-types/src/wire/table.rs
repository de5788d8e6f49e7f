//! The description of a struct's fields, and a view of their values by that description.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::{Mark, Rest, Struct, TypeInfo, Wire};
use crate::{Cursor, FeatureGate};

/// One row of a field table.
#[derive(Debug)]
pub struct Field {
    /// The name on the wire.
    pub name: &'static str,
    /// What the field holds.
    pub shape: Shape,
    /// Whether it must be set.
    pub required: bool,
    /// Whether upstream takes it and does not read it.
    pub ignored: bool,
    /// The bounds of a number.
    pub range: Option<RangeInclusive<i64>>,
    /// The bounds on a string's characters or a list's items.
    pub length: Option<RangeInclusive<usize>>,
    /// The values of its enum that the field takes, where it does not take all.
    pub one_of: Option<&'static [&'static str]>,
    /// The gate without which the field does not exist.
    pub gate: Option<FeatureGate>,
    /// Its doc comment.
    pub doc: &'static str,
    /// What else a schema says of it.
    pub marks: &'static [Mark],
    /// The same for its type, or for that of its items.
    pub about: &'static TypeInfo,
}

impl Field {
    /// The spelling of its key that is as usual as its name.
    pub fn other_spelling(&self) -> Option<&'static str> {
        self.marks
            .iter()
            .find_map(|mark| if let Mark::AlsoSpelt(key) = mark { Some(*key) } else { None })
    }

    /// Whether defaulting may fill it in.
    pub fn has_default(&self) -> bool {
        self.marks.iter().any(|mark| {
            matches!(mark, Mark::DefaultText(_) | Mark::DefaultJson(_) | Mark::DefaultedByWebhook)
        })
    }

    /// Whether it holds one of our structs that has a field of this name.
    pub fn holds(&self, name: &str) -> bool {
        matches!(self.shape, Shape::Struct(inner) if inner.iter().any(|field| field.name == name))
    }
}

/// What belongs in a place on the wire.
#[derive(Debug)]
pub enum Shape {
    /// A string.
    Text,
    /// A string that no message may show.
    Secret,
    /// A string with well-known values.
    Enum {
        /// Those values.
        values: &'static [&'static str],
        /// Whether any other value is a mistake.
        closed: bool,
        /// The values that exist only with a gate on.
        gated: &'static [(&'static str, FeatureGate)],
    },
    /// A whole number that fits the field's type.
    Integer(RangeInclusive<i64>),
    /// A whole number or a string.
    IntegerOrText,
    /// `true` or `false`.
    Boolean,
    /// An RFC 3339 time.
    Time,
    /// A list of one shape.
    List(&'static Shape),
    /// Free keys, with values of one shape.
    Map(&'static Shape),
    /// The same, where the keys are settings and so are shown as fields.
    FreeFields(&'static Shape),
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

/// What the bounds in a field table apply to.
#[derive(Clone, Copy)]
pub enum View<'a> {
    /// A string or an enum's value.
    Text(&'a str),
    /// A whole number.
    Integer(i64),
    /// The length of a list.
    List(usize),
    /// Anything else.
    Opaque,
}

impl View<'_> {
    /// Whether Go holds the same for this value as for none.
    pub fn is_zero(self) -> bool {
        matches!(self, Self::Text("") | Self::Integer(0) | Self::List(0))
    }
}

/// Walks a value by way of [`Wire::inspect`]. It is generic so that, once inlined, a field costs
/// only the checks that its row asks for.
pub trait Inspector {
    /// A struct, before its fields.
    fn record(&mut self, record: &dyn Record, at: &Cursor<'_>);
    /// One field of a struct, set or not.
    fn field<T: Wire>(
        &mut self,
        field: &Field,
        dialect: Dialect,
        value: Option<&T>,
        at: &Cursor<'_>,
    );
    /// One item of a list.
    fn item<T: Wire>(&mut self, item: &T, at: &Cursor<'_>);
}

/// Any of our structs.
pub trait Record {
    /// Its field table.
    fn fields(&self) -> &'static [Field];
    /// How it is read.
    fn dialect(&self) -> Dialect;
    /// Whether upstream has more fields, which pass through.
    fn is_partial(&self) -> bool;
    /// What a typed field encodes to, by its index in the table.
    fn field(&self, index: usize) -> Option<Value>;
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

    fn is_partial(&self) -> bool {
        T::PARTIAL
    }

    fn field(&self, index: usize) -> Option<Value> {
        self.encode_field(index)
    }

    fn rest(&self) -> &Rest {
        self.kept()
    }
}
