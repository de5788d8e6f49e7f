//! Builds the objects of a two-node cluster, and runs a scripted BMC.

use serde_json::{Value, json};

use crate::fixtures::patched;
use crate::http::{Call, Reply, Server};

/// The password of every fencing entry here.
pub const PASSWORD: &str = "open-sesame";
/// The path at which a scripted BMC has its ComputerSystem.
pub const SYSTEM: &str = "/redfish/v1/Systems/1";

/// Returns the fencing entry of `node-N`, with `changes` merged into it.
pub fn entry(node: usize, changes: Value) -> Value {
    let entry = json!({
        "hostName": format!("node-{node}"),
        "address": format!("redfish+https://192.0.2.{node}{SYSTEM}"),
        "username": "fencer",
        "password": PASSWORD,
    });
    patched(entry, changes)
}

/// Returns a valid two-node install-config, with changes to each of its two fencing entries.
pub fn install_config(first: Value, second: Value) -> Value {
    json!({
        "apiVersion": "v1",
        "baseDomain": "example.com",
        "metadata": {"name": "bakery"},
        "controlPlane": {
            "name": "master",
            "replicas": 2,
            "fencing": {"credentials": [entry(0, first), entry(1, second)]},
        },
        "compute": [{"name": "worker", "replicas": 0}],
        "platform": {"none": {}},
        "networking": {"networkType": "OVNKubernetes"},
        "pullSecret": PASSWORD,
    })
}

/// The time of every report here.
const REPORT_TIME: &str = "2026-01-31T12:00:00Z";

/// Returns the PacemakerCluster of a healthy cluster, as reported at noon on 2026-01-31.
pub fn pacemaker_cluster() -> Value {
    json!({
        "apiVersion": "etcd.openshift.io/v1",
        "kind": "PacemakerCluster",
        "metadata": {"name": "cluster"},
        "status": {
            "lastUpdated": REPORT_TIME,
            "conditions": true_conditions("Healthy InService NodeCountAsExpected"),
            "nodes": [healthy_node(0), healthy_node(1)],
        },
    })
}

fn healthy_node(number: u8) -> Value {
    let node_conditions = true_conditions(
        "Healthy Online InService Active Ready Clean Member FencingAvailable FencingHealthy",
    );
    let running =
        true_conditions("Healthy InService Managed Enabled Operational Active Started Schedulable");
    json!({
        "nodeName": format!("node-{number}"),
        "addresses": [{"type": "InternalIP", "address": format!("198.51.100.1{number}")}],
        "conditions": node_conditions,
        "resources": [
            {"name": "Kubelet", "conditions": running},
            {"name": "Etcd", "conditions": running},
        ],
        "fencingAgents": [
            {"name": format!("node-{number}_redfish"), "method": "Redfish", "conditions": running},
        ],
    })
}

/// Returns a true condition for each of `types`, which are separated by spaces.
fn true_conditions(types: &str) -> Value {
    let condition = |type_| {
        json!({
            "type": type_,
            "status": "True",
            "reason": "Fine",
            "message": "",
            "lastTransitionTime": REPORT_TIME,
        })
    };
    types.split(' ').map(condition).collect()
}

/// Returns a reply with a ComputerSystem in this power state, with `changes` merged into it.
///
/// Its reset target is not the usual one, so a client has to read it.
pub fn system(power: &str, changes: Value) -> Reply {
    let reset = json!({
        "target": "/reset",
        "ResetType@Redfish.AllowableValues": ["On", "ForceOff", "GracefulShutdown"],
    });
    let system = json!({
        "@odata.type": "#ComputerSystem.v1_20_0.ComputerSystem",
        "@odata.id": SYSTEM,
        "PowerState": power,
        "Actions": {"#ComputerSystem.Reset": reset},
    });
    Reply::With(200, patched(system, changes).to_string())
}

/// Starts a BMC that gives the replies for each path in turn, and then repeats the last.
pub fn bmc<const N: usize>(mut script: [(&'static str, Vec<Reply>); N]) -> Server {
    Server::start(move |call: &Call| {
        let Some((_, replies)) = script.iter_mut().find(|(path, _)| *path == call.target) else {
            return Reply::With(404, String::new());
        };
        if replies.len() > 1 { replies.remove(0) } else { replies[0].clone() }
    })
}

/// Returns the change that points a fencing entry at a scripted BMC.
pub fn at(bmc: &Server) -> Value {
    json!({"address": format!("redfish+{}{SYSTEM}", bmc.url())})
}
