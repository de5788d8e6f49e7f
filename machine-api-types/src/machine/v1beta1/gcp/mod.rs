//! The provider spec and status of a machine on Google Cloud.

mod disk;
mod platform;
mod scheduling;
mod security;
mod spec;
mod status;

pub use disk::*;
pub use scheduling::*;
pub use security::*;
pub use spec::*;
pub use status::*;
