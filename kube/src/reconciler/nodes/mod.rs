//! The work on Nodes: linking each to its Machine, and draining and deleting it with that Machine.

mod drain;
mod evict;
mod link;
mod summary;

pub(super) use drain::{DrainState, Drainer, is_excluded_from_draining};
pub use link::NodeLinker;
pub(super) use summary::NodeSummary;
