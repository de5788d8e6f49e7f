//! The provider spec and status of a machine on IBM Cloud VPC.

mod platform;
mod spec;
mod status;

pub use spec::*;
pub use status::*;
