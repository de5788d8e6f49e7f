//! Decides when a client token that EC2 has bound to other settings may be given up.
//!
//! EC2 binds a token even to a launch that it refuses for lack of capacity, and then answers a
//! changed spec with a mismatch. It answers the same if the launch succeeded and is not listed yet,
//! and then the next token would make a second instance. Only time tells the two apart.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use machine_api_provider::{Error, ErrorKind};

use super::Scope;
use super::status::LISTING_GRACE;

/// How many spent tokens one call steps over.
pub(super) const MAX_SPENT_TOKENS: u64 = 32;

pub(super) const MISMATCH: &str = "IdempotentParameterMismatch";

/// To forget a token is safe: it is only waited for again.
const FORGET_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// When each token was first answered with a mismatch.
#[derive(Default)]
pub(super) struct SpentTokens(Mutex<HashMap<String, SystemTime>>);

impl Scope<'_> {
    /// Notes the reply to a call with `token`, made after a search found nothing. Returns whether
    /// the token has been a mismatch for so long that the search would have found its resource.
    pub(super) fn is_spent<T>(&self, token: &str, reply: &Result<T, Error>) -> bool {
        let mut since = self.provider.spent_tokens.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !matches!(reply, Err(error) if error.code() == Some(MISMATCH)) {
            // A throttled call did nothing. Any other may have made the resource just now.
            if !matches!(reply, Err(error) if error.kind() == ErrorKind::Throttled) {
                since.remove(token);
            }
            return false;
        }
        let now = self.provider.config.time_source().unwrap_or_default().now();
        let age = |time: &SystemTime| now.duration_since(*time).unwrap_or_default();
        since.retain(|_, time| age(time) < FORGET_AFTER);
        age(since.entry(token.to_owned()).or_insert(now)) >= LISTING_GRACE
    }

    /// Says what a mismatch means for the machine's `resource`. Other errors stay as they are.
    pub(super) fn explain_mismatch(&self, error: Error, resource: &str) -> Error {
        if error.code() != Some(MISMATCH) {
            return error;
        }
        let message = format!(
            "this machine's {resource} was already requested with other settings, and EC2 does \
             not list it; keep trying for five minutes, or {}",
            self.way_to_new_tokens()
        );
        let mut explained = Error::new(ErrorKind::Transient, message).with_code(MISMATCH);
        if let Some(id) = error.request_id() {
            explained = explained.with_request_id(id);
        }
        explained.with_source(error)
    }

    pub(super) fn out_of_tokens(&self) -> Error {
        let advice = self.way_to_new_tokens();
        let message = format!("a machine of this name was launched too often of late; {advice}");
        Error::new(ErrorKind::Configuration, message)
    }

    fn way_to_new_tokens(&self) -> &'static str {
        if self.has_uid() {
            "delete the machine and create another"
        } else {
            "set metadata.uid to any new value"
        }
    }
}
