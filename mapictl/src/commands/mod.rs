//! One module for each command.

pub(crate) mod convert;
mod drive;
pub(crate) mod fence;
pub(crate) mod machine_sets;
pub(crate) mod plan;
mod results;
pub(crate) mod run;
pub(crate) mod validate;
