//! Writes that overlap: one that takes effect after its caller gave up, and those of two callers.

use std::time::Instant;

use super::injector::{Fault, Mode};
use super::{Injector, Outcome, PATIENCE, Scenario, assert_each};

/// A scenario that can tell a whole resource from one that lacks a part.
pub trait Inspect: Scenario {
    /// What is missing from the resources, such as a server's port, as the cloud says when asked
    /// past the injector. It is called whenever `ensure` says that they are ready.
    fn flaws(&self) -> Vec<String>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Goal {
    Ensure,
    Delete,
}

impl Goal {
    fn count(self) -> usize {
        usize::from(self == Self::Ensure)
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
            (Outcome::Done, Self::Delete) => assert_each(scenario, 0, "falsely said to be absent"),
            (Outcome::Failed { is_retryable, why }, _) => assert!(is_retryable, "{self:?}: {why}"),
            (Outcome::Pending, _) => {}
        }
        outcome
    }
}

/// Lets every write of `ensure` and of `delete` time out and take effect later, after the write that
/// follows it. Asserts that repeating them ends with one whole resource of each kind, and then none.
pub async fn assert_survives_late_writes<S: Inspect>(injector: &Injector, scenario: &S) {
    for goal in [Goal::Ensure, Goal::Delete] {
        injector.set(Mode::EachInTurn(Fault::Late));
        let start = Instant::now();
        loop {
            injector.state().previous.clear();
            let outcome = goal.step(scenario).await;
            if outcome == Outcome::Done {
                let mut state = injector.state();
                let Some(late) = &mut state.late else { break };
                late.due = Instant::now();
            } else if outcome == Outcome::Pending {
                std::thread::sleep(S::PAUSE);
            }
            assert!(start.elapsed() < PATIENCE, "{goal:?}: no end after {outcome:?}");
        }
        assert_each(scenario, goal.count(), &format!("after {goal:?} with late writes"));
        assert!(injector.failed() > 0, "the writes do not pass the injector");
        println!("{goal:?}: {} writes were late", injector.failed());
    }
    injector.set(Mode::Off);
}

/// Has two callers make every write of `ensure` and of `delete` at once: both have read before either
/// writes. Asserts that they end with one whole resource of each kind, and then none.
pub async fn assert_survives_two_callers<S: Inspect>(injector: &Injector, scenario: &S) {
    for goal in [Goal::Ensure, Goal::Delete] {
        injector.set(Mode::Off);
        let start = Instant::now();
        loop {
            injector.state().mode = Mode::FirstCaller;
            let first = goal.step(scenario).await;
            injector.state().mode = Mode::SecondCaller;
            let second = goal.step(scenario).await;

            let has_written = end_round(injector);
            if first == Outcome::Done && second == Outcome::Done && !has_written {
                break;
            }
            if !has_written {
                std::thread::sleep(S::PAUSE);
            }
            assert!(start.elapsed() < PATIENCE, "{goal:?}: no end after {first:?} and {second:?}");
        }
        assert_each(scenario, goal.count(), &format!("after {goal:?} by two callers"));
        let raced = injector.state().race.done.len();
        assert!(raced > 0, "the writes do not pass the injector");
        println!("{goal:?}: {raced} writes were made by both");
    }
    injector.set(Mode::Off);
}

/// Returns whether either caller made a new write.
fn end_round(injector: &Injector) -> bool {
    let race = &mut injector.state().race;
    race.replies.clear();
    let writes: Vec<String> =
        [race.first_write.take(), race.second_write.take()].into_iter().flatten().collect();
    let has_written = !writes.is_empty();
    race.done.extend(writes);
    has_written
}
