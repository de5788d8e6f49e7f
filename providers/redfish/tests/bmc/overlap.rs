//! Resets that take effect late, and two callers at once.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use machine_api_redfish::{Bmc, ErrorKind, PowerControl, Switched};
use serde_json::json;
use testkit::http::{Reply, Server};
use testkit::two_node::{at, system};

use crate::{assert_fails, entry};

const PATIENCE: Duration = Duration::from_secs(60);
const BRIEFLY: Duration = Duration::from_secs(2);
const NEVER: usize = usize::MAX;

/// How the BMC treats one reset.
struct Handling {
    reply: Reply,
    /// How many reads still show the old state.
    delay: usize,
}

fn accepted(delay: usize) -> Handling {
    Handling { reply: Reply::With(204, String::new()), delay }
}

fn lost(delay: usize) -> Handling {
    Handling { reply: Reply::Lost, delay }
}

fn refused(status: u16) -> Handling {
    Handling { reply: Reply::With(status, String::new()), delay: NEVER }
}

struct Change {
    power: &'static str,
    reads_left: usize,
}

/// A machine whose time is counted in reads. No reset cancels an earlier one.
struct Machine {
    power: &'static str,
    coming: Vec<Change>,
}

impl Machine {
    fn read(&mut self) -> Reply {
        for change in self.coming.extract_if(.., |change| change.reads_left == 0) {
            self.power = change.power;
        }
        for change in &mut self.coming {
            change.reads_left -= 1;
        }
        system(self.power, json!({}))
    }

    fn will_stay_off(&self) -> bool {
        self.power == "Off" && self.coming.iter().all(|change| change.power == "Off")
    }
}

/// Resets beyond `handlings` are accepted, and take effect at once.
fn start(power: &'static str, handlings: Vec<Handling>) -> (Bmc, Arc<Mutex<Machine>>) {
    let machine = Arc::new(Mutex::new(Machine { power, coming: Vec::new() }));
    let (shared, mut handlings) = (machine.clone(), handlings.into_iter());
    let server = Server::start(move |call| {
        let mut machine = shared.lock().unwrap();
        if call.method == "GET" {
            return machine.read();
        }
        let Handling { reply, delay } = handlings.next().unwrap_or(accepted(0));
        let power = if call.json()["ResetType"] == "On" { "On" } else { "Off" };
        machine.coming.push(Change { power, reads_left: delay });
        reply
    });
    (Bmc::new(&entry(at(&server))).unwrap(), machine)
}

/// Starts to power on, and gives up as soon as the BMC has the request.
async fn abandon_power_on(bmc: &Bmc, machine: &Mutex<Machine>) {
    tokio::select! {
        result = bmc.power_on(PATIENCE) => panic!("{result:?}"),
        () = until_a_reset_arrives(machine) => {}
    }
}

async fn until_a_reset_arrives(machine: &Mutex<Machine>) {
    while machine.lock().unwrap().coming.is_empty() {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

#[tokio::test]
async fn a_force_off_that_lands_late_is_a_fence_only_once_it_has() {
    let (bmc, machine) = start("On", vec![lost(NEVER), accepted(NEVER)]);
    assert_fails(bmc.power_off(BRIEFLY).await, ErrorKind::Timeout, "not fenced");
    machine.lock().unwrap().power = "Off";
    assert_eq!(bmc.power_off(PATIENCE).await, Ok(Switched::Already));
}

#[tokio::test]
async fn a_power_on_that_lands_late_is_awaited_and_undone() {
    for handling in [accepted(3), lost(3)] {
        let (bmc, machine) = start("Off", vec![handling]);
        abandon_power_on(&bmc, &machine).await;
        assert_eq!(bmc.power_off(PATIENCE).await, Ok(Switched::Now));
        assert!(machine.lock().unwrap().will_stay_off());
    }
}

#[tokio::test]
async fn a_power_on_that_was_sent_twice_keeps_off_in_doubt() {
    let (bmc, _) = start("Off", vec![lost(NEVER)]);
    assert_eq!(bmc.power_on(PATIENCE).await, Ok(Switched::Now));
    assert_fails(bmc.power_off(BRIEFLY).await, ErrorKind::Timeout, "not fenced");
}

#[tokio::test]
async fn a_power_on_that_never_lands_is_given_up_after_the_settle_time() {
    let (bmc, machine) = start("Off", vec![accepted(NEVER)]);
    abandon_power_on(&bmc, &machine).await;
    assert_fails(bmc.power_off(BRIEFLY).await, ErrorKind::Timeout, "not fenced");
    assert_eq!(bmc.with_settle_time(BRIEFLY).power_off(PATIENCE).await, Ok(Switched::Already));
}

#[tokio::test]
async fn a_power_on_that_was_refused_or_seen_does_not_hold_up_a_fence() {
    let (bmc, _) = start("Off", vec![refused(400), refused(503)]);
    let bmc = bmc.with_settle_time(Duration::MAX);
    assert_fails(bmc.power_on(PATIENCE).await, ErrorKind::Refused, "400");
    assert_eq!(bmc.power_off(PATIENCE).await, Ok(Switched::Already));
    assert_eq!(bmc.power_on(PATIENCE).await, Ok(Switched::Now));
    assert_eq!(bmc.power_off(PATIENCE).await, Ok(Switched::Now));
}

#[tokio::test]
async fn each_of_two_callers_sees_off_before_it_says_so() {
    let (bmc, machine) = start("On", vec![accepted(4), refused(409)]);
    let fence = async |bmc: Bmc| {
        bmc.power_off(PATIENCE).await.unwrap();
        assert!(machine.lock().unwrap().will_stay_off());
    };
    tokio::join!(fence(bmc.clone()), fence(bmc.clone()));
}

#[tokio::test]
async fn a_fence_outlasts_another_callers_power_on() {
    let (bmc, machine) = start("Off", vec![accepted(4)]);
    let other = bmc.clone();
    let powering_on = tokio::spawn(async move { other.power_on(PATIENCE).await });
    until_a_reset_arrives(&machine).await;
    assert_eq!(bmc.power_off(PATIENCE).await, Ok(Switched::Now));
    assert!(machine.lock().unwrap().will_stay_off());
    powering_on.abort();
}
