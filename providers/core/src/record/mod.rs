//! How each kind stores what a provider found.

mod machine;
mod openstack;

use std::time::SystemTime;

use machine_api_types::k8s_openapi::jiff::Timestamp;
use machine_api_types::meta::v1::{Condition, ConditionStatus, Time};

use crate::{Error, ErrorKind, Observed};

/// A kind that [`Progress::record`](crate::Progress::record) can write to. Only this crate
/// implements it.
pub trait Recordable: TakeIn {}

impl<T: TakeIn> Recordable for T {}

/// This module is private, which seals [`Recordable`].
pub trait TakeIn {
    #[doc(hidden)]
    fn take_in(&mut self, observed: Option<&Observed>, state: State<'_>);
}

#[derive(Clone, Copy)]
pub enum State<'a> {
    Ready,
    Pending(&'a str),
    Absent,
    Lost(&'a str),
    Failed(&'a Error),
}

impl State<'_> {
    fn is_ready(self) -> bool {
        matches!(self, Self::Ready)
    }

    /// The reason and message of a failure that will not pass, in the words of both APIs.
    fn failure(self) -> Option<(&'static str, String)> {
        let Self::Failed(error) = self else { return None };
        let is_full = error.kind() == ErrorKind::Capacity;
        Some((if is_full { "InsufficientResources" } else { "CreateError" }, error.to_string()))
    }

    /// Updates the `Ready` condition. Its time changes only with its status.
    fn set_ready_condition(self, conditions: &mut Option<Vec<Condition>>, generation: Option<i64>) {
        const READY: &str = "Ready";
        let (reason, message) = match self {
            Self::Ready => (READY, String::new()),
            Self::Pending(reason) => ("Pending", reason.to_owned()),
            Self::Absent => ("Absent", String::new()),
            Self::Lost(reason) => ("Lost", reason.to_owned()),
            Self::Failed(_) => self.failure().unwrap_or_default(),
        };
        let status =
            Some(if self.is_ready() { ConditionStatus::True } else { ConditionStatus::False });
        let conditions = conditions.get_or_insert_default();
        let is_ours = |condition: &Condition| condition.type_.as_deref() == Some(READY);
        if !conditions.iter().any(is_ours) {
            conditions.push(Condition::default().with_type(READY));
        }
        for condition in conditions.iter_mut().filter(|condition| is_ours(condition)) {
            if condition.status != status {
                condition.last_transition_time = Some(now());
            }
            condition.status.clone_from(&status);
            condition.reason = Some(reason.to_owned());
            condition.message = Some(message.clone());
            condition.observed_generation = generation;
        }
    }
}

/// In whole seconds, as Kubernetes stores it.
#[doc(hidden)]
pub fn now() -> Time {
    let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    Time(Timestamp::from_second(seconds.cast_signed()).unwrap_or_default())
}
