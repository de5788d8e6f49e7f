use machine_api_types::config::v1::{Infrastructure, TopologyMode};
use machine_api_types::{FeatureGate, FeatureGates, Platform};
use machine_api_validation::{Context, validate, validate_update};
use serde_json::{Value, json};
use testkit::fixtures::patched;
use testkit::two_node::pacemaker_cluster;

use crate::{Cases, assert_findings, object, report};

fn infrastructure(changes: Value) -> Value {
    patched(
        json!({
            "apiVersion": "config.openshift.io/v1",
            "kind": "Infrastructure",
            "metadata": {"name": "cluster"},
            "spec": {},
        }),
        changes,
    )
}

#[test]
fn an_infrastructure_is_checked_with_its_status() {
    let cases: Cases<'_> = &[
        (
            "{status: {controlPlaneTopology: DualReplica, platform: '', \
             platformStatus: {kubevirt: {a: 1}}}}",
            &[],
        ),
        (
            "{status: {infrastructureTopology: DualReplica}}",
            &["error unknown-value status.infrastructureTopology"],
        ),
        (
            "{spec: {controlPlaneTopology: SingleReplica}}",
            &["warning feature-gate-off spec.controlPlaneTopology"],
        ),
        ("{metadata: {name: main}}", &["warning singleton-name metadata.name"]),
        ("{status: {platformStatus: {bareMetal: {}}}}", &["warning unknown-field bareMetal"]),
        (
            "{status: {platformStatus: {openstack: {ingressIPs: [192.0.2.1, 192.0.2.2], \
             machineNetworks: [a]}}}}",
            &[
                "error conflict openstack.ingressIPs",
                "error address-syntax openstack.machineNetworks[0]",
            ],
        ),
        (
            "{status: {platformStatus: {aws: {serviceEndpoints: [{name: ec2, url: 'http://a'}], \
             resourceTags: [{key: a*, value: b}]}}}}",
            &[
                "error endpoint aws.serviceEndpoints[0].url",
                "error tag-syntax aws.resourceTags[0].key",
            ],
        ),
    ];
    assert_findings(cases, "status.platformStatus.", |changes| {
        report(&infrastructure(changes), &Context::default())
    });
}

#[test]
fn two_nodes_need_their_gate() {
    let context = Context::default()
        .with_feature_gates(FeatureGates::default().with(FeatureGate::DualReplica, false));
    let cases: Cases<'_> = &[
        (
            "{controlPlaneTopology: DualReplica}",
            &["error feature-gate-off status.controlPlaneTopology"],
        ),
        ("{controlPlaneTopology: HighlyAvailableArbiter}", &[]),
    ];
    assert_findings(cases, "", |status| {
        report(&infrastructure(json!({"status": status})), &context)
    });
    assert_findings(&[("{}", &["error feature-gate-off kind"])], "", |_| {
        report(&pacemaker_cluster(), &context)
    });
}

#[test]
fn two_nodes_are_neither_entered_nor_left() {
    const REFUSED: &[&str] = &["error immutable status.controlPlaneTopology"];
    let cases: Cases<'_> = &[
        ("[null, DualReplica]", &[]),
        ("[DualReplica, DualReplica]", &[]),
        ("[DualReplica, null]", &[]),
        ("[SingleReplica, HighlyAvailable]", &[]),
        ("[SingleReplica, DualReplica]", REFUSED),
        ("[DualReplica, HighlyAvailableArbiter]", REFUSED),
    ];
    assert_findings(cases, "", |topologies| {
        let [old, new] = [0, 1].map(|n| {
            let status = topologies[n].as_str().map(|name| json!({"controlPlaneTopology": name}));
            object(&infrastructure(json!({"status": status})))
        });
        validate_update(&old, &new, &Context::default())
    });
}

#[test]
fn the_context_comes_from_an_infrastructure_and_decides_on_etcd() {
    let status = json!({
        "infrastructureName": "demo-x7k2p",
        "platformStatus": {"type": "AWS", "aws": {"region": "us-east-2"}},
    });
    let stored: Infrastructure =
        serde_json::from_value(infrastructure(json!({"status": status}))).unwrap();
    let context = Context::from(&stored);
    let expected = Context::default()
        .with_platform(Platform::Aws)
        .with_region("us-east-2")
        .with_cluster_id("demo-x7k2p");
    assert_eq!(context, expected.with_control_plane_topology(TopologyMode::HighlyAvailable));

    let etcd = |spec| {
        json!({
            "apiVersion": "operator.openshift.io/v1",
            "kind": "Etcd",
            "metadata": {"name": "cluster"},
            "spec": spec,
        })
    };
    let cases: Cases<'_> = &[
        ("{managementState: Managed, managedEtcdKind: Cluster}", &[]),
        ("{managedEtcdKind: External}", &["warning no-effect spec.managedEtcdKind"]),
        ("{managedEtcdKind: Pacemaker}", &["error unknown-value spec.managedEtcdKind"]),
    ];
    assert_findings(cases, "", |spec| report(&etcd(spec), &context));
    let on_two_nodes = context.with_control_plane_topology(TopologyMode::DualReplica);
    assert!(report(&etcd(json!({"managedEtcdKind": "External"})), &on_two_nodes).is_empty());
}

#[test]
fn the_facts_of_an_infrastructure_reach_a_valid_object() {
    let facts_of = |platform_status: Value| {
        let stored = infrastructure(json!({"status": {"platformStatus": platform_status}}));
        let context = Context::from(&serde_json::from_value::<Infrastructure>(stored).unwrap());
        let machine = object(&testkit::fixtures::machine(json!({})));
        validate(machine, &context).unwrap().cluster_facts().clone()
    };

    let aws = facts_of(json!({"aws": {
        "resourceTags": [{"key": "team", "value": "radio"}],
        "serviceEndpoints": [{"name": "ec2", "url": "https://ec2.example.com"}],
        "ipFamily": "DualStackIPv6Primary",
    }}));
    assert_eq!(aws.resource_tags["team"], "radio");
    assert_eq!(aws.service_endpoints["ec2"], "https://ec2.example.com");
    assert_eq!(json!(aws.ip_family), "DualStackIPv6Primary");

    let endpoint = json!({"name": "VPC", "url": "https://vpc.example.com/v1"});
    let ibmcloud = facts_of(json!({"ibmcloud": {"serviceEndpoints": [endpoint]}}));
    assert_eq!(ibmcloud.service_endpoints["VPC"], "https://vpc.example.com/v1");

    let openstack = facts_of(json!({"openstack": {
        "apiServerInternalIP": "10.0.0.5",
        "apiServerInternalIPs": ["10.0.0.5", "fd00::5"],
        "ingressIP": "10.0.0.7",
        "loadBalancer": {"type": "UserManaged"},
    }}));
    assert_eq!(openstack.api_addresses, ["10.0.0.5", "fd00::5"]);
    assert_eq!(openstack.ingress_addresses, ["10.0.0.7"]);
    assert_eq!(json!(openstack.load_balancer_type), "UserManaged");
}

#[test]
fn a_pacemaker_report_is_whole_and_only_advances() {
    let cases: Cases<'_> = &[
        ("[/status/nodes/0/addresses/0/address, '2001:db8::1']", &[]),
        ("[/metadata/name, tnf]", &["error singleton-name metadata.name"]),
        ("[/status/lastUpdated, '2026-01-31T11:00:00Z']", &["error immutable status.lastUpdated"]),
        ("[/status, null]", &["error immutable status"]),
        ("[/status/conditions, []]", &["error required status.conditions"]),
        ("[/status/nodes/0/nodeName, Node]", &["error status-syntax [0].nodeName"]),
        ("[/status/nodes/1/nodeName, node-0]", &["error duplicate [1].nodeName"]),
        (
            "[/status/nodes/0/addresses/0/address, '2001:DB8::1']",
            &["error address-syntax [0].addresses[0].address"],
        ),
        (
            "[/status/nodes/0/addresses/0/address, 169.254.0.1]",
            &["error address-syntax [0].addresses[0].address"],
        ),
        (
            "[/status/nodes/0/addresses/0/type, ExternalIP]",
            &["error unknown-value [0].addresses[0].type"],
        ),
        ("[/status/nodes/0/resources, []]", &["error required [0].resources"]),
        (
            "[/status/nodes/0/fencingAgents/0/name, a b]",
            &["error status-syntax [0].fencingAgents[0].name"],
        ),
    ];
    assert_findings(cases, "status.nodes", |edit| {
        let mut new = pacemaker_cluster();
        *new.pointer_mut(edit[0].as_str().unwrap()).unwrap() = edit[1].clone();
        let old = patched(pacemaker_cluster(), json!({"apiVersion": "etcd.openshift.io/v1alpha1"}));
        validate_update(&object(&old), &object(&new), &Context::default())
    });
}
