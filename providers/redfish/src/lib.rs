//! Plans and performs fencing for two-node clusters.
//!
//! To fence a node is to cut its power, so that its peer can safely go on alone. That is done
//! through the node's baseboard management controller (BMC), which speaks Redfish.
//!
//! [`plan`] shows, offline, what Pacemaker will be set up with. The `redfish` feature adds `Bmc`,
//! which calls a BMC.

#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "client")]
mod client;
mod plan;

#[cfg(feature = "client")]
pub use client::{Bmc, Error, ErrorKind, Power, PowerControl, Switched, System, check_distinct};
pub use plan::plan;
