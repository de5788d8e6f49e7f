//! The constant descriptions of fields and types, which validation and the schema writer read.
//!
//! The derive writes a [`Field`] for each field of a struct, from its type, its doc comment and its
//! `#[wire(…)]` attributes. Together those rows are the struct's field table.

use std::fmt;
use std::ops::RangeInclusive;

use super::markers::SchemaMarker;
use crate::FeatureGate;

/// One row of a field table.
#[derive(Debug)]
pub struct Field {
    /// The key on the wire, such as `availabilityZone`.
    pub name: &'static str,
    /// The JSON that belongs in the field.
    pub shape: Shape,
    /// Whether the field must be set.
    pub required: bool,
    /// Whether upstream accepts the field and never reads it.
    pub ignored: bool,
    /// The bounds of a number.
    pub range: Option<RangeInclusive<i64>>,
    /// The bounds on the number of a string's characters or of a list's items.
    pub length: Option<RangeInclusive<usize>>,
    /// The values that the field accepts, if those are only some of its enum's.
    pub one_of: Option<&'static [&'static str]>,
    /// The feature gate without which the field does not exist.
    pub gate: Option<FeatureGate>,
    /// The field's doc comment.
    pub doc: &'static str,
    /// The schema markers on the field.
    pub markers: &'static [SchemaMarker],
    /// The description of the field's type or, for a list, of the type of its items.
    pub type_info: &'static TypeInfo,
}

impl Field {
    /// Returns whether the row demands nothing of a value beyond what its type does.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.markers.is_empty()
            && self.range.is_none()
            && self.length.is_none()
            && self.one_of.is_none()
            && self.gate.is_none()
            && !self.ignored
            && !self.type_info.is_provider_spec
    }

    /// Returns a second spelling of the key that is as usual as its name, if there is one.
    pub fn other_spelling(&self) -> Option<&'static str> {
        self.markers.iter().find_map(|marker| match marker {
            SchemaMarker::AlsoSpelt(key) => Some(*key),
            _ => None,
        })
    }

    /// Returns whether an API server or a webhook may fill the field in.
    pub fn has_default(&self) -> bool {
        use SchemaMarker::{DefaultJson, DefaultText, DefaultedByWebhook};
        self.markers
            .iter()
            .any(|marker| matches!(marker, DefaultText(_) | DefaultJson(_) | DefaultedByWebhook))
    }

    /// Returns whether the field's type is a wire struct that has a field called `name`.
    pub fn has_child(&self, name: &str) -> bool {
        match self.shape {
            Shape::Struct(children) => children.iter().any(|child| child.name == name),
            _ => false,
        }
    }
}

/// The JSON that belongs in one place of an object.
#[derive(Debug)]
pub enum Shape {
    /// A string.
    Text,
    /// A string that no message may show.
    Secret,
    /// A string with well-known values.
    Enum {
        /// The well-known values.
        values: &'static [&'static str],
        /// Whether any other value is a mistake.
        closed: bool,
        /// Each value that exists only with a feature gate on, and that gate.
        gated: &'static [(&'static str, FeatureGate)],
    },
    /// A whole number in this range, which is that of the field's Rust type.
    Integer(RangeInclusive<i64>),
    /// A whole number or a string.
    IntegerOrText,
    /// A number, or a string of a number and its unit.
    Quantity,
    /// `true` or `false`.
    Boolean,
    /// An RFC 3339 time.
    Time,
    /// A list whose items have this shape.
    List(&'static Shape),
    /// A mapping with any keys, whose values have this shape. A path shows a key as `labels[key]`.
    Map(&'static Shape),
    /// A mapping like [`Self::Map`] whose keys are settings. A path shows a key as `profile.key`.
    FreeFields(&'static Shape),
    /// A wire struct with these fields.
    Struct(&'static [Field]),
    /// Another crate's struct with these fields. It has no `Rest`, so its parent keeps its input.
    Foreign(&'static [Field]),
    /// Any JSON value.
    Any,
}

/// Writes the shape in words that can follow "expected" or "must be".
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text | Self::Secret | Self::Enum { .. } => "a string",
            Self::Integer(_) => "a whole number",
            Self::IntegerOrText => "a whole number or a string",
            Self::Quantity => "a quantity such as 16Gi or 0.5",
            Self::Boolean => "true or false",
            Self::Time => "a time such as 2026-01-31T12:00:00Z",
            Self::List(_) => "a list",
            Self::Map(_) | Self::FreeFields(_) | Self::Struct(_) | Self::Foreign(_) => "a mapping",
            Self::Any => "any value",
        })
    }
}

/// How a real cluster reads a struct. We read it in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// The API server reads it by a CRD's schema, so keys and types must match exactly.
    Strict,
    /// Go code reads it from a provider spec. Keys match in any case, a number or boolean may stand
    /// for a string, and an empty string is unset.
    Lenient,
}

/// What a schema says of a struct or an enum, beyond its [`Shape`].
#[derive(Debug)]
pub struct TypeInfo {
    /// The type's doc comment.
    pub doc: &'static str,
    /// The doc comment of each value of an enum, in the order of the values.
    pub value_docs: &'static [&'static str],
    /// The schema markers that apply wherever the type is used.
    pub markers: &'static [SchemaMarker],
    /// How strictly the type is read.
    pub dialect: Dialect,
    /// Whether upstream's struct has more fields than ours, which a schema must let through.
    pub partial: bool,
    /// Whether the type is `providerSpec.value`, whose fields depend on its `kind`.
    pub is_provider_spec: bool,
    /// The `apiVersion` and `kind`, in that order, if the type is a root kind.
    pub type_meta: Option<(&'static str, &'static str)>,
}

impl TypeInfo {
    /// The description of a type whose shape says everything, such as `String`.
    pub const EMPTY: Self = Self {
        doc: "",
        value_docs: &[],
        markers: &[],
        dialect: Dialect::Strict,
        partial: false,
        is_provider_spec: false,
        type_meta: None,
    };
}
