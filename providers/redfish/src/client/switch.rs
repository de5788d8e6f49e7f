//! Asks for a power state, and waits until the BMC reports it.

use std::time::Duration;

use reqwest::{StatusCode, Url};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::connection::{Connection, Reply};
use super::pending::Snapshot;
use super::system::{self, Reset};
use super::{Bmc, Error, ErrorKind, Power, Switched};

const POLL_PERIOD: Duration = Duration::from_secs(1);
/// A BMC that is not there at all is reported after these, and not only when the time is up.
const FIRST_READ_TRIES: usize = 3;
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub(super) async fn to(client: &Bmc, wanted: Power, timeout: Duration) -> Result<Switched, Error> {
    let mut switch = Switch {
        client,
        bmc: &client.connection,
        wanted,
        stage: Stage::ToSend,
        outcome: Switched::Already,
        due: Instant::now(),
        seen: None,
        setback: None,
    };
    match tokio::time::timeout(timeout, switch.run()).await {
        Ok(result) => result,
        Err(_) => Err(switch.timed_out(timeout)),
    }
}

enum Stage {
    ToSend,
    /// The BMC works on it, and reports at this monitor.
    Task(Url),
    Accepted,
}

struct Switch<'a> {
    client: &'a Bmc,
    bmc: &'a Connection,
    wanted: Power,
    stage: Stage,
    /// What to return once the state is there.
    outcome: Switched,
    /// When the BMC wants the next request or look at its task.
    due: Instant,
    seen: Option<Power>,
    /// The last fault that was worth another try.
    setback: Option<Error>,
}

impl Switch<'_> {
    async fn run(&mut self) -> Result<Switched, Error> {
        let mut found = self.find_reset().await;
        for _ in 1..FIRST_READ_TRIES {
            let Some(error) = found.as_ref().err().filter(|error| error.is_retryable()) else {
                break;
            };
            self.setback = Some(error.clone());
            sleep(POLL_PERIOD).await;
            found = self.find_reset().await;
        }
        let Some(reset) = found? else { return Ok(Switched::Already) };
        loop {
            let pushed = self.push(&reset).await;
            // Also after a refusal, which may mean only that the system got there first.
            let reached = self.has_arrived().await;
            if reached == Ok(true) {
                return Ok(self.outcome);
            }
            for error in [pushed.err(), reached.err()].into_iter().flatten() {
                if !error.is_retryable() {
                    return Err(error);
                }
                self.setback = Some(error);
            }
            sleep(POLL_PERIOD).await;
        }
    }

    /// `None` when the system is there already.
    async fn find_reset(&mut self) -> Result<Option<Reset>, Error> {
        let before = self.client.power_ons.before_read(self.client.settle_time);
        let resource = system::read(self.bmc).await?;
        if self.note(before, system::power_of(self.bmc, &resource)?) {
            return Ok(None);
        }
        system::reset_for(self.bmc, &resource, &self.wanted).await.map(Some)
    }

    async fn has_arrived(&mut self) -> Result<bool, Error> {
        let before = self.client.power_ons.before_read(self.client.settle_time);
        let resource = system::read(self.bmc).await?;
        // Some BMCs have no state to report in the middle of a change.
        let power = system::power_of(self.bmc, &resource).unwrap_or(Power::Unknown);
        Ok(self.note(before, power))
    }

    /// Notes a state that was read, and returns whether the switch is done.
    fn note(&mut self, before: Snapshot, power: Power) -> bool {
        let is_settled = self.client.power_ons.after_read(before, &power);
        let is_wanted = power == self.wanted;
        self.seen = Some(power);
        if is_wanted && self.wanted == Power::Off && !is_settled {
            // If the power comes back, it has to be cut again.
            self.stage = Stage::ToSend;
            return false;
        }
        is_wanted
    }

    /// Whether the BMC reports Off, and only a pending request to power on keeps us waiting.
    fn is_off_in_doubt(&self) -> bool {
        self.wanted == Power::Off && self.seen == Some(Power::Off)
    }

    fn timed_out(&self, timeout: Duration) -> Error {
        if self.is_off_in_doubt() {
            let what = format!(
                "reports Off, but a request to power on could still take effect after \
                 {timeout:?}, so the node is not fenced; try again"
            );
            return self.bmc.error(ErrorKind::Timeout, what);
        }
        let wanted = &self.wanted;
        let seen = match &self.seen {
            Some(power) => format!("it last said {power}"),
            None => "it did not answer".to_owned(),
        };
        let meaning = if *wanted == Power::Off {
            "the node is not fenced and may still be running"
        } else {
            "the node may still be off"
        };
        let mut what = format!(
            "did not report {wanted} within {timeout:?}: {seen}, so {meaning}; look at the machine."
        );
        if let Some(error) = &self.setback {
            what += &format!(" The last fault: {error}");
        }
        self.bmc.error(ErrorKind::Timeout, what)
    }

    async fn send(&mut self, reset: &Reset) -> Result<Reply, Error> {
        self.outcome = Switched::Now;
        let body = json!({"ResetType": reset.reset_type});
        if self.wanted == Power::Off {
            return self.bmc.post(&reset.target, &body).await;
        }
        let power_ons = &self.client.power_ons;
        power_ons.sending();
        let reply = self.bmc.post(&reset.target, &body).await;
        // After a lost reply, or a 500, 502 or 504, the BMC may still act on it.
        match reply.as_ref().map(|reply| reply.status.as_u16()) {
            Ok(400..=499 | 501 | 503) => power_ons.refused(),
            _ => power_ons.handed_over(),
        }
        reply
    }

    async fn push(&mut self, reset: &Reset) -> Result<(), Error> {
        if Instant::now() < self.due || self.is_off_in_doubt() {
            return Ok(());
        }
        let reply = match &self.stage {
            Stage::Accepted => return Ok(()),
            Stage::ToSend => self.send(reset).await?,
            Stage::Task(monitor) => self.bmc.get(monitor).await?,
        };
        self.due = Instant::now() + reply.retry_after.unwrap_or_default().min(LONGEST_PAUSE);
        match (&self.stage, reply.status.as_u16()) {
            // A monitor may vanish when its task ends, or be closed to this account.
            (Stage::Task(_), 403..=405 | 410) => {
                self.stage = Stage::Accepted;
                return Ok(());
            }
            // A monitor's last reply is that of the change itself.
            (Stage::Task(_), 500) => return Err(self.gave_up("500", &reply.body["error"])),
            _ => {}
        }
        let reply = self.bmc.accepted(reply)?;
        // Beside a 200 it may tell of success, so it is shown only if the state does not follow.
        if reply.body["error"].is_object() {
            let what = format!("said{}", self.bmc.reason(&reply.body["error"]));
            self.setback = Some(self.bmc.error(ErrorKind::Refused, what));
        }
        self.advance(&reply)
    }

    fn gave_up(&self, state: &str, details: &Value) -> Error {
        self.bmc.error(
            ErrorKind::Refused,
            format!("gave up on the change ({state}{}); see its log", self.bmc.reason(details)),
        )
    }

    fn advance(&mut self, reply: &Reply) -> Result<(), Error> {
        let state = reply.body["TaskState"].as_str();
        if let Some(state @ ("Exception" | "Killed" | "Cancelled")) = state {
            return Err(self.gave_up(state, &reply.body));
        }
        let is_running =
            reply.status == StatusCode::ACCEPTED || state.is_some_and(|state| state != "Completed");
        // The power state decides in the end, so a monitor on another host can go unread.
        let monitor = reply.location.as_deref().and_then(|link| self.bmc.follow(link).ok());
        match (is_running, monitor, &self.stage) {
            (true, Some(monitor), _) => self.stage = Stage::Task(monitor),
            (true, None, Stage::Task(_)) => {}
            _ => self.stage = Stage::Accepted,
        }
        Ok(())
    }
}
