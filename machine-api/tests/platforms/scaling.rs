//! Checks the health check and the two autoscalers against published and damaged manifests.

use std::fs;

use machine_api::prelude::*;
use machine_api::validation::check;
use proptest::prelude::*;
use serde_json::{Value, json};
use testkit::strategies::{damaged, seeded};

use crate::manifests::assert_manifests;

#[test]
#[ignore = "needs ../shared"]
fn corpus_manifests_come_back_unchanged_and_are_valid() {
    assert_manifests("machinehealthcheck", &[]);
    assert_manifests("autoscaling", &[]);
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_health_check_without_conditions_is_refused() {
    let file = fs::read(testkit::shared("findings/cases/mhc-no-conditions.yaml")).unwrap();
    let object = Object::from_json(&manifest::from_slice(&file).unwrap()).unwrap();
    let report = check(object, &Context::default());
    let fields: Vec<_> = report.errors().map(|error| error.field().to_string()).collect();
    assert_eq!(fields, ["spec.unhealthyConditions"]);
}

const OBJECTS: [&str; 3] = [
    "
    apiVersion: machine.openshift.io/v1beta1
    kind: MachineHealthCheck
    metadata: {name: blue, annotations: {machine.openshift.io/remediation-strategy: reboot}}
    spec:
      selector: {matchLabels: {pool: blue}, matchExpressions: [{key: a, operator: Exists}]}
      unhealthyConditions: [{type: Ready, status: Unknown, timeout: 5m}]
      maxUnhealthy: 40%
      nodeStartupTimeout: 1h
      remediationTemplate: {apiVersion: example.com/v1, kind: RebootTemplate, name: reboot}
    status: {expectedMachines: 3, currentHealthy: 2, remediationsAllowed: 0}
    ",
    "
    apiVersion: autoscaling.openshift.io/v1beta1
    kind: MachineAutoscaler
    metadata: {name: blue, namespace: openshift-machine-api}
    spec: {minReplicas: 1, maxReplicas: 4, scaleTargetRef: {kind: MachineSet, name: blue}}
    status: {lastTargetRef: {kind: MachineSet, name: blue}}
    ",
    "
    apiVersion: autoscaling.openshift.io/v1
    kind: ClusterAutoscaler
    metadata: {name: default}
    spec:
      resourceLimits: {cores: {min: 8, max: 64}, gpus: [{type: t4, min: 0, max: 2}]}
      scaleDown: {enabled: true, unneededTime: 5m, utilizationThreshold: '0.4'}
      scaleUp: {newPodScaleUpDelay: 10s}
      expanders: [Priority, Random]
      startupTaints: [example.com/new]
    status: {}
    ",
];

/// Generates the three kinds, with damage to anything but their `apiVersion` and `kind`.
fn objects() -> impl Strategy<Value = Value> {
    proptest::sample::select(&OBJECTS[..]).prop_flat_map(|yaml| {
        let whole: Value = manifest::from_str(yaml).unwrap();
        damaged(whole.clone(), 8).prop_map(move |mut object| {
            object["apiVersion"] = whole["apiVersion"].clone();
            object["kind"] = whole["kind"].clone();
            object
        })
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_damaged_object_survives_and_is_defaulted_once(input in objects()) {
        let mut object = Object::from_json(&input).unwrap();
        prop_assert_eq!(&json!(object), &input);

        let context = Context::default();
        for finding in &check(object.clone(), &context) {
            prop_assert!(!finding.to_string().contains(char::is_control), "{finding:?}");
        }
        prop_assert!(!validate_update(&object, &object, &context).has_errors());

        apply_defaults(&mut object, &context);
        let once = json!(object);
        apply_defaults(&mut object, &context);
        prop_assert_eq!(json!(object), once);
    }
}
