//! Has one module for each command, with the command's arguments and a `run` function.
//!
//! `jobs` is not a command: it holds what `apply`, `status` and `delete` share.

pub(crate) mod apply;
pub(crate) mod convert;
pub(crate) mod crd;
pub(crate) mod delete;
pub(crate) mod explain;
pub(crate) mod fence;
mod jobs;
pub(crate) mod machine_sets;
pub(crate) mod plan;
pub(crate) mod schema;
pub(crate) mod status;
pub(crate) mod validate;
pub(crate) mod webhook;
