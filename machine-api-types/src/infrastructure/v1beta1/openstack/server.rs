//! The metadata and the scheduler hints of a server.

use crate::wire::{Rest, Wire, wire_enum};

/// Holds one entry of a server's metadata.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ServerMetadata {
    /// The entry's key, made of letters, digits, spaces, `-`, `_`, `:` and `.`.
    #[wire(required, length = 0..=255)]
    pub key: Option<String>,
    /// The entry's value, which can be any text. From `v1beta2` on it cannot be empty.
    #[wire(required, length = 0..=255)]
    pub value: Option<String>,
    pub(crate) rest: Rest,
}

impl ServerMetadata {
    /// Returns an entry with this key and value.
    pub fn new(key: impl Into<String>, value: impl Into<String>) -> Self {
        Self::default().with_key(key).with_value(value)
    }
}

/// Holds one hint for Nova's scheduler.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct SchedulerHint {
    /// The hint's name.
    #[wire(required, length = 1..=usize::MAX)]
    pub name: Option<String>,
    /// The hint's value.
    #[wire(required)]
    pub value: Option<SchedulerHintValue>,
    pub(crate) rest: Rest,
}

/// Holds the value of a hint, in the one field that `type` names.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [
    Rule(
        "has(self.bool) == (self.type == 'Bool') && has(self.number) == (self.type == 'Number') \
         && has(self.string) == (self.type == 'String')",
        "must have the field that its type names, and no other",
    ),
])]
#[non_exhaustive]
pub struct SchedulerHintValue {
    /// Which field holds the value.
    #[wire(required)]
    pub type_: Option<SchedulerHintType>,
    /// The value, for the type `Bool`.
    pub bool: Option<bool>,
    /// The value, for the type `Number`. From `v1beta2` on it has 32 bits.
    pub number: Option<i64>,
    /// The value, for the type `String`.
    #[wire(length = 1..=255)]
    pub string: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes the type of a hint's value.
    closed enum SchedulerHintType {
        /// True or false.
        Bool = "Bool",
        /// Text.
        String = "String",
        /// A whole number.
        Number = "Number",
    }
}
