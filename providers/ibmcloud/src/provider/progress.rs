//! Helps every step of the provider say that it is waiting, or that a resource has failed.

use std::time::Duration;

use machine_api_provider::{Error, ErrorKind, Progress};
use machine_api_support::text::shortened;

use crate::client::failure::is_capacity_code;
use crate::resource::Resource;

/// How soon to look again at something that the cloud is working on.
pub(super) const POLL_INTERVAL: Duration = Duration::from_secs(5);

/// Holds the result of a step that may have to wait for the cloud.
pub(super) enum Readiness<T> {
    Ready(T),
    /// The step must be repeated later, for this reason.
    Pending(String),
}

/// Returns progress that asks the caller to come back soon.
pub(super) fn pending(reason: impl Into<String>) -> Progress {
    Progress::pending(POLL_INTERVAL, reason, None)
}

/// Joins the first two of `items` for a message, and says how many more there are.
pub(super) fn summarize(items: &[String]) -> String {
    const SHOWN: usize = 2;
    if items.len() <= SHOWN {
        return items.join(" and ");
    }
    format!("{} and {} more", items[..SHOWN].join(", "), items.len() - SHOWN)
}

/// Returns the error for a resource in a failed state, with the cloud's reason if it gives one.
pub(super) fn failed_state_error<T>(resource: &Resource<T>, subject: &str, advice: &str) -> Error {
    let problem = format!("{subject} is in the state {}", resource.state());
    let Some(reason) = resource.status_reasons.first() else {
        return Error::new(ErrorKind::Configuration, format!("{problem}; {advice}"));
    };
    let kind =
        if is_capacity_code(&reason.code) { ErrorKind::Capacity } else { ErrorKind::Configuration };
    let message = format!("{problem}: {}; {advice}", shortened(&reason.message));
    Error::new(kind, message).with_code(&shortened(&reason.code))
}
