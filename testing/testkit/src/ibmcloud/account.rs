//! What is in the fake's account at the start, and objects that use it.

use serde_json::{Value, json};

use super::ACCOUNT;
use super::store::Store;
use crate::fixtures::{self, patched};

/// The GUIDs and CRNs of both DNS services differ, so that one cannot pass for the other.
const DNS_SERVICES: [(&str, &str, &str, &str); 2] = [
    ("75874a60-cb12-11e7-948e-37ac098eb1b9", "internet-svcs", "zones", "dns_records"),
    ("b4ed8a30-936f-11e9-b289-1d079699cbe5", "dns-svcs", "dnszones", "resource_records"),
];

/// In every list, what is wanted stands on the second page.
pub(super) fn fill(store: &mut Store) {
    let mut add = |collection: &str, parent: &str, json: Value| {
        let item = store.add(collection, parent, json);
        (item.id().to_owned(), json!({"id": item.id(), "name": item.name()}))
    };
    let [team, network] = ["team", "network"]
        .map(|name| add("resource_groups", "", json!({"name": name, "state": "ACTIVE"})).1);
    let crn = |name: &str| format!("crn:v1:bluemix:public:{name}:global:a/{ACCOUNT}:::");
    let mut vpc = Value::Null;
    for name in ["dev", "qa", "stage", "shared"] {
        vpc = add("vpcs", "", json!({"name": name, "crn": crn(name), "status": "available", "resource_group": network})).1;
    }
    let in_zone = |number: u8| json!({"name": format!("eu-de-{number}")});
    for (third, role) in [(0, "masters"), (10, "workers")] {
        for zone in 1..=3 {
            let (name, block) =
                (format!("{role}-{zone}"), format!("192.168.{}.0/24", third + zone));
            add(
                "subnets",
                "",
                json!({"name": name, "ipv4_cidr_block": block, "zone": in_zone(zone), "vpc": vpc, "resource_group": network}),
            );
        }
    }
    for name in ["db", "mail", "web", "nodes"] {
        add("security_groups", "", json!({"name": name, "vpc": vpc, "resource_group": team}));
    }
    add(
        "images",
        "",
        json!({"name": "rhcos", "status": "available", "visibility": "private", "resource_group": team}),
    );
    add(
        "dedicated_hosts",
        "",
        json!({"name": "iron", "lifecycle_state": "stable", "zone": in_zone(1), "resource_group": team}),
    );

    for (service, name, zones, records) in DNS_SERVICES {
        let instance = json!({"name": name, "guid": format!("guid-{name}"), "crn": crn(name), "resource_id": service, "state": "active"});
        let (instance, mut zone) = (add("resource_instances", "", instance).0, String::new());
        for name in ["a.example", "b.example", "c.example", "example.com"] {
            let mut json = json!({"name": name});
            if zones == "zones" {
                json["status"] = "active".into();
            }
            zone = add(zones, &instance, json).0;
        }
        for label in ["ftp", "mail", "www"] {
            add(records, &zone, json!({"name": format!("{label}.example.com"), "type": "A"}));
        }
        if zones == "dnszones" {
            add(
                "permitted_networks",
                &zone,
                json!({"permitted_network": {"vpc_crn": crn("shared")}, "state": "ACTIVE"}),
            );
        }
    }
}

/// What puts an install-config into the account's existing VPC and resource group.
pub fn existing_network() -> Value {
    json!({"platform": {"ibmcloud": {
        "resourceGroupName": "team",
        "networkResourceGroupName": "network",
        "vpcName": "shared",
        "controlPlaneSubnets": ["masters-1", "masters-2", "masters-3"],
        "computeSubnets": ["workers-3", "workers-2", "workers-1"],
    }}})
}

/// A Machine in the account's existing VPC, with `changes` merged into its provider spec.
pub fn machine(cluster: &str, name: &str, changes: Value) -> Value {
    let spec = json!({
        "apiVersion": "ibmcloudproviderconfig.openshift.io/v1beta1",
        "kind": "IBMCloudMachineProviderSpec",
        "region": "eu-de",
        "zone": "eu-de-1",
        "profile": "bx2-4x16",
        "image": "rhcos",
        "resourceGroup": "team",
        "networkResourceGroup": "network",
        "vpc": "shared",
        "primaryNetworkInterface": {"subnet": "workers-1", "securityGroups": ["nodes"]},
        "userDataSecret": {"name": "worker-user-data"},
        "credentialsSecret": {"name": "ibmcloud-credentials"},
    });
    let metadata =
        json!({"name": name, "labels": {"machine.openshift.io/cluster-api-cluster": cluster}});
    let mut machine = patched(fixtures::machine(json!({})), json!({"metadata": metadata}));
    machine["spec"]["providerSpec"]["value"] = patched(spec, changes);
    machine
}

/// A cluster ID that no other test has, since buckets on moto outlive a fake.
pub fn cluster_id() -> String {
    let nanos = std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos();
    format!("mill-{:x}", nanos as u64 % (1 << 48))
}

/// Bytes that begin as a qcow2 image does, and differ from one megabyte to the next.
pub fn image_bytes(size: usize) -> Vec<u8> {
    let mut bytes = b"QFI\xfb".to_vec();
    for megabyte in 0..=size >> 20 {
        bytes.extend(vec![megabyte as u8; 1 << 20]);
    }
    bytes.truncate(size);
    bytes
}
