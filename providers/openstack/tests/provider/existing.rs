//! A server that exists: in `ERROR`, without its port, or unlike its spec.

use machine_api_types::infrastructure::{v1alpha7, v1beta1};
use serde_json::{Value, json};
use testkit::fixtures::patched;
use testkit::openstack::{Script, machine, object, openshift_machine, port, writes};

use crate::scripted::{listed, own_server, scripted};
use crate::{Subject, assert_says, id, lab, openshift, server, warnings};

const PASSING: [&str; 2] = ["pending: the server s-1 is in ERROR: Migration failed", "reboot it"];
const FINAL: [&str; 1] = ["Configuration: the server s-1 is in ERROR"];

fn set_server(cloud: &Script, fields: Value) {
    cloud.on("GET /servers/detail", listed("servers", json!([own_server(fields)])));
}

fn in_error() -> Value {
    json!({"status": "ERROR", "fault": {"message": "Migration failed"}})
}

fn in_state(status: &str) -> Value {
    json!({"status": status, "addresses": {"n": [{"addr": "192.0.2.9", "version": 4}]}})
}

#[tokio::test]
async fn error_is_final_only_for_a_machine_that_never_was_ready() {
    let (cloud, mut hub) = scripted(json!({}));
    cloud.on("GET /ports", listed("ports", json!([{"id": "p", "name": "m-0"}])));
    let spec = json!({"flavor": "m1.small", "image": "rhcos"});
    let version = json!({"apiVersion": "infrastructure.cluster.x-k8s.io/v1alpha7"});
    let alpha = patched(object("OpenStackMachine", "c", "m", spec), version);
    let mut alpha = Subject::<v1alpha7::OpenStackMachine>::new(&hub.provider, alpha);
    let mut machine = openshift(&hub.provider, openshift_machine("c", "m", json!({})));
    let steps = [
        (in_state("BUILD"), &["pending: s-1 is BUILD"][..]),
        (in_state("ERROR"), &FINAL),
        (in_state("ERROR"), &FINAL),
        (in_state("ACTIVE"), &["ready"]),
        (in_error(), &PASSING),
        (in_error(), &PASSING),
    ];
    for (fields, expected) in steps {
        set_server(&cloud, fields.clone());
        assert_says(hub.ensure().await, expected);
        assert_says(alpha.ensure().await, expected);
        assert_says(machine.ensure().await, expected);
    }
    assert_eq!(alpha.json()["status"]["failureReason"], Value::Null);
}

#[tokio::test]
async fn what_upstream_or_nova_records_shows_that_a_machine_was_ready() {
    let (cloud, mut unrecorded) = scripted(json!({}));
    set_server(&cloud, in_error());
    for status in [json!({"nodeRef": {"name": "m"}}), json!({"phase": "Provisioned"})] {
        let object = patched(openshift_machine("c", "m", json!({})), json!({"status": status}));
        assert_says(openshift(&unrecorded.provider, object).observe().await, &PASSING);
    }
    for status in [json!({"ready": true}), json!({"initialization": {"provisioned": true}})] {
        let rest =
            json!({"apiVersion": "infrastructure.cluster.x-k8s.io/v1beta1", "status": status});
        let object = patched(object("OpenStackMachine", "c", "m", json!({})), rest);
        let mut beta = Subject::<v1beta1::OpenStackMachine>::new(&unrecorded.provider, object);
        assert_says(beta.observe().await, &PASSING);
    }
    let launched = json!({"OS-SRV-USG:launched_at": "2020-01-01T00:00:00.000000"});
    set_server(&cloud, patched(in_error(), launched));
    assert_says(unrecorded.observe().await, &PASSING);
}

#[tokio::test]
async fn a_server_without_any_port_is_not_ready() {
    let (cloud, mut subject) = scripted(json!({}));
    set_server(&cloud, in_state("ACTIVE"));
    assert_says(subject.ensure().await, &["pending: s-1 has no port"]);
    assert_eq!(subject.json()["status"]["addresses"], Value::Null);
}

#[tokio::test]
async fn without_the_tag_extension_ports_go_untagged() {
    let (cloud, subject) = scripted(json!({}));
    cloud.on("GET /extensions", listed("extensions", json!([{"alias": "trunk"}])));
    let object = openshift_machine("c", "m", json!({"trunk": true}));
    let warnings = warnings(openshift(&subject.provider, object).ensure().await);
    assert!(warnings.iter().any(|warning| warning.contains("standard-attr-tag")), "{warnings:?}");
    let expected = ["POST /ports", "POST /trunks", "PUT /ports/port-1", "POST /servers"];
    assert_eq!(writes(&cloud.take_calls()), expected);
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn a_port_that_was_detached_is_attached_again() {
    let (lab, provider) = lab();
    let mut subject = server(&provider, machine(&lab.cluster, &lab.name("0"), json!({})));
    subject.start().await;
    let port = || lab.member.named("ports", &lab.cluster).remove(0);
    let before = port();
    let path =
        format!("servers/{}/os-interface/{}", before["device_id"].as_str().unwrap(), id(&before));
    lab.member.call("compute", "DELETE", &path, Value::Null);
    for _ in 0..200 {
        if port()["device_id"] == "" {
            break;
        }
        tokio::time::sleep(std::time::Duration::from_millis(300)).await;
    }
    assert_says(subject.observe().await, &["pending", "lacks its port"]);
    subject.start().await;
    let after = port();
    assert_eq!([&after["id"], &after["device_id"]], [&before["id"], &before["device_id"]]);
    subject.remove().await;
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn a_change_that_does_not_reach_the_server_is_a_warning() {
    let (lab, provider) = lab();
    let subject = |suffix, base: &Value, changes| {
        server(&provider, machine(&lab.cluster, &lab.name(suffix), patched(base.clone(), changes)))
    };
    let (on_image, on_volume) = (&json!({}), &json!({"rootVolume": {"sizeGiB": 1}}));
    let mut running = [subject("0", on_image, json!({})), subject("1", on_volume, json!({}))];
    for one in &mut running {
        assert_eq!(warnings(one.settle().await), [""; 0]);
    }
    let other_image = || json!({"image": {"filter": {"name": "other"}}});
    let cases = [
        ("0", json!({"flavor": {"filter": {"name": "m1.large"}}}), "its flavor is `m1.small`"),
        ("0", other_image(), "its image is"),
        ("0", json!({"sshKeyName": "k"}), "its key pair is unset"),
        ("0", json!({"ports": [port(json!({})), port(json!({}))]}), "it has no port"),
        ("0", json!({"ports": [port(json!({"nameSuffix": "x"}))]}), "it still has the port"),
        ("0", json!({"ports": [port(json!({"vnicType": "direct"}))]}), "for other settings"),
        ("0", on_volume.clone(), "it has no volume"),
        ("1", json!({"rootVolume": {"sizeGiB": 2}}), "-root was made for other"),
        ("1", other_image(), "-root was made for other"),
        ("1", json!({"rootVolume": null}), "it still has the volume"),
    ];
    for (suffix, changes, expected) in cases {
        let base = if suffix == "0" { on_image } else { on_volume };
        let mut changed = subject(suffix, base, changes);
        changed.object.status = running[usize::from(suffix == "1")].object.status.clone();
        let result = changed.ensure().await;
        assert_says(result.clone(), &["ready"]);
        let warnings = warnings(result);
        assert!(matches!(&warnings[..], [only] if only.contains(expected)), "{warnings:?}");
    }
    assert_eq!(lab.member.counts(&lab.cluster), [2, 2, 0, 1, 0]);
    let [a, b] = &mut running;
    tokio::join!(a.remove(), b.remove());
}
