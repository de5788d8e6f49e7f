//! What a provider call found, and how to record it.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use machine_api_support::text::printable;
use machine_api_types::core::v1::NodeAddress;
use machine_api_types::internal::record::State;
use machine_api_types::machine::v1beta1::ProviderStatus;

use crate::Recordable;
use crate::record::record;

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

    /// Writes what was seen into the fields that upstream uses: the provider ID, the addresses, the
    /// `InstanceExists` or `Ready` condition and so on.
    ///
    /// Store the object afterwards. That record is how a later call tells a lost resource from one
    /// that was never made.
    pub fn record(&self, object: &mut impl Recordable) {
        let state = match self {
            Self::Ready(observed) => State::Ready(&observed.warnings),
            Self::Pending { reason, .. } => State::Pending(reason),
            Self::Lost { reason, .. } => State::Lost(reason),
            Self::Absent => State::Absent,
        };
        record(object, self.observed(), state);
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
