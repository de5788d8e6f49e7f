//! Implements the provider, which finds, launches and terminates instances through the AWS SDK.
//!
//! `aws_provider.rs` has [`AwsProvider`]. For each call it builds a `MachineScope` (`scope.rs`),
//! and these files add methods to that scope:
//!
//! | Files | Job |
//! |---|---|
//! | `lifecycle.rs` | One step of `ensure`, `observe` or `delete`. Start reading here |
//! | `find.rs` | Finds the machine's instances |
//! | `resolve.rs`, `efa.rs` | Look up and check what the spec refers to |
//! | `launch.rs`, `client_tokens.rs` | Launch an instance, at most once |
//! | `hosts.rs`, `unlisted_hosts.rs` | Allocate and release a dedicated host |
//! | `load_balancers.rs`, `targets.rs` | Register and deregister the instance |
//! | `capacity.rs` | Finds the size of an instance type, for the autoscaler |
//! | `status.rs`, `addresses.rs` | Describe the instance for the Machine's status |
//!
//! `instance.rs` reads an instance, and `recorded.rs` reads what the status says of it. `groups/`
//! manages the groups that machines share. The other files set up and wrap the SDK.

mod addresses;
mod aws_provider;
mod capacity;
mod client_tokens;
mod clients;
mod credentials;
mod efa;
mod errors;
mod find;
mod groups;
mod hosts;
mod instance;
mod launch;
mod lifecycle;
mod limits;
mod load_balancers;
mod recorded;
mod redact;
mod resolve;
mod scope;
mod spent_tokens;
mod status;
mod targets;
mod timing;
mod to_sdk;
mod unlisted_hosts;
mod web_identity;

pub use self::aws_provider::AwsProvider;
pub use self::groups::{EfaSecurityGroup, PlacementGroup, PlacementStrategy};
