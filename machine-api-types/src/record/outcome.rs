//! Describes the result of one call to a provider, and the trait that writes it into an object.

use std::collections::BTreeMap;

use super::condition::HasConditions;
use crate::core::v1::NodeAddress;
use crate::machine::v1beta1::ProviderStatus;
use crate::meta::v1::Time;

/// A kind that has a cloud resource, and fields in which to record it.
pub trait RecordStatus {
    /// Writes `outcome` into the fields that upstream uses.
    fn record_status(&mut self, outcome: &Outcome<'_>);

    /// Returns whether the object has the ID of a cloud resource recorded.
    fn is_provisioned(&self) -> bool;
}

/// The result of one call to a provider.
pub struct Outcome<'a> {
    /// The resource, if the call saw one.
    pub seen: Option<Seen<'a>>,
    /// The state that the resource is in.
    pub state: State<'a>,
    /// The time of the call. This crate reads no clock.
    pub time: Time,
}

/// A cloud resource as the provider saw it.
pub struct Seen<'a> {
    /// The cloud's ID for the resource.
    pub id: &'a str,
    /// The cloud's own word for the resource's state, such as `running` or `ACTIVE`.
    pub state: &'a str,
    /// The `spec.providerID` of an instance.
    pub provider_id: &'a Option<String>,
    /// The addresses of an instance.
    pub addresses: &'a [NodeAddress],
    /// The labels that describe an instance, such as its zone.
    pub labels: &'a BTreeMap<String, String>,
    /// What the provider wants to find in `status.providerStatus` next time.
    pub provider_status: &'a Option<ProviderStatus>,
}

impl Seen<'_> {
    /// Returns the value for `status.addresses`, which is unset rather than empty.
    pub(super) fn addresses_if_any(&self) -> Option<Vec<NodeAddress>> {
        if self.addresses.is_empty() { None } else { Some(self.addresses.to_vec()) }
    }
}

/// The state of a cloud resource after one call to a provider.
#[derive(Clone, Copy)]
pub enum State<'a> {
    /// The resource is usable. The strings are the provider's warnings.
    Ready(&'a [String]),
    /// The cloud is still at work. The string says on what.
    Pending(&'a str),
    /// The resource does not exist.
    Absent,
    /// The resource existed and has vanished. The string says why.
    Lost(&'a str),
    /// The resource has failed for good.
    Failed {
        /// The cause in one word, which both the Machine API and Cluster API know.
        reason: &'static str,
        /// The cause in a sentence, for people to read.
        message: &'a str,
    },
}

impl Outcome<'_> {
    pub(super) fn is_ready(&self) -> bool {
        matches!(self.state, State::Ready(_))
    }

    /// Sets the object's main condition, with a reason and a message from this outcome.
    pub(super) fn set_ready_condition<R: HasConditions>(&self, object: &mut R, is_true: bool) {
        let (reason, message) = match self.state {
            State::Ready(warnings) => ("Ready", warnings.join("; ")),
            State::Pending(message) => ("Pending", message.to_owned()),
            State::Absent => ("Absent", String::new()),
            State::Lost(message) => ("Lost", message.to_owned()),
            State::Failed { reason, message } => (reason, message.to_owned()),
        };
        object.set_condition(R::READY, is_true, reason, &message, &self.time);
    }
}
