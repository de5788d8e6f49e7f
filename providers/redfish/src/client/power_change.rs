//! Asks a BMC for a power state, and waits until the BMC reports it.

use std::time::Duration;

use reqwest::{StatusCode, Url};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::connection::{Connection, Reply};
use super::error::{Error, ErrorKind};
use super::pending::{PendingPowerOns, Snapshot};
use super::power::{Power, Switched};
use super::system::{self, Reset};

const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// A BMC that never answers is reported after this many tries, and not only at the timeout.
const FIRST_READ_TRIES: usize = 3;

/// A longer `Retry-After` is cut to this.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(60);

/// Says how far the reset request has come.
enum ResetState {
    /// The request has to be sent, or sent again.
    NotSent,
    /// The BMC runs the reset as a task, and reports on it at this task monitor.
    Task(Url),
    /// The BMC has accepted the request, so only the power state is left to watch.
    Accepted,
}

/// Holds the state of one call of `power_off` or `power_on`.
pub(super) struct PowerChange<'a> {
    bmc: &'a Connection,
    power_ons: &'a PendingPowerOns,
    settle_time: Duration,
    wanted: Power,
    reset_state: ResetState,
    /// The result to return once the BMC reports the wanted state.
    outcome: Switched,
    /// The earliest time at which the BMC wants the next reset, or the next poll of its task.
    next_request_at: Instant,
    last_power: Option<Power>,
    /// The last error that did not end the call. The message of a timeout includes it.
    last_error: Option<Error>,
}

impl<'a> PowerChange<'a> {
    pub(super) fn new(
        bmc: &'a Connection,
        power_ons: &'a PendingPowerOns,
        settle_time: Duration,
        wanted: Power,
    ) -> Self {
        Self {
            bmc,
            power_ons,
            settle_time,
            wanted,
            reset_state: ResetState::NotSent,
            outcome: Switched::Already,
            next_request_at: Instant::now(),
            last_power: None,
            last_error: None,
        }
    }

    /// Changes the power, and fails unless the BMC reports the wanted state within `timeout`.
    pub(super) async fn run(mut self, timeout: Duration) -> Result<Switched, Error> {
        match tokio::time::timeout(timeout, self.reset_and_poll()).await {
            Ok(result) => result,
            Err(_) => Err(self.timeout_error(timeout)),
        }
    }

    async fn reset_and_poll(&mut self) -> Result<Switched, Error> {
        let Some(reset) = self.find_reset_with_retries().await? else {
            return Ok(Switched::Already);
        };
        loop {
            let request_result = self.send_reset_or_poll_task(&reset).await;
            // Read the power after a refusal too: the system may simply be in that state by now.
            let read_result = self.has_wanted_power().await;
            if read_result == Ok(true) {
                return Ok(self.outcome);
            }
            if let Err(error) = request_result {
                self.fail_unless_retryable(error)?;
            }
            if let Err(error) = read_result {
                self.fail_unless_retryable(error)?;
            }
            sleep(POLL_INTERVAL).await;
        }
    }

    fn fail_unless_retryable(&mut self, error: Error) -> Result<(), Error> {
        if !error.is_retryable() {
            return Err(error);
        }
        self.last_error = Some(error);
        Ok(())
    }

    async fn find_reset_with_retries(&mut self) -> Result<Option<Reset>, Error> {
        for _ in 1..FIRST_READ_TRIES {
            match self.find_reset().await {
                Ok(reset) => return Ok(reset),
                Err(error) => self.fail_unless_retryable(error)?,
            }
            sleep(POLL_INTERVAL).await;
        }
        self.find_reset().await
    }

    /// Returns the reset to send, or `None` if the system is in the wanted state already.
    async fn find_reset(&mut self) -> Result<Option<Reset>, Error> {
        let before = self.power_ons.before_read(self.settle_time);
        let resource = system::read(self.bmc).await?;
        let power = system::power_state(self.bmc, &resource)?;
        if self.record_power(before, power) {
            return Ok(None);
        }
        let reset = system::reset_for(self.bmc, &resource, &self.wanted).await?;
        Ok(Some(reset))
    }

    async fn has_wanted_power(&mut self) -> Result<bool, Error> {
        let before = self.power_ons.before_read(self.settle_time);
        let resource = system::read(self.bmc).await?;
        // Some BMCs have no state to report in the middle of a change.
        let power = system::power_state(self.bmc, &resource).unwrap_or(Power::Unknown);
        Ok(self.record_power(before, power))
    }

    /// Records a state that was read, and returns whether the change is complete.
    fn record_power(&mut self, before: Snapshot, power: Power) -> bool {
        let is_settled = self.power_ons.after_read(before, &power);
        let is_wanted = power == self.wanted;
        self.last_power = Some(power);
        if is_wanted && self.wanted == Power::Off && !is_settled {
            // If the power comes back, it has to be cut again.
            self.reset_state = ResetState::NotSent;
            return false;
        }
        is_wanted
    }

    /// Returns whether the BMC reports Off, and only a pending request to power on keeps us here.
    fn is_waiting_to_settle(&self) -> bool {
        self.wanted == Power::Off && self.last_power == Some(Power::Off)
    }

    /// Makes the next request that the reset needs, if one is due.
    async fn send_reset_or_poll_task(&mut self, reset: &Reset) -> Result<(), Error> {
        if Instant::now() < self.next_request_at || self.is_waiting_to_settle() {
            return Ok(());
        }
        let reply = match &self.reset_state {
            ResetState::Accepted => return Ok(()),
            ResetState::NotSent => self.send_reset(reset).await?,
            ResetState::Task(monitor) => self.bmc.get(monitor).await?,
        };
        let pause = reply.retry_after.unwrap_or(Duration::ZERO).min(MAX_RETRY_AFTER);
        self.next_request_at = Instant::now() + pause;

        if matches!(self.reset_state, ResetState::Task(_)) {
            match reply.status.as_u16() {
                // A monitor may vanish when its task ends, or be closed to this account.
                403..=405 | 410 => {
                    self.reset_state = ResetState::Accepted;
                    return Ok(());
                }
                // A monitor's last reply is that of the reset itself.
                500 => return Err(self.task_error("500", &reply.body["error"])),
                _ => {}
            }
        }
        let reply = self.bmc.error_for_status(reply)?;
        // With a 200, `error` may describe a success. So it is shown only after a timeout.
        if reply.body["error"].is_object() {
            let problem = format!("said{}", self.bmc.message_suffix(&reply.body["error"]));
            self.last_error = Some(self.bmc.error(ErrorKind::Refused, problem));
        }
        self.update_reset_state(&reply)
    }

    async fn send_reset(&mut self, reset: &Reset) -> Result<Reply, Error> {
        self.outcome = Switched::Now;
        let body = json!({"ResetType": reset.reset_type});
        if self.wanted == Power::Off {
            return self.bmc.post(&reset.target, &body).await;
        }
        self.power_ons.sending();
        let reply = self.bmc.post(&reset.target, &body).await;
        // After a lost reply, or a 500, 502 or 504, the BMC may still act on the request.
        match reply.as_ref().map(|reply| reply.status.as_u16()) {
            Ok(400..=499 | 501 | 503) => self.power_ons.refused(),
            _ => self.power_ons.maybe_accepted(),
        }
        reply
    }

    /// Reads a successful reply to the reset, or from its task monitor.
    fn update_reset_state(&mut self, reply: &Reply) -> Result<(), Error> {
        let task_state = reply.body["TaskState"].as_str();
        if let Some(state @ ("Exception" | "Killed" | "Cancelled")) = task_state {
            return Err(self.task_error(state, &reply.body));
        }
        let is_running = reply.status == StatusCode::ACCEPTED
            || task_state.is_some_and(|state| state != "Completed");
        if !is_running {
            self.reset_state = ResetState::Accepted;
            return Ok(());
        }
        if let Some(link) = &reply.location
            && let Ok(monitor) = self.bmc.resolve_link(link)
        {
            self.reset_state = ResetState::Task(monitor);
        } else if !matches!(self.reset_state, ResetState::Task(_)) {
            // The power state decides in the end, so a monitor on another host can go unread.
            self.reset_state = ResetState::Accepted;
        }
        Ok(())
    }

    fn task_error(&self, state: &str, details: &Value) -> Error {
        let message = self.bmc.message_suffix(details);
        let problem = format!("gave up on the change ({state}{message}); see its log");
        self.bmc.error(ErrorKind::Refused, problem)
    }

    fn timeout_error(&self, timeout: Duration) -> Error {
        if self.is_waiting_to_settle() {
            let problem = format!(
                "reports Off, but a request to power on could still take effect after \
                 {timeout:?}, so the node is not fenced; try again"
            );
            return self.bmc.error(ErrorKind::Timeout, problem);
        }
        let wanted = &self.wanted;
        let seen = match &self.last_power {
            Some(power) => format!("it last said {power}"),
            None => "it did not answer".to_owned(),
        };
        let meaning = if *wanted == Power::Off {
            "the node is not fenced and may still be running"
        } else {
            "the node may still be off"
        };
        let mut problem = format!(
            "did not report {wanted} within {timeout:?}: {seen}, so {meaning}; look at the machine."
        );
        if let Some(error) = &self.last_error {
            problem += &format!(" The last fault: {error}");
        }
        self.bmc.error(ErrorKind::Timeout, problem)
    }
}
