//! Plans and runs machines and server groups on OpenStack.
//!
//! [`plan`] shows the calls that would create an object's resources, and needs neither a network
//! nor an SDK. The `openstack` feature adds `OpenStackProvider`, which sends those same calls. Both
//! take OpenShift's Machine, and every version of OpenStackMachine and OpenStackServerGroup.

#![cfg_attr(docsrs, feature(doc_cfg))]
// Some parts of a request are read only by the provider, so they are unused without the SDK.
#![cfg_attr(not(feature = "sdk"), allow(dead_code))]

mod call;
mod errors;
mod json;
mod kinds;
mod owner;
mod plan;
#[cfg(feature = "sdk")]
mod provider;

pub use plan::{Plannable, plan};
#[cfg(feature = "sdk")]
pub use provider::{Cloud, OpenStackProvider};
