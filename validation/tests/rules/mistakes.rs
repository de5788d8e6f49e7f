//! Mistakes that an API server takes, and that show only when no machine comes.

use machine_api_validation::Context;
use serde_json::{Value, json};
use testkit::fixtures::{machine, machine_set, patched};

use crate::{Cases, assert_findings, openstack, report};

fn on_set(cases: Cases<'_>) {
    assert_findings(cases, "spec.template.", |changes| {
        report(&patched(machine_set(&machine(json!({}))), changes), &Context::default())
    });
}

#[test]
fn a_set_needs_a_selector_and_a_name_that_an_api_server_takes() {
    on_set(&[
        ("{spec: {selector: {matchLabels: null}}}", &["error empty-selector spec.selector"]),
        ("{metadata: {name: demo-Worker-a}}", &["error name-syntax metadata.name"]),
        ("{metadata: {name: demo_worker}}", &["error name-syntax metadata.name"]),
        ("{metadata: {name: demo-GPU}}", &["error name-syntax metadata.name"]),
        ("{metadata: {name: INFRA_ID-worker}}", &["warning name-syntax metadata.name"]),
        ("{metadata: {name: '{{ id }}-worker'}}", &["warning name-syntax metadata.name"]),
    ]);
    assert_findings(&[("Workers", &["error name-syntax metadata.name"])], "", |name| {
        let template = openstack::template("v1beta2", json!({}));
        report(&patched(template, json!({"metadata": {"name": name}})), &Context::default())
    });
}

#[test]
fn what_is_meant_for_the_node_must_be_able_to_reach_it() {
    let role = "metadata: {labels: {node-role.kubernetes.io/infra: ''}}";
    on_set(&[
        (
            &format!("{{spec: {{template: {{{role}}}}}}}"),
            &["warning node-role metadata.labels[node-role.kubernetes.io/infra]"],
        ),
        (&format!("{{spec: {{template: {{{role}, spec: {{{role}}}}}}}}}"), &[]),
        (
            "{spec: {template: {spec: {taints: [{key: a, value: b c, effect: noschedule}]}}}}",
            &[
                "warning label-syntax spec.taints[0].value",
                "warning unknown-value spec.taints[0].effect",
            ],
        ),
    ]);
}

#[test]
fn a_zone_beside_a_subnets_id_is_only_doubtful() {
    let cases: Cases<'_> = &[
        ("{}", &["warning zone-outside-region availabilityZone"]),
        (
            "{id: null, filters: [{name: 'tag:Name', values: [a]}]}",
            &["error zone-outside-region availabilityZone"],
        ),
    ];
    assert_findings(cases, "spec.providerSpec.value.placement.", |subnet| {
        let changes = json!({"subnet": subnet, "placement": {"availabilityZone": "use2-az1"}});
        report(&machine(changes), &Context::default())
    });
}

#[test]
fn throughput_on_gp3a_is_only_doubtful() {
    let cases: Cases<'_> = &[("gp3a", &["warning throughput-without-gp3 throughputMib"])];
    assert_findings(cases, "spec.providerSpec.value.blockDevices[0].ebs.", |volume_type| {
        let volume = json!({"ebs": {"volumeType": volume_type, "throughputMib": 250}});
        report(&machine(json!({"blockDevices": [volume]})), &Context::default())
    });
}

fn advice_for(changes: Value) -> String {
    let found = report(&patched(machine_set(&machine(json!({}))), changes), &Context::default());
    assert_eq!(found.iter().count(), 1, "{found}");
    found.to_string().split_once("no effect; ").unwrap().1.to_owned()
}

#[test]
fn a_key_at_the_wrong_depth_is_told_where_it_belongs() {
    let in_template = |changes| json!({"spec": {"template": changes}});
    let in_provider_spec = |value| in_template(json!({"spec": {"providerSpec": {"value": value}}}));
    let cases = [
        (in_provider_spec(json!({"taints": []})), "it belongs under `spec.template.spec`"),
        (json!({"spec": {"taints": []}}), "it belongs under `spec.template.spec`"),
        (in_template(json!({"replicas": 1})), "it belongs under `spec`"),
        (
            in_provider_spec(json!({"volumeSize": 120})),
            "it belongs under `spec.template.spec.providerSpec.value.blockDevices[].ebs`",
        ),
        (
            in_provider_spec(json!({"subnet": {"availabilityZone": "us-east-2a"}})),
            "it belongs under `spec.template.spec.providerSpec.value.placement`",
        ),
        (in_provider_spec(json!({"labels": {}})), "it belongs under `spec.template.spec.metadata`"),
        (
            json!({"spec": {"labels": {}}}),
            "it belongs under `metadata` or under `spec.template.metadata`",
        ),
        (in_template(json!({"colour": "red"})), "check its indentation, or remove it"),
    ];
    for (changes, expected) in cases {
        assert_eq!(advice_for(changes), expected);
    }

    let mut exported = machine_set(&machine(json!({})));
    exported["spec"]["template"]["metadata"]["creationTimestamp"] = Value::Null;
    let found = report(&exported, &Context::default()).to_string();
    assert!(found.ends_with("tools that export an object write it, and it can be removed"));
}

#[test]
fn on_openstack_an_id_is_no_name_and_a_controller_needs_its_secret() {
    let check = |version, prefix, cases| {
        assert_findings(cases, prefix, |changes| {
            report(&openstack::machine(version, changes), &Context::default())
        });
    };
    check(
        "v1beta1",
        "spec.",
        &[
            ("{flavor: ID}", &["warning id-as-name flavor"]),
            ("{image: {filter: {name: ID}}}", &["warning id-as-name image.filter.name"]),
        ],
    );
    check(
        "openshift",
        "spec.providerSpec.value.",
        &[
            ("{securityGroups: [{name: ID}]}", &["warning id-as-name securityGroups[0].name"]),
            ("{serverGroupName: ID}", &["warning id-as-name serverGroupName"]),
            ("{cloudsSecret: null}", &["warning unset cloudsSecret"]),
        ],
    );
}

#[test]
fn an_address_that_only_one_machine_can_have_is_doubtful_in_a_set_or_template() {
    let port =
        json!({"networkID": "ID", "fixedIPs": [{"subnetID": "ID", "ipAddress": "10.0.0.4"}]});
    let changes = json!({"floatingIP": "192.0.2.9", "ports": [port]});
    let set = machine_set(&openstack::machine("openshift", changes));
    let shared = [
        "warning shared-address floatingIP",
        "warning shared-address ports[0].fixedIPs[0].ipAddress",
    ];
    assert_findings(&[("1", &[]), ("3", &shared)], "spec.template.spec.providerSpec.value.", |n| {
        report(&patched(set.clone(), json!({"spec": {"replicas": n}})), &Context::default())
    });

    let cases: Cases<'_> = &[(
        "{ports: [{macAddress: 'fa:16:3e:00:00:01'}]}",
        &["warning shared-address ports[0].macAddress"],
    )];
    assert_findings(cases, "spec.template.spec.", |changes| {
        report(&openstack::template("v1beta2", changes), &Context::default())
    });
}

#[test]
fn a_spec_that_would_multiply_is_refused() {
    let long = "t".repeat(200_000);
    let subnets = vec![json!({}); 20_000];
    let cases = [
        ("openshift", json!({"networks": [{"portTags": [long], "subnets": subnets}]}), "networks"),
        (
            "v1alpha6",
            json!({"networks": [{"filter": {"name": long}, "subnets": subnets}]}),
            "networks",
        ),
        (
            "v1beta2",
            json!({"securityGroups": [{"filter": {"name": long}}], "ports": subnets}),
            "ports",
        ),
    ];
    for (version, changes, field) in cases {
        let found = report(&openstack::machine(version, changes), &Context::default());
        let errors: Vec<_> = found.errors().collect();
        assert_eq!((errors.len(), errors[0].code()), (1, "too-large"), "{version}");
        assert!(errors[0].field().to_string().ends_with(field));
    }
}

#[test]
fn a_login_that_a_shell_would_change_is_doubtful_and_not_shown() {
    let cases: Cases<'_> = &[
        ("{password: 'Pa55-w0rd_+=@.'}", &[]),
        ("{password: 'hunter$2'}", &["warning bmc-shell password"]),
        ("{username: 'hunter two'}", &["warning bmc-shell username"]),
    ];
    assert_findings(cases, "controlPlane.fencing.credentials[0].", |changes| {
        let config = testkit::two_node::install_config(changes, json!({}));
        let config: machine_api_types::install::InstallConfig =
            serde_json::from_value(config).unwrap();
        let found = machine_api_validation::check(config, &Context::default());
        assert!(!found.to_string().contains("hunter"));
        found
    });
}
