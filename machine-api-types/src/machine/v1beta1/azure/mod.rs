//! The provider spec and status of a machine on Microsoft Azure.

mod diagnostics;
mod disk;
mod image;
mod platform;
mod security;
mod spec;
mod status;

pub use diagnostics::*;
pub use disk::*;
pub use image::*;
pub use security::*;
pub use spec::*;
pub use status::*;
