//! The provider spec and status of a machine on bare metal, which Metal³ provisions.

mod platform;
mod spec;

pub use spec::*;
