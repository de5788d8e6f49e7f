//! Provides the harness with which each provider shows that no fault duplicates or orphans a
//! resource.
//!
//! A test implements [`Scenario`] (`scenario.rs`), and puts an [`Injector`] (`injector.rs`) into
//! the proxy in front of its cloud. `every_call.rs` then makes each call fail in turn, and
//! `overlap.rs` makes writes arrive late or from two callers at once.

mod every_call;
mod injector;
mod overlap;
mod scenario;

pub use self::every_call::assert_survives_every_fault;
pub use self::injector::Injector;
pub use self::overlap::{Inspect, assert_survives_late_writes, assert_survives_two_callers};
pub use self::scenario::{Outcome, Scenario};
