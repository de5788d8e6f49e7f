//! The times in OpenStack's replies.

use std::time::Duration;

use machine_api_types::k8s_openapi::jiff::Timestamp;
use serde_json::Value;

use crate::text;

/// Resources that were made within this time of each other may come from one launch.
pub(super) const ONE_LAUNCH: Duration = Duration::from_secs(600);

/// Returns the time under `key`. All are in UTC, and Cinder's do not say so.
pub(super) fn time_of(resource: &Value, key: &str) -> Option<Timestamp> {
    let time = text(resource, key);
    time.parse().or_else(|_| format!("{time}Z").parse()).ok()
}

/// Whether both times are known, and less than `span` apart.
pub(super) fn are_within(span: Duration, a: Option<Timestamp>, b: Option<Timestamp>) -> bool {
    let (Some(a), Some(b)) = (a, b) else { return false };
    a.duration_since(b).unsigned_abs() < span
}

/// Whether the time under `key` is within `span` of now. One far in the future is not, so a wrong
/// clock cannot make a wait endless.
pub(super) fn is_recent(resource: &Value, key: &str, span: Duration) -> bool {
    are_within(span, time_of(resource, key), Some(machine_api_support::time::now().0))
}
