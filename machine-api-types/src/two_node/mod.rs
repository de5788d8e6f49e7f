//! Two decisions in a two-node cluster, as pure functions: how a node starts etcd, and whether an
//! upgrade may begin.

mod start;
mod upgrade;

pub use start::{EtcdData, Membership, PeerState, Start, decide_start};
pub use upgrade::{STALE_AFTER, UpgradeBlocker, check_upgrade};
