//! Every secret that mapictl is given has a marker in it, and every cloud answers with hostile
//! text.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use testkit::fixtures::{ibm_install_config, machine};
use testkit::http::{Reply, Server};
use testkit::ibmcloud::{self, Fake};
use testkit::kube::secret;
use testkit::openstack;

use crate::{command, finish};

/// The text that marks a secret. It is whole groups of three bytes, so that it reads the same in
/// base64 wherever a secret begins with it.
const MARKER: &str = "MARKED-s3cr3";
const HOSTILE: &str = "\u{9b}2J\u{202e}";

/// It refuses every call, in the form of each cloud.
fn refusing(status: u16) -> Server {
    Server::start(move |call| {
        let message = format!("no {HOSTILE}");
        Reply::With(
            status,
            if call.body.contains("Action=") {
                format!(
                    "<Response><Errors><Error><Code>Bad</Code>\
                     <Message>{message}</Message></Error></Errors></Response>"
                )
            } else {
                json!({"errors": [{"message": message}], "error": {"message": message}}).to_string()
            },
        )
    })
}

fn two_nodes(bmc: &str) -> Value {
    let entry = |name: &str| {
        json!({
            "hostName": name,
            "address": format!("redfish+{bmc}/redfish/v1/Systems/{name}"),
            "username": "admin",
            "password": MARKER,
        })
    };
    let control_plane =
        json!({"replicas": 2, "fencing": {"credentials": [entry("a"), entry("b")]}});
    ibm_install_config(json!({
        "platform": {"ibmcloud": null, "none": {}},
        "controlPlane": control_plane,
        "compute": [{"name": "worker", "replicas": 0}],
        "pullSecret": MARKER,
    }))
}

#[test]
fn no_secret_and_no_control_character_is_shown_whatever_the_cloud_says() {
    let (fake, dir) = (Fake::start(), tempfile::tempdir().unwrap());
    let user_data = secret("worker-user-data", json!({"userData": MARKER}));
    for server in [400, 401].map(refusing) {
        let clouds = dir.path().join("clouds.yaml");
        let auth =
            json!({"username": "me", "password": MARKER, "project_id": "p", "user_domain_id": "d"});
        std::fs::write(&clouds, openstack::clouds_yaml(server.url(), auth)).unwrap();
        let runs: [(&[&str], _); 5] = [
            (&["apply"], machine(json!({}))),
            (
                &["apply", "--cloud", "test"],
                openstack::openshift_machine(
                    "c",
                    "m",
                    json!({"userDataSecret": {"name": "worker-user-data"}}),
                ),
            ),
            (&["apply"], ibmcloud::machine("c", "m", json!({}))),
            (&["delete", "--cluster-id", "c"], ibm_install_config(json!({"pullSecret": MARKER}))),
            (&["fence", "check"], two_nodes(server.url())),
        ];
        for (words, object) in runs {
            let input = if words[0] == "fence" {
                object.to_string()
            } else {
                format!("{object}\n{user_data}")
            };
            for (words, format) in [words, &["validate"], &["plan"]]
                .into_iter()
                .flat_map(|words| [(words, "text"), (words, "json")])
            {
                let mut command = command(server.url(), &[words, &["-", "-o", format]].concat());
                command.envs(
                    fake.env()
                        .into_iter()
                        .map(|(name, value)| (name, value.replace(fake.url(), server.url()))),
                );
                command
                    .envs(["IBMCLOUD_API_KEY", "AWS_SECRET_ACCESS_KEY"].map(|name| (name, MARKER)));
                let output = finish(
                    command.env("OS_CLIENT_CONFIG_FILE", &clouds).env("HOME", dir.path()),
                    &input,
                );
                let shown = output.out + &output.err;
                let is_offline = ["validate", "plan"].contains(&words[0]);
                assert_eq!(
                    (output.status == 0, server.take_calls().is_empty()),
                    (is_offline, is_offline),
                    "{words:?}: {shown}"
                );
                assert!(
                    !shown.contains(MARKER) && !shown.contains(&BASE64_STANDARD.encode(MARKER)),
                    "{words:?}: {shown}"
                );
                assert!(!shown.contains(['\u{9b}', '\u{202e}']), "{words:?}: {shown}");
            }
        }
    }
}
