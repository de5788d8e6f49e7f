//! Runs upstream's CRD test suites through our validator instead of an API server.
//!
//! Every case of every suite is run, and must get upstream's verdict unless an exception below
//! covers it. An exception that is no longer needed fails the test.

#![cfg(test)]

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use machine_api::prelude::*;
use machine_api::types::{FeatureGate, FeatureGates};
use machine_api::validation::{Report, check};
use serde_json::{Value, json};
use testkit::shared;

/// A platform of an Infrastructure whose settings we pass through unchecked, so that we accept
/// cases which upstream refuses.
struct UncheckedPlatform {
    /// The platform's key in `platformSpec` and `platformStatus`.
    key: &'static str,
    reason: &'static str,
}

const UNCHECKED_PLATFORMS: &[UncheckedPlatform] = &[
    UncheckedPlatform { key: "azure", reason: "we have no types for Azure" },
    UncheckedPlatform { key: "gcp", reason: "we have no types for Google Cloud" },
    UncheckedPlatform { key: "nutanix", reason: "we have no types for Nutanix" },
    UncheckedPlatform { key: "ovirt", reason: "we have no types for oVirt" },
    UncheckedPlatform { key: "powervs", reason: "we have no types for IBM Power Virtual Server" },
    UncheckedPlatform { key: "vsphere", reason: "we have no types for vSphere" },
];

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

    fn is_on(&self, platform: &UncheckedPlatform) -> bool {
        let has_settings = |object: &Value| {
            object["spec"]["platformSpec"].get(platform.key).is_some()
                || object["status"]["platformStatus"].get(platform.key).is_some()
        };
        has_settings(&self.initial) || self.updated.as_ref().is_some_and(has_settings)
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
    let file = path.strip_prefix(shared("corpus/suites")).unwrap();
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

/// Returns the default gates, and those of ours that the suite turns on.
fn feature_gates(suite: &Value) -> FeatureGates {
    let mut gates = FeatureGates::default();
    for name in suite["featureGates"].as_array().into_iter().flatten() {
        if let Ok(gate) = name.as_str().unwrap().parse::<FeatureGate>() {
            gates = gates.with(gate, true);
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
    }
    object
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_suites_get_upstreams_verdicts() {
    let mut cases = Vec::new();
    read_cases(&shared("corpus/suites"), &mut cases);
    assert!(!cases.is_empty());

    let mut failures = Vec::new();
    let mut needed_exceptions = BTreeSet::new();
    for case in &cases {
        let report = case.run();
        let we_refuse = report.has_errors();
        let name = &case.name;
        match UNCHECKED_PLATFORMS.iter().find(|platform| case.is_on(platform)) {
            Some(UncheckedPlatform { reason, .. }) if we_refuse => {
                failures.push(format!("{name} is refused, although {reason}: {report}"));
            }
            Some(platform) if case.upstream_refuses => {
                needed_exceptions.insert(platform.key);
            }
            _ if we_refuse != case.upstream_refuses => {
                failures.push(format!("{name} does not get upstream's verdict: {report}"));
            }
            _ => {}
        }
    }
    for UncheckedPlatform { key, .. } in UNCHECKED_PLATFORMS {
        if !needed_exceptions.contains(key) {
            failures.push(format!("no case needs the exception for `{key}`; remove it"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
