//! Tests the defaults and rules of a MachineHealthCheck.

use machine_api_validation::{Context, apply_defaults, validate_update};
use serde_json::{Value, json};
use testkit::fixtures::patched;

use crate::{Cases, assert_findings, object, report, yaml};

fn health_check(changes: Value) -> Value {
    let base = yaml(
        "{apiVersion: machine.openshift.io/v1beta1, kind: MachineHealthCheck, \
          metadata: {name: blue, namespace: machines}, \
          spec: {selector: {matchLabels: {pool: blue}}}}",
    );
    patched(base, changes)
}

fn assert_specs(cases: Cases<'_>) {
    let check = |spec| report(&health_check(json!({"spec": spec})), &Context::default());
    assert_findings(cases, "spec.", check);
}

#[test]
fn defaults_fill_only_what_is_unset() {
    let defaulted = |spec: &str| {
        let mut check = object(&health_check(json!({"spec": yaml(spec)})));
        apply_defaults(&mut check, &Context::default());
        let spec = &json!(check)["spec"];
        json!([spec["maxUnhealthy"], spec["nodeStartupTimeout"]])
    };
    assert_eq!(defaulted("{}"), json!(["100%", "10m"]));
    assert_eq!(defaulted("{maxUnhealthy: 0, nodeStartupTimeout: '0'}"), json!([0, "0"]));
    assert_eq!(defaulted("{maxUnhealthy: [], nodeStartupTimeout: 5}"), json!([[], 5]));
    assert_eq!(defaulted("null"), json!([null, null]));
}

#[test]
fn max_unhealthy_is_a_count_or_a_percentage() {
    let refused: &[&str] = &["error number-syntax maxUnhealthy"];
    assert_specs(&[
        ("{maxUnhealthy: 0}", &[]),
        ("{maxUnhealthy: '300'}", &[]),
        ("{maxUnhealthy: 0%}", &[]),
        ("{maxUnhealthy: 100%}", &[]),
        ("{maxUnhealthy: 101%}", refused),
        ("{maxUnhealthy: 33.3%}", refused),
        ("{maxUnhealthy: '-1'}", refused),
        ("{maxUnhealthy: ''}", refused),
        ("{maxUnhealthy: '99999999999999999999'}", refused),
        ("{maxUnhealthy: 0.4}", &["error wrong-type maxUnhealthy"]),
        ("{maxUnhealthy: -1}", &["warning out-of-range maxUnhealthy"]),
        ("{maxUnhealthy: '${LIMIT}'}", &["warning placeholder maxUnhealthy"]),
    ]);
}

#[test]
fn the_startup_timeout_must_be_one_that_go_reads() {
    let refused: &[&str] = &["error duration-syntax nodeStartupTimeout"];
    assert_specs(&[
        ("{nodeStartupTimeout: '0'}", &[]),
        ("{nodeStartupTimeout: 1h30m}", &[]),
        ("{nodeStartupTimeout: +.5h}", &[]),
        ("{nodeStartupTimeout: -0s}", &[]),
        ("{nodeStartupTimeout: '600'}", refused),
        ("{nodeStartupTimeout: 0abc}", refused),
        ("{nodeStartupTimeout: 1d5m}", refused),
        ("{nodeStartupTimeout: -soon}", refused),
        ("{nodeStartupTimeout: 0}", &["error wrong-type nodeStartupTimeout"]),
        ("{nodeStartupTimeout: -5m}", &["warning remediates-healthy nodeStartupTimeout"]),
        ("{nodeStartupTimeout: <timeout>}", &["warning placeholder nodeStartupTimeout"]),
    ]);
}

#[test]
fn a_condition_must_be_able_to_match_an_unhealthy_node() {
    let cases: Cases<'_> = &[
        ("{}", &[]),
        ("{status: Unknown, timeout: 0s}", &[]),
        ("{type: KernelDeadlock, status: 'True'}", &[]),
        ("{type: DiskPressure, status: 'True'}", &[]),
        ("{type: DiskPressure}", &["warning remediates-healthy status"]),
        ("{status: 'True'}", &["warning remediates-healthy status"]),
        ("{type: null}", &["warning unset type"]),
        ("{status: null}", &["warning unset status"]),
        ("{timeout: null}", &["warning unset timeout"]),
        ("{type: ready}", &["warning unknown-value type"]),
        ("{type: NotReady}", &["warning unknown-value type"]),
        ("{status: 'false'}", &["warning unknown-value status"]),
        ("{status: <status>}", &["warning placeholder status"]),
        ("{status: false}", &["error wrong-type status"]),
        ("{type: ''}", &["error length type"]),
        ("{status: ''}", &["error length status"]),
        ("{timeout: 300}", &["error wrong-type timeout"]),
        ("{timeout: '0'}", &["error duration-syntax timeout"]),
        ("{timeout: -5m}", &["error duration-syntax timeout"]),
        ("{timeout: 9999999h}", &["error duration-syntax timeout"]),
    ];
    assert_findings(cases, "spec.unhealthyConditions[0].", |changes| {
        let condition = patched(yaml("{type: Ready, status: 'False', timeout: 5m}"), changes);
        let check = health_check(json!({"spec": {"unhealthyConditions": [condition]}}));
        report(&check, &Context::default())
    });
    assert_specs(&[
        ("{unhealthyConditions: []}", &["error length unhealthyConditions"]),
        (
            "{unhealthyConditions: [{type: Ready, status: Unknown, timeout: 5m}, \
              {type: Ready, status: 'False', timeout: 5m}, \
              {type: Ready, status: Unknown, timeout: 9m}]}",
            &["warning duplicate unhealthyConditions[2]"],
        ),
    ]);
}

#[test]
fn a_selector_that_is_stored_and_useless_gets_a_warning() {
    assert_specs(&[
        ("null", &["warning empty-selector selector"]),
        ("{selector: {matchLabels: null}}", &["warning empty-selector selector"]),
        ("{selector: [pool]}", &["error wrong-type selector"]),
        (
            "{selector: {matchLabels: {pool: a b}}}",
            &["warning label-syntax selector.matchLabels[pool]"],
        ),
        (
            "{selector: {matchLabels: {pool: <pool>}}}",
            &["warning label-syntax selector.matchLabels[pool]"],
        ),
        (
            "{selector: {matchExpressions: [{key: pool, operator: In}]}}",
            &["warning required selector.matchExpressions[0].values"],
        ),
        (
            "{selector: {matchExpressions: [{key: pool, operator: exists}]}}",
            &["error unknown-value selector.matchExpressions[0].operator"],
        ),
    ]);
}

#[test]
fn external_remediation_must_be_found() {
    let template = "{apiVersion: example.com/v1, kind: RebootTemplate, name: reboot}";
    let cases: Cases<'_> = &[
        ("{}", &[]),
        ("{namespace: machines}", &[]),
        ("{namespace: other}", &["warning no-effect namespace"]),
        ("{apiVersion: null, name: ''}", &["warning unset apiVersion", "warning unset name"]),
    ];
    assert_findings(cases, "spec.remediationTemplate.", |changes| {
        let spec = json!({"remediationTemplate": patched(yaml(template), changes)});
        report(&health_check(json!({"spec": spec})), &Context::default())
    });

    let cases: Cases<'_> = &[
        ("{strategy: external-baremetal}", &[]),
        ("{strategy: reboot}", &["warning unknown-value "]),
        ("{strategy: external-baremetal, template: true}", &["warning no-effect "]),
    ];
    let field = "metadata.annotations[machine.openshift.io/remediation-strategy]";
    assert_findings(cases, field, |case| {
        let annotations = json!({"machine.openshift.io/remediation-strategy": case["strategy"]});
        let mut check = health_check(json!({"metadata": {"annotations": annotations}}));
        if case["template"] == true {
            check["spec"]["remediationTemplate"] = yaml(template);
        }
        report(&check, &Context::default())
    });
}

#[test]
fn a_stored_check_can_change_its_selector_and_keep_its_faults() {
    let old = health_check(json!({"spec": {"nodeStartupTimeout": "0abc"}}));
    let new = patched(old.clone(), yaml("{spec: {selector: {matchLabels: {pool: green}}}}"));
    let report = validate_update(&object(&old), &object(&new), &Context::default());
    assert_eq!((report.errors().count(), report.warnings().count()), (0, 1), "{report}");
}
