//! Objects of a two-node cluster, and a scripted BMC.

use serde_json::{Value, json};

use crate::fixtures::patched;
use crate::http::{Call, Reply, Server};

/// The password of every entry here.
pub const PASSWORD: &str = "open-sesame";
/// Where a scripted BMC has its system.
pub const SYSTEM: &str = "/redfish/v1/Systems/1";

/// The fencing entry of `node-N`, with `changes`.
pub fn entry(node: usize, changes: Value) -> Value {
    let address = format!("redfish+https://192.0.2.{node}{SYSTEM}");
    patched(
        json!({"hostName": format!("node-{node}"), "address": address, "username": "fencer", "password": PASSWORD}),
        changes,
    )
}

/// A valid two-node install-config, with changes to each of its entries.
pub fn install_config(first: Value, second: Value) -> Value {
    json!({
        "apiVersion": "v1", "baseDomain": "example.com", "metadata": {"name": "bakery"},
        "controlPlane": {"name": "master", "replicas": 2, "fencing": {"credentials": [entry(0, first), entry(1, second)]}},
        "compute": [{"name": "worker", "replicas": 0}],
        "platform": {"none": {}},
        "networking": {"networkType": "OVNKubernetes"},
        "pullSecret": PASSWORD,
    })
}

/// The report of a healthy cluster, made at noon on 2026-01-31.
pub fn pacemaker_cluster() -> Value {
    const NOON: &str = "2026-01-31T12:00:00Z";
    let conditions = |types: &str| -> Value {
        let condition = |type_| json!({"type": type_, "status": "True", "reason": "Fine", "message": "", "lastTransitionTime": NOON});
        types.split(' ').map(condition).collect()
    };
    let running =
        conditions("Healthy InService Managed Enabled Operational Active Started Schedulable");
    let node = |number| {
        json!({
            "nodeName": format!("node-{number}"),
            "addresses": [{"type": "InternalIP", "address": format!("198.51.100.1{number}")}],
            "conditions": conditions("Healthy Online InService Active Ready Clean Member FencingAvailable FencingHealthy"),
            "resources": [{"name": "Kubelet", "conditions": running}, {"name": "Etcd", "conditions": running}],
            "fencingAgents": [{"name": format!("node-{number}_redfish"), "method": "Redfish", "conditions": running}],
        })
    };
    json!({
        "apiVersion": "etcd.openshift.io/v1", "kind": "PacemakerCluster", "metadata": {"name": "cluster"},
        "status": {"lastUpdated": NOON, "conditions": conditions("Healthy InService NodeCountAsExpected"), "nodes": [node(0), node(1)]},
    })
}

/// A ComputerSystem in this power state, with `changes`. Its reset target is not the usual one.
pub fn system(power: &str, changes: Value) -> Reply {
    let reset = json!({"target": "/reset", "ResetType@Redfish.AllowableValues": ["On", "ForceOff", "GracefulShutdown"]});
    let system = json!({"@odata.type": "#ComputerSystem.v1_20_0.ComputerSystem", "@odata.id": SYSTEM, "PowerState": power, "Actions": {"#ComputerSystem.Reset": reset}});
    Reply::With(200, patched(system, changes).to_string())
}

/// A BMC that gives the replies for each path in turn, and then repeats the last.
pub fn bmc<const N: usize>(mut script: [(&'static str, Vec<Reply>); N]) -> Server {
    Server::start(move |call: &Call| {
        match script.iter_mut().find(|(path, _)| *path == call.target) {
            Some((_, replies)) if replies.len() > 1 => replies.remove(0),
            Some((_, replies)) => replies[0].clone(),
            None => Reply::With(404, String::new()),
        }
    })
}

/// The change that points an entry at a scripted BMC.
pub fn at(bmc: &Server) -> Value {
    json!({"address": format!("redfish+{}{SYSTEM}", bmc.url())})
}
