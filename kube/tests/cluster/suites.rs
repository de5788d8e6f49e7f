//! Runs upstream's test suites for its CRDs against ours.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::time::Duration;

use machine_api_kube::Kind;
use machine_api_types::FeatureSet;
use serde_json::{Value, json};
use testkit::fixtures::patched;
use testkit::shared;

use crate::{Refusal, TestCrd, crd_json};

/// Parses an object that a case gives as YAML text, if the case has it.
fn parse(yaml: &Value) -> Option<Value> {
    let mut object: Value = machine_api_manifest::from_str(yaml.as_str()?).unwrap();
    if object["metadata"]["name"].is_null() {
        object["metadata"]["name"] = "cluster".into();
    }
    Some(object)
}

/// A refusal by the API server, at one step of a case.
struct RefusedStep {
    /// The key under which a case would expect this refusal.
    key: &'static str,
    message: String,
}

/// Runs the steps of a case, and returns the object that is stored in the end.
async fn run_case(
    copy: &TestCrd,
    case: &Value,
    initial: &Value,
    schema: &Value,
) -> Result<Value, RefusedStep> {
    let at = |key| move |refusal: Refusal| RefusedStep { key, message: refusal.message };
    let Some(updated) = parse(&case["updated"]) else {
        return copy.create(initial, false).await.map_err(at("expectedError"));
    };
    let mut stored = copy.create(initial, false).await.map_err(at("initial"))?;
    if initial.get("status").is_some() {
        stored = copy.replace(&stored, initial, true, false).await.map_err(at("initial"))?;
    }
    if case.get("initialCRDPatches").is_some() {
        restore_schema(copy, schema, &stored).await;
    }
    stored = copy.replace(&stored, &updated, false, false).await.map_err(at("expectedError"))?;
    if updated.get("status").is_some() {
        let result = copy.replace(&stored, &updated, true, false).await;
        stored = result.map_err(at("expectedStatusError"))?;
    }
    Ok(stored)
}

/// Puts our own schema back after a case has patched it, and waits for that to take effect.
///
/// The schema gets one more field, which is pruned until the API server has caught up.
async fn restore_schema(copy: &TestCrd, schema: &Value, stored: &Value) {
    let mut schema = schema.clone();
    schema["properties"]["probe"] = json!({"type": "boolean"});
    let path = "/spec/versions/0/schema/openAPIV3Schema";
    let patch = json!([{"op": "replace", "path": path, "value": schema}]);
    let name = format!("{}.{}", copy.resource.plural, copy.resource.group);
    let command = format!("patch crd {name} --type=json --patch-file=/dev/stdin");
    testkit::kube::must(&command, &patch.to_string());

    let probe = patched(stored.clone(), json!({"probe": true}));
    while copy.replace(stored, &probe, false, true).await.unwrap()["probe"] != true {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

/// Runs a case, and describes its result if that is not what the suite expects.
async fn disagreement(
    unpatched: &TestCrd,
    crd: &Value,
    case: &Value,
    initial: &Value,
) -> Option<String> {
    let mut patched_copy = None;
    if let Some(patch) = case.get("initialCRDPatches") {
        let patch: json_patch::Patch = serde_json::from_value(patch.clone()).unwrap();
        let mut crd = crd.clone();
        json_patch::patch(&mut crd, &patch).unwrap();
        patched_copy = Some(TestCrd::install(crd, &unpatched.resource.version).await);
    }
    let copy = patched_copy.as_ref().unwrap_or(unpatched);
    let result = run_case(copy, case, initial, &unpatched.schema).await;
    copy.delete(initial["metadata"]["name"].as_str().unwrap()).await;

    let expected_refusal =
        ["expectedError", "expectedStatusError"].into_iter().find(|key| case.get(key).is_some());
    let body = |object: &Value| json!([object["spec"], object["status"]]);
    match result {
        Err(step) if Some(step.key) == expected_refusal => None,
        Err(step) => Some(format!("{}: refused at {}: {}", case["name"], step.key, step.message)),
        Ok(stored) => {
            let is_expected = expected_refusal.is_none()
                && parse(&case["expected"]).is_none_or(|expected| body(&expected) == body(&stored));
            if is_expected {
                return None;
            }
            Some(format!("{}: stored {}", case["name"], body(&stored)))
        }
    }
}

/// Returns the cases of a suite, for creation and for update alike.
fn cases_of(suite: &Value) -> Vec<&Value> {
    let groups = suite["tests"].as_object().unwrap();
    groups.values().filter_map(Value::as_array).flatten().collect()
}

/// Returns, as JSON text, our CRD in each feature set that an entry of the index applies to.
fn crds_for(entry: &Value, kind: Kind) -> BTreeSet<String> {
    let mut crds = BTreeSet::new();
    for name in entry["crds"].as_array().unwrap().iter().filter_map(Value::as_str) {
        // A hosted control plane has gates of its own.
        if name.contains("Hypershift") {
            continue;
        }
        let set = FeatureSet::ALL.iter().copied().find(|set| name.contains(set.as_str()));
        crds.insert(crd_json(kind, set.unwrap_or(FeatureSet::Default)).to_string());
    }
    crds
}

#[tokio::test]
#[ignore = "needs testing/labs/kube-lab and ../shared"]
async fn corpus_suites_pass_against_our_crds() {
    run_suites("corpus").await;
}

#[tokio::test]
#[ignore = "needs testing/labs/kube-lab and ../shared"]
async fn corpus_suites_of_control_planes_and_health_checks_pass_against_our_crds() {
    run_suites("corpus/platforms").await;
}

/// Runs every case of every suite in the index below `folder`.
async fn run_suites(folder: &str) {
    let index = fs::read(shared(folder).join("suites/index.json")).unwrap();
    let index: Vec<Value> = serde_json::from_slice(&index).unwrap();
    let mut installed = BTreeMap::new();
    let mut disagreements = Vec::new();
    let mut passed = BTreeSet::new();

    for entry in &index {
        let file = entry["file"].as_str().unwrap();
        let suite = fs::read(shared(folder).join(file)).unwrap();
        let suite: Value = machine_api_manifest::from_slice(&suite).unwrap();
        let kind = Kind::named(suite["crdName"].as_str().unwrap()).unwrap();
        let crds = crds_for(entry, kind);
        assert!(!crds.is_empty(), "{file}");

        for crd_text in &crds {
            let crd: Value = serde_json::from_str(crd_text).unwrap();
            for (number, case) in cases_of(&suite).into_iter().enumerate() {
                let initial = parse(&case["initial"]).unwrap();
                let version = initial["apiVersion"].as_str().unwrap().rsplit('/').next().unwrap();
                let key = (crd_text.clone(), version.to_owned());
                if !installed.contains_key(&key) {
                    installed.insert(key.clone(), TestCrd::install(crd.clone(), version).await);
                }
                let copy = &installed[&key];

                if let Some(what) = disagreement(copy, &crd, case, &initial).await {
                    disagreements.push(format!("{file}: {what}"));
                }
                passed.insert((file, number));
            }
        }
    }
    assert!(disagreements.is_empty(), "{disagreements:#?}");
    assert!(!passed.is_empty());
    println!("{} cases pass", passed.len());
}
