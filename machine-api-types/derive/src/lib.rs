//! `#[derive(Wire)]`, for the structs of `machine-api-types` alone.
//!
//! The derive only lists a struct's fields. Decoding, encoding and checking are ordinary
//! functions in that crate's `wire` module.

mod expand;
mod model;

use proc_macro::TokenStream;

/// Gives a struct lossless serde support, its field table, its `with_*` setters, `Eq`,
/// `JsonSchema` and `garde::Validate`.
///
/// The struct needs `Default`, `PartialEq` and a field `rest: Rest`. Every other field is an `Option`, or the
/// `ObjectMeta` of a root kind. A type parameter stands for another such struct.
///
/// | Attribute | On | Meaning |
/// |---|---|---|
/// | `root` | struct | Reads and writes `apiVersion` and `kind`, from `k8s_openapi::Resource` |
/// | `lenient` | struct | Part of a provider spec: see `Dialect::Lenient` |
/// | `partial` | struct | Types some of upstream's fields; another key is reported only as a misspelling |
/// | `name = "…"` | field | The wire name, where it is not the field's name in camel case |
/// | `required` | field | Must be set |
/// | `ignored` | field | Upstream takes it and does not read it; validation and conversion warn |
/// | `range = a..=b` | field | Bounds of a number |
/// | `length = a..=b` | field | Bounds on the characters of a string or the items of a list |
/// | `one_of = ["…"]` | field | The values of its enum that the field takes, where it does not take all |
/// | `gate = Name` | field | The `FeatureGate` without which the field does not exist |
/// | `schema = [Mark, …]` | either | Patterns, and what only a schema needs: list keys, defaults and CEL. See `wire::marks` |
#[proc_macro_derive(Wire, attributes(wire))]
pub fn derive_wire(input: TokenStream) -> TokenStream {
    syn::parse(input)
        .and_then(model::Record::parse)
        .map_or_else(syn::Error::into_compile_error, |record| expand::record(&record))
        .into()
}
