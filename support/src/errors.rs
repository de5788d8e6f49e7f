//! Looks through an error's sources.

use std::error::Error;

/// Returns an error, and then each of its sources.
pub fn causes<'a>(
    error: &'a (dyn Error + 'static),
) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |error| (*error).source())
}

/// Returns the message of an error's deepest source.
///
/// The errors above that one usually say little more than "it failed".
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    causes(error).last().unwrap_or(error).to_string()
}
