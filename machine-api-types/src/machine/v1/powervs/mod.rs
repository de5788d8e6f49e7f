//! The provider spec and status of a machine on IBM Power Virtual Server (PowerVS).
//!
//! An older spec of the same `kind` is in [`v1alpha1`](crate::machine::v1alpha1::powervs).

mod config;
mod platform;
mod status;

pub use config::*;
pub use status::*;
