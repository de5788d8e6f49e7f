//! Manages the groups that machines share. Only explicit calls create or delete them.
//!
//! `placement.rs` has placement groups. `security.rs` has the security group for EFA, and
//! `security_changes.rs` makes the changes to its rules and tags. `tags.rs` has the tags that show
//! who owns a group.

mod placement;
mod security;
mod security_changes;
mod tags;

pub use self::placement::{PlacementGroup, PlacementStrategy};
pub use self::security::EfaSecurityGroup;
