//! Tests that the API server takes the results of a migration, under Cluster API's own CRDs.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs;

use machine_api::conversion::WarningKind;
use machine_api::migration::to_cluster_api;
use machine_api_types::Object;
use machine_api_types::config::v1::Infrastructure;
use machine_api_validation::{Context, validate};
use serde_json::{Value, json};
use testkit::{fixtures, shared};

use crate::TestCrd;

/// Installs a copy of upstream's CRD for `object`, under a name that no other test uses.
async fn upstream_crd(object: &Object) -> TestCrd {
    let folder = match object.kind() {
        "Machine" | "MachineSet" => "platforms/crds/cluster-api",
        "AWSMachine" | "AWSMachineTemplate" => "crds/capa",
        _ => "crds/capo",
    };
    let path = shared(&format!("corpus/{folder}/{}s.yaml", object.kind().to_lowercase()));
    let crd = machine_api_manifest::from_slice(&fs::read(path).unwrap()).unwrap();
    let (_, version) = object.api_version().split_once('/').unwrap();
    TestCrd::install(crd, version).await
}

/// Returns whether `stored` has every value of `sent`, so that nothing was pruned.
fn has_all_of(stored: &Value, sent: &Value) -> bool {
    match (stored, sent) {
        (Value::Object(stored), Value::Object(sent)) => {
            sent.iter().all(|(key, value)| stored.get(key).is_some_and(|it| has_all_of(it, value)))
        }
        (Value::Array(stored), Value::Array(sent)) => {
            stored.len() == sent.len() && stored.iter().zip(sent).all(|(a, b)| has_all_of(a, b))
        }
        _ => stored == sent,
    }
}

#[tokio::test]
#[ignore = "needs ../shared and testing/labs/kube-lab"]
async fn corpus_runs_give_pairs_that_the_api_server_stores_whole() {
    let runs = fs::read_to_string(shared("corpus/conversion/mapi-to-capi.jsonl")).unwrap();
    let mut runs: Vec<Value> = runs.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let cluster = json!({"status": {"infrastructureName": fixtures::CLUSTER}});
    for input in [fixtures::full_machine(), fixtures::full_machine_set()] {
        runs.push(json!({"name": "fixture", "input": input, "infrastructure": cluster}));
    }

    let mut crds = HashMap::new();
    let mut refused = Vec::new();
    for run in &runs {
        let cluster: Infrastructure =
            serde_json::from_value(run["infrastructure"].clone()).unwrap();
        let context = Context::from(&cluster);
        let source = Object::from_json(&run["input"]).unwrap();
        let converted = to_cluster_api(source.clone(), &context).unwrap();
        let is_foretold = validate(source, &context).is_err()
            || converted.warnings.iter().any(|it| it.kind() == WarningKind::InvalidResult);

        for half in [&converted.object.owner, &converted.object.infrastructure] {
            let crd = match crds.entry(half.kind()) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(upstream_crd(half).await),
            };
            let (name, sent) = (run["name"].as_str().unwrap(), json!(half));
            match crd.create(&sent, true).await {
                Ok(stored) => assert!(has_all_of(&stored["spec"], &sent["spec"]), "{name}"),
                Err(refusal) => {
                    println!("{name}: {}", refusal.message);
                    assert!(is_foretold, "{name}");
                    refused.push(name);
                }
            }
        }
    }
    assert_eq!(crds.len(), 6);
    assert_eq!(refused, [""; 0]);
}
