//! What real BMCs do, and the emulator does not.

use std::time::Duration;

use machine_api_redfish::{Bmc, Error, ErrorKind, PowerControl, Switched, check_distinct};
use serde_json::{Value, json};
use testkit::http::{Reply, Server};
use testkit::two_node::{PASSWORD, SYSTEM, at, bmc, system};

use crate::{assert_fails, entry};

const PATIENCE: Duration = Duration::from_secs(60);
const ALLOWED: &str = "ResetType@Redfish.AllowableValues";

fn client(server: &Server) -> Bmc {
    Bmc::new(&entry(at(server))).unwrap()
}

fn states(names: &str) -> (&'static str, Vec<Reply>) {
    (SYSTEM, names.split(' ').map(|name| system(name, json!({}))).collect())
}

fn with_reset(changes: Value) -> (&'static str, Vec<Reply>) {
    (SYSTEM, vec![system("On", json!({"Actions": {"#ComputerSystem.Reset": changes}}))])
}

fn reply(status: u16, body: Value) -> Reply {
    Reply::With(status, body.to_string())
}

fn leading_to(status: u16, location: &str) -> Reply {
    Reply::WithHeaders(status, vec![format!("Location: {location}")], String::new())
}

fn done() -> Reply {
    Reply::With(204, String::new())
}

async fn off(server: &Server) -> Result<Switched, Error> {
    client(server).power_off(PATIENCE).await
}

fn resets(server: &Server) -> Vec<Value> {
    server
        .take_calls()
        .iter()
        .filter(|call| call.method == "POST")
        .map(|call| call.json()["ResetType"].take())
        .collect()
}

#[tokio::test]
async fn a_bmc_that_accepts_and_never_reports_off_has_not_fenced() {
    for last in ["On", "PoweringOff", "off", "Standby"] {
        let server = bmc([states(last), ("/reset", vec![done()])]);
        assert_fails(
            client(&server).power_off(Duration::from_secs(2)).await,
            ErrorKind::Timeout,
            "not fenced",
        );
        assert_eq!(resets(&server), ["ForceOff"]);
    }
}

#[tokio::test]
async fn a_system_that_is_already_off_is_sent_nothing() {
    let server = bmc([states("Off")]);
    assert_eq!(off(&server).await, Ok(Switched::Already));
    assert_eq!(resets(&server), [Value::Null; 0]);
    for status in [400, 409] {
        let raced = bmc([states("On Off"), ("/reset", vec![reply(status, json!({}))])]);
        assert_eq!(off(&raced).await, Ok(Switched::Now));
    }
}

#[tokio::test]
async fn a_task_is_followed_and_only_the_power_state_counts() {
    let with_task = |powers, last| {
        bmc([
            states(powers),
            ("/reset", vec![leading_to(202, "/task")]),
            ("/task", vec![reply(202, json!({})), last]),
        ])
    };
    let completed = || reply(200, json!({"TaskState": "Completed"}));
    let server = with_task("On On On On Off", completed());
    assert_eq!(off(&server).await, Ok(Switched::Now));
    assert_eq!(server.take_calls().iter().filter(|call| call.target == "/task").count(), 2);

    let failed =
        reply(200, json!({"TaskState": "Exception", "Messages": [{"Message": "Stuck relay."}]}));
    assert_fails(off(&with_task("On", failed)).await, ErrorKind::Refused, "Stuck relay.");
    let idle = with_task("On", completed());
    assert_fails(
        client(&idle).power_off(Duration::from_secs(3)).await,
        ErrorKind::Timeout,
        "not fenced",
    );
}

#[tokio::test]
async fn a_busy_bmc_or_a_lost_reply_is_tried_again_and_a_refusal_is_not() {
    let message = json!({"MessageId": "iLO.2.InvalidOperationForSystemState"});
    let busy = reply(400, json!({"error": {"@Message.ExtendedInfo": [message]}}));
    let server = bmc([states("On On On Off"), ("/reset", vec![busy, Reply::Lost, done()])]);
    assert_eq!(off(&server).await, Ok(Switched::Now));
    assert_eq!(resets(&server).len(), 3);

    let echo = json!({"error": {"message": format!("No \u{1b}[2J for {PASSWORD}.")}});
    for (status, kind) in [(400, ErrorKind::Refused), (403, ErrorKind::Unauthorized)] {
        let server = bmc([states("On"), ("/reset", vec![reply(status, echo.clone())])]);
        assert_fails(off(&server).await, kind, r"No \u{1b}[2J for <hidden>.");
        assert_eq!(resets(&server).len(), 1);
    }
}

#[tokio::test]
async fn a_restart_turns_on_only_what_was_seen_off() {
    let server = bmc([states("On Off Off On"), ("/reset", vec![done()])]);
    assert_eq!(client(&server).restart(PATIENCE).await, Ok(()));
    assert_eq!(resets(&server), ["ForceOff", "On"]);
}

#[tokio::test]
async fn the_allowed_types_are_discovered() {
    let info = |types| {
        (
            "/info",
            vec![reply(
                200,
                json!({"Parameters": [{"Name": "ResetType", "AllowableValues": types}]}),
            )],
        )
    };
    let by_info = || with_reset(json!({ALLOWED: null, "@Redfish.ActionInfo": "/info"}));
    client(&bmc([by_info(), info(json!(["ForceOff"]))])).check().await.unwrap();
    client(&bmc([with_reset(json!({ALLOWED: null}))])).check().await.unwrap();
    for server in [
        bmc([by_info(), info(json!(["GracefulShutdown"]))]),
        bmc([with_reset(json!({ALLOWED: ["On"]}))]),
        bmc([with_reset(Value::Null)]),
    ] {
        assert_fails(client(&server).check().await, ErrorKind::Unsupported, "role");
    }
    assert_fails(off(&bmc([with_reset(Value::Null)])).await, ErrorKind::Unsupported, "role");
}

#[tokio::test]
async fn an_empty_or_unreadable_list_of_types_passes_the_check() {
    client(&bmc([with_reset(json!({ALLOWED: []}))])).check().await.unwrap();
    let empty = json!({"Parameters": [{"Name": "ResetType", "AllowableValues": []}]});
    for info in [reply(200, empty), reply(403, json!({})), reply(503, json!({})), Reply::Lost] {
        let by_info = with_reset(json!({ALLOWED: null, "@Redfish.ActionInfo": "/info"}));
        client(&bmc([by_info, ("/info", vec![info])])).check().await.unwrap();
    }
}

#[tokio::test]
async fn a_type_that_is_not_listed_is_sent_all_the_same() {
    let cases = [(json!([]), "On"), (json!(["Nmi"]), "On"), (json!(["ForceOn"]), "ForceOn")];
    for (listed, on) in cases {
        let changes = json!({"Actions": {"#ComputerSystem.Reset": {ALLOWED: listed}}});
        let powers = ["On", "Off", "Off", "On"].map(|power| system(power, changes.clone()));
        let server = bmc([(SYSTEM, powers.to_vec()), ("/reset", vec![done()])]);
        assert_eq!(client(&server).restart(PATIENCE).await, Ok(()));
        assert_eq!(resets(&server), ["ForceOff", on]);
    }
}

#[tokio::test]
async fn a_padded_state_counts() {
    let server = bmc([(SYSTEM, vec![system(" Off\n", json!({}))])]);
    assert_eq!(off(&server).await, Ok(Switched::Already));
}

#[tokio::test]
async fn no_link_or_redirect_leads_to_another_host() {
    let other = bmc([states("Off")]);
    let there = &format!("{}{SYSTEM}", other.url());
    let servers = [
        bmc([(SYSTEM, vec![leading_to(307, there)])]),
        bmc([with_reset(json!({"target": there}))]),
        bmc([with_reset(json!({"target": there.trim_start_matches("http:")}))]),
        bmc([states("On"), ("/reset", vec![leading_to(308, there)])]),
    ];
    for server in servers {
        assert_fails(off(&server).await, ErrorKind::ForeignLink, other.url());
    }
    let monitor_elsewhere = bmc([states("On On Off"), ("/reset", vec![leading_to(202, there)])]);
    assert_eq!(off(&monitor_elsewhere).await, Ok(Switched::Now));
    let info_elsewhere = bmc([with_reset(json!({ALLOWED: null, "@Redfish.ActionInfo": there}))]);
    client(&info_elsewhere).check().await.unwrap();
    assert!(other.take_calls().is_empty());
}

#[tokio::test]
async fn a_reply_that_is_no_system_is_an_error() {
    let cases = [
        (Reply::With(200, "<html>".into()), ErrorKind::BadReply, "JSON"),
        (Reply::With(200, " ".repeat(2 << 20)), ErrorKind::BadReply, "1 MiB"),
        (leading_to(302, SYSTEM), ErrorKind::BadReply, "without end"),
        (system("On", json!({"PowerState": null})), ErrorKind::BadReply, "PowerState"),
        (
            system("Off", json!({"@odata.type": "#Chassis.v1_0_0.Chassis"})),
            ErrorKind::UnknownSystem,
            "no system",
        ),
        (Reply::Lost, ErrorKind::Unreachable, "does not answer"),
    ];
    for (reply, kind, part) in cases {
        assert_fails(off(&bmc([(SYSTEM, vec![reply])])).await, kind, part);
    }
}

#[tokio::test]
async fn one_machine_is_known_by_its_uuid_or_else_its_serial_number() {
    const BLANK: &str = "00000000-0000-0000-0000-000000000000";
    let cases = [
        (["A1", "a1"], ["x", "y"], false),
        (["a1", "b2"], ["x", "x"], true),
        ([BLANK, BLANK], ["x", "y"], true),
        ([BLANK, ""], ["x", "x"], false),
        ([BLANK, BLANK], ["To Be Filled By O.E.M."; 2], true),
        (["Not Settable"; 2], ["Default string"; 2], true),
        (["", ""], ["0000000"; 2], true),
    ];
    for (uuids, serials, are_two) in cases {
        let found = async |n: usize| {
            let server = bmc([(
                SYSTEM,
                vec![system("On", json!({"UUID": uuids[n], "SerialNumber": serials[n]}))],
            )]);
            client(&server).check().await.unwrap()
        };
        assert_eq!(
            check_distinct(&found(0).await, &found(1).await).is_ok(),
            are_two,
            "{uuids:?} {serials:?}"
        );
    }
}

#[test]
fn what_cannot_work_is_refused_before_any_call() {
    assert_fails(
        Bmc::new(&entry(json!({"address": format!("ipmi://a:{PASSWORD}@192.0.2.1")}))),
        ErrorKind::Configuration,
        "IPMI",
    );
    assert_fails(
        Bmc::new(&entry(json!({"password": ""}))),
        ErrorKind::Configuration,
        "no password",
    );
    assert_fails(
        Bmc::new_with_ca_bundle(&entry(json!({})), b"text"),
        ErrorKind::Configuration,
        "PEM",
    );
}

#[tokio::test]
async fn a_fault_beside_the_change_does_not_end_the_fence() {
    let [on, off_] = ["On", "Off"].map(|power| system(power, json!({})));
    let blank = system("On", json!({"PowerState": null}));
    let shaky = bmc([
        (SYSTEM, vec![reply(503, json!({})), Reply::Lost, on, blank, off_]),
        ("/reset", vec![done()]),
    ]);
    assert_eq!(off(&shaky).await, Ok(Switched::Now));
    let closed = bmc([
        states("On On On Off"),
        ("/reset", vec![leading_to(202, "/task")]),
        ("/task", vec![reply(403, json!({}))]),
    ]);
    assert_eq!(off(&closed).await, Ok(Switched::Now));
    let moved = bmc([
        states("On Off"),
        ("/reset", vec![leading_to(302, "/reset/")]),
        ("/reset/", vec![done()]),
    ]);
    assert_eq!(off(&moved).await, Ok(Switched::Now));
    assert_eq!(resets(&moved), ["ForceOff"; 2]);
}

#[tokio::test]
async fn a_failure_says_what_the_bmc_said_and_how_the_machine_was_left() {
    let refusal = |status| reply(status, json!({"error": {"message": "No licence."}}));
    let task = bmc([
        states("On"),
        ("/reset", vec![leading_to(202, "/task")]),
        ("/task", vec![refusal(500)]),
    ]);
    assert_fails(off(&task).await, ErrorKind::Refused, "No licence.");
    let hidden = bmc([states("On"), ("/reset", vec![refusal(200)])]);
    assert_fails(
        client(&hidden).power_off(Duration::from_secs(2)).await,
        ErrorKind::Timeout,
        "No licence.",
    );
    let half = bmc([states("On Off"), ("/reset", vec![done(), refusal(400)])]);
    assert_fails(client(&half).restart(PATIENCE).await, ErrorKind::Refused, "was powered off");
}
