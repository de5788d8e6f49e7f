//! Servers on the lab.

use serde_json::{Value, json};
use testkit::openstack::{Lab, machine, openshift_machine, port, writes};

use crate::{assert_says, id, lab, openshift, provider, said, server};

const NOBODYS_ID: &str = "5d1e7c3a-94b2-4f60-8a1d-2c6e0b9f4a73";
/// The bytes 1 to 32, for which nobody has the private key.
const PUBLIC_KEY: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g";

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn a_server_gets_all_that_its_spec_asks_for() {
    let (lab, provider) = lab();
    let (member, cluster, name) = (&lab.member, &lab.cluster, lab.name("0"));
    member.create(
        "compute",
        "os-keypairs",
        "keypair",
        json!({"name": cluster, "public_key": PUBLIC_KEY}),
    );
    let flavor = lab.admin.create(
        "compute",
        "flavors",
        "flavor",
        json!({"name": cluster, "vcpus": 1, "ram": 512, "disk": 1, "OS-FLV-EXT-DATA:ephemeral": 2}),
    );
    let image = member.list("image", "images?name=rhcos", "images").remove(0);
    let spec = json!({
        "flavor": {"filter": null, "id": id(&flavor)},
        "image": {"filter": null, "id": id(&image)},
        "identityRef": {"name": "s", "cloudName": "test", "region": "RegionOne"},
        "sshKeyName": cluster,
        "configDrive": true,
        "trunk": true,
        "tags": ["a b", "é"],
        "serverMetadata": [{"key": "role", "value": "radio"}],
        "schedulerHintAdditionalProperties": [
            {"name": "custom", "value": {"type": "Number", "number": 3}},
        ],
        "rootVolume": {"sizeGiB": 2, "type": "__DEFAULT__", "availabilityZone": {"name": "nova"}},
        "additionalBlockDevices": [
            {"name": "scratch", "sizeGiB": 1, "storage": {"type": "Local"}},
            {"name": "etcd", "sizeGiB": 3, "storage": {"type": "Volume"}},
        ],
        "ports": [
            {
                "fixedIPs": [{"subnet": {"filter": {"name": "machines", "ipVersion": 4}}}],
                "tags": ["first"],
                "description": "mine",
            },
            port(json!({
                "nameSuffix": "vf",
                "trunk": false,
                "vnicType": "direct",
                "propagateUplinkStatus": true,
                "adminStateUp": true,
            })),
        ],
    });
    let mut subject = server(&provider, machine(cluster, &name, spec));
    subject.start().await;

    let seen = lab.admin.call(
        "compute",
        "GET",
        &format!("servers/{}", id(&member.named("servers", cluster)[0])),
        Value::Null,
    )["server"]
        .take();
    let facts = ["key_name", "config_drive", "tags", "OS-EXT-SRV-ATTR:user_data"]
        .map(|key| seen[key].clone());
    assert_eq!(json!(facts), json!([cluster, "True", ["a b", "é"], "aHVudGVyMg=="]));
    assert_eq!(
        (&seen["metadata"]["role"], &seen["flavor"]["original_name"]),
        (&json!("radio"), &json!(cluster))
    );
    let volumes: Value = member
        .named("volumes", cluster)
        .iter()
        .map(|one| json!([one["name"], one["size"], one["bootable"], one["status"]]))
        .collect();
    assert_eq!(
        volumes,
        json!([
            [format!("{name}-etcd"), 3, "false", "in-use"],
            [format!("{name}-root"), 2, "true", "in-use"]
        ])
    );
    let (ports, trunks) = (member.named("ports", cluster), member.named("trunks", cluster));
    for tagged in [&ports[0], &trunks[0]] {
        assert_eq!(tagged["tags"].as_array().unwrap().len(), 3);
        assert!(tagged["description"].as_str().unwrap().starts_with("mine "));
    }
    assert_eq!(
        (trunks.len(), &ports[1]["name"], &ports[1]["propagate_uplink_status"]),
        (1, &json!(format!("{name}-vf")), &json!(true))
    );

    let recorded = subject.json();
    assert_eq!(recorded["spec"]["providerID"], format!("openstack://RegionOne/{}", id(&seen)));
    let status = &recorded["status"];
    assert_eq!(
        [
            &status["instanceID"],
            &status["initialization"]["provisioned"],
            &status["conditions"][0]["status"]
        ],
        [&seen["id"], &json!(true), &json!("True")]
    );
    assert!(status["addresses"].as_array().unwrap().contains(
        &json!({"type": "InternalIP", "address": ports[0]["fixed_ips"][0]["ip_address"]})
    ));
    subject.start().await;
    assert_eq!(subject.json(), recorded);

    // It can be deleted though its spec has lost everything.
    subject.object.spec = None;
    subject.remove().await;
    assert_eq!(member.counts(cluster), [0; 5]);
    assert_says(subject.observe().await, &["lost"]);
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn an_openshift_machine_gets_its_zone_and_its_floating_ip() {
    let (lab, provider) = lab();
    let (member, cluster) = (&lab.member, &lab.cluster);
    let outside = lab.admin.create(
        "network",
        "networks",
        "network",
        json!({"name": lab.name("outside"), "router:external": true}),
    );
    lab.admin.create(
        "network",
        "subnets",
        "subnet",
        json!({"network_id": id(&outside), "ip_version": 4, "cidr": "203.0.113.0/24"}),
    );
    let inside =
        member.create("network", "networks", "network", json!({"name": lab.name("inside")}));
    let subnet = member.create(
        "network",
        "subnets",
        "subnet",
        json!({"network_id": id(&inside), "ip_version": 4, "cidr": "192.0.2.0/24"}),
    );
    let router = member.create(
        "network",
        "routers",
        "router",
        json!({"external_gateway_info": {"network_id": id(&outside)}}),
    );
    member.call(
        "network",
        "PUT",
        &format!("routers/{}/add_router_interface", id(&router)),
        json!({"subnet_id": id(&subnet)}),
    );
    let floating = member.create(
        "network",
        "floatingips",
        "floatingip",
        json!({"floating_network_id": id(&outside)}),
    );
    let (address, path) =
        (&floating["floating_ip_address"], format!("floatingips/{}", id(&floating)));
    let holder =
        || member.call("network", "GET", &path, Value::Null)["floatingip"]["port_id"].take();

    let spec = json!({
        "networks": [{"subnets": [{"uuid": id(&subnet), "portSecurity": false}]}],
        "floatingIP": address,
        "availabilityZone": "nova",
    });
    let mut subject =
        openshift(&provider, openshift_machine(cluster, &lab.name("0"), spec.clone()));
    subject.start().await;
    let recorded = subject.json();
    let types: Vec<_> = recorded["status"]["addresses"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| one["type"].clone())
        .collect();
    assert_eq!(types, ["InternalIP", "ExternalIP", "Hostname", "InternalDNS"]);
    let labels = ["region", "zone", "instance-type"]
        .map(|key| recorded["metadata"]["labels"][format!("machine.openshift.io/{key}")].clone());
    assert_eq!(labels, ["RegionOne", "nova", "m1.small"]);
    assert_eq!(
        member.named("servers", cluster)[0]["tags"],
        json!(["cluster-api-provider-openstack", format!("team-{cluster}")])
    );
    assert_eq!(member.named("ports", cluster)[0]["port_security_enabled"], true);

    let mut rival = openshift(&provider, openshift_machine(cluster, &lab.name("1"), spec));
    assert_says(rival.ensure().await, &["spec.providerSpec.value.floatingIP: is in use"]);
    assert_eq!(holder(), member.named("ports", cluster)[0]["id"]);
    subject.remove().await;
    assert_eq!((member.counts(cluster), holder()), (vec![0; 5], Value::Null));

    member.call("network", "DELETE", &path, Value::Null);
    member.call(
        "network",
        "PUT",
        &format!("routers/{}/remove_router_interface", id(&router)),
        json!({"subnet_id": id(&subnet)}),
    );
    member.call("network", "DELETE", &format!("routers/{}", id(&router)), Value::Null);
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn a_name_that_finds_nothing_or_several_is_refused_before_anything_is_made() {
    let lab = Lab::connect();
    let proxy = lab.proxy(|_, _| {});
    let provider = provider(&proxy.clouds_yaml(&lab.member));
    let namesakes = [0, 1]
        .map(|_| lab.member.create("network", "networks", "network", json!({"name": lab.cluster})));
    let second_port = |changes| json!({"ports": [port(json!({})), port(changes)]});
    let cases = [
        (json!({"image": {"filter": {"name": "in:rhcos,x"}}}), "image.filter: no image"),
        (json!({"image": {"filter": {"tags": ["a&name=rhcos"]}}}), "image.filter: no image"),
        (json!({"image": {"filter": null, "id": NOBODYS_ID}}), "image.id: no image"),
        (json!({"flavor": {"filter": {"name": "m1"}}}), "flavor.filter: no flavor"),
        (json!({"flavor": {"filter": null, "id": "../servers"}}), "flavor.id: no flavor"),
        (json!({"sshKeyName": "no key?"}), "sshKeyName: no key pair"),
        (json!({"rootVolume": {"sizeGiB": 1, "type": "fast"}}), "rootVolume.type: no volume type"),
        (json!({"serverGroup": {"id": NOBODYS_ID}}), "serverGroup.id: no server group"),
        (json!({"serverGroup": {"filter": {"name": "none"}}}), "serverGroup: no server group"),
        (
            json!({"securityGroups": [{"filter": {"name": "machines"}}, {"id": NOBODYS_ID}]}),
            "securityGroups[1].id: no security group",
        ),
        (
            second_port(json!({"network": {"filter": {"tags": ["none"]}}})),
            "ports[1].network.filter: no network",
        ),
        (second_port(json!({"network": {"filter": {"name": lab.cluster}}})), id(&namesakes[1])),
        (
            second_port(json!({
                "network": {"filter": null, "id": id(&namesakes[0])},
                "fixedIPs": [{"subnet": {"filter": {"name": "machines"}}}],
            })),
            "ports[1].fixedIPs[0].subnet.filter: no subnet",
        ),
        (json!({"ports": null}), "ports[0].network: is unset"),
        (
            json!({"identityRef": {"name": "s", "cloudName": "c", "region": "Two"}}),
            "identityRef.region",
        ),
    ];
    for (spec, expected) in cases {
        assert_says(
            server(&provider, machine(&lab.cluster, "m", spec)).ensure().await,
            &["Configuration: spec.", expected],
        );
    }
    for (spec, expected) in [
        (json!({"availabilityZone": "mars"}), "availabilityZone: no zone"),
        (json!({"floatingIP": "192.0.2.9", "serverGroupName": "g"}), "floatingIP: no floating IP"),
    ] {
        assert_says(
            openshift(&provider, openshift_machine(&lab.cluster, "m", spec)).ensure().await,
            &["spec.providerSpec.value.", expected],
        );
    }
    assert_eq!(writes(&proxy.take_calls()), [""; 0]);
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn a_server_that_vanished_is_lost_and_its_port_is_still_deleted() {
    let (lab, provider) = lab();
    let mut subject = server(&provider, machine(&lab.cluster, &lab.name("0"), json!({})));
    assert_eq!(said(subject.observe().await), "absent");
    subject.start().await;
    lab.member.call(
        "compute",
        "DELETE",
        &format!("servers/{}", id(&lab.member.named("servers", &lab.cluster)[0])),
        Value::Null,
    );
    assert_says(subject.settle().await, &["lost"]);
    assert_eq!(lab.member.counts(&lab.cluster), [0, 1, 0, 0, 0]);
    subject.remove().await;
    assert_eq!(lab.member.counts(&lab.cluster), [0; 5]);
}
