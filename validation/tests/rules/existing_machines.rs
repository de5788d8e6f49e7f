//! Tests which errors are only warnings on a Machine whose instance exists already.

use machine_api_types::config::v1::Infrastructure;
use machine_api_validation::Context;
use serde_json::json;
use testkit::fixtures::patched;

use crate::{Cases, assert_findings, machine_with, report};

const LAUNCHED: &str = "{spec: {providerID: 'cloud:///worker-0'}}";
const WITH_HOST: &str = "{metadata: {annotations: {metal3.io/BareMetalHost: machines/worker-0}}}";

/// Checks each case as changes to a Machine whose provider spec is `spec`.
fn assert_machine(spec: &str, context: &Context, cases: Cases<'_>) {
    assert_findings(cases, "spec.providerSpec.value.", |changes| {
        report(&patched(machine_with(spec, json!({})), changes), context)
    });
}

#[test]
fn a_bare_metal_machine_that_has_its_host_needs_no_image() {
    let spec = "{apiVersion: baremetal.cluster.k8s.io/v1alpha1, kind: BareMetalMachineProviderSpec,
        image: {url: '', checksum: ''}, userData: {name: worker-user-data-managed}}";
    let cases: Cases<'_> = &[
        ("{}", &["error required image"]),
        (WITH_HOST, &["warning required image"]),
        (LAUNCHED, &["warning required image"]),
        ("{spec: {providerID: ''}}", &["error required image"]),
        (
            "{spec: {providerID: 'cloud:///worker-0', taints: none}}",
            &["error wrong-type spec.taints", "warning required image"],
        ),
    ];
    assert_machine(spec, &Context::default(), cases);
}

#[test]
fn a_vm_on_vsphere_needs_no_size_but_still_what_the_webhook_demands() {
    let spec = "{apiVersion: machine.openshift.io/v1beta1, kind: VSphereMachineProviderSpec,
        template: rhcos, workspace: {server: vcenter.example.com, datacenter: oslo},
        network: {devices: [{networkName: nodes}]}, numCPUs: 4, memoryMiB: 16384}";
    let cases: Cases<'_> = &[
        (LAUNCHED, &["warning required diskGiB"]),
        (WITH_HOST, &["error required diskGiB"]),
        (
            "{spec: {providerID: 'cloud:///a', providerSpec: {value: {template: '', diskGiB: 0}}}}",
            &["error required template", "warning out-of-range diskGiB"],
        ),
        (
            "{spec: {providerID: 'cloud:///a', providerSpec: {value: {diskGiB: large}}}}",
            &["error wrong-type diskGiB"],
        ),
    ];
    assert_machine(spec, &Context::default(), cases);
}

#[test]
fn an_instance_on_google_cloud_may_have_a_short_image_path() {
    let spec = "{apiVersion: machine.openshift.io/v1beta1, kind: GCPMachineProviderSpec,
        region: europe-west1, zone: europe-west1-b, serviceAccounts: [{email: a, scopes: [b]}],
        disks: [{boot: true, image: global/images/rhcos}]}";
    let cases: Cases<'_> = &[
        ("{}", &["error boot-disk disks[0].image"]),
        (LAUNCHED, &["warning boot-disk disks[0].image"]),
    ];
    assert_machine(spec, &Context::default(), cases);
}

#[test]
fn a_vm_on_azure_stack_hub_may_have_managed_diagnostics() {
    let spec = "{apiVersion: machine.openshift.io/v1beta1, kind: AzureMachineProviderSpec,
        osDisk: {diskSizeGB: 128}, diagnostics: {boot: {storageAccountType: AzureManaged}}}";
    let platform = json!({"type": "Azure", "azure": {"cloudName": "AzureStackCloud"}});
    let cluster: Infrastructure =
        serde_json::from_value(json!({"status": {"platformStatus": platform}})).unwrap();
    let cases: Cases<'_> = &[
        ("{}", &["error azure-cloud diagnostics.boot.storageAccountType"]),
        (LAUNCHED, &["warning azure-cloud diagnostics.boot.storageAccountType"]),
    ];
    assert_machine(spec, &Context::from(&cluster), cases);
}
