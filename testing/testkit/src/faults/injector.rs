//! Implements the part of a proxy that makes calls fail, arrive late, or race.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use crate::http::{Call, Reply};

/// The time for which a late write is held back when no other write follows it.
const MAX_DELAY: Duration = Duration::from_secs(3);

/// Says what goes wrong with a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fault {
    /// The cloud acts on the call, and the reply never comes.
    LostReply,
    /// The call does not reach the cloud, and gets this status.
    Status(u16),
    /// A write gets no reply, and reaches the cloud only after the write that follows it.
    Late,
}

/// Says which calls the injector interferes with.
#[derive(Clone, Copy, Default)]
pub(super) enum Mode {
    #[default]
    Off,
    /// Each call fails the first time that it is made.
    EachInTurn(Fault),
    /// The reply to the write with this number is lost.
    AtWrite(usize),
    /// The first of two callers runs up to its first new write, and its replies are kept.
    FirstCaller,
    /// The second caller gets those replies, so it makes the same write, as if at the same time.
    SecondCaller,
}

/// Injects faults into the calls that pass through a proxy. It does nothing outside the harness.
#[derive(Clone, Default)]
pub struct Injector(Arc<Mutex<State>>);

#[derive(Default)]
pub(super) struct State {
    pub(super) mode: Mode,
    /// The calls that have been made to fail.
    failed: HashSet<CallSite>,
    /// The key of the last call in this step.
    pub(super) previous: String,
    /// The number of writes so far.
    writes: usize,
    pub(super) late: Option<LateWrite>,
    pub(super) race: Race,
}

/// Identifies a call together with the one before it, so that the same call fails once in each
/// place where it is made.
#[derive(PartialEq, Eq, Hash)]
struct CallSite {
    previous: String,
    call: String,
}

/// Holds a write that has not been passed on to the cloud yet.
pub(super) struct LateWrite {
    call: Call,
    /// The time from which the write reaches the cloud before any other call.
    pub(super) due: Instant,
}

/// Holds the state of a race between two callers.
#[derive(Default)]
pub(super) struct Race {
    /// The writes that both callers have made. These pass, since a step may repeat one for ever.
    pub(super) done: HashSet<String>,
    /// The new write of each caller in this round.
    pub(super) first_write: Option<String>,
    pub(super) second_write: Option<String>,
    /// The replies that the first caller had before its write.
    pub(super) replies: HashMap<String, VecDeque<Reply>>,
}

impl Injector {
    /// Answers `call`. `forward` sends a call on to the cloud.
    pub fn around(&self, call: &Call, mut forward: impl FnMut(&Call) -> Reply) -> Reply {
        let mut state = self.state();
        if matches!(state.mode, Mode::FirstCaller | Mode::SecondCaller) {
            return state.answer_in_race(call, forward);
        }
        if let Some(late) = state.late.take_if(|late| late.due <= Instant::now()) {
            forward(&late.call);
        }
        // A write overtakes the one that is held back.
        let overtaken = if call.is_write() { state.late.take() } else { None };
        let reply = match state.fault_for(call) {
            None => forward(call),
            Some(Fault::Status(status)) => Reply::With(status, String::new()),
            Some(Fault::LostReply) => {
                forward(call);
                Reply::Lost
            }
            Some(Fault::Late) => {
                state.late =
                    Some(LateWrite { call: call.clone(), due: Instant::now() + MAX_DELAY });
                Reply::Lost
            }
        };
        if let Some(late) = overtaken {
            forward(&late.call);
        }
        reply
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    pub(super) fn set(&self, mode: Mode) {
        *self.state() = State { mode, ..State::default() };
    }

    pub(super) fn fault_count(&self) -> usize {
        self.state().failed.len()
    }
}

impl State {
    /// Returns the fault to inject into this call, if any.
    fn fault_for(&mut self, call: &Call) -> Option<Fault> {
        let key = call_key(call);
        let previous = std::mem::replace(&mut self.previous, key.clone());
        if call.is_write() {
            self.writes += 1;
        }
        let fault = match self.mode {
            Mode::EachInTurn(Fault::Late) if !call.is_write() => return None,
            Mode::EachInTurn(fault) => fault,
            Mode::AtWrite(number) if call.is_write() && self.writes == number => Fault::LostReply,
            _ => return None,
        };
        let is_first_time = self.failed.insert(CallSite { previous, call: key });
        if is_first_time { Some(fault) } else { None }
    }

    fn answer_in_race(&mut self, call: &Call, mut forward: impl FnMut(&Call) -> Reply) -> Reply {
        let race = &mut self.race;
        let key = call_key(call);
        let is_first = matches!(self.mode, Mode::FirstCaller);
        let own_write = if is_first { &mut race.first_write } else { &mut race.second_write };
        if call.is_write() && !race.done.contains(&key) {
            // The caller is slow, and comes to its next write in the next round.
            if own_write.is_some() {
                return Reply::With(503, String::new());
            }
            *own_write = Some(key);
            return forward(call);
        }
        if call.is_write() || own_write.is_some() {
            return forward(call);
        }
        let replies = race.replies.entry(key).or_default();
        if is_first {
            let reply = forward(call);
            replies.push_back(reply.clone());
            return reply;
        }
        replies.pop_front().unwrap_or_else(|| forward(call))
    }
}

/// Returns text that is the same for a call and for its repeat.
fn call_key(call: &Call) -> String {
    // A token in a body is new each time, and the call is still the same.
    let body = call.body.split("Bearer ").next().unwrap_or_default();
    format!("{} {} {body}", call.method, call.target)
}
