//! Stands in for the kubelets that `testing/labs/kube-lab` lacks.

use serde_json::{Value, json};

use crate::fixtures::patched;
use crate::kube::{Namespace, must};

/// Registers a ready Node for a stored Machine, and returns its name.
pub fn register(machine: &Value, changes: Value) -> String {
    let name = node_name(machine);
    let ready =
        json!({"type": "Ready", "status": "True", "lastTransitionTime": "2026-01-01T00:00:00Z"});
    let node = json!({
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name},
        "spec": {"providerID": machine["spec"]["providerID"]},
        "status": {"conditions": [ready]},
    });
    must("create -f -", &patched(node, changes).to_string());
    name
}

/// Returns the name that [`register`] gives a Machine's Node. Tests share the cluster's Nodes.
pub fn node_name(machine: &Value) -> String {
    let text = |key: &str| machine["metadata"][key].as_str().unwrap();
    format!("{}.{}", text("name"), text("namespace"))
}

impl Namespace {
    /// Returns the names of the Nodes that were registered for Machines of this namespace.
    pub fn nodes(&self) -> Vec<String> {
        let names = must("get nodes -o jsonpath={.items[*].metadata.name}", "");
        names.split(' ').filter(|name| name.ends_with(&self.0)).map(str::to_owned).collect()
    }

    /// Returns the OpenShift Machines of this namespace.
    pub fn machines(&self) -> Vec<Value> {
        self.get("machines.machine.openshift.io")["items"].as_array().unwrap().clone()
    }

    /// Waits until there are exactly `count` Machines, all in `phase`, and returns them.
    pub fn until_machines(&self, count: usize, phase: &str) -> Vec<Value> {
        let mut machines = Vec::new();
        crate::kube::eventually(&format!("{count} Machines that are {phase}"), || {
            machines = self.machines();
            machines.len() == count && machines.iter().all(|one| one["status"]["phase"] == phase)
        });
        machines
    }

    /// Waits until a condition of `what` has `value` in `field`, and returns the condition.
    pub fn until_condition(&self, what: &str, type_: &str, field: &str, value: &str) -> Value {
        let mut found = Value::Null;
        crate::kube::eventually(&format!("{type_} of {what} to have the {field} {value}"), || {
            found = condition(&self.get(what), type_);
            found[field].as_str().is_some_and(|text| text.contains(value))
        });
        found
    }

    /// Starts a ready pod with the label `app=NAME` on a Node. It ends as soon as it is told to.
    pub fn run_pod(&self, name: &str, node: &str, changes: Value) {
        let pod = json!({
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"name": name, "labels": {"app": name}},
            "spec": {
                "nodeName": node,
                "terminationGracePeriodSeconds": 0,
                "containers": [{"name": "main", "image": "none"}],
            },
        });
        self.apply(&[patched(pod, changes)]);
        let ready = json!({"type": "Ready", "status": "True"});
        let status = json!({"status": {"phase": "Running", "conditions": [ready]}});
        self.must(&format!("patch pod {name} --subresource=status --type=merge -p {status}"));
    }
}

/// Returns the condition of this type, or `null`.
pub fn condition(object: &Value, type_: &str) -> Value {
    let mut conditions = object["status"]["conditions"].as_array().into_iter().flatten();
    conditions.find(|one| one["type"] == type_).cloned().unwrap_or_default()
}
