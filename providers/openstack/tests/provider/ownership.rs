//! Whose a resource is, on the lab.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde_json::{Value, json};
use testkit::fixtures::patched;
use testkit::openstack::{Lab, machine, openshift_machine};

use crate::{assert_says, id, lab, openshift, said, server};

/// A server with a port and a trunk, made without the provider.
fn by_hand(lab: &Lab, name: &str, port_description: &str, tags: &[&str]) -> Value {
    let member = &lab.member;
    let first = |service, path, key| member.list(service, path, key).remove(0)["id"].take();
    let network = first("network", "networks?name=machines", "networks");
    let port = member.create(
        "network",
        "ports",
        "port",
        json!({
            "name": format!("{name}-0"),
            "network_id": network,
            "description": port_description,
        }),
    );
    member.create(
        "network",
        "trunks",
        "trunk",
        json!({"name": port["name"], "port_id": port["id"]}),
    );
    let flavor = member
        .list("compute", "flavors", "flavors")
        .into_iter()
        .find(|flavor| flavor["name"] == "m1.small")
        .unwrap();
    let server = json!({
        "name": name,
        "imageRef": first("image", "images?name=rhcos", "images"),
        "flavorRef": flavor["id"],
        "networks": [{"port": port["id"]}],
        "tags": tags,
    });
    member.create("compute", "servers", "server", server)
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn what_is_not_ours_is_neither_adopted_nor_deleted() {
    let (lab, provider) = lab();
    let (cluster, name) = (&lab.cluster, &lab.name("worker-1"));
    let foreign = by_hand(&lab, name, "", &[]);
    lab.member.create(
        "block-storage",
        "volumes",
        "volume",
        json!({"name": format!("{name}-root"), "size": 1}),
    );
    let spec = || json!({"trunk": true, "rootVolume": {"sizeGiB": 1}});
    let mut others = [
        machine(cluster, &lab.name("worker-10"), spec()),
        machine("another", name, spec()),
        patched(machine(cluster, name, spec()), json!({"metadata": {"namespace": "another"}})),
    ]
    .map(|object| server(&provider, object));
    let [a, b, c] = &mut others;
    tokio::join!(a.start(), b.start(), c.start());

    let mut ours = server(&provider, machine(cluster, name, spec()));
    assert_eq!(said(ours.observe().await), "absent");
    // Nor does a status that was copied from another machine make its server ours.
    let mut copy = server(
        &provider,
        patched(machine(cluster, name, spec()), json!({"status": b.json()["status"]})),
    );
    assert_says(copy.ensure().await, &["lost"]);
    copy.remove().await;
    ours.start().await;
    assert_eq!(lab.member.counts(cluster), [5, 5, 5, 5, 0]);
    ours.remove().await;
    assert_eq!(lab.member.counts(cluster), [4, 4, 4, 4, 0]);

    tokio::join!(a.remove(), b.remove(), c.remove());
    assert_eq!(lab.member.counts(cluster), [1, 1, 1, 1, 0]);
    assert_eq!(lab.member.named("servers", cluster)[0]["id"], foreign["id"]);
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn what_upstreams_controllers_made_is_adopted_and_deleted_whole() {
    let (lab, provider) = lab();
    let cluster = &lab.cluster;
    let description = format!("Created by cluster-api-provider-openstack cluster team-{cluster}");
    let tagged = by_hand(
        &lab,
        &lab.name("0"),
        &description,
        &["cluster-api-provider-openstack", &format!("team-{cluster}")],
    );
    let mut by_tags = openshift(&provider, openshift_machine(cluster, &lab.name("0"), json!({})));
    assert_says(by_tags.settle().await, &["ready", id(&tagged)]);

    let unmarked = by_hand(&lab, &lab.name("1"), "a text of the user's", &[]);
    let recorded = json!({"providerID": format!("openstack:///{}", id(&unmarked))});
    let mut by_record = server(&provider, machine(cluster, &lab.name("1"), recorded));
    assert_says(by_record.settle().await, &["ready", id(&unmarked)]);

    assert_eq!(lab.member.counts(cluster), [2, 2, 2, 0, 0]);
    tokio::join!(by_tags.remove(), by_record.remove());
    assert_eq!(lab.member.counts(cluster), [0; 5]);
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn a_copied_provider_id_does_not_reach_a_server_of_another_name() {
    let (lab, provider) = lab();
    let original = by_hand(&lab, &lab.name("original"), "", &[]);
    let recorded = json!({"providerID": format!("openstack:///{}", id(&original))});
    let mut copy = server(&provider, machine(&lab.cluster, &lab.name("copy"), recorded));
    assert_says(copy.ensure().await, &["Configuration", "original`"]);
    assert_says(copy.delete().await, &["Configuration", "original`"]);
    assert_eq!(lab.member.counts(&lab.cluster), [1, 1, 1, 0, 0]);
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn a_renamed_server_is_not_made_twice_and_is_still_deleted() {
    let (lab, provider) = lab();
    let fresh = || server(&provider, machine(&lab.cluster, &lab.name("m"), json!({})));
    let mut recorded = fresh();
    recorded.start().await;
    let path = format!("servers/{}", id(&lab.member.named("servers", &lab.cluster)[0]));
    lab.member.call("compute", "PUT", &path, json!({"server": {"name": lab.name("renamed")}}));
    recorded.start().await;
    assert_says(fresh().ensure().await, &["Configuration", "renamed`"]);
    fresh().remove().await;
    assert_eq!(lab.member.counts(&lab.cluster), [0; 5]);
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn what_a_refused_spec_left_does_not_block_the_mended_one() {
    let (lab, provider) = lab();
    let subject = |suffix: &str, disks: Value| {
        let port = json!({
            "nameSuffix": suffix,
            "network": {"filter": {"name": "machines"}},
            "macAddress": mac_of(&lab.cluster),
        });
        let spec =
            json!({"ports": [port], "rootVolume": {"sizeGiB": 1}, "additionalBlockDevices": disks});
        server(&provider, machine(&lab.cluster, &lab.name("m"), spec))
    };
    let too_large = || json!([{"name": "x", "sizeGiB": 500, "storage": {"type": "Local"}}]);
    assert_says(subject("a", too_large()).settle().await, &["Ephemeral"]);
    subject("a", too_large()).remove().await;
    assert_eq!(lab.member.counts(&lab.cluster), [0; 5]);

    assert_says(subject("a", too_large()).settle().await, &["Ephemeral"]);
    let mut mended = subject("b", json!([]));
    mended.start().await;
    assert_eq!(lab.member.counts(&lab.cluster), [1, 1, 0, 1, 0]);
    mended.remove().await;
}

/// An address that no other run has.
fn mac_of(cluster: &str) -> String {
    let [a, b, c, d, ..] =
        BuildHasherDefault::<DefaultHasher>::default().hash_one(cluster).to_le_bytes();
    format!("02:00:{a:02x}:{b:02x}:{c:02x}:{d:02x}")
}
