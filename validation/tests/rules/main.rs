//! Tests every rule, with tables of what a user writes and the whole list of findings for it.

#![cfg(test)]

mod autoscaling;
mod aws;
mod azure;
mod baremetal;
mod cluster_api;
mod cluster_api_aws;
mod control_plane;
mod existing_machines;
mod explanations;
mod gcp;
mod health_checks;
mod ibmcloud;
mod infrastructure;
mod infrastructure_platforms;
mod install;
mod install_networks;
mod machines;
mod mistakes;
mod nutanix;
mod openstack;
mod openstack_updates;
mod own_rules;
mod powervs;
mod updates;
mod vsphere;

use machine_api_manifest::from_str;
use machine_api_types::Object;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::{Context, Report, apply_defaults};
use serde_json::Value;

/// A table of YAML fragments, each with its findings as `severity code field`.
type Cases<'a> = &'a [(&'a str, &'a [&'a str])];

fn yaml(fragment: &str) -> Value {
    from_str::<Value>(&format!("value: {fragment}")).unwrap()["value"].take()
}

fn object(value: &Value) -> Object {
    let (api_version, kind) =
        (value["apiVersion"].as_str().unwrap(), value["kind"].as_str().unwrap());
    Object::decode_as(api_version, kind, value).unwrap().unwrap()
}

fn report(value: &Value, context: &Context) -> Report {
    machine_api_validation::check(object(value), context)
}

/// Returns a Machine whose provider spec is `spec`, with `changes` merged into it.
fn machine_with(spec: &str, changes: Value) -> Value {
    let value = testkit::fixtures::patched(yaml(spec), changes);
    serde_json::json!({
        "apiVersion": "machine.openshift.io/v1beta1",
        "kind": "Machine",
        "metadata": {"name": "worker-0", "namespace": "openshift-machine-api"},
        "spec": {"providerSpec": {"value": value}},
    })
}

/// Returns the provider spec `spec`, with its defaults filled in.
fn defaulted(spec: &str, context: &Context) -> Value {
    let mut machine: Machine =
        serde_json::from_value(machine_with(spec, serde_json::json!({}))).unwrap();
    apply_defaults(&mut machine, context);
    serde_json::json!(machine.provider_spec())
}

/// Runs each case through `check`, and compares its findings, with `prefix` cut off their fields.
///
/// It also asserts that the manual lists the code of each finding.
fn assert_findings(cases: Cases<'_>, prefix: &str, check: impl Fn(Value) -> Report) {
    let manual = testkit::manual();
    for (fragment, expected) in cases {
        let report = check(yaml(fragment));
        let mut found = Vec::new();
        for finding in &report {
            let code = finding.code();
            assert!(manual.contains(&format!("`{code}`")), "undocumented: {code}");
            let field = finding.field().to_string();
            let field = field.trim_start_matches(prefix);
            found.push(format!("{} {code} {field}", finding.severity()));
        }
        assert_eq!(found, *expected, "{fragment}\n{report}");
    }
}
