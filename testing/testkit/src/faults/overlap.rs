//! Tests writes that overlap: one that takes effect after its caller gave up, and those of two
//! callers.

use std::time::Instant;

use super::injector::{Fault, Injector, Mode};
use super::scenario::{Outcome, Scenario, TIME_LIMIT, assert_resource_counts};

/// Extends a scenario so that it can tell a complete resource from one that lacks a part.
pub trait Inspect: Scenario {
    /// Lists what is missing from the resources, such as a server's port.
    ///
    /// It asks the cloud directly, and is called whenever `ensure` says that they are ready.
    fn flaws(&self) -> Vec<String>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operation {
    Ensure,
    Delete,
}

impl Operation {
    /// Returns how many resources of each kind must exist once the operation is done.
    fn expected_count(self) -> usize {
        match self {
            Self::Ensure => 1,
            Self::Delete => 0,
        }
    }

    /// Takes one step, and asserts that what it says is true.
    async fn step(self, scenario: &impl Inspect) -> Outcome {
        let outcome = match self {
            Self::Ensure => scenario.ensure().await,
            Self::Delete => scenario.delete().await,
        };
        match (&outcome, self) {
            (Outcome::Done, Self::Ensure) => {
                assert_eq!(scenario.flaws(), [""; 0], "it is falsely said to be ready");
            }
            (Outcome::Done, Self::Delete) => {
                assert_resource_counts(scenario, 0, "falsely said to be absent")
            }
            (Outcome::Failed { is_retryable, why }, _) => assert!(is_retryable, "{self:?}: {why}"),
            (Outcome::Pending, _) => {}
        }
        outcome
    }
}

/// Lets each write of `ensure` and `delete` time out, and take effect after the next write.
///
/// Asserts that repeating them ends with one complete resource of each kind, and then with none.
pub async fn assert_survives_late_writes<S: Inspect>(injector: &Injector, scenario: &S) {
    for operation in [Operation::Ensure, Operation::Delete] {
        injector.set(Mode::EachInTurn(Fault::Late));
        let start = Instant::now();
        loop {
            injector.state().previous.clear();
            let outcome = operation.step(scenario).await;
            if outcome == Outcome::Done {
                // If a write is still held back, let it arrive before the next step.
                let mut state = injector.state();
                let Some(late) = &mut state.late else { break };
                late.due = Instant::now();
            } else if outcome == Outcome::Pending {
                std::thread::sleep(S::PAUSE);
            }
            assert!(start.elapsed() < TIME_LIMIT, "{operation:?}: no end after {outcome:?}");
        }
        assert_resource_counts(
            scenario,
            operation.expected_count(),
            &format!("after {operation:?} with late writes"),
        );
        assert!(injector.fault_count() > 0, "the writes do not pass the injector");
        println!("{operation:?}: {} writes were late", injector.fault_count());
    }
    injector.set(Mode::Off);
}

/// Has two callers make each write of `ensure` and `delete`, both reading before either writes.
///
/// Asserts that they end with one complete resource of each kind, and then with none.
pub async fn assert_survives_two_callers<S: Inspect>(injector: &Injector, scenario: &S) {
    for operation in [Operation::Ensure, Operation::Delete] {
        injector.set(Mode::Off);
        let start = Instant::now();
        loop {
            injector.state().mode = Mode::FirstCaller;
            let first = operation.step(scenario).await;
            injector.state().mode = Mode::SecondCaller;
            let second = operation.step(scenario).await;

            let has_written = end_round(injector);
            if first == Outcome::Done && second == Outcome::Done && !has_written {
                break;
            }
            if !has_written {
                std::thread::sleep(S::PAUSE);
            }
            let is_in_time = start.elapsed() < TIME_LIMIT;
            assert!(is_in_time, "{operation:?}: no end after {first:?} and {second:?}");
        }
        assert_resource_counts(
            scenario,
            operation.expected_count(),
            &format!("after {operation:?} by two callers"),
        );
        let raced = injector.state().race.done.len();
        assert!(raced > 0, "the writes do not pass the injector");
        println!("{operation:?}: {raced} writes were made by both");
    }
    injector.set(Mode::Off);
}

/// Marks this round's writes as done, and returns whether either caller made a new one.
fn end_round(injector: &Injector) -> bool {
    let race = &mut injector.state().race;
    race.replies.clear();
    let has_written = race.first_write.is_some() || race.second_write.is_some();
    if let Some(write) = race.first_write.take() {
        race.done.insert(write);
    }
    if let Some(write) = race.second_write.take() {
        race.done.insert(write);
    }
    has_written
}
