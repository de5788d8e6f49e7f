//! Plans and runs machines, the boot image and a cluster's infrastructure on IBM Cloud VPC.
//!
//! [`plan`], [`plan_cluster`] and [`machine_sets`] are pure. The `ibmcloud` feature adds
//! `IbmCloudProvider`, which sends the same requests.

#![cfg_attr(not(feature = "client"), allow(dead_code, reason = "a plan reads and deletes nothing"))]

mod call;
#[cfg(feature = "client")]
mod client;
mod cluster;
mod image;
mod machine;
mod machine_sets;
mod names;
mod operations;
mod plan;
#[cfg(feature = "client")]
mod provider;
mod resource;

#[cfg(feature = "client")]
pub use client::Endpoints;
use machine_api_provider::Error;
pub use machine_sets::machine_sets;
pub use plan::{plan, plan_cluster};
#[cfg(feature = "client")]
pub use provider::{IbmCloudProvider, ImageFile, OwnedResource};

/// An error in a field of a Machine's provider spec.
fn in_spec(names: &[&str], message: impl Into<String>) -> Error {
    let path = ["spec", "providerSpec", "value"].iter().chain(names);
    Error::misconfigured(path.copied().collect(), message)
}

/// An error in a field of an install-config's `platform.ibmcloud`.
fn in_platform(name: &str, message: impl Into<String>) -> Error {
    in_config(&["platform", "ibmcloud", name], message)
}

fn in_config(names: &[&str], message: impl Into<String>) -> Error {
    Error::misconfigured(names.iter().copied().collect(), message)
}
