//! Says how long a caller should wait before its next step.

use std::time::Duration;

/// How soon to look again at something that the cloud is working on.
pub(super) const POLL_INTERVAL: Duration = Duration::from_secs(2);

/// Returns a delay of up to two poll intervals, for a caller that has raced with another.
///
/// It is a hash of the ID of the caller's own resource, so the two come back at different times.
pub(super) fn delay_after_race(id: &str) -> Duration {
    let mut hash: u8 = 0;
    for byte in id.bytes() {
        hash = hash.wrapping_mul(31).wrapping_add(byte);
    }
    POLL_INTERVAL * 2 * u32::from(hash) / u32::from(u8::MAX)
}
