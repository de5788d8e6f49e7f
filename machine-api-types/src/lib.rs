//! Typed structs for Kubernetes machine APIs, with one module for each API group and version.
//!
//! Decoding and then encoding an object loses nothing. Unknown fields, unknown enum values, values
//! of the wrong type and the difference between absent, `null` and empty all come back as they
//! were, except where you edited. A field that holds a value of the wrong type reads as `None`,
//! and validation reports it.
//!
//! Most programs use these through the `machine-api` crate.

mod check;
mod cloud_access;
pub mod config;
pub mod conversion;
pub mod core;
mod edit;
pub mod etcd;
mod features;
pub mod infrastructure;
pub mod install;
#[doc(hidden)]
pub mod internal;
mod kind;
mod kinds;
mod kubernetes;
pub mod machine;
pub mod meta;
mod named;
mod object;
pub mod operator;
mod patch;
mod path;
mod platform;
mod record;
mod resource;
mod schema;
pub mod two_node;
mod wire;

pub use cloud_access::{CloudAccess, RunsInCloud, SecretName};
pub use features::{FeatureGate, FeatureGates, FeatureSet};
#[doc(no_inline)]
pub use k8s_openapi;
pub use kind::Kind;
pub use kinds::Object;
pub use named::UnknownName;
pub use patch::merge_patch;
pub(crate) use path::Cursor;
pub use path::{FieldPath, PathStep};
pub use platform::Platform;
pub use wire::UnknownValue;
