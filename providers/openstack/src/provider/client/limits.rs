//! Limits how much one call may read over all its pages, whichever client sends it.

use machine_api_provider::Error;
use machine_api_support::json::count_json_values;

use crate::errors::configuration_error;

const MAX_PAGES: usize = 1000;
pub(super) const MAX_BYTES: usize = 32 << 20;
const MAX_VALUES: usize = 1_000_000;

/// Counts what one call has read so far.
#[derive(Default)]
pub(super) struct ReadBudget {
    pages: usize,
    bytes: usize,
    values: usize,
}

impl ReadBudget {
    /// Counts a page before it is parsed, and fails if the call is now over a limit. `operation`
    /// names the call in that error.
    pub(super) fn count_page(&mut self, operation: &str, body: &[u8]) -> Result<(), Error> {
        self.pages += 1;
        if self.pages > MAX_PAGES {
            return Err(over_limit(operation, "1,000 pages"));
        }
        self.bytes += body.len();
        if self.bytes > MAX_BYTES {
            return Err(too_many_bytes(operation));
        }
        self.values += count_json_values(body);
        if self.values > MAX_VALUES {
            return Err(over_limit(operation, "a million keys and values"));
        }
        Ok(())
    }
}

/// Returns the error for a reply that is longer than [`MAX_BYTES`].
pub(super) fn too_many_bytes(operation: &str) -> Error {
    over_limit(operation, "32 MiB")
}

fn over_limit(operation: &str, limit: &str) -> Error {
    configuration_error(format!(
        "{operation} failed: the reply has more than {limit}; check the endpoint, or narrow the \
         filter"
    ))
}
