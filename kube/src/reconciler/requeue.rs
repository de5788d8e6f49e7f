//! Decides when each object is next reconciled.
//!
//! Each of our own writes wakes the controller at once, through the watch. If we reconciled on
//! every such call, no back-off would hold, and the cloud would get twice the calls. So we remember
//! when each object is due, and turn away a call that comes earlier.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use machine_api_provider::{Error, ErrorKind};

use super::cache::ObjectName;
use super::managed_kind::Managed;
use super::nodes::is_excluded_from_draining;

const DEFAULT_RESYNC_PERIOD: Duration = Duration::from_secs(600);

/// A delay that is long enough for the watch to bring a write that we know of.
const WATCH_DELAY: Duration = Duration::from_secs(1);

/// How long past its due time an object is put off because the watch shows an outdated copy. There
/// has to be a limit, since resource versions go back after a restore of etcd.
const MAX_WATCH_LAG: Duration = Duration::from_secs(60);

/// The interval to which the polling of a pending object slows down.
const MAX_POLL_INTERVAL: Duration = Duration::from_secs(60);

/// The longest delay of all. A provider may ask for any, and an `Instant` cannot hold every one.
const MAX_DELAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Says how a reconcile ended, which decides when the next one comes.
pub(super) enum Outcome {
    /// There is nothing to do until the object changes.
    AwaitChange,
    /// Nothing is under way, so the next reconcile is the periodic resync.
    Settled,
    /// The cloud or another controller is still at work.
    Pending {
        /// The delay that was asked for.
        retry_after: Duration,
        /// What is being waited for.
        reason: String,
    },
    /// The reconcile failed, and is retried after a back-off.
    Failed(Error),
    /// Someone else wrote the object in the meantime, so our copy was outdated.
    Conflict,
}

/// Remembers when each object is due.
pub(super) struct RequeueSchedule {
    /// How often a settled object is compared with the cloud.
    pub(super) resync_period: Duration,
    entries: Mutex<HashMap<ObjectName, Entry>>,
}

/// Holds what the last reconcile of one object left behind.
struct Entry {
    /// The object's UID, which tells it from a later object of the same name.
    uid: Option<String>,
    triggers: Triggers,
    /// The object's resource version after our last write.
    resource_version: Option<u128>,
    due: Instant,
    /// How many reconciles in a row have failed.
    failures: u32,
    wait: Option<Wait>,
}

/// Holds the parts of an object whose change ends any delay at once.
#[derive(PartialEq)]
struct Triggers {
    /// The generation, which an edit of the spec or a deletion raises.
    generation: Option<i64>,
    has_node: bool,
    is_managed_elsewhere: bool,
    skips_drain: bool,
}

impl Triggers {
    fn of(object: &impl Managed) -> Self {
        Self {
            generation: object.meta().generation,
            has_node: object.has_node(),
            is_managed_elsewhere: object.is_managed_elsewhere(),
            skips_drain: object.as_machine().is_some_and(is_excluded_from_draining),
        }
    }
}

/// Says what a pending object has been waiting for, and since when.
struct Wait {
    reason: String,
    since: Instant,
}

impl Default for RequeueSchedule {
    fn default() -> Self {
        Self { resync_period: DEFAULT_RESYNC_PERIOD, entries: Mutex::default() }
    }
}

impl RequeueSchedule {
    /// Returns how long to leave `object` alone, or `None` if it should be reconciled now.
    pub(super) fn time_until_due(
        &self,
        key: &ObjectName,
        object: &impl Managed,
        has_secret_changed: bool,
    ) -> Option<Duration> {
        let entries = self.entries();
        let entry = entries.get(key)?;
        if entry.uid != object.meta().uid {
            return None;
        }

        let now = Instant::now();
        let predates_our_write = match (resource_version(object), entry.resource_version) {
            (Some(from_watch), Some(last_written)) => from_watch < last_written,
            _ => false,
        };
        if predates_our_write && now < entry.due + MAX_WATCH_LAG {
            return Some(WATCH_DELAY);
        }

        if has_secret_changed || Triggers::of(object) != entry.triggers {
            return None;
        }
        entry.due.checked_duration_since(now)
    }

    /// Notes how a reconcile ended, and returns the delay before the next one.
    ///
    /// `object` is the object after our writes. `None` means to wait until it changes.
    pub(super) fn schedule_next(
        &self,
        key: ObjectName,
        object: &impl Managed,
        outcome: Outcome,
    ) -> Option<Duration> {
        let mut entries = self.entries();
        let uid = object.meta().uid.clone();
        let triggers = Triggers::of(object);

        // A new or changed object starts afresh, with no failures and no wait behind it.
        let mut earlier_failures = 0;
        let mut earlier_wait = None;
        if let Some(previous) = entries.remove(&key)
            && previous.uid == uid
            && previous.triggers == triggers
        {
            earlier_failures = previous.failures;
            earlier_wait = previous.wait;
        }

        let mut failures = 0;
        let mut wait = None;
        let delay = match outcome {
            Outcome::AwaitChange => return None,
            Outcome::Conflict => return Some(WATCH_DELAY),
            Outcome::Settled => with_jitter(self.resync_period),
            Outcome::Pending { retry_after, reason } => {
                let since = match earlier_wait {
                    Some(earlier) if earlier.reason == reason => earlier.since,
                    _ => Instant::now(),
                };
                wait = Some(Wait { reason, since });
                poll_interval(retry_after, since.elapsed())
            }
            Outcome::Failed(error) => {
                failures = earlier_failures.saturating_add(1);
                with_jitter(back_off(&error, earlier_failures))
            }
        };

        let delay = delay.min(MAX_DELAY);
        let due = Instant::now() + delay;
        let resource_version = resource_version(object);
        entries.insert(key, Entry { uid, triggers, resource_version, due, failures, wait });
        Some(delay)
    }

    /// Drops what is known of an object that no longer exists.
    pub(super) fn forget(&self, key: &ObjectName) {
        self.entries().remove(key);
    }

    fn entries(&self) -> MutexGuard<'_, HashMap<ObjectName, Entry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Returns the object's resource version, if it is a number and so can be compared.
fn resource_version(object: &impl Managed) -> Option<u128> {
    object.meta().resource_version.as_deref()?.parse().ok()
}

/// Returns the delay for a pending object, which grows once it has waited a while for one thing.
///
/// A wait can last for ever: a stopped instance is pending until someone starts it.
fn poll_interval(requested: Duration, waited: Duration) -> Duration {
    let slowed_down = (waited / 4).min(MAX_POLL_INTERVAL);
    requested.max(slowed_down)
}

/// Returns the delay after `error`. It doubles with each earlier failure in a row, and is never
/// less than the cloud asks for.
fn back_off(error: &Error, earlier_failures: u32) -> Duration {
    let (first_seconds, max_seconds) = match error.kind() {
        ErrorKind::Transient => (1, 60),
        ErrorKind::Capacity => (60, 900),
        // What a person must mend outside the object is retried too, since no watch tells of that.
        _ => (5, 300),
    };
    let factor = 2u64.saturating_pow(earlier_failures);
    let delay = Duration::from_secs(factor.saturating_mul(first_seconds).min(max_seconds));
    match error.retry_after() {
        Some(requested) => delay.max(requested),
        None => delay,
    }
}

/// Makes `delay` up to a tenth longer, so that objects made together do not stay in step.
fn with_jitter(delay: Duration) -> Duration {
    let thousandths = fastrand::u32(0..100);
    delay.saturating_add(delay / 1000 * thousandths)
}

#[cfg(test)]
mod tests {
    use machine_api_types::machine::v1beta1::Machine;

    use super::*;

    fn key() -> ObjectName {
        ObjectName::of(&Machine::default())
    }

    fn machine(uid: &str, generation: i64, resource_version: &str) -> Machine {
        let mut machine = Machine::default();
        machine.metadata.uid = Some(uid.to_owned());
        machine.metadata.generation = Some(generation);
        machine.metadata.resource_version = Some(resource_version.to_owned());
        machine
    }

    #[test]
    fn a_long_wait_slows_down_to_once_a_minute_and_a_new_one_starts_afresh() {
        let schedule = RequeueSchedule::default();
        let delay = |reason: &str, seconds_later: u64| {
            if let Some(entry) = schedule.entries().get_mut(&key())
                && let Some(wait) = &mut entry.wait
            {
                wait.since -= Duration::from_secs(seconds_later);
            }
            let pending =
                Outcome::Pending { retry_after: Duration::from_secs(5), reason: reason.to_owned() };
            schedule.schedule_next(key(), &Machine::default(), pending).unwrap().as_secs()
        };
        assert_eq!([delay("stopped", 0), delay("stopped", 10)], [5, 5]);
        assert!((15..60).contains(&delay("stopped", 50)));
        assert_eq!([delay("stopped", 600), delay("starting", 0)], [60, 5]);
    }

    #[test]
    fn the_back_off_goes_by_the_class_of_error_and_by_what_the_cloud_asks() {
        let delays =
            |error: Error| [0, 1, 3, u32::MAX].map(|failures| back_off(&error, failures).as_secs());
        let error = |kind| Error::new(kind, "");
        assert_eq!(delays(error(ErrorKind::Transient)), [1, 2, 8, 60]);
        assert_eq!(delays(error(ErrorKind::Capacity)), [60, 120, 480, 900]);
        assert_eq!(delays(error(ErrorKind::Unauthorized)), [5, 10, 40, 300]);
        let throttled = error(ErrorKind::Throttled).with_retry_after(Duration::from_secs(30));
        assert_eq!(delays(throttled), [30, 30, 40, 300]);
    }

    #[test]
    fn failures_in_a_row_double_the_delay_until_the_spec_is_edited() {
        let schedule = RequeueSchedule::default();
        let fail = |generation| {
            let failed = Outcome::Failed(Error::new(ErrorKind::Transient, ""));
            schedule.schedule_next(key(), &machine("u", generation, "7"), failed).unwrap().as_secs()
        };
        assert_eq!([fail(1), fail(1), fail(1), fail(2)], [1, 2, 4, 1]);
    }

    #[test]
    fn only_an_edit_or_a_new_object_is_due_early() {
        let schedule = RequeueSchedule::default();
        schedule.schedule_next(key(), &machine("u", 2, "7"), Outcome::Settled);
        let delay = |machine: Machine| schedule.time_until_due(&key(), &machine, false);

        assert!(delay(machine("u", 2, "8")).unwrap() > WATCH_DELAY);
        assert_eq!(delay(machine("u", 1, "6")), Some(WATCH_DELAY));
        assert_eq!(delay(machine("u", 3, "8")), None);
        assert_eq!(delay(machine("other", 2, "6")), None);
    }
}
