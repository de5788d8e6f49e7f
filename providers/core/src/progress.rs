//! What a provider call found, and how to record it.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use machine_api_types::core::v1::NodeAddress;
use machine_api_types::machine::v1beta1::{Machine, ProviderStatus, labels};
use machine_api_types::text::printable;

/// How things stand after one call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// The resource exists and is usable.
    Ready(Observed),
    /// The cloud is still at work. Call again.
    #[non_exhaustive]
    Pending {
        /// When to call again.
        retry_after: Duration,
        /// What is being waited for.
        reason: String,
        /// The resource, if it can be seen yet.
        observed: Option<Observed>,
    },
    /// Nothing exists: it never did, or deletion is complete.
    Absent,
    /// The resource existed and has vanished. It is not made again: delete the object.
    #[non_exhaustive]
    Lost {
        /// What is known of the cause.
        reason: String,
        /// What is left of the resource, if the cloud still lists it.
        observed: Option<Observed>,
    },
}

/// A cloud resource as it was seen.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Observed {
    /// The cloud's ID for it.
    pub id: String,
    /// The cloud's word for its state.
    pub state: String,
    /// For an instance, its `spec.providerID`.
    pub provider_id: Option<String>,
    /// For an instance, where it can be reached.
    pub addresses: Vec<NodeAddress>,
    /// For an instance, labels that describe it, such as its zone.
    pub labels: BTreeMap<String, String>,
    /// What the provider wants to find in `status.providerStatus` next time.
    pub provider_status: Option<ProviderStatus>,
    /// What worked, but is probably a mistake.
    pub warnings: Vec<String>,
}

impl Observed {
    /// A resource with this ID and state.
    pub fn new(id: impl Into<String>, state: impl Into<String>) -> Self {
        Self { id: id.into(), state: state.into(), ..Self::default() }
    }
}

impl Progress {
    /// Makes [`Progress::Pending`].
    pub fn pending(
        retry_after: Duration,
        reason: impl Into<String>,
        observed: Option<Observed>,
    ) -> Self {
        Self::Pending { retry_after, reason: reason.into(), observed }
    }

    /// Makes [`Progress::Lost`].
    pub fn lost(reason: impl Into<String>, observed: Option<Observed>) -> Self {
        Self::Lost { reason: reason.into(), observed }
    }

    /// The resource, if the call saw one.
    pub fn observed(&self) -> Option<&Observed> {
        match self {
            Self::Ready(observed) => Some(observed),
            Self::Pending { observed, .. } | Self::Lost { observed, .. } => observed.as_ref(),
            Self::Absent => None,
        }
    }

    /// When to call again, if the cloud is still at work.
    pub fn retry_after(&self) -> Option<Duration> {
        match self {
            Self::Pending { retry_after, .. } => Some(*retry_after),
            _ => None,
        }
    }

    /// Writes what was seen into the fields that upstream uses: `spec.providerID`,
    /// `status.addresses`, `status.providerStatus`, and the instance's labels and state.
    ///
    /// Store the machine afterwards. That record is how a later call tells a lost instance from one
    /// that was never launched.
    pub fn record(&self, machine: &mut Machine) {
        let Some(observed) = self.observed() else { return };
        let spec = machine.spec.get_or_insert_default();
        if observed.provider_id.is_some() {
            spec.provider_id.clone_from(&observed.provider_id);
        }
        // The termination handler finds the nodes that may be taken back by this label.
        if let Some(value) = observed.labels.get(labels::INTERRUPTIBLE) {
            let node = spec.metadata.get_or_insert_default().labels.get_or_insert_default();
            node.insert(labels::INTERRUPTIBLE.to_owned(), value.clone());
        }
        let status = machine.status.get_or_insert_default();
        status.addresses = Some(observed.addresses.clone()).filter(|all| !all.is_empty());
        if observed.provider_status.is_some() {
            status.provider_status.clone_from(&observed.provider_status);
        }
        for (key, value) in observed.labels.clone() {
            machine.metadata.labels.get_or_insert_default().insert(key, value);
        }
        let annotations = machine.metadata.annotations.get_or_insert_default();
        annotations.insert(labels::INSTANCE_STATE_ANNOTATION.to_owned(), observed.state.clone());
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ready(Observed { id, state, .. }) => {
                write!(f, "ready: {} is {}", printable(id), printable(state))
            }
            Self::Pending { reason, .. } => write!(f, "pending: {}", printable(reason)),
            Self::Absent => f.write_str("absent"),
            Self::Lost { reason, .. } => write!(f, "lost: {}", printable(reason)),
        }
    }
}
