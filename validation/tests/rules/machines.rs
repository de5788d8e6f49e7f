use machine_api_types::{FeatureSet, Platform};
use machine_api_validation::{Context, apply_defaults};
use serde_json::json;
use testkit::fixtures::{CLUSTER, machine, machine_set, patched};

use crate::{Cases, assert_findings, object, report};

fn check_machine(context: &Context, cases: Cases<'_>) {
    assert_findings(cases, "", |changes| report(&patched(machine(json!({})), changes), context));
}

fn check_set(cases: Cases<'_>) {
    let set = machine_set(&machine(json!({})));
    assert_findings(cases, "spec.", |spec| {
        report(&patched(set.clone(), json!({"spec": spec})), &Context::default())
    });
}

#[test]
fn metadata() {
    let huge = format!("{{metadata: {{annotations: {{a: {}}}}}}}", "x".repeat(256 << 10));
    check_machine(
        &Context::default().with_cluster_id(CLUSTER),
        &[
            ("{metadata: {name: null}}", &["error required metadata.name"]),
            ("{metadata: {name: null, generateName: a-}}", &[]),
            ("{metadata: {name: Efa_0}}", &["warning name-syntax metadata.name"]),
            ("{metadata: {name: 7}}", &["error wrong-type metadata.name"]),
            ("{metadata: {namespace: a.b}}", &["error namespace-syntax metadata.namespace"]),
            ("{metadata: {lables: {}}}", &["warning unknown-field metadata.lables"]),
            ("{metadata: {labels: []}}", &["error wrong-type metadata.labels"]),
            ("{metadata: {labels: {gpu: true}}}", &["error wrong-type metadata.labels[gpu]"]),
            (
                "{metadata: {labels: {a/b/c: d, e: -f}}}",
                &[
                    "error label-syntax metadata.labels[a/b/c]",
                    "error label-syntax metadata.labels[e]",
                ],
            ),
            ("{metadata: {annotations: {Example.com/A: any text}}}", &[]),
            (&huge, &["error length metadata.annotations"]),
            (
                "{metadata: {creationTimestamp: today}}",
                &["error wrong-type metadata.creationTimestamp"],
            ),
            (
                "{metadata: {labels: {machine.openshift.io/cluster-api-cluster: other}}}",
                &["warning cluster-label \
                     metadata.labels[machine.openshift.io/cluster-api-cluster]"],
            ),
            (
                "{spec: {metadata: {labels: {a: b c}}}}",
                &["warning label-syntax spec.metadata.labels[a]"],
            ),
        ],
    );
}

#[test]
fn spec_and_status() {
    check_machine(
        &Context::default(),
        &[
            (
                "{spec: {taints: [{key: a b, effect: NoSchedule}]}}",
                &["warning label-syntax spec.taints[0].key"],
            ),
            ("{spec: null}", &["error required spec.providerSpec.value"]),
            (
                "{spec: {providerSpec: {value: text}}}",
                &["error wrong-type spec.providerSpec.value"],
            ),
            (
                "{spec: {taints: [{key: a, effect: noSchedule}]}}",
                &["warning unknown-value spec.taints[0].effect"],
            ),
            ("{spec: {lifecycleHooks: {preDrain: [{name: a.io/Save, owner: ops}]}}}", &[]),
            (
                "{spec: {lifecycleHooks: {preDrain: [{name: ab}]}}}",
                &[
                    "error length spec.lifecycleHooks.preDrain[0].name",
                    "error required spec.lifecycleHooks.preDrain[0].owner",
                ],
            ),
            (
                "{spec: {lifecycleHooks: {preDrain: [{name: a b c, owner: ops}]}}}",
                &["error hook-name spec.lifecycleHooks.preDrain[0].name"],
            ),
            (
                "{spec: {lifecycleHooks: {preTerminate: [{name: abc, owner: ops}, {name: abc, \
                 owner: dev}]}}}",
                &["error duplicate spec.lifecycleHooks.preTerminate[1].name"],
            ),
            ("{status: {phase: Hibernating, providerStatus: {anything: 1}}}", &[]),
            ("{status: {addresses: 5}}", &["warning wrong-type status.addresses"]),
        ],
    );
}

#[test]
fn a_spec_goes_unchecked_only_when_it_is_another_platforms() {
    const KIND: &[&str] = &["warning provider-kind spec.providerSpec.value.kind"];
    let with_kind =
        |kind| format!("{{spec: {{providerSpec: {{value: {{kind: {kind}, ami: 5}}}}}}}}");
    check_machine(
        &Context::default(),
        &[
            (&with_kind("KubevirtMachineProviderSpec"), &[]),
            (&with_kind("AwsMachineProviderSpec"), KIND),
            (&with_kind("null"), KIND),
        ],
    );
    check_machine(
        &Context::default().with_platform(Platform::KubeVirt),
        &[(&with_kind("AWSMachineProviderConfig"), KIND), (&with_kind("null"), &[])],
    );
}

#[test]
fn a_gated_field_is_checked_only_where_it_exists() {
    let field = "{spec: {authoritativeAPI: Neither}}";
    check_machine(
        &Context::default(),
        &[(field, &["warning feature-gate-off spec.authoritativeAPI"])],
    );
    let preview = Context::default().with_feature_gates(FeatureSet::TechPreviewNoUpgrade);
    check_machine(&preview, &[(field, &["error unknown-value spec.authoritativeAPI"])]);
}

#[test]
fn machine_sets() {
    const MISMATCH: &[&str] = &["error selector-mismatch template.metadata.labels"];
    let expression = |text| format!("{{selector: {{matchExpressions: [{text}]}}}}");
    check_set(&[
        ("{replicas: 0}", &[]),
        ("{replicas: -1}", &["error out-of-range replicas"]),
        ("{replicas: '${COUNT}'}", &["error wrong-type replicas"]),
        ("{deletePolicy: oldest}", &["error unknown-value deletePolicy"]),
        ("{selector: null}", &["error empty-selector selector"]),
        ("{selector: {matchLabels: {pool: gpu}}}", MISMATCH),
        ("{selector: {matchLabels: {pool: 1}}}", &["error wrong-type selector.matchLabels[pool]"]),
        ("{template: {metadata: null}}", MISMATCH),
        (
            &expression(
                "{key: pool, operator: In, values: [efa]}, {key: a, operator: NotIn, values: [b]}",
            ),
            &[],
        ),
        (&expression("{key: pool, operator: NotIn, values: [efa]}"), MISMATCH),
        (&expression("{key: a, operator: Exists}"), MISMATCH),
        (&expression("{key: pool, operator: DoesNotExist}"), MISMATCH),
        (
            &expression("{key: pool, operator: In}"),
            &["error required selector.matchExpressions[0].values"],
        ),
        (
            &expression("{key: pool, operator: Exists, values: [a]}"),
            &["error conflict selector.matchExpressions[0].values"],
        ),
        (
            &expression("{key: pool, operator: Equals}"),
            &["error unknown-value selector.matchExpressions[0].operator"],
        ),
        (
            "{template: {spec: {providerSpec: {value: {ami: null}}}}}",
            &["error required template.spec.providerSpec.value.ami"],
        ),
    ]);
}

#[test]
fn defaults_outside_the_provider_spec() {
    let context =
        Context::default().with_cluster_id("new").with_feature_gates(FeatureSet::CustomNoUpgrade);
    let defaulted = |value| {
        let mut object = object(&value);
        apply_defaults(&mut object, &context);
        json!(object)
    };
    let with_labels = |labels| patched(machine(json!({})), json!({"metadata": {"labels": labels}}));
    let label = "machine.openshift.io/cluster-api-cluster";
    assert_eq!(defaulted(with_labels(json!(null)))["metadata"]["labels"][label], "new");
    assert_eq!(defaulted(with_labels(json!({})))["metadata"]["labels"][label], CLUSTER);
    assert_eq!(defaulted(with_labels(json!([1])))["metadata"]["labels"], json!([1]));

    let set =
        defaulted(patched(machine_set(&machine(json!({}))), json!({"spec": {"replicas": null}})));
    assert_eq!(set["spec"]["replicas"], 1);
    assert_eq!(set["spec"]["authoritativeAPI"], "MachineAPI");
}
