//! Ports and volumes that no server has.

use serde_json::{Value, json};
use testkit::openstack::{Lab, machine, port, reply, writes};

use crate::scripted::{MARK, listed, own_server, scripted};
use crate::{assert_says, id, lab, server, warnings};

fn own_volume(id: &str, status: &str, created_at: &str) -> Value {
    let metadata = json!({"machine-api.rs:owner": MARK});
    json!({
        "id": id,
        "name": "m-root",
        "status": status,
        "created_at": created_at,
        "metadata": metadata,
    })
}

#[tokio::test]
async fn a_machine_is_not_absent_while_a_volume_or_a_port_is_left() {
    let (cloud, mut subject) = scripted(json!({}));
    let volume = own_volume("v", "available", "");
    cloud.on("GET /volumes/detail", listed("volumes", json!([volume])));
    cloud.on("GET /volumes/v", listed("volume", volume));
    let refusal = json!({"badRequest": {"message": "Invalid volume: it has snapshots."}});
    cloud.on("DELETE /volumes/v", [reply(400, refusal)]);
    assert_says(subject.delete().await, &["Configuration", "snapshots"]);
    assert_says(subject.observe().await, &["pending", "its volume v exists"]);

    let port = json!({"id": "p", "description": format!("machine-api.rs:{MARK}:00000000")});
    cloud.on("GET /ports", listed("ports", json!([port])));
    assert_says(subject.observe().await, &["pending", "its port p exists"]);
}

#[tokio::test]
async fn a_volume_is_deleted_in_each_state_that_cinder_allows() {
    for status in ["error", "error_restoring", "error_extending", "error_managing"] {
        let (cloud, mut subject) = scripted(json!({}));
        cloud.on("GET /volumes/detail", listed("volumes", json!([own_volume("v", status, "")])));
        assert_says(subject.delete().await, &["pending"]);
        assert_eq!(writes(&cloud.take_calls()), ["DELETE /volumes/v"]);
    }
}

#[tokio::test]
async fn a_spare_volume_goes_unless_it_is_from_another_time() {
    let (cloud, mut subject) = scripted(json!({"rootVolume": {"sizeGiB": 1}}));
    let attached =
        json!({"status": "ACTIVE", "os-extended-volumes:volumes_attached": [{"id": "used"}]});
    cloud.on("GET /servers/detail", listed("servers", json!([own_server(attached)])));
    cloud.on("GET /ports", listed("ports", json!([{"id": "p", "name": "m-0"}])));
    let volumes = [
        own_volume("used", "in-use", "2020-01-01T00:00:00.000000"),
        own_volume("copy", "available", "2020-01-01T00:00:02.000000"),
        own_volume("restored", "available", "2020-03-01T00:00:00.000000"),
    ];
    cloud.on("GET /volumes/detail", listed("volumes", json!(volumes)));
    assert!(warnings(subject.observe().await)[0].contains("the volume copy"));
    assert_eq!(writes(&cloud.take_calls()), [""; 0]);
    assert!(warnings(subject.ensure().await)[0].contains("the volume restored"));
    assert_eq!(writes(&cloud.take_calls()), ["DELETE /volumes/copy"]);
}

#[tokio::test]
async fn a_fault_in_cinder_stops_only_what_needs_cinder() {
    let down = || [reply(503, json!({}))];
    let (cloud, mut subject) = scripted(json!({}));
    cloud.on("GET /volumes/detail", down());
    assert_says(subject.observe().await, &["absent"]);
    assert_says(subject.delete().await, &["Transient"]);

    let ports = [port(json!({"allowedAddressPairs": [{"ipAddress": "192.0.2.7"}]}))];
    let (cloud, mut subject) = scripted(json!({"rootVolume": {"sizeGiB": 1}, "ports": ports}));
    cloud.on("GET /volumes/detail", down());
    assert_says(subject.observe().await, &["Transient"]);
    let running = own_server(json!({"status": "ACTIVE"}));
    cloud.on("GET /servers/detail", listed("servers", json!([running])));
    cloud.on("GET /ports", listed("ports", json!([{"id": "p", "name": "m-0"}])));
    let result = subject.ensure().await;
    assert_says(result.clone(), &["ready"]);
    let warnings = warnings(result);
    assert!(matches!(&warnings[..], [only] if only.contains("not checked")), "{warnings:?}");
    assert_eq!(writes(&cloud.take_calls()), ["PUT /ports/p"]);
}

fn upstream_volume(id: &str) -> Value {
    json!({
        "id": id,
        "name": "m-root",
        "status": "available",
        "size": 1,
        "description": "Root volume for m",
    })
}

fn upstream_port(cluster: &str) -> Value {
    let description = format!("Created by cluster-api-provider-openstack cluster {cluster}");
    json!({"id": "p", "name": "m-0", "description": description})
}

#[tokio::test]
async fn an_upstream_volume_that_may_be_another_clusters_is_left_alone() {
    let cases = [
        (json!([]), json!([upstream_volume("v")])),
        (json!([upstream_port("another")]), json!([upstream_volume("v")])),
        (json!([upstream_port("c")]), json!([upstream_volume("v"), upstream_volume("w")])),
    ];
    for (ports, volumes) in cases {
        let (cloud, mut subject) = scripted(json!({"rootVolume": {"sizeGiB": 1}}));
        cloud.on("GET /ports", listed("ports", ports));
        cloud.on("GET /volumes/detail", listed("volumes", volumes));
        assert_says(subject.delete().await, &["absent"]);
        let warnings = warnings(subject.ensure().await);
        assert!(warnings.iter().any(|one| one.contains("the volume v is named")), "{warnings:?}");
        let mut writes = writes(&cloud.take_calls());
        writes.retain(|write| write.contains("/volumes"));
        assert_eq!(writes, ["POST /volumes"]);
    }
}

#[tokio::test]
async fn an_upstream_volume_is_marked_before_its_port_or_its_server_goes() {
    let (cloud, mut subject) = scripted(json!({"rootVolume": {"sizeGiB": 1}}));
    cloud.on("GET /ports", listed("ports", json!([upstream_port("c")])));
    cloud.on("GET /volumes/detail", listed("volumes", json!([upstream_volume("v")])));
    cloud.on("POST /volumes/v/metadata", [reply(200, json!({}))]);
    subject.delete().await.unwrap();
    assert_eq!(writes(&cloud.take_calls()), ["POST /volumes/v/metadata", "DELETE /ports/p"]);

    let spec = json!({"rootVolume": {"sizeGiB": 1}, "providerID": "openstack:///s"});
    let mut subject = server(&subject.provider, machine("c", "m", spec));
    let attached = json!([{"id": "v", "delete_on_termination": true}]);
    let unmarked =
        json!({"id": "s", "name": "m", "os-extended-volumes:volumes_attached": attached});
    cloud.on("GET /servers/detail", listed("servers", json!([unmarked])));
    cloud.on("GET /ports", listed("ports", json!([])));
    let volumes = json!([upstream_volume("v"), upstream_volume("w")]);
    cloud.on("GET /volumes/detail", listed("volumes", volumes));
    subject.delete().await.unwrap();
    assert_eq!(writes(&cloud.take_calls()), ["POST /volumes/v/metadata", "DELETE /servers/s"]);
}

/// Makes the port and the root volume of a machine, as Cluster API does. Returns their IDs.
fn begun_by_upstream(lab: &Lab, name: &str) -> [String; 2] {
    let member = &lab.member;
    let network = member.list("network", "networks?name=machines", "networks").remove(0);
    let image = member.list("image", "images?name=rhcos", "images").remove(0);
    let port = json!({
        "name": format!("{name}-0"),
        "network_id": id(&network),
        "description": format!("Created by cluster-api-provider-openstack cluster {}", lab.cluster),
    });
    let volume = json!({
        "name": format!("{name}-root"),
        "size": 1,
        "imageRef": id(&image),
        "description": format!("Root volume for {name}"),
    });
    let made = [
        member.create("network", "ports", "port", port),
        member.create("block-storage", "volumes", "volume", volume),
    ];
    made.map(|resource| id(&resource).to_owned())
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn what_upstream_began_is_used_or_deleted() {
    let (lab, provider) = lab();
    let [mut finished, mut abandoned] = ["0", "1"].map(|suffix| {
        let spec = json!({"rootVolume": {"sizeGiB": 1}});
        server(&provider, machine(&lab.cluster, &lab.name(suffix), spec))
    });
    let begun = begun_by_upstream(&lab, &lab.name("0"));
    begun_by_upstream(&lab, &lab.name("1"));
    assert_eq!(warnings(finished.settle().await), [""; 0]);
    abandoned.remove().await;
    assert_eq!(lab.member.counts(&lab.cluster), [1, 1, 0, 1, 0]);
    let kept = ["ports", "volumes"].map(|kind| lab.member.named(kind, &lab.cluster).remove(0));
    assert_eq!([id(&kept[0]), id(&kept[1])], begun);
    finished.remove().await;
    assert_eq!(lab.member.counts(&lab.cluster), [0; 5]);
}
