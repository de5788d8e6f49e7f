//! Turns field tables into schemas: OpenAPI for our CRDs, JSON Schema for editors, and what
//! `schemars::JsonSchema` returns for a user's own CRD.
//!
//! One [`Writer`] writes all three, so that they cannot drift apart. Its [`Reader`] says which.
//!
//! | File | Job |
//! |---|---|
//! | `writer.rs` | Writes the schema of each shape, struct and field |
//! | `reader.rs` | Says who can read a schema |
//! | `markers.rs` | Adds what `#[wire(schema = […])]` says |
//! | `named_markers.rs` | Names the markers that are long, or that several fields share |
//! | `descriptions.rs` | Adds the doc comments |
//! | `keywords.rs` | Sets one keyword of a schema |
//!
//! This module serves the other crates of machine-api, and may change in any release.

mod descriptions;
mod keywords;
mod markers;
pub(crate) mod named_markers;
mod reader;
mod writer;

pub use reader::Reader;
pub use writer::Writer;
pub(crate) use writer::schema_for_users_crd;
