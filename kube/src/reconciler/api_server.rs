//! Settings and error handling that the reconciler's calls to the API server share.

use std::error::Error;
use std::time::Duration;

use machine_api_support::errors::{causes, root_cause};

/// Our name as the field manager of writes, and as the reporter of events.
pub(super) const CONTROLLER_NAME: &str = "machine-api-rs";

/// The time limit for a call that the limit on a whole reconcile does not always cover. kube's
/// client has none by default.
pub(super) const CALL_TIMEOUT: Duration = Duration::from_secs(60);

/// Returns the API server's own message if it has answered, and otherwise the error's root cause.
pub(super) fn error_message(error: &(dyn Error + 'static)) -> String {
    for cause in causes(error) {
        if let Some(kube::Error::Api(status)) = cause.downcast_ref() {
            return status.message.clone();
        }
    }
    root_cause(error)
}
