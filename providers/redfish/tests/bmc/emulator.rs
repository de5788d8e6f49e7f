//! On sushy-emulator, over TLS.

use std::process::Command;
use std::time::Duration;

use machine_api_redfish::{Bmc, ErrorKind, PowerControl, Switched, check_distinct};
use serde_json::{Value, json};
use testkit::fixtures::patched;
use testkit::lab;
use testkit::two_node::PASSWORD;

use crate::{assert_fails, entry};

const PATIENCE: Duration = Duration::from_secs(60);

fn url(system: usize) -> String {
    format!(
        "{}/redfish/v1/Systems/00000000-0000-4000-8000-00000000000{system}",
        lab("REDFISH_LAB_ENDPOINT")
    )
}

fn login(system: usize, changes: Value) -> Value {
    patched(
        json!({"address": format!("redfish+{}", url(system)), "password": "lab-password"}),
        changes,
    )
}

fn bmc(system: usize, changes: Value) -> Bmc {
    Bmc::new_with_ca_bundle(
        &entry(login(system, changes)),
        &std::fs::read(lab("REDFISH_LAB_CA")).unwrap(),
    )
    .unwrap()
}

fn power_by_curl(system: usize) -> Value {
    let arguments = [
        "-sS",
        "--noproxy",
        "*",
        "--cacert",
        &lab("REDFISH_LAB_CA"),
        "-u",
        "fencer:lab-password",
        &url(system),
    ];
    let output = Command::new("curl").args(arguments).output().unwrap();
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["PowerState"].take()
}

#[tokio::test]
#[ignore = "needs testing/labs/redfish-lab"]
async fn two_systems_pass_the_check_and_one_under_two_names_does_not() {
    let first = bmc(0, json!({})).check().await.unwrap();
    assert_eq!(check_distinct(&first, &bmc(1, json!({})).check().await.unwrap()), Ok(()));
    let by_name = format!("{}/redfish/v1/Systems/node-0", lab("REDFISH_LAB_ENDPOINT"));
    let again = bmc(0, json!({"address": by_name})).check().await.unwrap();
    assert_fails(check_distinct(&first, &again), ErrorKind::SameMachine, "own BMC");
}

#[tokio::test]
#[ignore = "needs testing/labs/redfish-lab"]
async fn each_change_of_power_is_there_when_the_call_returns() {
    let node = bmc(0, json!({}));
    node.power_on(PATIENCE).await.unwrap();
    assert_eq!(node.power_off(PATIENCE).await, Ok(Switched::Now));
    assert_eq!([power_by_curl(0), power_by_curl(1)], ["Off", "On"]);
    assert_eq!(node.power_off(PATIENCE).await, Ok(Switched::Already));
    node.restart(PATIENCE).await.unwrap();
    assert_eq!(power_by_curl(0), "On");
}

#[tokio::test]
#[ignore = "needs testing/labs/redfish-lab"]
async fn each_mistake_has_its_own_error() {
    assert_fails(
        bmc(1, json!({"password": PASSWORD})).check().await,
        ErrorKind::Unauthorized,
        "`password`",
    );
    assert_fails(bmc(7, json!({})).check().await, ErrorKind::UnknownSystem, "000000000001");
    for path in ["", "/redfish/v1/", "/redfish/v1/Systems"] {
        let address = format!("redfish+{}{path}", lab("REDFISH_LAB_ENDPOINT"));
        assert_fails(
            bmc(1, json!({"address": address})).check().await,
            ErrorKind::UnknownSystem,
            "use one of",
        );
    }
    let by_system_roots = |changes| Bmc::new(&entry(login(1, changes))).unwrap();
    assert_fails(
        by_system_roots(json!({})).check().await,
        ErrorKind::UntrustedCertificate,
        "CA bundle",
    );
    by_system_roots(json!({"certificateVerification": "Disabled"})).check().await.unwrap();
    // The certificate is for the address alone, and not for this name of it.
    let other_name = url(1).replace("127.0.0.1", "localhost");
    assert_fails(
        bmc(1, json!({"address": other_name})).check().await,
        ErrorKind::UntrustedCertificate,
        "localhost",
    );
}
