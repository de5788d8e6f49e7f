//! One module for each command.

pub(crate) mod convert;
mod drive;
pub(crate) mod fence;
pub(crate) mod plan;
pub(crate) mod run;
pub(crate) mod validate;
