//! Tests the rules of a bare-metal provider spec.

use machine_api_types::Platform;
use machine_api_validation::Context;
use serde_json::json;

use crate::{assert_findings, machine_with, report};

const PREFIX: &str = "spec.providerSpec.value.";
const SPEC: &str = "{apiVersion: baremetal.cluster.k8s.io/v1alpha1,
    kind: BareMetalMachineProviderSpec,
    customDeploy: {method: install_coreos}, image: {url: '', checksum: ''},
    userData: {name: worker-user-data-managed}}";

#[test]
fn the_spec_says_what_to_install_and_has_no_unknown_key() {
    let cases: &[(&str, &[&str])] = &[
        ("{}", &[]),
        ("{customDeploy: null, image: {url: 'http://a/b', checksum: c0ffee}}", &[]),
        ("{customDeploy: null}", &["error required image"]),
        ("{customDeploy: null, image: {url: 'http://a/b'}}", &["error required image.checksum"]),
        ("{customDeploy: null, image: {checksum: c0ffee}}", &["error required image.url"]),
        ("{userData: null}", &["warning unset userData"]),
        ("{hostselector: {}}", &["warning key-case hostselector"]),
        ("{hostSelectors: {}}", &["error unknown-field hostSelectors"]),
        ("{image: {format: qcow2}}", &["error unknown-field image.format"]),
        ("{apiVersion: metal3.io/v1alpha1}", &["warning provider-kind apiVersion"]),
    ];
    assert_findings(cases, PREFIX, |changes| {
        report(&machine_with(SPEC, changes), &Context::default())
    });
}

#[test]
fn a_requirement_has_the_values_that_its_operator_needs() {
    let cases: &[(&str, &[&str])] = &[
        ("{key: rack, operator: In, values: [a, b]}", &[]),
        ("{key: rack, operator: '!'}", &[]),
        ("{key: cores, operator: gt, values: ['8']}", &[]),
        ("{key: rack, operator: DoesNotExist}", &["error unknown-value operator"]),
        ("{key: rack, operator: notin}", &["error host-selector values"]),
        ("{key: rack, operator: '=', values: [a, b]}", &["error host-selector values"]),
        ("{key: rack, operator: exists, values: [a]}", &["error host-selector values"]),
        ("{key: cores, operator: lt, values: [many]}", &["error host-selector values"]),
        ("{key: a b, operator: exists}", &["error host-selector key"]),
        ("{key: rack, operator: in, values: [a b]}", &["error host-selector values[0]"]),
    ];
    assert_findings(cases, &format!("{PREFIX}hostSelector.matchExpressions[0]."), |requirement| {
        let changes = json!({"hostSelector": {"matchExpressions": [requirement]}});
        report(&machine_with(SPEC, changes), &Context::default())
    });
}

#[test]
fn a_bare_metal_cluster_leaves_a_spec_of_another_kind_alone() {
    let cases: &[(&str, &[&str])] = &[
        ("{kind: RackConfig, rack: r1}", &[]),
        ("{userData: {name: a}}", &["warning provider-kind kind", "error required image"]),
    ];
    let cluster = Context::default().with_platform(Platform::BareMetal);
    assert_findings(cases, PREFIX, |spec| report(&machine_with("{}", spec), &cluster));
}
