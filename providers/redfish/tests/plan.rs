//! The plan of an install-config.

#![cfg(test)]

use machine_api_provider::Plan;
use machine_api_types::install::InstallConfig;
use machine_api_validation::{Context, validate};
use serde_json::{Value, json};
use testkit::fixtures::patched;
use testkit::two_node::{PASSWORD, install_config};

fn plan(config: Value) -> Plan {
    let config: InstallConfig = serde_json::from_value(config).unwrap();
    machine_api_redfish::plan(&validate(config, &Context::default()).unwrap()).unwrap()
}

#[test]
fn the_first_node_by_name_is_fenced_later() {
    let address = format!("https://root:{PASSWORD}@[2001:DB8::7]/redfish/v1/Systems/7");
    let plan = plan(install_config(
        json!({"hostName": "z"}),
        json!({"address": address, "certificateVerification": "Disabled"}),
    ));
    let devices = plan.steps.iter().filter(|step| step.service == "pacemaker");
    let keys = ["id", "pcmk_delay_base", "ip", "ipport", "systems_uri", "ssl_insecure"];
    let found: Value =
        devices.map(|step| Value::from_iter(keys.map(|key| step.request[key].clone()))).collect();
    assert_eq!(
        found,
        json!([
            ["node-1_redfish", "10s", "[2001:db8::7]", 443, "/redfish/v1/Systems/7", 1],
            ["z_redfish", "1s", "192.0.2.0", 443, "/redfish/v1/Systems/1", 0]
        ])
    );
    assert!(!format!("{plan:?}").contains(PASSWORD));
}

#[test]
fn only_platform_none_is_told_to_bring_load_balancers() {
    let config = install_config(json!({}), json!({}));
    let notes = plan(config.clone()).notes.join(" ");
    assert!(
        notes.contains("6443 for api.bakery.example.com") && notes.contains("ingress"),
        "{notes}"
    );
    let on_metal = plan(patched(config, json!({"platform": {"none": null, "baremetal": {}}})));
    assert!(!on_metal.notes.join(" ").contains("load balancer"));
}
