//! Tests the rules of a ControlPlaneMachineSet.

use machine_api_types::config::v1::Infrastructure;
use machine_api_validation::{Context, Report, validate_update};
use serde_json::{Value, json};
use testkit::fixtures::patched;

use crate::{Cases, assert_findings, object, report, yaml};

const PREFIX: &str = "spec.template.machines_v1beta1_machine_openshift_io.";
const TEMPLATE: &str = "{
    metadata: {labels: {machine.openshift.io/cluster-api-cluster: mill,
      machine.openshift.io/cluster-api-machine-role: master,
      machine.openshift.io/cluster-api-machine-type: master}},
    failureDomains: {platform: GCP, gcp: [{zone: europe-west1-b}, {zone: europe-west1-c}]},
    spec: {providerSpec: {value: {
      apiVersion: machine.openshift.io/v1beta1, kind: GCPMachineProviderSpec,
      region: europe-west1, machineType: n2-standard-8, targetPools: [api],
      userDataSecret: {name: master-user-data},
      disks: [{boot: true, image: rhcos}], networkInterfaces: [{network: a, subnetwork: b}],
      serviceAccounts: [{email: master@mill.example, scopes: [all]}]}}}}";

fn set_of(template: Value) -> Value {
    json!({
        "apiVersion": "machine.openshift.io/v1",
        "kind": "ControlPlaneMachineSet",
        "metadata": {"name": "cluster"},
        "spec": {
            "selector": {"matchLabels": {"machine.openshift.io/cluster-api-cluster": "mill"}},
            "template": {
                "machineType": "machines_v1beta1_machine_openshift_io",
                "machines_v1beta1_machine_openshift_io": template,
            },
        },
    })
}

fn set(changes: Value) -> Value {
    patched(set_of(yaml(TEMPLATE)), changes)
}

fn check_template(changes: Value) -> Report {
    report(&set_of(patched(yaml(TEMPLATE), changes)), &Context::default())
}

#[test]
fn the_sets_own_fields() {
    let cases: Cases<'_> = &[
        ("{}", &[]),
        ("{spec: {replicas: 5}}", &[]),
        ("{spec: {replicas: 4}}", &["error control-plane-replicas spec.replicas"]),
        ("{metadata: {name: masters}}", &["error singleton-name metadata.name"]),
        ("{spec: {machineNamePrefix: Control}}", &["error name-syntax spec.machineNamePrefix"]),
        ("{spec: {strategy: {type: Recreate}}}", &["error unknown-value spec.strategy.type"]),
        (
            "{spec: {selector: {matchLabels: {pool: a}}}}",
            &["error selector-mismatch metadata.labels"],
        ),
    ];
    assert_findings(cases, PREFIX, |changes| report(&set(changes), &Context::default()));
}

#[test]
fn two_replicas_are_pointed_to_the_dual_replica_topology() {
    let report = report(&set(yaml("{spec: {replicas: 2}}")), &Context::default());
    assert!(report.errors().any(|error| error.message().contains("DualReplica")), "{report}");
}

#[test]
fn a_finding_is_on_the_field_that_must_change() {
    let cases: Cases<'_> = &[
        (
            "{failureDomains: {gcp: [{zone: europe-west1-b}, {zone: us-east1-b}]}}",
            &["error zone-outside-region failureDomains.gcp[1].zone"],
        ),
        ("{failureDomains: null}", &["error required spec.providerSpec.value.zone"]),
        (
            "{spec: {providerSpec: {value: {machineTyp: a}}}}",
            &["warning unknown-field spec.providerSpec.value.machineTyp"],
        ),
        (
            "{spec: {providerSpec: {value: {region: [a]}}}}",
            &["error wrong-type spec.providerSpec.value.region"],
        ),
        (
            "{spec: {providerSpec: {value: {targetPools: null}}}}",
            &["warning unset spec.providerSpec.value.targetPools"],
        ),
        ("{failureDomains: {azure: [{zone: '1'}]}}", &["error conflict failureDomains.azure"]),
        ("{failureDomains: {gcp: null}}", &["error required failureDomains.gcp"]),
        (
            "{metadata: {labels: {machine.openshift.io/cluster-api-machine-role: worker}}}",
            &[
                "error control-plane-label metadata.labels[machine.openshift.io/cluster-api-machine-role]",
            ],
        ),
    ];
    assert_findings(cases, PREFIX, check_template);
}

#[test]
fn the_last_of_many_domains_is_checked_too() {
    let mut zones = vec![json!({"zone": "europe-west1-b"}); 40];
    zones.push(json!({"zone": "us-east1-b"}));
    let report = check_template(json!({"failureDomains": {"gcp": zones}}));
    let fields: Vec<_> = report.iter().map(|finding| finding.field().to_string()).collect();
    assert_eq!(fields, [format!("{PREFIX}failureDomains.gcp[40].zone")]);
}

#[test]
fn a_domain_on_vsphere_is_looked_up_only_if_the_infrastructure_is_known() {
    let mut template = yaml(TEMPLATE);
    template["failureDomains"] = yaml("{platform: VSphere, vsphere: [{name: east}]}");
    template["spec"]["providerSpec"]["value"] = yaml(
        "{apiVersion: machine.openshift.io/v1beta1, kind: VSphereMachineProviderSpec, numCPUs: 4,
          memoryMiB: 16384, diskGiB: 120, userDataSecret: {name: master-user-data},
          template: '', workspace: {}, network: {devices: null}}",
    );
    let set = set_of(template);
    let without_cluster = report(&set, &Context::default());
    assert!(without_cluster.is_empty(), "{without_cluster}");

    let cluster = yaml("{status: {platformStatus: {type: VSphere}}}");
    let cluster: Infrastructure = serde_json::from_value(cluster).unwrap();
    let with_cluster = report(&set, &Context::from(&cluster));
    let codes: Vec<_> = with_cluster.iter().map(|finding| finding.code()).collect();
    assert_eq!(codes, ["unknown-failure-domain"], "{with_cluster}");
}

#[test]
fn updates_of_an_active_set() {
    let cases: Cases<'_> = &[
        ("{spec: {strategy: {type: OnDelete}}}", &[]),
        ("{spec: {replicas: 5}}", &["error immutable spec.replicas"]),
        ("{spec: {state: Inactive}}", &["error immutable spec.state"]),
        (
            "{spec: {selector: {matchLabels: {machine.openshift.io/cluster-api-machine-role: master}}}}",
            &["error immutable spec.selector"],
        ),
    ];
    assert_findings(cases, PREFIX, |changes| {
        let old = set(yaml("{spec: {state: Active}}"));
        let new = patched(old.clone(), changes);
        validate_update(&object(&old), &object(&new), &Context::default())
    });
}
