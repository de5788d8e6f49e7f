use machine_api_types::{FeatureGate, FeatureGates, Platform};
use machine_api_validation::{Context, apply_defaults};
use serde_json::{Value, json};
use testkit::fixtures::{machine_set, patched};

use crate::{Cases, assert_findings, machine_with, object, report, yaml};

const SPEC: &str = "spec.providerSpec.value.";
const TAG: &str = "urn:vmomi:InventoryServiceTag:0c4e7a91-2b6d-4f38-a5c0-9d1e3f7b8a62";

fn vsphere_machine(changes: Value) -> Value {
    let spec = json!({
        "apiVersion": "machine.openshift.io/v1beta1",
        "kind": "VSphereMachineProviderSpec",
        "template": "rhcos",
        "workspace": {"server": "vcenter.example.com", "datacenter": "oslo"},
        "network": {"devices": [{"networkName": "nodes"}]},
        "numCPUs": 4,
        "memoryMiB": 16384,
        "diskGiB": 120,
    });
    machine_with(&spec.to_string(), changes)
}

/// Checks each case as changes to a spec without findings.
fn assert_spec(cases: Cases<'_>) {
    assert_findings(cases, SPEC, |changes| report(&vsphere_machine(changes), &Context::default()));
}

fn with_device(changes: Value) -> Value {
    let device = patched(json!({"networkName": "nodes"}), changes);
    vsphere_machine(json!({"network": {"devices": [device]}}))
}

/// Returns a YAML list of `count` items.
fn list_of(count: usize, item: impl Fn(usize) -> String) -> String {
    format!("[{}]", (0..count).map(item).collect::<Vec<_>>().join(", "))
}

#[test]
fn only_absent_secrets_are_defaulted() {
    let defaulted = |machine: &Value| {
        let mut machine = object(machine);
        apply_defaults(&mut machine, &Context::default());
        serde_json::to_value(machine).unwrap()
    };
    let secrets = yaml(
        "{userDataSecret: {name: worker-user-data}, \
          credentialsSecret: {name: vsphere-cloud-credentials}}",
    );
    assert_eq!(defaulted(&vsphere_machine(json!({}))), vsphere_machine(secrets));

    let mistaken = vsphere_machine(yaml("{userDataSecret: {}, credentialsSecret: mine}"));
    assert_eq!(defaulted(&mistaken), mistaken);
}

#[test]
fn a_secret_has_a_name_that_suits_the_role() {
    assert_spec(&[
        ("{userDataSecret: {}}", &["error required userDataSecret.name"]),
        ("{credentialsSecret: {name: ''}}", &["error required credentialsSecret.name"]),
    ]);
    let cases: Cases<'_> = &[
        ("{}", &["warning worker-user-data userDataSecret.name"]),
        ("{userDataSecret: {name: master-user-data}}", &[]),
    ];
    assert_findings(cases, SPEC, |changes| {
        let mut machine = vsphere_machine(changes);
        machine["metadata"]["labels"]["machine.openshift.io/cluster-api-machine-role"] =
            json!("master");
        report(&machine, &Context::default())
    });
}

#[test]
fn a_spec_is_checked_under_each_api_version() {
    let cases: Cases<'_> = &[
        ("{apiVersion: vsphereprovider.openshift.io/v1beta1}", &[]),
        ("{apiVersion: vsphereprovider.openshift.io/v1}", &[]),
        ("{apiVersion: machine.openshift.io/v1}", &[]),
        ("{apiVersion: machine.openshift.io/v2}", &["warning provider-kind apiVersion"]),
        (
            "{kind: AWSMachineProviderConfig, template: null}",
            &["warning provider-kind kind", "error required template"],
        ),
    ];
    let context = Context::default().with_platform(Platform::VSphere);
    assert_findings(cases, SPEC, |changes| report(&vsphere_machine(changes), &context));

    assert_spec(&[(
        "{apiVersion: vsphereprovider.openshift.io/v1beta1, kind: null, template: ''}",
        &["warning provider-kind kind", "error required template"],
    )]);
}

#[test]
fn a_clone_is_large_enough_for_a_node() {
    assert_spec(&[
        ("{numCPUs: 2, memoryMiB: 2048, numCoresPerSocket: 0}", &[]),
        ("{numCPUs: 1}", &["warning undersized numCPUs"]),
        ("{memoryMiB: 2047}", &["warning undersized memoryMiB"]),
        ("{numCPUs: null, memoryMiB: 0}", &["warning unset numCPUs", "warning unset memoryMiB"]),
        ("{memoryMiB: 16Gi}", &["error wrong-type memoryMiB"]),
        ("{numCoresPerSocket: 2}", &[]),
        ("{numCoresPerSocket: 3}", &["warning cores-per-socket numCoresPerSocket"]),
        ("{numCoresPerSocket: -1}", &["warning cores-per-socket numCoresPerSocket"]),
        ("{diskGiB: 119}", &["warning undersized diskGiB"]),
    ]);
}

#[test]
fn only_a_full_clone_needs_a_disk_size() {
    assert_spec(&[
        ("{cloneMode: fullClone, snapshot: ''}", &[]),
        ("{cloneMode: ''}", &[]),
        ("{diskGiB: null}", &["error required diskGiB"]),
        ("{diskGiB: 0}", &["error out-of-range diskGiB"]),
        ("{snapshot: base}", &["warning no-effect snapshot"]),
        ("{cloneMode: linkedClone, snapshot: base}", &["warning no-effect cloneMode"]),
        (
            "{cloneMode: linkedClone, diskGiB: 16}",
            &["warning undersized diskGiB", "warning no-effect cloneMode"],
        ),
        ("{cloneMode: linkedClone, diskGiB: null}", &["warning unset diskGiB"]),
        ("{cloneMode: LinkedClone, snapshot: base}", &["warning unknown-value cloneMode"]),
        (
            "{cloneMode: LinkedClone, diskGiB: null}",
            &["error required diskGiB", "warning unknown-value cloneMode"],
        ),
        ("{cloneMode: <mode>, diskGiB: null}", &["warning placeholder cloneMode"]),
        ("{cloneMode: [linkedClone], diskGiB: null}", &["error wrong-type cloneMode"]),
    ]);
}

#[test]
fn a_folder_is_a_path_in_the_datacenter() {
    const REFUSED: &[&str] = &["error folder-path workspace.folder"];
    assert_spec(&[
        ("{workspace: null}", &["error required workspace"]),
        ("{workspace: {server: ''}}", &["error required workspace.server"]),
        ("{workspace: {datacenter: null}}", &["warning unset workspace.datacenter"]),
        ("{workspace: {resourcepool: nodes}}", &[]),
        ("{workspace: {folder: /oslo/vm/}}", &[]),
        ("{workspace: {datacenter: north/oslo, folder: /north/oslo/vm/a/b}}", &[]),
        ("{workspace: {folder: nodes}}", REFUSED),
        ("{workspace: {folder: /oslo2/vm/nodes}}", REFUSED),
        ("{workspace: {folder: /oslo/vm}}", REFUSED),
        ("{workspace: {datacenter: /oslo, folder: /oslo/vm/nodes}}", REFUSED),
        (
            "{workspace: {datacenter: null, folder: /oslo/vm/nodes}}",
            &["warning unset workspace.datacenter", "error folder-path workspace.folder"],
        ),
        ("{workspace: {folder: <path>}}", &["warning placeholder workspace.folder"]),
        (
            "{workspace: {datacenter: <name>, folder: /oslo/vm/nodes}}",
            &["warning placeholder workspace.datacenter"],
        ),
        (
            "{workspace: {datacenter: [oslo], folder: /oslo/vm/nodes}}",
            &["error wrong-type workspace.datacenter"],
        ),
    ]);
}

#[test]
fn a_folder_that_vcenter_would_find_is_refused_in_openshifts_name() {
    for (workspace, advice) in [
        ("{folder: /oslo/vm}", "with a `/` at its end"),
        ("{datacenter: /oslo, folder: /oslo/vm/nodes}", "write the datacenter as `oslo`"),
        ("{folder: nodes}", "begin it with `/oslo/vm/`"),
        ("{datacenter: null, folder: /oslo/vm/nodes}", "set datacenter"),
    ] {
        let machine = vsphere_machine(json!({"workspace": yaml(workspace)}));
        let text = report(&machine, &Context::default()).to_string();
        assert!(text.contains("OpenShift's webhook") && text.contains(advice), "{text}");
    }
}

#[test]
fn a_vm_group_needs_its_gate_and_counts_bytes() {
    let in_group = |name: String| format!("{{workspace: {{resourcePool: a, vmGroup: {name}}}}}");
    assert_spec(&[
        (&in_group("å".repeat(40)), &[]),
        (&in_group("å".repeat(40) + "a"), &["error length workspace.vmGroup"]),
        ("{workspace: {vmGroup: east}}", &["warning unset workspace.resourcePool"]),
    ]);

    let cases: Cases<'_> = &[
        ("{workspace: {vmGroup: ''}}", &[]),
        ("{workspace: {vmGroup: east}}", &["error feature-gate-off workspace.vmGroup"]),
    ];
    let gates = FeatureGates::default().with(FeatureGate::VSphereHostVmGroupZonal, false);
    let context = Context::default().with_feature_gates(gates);
    assert_findings(cases, SPEC, |changes| report(&vsphere_machine(changes), &context));
}

#[test]
fn a_vm_has_from_one_to_ten_adapters() {
    let devices = |count| {
        let devices = list_of(count, |index| format!("{{networkName: vlan{index}}}"));
        format!("{{network: {{devices: {devices}}}}}")
    };
    assert_spec(&[
        ("{network: null}", &["error required network.devices"]),
        ("{network: nodes}", &["error wrong-type network"]),
        (&devices(0), &["error required network.devices"]),
        (&devices(10), &[]),
        (&devices(11), &["error length network.devices"]),
        ("{network: {devices: [null]}}", &["error required network.devices[0].networkName"]),
    ]);
}

#[test]
fn static_addresses_are_ones_that_the_controller_can_parse() {
    const BAD_ADDRESS: &[&str] = &["error address-syntax ipAddrs[0]"];
    const BAD_GATEWAY: &[&str] = &["error address-syntax gateway"];
    let cases: Cases<'_> = &[
        ("{ipAddrs: [192.0.2.7/24], gateway: 192.0.2.1, nameservers: [192.0.2.53]}", &[]),
        ("{ipAddrs: [192.0.2.7/0, '2001:DB8::7/64'], gateway: 'fe80::1%ens192'}", &[]),
        ("{ipAddrs: [192.0.2.7], gateway: 192.0.2.1}", BAD_ADDRESS),
        ("{ipAddrs: [192.0.2.7/33]}", BAD_ADDRESS),
        ("{ipAddrs: [192.0.2.7/024]}", BAD_ADDRESS),
        ("{ipAddrs: [192.0.2.7/+24]}", BAD_ADDRESS),
        ("{ipAddrs: ['']}", BAD_ADDRESS),
        ("{ipAddrs: [<address>], gateway: 192.0.2.1}", &["warning placeholder ipAddrs[0]"]),
        ("{ipAddrs: 192.0.2.7/24, gateway: 192.0.2.1}", &["error wrong-type ipAddrs"]),
        ("{gateway: 192.0.2.1/24}", BAD_GATEWAY),
        ("{gateway: '192.0.2.1%ens192'}", BAD_GATEWAY),
        ("{gateway: 'fe80::1%'}", BAD_GATEWAY),
        ("{gateway: <router>}", &["warning placeholder gateway"]),
        ("{gateway: 192.0.2.1}", &["warning no-effect gateway"]),
        ("{gateway: 192.0.2.1, ipAddrs: ['2001:db8::7/64']}", &["warning no-effect gateway"]),
        ("{nameservers: [dns.example.com]}", &["warning address-syntax nameservers[0]"]),
        ("{addressesFromPools: [{resource: IPPool, name: a}], gateway: 192.0.2.1}", &[]),
        (
            "{addressesFromPools: [{resource: IPPool, name: a}], gateway: none}",
            &["warning address-syntax gateway"],
        ),
        (
            "{addressesFromPools: [{group: ipam.example.com}]}",
            &[
                "warning unset addressesFromPools[0].resource",
                "warning unset addressesFromPools[0].name",
            ],
        ),
    ];
    assert_findings(cases, "spec.providerSpec.value.network.devices[0].", |changes| {
        report(&with_device(changes), &Context::default())
    });
}

#[test]
fn the_machines_of_a_set_do_not_share_an_address() {
    let set = machine_set(&with_device(json!({"ipAddrs": ["192.0.2.7/24"]})));
    let cases: Cases<'_> = &[("1", &[]), ("2", &["warning shared-address ipAddrs[0]"])];
    let device = "spec.template.spec.providerSpec.value.network.devices[0].";
    assert_findings(cases, device, |replicas| {
        report(&patched(set.clone(), json!({"spec": {"replicas": replicas}})), &Context::default())
    });
}

#[test]
fn a_data_disk_has_a_name_and_a_size() {
    const BAD_NAME: &[&str] = &["error disk-name name"];
    let cases: Cases<'_> = &[
        ("{name: 0_a-B, sizeGiB: 16384, provisioningMode: EagerlyZeroed}", &[]),
        (&format!("{{name: {}, provisioningMode: ''}}", "a".repeat(80)), &[]),
        (&format!("{{name: {}}}", "a".repeat(81)), &["error length name"]),
        ("{name: '', sizeGiB: null}", &["error required name", "error required sizeGiB"]),
        ("{name: _logs}", BAD_NAME),
        ("{name: logs-}", BAD_NAME),
        ("{name: var.log}", BAD_NAME),
        ("{name: <disk_name>}", &["warning placeholder name"]),
        ("{sizeGiB: 0}", &["error out-of-range sizeGiB"]),
        ("{sizeGiB: 16385}", &["error out-of-range sizeGiB"]),
        ("{sizeGiB: -5}", &["warning out-of-range sizeGiB"]),
        ("{provisioningMode: thick}", &["error unknown-value provisioningMode"]),
    ];
    assert_findings(cases, "spec.providerSpec.value.dataDisks[0].", |changes| {
        let disk = patched(json!({"name": "logs", "sizeGiB": 1}), changes);
        report(&vsphere_machine(json!({"dataDisks": [disk]})), &Context::default())
    });

    let disks = |count| {
        let disks = list_of(count, |index| format!("{{name: disk{index}, sizeGiB: 1}}"));
        format!("{{dataDisks: {disks}}}")
    };
    assert_spec(&[
        (&disks(29), &[]),
        (&disks(30), &["error length dataDisks"]),
        (
            "{dataDisks: [{name: logs, sizeGiB: 1}, {name: logs, sizeGiB: 2}]}",
            &["warning duplicate dataDisks[1].name"],
        ),
    ]);
}

#[test]
fn a_tag_is_given_by_its_urn() {
    const MALFORMED: &[&str] = &["error malformed-id tagIDs[0]"];
    let tags =
        |count| format!("{{tagIDs: {}}}", list_of(count, |index| format!("'{TAG}:s{index}'")));
    assert_spec(&[
        (&tags(10), &[]),
        (&tags(11), &["error length tagIDs"]),
        ("{tagIDs: [production]}", MALFORMED),
        (&format!("{{tagIDs: ['{TAG}']}}"), MALFORMED),
        (&format!("{{tagIDs: ['{TAG}:']}}"), MALFORMED),
        (&format!("{{tagIDs: ['{TAG}:GLOBAL:2']}}"), MALFORMED),
        (&format!("{{tagIDs: ['{}:GLOBAL']}}", TAG.replace('-', "")), MALFORMED),
        ("{tagIDs: [<tag_id_value>]}", &["warning placeholder tagIDs[0]"]),
        (&format!("{{tagIDs: ['{TAG}:a', '{TAG}:a']}}"), &["warning duplicate tagIDs[1]"]),
    ]);
}
