//! Reads and compares the timestamps in OpenStack's replies.

use std::time::Duration;

use machine_api_types::k8s_openapi::jiff::Timestamp;
use serde_json::Value;

use crate::json::text;

/// The time that one launch may take. Resources that were created within this time of each other
/// may come from the same launch.
pub(super) const LAUNCH_WINDOW: Duration = Duration::from_secs(600);

/// Returns the timestamp under `key`. All of them are in UTC, though Cinder's do not say so.
pub(super) fn timestamp(resource: &Value, key: &str) -> Option<Timestamp> {
    let time = text(resource, key);
    time.parse().or_else(|_| format!("{time}Z").parse()).ok()
}

/// Returns whether both times are known, and are less than `span` apart.
pub(super) fn are_within(span: Duration, a: Option<Timestamp>, b: Option<Timestamp>) -> bool {
    let (Some(a), Some(b)) = (a, b) else { return false };
    a.duration_since(b).unsigned_abs() < span
}

/// Returns whether the timestamp under `key` is within `span` of now.
///
/// One that is far in the future is not recent, so a wrong clock cannot make a wait endless.
pub(super) fn is_recent(resource: &Value, key: &str, span: Duration) -> bool {
    let now = machine_api_support::time::now().0;
    are_within(span, timestamp(resource, key), Some(now))
}
