//! Holds the client and the fake to IBM's own SDKs, and to the contract extracted from them.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::{Value, json};
use testkit::ibmcloud::{Fake, Request, check_published, cluster_id, operations};

use crate::faults::Cluster;
use crate::*;

/// Runs `ibm_sdk.py` against `fake`.
fn run_sdk(fake: &Fake, arguments: &[&str]) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/provider/ibm_sdk.py");
    let mut command = Command::new(testkit::lab("IBMCLOUD_LAB_PYTHON"));
    let output = command
        .arg(script)
        .args(arguments)
        .envs(fake.env())
        .env("NO_PROXY", "127.0.0.1")
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn requests(fake: &Fake) -> Vec<Request> {
    fake.take_exchanges().into_iter().map(|(request, _)| request).collect()
}

/// Makes and destroys a public and a private cluster, which takes every operation.
async fn live_through(fake: &Fake, id: &str) {
    let (_file, image) = image_file(1000);
    for changes in [with_host(), internal(with_host())] {
        let mut cluster = Cluster::new(fake, &changes, id, &image);
        let observed = ready(async || cluster.up().await).await;
        cluster.record(observed);
        let group = json!({"id": fake.item("resource_groups", id).id()});
        let tag = format!("kubernetes-io-cluster-{id}:owned");
        let volume = json!({"name": "pvc", "resource_group": group, "user_tags": [tag]});
        fake.add("volumes", "", volume);
        gone(async || cluster.down().await).await;
    }
}

#[tokio::test]
#[ignore = "needs testing/labs/ibmcloud-lab"]
async fn the_sdk_sends_the_same_requests_for_the_same_machine() {
    let [ours, theirs] = [Fake::start(), Fake::start()];
    let (provider, mut machine) = (
        &provider(&ours),
        worker(json!({"dedicatedHost": "iron", "bootVolume": {"sizeGiB": 120}})),
    );
    let observed = ready(async || ensure(provider, &machine, "{}").await).await;
    machine_api_provider::Progress::Ready(observed).record(&mut machine);
    gone(async || delete(provider, &machine).await).await;
    run_sdk(&theirs, &["machine"]);
    let [ours, theirs] = [ours, theirs].map(|fake| {
        let mut all = requests(&fake);
        // How often each polls.
        all.dedup();
        all
    });
    assert_eq!(ours, theirs);
}

#[tokio::test]
#[ignore = "needs testing/labs/ibmcloud-lab and testing/labs/moto-lab"]
async fn the_sdks_can_say_every_request_and_know_every_field_of_the_replies() {
    let (fake, id) = (Fake::with_moto(), cluster_id());
    live_through(&fake, &id).await;
    let mut exchanges = fake.take_exchanges();
    let used: BTreeSet<_> = exchanges.iter().map(|(request, _)| request.operation).collect();
    assert_eq!(used, operations().collect());

    let mut seen = BTreeSet::new();
    exchanges.retain(|exchange| seen.insert(format!("{exchange:?}")));
    let as_json = |(request, reply): &(Request, Value)| {
        let Request { operation, path, query, body, .. } = request;
        json!({"operation": operation, "path": path, "query": query, "body": body, "reply": reply})
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, exchanges.iter().map(as_json).collect::<Value>().to_string()).unwrap();
    let other = Fake::start();
    run_sdk(&other, &["repeat", file.path().to_str().unwrap()]);
    let repeated = requests(&other);
    assert_eq!(repeated.len(), exchanges.len());
    exchanges.iter().zip(&repeated).for_each(|((ours, _), theirs)| assert_eq!(ours, theirs));
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab and ../shared"]
async fn corpus_contract_covers_all_but_dns_new_dedicated_hosts_and_an_instances_parts() {
    testkit::shared("facts/ibm-vpc-contract.json");
    let fake = Fake::with_moto();
    live_through(&fake, &cluster_id()).await;
    for mut request in requests(&fake) {
        let is_about_hosts = request.operation.contains("dedicated_host")
            && request.operation != "list_dedicated_hosts";
        let is_about_parts =
            ["get_volume", "get_instance_network_interface"].contains(&request.operation);
        let is_covered =
            !is_about_hosts && !is_about_parts && !["cis", "dns"].contains(&&*request.path[0]);
        assert_eq!(check_published(&request), is_covered.then_some(Ok(())), "{request:?}");
        request.query.insert("made_up".into(), "1".into());
        assert_ne!(check_published(&request), Some(Ok(())));
    }
}
