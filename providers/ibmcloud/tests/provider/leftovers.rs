//! What is easily left behind: a thing is absent only when all of it is gone.

use serde_json::json;
use testkit::http::Reply;
use testkit::ibmcloud::{Fake, cluster_id, existing_network};

use crate::*;

/// Adds an instance of Object Storage to the resource group `team`, and returns its ID.
fn add_storage(fake: &Fake, name: &str, guid: &str, created_at: &str) -> String {
    let instance = json!({
        "name": name,
        "guid": guid,
        "state": "active",
        "created_at": created_at,
        "resource_id": "dff97f5c-bc5e-4455-b470-411c3edbe49c",
        "resource_group_id": fake.item("resource_groups", "team").id(),
    });
    fake.add("resource_instances", "", instance);
    fake.items().last().unwrap().id().to_owned()
}

#[tokio::test]
async fn the_image_registrys_storage_goes_with_its_keys() {
    let fake = Fake::start();
    let (provider, config) = (&provider(&fake), config(existing_network()));
    add_storage(&fake, &format!("{ID}-2-image-registry"), "theirs", "2026-01-01T00:00:00Z");
    let before = fake.items();
    let name = format!("{ID}-image-registry");
    let registry = add_storage(&fake, &name, "ours", "2026-01-01T00:00:00Z");
    fake.add("resource_keys", &registry, json!({"name": "writer"}));
    fake.add("buckets", &registry, json!({"name": "layers"}));

    let listed = provider.owned_resources(&config, ID).await.unwrap();
    assert_eq!(listed.iter().map(|one| &one.name).collect::<Vec<_>>(), [&name]);
    gone(async || provider.delete_cluster(&config, ID).await).await;
    assert_eq!(fake.items(), before);
}

#[tokio::test]
async fn a_cluster_with_only_a_volume_left_is_not_absent() {
    let fake = Fake::start();
    let (provider, config) = (&provider(&fake), config(existing_network()));
    let volume = json!({
        "name": "data",
        "resource_group": {"id": fake.item("resource_groups", "team").id()},
        "user_tags": [format!("kubernetes-io-cluster-{ID}:owned")],
    });
    fake.add("volumes", "", volume);
    fake.script("DELETE /vpc/v1/volumes", Reply::With(409, String::new()));
    provider.delete_cluster(&config, ID).await.unwrap_err();
    let shown = provider.observe_cluster(&config, ID).await.unwrap().to_string();
    assert_eq!(shown, "pending: all that it has is the volume `data`");

    gone(async || provider.delete_cluster(&config, ID).await).await;
    assert_eq!(provider.observe_cluster(&config, ID).await.unwrap(), Progress::Absent);
}

#[tokio::test]
async fn a_master_without_an_instance_takes_only_its_recorded_address_out_of_the_pools() {
    let fake = Fake::start();
    let (provider, config) = (&provider(&fake), config(existing_network()));
    ready(async || provider.ensure_cluster(&config, ID).await).await;
    let [other, mut master]: [Machine; 2] = ["master-0", "master-1"].map(|name| {
        serde_json::from_value(as_master(ibmcloud::machine(ID, name, json!({})))).unwrap()
    });
    ready(async || ensure(provider, &other, "{}").await).await;
    let rebooting = json!({"port": 6443, "target": {"address": "172.16.0.5"}, "health": "faulted"});
    fake.add("members", fake.item("pools", "kubernetes-api").id(), rebooting);
    let before = fake.items();

    assert_eq!(observe(provider, &master).await.unwrap(), Progress::Absent);
    assert_eq!(delete(provider, &master).await.unwrap(), Progress::Absent);
    assert_eq!(fake.items(), before);

    let observed = ready(async || ensure(provider, &master, "{}").await).await;
    Progress::Ready(observed).record(&mut master);
    fake.remove(&fake.item("instances", "master-1"));
    gone(async || delete(provider, &master).await).await;
    assert_eq!(fake.items(), before);
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn an_instance_goes_even_when_its_stored_ignition_config_cannot() {
    for reply in [|| Reply::With(403, String::new()), || Reply::Lost] {
        let (fake, id) = (Fake::with_moto(), cluster_id());
        let (plain, pointing) = (&provider(&fake), &provider(&fake).with_pointer_ignition());
        let machine = serde_json::from_value(ibmcloud::machine(&id, "boot", json!({}))).unwrap();
        ready(async || ensure(pointing, &machine, &ignition(70_000)).await).await;
        for _ in 0..20 {
            fake.script("GET /cos", reply());
        }
        let place = format!("`boot.ign` in the bucket `{id}-bootstrap-ignition`");

        let first = delete(plain, &machine).await.unwrap();
        assert!(first.to_string().contains(&place), "{first}");
        assert!(first.observed().unwrap().warnings[0].contains(&place), "{first:?}");
        gone(async || delete(plain, &machine).await).await;
        assert_eq!(fake.names("instances"), [""; 0]);

        let error = delete(pointing, &machine).await.unwrap_err();
        assert!(error.message().contains(&place), "{error}");
    }
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn a_stored_ignition_config_is_tried_again_while_its_instance_is_deleting() {
    let (fake, id) = (Fake::with_moto(), cluster_id());
    let (plain, pointing) = (&provider(&fake), &provider(&fake).with_pointer_ignition());
    let machine = serde_json::from_value(ibmcloud::machine(&id, "boot", json!({}))).unwrap();
    ready(async || ensure(pointing, &machine, &ignition(70_000)).await).await;
    fake.script("DELETE /cos", Reply::With(503, String::new()));
    gone(async || delete(plain, &machine).await).await;
    assert_eq!(observe(pointing, &machine).await.unwrap(), Progress::Absent);
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn a_stored_ignition_config_is_seen_and_goes_whoever_deletes_the_machine() {
    let (fake, id) = (Fake::with_moto(), cluster_id());
    let (plain, pointing) = (&provider(&fake), &provider(&fake).with_pointer_ignition());
    let machine = serde_json::from_value(ibmcloud::machine(&id, "boot", json!({}))).unwrap();
    ready(async || ensure(pointing, &machine, &ignition(70_000)).await).await;
    gone(async || delete(plain, &machine).await).await;
    assert_eq!(observe(pointing, &machine).await.unwrap(), Progress::Absent);

    ready(async || ensure(pointing, &machine, &ignition(70_000)).await).await;
    fake.remove(&fake.item("instances", "boot"));
    let shown = observe(pointing, &machine).await.unwrap().to_string();
    assert!(shown.contains("Ignition config is in Object Storage"), "{shown}");
    gone(async || delete(pointing, &machine).await).await;
    assert_eq!(observe(pointing, &machine).await.unwrap(), Progress::Absent);
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn of_twin_storage_instances_the_oldest_is_used_and_only_empty_ones_are_deleted() {
    let (fake, id, (_file, image)) = (Fake::with_moto(), &cluster_id(), image_file(100));
    let (provider, config) = (&provider(&fake), config(existing_network()));
    let name = &format!("{id}-cos");
    add_storage(&fake, name, "empty", "2026-01-02T00:00:00Z");
    add_storage(&fake, name, "oldest", "2026-01-01T00:00:00Z");
    let used = add_storage(&fake, name, "used", "2026-01-03T00:00:00Z");
    fake.add("buckets", &used, json!({"name": "backups"}));

    ready(async || provider.ensure_image(&config, id, &image).await).await;
    assert!(fake.item("policies", "").json["resource"].to_string().contains("oldest"));
    let deletions = writes(&fake).into_iter().filter(|call| call.starts_with("DELETE"));
    assert_eq!(deletions.collect::<Vec<_>>(), ["DELETE /controller/v2/resource_instances/empty"]);
}
