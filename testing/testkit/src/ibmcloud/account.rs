//! Fills the fake's account with what exists at the start, and builds objects that use it.

use serde_json::{Value, json};

use super::store::Store;
use crate::fixtures::{self, patched};

/// The one API key that the fake knows.
pub const API_KEY: &str = "made-up-api-key";
/// The ID of that key's account.
pub const ACCOUNT: &str = "0123456789abcdef0123456789abcdef";

/// Describes one of IBM Cloud's two DNS services.
struct DnsService {
    name: &'static str,
    catalogue_id: &'static str,
    is_public: bool,
    zone_collection: &'static str,
    record_collection: &'static str,
}

const DNS_SERVICES: [DnsService; 2] = [
    DnsService {
        name: "internet-svcs",
        catalogue_id: "75874a60-cb12-11e7-948e-37ac098eb1b9",
        is_public: true,
        zone_collection: "zones",
        record_collection: "dns_records",
    },
    DnsService {
        name: "dns-svcs",
        catalogue_id: "b4ed8a30-936f-11e9-b289-1d079699cbe5",
        is_public: false,
        zone_collection: "dnszones",
        record_collection: "resource_records",
    },
];

/// Adds the account's resources. Others come first in each list, so that a test needs its second
/// page.
pub(super) fn populate(store: &mut Store) {
    let [team, network] = ["team", "network"].map(|name| {
        store.add("resource_groups", "", json!({"name": name, "state": "ACTIVE"})).reference()
    });
    let [.., shared_vpc] = ["dev", "qa", "stage", "shared"].map(|name| {
        let vpc = json!({
            "name": name,
            "crn": crn(name),
            "status": "available",
            "resource_group": network,
        });
        store.add("vpcs", "", vpc).reference()
    });
    for (role, first_block) in [("masters", 0), ("workers", 10)] {
        for zone in 1..=3 {
            let subnet = json!({
                "name": format!("{role}-{zone}"),
                "ipv4_cidr_block": format!("192.168.{}.0/24", first_block + zone),
                "zone": {"name": format!("eu-de-{zone}")},
                "vpc": shared_vpc,
                "resource_group": network,
            });
            store.add("subnets", "", subnet);
        }
    }
    for name in ["db", "mail", "web", "nodes"] {
        let group = json!({"name": name, "vpc": shared_vpc, "resource_group": team});
        store.add("security_groups", "", group);
    }
    let image = json!({
        "name": "rhcos",
        "status": "available",
        "visibility": "private",
        "resource_group": team,
    });
    store.add("images", "", image);
    let host = json!({
        "name": "iron",
        "lifecycle_state": "stable",
        "zone": {"name": "eu-de-1"},
        "resource_group": team,
    });
    store.add("dedicated_hosts", "", host);
    for service in &DNS_SERVICES {
        add_dns_service(store, service);
    }
}

/// Adds an instance of a DNS service, with the zone `example.com` and some records of others.
fn add_dns_service(store: &mut Store, service: &DnsService) {
    // The GUID and the CRN differ, so that one cannot pass for the other.
    let instance = json!({
        "name": service.name,
        "guid": format!("guid-{}", service.name),
        "crn": crn(service.name),
        "resource_id": service.catalogue_id,
        "state": "active",
    });
    let instance_id = store.add("resource_instances", "", instance).id().to_owned();
    let [.., zone_id] = ["a.example", "b.example", "c.example", "example.com"].map(|name| {
        let mut zone = json!({"name": name});
        if service.is_public {
            zone["status"] = "active".into();
        }
        store.add(service.zone_collection, &instance_id, zone).id().to_owned()
    });
    for label in ["ftp", "mail", "www"] {
        let record = json!({"name": format!("{label}.example.com"), "type": "A"});
        store.add(service.record_collection, &zone_id, record);
    }
    if !service.is_public {
        let permitted = json!({"permitted_network": {"vpc_crn": crn("shared")}, "state": "ACTIVE"});
        store.add("permitted_networks", &zone_id, permitted);
    }
}

fn crn(name: &str) -> String {
    format!("crn:v1:bluemix:public:{name}:global:a/{ACCOUNT}:::")
}

/// Returns the patch that puts an install-config into the existing VPC and resource group.
pub fn existing_network() -> Value {
    json!({"platform": {"ibmcloud": {
        "resourceGroupName": "team",
        "networkResourceGroupName": "network",
        "vpcName": "shared",
        "controlPlaneSubnets": ["masters-1", "masters-2", "masters-3"],
        "computeSubnets": ["workers-3", "workers-2", "workers-1"],
    }}})
}

/// Returns a Machine in the existing VPC, with `changes` merged into its provider spec.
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

/// Returns a cluster ID that no other test has, since buckets on moto outlive a fake.
pub fn cluster_id() -> String {
    let nanos = std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos();
    format!("mill-{:x}", nanos as u64 % (1 << 48))
}

/// Returns bytes that begin as a qcow2 image does, and differ from one megabyte to the next.
pub fn image_bytes(size: usize) -> Vec<u8> {
    let mut bytes = b"QFI\xfb".to_vec();
    for megabyte in 0..=size >> 20 {
        bytes.extend(vec![megabyte as u8; 1 << 20]);
    }
    bytes.truncate(size);
    bytes
}
