//! The installer's `install-config.yaml`: its pools, networks, platform and its fencing entries.
//!
//! As in the installer, keys are matched without regard to case. Keys that have no typed field are
//! kept unchanged.
//!
//! Start from [`InstallConfig`]. Its control plane holds a [`FencingCredential`] for each node of a
//! two-node cluster, which has a [`BmcAddress`] and becomes a [`FencingSecret`].

mod address;
mod config;
mod fencing;
mod ibmcloud;
mod mac;
mod networking;
mod platform;
mod redacted;
mod secret;

pub use address::{AddressError, BmcAddress, Transport};
pub use config::*;
pub use fencing::*;
pub use ibmcloud::*;
pub use networking::*;
pub use platform::*;
pub use redacted::{AddressText, SecretText};
pub use secret::FencingSecret;
