//! When each object is next looked at.
//!
//! Each of our own writes wakes the controller at once. Without this, that would defeat every
//! back-off, and double the calls to the cloud.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use kube::core::{DynamicObject, ObjectMeta};
use kube::runtime::reflector::ObjectRef;
use machine_api_provider::{Error, ErrorKind};

use super::Managed;

type Key = ObjectRef<DynamicObject>;

/// Long enough for the watch to bring a write that we know of.
const CATCH_UP: Duration = Duration::from_secs(1);

const LONGEST_POLL: Duration = Duration::from_secs(60);

/// How a pass has ended.
pub(super) enum Outcome {
    /// There is nothing to do until the object changes.
    Idle,
    AtRest,
    /// The pause that the provider asks for, and what it waits for.
    Pending(Duration, String),
    Failed(Error),
    /// Someone else wrote the object meanwhile.
    Outdated,
}

pub(super) struct Pace {
    pub(super) resync: Duration,
    entries: Mutex<HashMap<Key, Entry>>,
}

struct Entry {
    uid: Option<String>,
    state: State,
    version: Option<u128>,
    due: Instant,
    failures: u32,
    /// What has been waited for, and since when.
    wait: Option<(String, Instant)>,
}

/// The generation, and whether a Node is linked. A change of either ends any wait.
type State = (Option<i64>, bool);

fn state(object: &impl Managed) -> State {
    (object.meta().generation, object.has_node())
}

impl Default for Pace {
    fn default() -> Self {
        Self { resync: Duration::from_secs(600), entries: Mutex::default() }
    }
}

impl Pace {
    fn entries(&self) -> MutexGuard<'_, HashMap<Key, Entry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How long to leave the object alone.
    pub(super) fn too_early(&self, key: &Key, object: &impl Managed) -> Option<Duration> {
        let (entries, meta) = (self.entries(), object.meta());
        let entry = entries.get(key).filter(|entry| entry.uid == meta.uid)?;
        let is_stale = version(meta).is_some_and(|seen| Some(seen) < entry.version);
        // Not for ever: after a restore of etcd, versions go back.
        if is_stale && entry.due + LONGEST_POLL > Instant::now() {
            return Some(CATCH_UP);
        }
        entry.due.checked_duration_since(Instant::now()).filter(|_| state(object) == entry.state)
    }

    /// `object` is as it was last stored.
    pub(super) fn schedule(
        &self,
        key: Key,
        object: &impl Managed,
        outcome: Outcome,
    ) -> Option<Duration> {
        let (mut entries, meta, state) = (self.entries(), object.meta(), state(object));
        let before =
            entries.remove(&key).filter(|entry| entry.uid == meta.uid && entry.state == state);
        let (mut failures, mut wait) = (0, None);
        let pause = match outcome {
            Outcome::Idle => return None,
            Outcome::Outdated => return Some(CATCH_UP),
            Outcome::AtRest => spread(self.resync),
            // A stopped instance is pending until someone starts it.
            Outcome::Pending(pause, reason) => {
                let same = before.and_then(|entry| entry.wait).filter(|(old, _)| *old == reason);
                let (_, since) = wait.insert(same.unwrap_or((reason, Instant::now())));
                slow_down(pause, since.elapsed())
            }
            Outcome::Failed(error) => {
                failures = before.map_or(0, |entry| entry.failures).saturating_add(1);
                spread(back_off(&error, failures - 1))
            }
        };
        // A provider may ask for any pause, and a clock cannot hold every one.
        let pause = pause.min(Duration::from_secs(86_400));
        let (uid, due) = (meta.uid.clone(), Instant::now() + pause);
        entries.insert(key, Entry { uid, state, version: version(meta), due, failures, wait });
        Some(pause)
    }

    pub(super) fn forget(&self, key: &Key) {
        self.entries().remove(key);
    }
}

fn version(meta: &ObjectMeta) -> Option<u128> {
    meta.resource_version.as_deref()?.parse().ok()
}

/// Longer than was asked for, once one thing has been waited for a while.
fn slow_down(asked: Duration, waited: Duration) -> Duration {
    asked.max((waited / 4).min(LONGEST_POLL))
}

/// Doubles with each failure in a row.
fn back_off(error: &Error, failures: u32) -> Duration {
    let (first, most) = match error.kind() {
        ErrorKind::Transient => (1, 60),
        ErrorKind::Capacity => (60, 900),
        // Also for what a person must mend outside the object, since no watch tells of that.
        _ => (5, 300),
    };
    let seconds = 2u64.saturating_pow(failures).saturating_mul(first).min(most);
    Duration::from_secs(seconds).max(error.retry_after().unwrap_or_default())
}

/// Up to a tenth longer, so that objects made together do not stay in step.
fn spread(pause: Duration) -> Duration {
    pause.saturating_add(pause / 1000 * (RandomState::new().hash_one(()) % 100) as u32)
}

#[cfg(test)]
mod tests {
    use machine_api_types::machine::v1beta1::Machine;

    use super::*;

    #[test]
    fn a_long_wait_slows_down_to_once_a_minute_and_a_new_one_starts_afresh() {
        let (pace, machine) = (Pace::default(), Machine::default());
        let key = Key::new_with("a", kube::core::ApiResource::erase::<Machine>(&()));
        let pause = |reason: &str, after: u64| {
            if let Some((_, since)) = pace.entries().get_mut(&key).and_then(|it| it.wait.as_mut()) {
                *since -= Duration::from_secs(after);
            }
            let pending = Outcome::Pending(Duration::from_secs(5), reason.to_owned());
            pace.schedule(key.clone(), &machine, pending).unwrap().as_secs()
        };
        assert_eq!([pause("stopped", 0), pause("stopped", 10)], [5, 5]);
        assert!((15..60).contains(&pause("stopped", 50)));
        assert_eq!([pause("stopped", 600), pause("starting", 0)], [60, 5]);
    }

    #[test]
    fn the_back_off_goes_by_the_class_of_error_and_by_what_the_cloud_asks() {
        let pauses =
            |error: Error| [0, 1, 3, u32::MAX].map(|failures| back_off(&error, failures).as_secs());
        let error = |kind| Error::new(kind, "");
        assert_eq!(pauses(error(ErrorKind::Transient)), [1, 2, 8, 60]);
        assert_eq!(pauses(error(ErrorKind::Capacity)), [60, 120, 480, 900]);
        assert_eq!(pauses(error(ErrorKind::Unauthorized)), [5, 10, 40, 300]);
        assert_eq!(
            pauses(error(ErrorKind::Throttled).with_retry_after(Duration::from_secs(30))),
            [30, 30, 40, 300]
        );
    }
}
