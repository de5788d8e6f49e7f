//! Plans and runs machines, the boot image and a cluster's infrastructure on IBM Cloud VPC.
//!
//! [`plan`], [`plan_cluster`] and [`machine_sets`] work offline. The `ibmcloud` feature adds
//! `IbmCloudProvider`, which sends the requests that the plans show.

// `operations` lists IBM's API, and a `call` is one request to it. `machine`, `image` and `cluster`
// build the calls, with the names in `names`. `plan` shows those calls, and `provider` sends them
// through `client`, which decodes the replies into the types in `resource`.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(not(feature = "client"), allow(dead_code, reason = "a plan reads and deletes nothing"))]

mod call;
#[cfg(feature = "client")]
mod client;
mod cluster;
mod errors;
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
pub use machine_sets::machine_sets;
pub use plan::{plan, plan_cluster};
#[cfg(feature = "client")]
pub use provider::{IbmCloudProvider, ImageFile, OwnedResource};
