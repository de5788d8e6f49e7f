//! Makes each call of `ensure` and `delete` fail in turn, and checks what is left in the cloud.

use std::time::Instant;

use super::injector::{Fault, Injector, Mode};
use super::scenario::{Outcome, Scenario, TIME_LIMIT, assert_resource_counts};

const FAULTS: [Fault; 4] =
    [Fault::LostReply, Fault::Status(429), Fault::Status(503), Fault::Status(401)];

/// Says what [`repeat`] does after a step that failed.
#[derive(Clone, Copy, PartialEq)]
enum OnFailure {
    Retry,
    Stop,
}

/// Asserts that no failed call leaves a duplicate or an orphan.
///
/// For each fault, it makes every call of `ensure` and of `delete` fail in turn. Repeating them
/// must end with one of each resource, and then with none. It then abandons `ensure` at each of its
/// writes, after which `delete` must still leave none.
pub async fn assert_survives_every_fault<S: Scenario>(
    injector: &Injector,
    new_scenario: impl Fn() -> S,
) {
    for fault in FAULTS {
        let scenario = new_scenario();
        injector.set(Mode::EachInTurn(fault));
        repeat::<S>(injector, async || scenario.ensure().await, fault, OnFailure::Retry).await;
        assert_resource_counts(&scenario, 1, &format!("after ensure with {fault:?}"));
        let in_ensure = injector.fault_count();

        injector.set(Mode::EachInTurn(fault));
        repeat::<S>(injector, async || scenario.delete().await, fault, OnFailure::Retry).await;
        assert_resource_counts(&scenario, 0, &format!("after delete with {fault:?}"));
        let in_delete = injector.fault_count();

        assert!(in_ensure > 1 && in_delete > 1, "the calls do not pass the injector");
        println!("{fault:?}: at {in_ensure} calls of ensure, and {in_delete} of delete");
    }

    let fault = Fault::LostReply;
    for write in 1.. {
        let scenario = new_scenario();
        injector.set(Mode::AtWrite(write));
        let outcome =
            repeat::<S>(injector, async || scenario.ensure().await, fault, OnFailure::Stop).await;

        injector.set(Mode::Off);
        repeat::<S>(injector, async || scenario.delete().await, fault, OnFailure::Retry).await;
        let when = format!("after ensure was broken off at write {write}");
        assert_resource_counts(&scenario, 0, &when);
        if outcome == Outcome::Done {
            println!("broken off at each of {} writes", write - 1);
            return;
        }
    }
}

/// Repeats `step` until it is done, and asserts that it fails only where a fault was injected.
async fn repeat<S: Scenario>(
    injector: &Injector,
    step: impl AsyncFn() -> Outcome,
    fault: Fault,
    on_failure: OnFailure,
) -> Outcome {
    let start = Instant::now();
    loop {
        let faults_before = injector.fault_count();
        injector.state().previous.clear();
        let outcome = step().await;
        match &outcome {
            Outcome::Done => return outcome,
            Outcome::Pending => std::thread::sleep(S::PAUSE),
            Outcome::Failed { is_retryable, why } => {
                let was_injected = injector.fault_count() > faults_before;
                assert!(was_injected, "{fault:?}: it failed of itself: {why}");
                assert!(*is_retryable || fault == Fault::Status(401), "{fault:?}: {why}");
                if on_failure == OnFailure::Stop {
                    return outcome;
                }
            }
        }
        assert!(start.elapsed() < TIME_LIMIT, "{fault:?}: no end after {outcome:?}");
    }
}
