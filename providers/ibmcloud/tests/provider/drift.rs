//! Edits that do not reach a running instance.

use serde_json::json;
use testkit::http::Reply;
use testkit::ibmcloud::{Fake, existing_network};

use crate::*;

const KEY: &str = "crn:v1:bluemix:public:kms:eu-de:a/0:1:key:2";

fn spec() -> Value {
    json!({"bootVolume": {"profile": "sdp", "sizeGiB": 120, "iops": 3000, "bandwidth": 1000}})
}

#[tokio::test]
async fn each_edit_of_a_running_machine_gets_a_warning_that_names_its_field() {
    let fake = Fake::start();
    let (provider, machine) = (&provider(&fake), worker(spec()));
    assert_eq!(ready(async || ensure(provider, &machine, "{}").await).await.warnings, [""; 0]);
    fake.take_calls();

    let edits = [
        ("profile", json!("bx2-8x32")),
        ("zone", json!("eu-de-2")),
        ("vpc", json!("dev")),
        ("resourceGroup", json!("network")),
        ("image", json!("newer")),
        ("dedicatedHost", json!("iron")),
        ("primaryNetworkInterface.subnet", json!("masters-1")),
        ("primaryNetworkInterface.securityGroups", json!(["nodes", "web"])),
        ("bootVolume.profile", json!("custom")),
        ("bootVolume.sizeGiB", json!(200)),
        ("bootVolume.iops", json!(4000)),
        ("bootVolume.bandwidth", json!(2000)),
        ("bootVolume.encryptionKey", json!(KEY)),
    ];
    for (field, value) in edits {
        let edit = field.rsplit('.').fold(value, |inner, key| json!({key: inner}));
        let edited = worker(patched(spec(), edit));
        let warnings = ready(async || ensure(provider, &edited, "{}").await).await.warnings;
        assert!(
            warnings.len() == 1 && warnings[0].starts_with(&format!("`{field}` ")),
            "{field}: {warnings:?}"
        );
        assert_eq!(ready(async || observe(provider, &edited).await).await.warnings, warnings);
    }
    assert_eq!(writes(&fake), [""; 0]);
}

#[tokio::test]
async fn a_key_that_may_not_read_volumes_still_runs_machines() {
    let fake = Fake::start();
    let (provider, machine) = (&provider(&fake), worker(spec()));
    fake.script("GET /vpc/v1/volumes/", Reply::With(403, String::new()));
    assert_eq!(ready(async || ensure(provider, &machine, "{}").await).await.warnings, [""; 0]);
    assert!(fake.take_calls().iter().any(|call| call.target.starts_with("/vpc/v1/volumes/")));
}

#[tokio::test]
async fn a_failed_read_for_drift_is_a_warning_and_a_master_still_joins_the_pools() {
    let fake = Fake::start();
    let (provider, config) = (&provider(&fake), config(existing_network()));
    ready(async || provider.ensure_cluster(&config, ID).await).await;
    let master = as_master(ibmcloud::machine(ID, "master-0", spec()));
    let master = serde_json::from_value(master).unwrap();
    // With no ID on record, only the interface is read by the instance's path.
    for _ in 0..100 {
        fake.script("GET /vpc/v1/instances/", Reply::With(429, String::new()));
        fake.script("GET /vpc/v1/volumes/", Reply::With(503, String::new()));
    }
    let warnings = ready(async || ensure(provider, &master, "{}").await).await.warnings;
    assert_eq!(fake.names("members").len(), 3);
    let [groups, volume] = &warnings[..] else { panic!("{warnings:?}") };
    assert!(groups.contains("securityGroups` was not compared") && groups.contains("429"));
    assert!(volume.contains("`bootVolume` was not compared") && volume.contains("503"));
    assert_eq!(ready(async || observe(provider, &master).await).await.warnings, warnings);
}
