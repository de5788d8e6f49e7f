//! Writes what a provider found in the cloud into an object, in the fields that upstream uses.
//!
//! `outcome.rs` describes the result of one call to a provider, and declares [`RecordStatus`].
//! `machine.rs` and `openstack.rs` implement that trait for each kind, and `condition.rs` sets a
//! condition on any of them.
//!
//! This module serves the other crates of machine-api, and may change in any release.

mod condition;
mod machine;
mod openstack;
mod outcome;

pub use condition::HasConditions;
pub use outcome::{Outcome, RecordStatus, Seen, State};
