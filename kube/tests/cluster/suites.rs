//! Upstream's test suites for its CRDs, run against ours.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use machine_api_kube::Kind;
use machine_api_types::FeatureSet;
use serde_json::{Value, json};
use testkit::shared;

use crate::{Copy, crd_json};

fn parse(yaml: &Value) -> Option<Value> {
    let mut object: Value = machine_api_manifest::from_str(yaml.as_str()?).unwrap();
    if object["metadata"]["name"].is_null() {
        object["metadata"]["name"] = "cluster".into();
    }
    Some(object)
}

/// Whether it names only platforms that our schema types.
fn is_typed(object: &Value, schema: &Value) -> bool {
    [("spec", "platformSpec"), ("status", "platformStatus")].iter().all(|(part, field)| {
        let typed = &schema["properties"][part]["properties"][field]["properties"];
        object[part][field]
            .as_object()
            .into_iter()
            .flatten()
            .all(|(platform, _)| typed.get(platform).is_some())
    })
}

/// The object that is stored in the end, or the key under which the suite would expect the refusal.
async fn run(
    copy: &Copy,
    case: &Value,
    initial: &Value,
    schema: &Value,
) -> Result<Value, (&'static str, String)> {
    let at = |key| move |refusal: crate::Refusal| (key, refusal.message);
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
        stored = copy
            .replace(&stored, &updated, true, false)
            .await
            .map_err(at("expectedStatusError"))?;
    }
    Ok(stored)
}

/// Puts our own schema back after a case has patched it, with one more field. That is pruned until
/// the API server has caught up.
async fn restore_schema(copy: &Copy, schema: &Value, stored: &Value) {
    let mut schema = schema.clone();
    schema["properties"]["probe"] = json!({"type": "boolean"});
    let patch = json!([{"op": "replace", "path": "/spec/versions/0/schema/openAPIV3Schema", "value": schema}]);
    let name = format!("{}.{}", copy.resource.plural, copy.resource.group);
    testkit::kube::must(
        &format!("patch crd {name} --type=json --patch-file=/dev/stdin"),
        &patch.to_string(),
    );
    let probe = testkit::fixtures::patched(stored.clone(), json!({"probe": true}));
    while copy.replace(stored, &probe, false, true).await.unwrap()["probe"] != true {
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
}

async fn disagreement(usual: &Copy, crd: &Value, case: &Value, initial: &Value) -> Option<String> {
    let mut patched = None;
    if let Some(patch) = case.get("initialCRDPatches") {
        let mut crd = crd.clone();
        json_patch::patch(
            &mut crd,
            &serde_json::from_value::<json_patch::Patch>(patch.clone()).unwrap(),
        )
        .unwrap();
        patched = Some(Copy::install(crd, &usual.resource.version).await);
    }
    let copy = patched.as_ref().unwrap_or(usual);
    let result = run(copy, case, initial, &usual.schema).await;
    copy.delete(initial["metadata"]["name"].as_str().unwrap()).await;
    let body = |object: &Value| json!([object["spec"], object["status"]]);
    match (
        result,
        ["expectedError", "expectedStatusError"].into_iter().find(|key| case.get(key).is_some()),
    ) {
        (Err((stage, _)), Some(expected)) if stage == expected => None,
        (Ok(stored), None)
            if parse(&case["expected"]).is_none_or(|expected| body(&expected) == body(&stored)) =>
        {
            None
        }
        (other, _) => {
            Some(format!("{}: {:?}", case["name"], other.map(|stored| body(&stored).to_string())))
        }
    }
}

#[tokio::test]
#[ignore = "needs testing/labs/kube-lab and ../shared"]
async fn corpus_suites_pass_against_our_crds() {
    let index: Vec<Value> =
        serde_json::from_slice(&fs::read(shared("corpus/suites/index.json")).unwrap()).unwrap();
    let (mut copies, mut differing) = (BTreeMap::new(), Vec::new());
    let (mut passed, mut left_out) = (BTreeSet::new(), BTreeSet::new());
    for entry in &index {
        let file = entry["file"].as_str().unwrap();
        let suite: Value =
            machine_api_manifest::from_slice(&fs::read(shared("corpus").join(file)).unwrap())
                .unwrap();
        let kind = Kind::named(suite["crdName"].as_str().unwrap()).unwrap();
        let cases: Vec<_> = suite["tests"]
            .as_object()
            .unwrap()
            .values()
            .filter_map(Value::as_array)
            .flatten()
            .collect();
        // A hosted control plane has gates of its own.
        let files = entry["crds"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(Value::as_str)
            .filter(|name| !name.contains("Hypershift"));
        let set_of =
            |name: &str| FeatureSet::ALL.iter().copied().find(|set| name.contains(set.as_str()));
        let crds: BTreeSet<_> = files
            .map(|name| crd_json(kind, set_of(name).unwrap_or(FeatureSet::Default)).to_string())
            .collect();
        assert!(!crds.is_empty(), "{file}");
        for (text, (number, case)) in
            crds.iter().flat_map(|text| cases.iter().enumerate().map(move |case| (text, case)))
        {
            let (crd, initial): (Value, _) =
                (serde_json::from_str(text).unwrap(), parse(&case["initial"]).unwrap());
            let version =
                initial["apiVersion"].as_str().unwrap().rsplit('/').next().unwrap().to_owned();
            let key = (text.clone(), version);
            if !copies.contains_key(&key) {
                copies.insert(key.clone(), Copy::install(crd.clone(), &key.1).await);
            }
            let copy = &copies[&key];
            if ![&initial]
                .into_iter()
                .chain(&parse(&case["updated"]))
                .all(|object| is_typed(object, &copy.schema))
            {
                left_out.insert((file, number));
                continue;
            }
            differing.extend(
                disagreement(copy, &crd, case, &initial)
                    .await
                    .map(|what| format!("{file}: {what}")),
            );
            passed.insert((file, number));
        }
    }
    assert!(differing.is_empty(), "{differing:#?}");
    let counts = format!("{} cases pass, and {} are left out", passed.len(), left_out.len());
    assert!(include_str!("../../../docs/kubernetes.md").contains(&counts), "{counts}");
}
