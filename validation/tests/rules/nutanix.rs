use machine_api_types::Platform;
use machine_api_types::config::v1::Infrastructure;
use machine_api_validation::{Context, apply_defaults};
use serde_json::{Value, json};
use testkit::fixtures::patched;

use crate::{Cases, assert_findings, machine_with, object, report, yaml};

const SPEC: &str = "spec.providerSpec.value.";
const UUID: &str = "3b8f1d52-6e0a-4c97-b2d4-7a5c9e1f0846";

fn nutanix_machine(changes: Value) -> Value {
    let spec = json!({
        "apiVersion": "machine.openshift.io/v1",
        "kind": "NutanixMachineProviderConfig",
        "cluster": {"type": "uuid", "uuid": UUID},
        "image": {"type": "name", "name": "rhcos"},
        "subnets": [{"type": "name", "name": "nodes"}],
        "vcpuSockets": 4,
        "vcpusPerSocket": 1,
        "memorySize": "16Gi",
        "systemDiskSize": "120Gi",
    });
    machine_with(&spec.to_string(), changes)
}

/// Checks each case as changes to a spec without findings.
fn assert_spec(cases: Cases<'_>) {
    assert_findings(cases, SPEC, |changes| report(&nutanix_machine(changes), &Context::default()));
}

#[test]
fn only_absent_secrets_are_defaulted() {
    let defaulted = |machine: &Value| {
        let mut machine = object(machine);
        apply_defaults(&mut machine, &Context::default());
        serde_json::to_value(machine).unwrap()
    };
    // The size keeps its spelling, which upstream would change to `16Gi`.
    let expected = yaml(
        "{memorySize: 16384Mi, userDataSecret: {name: worker-user-data}, \
          credentialsSecret: {name: nutanix-credentials}}",
    );
    let machine = nutanix_machine(yaml("{memorySize: 16384Mi}"));
    assert_eq!(defaulted(&machine), nutanix_machine(expected));

    assert_spec(&[(
        "{userDataSecret: {name: ''}, credentialsSecret: {}}",
        &["error required userDataSecret.name", "error required credentialsSecret.name"],
    )]);
}

#[test]
fn a_spec_is_checked_whatever_its_kind_says() {
    let cases: Cases<'_> = &[
        ("{apiVersion: nutanixproviderconfig.openshift.io/v1beta1}", &[]),
        ("{apiVersion: machine.openshift.io/v1beta1}", &["warning provider-kind apiVersion"]),
        ("{kind: null, image: null}", &["error required image", "warning provider-kind kind"]),
    ];
    let context = Context::default().with_platform(Platform::Nutanix);
    assert_findings(cases, SPEC, |changes| report(&nutanix_machine(changes), &context));
}

#[test]
fn an_identifier_has_the_field_of_its_type() {
    assert_spec(&[
        ("{cluster: null}", &["error required cluster.type"]),
        ("{cluster: {type: ''}}", &["error required cluster.type"]),
        ("{cluster: {type: UUID}}", &["error unknown-value cluster.type"]),
        ("{cluster: {type: name}}", &["error required cluster.name"]),
        ("{cluster: {name: ignored}}", &[]),
        ("{cluster: {uuid: east}}", &["warning malformed-id cluster.uuid"]),
        ("{cluster: {uuid: <cluster_uuid>}}", &["warning placeholder cluster.uuid"]),
        ("{cluster: east}", &["error wrong-type cluster"]),
        ("{image: {type: uuid, uuid: ''}}", &["error required image.uuid"]),
        ("{project: {type: ''}, bootType: ''}", &[]),
        ("{project: {type: name, name: shop}, bootType: SecureBoot}", &[]),
        ("{project: {type: name}}", &["error required project.name"]),
        ("{project: {name: shop}}", &["warning no-effect project"]),
        ("{bootType: BIOS}", &["error unknown-value bootType"]),
    ]);
}

#[test]
fn a_vm_has_from_1_to_32_different_subnets() {
    let subnets = |count: usize| {
        let subnets: Vec<_> =
            (0..count).map(|index| json!({"type": "name", "name": format!("n{index}")})).collect();
        json!({"subnets": subnets}).to_string()
    };
    assert_spec(&[
        ("{subnets: null}", &["error required subnets"]),
        (&subnets(0), &["error required subnets"]),
        (&subnets(32), &[]),
        (&subnets(33), &["error length subnets"]),
        (
            "{subnets: [{}, {}]}",
            &["error required subnets[0].type", "error required subnets[1].type"],
        ),
        (
            "{subnets: [{type: name, name: a}, {type: name, name: a}]}",
            &["error duplicate subnets[1]"],
        ),
        // Upstream tells these two apart.
        ("{subnets: [{type: name, name: a}, {type: name, name: a, uuid: ''}]}", &[]),
        (
            "{subnets: [{type: name, name: <subnet>}, {type: name, name: <subnet>}]}",
            &["warning placeholder subnets[0].name", "warning placeholder subnets[1].name"],
        ),
    ]);
}

#[test]
fn a_failure_domain_does_not_excuse_the_cluster_and_the_subnets() {
    for cluster in ["null", "{type: '', uuid: null}"] {
        let changes = format!("{{failureDomain: {{name: a}}, cluster: {cluster}, subnets: null}}");
        let report = report(&nutanix_machine(yaml(&changes)), &Context::default());
        assert_eq!(report.errors().count(), 2, "{report}");
        for error in report.errors() {
            assert!(error.message().contains("OpenShift's webhook"), "{error}");
        }
    }
}

#[test]
fn a_failure_domain_is_one_of_the_infrastructures() {
    let infrastructure: Infrastructure = serde_json::from_value(json!({
        "metadata": {"name": "cluster"},
        "spec": {
            "platformSpec": {"type": "Nutanix", "nutanix": {"failureDomains": [{"name": "east"}]}},
        },
        "status": {"platformStatus": {"type": "Nutanix"}},
    }))
    .unwrap();
    let cases: Cases<'_> = &[
        ("{}", &[]),
        ("{failureDomain: {name: ''}}", &[]),
        ("{failureDomain: {name: east}}", &[]),
        ("{failureDomain: {name: west}}", &["error unknown-failure-domain failureDomain.name"]),
        ("{failureDomain: {name: <domain>}}", &["warning placeholder failureDomain.name"]),
    ];
    let context = Context::from(&infrastructure);
    assert_findings(cases, SPEC, |changes| report(&nutanix_machine(changes), &context));

    // Without the Infrastructure, any name may be right.
    assert_spec(&[("{failureDomain: {name: west}}", &[])]);
}

#[test]
fn a_vm_has_the_sizes_that_the_controller_demands() {
    const SMALL_MEMORY: &[&str] = &["error out-of-range memorySize"];
    assert_spec(&[
        ("{vcpuSockets: 1, memorySize: 2048Mi, systemDiskSize: 21474836480}", &[]),
        ("{memorySize: 2147483647001m}", &[]),
        ("{memorySize: 8Ei}", &[]),
        ("{vcpuSockets: 0}", &["error out-of-range vcpuSockets"]),
        ("{vcpusPerSocket: null}", &["error required vcpusPerSocket"]),
        ("{memorySize: null}", &["error required memorySize"]),
        ("{memorySize: 2147483647}", SMALL_MEMORY),
        ("{memorySize: 2G}", SMALL_MEMORY),
        ("{memorySize: -8Gi}", SMALL_MEMORY),
        ("{memorySize: 8GB}", &["error wrong-type memorySize"]),
        ("{systemDiskSize: 20479Mi}", &["error out-of-range systemDiskSize"]),
        ("{systemDiskSize: 200}", &["error out-of-range systemDiskSize"]),
    ]);
}

#[test]
fn a_category_counts_bytes() {
    let category =
        |key: &str, value: &str| json!({"categories": [{"key": key, "value": value}]}).to_string();
    let (longest, too_long) = ("å".repeat(32), "å".repeat(32) + "a");
    assert_spec(&[
        (&category(&longest, &longest), &[]),
        (&category(&too_long, "a"), &["error length categories[0].key"]),
        (&category("a", &too_long), &["error length categories[0].value"]),
        (&category("a", ""), &["error required categories[0].value"]),
        (
            "{categories: [{key: Team, value: a}, {key: Team, value: b}]}",
            &["warning duplicate categories[1].key"],
        ),
    ]);
}

#[test]
fn a_gpu_has_the_field_of_its_type() {
    assert_spec(&[
        ("{gpus: [{type: Name, name: A40}, {type: Name, name: A40}]}", &[]),
        ("{gpus: [{type: DeviceID, deviceID: 0}]}", &[]),
        ("{gpus: [{name: A40}]}", &["error required gpus[0].type"]),
        ("{gpus: [{type: name, name: A40}]}", &["error unknown-value gpus[0].type"]),
        ("{gpus: [{type: Name, deviceID: 8757}]}", &["error required gpus[0].name"]),
        ("{gpus: [{type: DeviceID, name: A40}]}", &["error required gpus[0].deviceID"]),
    ]);
}

#[test]
fn a_data_disk_is_complete() {
    let container = |container: &str| {
        format!("{{storageConfig: {{diskMode: Flash, storageContainer: {container}}}}}")
    };
    let cases: Cases<'_> = &[
        ("{dataSource: {type: name, name: seed}}", &[]),
        ("{dataSource: {name: seed}}", &["error required dataSource.type"]),
        ("{diskSize: null}", &["error required diskSize"]),
        ("{diskSize: 1G}", &["error out-of-range diskSize"]),
        ("{storageConfig: {}}", &["error required storageConfig.diskMode"]),
        (&container(&format!("{{type: uuid, uuid: {UUID}}}")), &[]),
        (&container("{}"), &["error required storageConfig.storageContainer.type"]),
        (&container("{type: uuid}"), &["error required storageConfig.storageContainer.uuid"]),
        (&container("{type: name}"), &["error unknown-value storageConfig.storageContainer.type"]),
    ];
    assert_findings(cases, "spec.providerSpec.value.dataDisks[0].", |changes| {
        let disk = patched(json!({"diskSize": "1Gi"}), changes);
        report(&nutanix_machine(json!({"dataDisks": [disk]})), &Context::default())
    });
}

#[test]
fn a_data_disk_has_a_free_place_on_a_bus_that_takes_it() {
    const TAKEN: &[&str] = &["warning duplicate [0].deviceProperties.deviceIndex"];
    let cases: Cases<'_> = &[
        ("[{deviceType: Disk, adapterType: SCSI, deviceIndex: 1}]", &[]),
        ("[{deviceType: Disk, adapterType: PCI}, {deviceType: CDRom, adapterType: SATA}]", &[]),
        ("[{deviceType: Disk}]", &["error required [0].deviceProperties.adapterType"]),
        ("[{adapterType: SCSI}]", &["error required [0].deviceProperties.deviceType"]),
        (
            "[{deviceType: CDRom, adapterType: SCSI}]",
            &["error conflict [0].deviceProperties.adapterType"],
        ),
        (
            "[{deviceType: Disk, adapterType: IDE, deviceIndex: -1}]",
            &["error out-of-range [0].deviceProperties.deviceIndex"],
        ),
        ("[{deviceType: Disk, adapterType: SCSI}]", TAKEN),
        ("[{deviceType: CDRom, adapterType: IDE, deviceIndex: 0}]", TAKEN),
        (
            "[{deviceType: Disk, adapterType: SATA}, {deviceType: CDRom, adapterType: SATA}]",
            &["warning duplicate [1].deviceProperties.deviceIndex"],
        ),
    ];
    assert_findings(cases, "spec.providerSpec.value.dataDisks", |devices| {
        let disk = |device| json!({"diskSize": "1Gi", "deviceProperties": device});
        let disks: Vec<_> = devices.as_array().unwrap().iter().map(disk).collect();
        report(&nutanix_machine(json!({"dataDisks": disks})), &Context::default())
    });
}
