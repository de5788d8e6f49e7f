//! Decodes and encodes API objects without losing anything.
//!
//! "The wire" is an object as JSON or YAML, the way an API server or a file has it. A plain serde
//! derive drops the keys that it does not know, and fails at the first value of the wrong type.
//! A controller can afford neither: it would erase the fields of a newer API when it writes an
//! object back, and one bad object would stop its watch. So our structs derive `Wire` instead.
//!
//! # One struct, from start to end
//!
//! This is the `placement` of an AWS machine, shortened:
//!
//! ```text
//! #[derive(Default, PartialEq, Wire)]
//! #[wire(lenient)]
//! pub struct Placement {
//!     pub region: Option<String>,
//!     pub availability_zone: Option<String>,
//!     pub tenancy: Option<Tenancy>,
//!     rest: Rest,
//! }
//! ```
//!
//! We decode it from untidy input, edit one field, and encode it again:
//!
//! ```
//! use machine_api::types::machine::v1beta1::aws::Placement;
//! use serde_json::json;
//!
//! // 1. Decode.
//! let mut placement: Placement = serde_json::from_value(json!({
//!     "region": "us-east-2",            // Just as we would write it.
//!     "AvailabilityZone": "us-east-2a", // The key is in another case.
//!     "tenancy": ["default"],           // The value has the wrong type.
//!     "rack": 7,                        // The struct has no such field.
//! }))?;
//! assert_eq!(placement.region.as_deref(), Some("us-east-2"));
//! assert_eq!(placement.availability_zone.as_deref(), Some("us-east-2a"));
//! assert_eq!(placement.tenancy, None);
//!
//! // 2. Edit.
//! placement.availability_zone = Some("us-east-2b".to_owned());
//!
//! // 3. Encode. Only the edit shows.
//! let expected = json!({
//!     "region": "us-east-2",
//!     "AvailabilityZone": "us-east-2b",
//!     "tenancy": ["default"],
//!     "rack": 7,
//! });
//! assert_eq!(serde_json::to_value(&placement)?, expected);
//! # Ok::<(), serde_json::Error>(())
//! ```
//!
//! **Decoding** is one pass over the input. Each value goes into its typed field if it can.
//! Whenever the field alone would not encode back to the same input, the private `rest` keeps the
//! *raw* input, and a copy of what was *decoded* from it:
//!
//! | Key in the input | The typed field holds | `rest` keeps |
//! |---|---|---|
//! | `region` | `"us-east-2"` | nothing |
//! | `AvailabilityZone` | `"us-east-2a"` | the key as spelt; raw and decoded `"us-east-2a"` |
//! | `tenancy` | `None` | raw `["default"]`, of which nothing was decoded |
//! | `rack` | (there is none) | the key and its value |
//!
//! Tidy input leaves `rest` empty, and an empty `rest` allocates nothing.
//!
//! **Editing** is plain assignment. Nothing tracks it, and `rest` does not change.
//!
//! **Encoding** compares each field that `rest` knows with what was decoded. `tenancy` is still
//! `None`, so its raw input is written. `availability_zone` differs, so its new value is written,
//! under the key as it was spelt. Unknown keys follow the fields.
//!
//! Decoding therefore fails only on broken syntax, on another `apiVersion` or `kind`, or if the
//! outermost value has the wrong type. The mistakes are found later: validation asks
//! [`for_each_decode_issue`] what `rest` holds, and would report three issues here.
//!
//! # Terms
//!
//! - **Upstream** is the Go code of OpenShift and Cluster API, whose types ours mirror.
//! - A **provider spec** is the `providerSpec.value` of an OpenShift Machine: one cloud's settings,
//!   which the API server stores without a schema, and which Go code decodes later.
//! - A **wire type** implements [`Wire`], and so can be the type of a field. Code that serves all
//!   of them alike sees a value as `dyn` [`AnyWire`].
//! - A **wire struct** has `#[derive(Wire)]`, which implements [`Struct`]. A **record** is a wire
//!   struct seen through `dyn` [`Record`], by code that serves all structs alike.
//! - A **root kind** is a whole object, such as a Machine. It has `apiVersion`, `kind` and
//!   `metadata`.
//! - A struct's **field table** has a [`Field`] for each field, with its wire name, bounds and doc
//!   comment. The derive writes it; validation and the schema writer read it.
//! - A [`Shape`] says which JSON belongs in a place: a string, a list of integers, and so on.
//! - A [`SchemaMarker`] is one more statement about a field, like a kubebuilder marker in Go.
//! - A [`Dialect`] says how a real cluster reads a struct: strictly, as an API server does, or
//!   leniently, as Go code reads a provider spec.
//! - A value is decoded **exactly** if it encodes back to its input. If not, the decoder returns
//!   the input as a [`RawInput`], for the enclosing struct to keep in its [`Rest`].
//! - A [`DecodeIssue`] is something in a `Rest` that a user should hear of.
//! - A **slot** is the place that a value is decoded into, usually an `Option`.
//! - A **cursor**, usually called `at`, is the path to a value, such as `spec.taints[0]`.
//!
//! # Files
//!
//! The first group is the mechanism, in the order in which to read it.
//!
//! | File | Job |
//! |---|---|
//! | `traits.rs` | Declares `Wire`, `Struct` and the traits for walking a value |
//! | `input.rs` | Declares what a wire type decodes from |
//! | `rest.rs` | Stores raw input, and applies an edit to it |
//! | `decode.rs` | Fills a struct's fields and its `rest` |
//! | `formats.rs` | Turns the values of any serde format into that input |
//! | `encode.rs` | Writes a struct back |
//! | `issues.rs` | Tells validation what a `rest` holds |
//! | `table.rs`, `markers.rs` | Describe fields and types |
//!
//! The second group makes each sort of Rust type a wire type.
//!
//! | File | Types |
//! |---|---|
//! | `scalars.rs` | Strings, numbers, booleans, times and free-form JSON |
//! | `collections.rs` | Lists and maps |
//! | `enums.rs` | String enums, through `wire_enum!` |
//! | `structs.rs` | Every struct with the derive |
//! | `metadata.rs` | k8s-openapi's `ObjectMeta` |
//!
//! Beside those, `lookahead.rs` lets a provider spec see its first keys before it picks a type, and
//! `schemars_and_garde.rs` implements the traits of those two libraries. The derive itself, with
//! the list of `#[wire(…)]` attributes, is the crate `machine-api-derive`.
//!
//! This module serves the other crates of machine-api, and may change in any release.

mod collections;
mod decode;
mod encode;
mod enums;
mod formats;
mod input;
mod issues;
mod lookahead;
mod markers;
mod metadata;
mod rest;
mod scalars;
mod schemars_and_garde;
mod structs;
mod table;
mod traits;

pub(crate) use decode::{deserialize, read_json_struct};
pub(crate) use encode::{fields_of, to_json, write_struct};
pub use enums::UnknownValue;
pub(crate) use enums::{read_enum, wire_enum};
pub use input::{Input, ListInput, MapInput, RawInput};
pub(crate) use input::{keep_raw, store_exact};
pub(crate) use issues::untyped_keys;
pub use issues::{DecodeIssue, for_each_decode_issue, is_malformed};
pub(crate) use machine_api_derive::Wire;
pub use markers::{Pattern, SchemaMarker};
pub use rest::Rest;
pub(crate) use schemars_and_garde::schema_and_validate;
pub use structs::FieldWalk;
pub use table::{Dialect, Field, Shape, TypeInfo};
pub use traits::{AnyList, AnyWire, Contents, Inspector, Record, Slot, Struct, Target, View, Wire};
