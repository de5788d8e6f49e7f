//! Plans and runs OpenShift Machines on Amazon EC2.
//!
//! [`plan`] shows the calls that would launch a machine, and needs neither a network nor the AWS
//! SDK. The `aws` feature adds `AwsProvider`, which sends the same requests.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod owner;
mod plan;
#[cfg(feature = "sdk")]
mod provider;
mod requests;
mod spec;

pub use plan::plan;
#[cfg(feature = "sdk")]
pub use provider::{AwsProvider, EfaSecurityGroup, PlacementGroup, PlacementStrategy};
