//! Plans and runs OpenShift Machines on Amazon EC2.
//!
//! [`plan`] is pure and needs no SDK. The `aws` feature adds `AwsProvider`, which sends the same
//! requests.

mod owner;
mod plan;
#[cfg(feature = "sdk")]
mod provider;

use machine_api_provider::Error;
use machine_api_types::FieldPath;
use machine_api_types::machine::v1beta1::aws::AwsMachineProviderConfig as Config;
pub use plan::plan;
#[cfg(feature = "sdk")]
pub use provider::{AwsProvider, EfaSecurityGroup, PlacementGroup, PlacementStrategy};

/// The path of a field of a Machine's provider spec.
fn spec_field(names: &[&str]) -> FieldPath {
    ["spec", "providerSpec", "value"].iter().chain(names).copied().collect()
}

/// An error that only a change to that field, or to what it names, will mend.
fn misconfigured(names: &[&str], message: impl Into<String>) -> Error {
    Error::misconfigured(spec_field(names), message)
}

fn not_for_aws() -> Error {
    misconfigured(&["kind"], format!("must be {} for a machine on AWS", Config::KIND))
}
