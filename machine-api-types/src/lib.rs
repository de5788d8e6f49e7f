//! Typed structs for Kubernetes machine APIs, with one module for each API group and version.
//!
//! Decoding and then encoding an object loses nothing. Unknown fields, unknown enum values, values
//! of the wrong type and the difference between absent, `null` and empty all come back as they
//! were, except where you edited. A field that holds a value of the wrong type reads as `None`,
//! and validation reports it.
//!
//! Most programs use these through the `machine-api` crate.

// A map of this crate:
//
// - The API structs are in a folder for each group: `machine`, `cluster`, `infrastructure`,
//   `config`, `operator`, `etcd`, `core`, `meta` and `install`.
// - `wire` decodes and encodes them, and is the place to start reading. `check` and `schema` work
//   from the field tables that it defines.
// - `kinds` is the table of kinds, from which `Kind` and `Object` are made.
// - `conversion`, `record` and `two_node` are logic on top of the structs.

pub mod autoscaling;
mod check;
mod cloud_access;
pub mod cluster;
pub mod config;
pub mod conversion;
pub mod core;
pub mod etcd;
mod features;
pub mod infrastructure;
pub mod install;
#[doc(hidden)]
pub mod internal;
mod k8s_conversions;
mod kind;
mod kinds;
mod kinds_macro;
pub mod machine;
pub mod meta;
mod name_enum;
mod object;
pub mod operator;
mod patch;
mod path;
mod platform;
mod record;
mod replay_edit;
mod resource;
mod runs_in_cloud;
pub mod scalar;
mod schema;
mod secret_name;
pub mod two_node;
mod upcast;
mod wire;

pub use cloud_access::CloudAccess;
pub use features::{FeatureGate, FeatureGates, FeatureSet};
#[doc(no_inline)]
pub use k8s_openapi;
pub use kind::Kind;
pub use kinds::Object;
pub use name_enum::UnknownName;
pub use patch::merge_patch;
pub(crate) use path::Cursor;
pub use path::{FieldPath, PathStep};
pub use platform::{Architecture, Platform};
pub use runs_in_cloud::RunsInCloud;
pub use secret_name::SecretName;
pub use wire::UnknownValue;
