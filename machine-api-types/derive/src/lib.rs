//! Provides `#[derive(Wire)]`, which works only for the structs of `machine-api-types`.
//!
//! The derive only lists a struct's fields. Decoding, encoding and checking are ordinary
//! functions in that crate, whose `wire` module explains them.
//!
//! `model.rs` parses a struct and its attributes, and `expand.rs` writes the code for it.

mod expand;
mod model;

use proc_macro::TokenStream;

use crate::model::WireStruct;

/// Gives a struct lossless serde support, its field table, its `with_*` setters, `Eq`,
/// `JsonSchema` and `garde::Validate`.
///
/// The struct needs `Default`, `PartialEq` and a field `rest: Rest`. Every other field is an
/// `Option`, or the `ObjectMeta` of a root kind. A type parameter stands for another such struct.
/// Doc comments become the descriptions in schemas.
///
/// ```text
/// /// A disk of a machine.
/// #[derive(Clone, Debug, Default, PartialEq, Wire)]
/// #[wire(lenient)]
/// pub struct Disk {
///     /// The size in GiB.
///     #[wire(name = "sizeGiB", required, range = 1..=1024)]
///     pub size_gib: Option<i32>,
///     pub(crate) rest: Rest,
/// }
/// ```
///
/// # Attributes of a struct
///
/// | Attribute | Meaning |
/// |---|---|
/// | `root` | It reads and writes `apiVersion` and `kind`, from `k8s_openapi::Resource` |
/// | `lenient` | It is part of a provider spec, and is read as `Dialect::Lenient` says |
/// | `partial` | It has only some of upstream's fields; another key is reported only as a typo |
/// | `schema = […]` | As for a field |
///
/// # Attributes of a field
///
/// | Attribute | Meaning |
/// |---|---|
/// | `name = "…"` | The wire name, where that is not the field's name in camel case |
/// | `required` | It must be set |
/// | `ignored` | Upstream accepts it and does not read it; validation and conversion warn |
/// | `range = a..=b` | The bounds of a number |
/// | `length = a..=b` | The bounds on the characters of a string or the items of a list |
/// | `one_of = ["…"]` | The values that it accepts, if those are only some of its enum's |
/// | `gate = Name` | The `FeatureGate` without which it does not exist |
/// | `schema = […]` | Patterns, list keys, defaults and CEL rules: see `wire::SchemaMarker` |
#[proc_macro_derive(Wire, attributes(wire))]
pub fn derive_wire(input: TokenStream) -> TokenStream {
    match syn::parse(input).and_then(WireStruct::parse) {
        Ok(wire_struct) => expand::all_impls(&wire_struct).into(),
        Err(error) => error.into_compile_error().into(),
    }
}
