//! Implements the client that reads and changes a server's power through its Redfish BMC.
//!
//! - `bmc.rs` has the client, [`Bmc`]. It implements the [`PowerControl`] trait of `power.rs`.
//! - `power_change.rs` sends a reset and polls until the power has changed. `pending.rs` tracks the
//!   requests to power on that may still take effect.
//! - `system.rs` reads the server's ComputerSystem resource.
//! - `connection.rs` makes the HTTP calls, and `error.rs` defines how they fail.

mod bmc;
mod connection;
mod error;
mod pending;
mod power;
mod power_change;
mod system;

pub use self::bmc::Bmc;
pub use self::error::{Error, ErrorKind};
pub use self::power::{Power, PowerControl, Switched};
pub use self::system::{System, check_distinct};
