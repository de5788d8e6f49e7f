//! Defines the result of a successful provider call.

use std::fmt;
use std::time::Duration;

use machine_api_support::text::printable;
use machine_api_types::internal::record::State;

use crate::observed::Observed;
use crate::record::{Recordable, record};

/// Says what state a resource is in after one provider call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// The resource exists and is usable.
    Ready(Observed),
    /// The cloud is still at work. Call again.
    #[non_exhaustive]
    Pending {
        /// The time to wait before the next call.
        retry_after: Duration,
        /// A message that says what the provider is waiting for.
        reason: String,
        /// The resource, if it can be seen yet.
        observed: Option<Observed>,
    },
    /// Nothing exists: it never did, or deletion is complete.
    Absent,
    /// The resource existed and has vanished. It is not created again, so delete the object.
    #[non_exhaustive]
    Lost {
        /// A message that says what is known of the cause.
        reason: String,
        /// What is left of the resource, if the cloud still lists it.
        observed: Option<Observed>,
    },
}

impl Progress {
    /// Creates a [`Progress::Pending`].
    pub fn pending(
        retry_after: Duration,
        reason: impl Into<String>,
        observed: Option<Observed>,
    ) -> Self {
        Self::Pending { retry_after, reason: reason.into(), observed }
    }

    /// Creates a [`Progress::Lost`].
    pub fn lost(reason: impl Into<String>, observed: Option<Observed>) -> Self {
        Self::Lost { reason: reason.into(), observed }
    }

    /// Returns the resource, if the call saw one.
    pub fn observed(&self) -> Option<&Observed> {
        match self {
            Self::Ready(observed) => Some(observed),
            Self::Pending { observed, .. } | Self::Lost { observed, .. } => observed.as_ref(),
            Self::Absent => None,
        }
    }

    /// Returns how long to wait before the next call, if the cloud is still at work.
    pub fn retry_after(&self) -> Option<Duration> {
        match self {
            Self::Pending { retry_after, .. } => Some(*retry_after),
            _ => None,
        }
    }

    /// Writes this result into the fields of `object` that the Go controllers use: the provider ID,
    /// the addresses, the `InstanceExists` or `Ready` condition and so on.
    ///
    /// Store the object afterwards. A later call needs that record to tell a lost resource from one
    /// that was never created.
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
