//! The statements that `#[wire(schema = […])]` can make about a field or a struct.
//!
//! They play the part of kubebuilder's markers in Go, and `crate::schema` writes them into schemas.
//! Of them, `crate::check` enforces only the patterns. For each other marker the validation crate
//! has a rule of its own, and a test on a real API server makes sure that the two agree.
//!
//! Markers that are kept as constants are in this crate's `check/patterns.rs` and
//! `schema/named_markers.rs`.

use crate::FeatureGate;
use crate::check::Rule;

/// One statement about a field or a struct.
#[derive(Debug)]
pub enum SchemaMarker {
    /// The list's items are identified and merged by this field (`listType=map`).
    KeyedBy(&'static str),
    /// No two items of the list are equal (`listType=set`).
    Set,
    /// The struct is replaced whole, and never merged (`structType=atomic`).
    Atomic,
    /// The API server fills in this string when the field is unset.
    DefaultText(&'static str),
    /// The API server fills in this JSON when the field is unset.
    DefaultJson(fn() -> serde_json::Value),
    /// The API server keeps a `null`, and so does not replace it with the default.
    Nullable,
    /// A webhook fills the field in for only some of the kinds that hold it, so the schema has no
    /// default.
    DefaultedByWebhook,
    /// The string matches this pattern.
    Matches(&'static Pattern),
    /// The string has this OpenAPI format.
    Format(&'static str),
    /// The string has at most this many characters, as its syntax implies. It is stated because an
    /// API server refuses a CEL rule whose cost it cannot bound.
    Longest(usize),
    /// Exactly one field of the struct is set.
    OneField,
    /// At least one field of the struct is set.
    NotEmpty,
    /// For each of the values (second), the list has an item with that value in the field (first).
    HasEach(&'static str, &'static [&'static str]),
    /// Upstream's own manual also spells the key this way, so that spelling gets no warning.
    AlsoSpelt(&'static str),
    /// Upstream decodes this struct strictly, so a key that is no field is an error.
    RefusesUnknownKeys,
    /// The value satisfies a CEL rule (first), or is refused with the message (second).
    Rule(&'static str, &'static str),
    /// These markers apply to each item of the list.
    Each(&'static [SchemaMarker]),
    /// These markers apply only when the feature gate is on.
    With(FeatureGate, &'static [SchemaMarker]),
    /// These markers apply only when the feature gate is off.
    Without(FeatureGate, &'static [SchemaMarker]),
    /// The list has at most this many items. Unlike `length`, this can depend on a feature gate.
    MostItems(usize),
    /// The number is one of these.
    Integers(&'static [i32]),
    /// The field is a machine's spec whose provider spec is completed elsewhere. So the checker
    /// leaves that provider spec out, and an editor's schema requires none of its fields.
    IncompleteProviderSpec,
    /// The string has one of these OpenAPI formats.
    AnyFormat(&'static [&'static str]),
}

/// A regular expression that a string must match, and what to report when it does not.
#[derive(Debug)]
pub struct Pattern {
    /// The expression, as a schema states it.
    pub(crate) regex: &'static str,
    /// Tests a string against the compiled expression.
    pub(crate) is_match: fn(&str) -> bool,
    /// The severity, reason and code of the finding.
    pub(crate) rule: Rule,
    /// Words the finding for a string that does not match.
    pub(crate) message: fn(&str) -> String,
}
