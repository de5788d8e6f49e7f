//! Asks for a power state, and waits until the BMC reports it.

use std::time::Duration;

use reqwest::{StatusCode, Url};
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::connection::{Connection, Reply};
use super::{Error, ErrorKind, Power, Switched, system};

const POLL_PERIOD: Duration = Duration::from_secs(1);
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
        let resource = system::read(self.bmc).await?;
        if *self.seen.insert(system::power_of(self.bmc, &resource)?) == self.wanted {
            return Ok(Switched::Already);
        }
        let (target, reset_type) = system::reset_for(self.bmc, &resource, &self.wanted).await?;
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

    async fn has_arrived(&mut self) -> Result<bool, Error> {
        let power = system::power_of(self.bmc, &system::read(self.bmc).await?)?;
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
        if matches!(self.stage, Stage::Task(_))
            && matches!(reply.status, StatusCode::NOT_FOUND | StatusCode::GONE)
        {
            // A monitor may vanish when its task ends.
            self.stage = Stage::Accepted;
            return Ok(());
        }
        let reply = self.bmc.accepted(reply)?;
        self.advance(&reply)
    }

    fn advance(&mut self, reply: &Reply) -> Result<(), Error> {
        let state = reply.body["TaskState"].as_str();
        if let Some(state @ ("Exception" | "Killed" | "Cancelled")) = state {
            return Err(self.bmc.error(
                ErrorKind::Refused,
                format!(
                    "gave up on the change ({state}{}); see its log",
                    self.bmc.reason(&reply.body)
                ),
            ));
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
