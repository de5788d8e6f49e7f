//! Checks whether a machine's client token is spent, and explains the errors that tokens cause.

use machine_api_provider::{Error, ErrorKind};

use super::scope::MachineScope;
use super::spent_tokens::{PARAMETER_MISMATCH, is_mismatch};

impl MachineScope<'_> {
    /// Records the reply to a call with `token`, and returns whether the token is spent.
    pub(super) fn is_spent<T>(&self, token: &str, reply: &Result<T, Error>) -> bool {
        // The default is the system's clock.
        let clock = self.sdk_config.time_source().unwrap_or_default();
        self.spent_tokens.record(token, reply.as_ref().err(), clock.now())
    }

    /// Explains what a mismatch means for the machine's `resource`. Other errors stay as they are.
    pub(super) fn explain_mismatch(&self, error: Error, resource: &str) -> Error {
        if !is_mismatch(&error) {
            return error;
        }
        let message = format!(
            "this machine's {resource} was already requested with other settings, and EC2 does \
             not list it; keep trying for five minutes, or {}",
            self.how_to_get_new_tokens()
        );
        let mut explained = Error::new(ErrorKind::Transient, message).with_code(PARAMETER_MISMATCH);
        if let Some(id) = error.request_id() {
            explained = explained.with_request_id(id);
        }
        explained.with_source(error)
    }

    /// Returns the error for a call that found every token that it tried to be spent.
    pub(super) fn out_of_tokens(&self) -> Error {
        let advice = self.how_to_get_new_tokens();
        let message = format!("a machine of this name was launched too often of late; {advice}");
        Error::new(ErrorKind::Configuration, message)
    }

    fn how_to_get_new_tokens(&self) -> &'static str {
        if self.has_uid() {
            "delete the machine and create another"
        } else {
            "set metadata.uid to any new value"
        }
    }
}
