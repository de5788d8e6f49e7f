//! Upstream's CRD test suites, run through our validator instead of an API server.

#![cfg(test)]

use std::fs;

use machine_api::prelude::*;
use machine_api::types::{FeatureGate, FeatureGates};
use serde_json::{Value, json};
use testkit::shared;

const TYPED: [&str; 6] = ["type", "aws", "baremetal", "external", "ibmcloud", "openstack"];

fn parse(yaml: &Value) -> Option<Value> {
    Some(manifest::from_str(yaml.as_str()?).unwrap())
}

fn object(value: &Value) -> Object {
    Object::decode_as(value["apiVersion"].as_str().unwrap(), value["kind"].as_str().unwrap(), value)
        .unwrap()
        .unwrap()
}

fn is_on_typed_platform(value: &Value) -> bool {
    let places = ["/spec/platformSpec", "/status/platformStatus"]
        .into_iter()
        .filter_map(|place| value.pointer(place)?.as_object());
    places.flat_map(|platforms| platforms.keys()).all(|key| TYPED.contains(&key.as_str()))
}

/// Whether we give upstream's verdict. `None` for a case on a platform that we pass through.
fn agrees(case: &Value, context: &Context) -> Option<bool> {
    let (mut initial, updated) = (parse(&case["initial"])?, parse(&case["updated"]));
    if ![&initial].into_iter().chain(&updated).all(is_on_typed_platform) {
        return None;
    }
    let is_refused = match updated {
        Some(updated) => {
            validate_update(&object(&initial), &object(&updated), context).has_errors()
        }
        None => {
            // An API server takes no status with a new object.
            initial["status"] = json!(null);
            validate(object(&initial), context).is_err()
        }
    };
    Some(
        is_refused
            == ["expectedError", "expectedStatusError"].iter().any(|key| case.get(key).is_some()),
    )
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_suites_get_upstreams_verdicts() {
    let index: Vec<Value> =
        serde_json::from_slice(&fs::read(shared("corpus/suites/index.json")).unwrap()).unwrap();
    let (mut run, mut differing) = (0, Vec::new());
    for file in index
        .iter()
        .map(|suite| suite["file"].as_str().unwrap())
        .filter(|file| !file.starts_with("suites/machine"))
    {
        let suite: Value =
            manifest::from_slice(&fs::read(shared("corpus").join(file)).unwrap()).unwrap();
        let named = suite["featureGates"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|name| name.as_str()?.parse::<FeatureGate>().ok());
        let context = Context::default().with_feature_gates(
            named.fold(FeatureGates::default(), |gates, gate| gates.with(gate, true)),
        );
        for case in
            suite["tests"].as_object().unwrap().values().filter_map(Value::as_array).flatten()
        {
            let Some(agrees) = agrees(case, &context) else { continue };
            run += 1;
            if !agrees {
                differing.push(format!("{file}: {}", case["name"]));
            }
        }
    }
    assert_eq!(differing, [""; 0]);
    assert!(include_str!("../../docs/upstream.md").contains(&format!("the {run} cases")), "{run}");
}
