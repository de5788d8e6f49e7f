use machine_api_validation::Context;
use serde_json::{Value, json};
use testkit::fixtures::{ibm_install_config, machine, machine_set, patched};

use crate::{Cases, assert_findings, report};

fn ibm_machine(changes: Value) -> Value {
    let spec = json!({
        "apiVersion": "ibmcloudproviderconfig.openshift.io/v1beta1",
        "kind": "IBMCloudMachineProviderSpec",
        "vpc": "mill",
        "image": "rhcos",
        "profile": "bx2-4x16",
        "region": "eu-de",
        "zone": "eu-de-1",
        "resourceGroup": "Any Name",
        "primaryNetworkInterface": {"subnet": "a", "securityGroups": ["b"]},
        "userDataSecret": {"name": "c"}, "credentialsSecret": {"name": "d"},
    });
    let mut machine = machine(json!({}));
    machine["spec"]["providerSpec"]["value"] = patched(spec, changes);
    machine
}

#[test]
fn a_provider_spec_names_what_can_exist() {
    let cases: Cases<'_> = &[
        ("{bootVolume: {encryptionKey: '', sizeGiB: 0}, dedicatedHost: '', tags: []}", &[]),
        ("{vpc: null, zone: ''}", &["error required vpc", "error required zone"]),
        ("{kind: null}", &["warning provider-kind kind"]),
        ("{vpc: My_VPC}", &["error resource-name vpc"]),
        ("{vpc: <infrastructure_id>-vpc}", &["warning placeholder vpc"]),
        ("{image: r010-5f0c9e1a-7b3d-4c2e-9a6f-1d8b4e7c3a20}", &["warning resource-name image"]),
        ("{zone: eu-gb-1}", &["error zone-outside-region zone"]),
        ("{zone: eu-de}", &["error zone-outside-region zone"]),
        ("{region: eu-de/x}", &["error region region"]),
        ("{region: eu-gb, zone: eu-gb-1}", &["warning region region"]),
        (
            "{primaryNetworkInterface: {securityGroups: []}, userDataSecret: null}",
            &[
                "warning unset primaryNetworkInterface.securityGroups",
                "warning unset userDataSecret",
            ],
        ),
        ("{bootVolume: {sizeGiB: 250}}", &[]),
        ("{bootVolume: {sizeGiB: 9}}", &["error out-of-range bootVolume.sizeGiB"]),
        (
            "{bootVolume: {sizeGiB: 251, profile: custom, iops: 1000}}",
            &["error out-of-range bootVolume.sizeGiB"],
        ),
        ("{bootVolume: {sizeGiB: 32000, profile: sdp, iops: 3000, bandwidth: 1000}}", &[]),
        ("{bootVolume: {sizeGiB: 500, profile: spd}}", &["error unknown-value bootVolume.profile"]),
        ("{bootVolume: {iops: 3000}}", &["warning no-effect bootVolume.iops"]),
        ("{bootVolume: {encryptionKey: my-key}}", &["error malformed-id bootVolume.encryptionKey"]),
    ];
    let context = Context::default().with_region("eu-de");
    assert_findings(cases, "spec.providerSpec.value.", |changes| {
        report(&ibm_machine(changes), &context)
    });
}

#[test]
fn a_machines_name_can_name_an_instance() {
    const REFUSED: &[&str] = &["error resource-name metadata.name"];
    let (long, machine) = ("a".repeat(64), ibm_machine(json!({})));
    for (object, when_long) in [(machine_set(&machine), &[][..]), (machine, REFUSED)] {
        assert_findings(&[("a.b", REFUSED), (&long, when_long)], "", |name| {
            report(
                &patched(object.clone(), json!({"metadata": {"name": name}})),
                &Context::default(),
            )
        });
    }
}

fn install_report(changes: Value) -> machine_api_validation::Report {
    report(
        &patched(ibm_install_config(changes), json!({"kind": "InstallConfig"})),
        &Context::default(),
    )
}

#[test]
fn an_existing_vpc_comes_with_subnets_for_every_zone() {
    let cases: Cases<'_> = &[
        (
            "{vpcName: a, networkResourceGroupName: b, controlPlaneSubnets: [a, b, c], \
             computeSubnets: [a, b, c]}",
            &[],
        ),
        (
            "{vpcName: a, controlPlaneSubnets: [a, b]}",
            &[
                "error subnet-zones controlPlaneSubnets",
                "error required computeSubnets",
                "error required networkResourceGroupName",
            ],
        ),
        (
            "{computeSubnets: [a], defaultMachinePlatform: {zones: [eu-de-2]}}",
            &["error required vpcName"],
        ),
        ("{region: null}", &["error required region"]),
        (
            "{serviceEndpoints: [{name: IAM, url: iam.example.com}, {name: VPC, \
             url: 'https://a/v1/'}]}",
            &[],
        ),
        (
            "{serviceEndpoints: [{name: IAM, url: 'http://a'}, {name: IAM, url: 'a/v1?b'}]}",
            &[
                "error duplicate serviceEndpoints[1].name",
                "error endpoint serviceEndpoints[0].url",
                "error endpoint serviceEndpoints[1].url",
            ],
        ),
    ];
    assert_findings(cases, "platform.ibmcloud.", |platform| {
        install_report(json!({"platform": {"ibmcloud": platform}}))
    });
    let cases: Cases<'_> = &[
        ("{credentialsMode: Manual, publish: Internal}", &[]),
        (
            "{credentialsMode: Mint, publish: Mixed}",
            &["error unknown-value credentialsMode", "error unknown-value publish"],
        ),
    ];
    assert_findings(cases, "", install_report);
}

#[test]
fn a_pool_has_a_fitting_host_for_each_of_its_zones() {
    let cases: Cases<'_> = &[
        ("{type: bx2-4x16, zones: [eu-de-1], dedicatedHosts: [{profile: bx2-host-152x608}]}", &[]),
        (
            "{zones: [eu-de-1, eu-de-1, us-south-1]}",
            &["error duplicate zones[1]", "error zone-outside-region zones[2]"],
        ),
        (
            "{dedicatedHosts: [{}]}",
            &[
                "error conflict dedicatedHosts",
                "error required type",
                "error required dedicatedHosts[0]",
            ],
        ),
        (
            "{type: cx2-8x16, zones: [eu-de-1], dedicatedHosts: [{profile: bx2-host-152x608}]}",
            &["error conflict dedicatedHosts[0].profile"],
        ),
    ];
    assert_findings(cases, "compute[0].platform.ibmcloud.", |pool| {
        install_report(json!({"compute": [{"name": "worker", "platform": {"ibmcloud": pool}}]}))
    });
}

#[test]
fn a_pool_is_checked_with_what_it_inherits_and_the_written_value_is_blamed() {
    const OWN_SIZE: &str = "error out-of-range compute[0].platform.ibmcloud.bootVolume.sizeGiB";
    const DEFAULT_SIZE: &str = "error out-of-range defaultMachinePlatform.bootVolume.sizeGiB";
    // Each case is the default, and then the settings of both pools.
    let cases: Cases<'_> = &[
        ("[{bootVolume: {profile: sdp}}, {bootVolume: {sizeGiB: 600, iops: 4000}}]", &[]),
        ("[{bootVolume: {sizeGiB: 600, iops: 4000}}, {bootVolume: {profile: sdp}}]", &[]),
        ("[{bootVolume: {sizeGiB: 600}}, {}]", &[DEFAULT_SIZE]),
        (
            "[{bootVolume: {profile: sdp, sizeGiB: 600}}, {bootVolume: {profile: custom}}]",
            &[DEFAULT_SIZE],
        ),
        (
            "[{bootVolume: {profile: custom}}, {bootVolume: {sizeGiB: 600}}]",
            &["error out-of-range controlPlane.platform.ibmcloud.bootVolume.sizeGiB", OWN_SIZE],
        ),
        (
            "[{bootVolume: {encryptionKey: mine}}, {bootVolume: {}}]",
            &["error malformed-id defaultMachinePlatform.bootVolume.encryptionKey"],
        ),
        (
            "[{type: cx2-8x16, zones: [eu-de-1]}, {dedicatedHosts: [{profile: cx2-host-152x304}]}]",
            &[],
        ),
    ];
    assert_findings(cases, "platform.ibmcloud.", |layers| {
        let pool = json!({"name": "worker", "platform": {"ibmcloud": layers[1]}});
        install_report(json!({
            "platform": {"ibmcloud": {"defaultMachinePlatform": layers[0]}},
            "controlPlane": pool,
            "compute": [pool],
        }))
    });
}

#[test]
fn a_pool_fits_the_hosts_that_it_inherits() {
    let cases: Cases<'_> = &[
        ("{type: bx2-8x32, zones: [eu-de-2]}", &[]),
        ("{type: cx2-8x16}", &["error conflict type"]),
        ("{type: cx2-8x16, zones: [eu-de-1, eu-de-2]}", &["warning no-effect zones"]),
        (
            "{dedicatedHosts: [{profile: cx2-host-152x304}]}",
            &["error conflict dedicatedHosts[0].profile"],
        ),
    ];
    let hosts = json!([{"profile": "bx2-host-152x608"}]);
    let default = json!({"type": "bx2-4x16", "zones": ["eu-de-1"], "dedicatedHosts": hosts});
    assert_findings(cases, "compute[0].platform.ibmcloud.", |pool| {
        install_report(json!({
            "platform": {"ibmcloud": {"defaultMachinePlatform": default}},
            "compute": [{"name": "worker", "platform": {"ibmcloud": pool}}],
        }))
    });
}

#[test]
fn a_cluster_has_no_more_subnets_than_a_load_balancer_can_be_in() {
    let cases: Cases<'_> = &[("15", &[]), ("16", &["error out-of-range platform.ibmcloud"])];
    assert_findings(cases, "", |count| {
        let names: Vec<_> = (0..count.as_u64().unwrap()).map(|n| format!("net-{n}")).collect();
        install_report(json!({"platform": {"ibmcloud": {
            "vpcName": "a",
            "networkResourceGroupName": "b",
            "controlPlaneSubnets": names[..4],
            "computeSubnets": names[2..],
        }}}))
    });
}
