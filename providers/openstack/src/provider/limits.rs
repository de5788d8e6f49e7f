//! How much one call may read, over all its pages and through any client.

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::json::count_json_values;

const MAX_PAGES: usize = 1000;
pub(super) const MAX_BYTES: usize = 32 << 20;
const MAX_VALUES: usize = 1_000_000;

/// What one call has read so far.
#[derive(Default)]
pub(super) struct Intake {
    pages: usize,
    bytes: usize,
    values: usize,
}

impl Intake {
    /// Counts a page before it is parsed. `doing` names the call in errors.
    pub(super) fn count(&mut self, doing: &str, body: &[u8]) -> Result<(), Error> {
        self.pages += 1;
        if self.pages > MAX_PAGES {
            return Err(too_much(doing, "1,000 pages"));
        }
        self.bytes += body.len();
        if self.bytes > MAX_BYTES {
            return Err(too_many_bytes(doing));
        }
        self.values += count_json_values(body);
        if self.values > MAX_VALUES {
            return Err(too_much(doing, "a million keys and values"));
        }
        Ok(())
    }
}

pub(super) fn too_many_bytes(doing: &str) -> Error {
    too_much(doing, "32 MiB")
}

fn too_much(doing: &str, limit: &str) -> Error {
    let advice = "check the endpoint, or narrow the filter";
    let message = format!("{doing} failed: the reply has more than {limit}; {advice}");
    Error::new(ErrorKind::Configuration, message)
}
