//! Makes two decisions for a two-node cluster, as pure functions.
//!
//! [`decide_start`] says how a node starts etcd, and [`check_upgrade`] says whether an upgrade may
//! begin.

mod start;
mod upgrade;

pub use start::{EtcdData, Membership, PeerState, Start, decide_start};
pub use upgrade::{STALE_AFTER, UpgradeBlocker, check_upgrade};
