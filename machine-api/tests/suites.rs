//! Runs upstream's CRD test suites through our validator instead of an API server.
//!
//! Every case of every suite is run, and must get upstream's verdict.

#![cfg(test)]

use std::fs;
use std::path::Path;

use machine_api::prelude::*;
use machine_api::types::{FeatureGate, FeatureGates};
use machine_api::validation::{Report, check};
use serde_json::{Value, json};
use testkit::shared;

/// One case of a suite: the creation of `initial`, or its update to `updated`.
struct Case {
    /// The suite's file and the case's name.
    name: String,
    context: Context,
    initial: Value,
    updated: Option<Value>,
    upstream_refuses: bool,
}

impl Case {
    fn run(&self) -> Report {
        if let Some(updated) = &self.updated {
            return validate_update(&decode(&self.initial), &decode(updated), &self.context);
        }
        // An API server takes no status with a new object.
        let mut created = self.initial.clone();
        created["status"] = json!(null);
        check(decode(&created), &self.context)
    }
}

fn decode(value: &Value) -> Object {
    let api_version = value["apiVersion"].as_str().unwrap();
    let kind = value["kind"].as_str().unwrap();
    Object::decode_as(api_version, kind, value).unwrap().unwrap()
}

/// Reads the cases of every suite in `path`, which is a suite or a folder of them.
fn read_cases(path: &Path, cases: &mut Vec<Case>) {
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            read_cases(&entry.unwrap().path(), cases);
        }
        return;
    }
    if path.ends_with("index.json") {
        return;
    }
    let file = path.strip_prefix(shared("corpus")).unwrap();
    let suite: Value = manifest::from_slice(&fs::read(path).unwrap()).unwrap();
    let context = Context::default().with_feature_gates(feature_gates(&suite));
    let lists = suite["tests"].as_object().unwrap().values();
    for case in lists.filter_map(Value::as_array).flatten() {
        cases.push(Case {
            name: format!("{}: {}", file.display(), case["name"]),
            context: context.clone(),
            initial: read_object(&case["initial"]),
            updated: case.get("updated").map(read_object),
            upstream_refuses: case.get("expectedError").is_some()
                || case.get("expectedStatusError").is_some(),
        });
    }
}

/// Returns the default gates, with those of ours that the suite turns on or off.
fn feature_gates(suite: &Value) -> FeatureGates {
    let mut gates = FeatureGates::default();
    for name in suite["featureGates"].as_array().into_iter().flatten() {
        let name = name.as_str().unwrap();
        if let Ok(gate) = name.trim_start_matches('-').parse::<FeatureGate>() {
            gates = gates.with(gate, !name.starts_with('-'));
        }
    }
    gates
}

/// Parses an object of a case.
///
/// The suites test the CRDs alone, so their Machines and MachineSets lack what the rest of a
/// cluster demands, and we with it: a name, a provider spec and a selector. Those are added here.
fn read_object(yaml: &Value) -> Value {
    let mut object: Value = manifest::from_str(yaml.as_str().unwrap()).unwrap();
    let provider_spec = json!({"value": {"kind": "OtherProviderSpec"}});
    if object["kind"] == "Machine" {
        object["metadata"]["name"] = json!("a");
        object["spec"]["providerSpec"] = provider_spec;
    } else if object["kind"] == "MachineSet" {
        object["metadata"]["name"] = json!("a");
        let spec = &mut object["spec"];
        spec["selector"]["matchLabels"] = json!({"set": "a"});
        spec["template"]["metadata"]["labels"] = json!({"set": "a"});
        spec["template"]["spec"]["providerSpec"] = provider_spec;
    } else if object["kind"] == "MachineHealthCheck" {
        object["metadata"]["name"] = json!("a");
    } else if object["kind"] == "ControlPlaneMachineSet" {
        object["metadata"]["name"] = json!("cluster");
    }
    object
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_suites_get_upstreams_verdicts() {
    let mut cases = Vec::new();
    read_cases(&shared("corpus/suites"), &mut cases);
    read_cases(&shared("corpus/platforms/suites"), &mut cases);
    assert!(!cases.is_empty());

    let mut failures = Vec::new();
    for case in &cases {
        let report = case.run();
        // The suites leave out the provider spec of a control plane, which only a webhook demands.
        let we_refuse = report.errors().any(|error| {
            let field = error.field().to_string();
            !field.contains("machines_v1beta1_machine_openshift_io.spec.providerSpec")
        });
        if we_refuse != case.upstream_refuses {
            failures.push(format!("{} does not get upstream's verdict: {report}", case.name));
        }
    }
    assert!(
        failures.is_empty(),
        "{}",
        failures.join(
            "
"
        )
    );
}
