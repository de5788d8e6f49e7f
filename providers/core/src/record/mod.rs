//! How each kind stores what a provider found.

mod condition;
mod machine;
mod openstack;

pub use condition::{HasConditions, now};

use crate::{Error, ErrorKind, Observed};

/// A kind that [`Progress::record`](crate::Progress::record) can write to. Only this crate
/// implements it.
pub trait Recordable: TakeIn {}

impl<T: TakeIn> Recordable for T {}

/// This module is private, which seals [`Recordable`].
pub trait TakeIn {
    #[doc(hidden)]
    fn take_in(&mut self, observed: Option<&Observed>, state: State<'_>);

    /// Whether it records a resource.
    #[doc(hidden)]
    fn is_made(&self) -> bool;
}

#[derive(Clone, Copy)]
pub enum State<'a> {
    /// With the provider's warnings.
    Ready(&'a [String]),
    Pending(&'a str),
    Absent,
    Lost(&'a str),
    Failed(&'a Error),
}

impl State<'_> {
    fn is_ready(self) -> bool {
        matches!(self, Self::Ready(_))
    }

    /// The reason and message of a failure that will not pass, in the words of both APIs.
    fn failure(self) -> Option<(&'static str, String)> {
        let Self::Failed(error) = self else { return None };
        let is_full = error.kind() == ErrorKind::Capacity;
        Some((if is_full { "InsufficientResources" } else { "CreateError" }, error.to_string()))
    }

    fn set_ready_condition<R: HasConditions>(self, object: &mut R, holds: bool) {
        let (reason, message) = match self {
            Self::Ready(warnings) => ("Ready", warnings.join("; ")),
            Self::Pending(reason) => ("Pending", reason.to_owned()),
            Self::Absent => ("Absent", String::new()),
            Self::Lost(reason) => ("Lost", reason.to_owned()),
            Self::Failed(_) => self.failure().unwrap_or_default(),
        };
        object.set_condition(R::READY, holds, reason, &message);
    }
}
