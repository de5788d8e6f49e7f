//! Defines what a provider's tests give to the fault harness.

use std::time::Duration;

use machine_api_provider::{Error, Progress};

/// The longest that the harness repeats `ensure` or `delete` before it fails the test.
pub(super) const TIME_LIMIT: Duration = Duration::from_secs(300);

/// Says how one call of a provider ended.
#[derive(Debug, PartialEq)]
pub enum Outcome {
    /// The resources are ready after `ensure`, or absent after `delete`.
    Done,
    /// The provider wants to be called again.
    Pending,
    /// The call returned an error.
    Failed {
        /// Whether the error says that a retry may succeed.
        is_retryable: bool,
        /// The error's message.
        why: String,
    },
}

impl From<Result<Progress, Error>> for Outcome {
    fn from(result: Result<Progress, Error>) -> Self {
        match result {
            Ok(Progress::Ready(_) | Progress::Absent) => Self::Done,
            Ok(_) => Self::Pending,
            Err(error) => {
                Self::Failed { is_retryable: error.is_retryable(), why: error.to_string() }
            }
        }
    }
}

/// Drives objects that need one cloud resource of each kind, under names that nothing else uses.
///
/// Each step starts from the objects as they were written and from a new provider, as after a crash
/// in which nothing was recorded.
#[allow(async_fn_in_trait, reason = "no test needs its futures to be Send")]
pub trait Scenario {
    /// The time to wait after a step that is pending.
    const PAUSE: Duration = Duration::from_millis(300);

    /// Takes one step of `ensure`.
    async fn ensure(&self) -> Outcome;
    /// Takes one step of `delete`.
    async fn delete(&self) -> Outcome;
    /// Counts the resources of each kind. It asks the cloud directly, not through the injector.
    fn census(&self) -> Vec<(&'static str, usize)>;
}

/// Asserts that exactly `expected` resources of each kind exist.
pub(super) fn assert_resource_counts(scenario: &impl Scenario, expected: usize, when: &str) {
    let census = scenario.census();
    let is_as_expected = !census.is_empty() && census.iter().all(|(_, count)| *count == expected);
    assert!(is_as_expected, "{when}: {census:?}");
}
