//! Asks for a power state, and waits until the BMC reports it.

use std::time::Duration;

use reqwest::{StatusCode, Url};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::connection::{Connection, Reply};
use super::{Error, ErrorKind, Power, Switched, system};

const POLL_PERIOD: Duration = Duration::from_secs(1);
/// A BMC that is not there at all is reported after these, and not only when the time is up.
const FIRST_READ_TRIES: usize = 3;
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub(super) async fn to(
    bmc: &Connection,
    wanted: Power,
    timeout: Duration,
) -> Result<Switched, Error> {
    let mut switch = Switch {
        bmc,
        wanted,
        stage: Stage::ToSend,
        due: Instant::now(),
        seen: None,
        setback: None,
    };
    if let Ok(result) = tokio::time::timeout(timeout, switch.run()).await {
        return result;
    }
    let Switch { wanted, seen, setback, .. } = switch;
    let seen = seen.map_or("it did not answer".to_owned(), |power| format!("it last said {power}"));
    let setback = setback.map(|error| format!(" The last fault: {error}")).unwrap_or_default();
    let meaning = if wanted == Power::Off {
        "the node is not fenced and may still be running"
    } else {
        "the node may still be off"
    };
    Err(bmc.error(ErrorKind::Timeout, format!("did not report {wanted} within {timeout:?}: {seen}, so {meaning}; look at the machine.{setback}")))
}

enum Stage {
    ToSend,
    /// The BMC works on it, and reports at this monitor.
    Task(Url),
    Accepted,
}

struct Switch<'a> {
    bmc: &'a Connection,
    wanted: Power,
    stage: Stage,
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
        let Some((target, reset_type)) = found? else { return Ok(Switched::Already) };
        loop {
            let pushed = self.push(&target, reset_type).await;
            // Also after a refusal, which may mean only that the system got there first.
            let reached = self.has_arrived().await;
            if reached == Ok(true) {
                return Ok(Switched::Now);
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
    async fn find_reset(&mut self) -> Result<Option<(Url, &'static str)>, Error> {
        let resource = system::read(self.bmc).await?;
        if *self.seen.insert(system::power_of(self.bmc, &resource)?) == self.wanted {
            return Ok(None);
        }
        system::reset_for(self.bmc, &resource, &self.wanted).await.map(Some)
    }

    async fn has_arrived(&mut self) -> Result<bool, Error> {
        // Some BMCs have no state to report in the middle of a change.
        let power =
            system::power_of(self.bmc, &system::read(self.bmc).await?).unwrap_or(Power::Unknown);
        Ok(*self.seen.insert(power) == self.wanted)
    }

    async fn push(&mut self, target: &Url, reset_type: &str) -> Result<(), Error> {
        let reply = match &self.stage {
            _ if Instant::now() < self.due => return Ok(()),
            Stage::Accepted => return Ok(()),
            Stage::ToSend => self.bmc.post(target, &json!({"ResetType": reset_type})).await?,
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
