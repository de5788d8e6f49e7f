//! Defines how long the provider waits for EC2.

use std::time::Duration;

use machine_api_support::time::now;
use machine_api_types::meta::v1::Time;

/// The wait before looking again at something that EC2 is working on.
pub(super) const POLL_INTERVAL: Duration = Duration::from_secs(3);

/// The wait before looking again at something that needs a person, or the end of an outage.
pub(super) const SLOW_POLL_INTERVAL: Duration = Duration::from_secs(30);

/// The time after its launch for which an instance may be missing from EC2's lists.
///
/// A terminated instance stays in them for about an hour, so none is really gone this soon.
pub(super) const LISTING_GRACE: Duration = Duration::from_secs(5 * 60);

/// Returns whether less than `period` has passed since `time`.
pub(super) fn is_within(period: Duration, time: &Time) -> bool {
    now().0.as_second() - time.0.as_second() < period.as_secs().cast_signed()
}
