//! Tracks the requests to power on that may still take effect.
//!
//! A BMC reports Off until such a request takes effect, and `ForceOff` does not cancel it. So while
//! one is pending, Off does not prove that the node is fenced.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use super::power::Power;

/// Counts the requests to power on that the clones of one client have sent and not seen happen.
#[derive(Default)]
pub(super) struct PendingPowerOns(Mutex<Snapshot>);

/// Holds the counts at one moment.
#[derive(Clone, Copy, Default)]
pub(super) struct Snapshot {
    /// The number of requests that may still take effect.
    pending: usize,
    /// The number of all requests, which shows whether one was sent during a read.
    ever_sent: u64,
    /// The time at which a request was last sent or answered.
    last_active: Option<Instant>,
}

impl PendingPowerOns {
    /// Counts a request. Call it before sending, since the future may be dropped at any point.
    pub(super) fn sending(&self) {
        let mut state = self.lock();
        state.pending += 1;
        state.ever_sent += 1;
        state.last_active = Some(Instant::now());
    }

    /// Stops counting a request that the BMC refused, and that therefore will not take effect.
    pub(super) fn refused(&self) {
        let mut state = self.lock();
        state.pending = state.pending.saturating_sub(1);
    }

    /// Restarts the settle time, because the BMC has accepted a request, or may have.
    pub(super) fn maybe_accepted(&self) {
        self.lock().last_active = Some(Instant::now());
    }

    /// Forgets the requests that are older than `settle_time`, and returns the counts.
    ///
    /// Call it before the power is read, and pass its result to [`Self::after_read`].
    pub(super) fn before_read(&self, settle_time: Duration) -> Snapshot {
        let mut state = self.lock();
        if state.last_active.is_some_and(|time| time.elapsed() >= settle_time) {
            state.pending = 0;
        }
        *state
    }

    /// Records the state that was read. Returns true if no request of ours can still change it.
    pub(super) fn after_read(&self, before: Snapshot, power: &Power) -> bool {
        let mut state = self.lock();
        if state.ever_sent != before.ever_sent {
            return false;
        }
        // With several requests pending, On proves only that one of them has taken effect.
        if *power == Power::On && state.pending == 1 {
            state.pending = 0;
        }
        before.pending == 0
    }

    fn lock(&self) -> MutexGuard<'_, Snapshot> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
