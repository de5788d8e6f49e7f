//! Tests the defaults and rules of a MachineAutoscaler and a ClusterAutoscaler.

use machine_api_validation::{Context, apply_defaults};
use serde_json::{Value, json};
use testkit::fixtures::patched;

use crate::{Cases, assert_findings, object, report, yaml};

const MACHINE_AUTOSCALER: &str = "{apiVersion: autoscaling.openshift.io/v1beta1, \
    kind: MachineAutoscaler, metadata: {name: blue, namespace: openshift-machine-api}, \
    spec: {minReplicas: 2, maxReplicas: 6, \
    scaleTargetRef: {apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, name: blue}}}";
const CLUSTER_AUTOSCALER: &str = "{apiVersion: autoscaling.openshift.io/v1, \
    kind: ClusterAutoscaler, metadata: {name: default}, spec: {scaleDown: {enabled: true}}}";

/// Merges each case into `base` at the dotted `path`, and compares the findings below that path.
fn assert_changes(base: &str, path: &str, cases: Cases<'_>) {
    assert_findings(cases, &format!("{path}."), |mut changes: Value| {
        for field in path.rsplit('.') {
            changes = json!({field: changes});
        }
        report(&patched(yaml(base), changes), &Context::default())
    });
}

#[test]
fn the_bounds_of_a_set_are_in_order() {
    let cases: Cases<'_> = &[
        ("{}", &[]),
        ("{minReplicas: 0}", &[]),
        ("{minReplicas: 6}", &[]),
        ("{minReplicas: 7}", &["error out-of-range maxReplicas"]),
        ("{minReplicas: -1}", &["error out-of-range minReplicas"]),
        ("{maxReplicas: 0}", &["error out-of-range maxReplicas"]),
        ("{minReplicas: null}", &["error required minReplicas"]),
        ("{maxReplicas: '6'}", &["error wrong-type maxReplicas"]),
        ("{scaleTargetRef: null}", &["error required scaleTargetRef"]),
    ];
    assert_changes(MACHINE_AUTOSCALER, "spec", cases);
}

#[test]
fn a_target_that_the_operator_ignores_gets_a_warning() {
    let cases: Cases<'_> = &[
        ("{apiVersion: null}", &["warning never-scales apiVersion"]),
        ("{apiVersion: cluster.x-k8s.io/v1beta1}", &["warning never-scales apiVersion"]),
        ("{apiVersion: apps/v1, kind: Deployment}", &["warning never-scales kind"]),
        ("{kind: <kind>}", &["warning placeholder kind"]),
        ("{kind: ''}", &["error length kind"]),
        ("{name: null}", &["error required name"]),
    ];
    assert_changes(MACHINE_AUTOSCALER, "spec.scaleTargetRef", cases);
    let cases: Cases<'_> = &[
        ("{namespace: null}", &[]),
        ("{namespace: default}", &["warning never-scales namespace"]),
        ("{name: Blue_1}", &["error name-syntax name"]),
    ];
    assert_changes(MACHINE_AUTOSCALER, "metadata", cases);
}

#[test]
fn the_cluster_autoscaler_is_named_default() {
    let cases: Cases<'_> = &[
        ("{}", &[]),
        ("{name: cluster}", &["error singleton-name name"]),
        ("{name: null}", &["error singleton-name name"]),
        ("{name: '{{ name }}'}", &[]),
    ];
    assert_changes(CLUSTER_AUTOSCALER, "metadata", cases);
}

#[test]
fn the_minimum_size_is_not_enforced_by_default() {
    for (written, expected) in [(Value::Null, "Disabled"), (json!("Enabled"), "Enabled")] {
        let changes = json!({"spec": {"enforceNodeGroupMinSize": written}});
        let mut autoscaler = object(&patched(yaml(CLUSTER_AUTOSCALER), changes));
        apply_defaults(&mut autoscaler, &Context::default());
        assert_eq!(json!(autoscaler)["spec"]["enforceNodeGroupMinSize"], expected);
    }
}

#[test]
fn the_limits_of_a_cluster_are_in_order() {
    let cases: Cases<'_> = &[
        ("{maxNodesTotal: 0, cores: {min: 0, max: 0}, memory: {min: 4, max: 4}}", &[]),
        ("{maxNodesTotal: -1}", &["error out-of-range maxNodesTotal"]),
        ("{cores: {min: 8, max: 4}}", &["error out-of-range cores.max"]),
        ("{memory: {min: 0, max: -1}}", &["error out-of-range memory.max"]),
        (
            "{cores: {min: -2, max: -1}}",
            &["error out-of-range cores.min", "error out-of-range cores.max"],
        ),
        ("{memory: {max: 64}}", &["error required memory.min"]),
        ("{memory: {min: 0, max: 64Gi}}", &["error wrong-type memory.max"]),
        ("{gpus: [{type: t4, min: 0, max: 1}]}", &[]),
        ("{gpus: [{type: t4, min: 2, max: 1}]}", &["error out-of-range gpus[0].max"]),
        ("{gpus: [{type: t4, min: 2, max: 0}]}", &["error out-of-range gpus[0].max"]),
        ("{gpus: [{type: a.example/gpu, min: 0, max: 1}]}", &["warning label-syntax gpus[0].type"]),
        ("{gpus: [{type: <gpu_type>, min: 0, max: 1}]}", &["warning placeholder gpus[0].type"]),
        (
            "{gpus: [{type: t4, min: 0, max: 1}, {type: t4, min: 0, max: 2}]}",
            &["warning duplicate gpus[1].type"],
        ),
    ];
    assert_changes(CLUSTER_AUTOSCALER, "spec.resourceLimits", cases);
}

#[test]
fn delays_and_the_threshold_are_read_as_the_webhook_reads_them() {
    let bad_threshold: &[&str] = &["error number-syntax utilizationThreshold"];
    let cases: Cases<'_> = &[
        ("{delayAfterAdd: 0s, delayAfterDelete: .5h, unneededTime: +1h30m}", &[]),
        ("{delayAfterAdd: '0'}", &["error duration-syntax delayAfterAdd"]),
        ("{delayAfterDelete: 1d}", &["error duration-syntax delayAfterDelete"]),
        ("{delayAfterFailure: -3m}", &["error duration-syntax delayAfterFailure"]),
        ("{enabled: false, unneededTime: 5 min}", &["error duration-syntax unneededTime"]),
        ("{enabled: null}", &["error required enabled"]),
        ("{utilizationThreshold: '0.4'}", &[]),
        ("{utilizationThreshold: '0x1p-1'}", &[]),
        ("{utilizationThreshold: '0.0'}", bad_threshold),
        ("{utilizationThreshold: '10.5'}", bad_threshold),
        ("{utilizationThreshold: '.5'}", bad_threshold),
        ("{utilizationThreshold: '0,5'}", bad_threshold),
        ("{utilizationThreshold: '0x5'}", bad_threshold),
        ("{utilizationThreshold: 0.4}", &["error wrong-type utilizationThreshold"]),
    ];
    assert_changes(CLUSTER_AUTOSCALER, "spec.scaleDown", cases);
    let cases: Cases<'_> = &[
        ("{maxNodeProvisionTime: 15m, scaleUp: {newPodScaleUpDelay: 10s}}", &[]),
        ("{maxNodeProvisionTime: .5h}", &["error duration-syntax maxNodeProvisionTime"]),
        (
            "{scaleUp: {newPodScaleUpDelay: -1s}}",
            &["error duration-syntax scaleUp.newPodScaleUpDelay"],
        ),
    ];
    assert_changes(CLUSTER_AUTOSCALER, "spec", cases);
}

#[test]
fn lists_have_no_repeats_and_nothing_that_is_ignored() {
    let cases: Cases<'_> = &[
        ("{expanders: [Priority, LeastWaste, Random]}", &[]),
        ("{expanders: [Random, Random]}", &["error duplicate expanders[1]"]),
        ("{expanders: [Random, Priority]}", &["warning no-effect expanders[1]"]),
        ("{expanders: [1, Random]}", &["error wrong-type expanders[0]"]),
        ("{expanders: [least-waste]}", &["error unknown-value expanders[0]"]),
        ("{startupTaints: [a.example/new, b]}", &[]),
        ("{startupTaints: [a, a]}", &["error duplicate startupTaints[1]"]),
        ("{startupTaints: ['a=b:NoSchedule']}", &["warning label-syntax startupTaints[0]"]),
        ("{balancingIgnoredLabels: [zone], balanceSimilarNodeGroups: true}", &[]),
        ("{balancingIgnoredLabels: [zone]}", &["warning no-effect balancingIgnoredLabels"]),
        (
            "{balancingIgnoredLabels: [zone], balanceSimilarNodeGroups: 'true'}",
            &["error wrong-type balanceSimilarNodeGroups"],
        ),
    ];
    assert_changes(CLUSTER_AUTOSCALER, "spec", cases);
}
