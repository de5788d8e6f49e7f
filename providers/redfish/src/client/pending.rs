//! Requests to power on that may still take effect.
//!
//! A BMC reports Off until such a request lands, and `ForceOff` does not cancel it. So while one is
//! pending, Off is no fence.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use super::Power;

/// What the clones of one client have asked for, and not yet seen happen.
#[derive(Default)]
pub(super) struct PendingPowerOns(Mutex<Snapshot>);

/// The requests at one moment.
#[derive(Clone, Copy, Default)]
pub(super) struct Snapshot {
    pending: usize,
    ever_sent: u64,
    last_active: Option<Instant>,
}

impl PendingPowerOns {
    /// Call it before the request is sent, since its future may be dropped at any point.
    pub(super) fn sending(&self) {
        let mut state = self.lock();
        state.pending += 1;
        state.ever_sent += 1;
        state.last_active = Some(Instant::now());
    }

    /// The BMC said no, so that request will not take effect.
    pub(super) fn refused(&self) {
        let mut state = self.lock();
        state.pending = state.pending.saturating_sub(1);
    }

    /// The BMC took the request, or may have. The time to settle starts now.
    pub(super) fn handed_over(&self) {
        self.lock().last_active = Some(Instant::now());
    }

    /// Call it before the power is read. It forgets requests that are older than `settle_time`.
    pub(super) fn before_read(&self, settle_time: Duration) -> Snapshot {
        let mut state = self.lock();
        if state.last_active.is_some_and(|time| time.elapsed() >= settle_time) {
            state.pending = 0;
        }
        *state
    }

    /// Notes what was read, and returns whether no request of ours can still change it.
    pub(super) fn after_read(&self, before: Snapshot, power: &Power) -> bool {
        let mut state = self.lock();
        if state.ever_sent != before.ever_sent {
            return false;
        }
        // Of several requests, On shows only that one has landed.
        if *power == Power::On && state.pending == 1 {
            state.pending = 0;
        }
        before.pending == 0
    }

    fn lock(&self) -> MutexGuard<'_, Snapshot> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
