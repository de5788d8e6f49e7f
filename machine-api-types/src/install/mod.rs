//! The installer's `install-config.yaml`: its pools, its platform and its fencing entries.
//!
//! Keys are read in any case, as the installer reads them. What is not typed passes through.

mod address;
mod config;
mod fencing;
mod hidden;
mod ibmcloud;
mod platform;
mod secret;

pub use address::{AddressError, BmcAddress, Transport};
pub use config::*;
pub use fencing::*;
pub use hidden::{AddressText, SecretText};
pub use ibmcloud::*;
pub use platform::*;
pub use secret::FencingSecret;
