//! Defaults and checks the two autoscalers.
//!
//! Their bounds, durations and threshold are declared on their fields. `cluster` and `machine` have
//! the rest of upstream's webhooks, and warn of what its operator ignores.

mod bounds;
mod cluster;
mod machine;
