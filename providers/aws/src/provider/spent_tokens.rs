//! Decides when a client token is spent, so that a request may go on to the next one.
//!
//! EC2 binds a token even to a launch that it refuses for lack of capacity, and then answers a
//! changed spec with `IdempotentParameterMismatch`. It gives the same answer if the launch
//! succeeded and is not listed yet, and then the next token would launch a second instance. Only
//! time tells the two apart.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use machine_api_provider::{Error, ErrorKind};

use super::timing::LISTING_GRACE;

/// The most spent tokens that one call skips.
pub(super) const MAX_SPENT_TOKENS: u64 = 32;

/// EC2's error code for a token that was already used with other parameters.
pub(super) const PARAMETER_MISMATCH: &str = "IdempotentParameterMismatch";

/// The age at which an entry is dropped. That is safe: the token is only waited for again.
const FORGET_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// Remembers when each token was first answered with a mismatch.
#[derive(Default)]
pub(super) struct SpentTokens(Mutex<HashMap<String, SystemTime>>);

impl SpentTokens {
    /// Records the result of a call with `token`, which was made after a search found nothing.
    ///
    /// Returns whether the token is spent. It is, once it has been a mismatch for so long that the
    /// search would have found its resource.
    pub(super) fn record(&self, token: &str, error: Option<&Error>, now: SystemTime) -> bool {
        let mut first_mismatch = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match error {
            Some(error) if is_mismatch(error) => {
                // If the clock was set back, no time has passed.
                let age = |time: &SystemTime| now.duration_since(*time).unwrap_or(Duration::ZERO);
                first_mismatch.retain(|_, time| age(time) < FORGET_AFTER);
                let since = first_mismatch.entry(token.to_owned()).or_insert(now);
                age(since) >= LISTING_GRACE
            }
            // A throttled call did nothing.
            Some(error) if error.kind() == ErrorKind::Throttled => false,
            // Any other call may have created the resource just now, so the wait starts again.
            _ => {
                first_mismatch.remove(token);
                false
            }
        }
    }
}

/// Returns whether EC2 refused a request because its token was used with other parameters.
pub(super) fn is_mismatch(error: &Error) -> bool {
    error.code() == Some(PARAMETER_MISMATCH)
}
