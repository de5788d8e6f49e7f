//! How each kind stores what a provider found.
//!
//! This module serves the other crates of machine-api, and may change in any release.

mod condition;
mod machine;
mod openstack;

use std::collections::BTreeMap;

pub use condition::HasConditions;

use crate::core::v1::NodeAddress;
use crate::machine::v1beta1::ProviderStatus;
use crate::meta::v1::Time;

/// A kind that has a cloud resource, and fields in which to record it.
pub trait RecordStatus {
    /// Writes `outcome` into the fields that upstream uses.
    fn record_status(&mut self, outcome: &Outcome<'_>);

    /// Whether the object records a resource.
    fn is_provisioned(&self) -> bool;
}

/// The result of one call to a provider.
pub struct Outcome<'a> {
    /// The resource, if the call saw one.
    pub seen: Option<Seen<'a>>,
    /// How things stand.
    pub state: State<'a>,
    /// The time of the call. This crate reads no clock.
    pub time: Time,
}

/// A cloud resource as it was seen.
pub struct Seen<'a> {
    /// The cloud's ID for it.
    pub id: &'a str,
    /// The cloud's word for its state.
    pub state: &'a str,
    /// For an instance, its `spec.providerID`.
    pub provider_id: &'a Option<String>,
    /// For an instance, where it can be reached.
    pub addresses: &'a [NodeAddress],
    /// For an instance, labels that describe it.
    pub labels: &'a BTreeMap<String, String>,
    /// What the provider wants to find in `status.providerStatus` next time.
    pub provider_status: &'a Option<ProviderStatus>,
}

impl Seen<'_> {
    fn addresses_if_any(&self) -> Option<Vec<NodeAddress>> {
        if self.addresses.is_empty() { None } else { Some(self.addresses.to_vec()) }
    }
}

/// How things stand after one call to a provider.
#[derive(Clone, Copy)]
pub enum State<'a> {
    /// The resource is usable. These are the provider's warnings.
    Ready(&'a [String]),
    /// The cloud is still at work on this.
    Pending(&'a str),
    /// Nothing exists.
    Absent,
    /// The resource has vanished, for this cause.
    Lost(&'a str),
    /// The resource has failed for good.
    Failed {
        /// The cause in one word, which both APIs know.
        reason: &'static str,
        /// The cause for people.
        message: &'a str,
    },
}

impl Outcome<'_> {
    fn is_ready(&self) -> bool {
        matches!(self.state, State::Ready(_))
    }

    fn set_ready_condition<R: HasConditions>(&self, object: &mut R, holds: bool) {
        let (reason, message) = match self.state {
            State::Ready(warnings) => ("Ready", warnings.join("; ")),
            State::Pending(message) => ("Pending", message.to_owned()),
            State::Absent => ("Absent", String::new()),
            State::Lost(message) => ("Lost", message.to_owned()),
            State::Failed { reason, message } => (reason, message.to_owned()),
        };
        object.set_condition(R::READY, holds, reason, &message, &self.time);
    }
}
