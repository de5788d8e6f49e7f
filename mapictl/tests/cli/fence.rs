//! `mapictl fence`, on scripted BMCs and the emulator.

use serde_json::json;
use testkit::fixtures::patched;
use testkit::http::{Reply, Server};
use testkit::lab;
use testkit::two_node::{SYSTEM, at, bmc, install_config, system};

use crate::offline::run;

fn node(uuid: &str, powers: &[&str]) -> Server {
    let states = powers.iter().map(|power| system(power, json!({"UUID": uuid})));
    bmc([(SYSTEM, states.collect()), ("/reset", vec![Reply::With(204, String::new())])])
}

fn config(nodes: &[Server; 2]) -> String {
    install_config(at(&nodes[0]), at(&nodes[1])).to_string()
}

#[test]
fn power_changes_only_for_one_named_node_and_with_yes() {
    let nodes = [node("a", &["On"]), node("b", &["On", "Off"])];
    let (once, twice) = (config(&nodes), config(&nodes).repeat(2));
    let refused: [(&[&str], _); 4] = [
        (&["--yes"], &once),
        (&["--node", "node-1"], &once),
        (&["--node", "node", "--yes"], &once),
        (&["--node", "node-1", "--yes"], &twice),
    ];
    for (flags, input) in refused {
        assert_eq!(run(&[&["fence", "off", "-"], flags].concat(), input).status, 2, "{flags:?}");
    }
    assert!(nodes[1].take_calls().is_empty());
    let output = run(&["fence", "off", "-", "--node", "node-1", "--yes"], &once);
    assert_eq!((output.status, output.out.as_str()), (0, "node-1: Off, confirmed by its BMC\n"));
    assert!(nodes[0].take_calls().is_empty());

    let stuck = run(
        &["fence", "off", "-", "--node", "node-0", "--yes", "--timeout", "1", "-o", "json"],
        &once,
    );
    assert_eq!((stuck.status, &stuck.json()["nodes"][0]["error"]["kind"]), (1, &json!("Timeout")));
}

#[test]
fn check_only_reads_and_fails_on_one_machine() {
    for (second, status) in [("b", 0), ("a", 1)] {
        let nodes = [node("a", &["On"]), node(second, &["On"])];
        let output = run(&["fence", "check", "-"], &config(&nodes));
        assert_eq!(
            (output.status, output.err.contains("same machine")),
            (status, status == 1),
            "{}",
            output.err
        );
        assert!(nodes.iter().flat_map(Server::take_calls).all(|call| call.method == "GET"));
    }
}

#[test]
fn a_clusters_secrets_serve_as_input() {
    let nodes = [node("a", &["On"]), node("b", &["Off"])];
    let secrets = run(&["fence", "secrets", "-"], &config(&nodes)).out;
    assert_eq!(run(&["fence", "status", "-"], &secrets).out, "node-0: On\nnode-1: Off\n");
    let broken = run(&["fence", "status", "-"], &secrets.replace("password:", "pasword:"));
    assert!(
        broken.status == 1 && broken.err.contains("`node-1`: password: is required"),
        "{}",
        broken.err
    );

    let by_mac = patched(json!({"hostName": null, "macAddress": "0200.0000.000a"}), at(&nodes[1]));
    let secrets =
        run(&["fence", "secrets", "-"], &install_config(at(&nodes[0]), by_mac).to_string()).out;
    assert!(
        run(&["fence", "status", "-", "--node", "02:00:00:00:00:0A"], &secrets)
            .out
            .ends_with(": Off\n")
    );
}

#[test]
#[ignore = "needs testing/labs/redfish-lab"]
fn check_passes_on_the_emulator_with_its_ca() {
    let (config, ca) = (lab("REDFISH_LAB_CONFIG"), lab("REDFISH_LAB_CA"));
    let trusted = run(&["fence", "check", &config, "--ca-bundle", &ca], "");
    assert_eq!((trusted.status, trusted.err.as_str()), (0, ""));
    let untrusted = run(&["fence", "check", &config, "-o", "json"], "");
    assert_eq!(untrusted.json()["nodes"][1]["error"]["kind"], "UntrustedCertificate");
}
