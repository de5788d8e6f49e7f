//! Tests the defaults and rules of Cluster API's Machine and MachineSet.

use machine_api_validation::{Context, apply_defaults, validate_update};
use serde_json::{Value, json};
use testkit::fixtures::patched;

use crate::{Cases, assert_findings, object, report, yaml};

const SPEC: &str = "{clusterName: demo, bootstrap: {dataSecretName: user-data}, infrastructureRef: \
                    {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachine, name: a}}";

fn of_kind(kind: &str, spec: Value, changes: Value) -> Value {
    let base = json!({
        "apiVersion": "cluster.x-k8s.io/v1beta2",
        "kind": kind,
        "metadata": {"name": "a"},
        "spec": spec,
    });
    patched(base, changes)
}

fn machine(changes: Value) -> Value {
    of_kind("Machine", yaml(SPEC), changes)
}

fn set(changes: Value) -> Value {
    let spec = json!({
        "clusterName": "demo",
        "selector": {"matchLabels": {"pool": "a"}},
        "template": {"metadata": {"labels": {"pool": "a"}}, "spec": yaml(SPEC)},
    });
    of_kind("MachineSet", spec, changes)
}

fn check(object: Value) -> machine_api_validation::Report {
    report(&object, &Context::default())
}

/// Asserts that a Machine and a set's template give the same findings for these specs.
fn assert_specs(cases: Cases<'_>) {
    assert_findings(cases, "spec.", |spec| check(machine(json!({"spec": spec}))));
    let in_set = |spec| check(set(json!({"spec": {"template": {"spec": spec}}})));
    assert_findings(cases, "spec.template.spec.", in_set);
}

fn defaulted(value: Value) -> Value {
    let mut object = object(&value);
    apply_defaults(&mut object, &Context::default());
    json!(object)
}

#[test]
fn a_spec_needs_user_data_references_and_a_whole_version() {
    assert_specs(&[
        ("{}", &[]),
        ("{bootstrap: {dataSecretName: ''}}", &[]),
        ("{bootstrap: {dataSecretName: null}}", &["error required bootstrap"]),
        (
            "{infrastructureRef: {apiGroup: a.io/v1}}",
            &["error name-syntax infrastructureRef.apiGroup"],
        ),
        ("{infrastructureRef: {name: A_b}}", &["error name-syntax infrastructureRef.name"]),
        ("{infrastructureRef: {name: '${A}-b'}}", &["warning placeholder infrastructureRef.name"]),
        (
            "{infrastructureRef: {name: INFRA_ID-b}}",
            &["warning name-syntax infrastructureRef.name"],
        ),
        ("{version: 1.33.1}", &[]),
        ("{version: v1.33.1-rc.0+rke2r1}", &[]),
        ("{version: v1.33}", &["error version-syntax version"]),
        ("{version: '${VERSION}'}", &["warning placeholder version"]),
        (
            "{readinessGates: [{conditionType: A}, {conditionType: A}]}",
            &["error duplicate readinessGates[1].conditionType"],
        ),
    ]);
}

#[test]
fn some_taints_are_reserved() {
    let taints = |keys: Value| {
        let taint = |key| json!({"key": key, "effect": "NoSchedule", "propagation": "Always"});
        json!({"spec": {"taints": Vec::from_iter(keys.as_array().unwrap().iter().map(taint))}})
    };
    let reserved: &[&str] = &["error reserved-taint [0].key"];
    let too_long = format!("[a.io/{}]", "b".repeat(64));
    let cases: Cases<'_> = &[
        ("[a.io/gpu, node.kubernetes.io/out-of-service]", &[]),
        ("[node.kubernetes.io/unreachable]", reserved),
        ("[node.cluster.x-k8s.io/uninitialized]", reserved),
        ("[node-role.kubernetes.io/master]", reserved),
        ("[node-role.kubernetes.io/control-plane]", reserved),
        ("[a b]", &["error label-syntax [0].key"]),
        (&too_long, &["error label-syntax [0].key"]),
        ("[a, a]", &["error duplicate [1]"]),
    ];
    assert_findings(cases, "spec.taints", |keys| check(machine(taints(keys))));

    let label = json!({"metadata": {"labels": {"cluster.x-k8s.io/control-plane": ""}}});
    let tainted = machine(taints(json!(["node-role.kubernetes.io/control-plane"])));
    assert!(check(patched(tainted, label)).is_empty());
}

#[test]
fn a_machine_is_checked_after_its_webhooks_defaults() {
    let cases: Cases<'_> = &[
        ("{spec: {deletion: {}}, status: {}}", &[]),
        ("{spec: {clusterName: a b}}", &["error label-syntax spec.clusterName"]),
        (
            "{metadata: {labels: {cluster.x-k8s.io/pool-name: a}}, \
              spec: {bootstrap: {dataSecretName: null}}}",
            &[],
        ),
        (
            "{metadata: {labels: {cluster.x-k8s.io/cluster-name: other}}}",
            &["warning cluster-label metadata.labels[cluster.x-k8s.io/cluster-name]"],
        ),
        ("{status: {phase: Lost}}", &["warning unknown-value status.phase"]),
    ];
    assert_findings(cases, "", |changes| check(machine(changes)));

    let filled = defaulted(machine(json!({"spec": {"version": "1.33.1"}})));
    assert_eq!(filled["metadata"]["labels"], json!({"cluster.x-k8s.io/cluster-name": "demo"}));
    assert_eq!(filled["spec"]["version"], "v1.33.1");
    assert_eq!(filled["spec"]["deletion"], json!({"nodeDeletionTimeoutSeconds": 10}));
}

#[test]
fn a_set_must_agree_with_its_template() {
    let cases: Cases<'_> = &[
        ("{selector: null}", &[]),
        ("{selector: {matchLabels: 5}}", &["error wrong-type selector.matchLabels"]),
        (
            "{selector: {matchLabels: {pool: b}}}",
            &["error selector-mismatch template.metadata.labels"],
        ),
        ("{clusterName: other}", &["error conflict clusterName"]),
        ("{replicas: -1}", &["error out-of-range replicas"]),
        ("{deletion: {}}", &["error empty-block deletion"]),
        ("{template: {spec: {deletion: {}}}}", &["error empty-block template.spec.deletion"]),
    ];
    assert_findings(cases, "spec.", |spec| check(set(json!({"spec": spec}))));
}

#[test]
fn a_naming_template_must_give_names() {
    let refused: &[&str] = &["error name-syntax template"];
    let cases: Cases<'_> = &[
        ("'{{.cluster.name}}-{{ .machineSet.name }}-{{ .random }}'", &[]),
        ("'{{ printf \"%.3s\" .cluster.name }}-{{ .random }}'", &[]),
        ("'a-{{.random}}'", refused),
        ("'A-{{ .random }}'", refused),
        ("'{{ .machineDeployment.name }}-{{ .random }}'", refused),
        ("'{{ .random }}-{{ .cluster.name'", refused),
    ];
    assert_findings(cases, "spec.machineNaming.", |template| {
        check(set(json!({"spec": {"machineNaming": {"template": template}}})))
    });
}

#[test]
fn a_sets_annotations_give_its_replicas_and_skip_checks() {
    const SIZE: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group";
    let annotated = |annotations: Value| set(json!({"metadata": {"annotations": annotations}}));
    let sized =
        |min| annotated(json!({format!("{SIZE}-min-size"): min, format!("{SIZE}-max-size"): "9"}));
    assert_eq!(defaulted(set(json!({})))["spec"]["replicas"], 1);
    assert_eq!(defaulted(sized("3"))["spec"]["replicas"], 3);
    assert_eq!(check(sized("few")).errors().next().unwrap().code(), "number-syntax");
    assert!(check(patched(sized("few"), json!({"spec": {"replicas": 2}}))).is_empty());

    let skipping =
        |list| check(annotated(json!({"machineset.cluster.x-k8s.io/skip-preflight-checks": list})));
    assert!(skipping("All, ControlPlaneIsStable").is_empty() && skipping("").is_empty());
    assert!(skipping("all").to_string().contains("did you mean `All`?"));
}

#[test]
fn a_set_without_a_selector_selects_by_its_name() {
    let selector = |name: &str| {
        let filled =
            defaulted(set(json!({"metadata": {"name": name}, "spec": {"selector": null}})));
        assert!(check(filled.clone()).is_empty());
        filled["spec"]["selector"]["matchLabels"]["cluster.x-k8s.io/set-name"].clone()
    };
    assert_eq!(selector("workers"), "workers");
    assert_eq!(selector(&"a".repeat(64)), "hash_2W8PhQ_z");
}

#[test]
fn only_the_cluster_name_cannot_change() {
    let cases: Cases<'_> = &[
        ("{failureDomain: b, providerID: 'aws:///i-1'}", &[]),
        ("{clusterName: other}", &["error immutable clusterName"]),
    ];
    assert_findings(cases, "spec.", |spec| {
        let new = object(&machine(json!({"spec": spec})));
        validate_update(&object(&machine(json!({}))), &new, &Context::default())
    });
}
