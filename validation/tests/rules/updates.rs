use machine_api_types::FeatureSet;
use machine_api_validation::{Context, validate_update};
use serde_json::{Value, json};
use testkit::fixtures::{machine, machine_set, patched};

use crate::{Cases, assert_findings, object, yaml};

/// Each case is a patch to the stored object, which is `base` with the patch `stored`.
fn check(base: Value, stored: &str, cases: Cases<'_>) {
    let context = Context::default().with_feature_gates(FeatureSet::TechPreviewNoUpgrade);
    let old = patched(base, yaml(stored));
    assert_findings(cases, "spec.providerSpec.value.", |changes| {
        validate_update(&object(&old), &object(&patched(old.clone(), changes)), &context)
    });
}

#[test]
fn a_selector_cannot_change() {
    let cases: Cases<'_> = &[
        ("{spec: {replicas: 9, selector: {matchExpressions: []}}}", &[]),
        (
            "{spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}}}}",
            &["error immutable spec.selector"],
        ),
    ];
    check(machine_set(&machine(json!({}))), "{}", cases);
}

#[test]
fn hooks_can_only_be_removed_once_deletion_has_begun() {
    const STORED: &str = "spec: {lifecycleHooks: {preDrain: [{name: abc, owner: ops}]}}";
    const CHANGE: &str = "{spec: {lifecycleHooks: {preDrain: [{name: abc, owner: dev}]}}}";
    const ADD: &str = "{spec: {lifecycleHooks: {preTerminate: [{name: abc, owner: ops}]}}}";
    check(machine(json!({})), &format!("{{{STORED}}}"), &[(CHANGE, &[]), (ADD, &[])]);
    let cases: Cases<'_> = &[
        ("{spec: {lifecycleHooks: null}}", &[]),
        (CHANGE, &["error hook-during-deletion spec.lifecycleHooks.preDrain"]),
        (ADD, &["error hook-during-deletion spec.lifecycleHooks.preTerminate"]),
    ];
    let deleting = format!("{{metadata: {{deletionTimestamp: '2026-01-01T00:00:00Z'}}, {STORED}}}");
    check(machine(json!({})), &deleting, cases);
}

#[test]
fn an_old_fault_is_a_warning_until_its_field_is_touched() {
    const OLD: &str = "warning unknown-value marketType";
    let broken = machine(
        json!({"marketType": "spot", "placementGroupName": "a", "placementGroupPartition": 1}),
    );
    let cases: Cases<'_> = &[
        ("{metadata: {finalizers: null}}", &[OLD]),
        (
            "{spec: {providerSpec: {value: {marketType: SPOT}}}}",
            &["error unknown-value marketType"],
        ),
        // The partition did not change, but the fault is new.
        (
            "{spec: {providerSpec: {value: {placementGroupName: null}}}}",
            &[OLD, "error partition-without-group placementGroupPartition"],
        ),
    ];
    check(broken, "{metadata: {finalizers: [a]}}", cases);
}

#[test]
fn a_hand_over_passes_through_migrating() {
    const AUTHORITY: &[&str] = &["error hand-over status.authoritativeAPI"];
    const GENERATION: &[&str] = &["error hand-over status.synchronizedGeneration"];
    for base in [machine(json!({})), machine_set(&machine(json!({})))] {
        let cases: Cases<'_> = &[
            ("{status: {authoritativeAPI: Migrating, synchronizedGeneration: 6}}", &[]),
            ("{status: null}", &[]),
            ("{status: {authoritativeAPI: ClusterAPI}}", AUTHORITY),
            ("{status: {authoritativeAPI: null}}", AUTHORITY),
            ("{status: {synchronizedGeneration: 4}}", GENERATION),
        ];
        check(
            base.clone(),
            "{status: {authoritativeAPI: MachineAPI, synchronizedGeneration: 5}}",
            cases,
        );
        let cases: Cases<'_> = &[
            ("{status: {authoritativeAPI: ClusterAPI, synchronizedGeneration: 1}}", &[]),
            ("{status: {synchronizedGeneration: 1}}", GENERATION),
        ];
        check(base, "{status: {authoritativeAPI: Migrating, synchronizedGeneration: 5}}", cases);
    }
}
