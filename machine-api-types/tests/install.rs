//! What is read from an install-config: addresses, topologies and Secrets.

#![cfg(test)]

use machine_api_types::config::v1::TopologyMode::*;
use machine_api_types::install::{AddressError, BmcAddress, FencingCredential, InstallConfig};
use proptest::prelude::*;
use serde_json::{Value, json};
use testkit::two_node::{PASSWORD, entry, install_config};

fn credential(changes: Value) -> FencingCredential {
    serde_json::from_value(entry(0, changes)).unwrap()
}

#[test]
fn every_form_of_address_is_read() {
    let cases = [
        ("https://BMC.example.com", "bmc.example.com", 443),
        ("http://192.0.2.1", "192.0.2.1", 80),
        ("redfish://192.0.2.1", "192.0.2.1", 443),
        ("redfish+http://192.0.2.1:8000", "192.0.2.1", 8000),
        ("redfish-virtualmedia+https://[2001:DB8:0::1]", "[2001:db8::1]", 443),
        ("idrac-redfish://[2001:db8::1]:8443", "[2001:db8::1]", 8443),
        ("idrac-virtualmedia+https://[fe80::1%25eno1]:", "[fe80::1%25eno1]", 443),
        ("ILO5-Redfish+HTTPS://a:b@c@bmc_1", "bmc_1", 443),
    ];
    for (start, host, port) in cases {
        let address: BmcAddress =
            format!("{start}/redfish/v1/Systems/System.1/?a=b").parse().unwrap();
        assert_eq!(
            (address.host(), address.port(), address.system_id()),
            (host, port, Some("System.1")),
            "{start}"
        );
    }
}

#[test]
fn each_fault_in_an_address_is_named() {
    let cases = [
        ("ipmi://redfish.example.com:623", AddressError::Ipmi),
        ("192.0.2.1:623", AddressError::Ipmi),
        ("https://bmc/#redfish", AddressError::NotRedfish),
        ("https://redfish:a@bmc/", AddressError::NotRedfish),
        ("idrac://192.0.2.1", AddressError::NotRedfish),
        ("192.0.2.1/redfish/v1/Systems/1", AddressError::Scheme),
        ("redfish://192.0.2.1/redfish/v1/Systems/1 ", AddressError::Space),
        ("redfish://2001:db8::1/", AddressError::Host),
        ("redfish:///redfish/v1", AddressError::Host),
        ("redfish://192.0.2", AddressError::Host),
        ("redfish://bmc:65536", AddressError::Port),
        ("redfish://root:12/34@bmc", AddressError::Login),
    ];
    for (text, fault) in cases {
        assert_eq!(text.parse::<BmcAddress>(), Err(fault), "{text}");
    }
}

proptest! {
    #![proptest_config(testkit::strategies::seeded(2000))]

    #[test]
    fn a_password_in_an_address_never_shows(before in "[ -~é]{0,4}", after in "[ -~é]{0,4}") {
        let address = format!("redfish://root:{before}{PASSWORD}{after}@bmc/redfish/v1/Systems/1");
        let config = install_config(json!({"address": address}), json!({}));
        let config: InstallConfig = serde_json::from_value(config)?;
        let shown = format!("{config:?} {:?}", config.fencing_credentials()[0].to_secret());
        prop_assert!(!shown.contains(PASSWORD), "{shown}");
    }
}

#[test]
fn both_topologies_follow_from_the_pools() {
    let cases = [
        (json!(1), 0, json!([{"replicas": 0}]), SingleReplica, SingleReplica),
        (json!(1), 0, json!([{"replicas": 1}, {"replicas": 1}]), SingleReplica, HighlyAvailable),
        (json!(1), 0, json!(null), SingleReplica, HighlyAvailable),
        (json!(2), 0, json!([{"replicas": 0}]), DualReplica, HighlyAvailable),
        (json!(2), 0, json!([{"replicas": 1}, {"name": "edge"}]), DualReplica, SingleReplica),
        (json!(2), 1, json!([{"replicas": 0}]), HighlyAvailableArbiter, HighlyAvailable),
        (json!(null), 0, json!([{}]), HighlyAvailable, HighlyAvailable),
    ];
    for (nodes, arbiters, compute, control_plane, infrastructure) in cases {
        let pools = json!({
            "controlPlane": {"replicas": nodes},
            "arbiter": {"replicas": arbiters},
            "compute": compute,
        });
        let config: InstallConfig = serde_json::from_value(pools.clone()).unwrap();
        assert_eq!(
            [config.control_plane_topology(), config.infrastructure_topology()],
            [control_plane, infrastructure],
            "{pools}"
        );
    }
}

#[test]
fn a_secret_is_named_for_its_node_and_always_says_whether_to_verify() {
    let secret =
        credential(json!({"macAddress": "02:00:00:00:00:0a"})).to_secret().unwrap().into_inner();
    assert_eq!(
        json!(secret)["metadata"],
        json!({
            "name": "fencing-credentials-node-0",
            "namespace": "openshift-etcd",
            "annotations": {"openshift.io/fencing-credentials": "hostname"},
        })
    );
    assert_eq!(
        FencingCredential::from_secret(&secret),
        Some(credential(json!({"certificateVerification": "Enabled"})))
    );

    for mac in ["02:00:00:00:00:0A", "02-00-00-00-00-0a", "0200.0000.000a"] {
        let secret = credential(json!({"hostName": null, "macAddress": mac})).to_secret().unwrap();
        // From: printf 02000000000a | sha256sum
        assert_eq!(
            secret.name(),
            "fencing-credentials-85e4638122f9f5ecc6b9e5dc48fb5b7eeec68835b5a641bc5d48fa580edd68d0"
        );
    }
}
