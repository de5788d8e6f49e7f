//! Tests the defaults and rules of an Azure provider spec.

use machine_api_types::Architecture;
use machine_api_types::config::v1::Infrastructure;
use machine_api_validation::{Context, Report, validate_launched};
use serde_json::{Value, json};

use crate::{Cases, assert_findings, defaulted, machine_with, report, yaml};

const PREFIX: &str = "spec.providerSpec.value.";
const SPEC: &str = "{apiVersion: machine.openshift.io/v1beta1, kind: AzureMachineProviderSpec,
    location: westeurope, vmSize: Standard_D4s_v3, vnet: mill, subnet: workers,
    image: {resourceID: /resourceGroups/mill/images/rhcos},
    osDisk: {diskSizeGB: 128, osType: Linux}}";

fn check(changes: Value) -> Report {
    report(&machine_with(SPEC, changes), &Context::default())
}

fn cluster(cloud: &str) -> Context {
    let platform = json!({"type": "Azure", "azure": {"cloudName": cloud}});
    let status = json!({"infrastructureName": "mill-x7k2p", "platformStatus": platform});
    Context::from(&serde_json::from_value::<Infrastructure>(json!({"status": status})).unwrap())
}

#[test]
fn each_default_needs_only_its_own_fact() {
    let spec = "{kind: AzureMachineProviderSpec}";
    let secrets = yaml(
        "{kind: AzureMachineProviderSpec, userDataSecret: {name: worker-user-data},
          credentialsSecret: {name: azure-cloud-credentials, namespace: openshift-machine-api}}",
    );
    assert_eq!(defaulted(spec, &Context::default()), secrets);

    let with_id = defaulted(spec, &Context::default().with_cluster_id("mill"));
    assert_eq!([&with_id["vnet"], &with_id["subnet"]], ["mill-vnet", "mill-worker-subnet"]);
    assert!(with_id["vmSize"].is_null() && with_id["image"].is_null());

    let on_arm = defaulted(spec, &Context::default().with_architecture(Architecture::Arm64));
    assert_eq!([&on_arm["vmSize"], &on_arm["image"]["sku"]], ["Standard_D4ps_V5", "420-arm"]);
    assert!(on_arm["vnet"].is_null());
}

#[test]
fn network_image_and_placement() {
    let cases: Cases<'_> = &[
        ("{}", &[]),
        ("{vnet: null}", &["error required vnet"]),
        ("{subnet: null}", &["error required subnet"]),
        ("{vnet: null, subnet: null}", &[]),
        ("{natRule: 0}", &["warning no-effect natRule"]),
        ("{natRule: -1, publicLoadBalancer: mill}", &["error out-of-range natRule"]),
        ("{image: {offer: rhcos}}", &["error conflict image.resourceID"]),
        ("{image: {type: ID}}", &["error conflict image.resourceID"]),
        (
            "{image: {resourceID: /subscriptions/1/resourceGroups/a}}",
            &["error malformed-id image.resourceID"],
        ),
        (
            "{image: {resourceID: null, publisher: a, offer: b, sku: c}}",
            &["error required image.version"],
        ),
        ("{zone: westeurope-1}", &["warning unknown-value zone"]),
        ("{availabilitySet: a, spotVMOptions: {}}", &["error conflict availabilitySet"]),
        ("{availabilitySet: a, zone: '1'}", &["warning conflict availabilitySet"]),
        ("{spotVMOptions: {maxPrice: -1}}", &[]),
        ("{spotVMOptions: {maxPrice: 0.25}}", &[]),
        ("{spotVMOptions: {maxPrice: 0}}", &["error out-of-range spotVMOptions.maxPrice"]),
        ("{capacityReservationGroupID: spare}", &["error malformed-id capacityReservationGroupID"]),
        ("{sshPublicKey: ssh-rsa AAAA}", &["error ssh-key sshPublicKey"]),
        ("{sshPublicKey: c3NoLXJzYQ==}", &[]),
        ("{tags: {Team: a, team: b}}", &["error duplicate tags[team]"]),
        ("{tags: {a/b: c}}", &["error tag-syntax tags[a/b]"]),
    ];
    assert_findings(cases, PREFIX, check);
}

#[test]
fn disks() {
    let cases: Cases<'_> = &[
        ("{osDisk: null}", &["error required osDisk.diskSizeGB"]),
        ("{osDisk: {diskSizeGB: 32768}}", &["error out-of-range osDisk.diskSizeGB"]),
        ("{osDisk: {osType: BSD}}", &["error unknown-value osDisk.osType"]),
        (
            "{osDisk: {diskSettings: {ephemeralStorageLocation: Local}}}",
            &["error conflict osDisk.cachingType"],
        ),
        ("{osDisk: {managedDisk: {storageAccountType: premium_lrs}}}", &[]),
        (
            "{dataDisks: [{nameSuffix: a, diskSizeGB: 8, deletionPolicy: Delete},
              {nameSuffix: b, diskSizeGB: 8, deletionPolicy: Delete}]}",
            &["error duplicate dataDisks[1].lun"],
        ),
        (
            "{dataDisks: [{nameSuffix: a-, diskSizeGB: 8, deletionPolicy: Delete}]}",
            &["error resource-name dataDisks[0].nameSuffix"],
        ),
        (
            "{ultraSSDCapability: Disabled, dataDisks: [{nameSuffix: a, diskSizeGB: 8,
              deletionPolicy: Delete, managedDisk: {storageAccountType: UltraSSD_LRS}}]}",
            &["error conflict ultraSSDCapability"],
        ),
    ];
    assert_findings(cases, PREFIX, check);
}

#[test]
fn security_and_diagnostics() {
    let cases: Cases<'_> = &[
        (
            "{securityProfile: {settings: {securityType: TrustedLaunch}}}",
            &["error required securityProfile.settings.trustedLaunch"],
        ),
        (
            "{securityProfile: {settings: {trustedLaunch: {uefiSettings: {secureBoot: Enabled}}}}}",
            &["error conflict securityProfile.settings.securityType"],
        ),
        (
            "{securityProfile: {settings: {securityType: TrustedLaunch,
              trustedLaunch: {uefiSettings: {secureBoot: Enabled}}}}}",
            &[],
        ),
        (
            "{diagnostics: {boot: {storageAccountType: CustomerManaged}}}",
            &["error required diagnostics.boot.customerManaged.storageAccountURI"],
        ),
    ];
    assert_findings(cases, PREFIX, check);
}

#[test]
fn what_azure_stack_hub_lacks() {
    let cases: Cases<'_> = &[
        ("{spotVMOptions: {}}", &["warning azure-cloud spotVMOptions"]),
        ("{availabilitySet: a, zone: '1'}", &[]),
        (
            "{diagnostics: {boot: {storageAccountType: AzureManaged}}}",
            &["error azure-cloud diagnostics.boot.storageAccountType"],
        ),
    ];
    assert_findings(cases, PREFIX, |changes| {
        report(&machine_with(SPEC, changes), &cluster("AzureStackCloud"))
    });
}

#[test]
fn a_set_is_checked_with_the_names_that_its_machines_get() {
    let errors = |name: &str| {
        let machine = machine_with(SPEC, yaml("{osDisk: {osType: Windows}}"));
        let set = json!({
            "apiVersion": "machine.openshift.io/v1beta1",
            "kind": "MachineSet",
            "metadata": {"name": name},
            "spec": {
                "selector": {"matchLabels": {"set": "a"}},
                "template": {"metadata": {"labels": {"set": "a"}}, "spec": machine["spec"]},
            },
        });
        let report = report(&set, &Context::default());
        report.errors().map(|error| error.field().to_string()).collect::<Vec<_>>()
    };
    assert_eq!(errors("winworker"), [""; 0]);
    assert_eq!(errors("winworkers"), ["metadata.name"]);
}

#[test]
fn a_machine_that_runs_is_only_warned_of_its_spec() {
    let machine = crate::object(&machine_with(SPEC, yaml("{vnet: null}")));
    let valid = validate_launched(machine, &Context::default()).unwrap();
    assert!(valid.warnings().iter().any(|finding| finding.code() == "required"));
}
