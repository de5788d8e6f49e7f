//! Fencing for two-node clusters: what Pacemaker will be set up with, and power control through
//! Redfish.
//!
//! [`plan`] is offline. The `redfish` feature adds `Bmc`, which calls a BMC.

#[cfg(feature = "client")]
mod client;
mod plan;

#[cfg(feature = "client")]
pub use client::{Bmc, Error, ErrorKind, Power, PowerControl, Switched, System, check_distinct};
pub use plan::plan;
