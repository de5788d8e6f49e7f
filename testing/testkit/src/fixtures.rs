//! Builds the objects that test cases start from.

use serde_json::{Value, json};

/// The cluster ID of every fixture.
pub const CLUSTER: &str = "forge-5m8dz";
/// The region of that cluster.
pub const REGION: &str = "us-east-2";

/// Applies a JSON merge patch: `null` removes a key.
pub fn patched(mut target: Value, patch: Value) -> Value {
    let Value::Object(patch) = patch else { return patch };
    if !target.is_object() {
        target = json!({});
    }
    let entries = target.as_object_mut().unwrap();
    for (key, value) in patch {
        let old = entries.remove(&key).unwrap_or_default();
        if !value.is_null() {
            entries.insert(key, patched(old, value));
        }
    }
    target
}

/// Returns a Machine with no findings, with `changes` merged into its AWS provider spec.
pub fn machine(changes: Value) -> Value {
    let value = json!({
        "apiVersion": "machine.openshift.io/v1beta1",
        "kind": "AWSMachineProviderConfig",
        "ami": {"id": "ami-07c1e5a9d3b2f4860"},
        "instanceType": "c5n.18xlarge",
        "placement": {"region": REGION, "availabilityZone": "us-east-2a"},
        "subnet": {"id": "subnet-0a"},
        "securityGroups": [{"id": "sg-0a"}],
        "iamInstanceProfile": {"id": "worker-profile"},
        "userDataSecret": {"name": "worker-user-data"},
        "credentialsSecret": {"name": "aws-cloud-credentials"},
    });
    json!({
        "apiVersion": "machine.openshift.io/v1beta1",
        "kind": "Machine",
        "metadata": {
            "name": "efa-0",
            "namespace": "openshift-machine-api",
            "labels": {"machine.openshift.io/cluster-api-cluster": CLUSTER},
        },
        "spec": {"providerSpec": {"value": patched(value, changes)}},
    })
}

/// Returns a MachineSet with no findings, whose template is the spec of `machine`.
pub fn machine_set(machine: &Value) -> Value {
    json!({
        "apiVersion": "machine.openshift.io/v1beta1",
        "kind": "MachineSet",
        "metadata": {"name": "efa", "namespace": "openshift-machine-api"},
        "spec": {
            "replicas": 2,
            "selector": {"matchLabels": {"pool": "efa"}},
            "template": {"metadata": {"labels": {"pool": "efa"}}, "spec": machine["spec"]},
        },
    })
}

/// Returns a valid Machine that sets as many fields as can go together, as an API server would
/// return it.
pub fn full_machine() -> Value {
    serde_json::from_str(include_str!("full-machine.json")).unwrap()
}

/// Returns a valid MachineSet whose template is [`full_machine`], and that sets its own fields too.
pub fn full_machine_set() -> Value {
    let more = json!({
        "spec": {
            "minReadySeconds": 30,
            "deletePolicy": "Oldest",
            "selector": {
                "matchExpressions": [{"key": "pool", "operator": "In", "values": ["efa"]}],
            },
        },
        "status": {
            "replicas": 2,
            "readyReplicas": 1,
            "observedGeneration": 4,
            "labelSelector": "pool=efa",
        },
    });
    patched(machine_set(&full_machine()), more)
}

/// Returns a valid install-config for IBM Cloud, with `changes` merged into it.
pub fn ibm_install_config(changes: Value) -> Value {
    let config = json!({
        "apiVersion": "v1",
        "baseDomain": "example.com",
        "metadata": {"name": "mill"},
        "platform": {"ibmcloud": {"region": "eu-de"}},
    });
    patched(config, changes)
}
