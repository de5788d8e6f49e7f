//! Reads the clock. The crates that decode, validate and plan never call this.

use std::time::SystemTime;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;

/// Returns the time in whole seconds, as Kubernetes stores it.
///
/// A clock that is set before 1970 or after 9999 reads as the start of 1970.
pub fn now() -> Time {
    let seconds = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs());
    Time(Timestamp::from_second(seconds.cast_signed()).unwrap_or(Timestamp::UNIX_EPOCH))
}
