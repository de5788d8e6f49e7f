//! Bounds the memory that the bodies of all requests and replies take together.

use std::sync::Arc;

use machine_api::kube::Webhook;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// The most bytes of requests and replies that are held at once. A client that stalls holds only
/// what it has sent, or the reply that it has not read.
const TOTAL_BYTES: usize = 8 * Webhook::MAX_BODY_BYTES;
/// The part of the total that is kept for small bodies, so that admission goes on beside large
/// conversions.
const RESERVED_BYTES: usize = 16 << 20;
/// The size up to which a body counts as small.
pub(super) const SMALL_BODY_BYTES: usize = 1 << 20;

/// Reports that the budget has too few bytes left.
pub(super) struct BudgetExhausted;

/// Holds a permit for each byte that bodies may take.
pub(super) struct BodyBudget(Arc<Semaphore>);

impl BodyBudget {
    pub(super) fn new() -> Self {
        Self(Arc::new(Semaphore::new(TOTAL_BYTES)))
    }

    /// Returns a reservation of no bytes, to be resized as a body arrives.
    pub(super) fn empty_reservation(&self) -> Result<Reservation, BudgetExhausted> {
        let permit = self.0.clone().try_acquire_many_owned(0).map_err(|_| BudgetExhausted)?;
        Ok(Reservation(permit))
    }
}

/// Holds one body's part of the budget, and gives it back when dropped.
pub(super) struct Reservation(OwnedSemaphorePermit);

impl Reservation {
    /// Grows or shrinks the reservation to `bytes`. It fails at once rather than waiting.
    pub(super) fn resize(&mut self, bytes: usize) -> Result<(), BudgetExhausted> {
        let held = self.0.num_permits();
        if bytes <= held {
            drop(self.0.split(held - bytes));
            return Ok(());
        }
        let budget = self.0.semaphore().clone();
        let missing = bytes - held;
        if bytes > SMALL_BODY_BYTES && budget.available_permits() < missing + RESERVED_BYTES {
            return Err(BudgetExhausted);
        }
        let missing = u32::try_from(missing).map_err(|_| BudgetExhausted)?;
        let permit = budget.try_acquire_many_owned(missing).map_err(|_| BudgetExhausted)?;
        self.0.merge(permit);
        Ok(())
    }
}
