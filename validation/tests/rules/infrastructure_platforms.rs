//! Tests the rules of an Infrastructure on Azure, GCP, Nutanix and vSphere.

use machine_api_types::{FeatureGate, FeatureGates};
use machine_api_validation::{Context, Report, validate_update};
use serde_json::{Value, json};

use crate::{Cases, assert_findings, object, report, yaml};

const PREFIX: &str = "spec.platformSpec.";

fn with_spec(platform_spec: Value) -> Value {
    json!({
        "apiVersion": "config.openshift.io/v1",
        "kind": "Infrastructure",
        "metadata": {"name": "cluster"},
        "spec": {"platformSpec": platform_spec},
    })
}

fn with_status(platform_status: Value) -> Value {
    let mut object = with_spec(json!({}));
    object["status"] = json!({"platformStatus": platform_status});
    object
}

fn check(platform_spec: Value) -> Report {
    report(&with_spec(platform_spec), &Context::default())
}

#[test]
fn vsphere() {
    let cases: Cases<'_> = &[
        ("{vsphere: {vcenters: [{server: a.example.com, datacenters: [dc]}]}}", &[]),
        (
            "{vsphere: {vcenters: [{server: 'https://a', datacenters: [dc]}]}}",
            &["error address-syntax vsphere.vcenters[0].server"],
        ),
        (
            "{vsphere: {vcenters: [{server: a.example.com, datacenters: [dc, dc]}]}}",
            &["error duplicate vsphere.vcenters[0].datacenters[1]"],
        ),
        (
            "{vsphere: {nodeNetworking: {internal: {networkSubnetCidr: [192.0.2.0]}}}}",
            &["error address-syntax vsphere.nodeNetworking.internal.networkSubnetCidr[0]"],
        ),
    ];
    assert_findings(cases, PREFIX, check);
}

#[test]
fn several_subnets_on_nutanix_need_their_gate() {
    let object = with_spec(yaml(
        "{nutanix: {prismCentral: {address: prism.example.com, port: 9440},
          prismElements: [{name: a, endpoint: {address: a.example.com, port: 9440}}],
          failureDomains: [{name: east, cluster: {type: Name, name: a},
            subnets: [{type: Name, name: one}, {type: Name, name: two}]}]}}",
    ));
    let codes = |is_on| {
        let gates = FeatureGates::default().with(FeatureGate::NutanixMultiSubnets, is_on);
        let report = report(&object, &Context::default().with_feature_gates(gates));
        report.iter().map(|finding| finding.code()).collect::<Vec<_>>()
    };
    assert_eq!(codes(true), [""; 0]);
    assert_eq!(codes(false), ["feature-gate-off"]);
}

#[test]
fn the_tags_of_a_cluster_cannot_change() {
    for (platform, field) in [("azure", "resourceTags"), ("gcp", "resourceLabels")] {
        let with_value = |value| {
            object(&with_status(json!({platform: {field: [{"key": "team", "value": value}]}})))
        };
        let update =
            |value| validate_update(&with_value("a"), &with_value(value), &Context::default());
        assert!(!update("a").has_errors(), "{}", update("a"));
        let codes: Vec<_> = update("b").errors().map(|finding| finding.code()).collect();
        assert_eq!(codes, ["immutable"], "{platform}");
    }
}
