//! One module for each command.

pub(crate) mod convert;
pub(crate) mod crd;
mod drive;
pub(crate) mod fence;
pub(crate) mod machine_sets;
pub(crate) mod plan;
mod results;
pub(crate) mod run;
pub(crate) mod schema;
pub(crate) mod validate;
pub(crate) mod webhook;
