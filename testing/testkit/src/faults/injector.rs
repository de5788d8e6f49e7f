//! The part of a proxy that makes calls fail, arrive late, or race.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use crate::http::{Call, Reply};

/// How long a late write is held when no other write follows it.
const LONGEST_DELAY: Duration = Duration::from_secs(3);

/// What goes wrong with a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fault {
    /// The cloud acts on it, and the reply never comes.
    LostReply,
    /// It does not reach the cloud, and gets this status.
    Status(u16),
    /// A write gets no reply, and reaches the cloud only after the write that follows it.
    Late,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Mode {
    #[default]
    Off,
    /// Each call fails the first time that it is made.
    EachInTurn(Fault),
    /// The reply to the write with this number is lost.
    AtWrite(usize),
    /// A caller runs up to its first new write, and what it has read is kept.
    FirstCaller,
    /// A caller reads what the first one read, so it comes to the same write as if at the same time.
    SecondCaller,
}

/// The part of a proxy that makes calls fail. It does nothing outside the harness.
#[derive(Clone, Default)]
pub struct Injector(Arc<Mutex<State>>);

#[derive(Default)]
pub(super) struct State {
    pub(super) mode: Mode,
    /// Each call that has failed, with the one before it: the same call in another place counts anew.
    pub(super) failed: HashSet<(String, String)>,
    pub(super) previous: String,
    writes: usize,
    pub(super) late: Option<LateWrite>,
    pub(super) race: Race,
}

pub(super) struct LateWrite {
    call: Call,
    /// It reaches the cloud before any call from this time on.
    pub(super) due: Instant,
}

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
        let overtaken = state.late.take_if(|_| call.is_write());
        let reply = match state.fault_for(call) {
            None => forward(call),
            Some(Fault::Status(status)) => Reply::With(status, String::new()),
            Some(Fault::LostReply) => {
                forward(call);
                Reply::Lost
            }
            Some(Fault::Late) => {
                state.late =
                    Some(LateWrite { call: call.clone(), due: Instant::now() + LONGEST_DELAY });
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

    pub(super) fn failed(&self) -> usize {
        self.state().failed.len()
    }
}

impl State {
    fn fault_for(&mut self, call: &Call) -> Option<Fault> {
        let this = identity(call);
        let place = (std::mem::replace(&mut self.previous, this.clone()), this);
        self.writes += usize::from(call.is_write());
        let fault = match self.mode {
            Mode::EachInTurn(Fault::Late) if !call.is_write() => return None,
            Mode::EachInTurn(fault) => fault,
            Mode::AtWrite(number) if call.is_write() && self.writes == number => Fault::LostReply,
            _ => return None,
        };
        self.failed.insert(place).then_some(fault)
    }

    fn answer_in_race(&mut self, call: &Call, mut forward: impl FnMut(&Call) -> Reply) -> Reply {
        let (race, this) = (&mut self.race, identity(call));
        let is_first = matches!(self.mode, Mode::FirstCaller);
        let own_write = if is_first { &mut race.first_write } else { &mut race.second_write };
        if call.is_write() && !race.done.contains(&this) {
            // The caller is slow, and comes to its next write in the next round.
            if own_write.is_some() {
                return Reply::With(503, String::new());
            }
            *own_write = Some(this);
            return forward(call);
        }
        if call.is_write() || own_write.is_some() {
            return forward(call);
        }
        let replies = race.replies.entry(this).or_default();
        if is_first {
            let reply = forward(call);
            replies.push_back(reply.clone());
            return reply;
        }
        replies.pop_front().unwrap_or_else(|| forward(call))
    }
}

fn identity(call: &Call) -> String {
    // A token in a body is new each time, and the call is still the same.
    let body = call.body.split("Bearer ").next().unwrap_or_default();
    format!("{} {} {body}", call.method, call.target)
}
