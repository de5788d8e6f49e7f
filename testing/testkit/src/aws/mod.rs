//! Provides two stand-ins for AWS on loopback, and helpers to inspect what was sent to them.
//!
//! - [`Script`] answers with the replies that a test gives it, which [`replies`] builds.
//! - [`Moto`] is a proxy in front of the moto emulator. `client_tokens.rs`, `placement_groups.rs`
//!   and `policy.rs` add what moto lacks, and `load_balancers.rs` sets load balancers up in it.
//! - `query.rs` reads and writes AWS's protocol, and `calls.rs` inspects the recorded calls.

mod calls;
mod client_tokens;
mod load_balancers;
mod moto;
mod placement_groups;
mod policy;
mod query;
pub mod replies;
mod script;

pub use calls::{assert_sent_as_planned, sent, writes};
pub use load_balancers::LoadBalancers;
pub use moto::{Moto, Network};
pub use policy::OPENSHIFT_POLICY;
pub use query::{Parameters, texts};
pub use script::Script;

/// Returns the environment that makes a program reach AWS only at `endpoint`, with made-up keys.
pub fn environment(endpoint: &str) -> [(&'static str, &str); 6] {
    [
        ("AWS_ENDPOINT_URL", endpoint),
        ("AWS_ACCESS_KEY_ID", "testing"),
        ("AWS_SECRET_ACCESS_KEY", "testing"),
        ("AWS_EC2_METADATA_DISABLED", "true"),
        ("AWS_CONFIG_FILE", "/dev/null"),
        ("AWS_SHARED_CREDENTIALS_FILE", "/dev/null"),
    ]
}
