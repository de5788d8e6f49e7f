//! Gives tests an OpenStack to call, and objects to run on it.
//!
//! `lab` connects to the real services of `testing/labs/openstack-lab`. `script` is a loopback
//! server whose replies a test writes. The fixtures in this file work on both.

mod lab;
mod script;

pub use lab::{Lab, Proxy, Session};
pub use script::Script;
use serde_json::{Value, json};

use crate::fixtures::patched;
use crate::http::{Call, Reply};

/// Returns a `clouds.yaml` with the one cloud `test`.
pub fn clouds_yaml(auth_url: &str, auth: Value) -> String {
    let auth = patched(auth, json!({"auth_url": auth_url}));
    json!({"clouds": {"test": {"region_name": "RegionOne", "auth": auth}}}).to_string()
}

/// Returns a `v1beta2` object of this kind, in the namespace `team`.
pub fn object(kind: &str, cluster: &str, name: &str, spec: Value) -> Value {
    json!({
        "apiVersion": "infrastructure.cluster.x-k8s.io/v1beta2",
        "kind": kind,
        "metadata": {
            "name": name,
            "namespace": "team",
            "labels": {"cluster.x-k8s.io/cluster-name": cluster},
        },
        "spec": spec,
    })
}

/// Returns an OpenStackMachine that boots on the lab, with `changes` merged into its spec.
pub fn machine(cluster: &str, name: &str, changes: Value) -> Value {
    let spec = json!({
        "flavor": {"filter": {"name": "m1.small"}},
        "image": {"filter": {"name": "rhcos"}},
        "ports": [port(json!({}))],
    });
    object("OpenStackMachine", cluster, name, patched(spec, changes))
}

/// Returns a port on the lab's network, with `changes` merged in.
pub fn port(changes: Value) -> Value {
    patched(json!({"network": {"filter": {"name": "machines"}}}), changes)
}

/// Returns an OpenShift Machine that boots on the lab, with `changes` in its provider spec.
pub fn openshift_machine(cluster: &str, name: &str, changes: Value) -> Value {
    let spec = json!({
        "apiVersion": "machine.openshift.io/v1alpha1",
        "kind": "OpenstackProviderSpec",
        "flavor": "m1.small",
        "image": "rhcos",
        "networks": [{"subnets": [{"filter": {"name": "machines"}}]}],
    });
    json!({
        "apiVersion": "machine.openshift.io/v1beta1",
        "kind": "Machine",
        "metadata": {
            "name": name,
            "namespace": "team",
            "labels": {"machine.openshift.io/cluster-api-cluster": cluster},
        },
        "spec": {"providerSpec": {"value": patched(spec, changes)}},
    })
}

/// Returns a reply with a JSON body and a request ID.
pub fn reply(status: u16, body: Value) -> Reply {
    Reply::WithHeaders(status, vec!["X-OpenStack-Request-ID: req-7".to_owned()], body.to_string())
}

impl Call {
    /// Returns the body, or `null` if it is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }

    /// Returns the method and the path after the API's version, such as `POST /ports`.
    pub fn operation(&self) -> String {
        let path = self.target.split('?').next().unwrap().split('/');
        let after_version =
            path.skip_while(|segment| !matches!(*segment, "v2" | "v2.0" | "v2.1" | "v3")).skip(1);
        let segments: Vec<_> =
            after_version.filter(|segment| *segment != Script::PROJECT).collect();
        format!("{} /{}", self.method, segments.join("/"))
    }

    /// Returns the query's parameters, in order.
    pub fn query(&self) -> Vec<(String, String)> {
        let query = self.target.split_once('?').unwrap_or_default().1;
        form_urlencoded::parse(query.as_bytes()).into_owned().collect()
    }
}

/// Returns the operations of those calls that change anything.
pub fn writes(calls: &[Call]) -> Vec<String> {
    calls.iter().filter(|call| call.is_write()).map(Call::operation).collect()
}
