//! The one harness with which every provider shows that no fault leaves a duplicate or an orphan.

mod injector;
mod overlap;

use std::time::{Duration, Instant};

use machine_api_provider::{Error, Progress};

pub use self::injector::Injector;
use self::injector::{Fault, Mode};
pub use self::overlap::{Inspect, assert_survives_late_writes, assert_survives_two_callers};

const FAULTS: [Fault; 4] =
    [Fault::LostReply, Fault::Status(429), Fault::Status(503), Fault::Status(401)];

const PATIENCE: Duration = Duration::from_secs(300);

/// How one call of a provider ended.
#[derive(Debug, PartialEq)]
pub enum Outcome {
    /// Ready after `ensure`, or absent after `delete`.
    Done,
    /// To be called again.
    Pending,
    /// An error.
    Failed {
        /// What the error says of itself.
        is_retryable: bool,
        /// Its message.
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

/// Objects whose resources are one of each kind, under names that nothing else uses.
///
/// Each step starts from the objects as they were written and from a new provider, as after a crash
/// in which nothing was recorded.
#[allow(async_fn_in_trait, reason = "no test needs its futures to be Send")]
pub trait Scenario {
    /// How long to wait after a step that is pending.
    const PAUSE: Duration = Duration::from_millis(300);

    /// One step of `ensure`.
    async fn ensure(&self) -> Outcome;
    /// One step of `delete`.
    async fn delete(&self) -> Outcome;
    /// How many resources of each kind exist, as the cloud says when asked past the injector.
    fn census(&self) -> Vec<(&'static str, usize)>;
}

impl Injector {
    /// Repeats `step` until it is done, or with `stops_at_fault` until it fails.
    async fn repeat<S: Scenario>(
        &self,
        step: impl AsyncFn() -> Outcome,
        fault: Fault,
        stops_at_fault: bool,
    ) -> Outcome {
        let start = Instant::now();
        loop {
            let failed_before = self.failed();
            self.state().previous.clear();
            let outcome = step().await;
            if let Outcome::Failed { is_retryable, why } = &outcome {
                assert!(self.failed() > failed_before, "{fault:?}: it failed of itself: {why}");
                assert!(*is_retryable || fault == Fault::Status(401), "{fault:?}: {why}");
            }
            match outcome {
                Outcome::Pending => std::thread::sleep(S::PAUSE),
                Outcome::Failed { .. } if !stops_at_fault => {}
                _ => return outcome,
            }
            assert!(start.elapsed() < PATIENCE, "{fault:?}: no end after {outcome:?}");
        }
    }
}

fn assert_each(scenario: &impl Scenario, expected: usize, when: &str) {
    let census = scenario.census();
    let is_as_expected = !census.is_empty() && census.iter().all(|(_, count)| *count == expected);
    assert!(is_as_expected, "{when}: {census:?}");
}

/// For each fault, makes every call of `ensure` and of `delete` fail in turn, and asserts that
/// repeating them ends with one of each resource and then with none. Then breaks `ensure` off at
/// each of its writes, and asserts that `delete` still leaves none.
pub async fn assert_survives_every_fault<S: Scenario>(
    injector: &Injector,
    new_scenario: impl Fn() -> S,
) {
    for fault in FAULTS {
        let scenario = new_scenario();
        injector.set(Mode::EachInTurn(fault));
        injector.repeat::<S>(async || scenario.ensure().await, fault, false).await;
        assert_each(&scenario, 1, &format!("after ensure with {fault:?}"));
        let in_ensure = injector.failed();

        injector.set(Mode::EachInTurn(fault));
        injector.repeat::<S>(async || scenario.delete().await, fault, false).await;
        assert_each(&scenario, 0, &format!("after delete with {fault:?}"));
        assert!(in_ensure > 1 && injector.failed() > 1, "the calls do not pass the injector");
        println!("{fault:?}: at {in_ensure} calls of ensure, and {} of delete", injector.failed());
    }
    for write in 1.. {
        let (scenario, fault) = (new_scenario(), Fault::LostReply);
        injector.set(Mode::AtWrite(write));
        let outcome = injector.repeat::<S>(async || scenario.ensure().await, fault, true).await;
        injector.set(Mode::Off);
        injector.repeat::<S>(async || scenario.delete().await, fault, false).await;
        assert_each(&scenario, 0, &format!("after ensure was broken off at write {write}"));
        if outcome == Outcome::Done {
            println!("broken off at each of {} writes", write - 1);
            return;
        }
    }
}
