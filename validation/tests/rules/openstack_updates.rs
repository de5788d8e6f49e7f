//! What may change in OpenStack machines, templates and server groups.

use machine_api_validation::{Context, validate_update};
use serde_json::{Value, json};
use testkit::fixtures::patched;

use crate::openstack::{kind, machine, template};
use crate::{Cases, assert_findings, object, yaml};

/// Each case is merged into `stored`.
fn check(make: impl Fn(Value) -> Value, stored: &str, prefix: &str, cases: Cases<'_>) {
    let old = object(&make(yaml(stored)));
    assert_findings(cases, prefix, |changes| {
        validate_update(&old, &object(&make(patched(yaml(stored), changes))), &Context::default())
    });
}

const BETA_SPEC: &str =
    "{identityRef: {name: s, cloudName: c, region: r}, ports: [{nameSuffix: a}]}";
const NEW_PAIRS: &str = "{ports: [{nameSuffix: a, allowedAddressPairs: [{ipAddress: 192.0.2.1}]}]}";

#[test]
fn a_beta_machine_changes_only_its_id_credentials_and_address_pairs() {
    for version in ["v1beta1", "v1beta2"] {
        check(
            |spec| machine(version, spec),
            BETA_SPEC,
            "spec.",
            &[
                ("{providerID: p, identityRef: {name: t, cloudName: d}}", &[]),
                ("{identityRef: null}", &[]),
                (NEW_PAIRS, &[]),
                ("{trunk: false, tags: [], sshKeyName: ''}", &[]),
                ("{identityRef: {region: null}}", &["error immutable identityRef.region"]),
                (
                    "{ports: [{nameSuffix: a, trunk: false}], tags: [a, b]}",
                    &["error immutable ports[0].trunk", "error immutable tags[0]"],
                ),
                ("{ports: [{nameSuffix: a}, {}]}", &["error immutable ports[1]"]),
                ("{serverGroupRef: {name: g}}", &["error immutable serverGroupRef.name"]),
            ],
        );
        check(
            |spec| template(version, spec),
            BETA_SPEC,
            "spec.template.spec.",
            &[
                (NEW_PAIRS, &[]),
                ("{identityRef: {name: t}}", &["error immutable identityRef.name"]),
            ],
        );
    }
}

#[test]
fn an_alpha_machine_gets_each_id_once() {
    for version in ["v1alpha6", "v1alpha7"] {
        check(
            |spec| machine(version, spec),
            "{instanceID: i, serverMetadata: {a: b}}",
            "spec.",
            &[
                ("{providerID: p}", &[]),
                ("{instanceID: j}", &["error immutable instanceID"]),
                (
                    "{cloudName: c, serverMetadata: {a: c}}",
                    &["error immutable cloudName", "error immutable serverMetadata"],
                ),
            ],
        );
    }
}

#[test]
fn a_group_changes_only_its_credentials() {
    let stored = "{policy: anti-affinity, identityRef: {name: s, cloudName: c}}";
    check(
        |spec| kind("v1beta2", "OpenStackServerGroup", spec),
        stored,
        "spec.",
        &[
            ("{identityRef: {name: t}}", &[]),
            ("{policy: affinity}", &["error immutable policy"]),
            (
                "{rules: {maxServerPerHost: 2}, identityRef: {region: r}}",
                &["error immutable identityRef.region", "error immutable rules.maxServerPerHost"],
            ),
        ],
    );
}

#[test]
fn a_topology_dry_run_may_change_a_template() {
    let old = object(&template("v1beta2", json!({})));
    let marked = json!({"metadata": {"annotations": {"topology.cluster.x-k8s.io/dry-run": ""}}});
    for (metadata, dry_run, is_refused) in
        [(&marked, true, false), (&marked, false, true), (&json!({}), true, true)]
    {
        let new = object(&patched(template("v1beta2", json!({"trunk": true})), metadata.clone()));
        let report = validate_update(&old, &new, &Context::default().with_dry_run(dry_run));
        assert_eq!(report.has_errors(), is_refused, "{report}");
    }
}

#[test]
fn an_object_stored_in_another_version_is_converted_first() {
    let old = object(&machine("v1alpha6", yaml("{networks: [{uuid: ID}]}")));
    let cases: Cases =
        &[("{ports: [{network: {id: ID}}]}", &[]), ("{}", &["error immutable ports[0]"])];
    assert_findings(cases, "spec.", |spec| {
        validate_update(&old, &object(&machine("v1beta2", spec)), &Context::default())
    });
}
