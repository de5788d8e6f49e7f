//! Describes a cloud resource as a provider saw it.

use std::collections::BTreeMap;

use machine_api_types::core::v1::NodeAddress;
use machine_api_types::machine::v1beta1::ProviderStatus;

/// Holds what a provider saw of one cloud resource, such as an instance.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Observed {
    /// The cloud's ID of the resource.
    pub id: String,
    /// The state of the resource, in the cloud's own word, such as `running`.
    pub state: String,
    /// The value for the machine's `spec.providerID`. Only an instance has one.
    pub provider_id: Option<String>,
    /// The addresses at which an instance can be reached.
    pub addresses: Vec<NodeAddress>,
    /// The labels that describe an instance, such as its zone.
    pub labels: BTreeMap<String, String>,
    /// The value for `status.providerStatus`, which the provider reads on its next call.
    pub provider_status: Option<ProviderStatus>,
    /// Messages about things that worked, but are probably a mistake.
    pub warnings: Vec<String>,
}

impl Observed {
    /// Creates a description with this ID and state, and nothing else.
    pub fn new(id: impl Into<String>, state: impl Into<String>) -> Self {
        Self { id: id.into(), state: state.into(), ..Self::default() }
    }
}
