//! Tests the defaults and rules of a GCP provider spec.

use machine_api_types::config::v1::Infrastructure;
use machine_api_types::{Architecture, Platform};
use machine_api_validation::{Context, Report};
use serde_json::{Value, json};
use testkit::fixtures::patched;

use crate::{Cases, assert_findings, defaulted, machine_with, report, yaml};

const PREFIX: &str = "spec.providerSpec.value.";
const SPEC: &str = "{apiVersion: machine.openshift.io/v1beta1, kind: GCPMachineProviderSpec,
    region: europe-west1, zone: europe-west1-b, machineType: n1-standard-8,
    disks: [{boot: true, image: rhcos}], networkInterfaces: [{network: mill, subnetwork: mill-a}],
    serviceAccounts: [{email: worker@mill.example, scopes: [all]}]}";

fn check(changes: Value) -> Report {
    report(&machine_with(SPEC, changes), &Context::default())
}

/// Returns a context in which every default is filled in.
fn known_cluster() -> Context {
    Context::default()
        .with_platform(Platform::Gcp)
        .with_cluster_id("mill")
        .with_architecture(Architecture::Amd64)
}

#[test]
fn each_default_needs_only_its_own_fact() {
    let spec = "{kind: GCPMachineProviderSpec}";
    let secrets = yaml(
        "{kind: GCPMachineProviderSpec, userDataSecret: {name: worker-user-data},
          credentialsSecret: {name: gcp-cloud-credentials}}",
    );
    assert_eq!(defaulted(spec, &Context::default()), secrets);

    let network = yaml(
        "{networkInterfaces: [{network: mill-network, subnetwork: mill-worker-subnet}],
          tags: [mill-worker]}",
    );
    let context = Context::default().with_cluster_id("mill");
    assert_eq!(defaulted(spec, &context), patched(secrets.clone(), network));

    let on_arm = yaml(
        "{machineType: t2a-standard-4, disks: [{boot: true, autoDelete: true, sizeGb: 128,
          type: pd-standard,
          image: projects/rhcos-cloud/global/images/rhcos-414-92-202307070025-0-gcp-aarch64}]}",
    );
    let context = Context::default().with_architecture(Architecture::Arm64);
    assert_eq!(defaulted(spec, &context), patched(secrets, on_arm));
}

#[test]
fn an_empty_value_gets_the_default_of_an_absent_one() {
    let empty = "{machineType: '', disks: [], networkInterfaces: [], tags: []}";
    assert_eq!(defaulted(empty, &known_cluster()), defaulted("{}", &known_cluster()));

    let spec = "{disks: [{boot: true, type: '', image: ''}, {}], gpus: [{count: 0}, {}]}";
    let spec = defaulted(spec, &known_cluster());
    assert_eq!(spec["machineType"], "n1-standard-4");
    assert_eq!(spec["disks"][0]["type"], "pd-standard");
    assert!(spec["disks"][0]["image"].as_str().unwrap().ends_with("x86-64"));
    assert_eq!(spec["disks"][1], json!({"type": "pd-standard"}));
    assert_eq!(spec["gpus"], json!([{"count": 1}, {}]));
}

#[test]
fn a_default_never_hides_a_malformed_value() {
    let cases: Cases<'_> = &[
        ("{disks: [null]}", &["error wrong-type disks[0]"]),
        ("{disks: null, Disks: [null]}", &["warning key-case Disks", "error wrong-type disks[0]"]),
        ("{disks: [{boot: true}, data]}", &["error wrong-type disks[1]"]),
        ("{disks: [{boot: true, type: []}]}", &["error wrong-type disks[0].type"]),
        ("{disks: rhcos}", &["error wrong-type disks"]),
        ("{gpus: [t4], onHostMaintenance: Terminate}", &["error wrong-type gpus[0]"]),
        ("{tags: web}", &["error wrong-type tags"]),
        ("{networkInterfaces: mill}", &["error wrong-type networkInterfaces"]),
    ];
    assert_findings(cases, PREFIX, |changes| {
        report(&machine_with(SPEC, changes), &known_cluster())
    });
}

#[test]
fn a_skipped_default_is_no_error() {
    let cases: Cases<'_> = &[
        ("{machineType: null, disks: null, networkInterfaces: null}", &[]),
        ("{machineType: '', disks: [], networkInterfaces: [], tags: []}", &[]),
        ("{disks: [{boot: true}]}", &[]),
        ("{machineType: null, gpus: [{type: nvidia-tesla-t4}], preemptible: true}", &[]),
    ];
    assert_findings(cases, PREFIX, check);
}

#[test]
fn the_spec_names_its_type_its_place_and_its_secrets() {
    let cases: Cases<'_> = &[
        ("{}", &[]),
        ("{apiVersion: gcpprovider.openshift.io/v1beta1}", &[]),
        ("{apiVersion: machine.openshift.io/v1}", &[]),
        ("{apiVersion: v1}", &["warning provider-kind apiVersion"]),
        ("{apiVersion: gcpprovider.openshift.io/v1, kind: null}", &["warning provider-kind kind"]),
        ("{region: ''}", &["error required region"]),
        ("{zone: null}", &["error required zone"]),
        ("{zone: europe-west1-ai1a}", &[]),
        ("{zone: us-east1-b}", &["error zone-outside-region zone"]),
        ("{zone: europe-west1}", &["error zone-outside-region zone"]),
        ("{zone: europe-west10-a}", &["error zone-outside-region zone"]),
        ("{zone: <zone>}", &["warning placeholder zone"]),
        ("{region: <region>}", &["warning placeholder region"]),
        ("{region: europe}", &["warning region region"]),
        ("{region: us-east1, zone: us-east1-b}", &["warning region region"]),
        ("{userDataSecret: {}}", &["error required userDataSecret.name"]),
        ("{credentialsSecret: {name: ''}}", &["error required credentialsSecret.name"]),
    ];
    let context = Context::default().with_region("europe-west1");
    assert_findings(cases, PREFIX, |changes| report(&machine_with(SPEC, changes), &context));
}

#[test]
fn the_machine_can_be_an_instance_in_its_role() {
    let long_name = format!("{{name: {}}}", "a".repeat(64));
    let cases: Cases<'_> = &[
        ("{name: a.b}", &["error resource-name metadata.name"]),
        ("{name: 0-worker}", &["error resource-name metadata.name"]),
        (&long_name, &["error resource-name metadata.name"]),
        ("{name: null, generateName: worker-}", &[]),
        (
            "{labels: {machine.openshift.io/cluster-api-machine-role: master}}",
            &["warning worker-user-data userDataSecret.name"],
        ),
    ];
    assert_findings(cases, PREFIX, |metadata| {
        let machine = patched(machine_with(SPEC, json!({})), json!({"metadata": metadata}));
        report(&machine, &Context::default())
    });
}

#[test]
fn networks_tags_and_pools_have_names() {
    let tags = |count| json!({"tags": Vec::from_iter((0..count).map(|n| format!("t{n}")))});
    let (most_tags, too_many_tags) = (tags(64).to_string(), tags(65).to_string());
    let cases: Cases<'_> = &[
        (
            "{networkInterfaces: [{network: a}]}",
            &["error required networkInterfaces[0].subnetwork"],
        ),
        (
            "{networkInterfaces: [{network: global/networks/a, subnetwork: b}]}",
            &["warning resource-name networkInterfaces[0].network"],
        ),
        ("{tags: [web, web, a-1]}", &[]),
        ("{tags: [Web, 1a]}", &["error tag-syntax tags[0]", "error tag-syntax tags[1]"]),
        ("{tags: [<infrastructure_id>-worker]}", &["warning placeholder tags[0]"]),
        (&most_tags, &[]),
        (&too_many_tags, &["error too-many-tags tags"]),
        ("{targetPools: [api, '']}", &["error required targetPools[1]"]),
    ];
    assert_findings(cases, PREFIX, check);
}

#[test]
fn a_disk_has_an_admitted_size_and_type_and_a_whole_key() {
    let cases: Cases<'_> = &[
        ("{}", &[]),
        ("{sizeGb: 0}", &[]),
        ("{sizeGb: 16, type: hyperdisk-balanced}", &[]),
        ("{sizeGb: 65536}", &[]),
        ("{sizeGb: 15}", &["error out-of-range sizeGb"]),
        ("{sizeGb: 65537}", &["error out-of-range sizeGb"]),
        ("{type: pd-extreme}", &["error unknown-value type"]),
        ("{type: <type>}", &["warning placeholder type"]),
        ("{boot: true}", &["error boot-disk boot"]),
        ("{encryptionKey: {kmsKey: {name: a, keyRing: b, location: global}}}", &[]),
        (
            "{encryptionKey: {kmsKey: {name: a, keyRing: b}}}",
            &["error required encryptionKey.kmsKey.location"],
        ),
        ("{encryptionKey: {kmsKeyServiceAccount: a@b}}", &["warning no-effect encryptionKey"]),
        ("{labels: {a: B}}", &["error label-syntax labels[a]"]),
    ];
    assert_findings(cases, "spec.providerSpec.value.disks[1].", |disk| {
        check(json!({"disks": [{"boot": true}, disk]}))
    });
}

#[test]
fn the_provider_can_find_the_boot_image_when_it_needs_to() {
    let cases: Cases<'_> = &[
        ("[{boot: true, image: projects/a/global/images/b}]", &[]),
        ("[{boot: true, image: projects/a/global/images/family/b}]", &[]),
        ("[{boot: true, image: 'https://c.example/v1/projects/a/global/images/b'}]", &[]),
        ("[{boot: true, image: global/images/b}]", &["error boot-disk disks[0].image"]),
        ("[{boot: true, image: projects/a/b}]", &["error boot-disk disks[0].image"]),
        ("[{boot: true}, {image: global/images/b}]", &[]),
        ("[{image: rhcos}]", &["error boot-disk disks"]),
        ("[{sizeGb: 20}, {boot: true}]", &["error boot-disk disks[1].boot"]),
        ("[{boot: 'true'}]", &["error wrong-type disks[0].boot"]),
    ];
    assert_findings(cases, PREFIX, |disks| {
        check(json!({"disks": disks, "shieldedInstanceConfig": {"secureBoot": ""}}))
    });

    let cases: Cases<'_> = &[
        ("[{boot: true, image: global/images/b}]", &[]),
        ("[{image: rhcos}]", &["warning boot-disk disks"]),
    ];
    assert_findings(cases, PREFIX, |disks| {
        check(json!({"disks": disks, "shieldedInstanceConfig": {"secureBoot": "Disabled"}}))
    });
}

#[test]
fn gpus_of_one_known_type_attach_to_n1() {
    let cases: Cases<'_> = &[
        ("{}", &[]),
        ("{machineType: a2-highgpu-1g}", &["error conflict gpus"]),
        ("{machineType: a3-highgpu-8g}", &["error conflict gpus"]),
        ("{machineType: g2-standard-4, gpus: [{type: nvidia-l4}]}", &["error conflict gpus"]),
        ("{machineType: g2-standard-4, gpus: []}", &[]),
        ("{machineType: a3-ultragpu-8g, gpus: [{type: nvidia-h200-141gb}]}", &[]),
        (
            "{machineType: a3-ultragpu-8g, gpus: [{type: nvidia-tesla-a100}]}",
            &["error unknown-value gpus[0].type"],
        ),
        ("{machineType: <type>}", &["warning placeholder machineType"]),
        ("{gpus: [{type: nvidia-tesla-t4}, {type: nvidia-tesla-p4}]}", &["error length gpus"]),
        ("{gpus: [{count: 2}]}", &["error required gpus[0].type"]),
        ("{gpus: [{type: nvidia-tesla-t4, count: -1}]}", &["error out-of-range gpus[0].count"]),
        ("{gpus: [{type: t4}]}", &["error unknown-value gpus[0].type"]),
        ("{gpus: [{type: nvidia-tesla-a100}]}", &["error unknown-value gpus[0].type"]),
        ("{gpus: [{type: nvidia-h100-80gb}]}", &["warning unknown-value gpus[0].type"]),
        ("{onHostMaintenance: Migrate}", &["error conflict onHostMaintenance"]),
        ("{onHostMaintenance: null}", &["warning unset onHostMaintenance"]),
    ];
    let with_gpu = yaml("{gpus: [{type: nvidia-tesla-t4}], onHostMaintenance: Terminate}");
    assert_findings(cases, PREFIX, |changes| check(patched(with_gpu.clone(), changes)));
}

#[test]
fn scheduling_choices_fit_together() {
    const CANNOT_MIGRATE: &[&str] = &["error conflict onHostMaintenance"];
    let cases: Cases<'_> = &[
        ("{onHostMaintenance: Migrate, restartPolicy: Always, preemptible: false}", &[]),
        ("{onHostMaintenance: '', restartPolicy: '', confidentialCompute: ''}", &[]),
        ("{onHostMaintenance: TERMINATE}", &["error unknown-value onHostMaintenance"]),
        ("{restartPolicy: OnFailure}", &["error unknown-value restartPolicy"]),
        ("{provisioningModel: Spot, restartPolicy: Never}", &[]),
        ("{provisioningModel: ''}", &["error unknown-value provisioningModel"]),
        ("{provisioningModel: Standard}", &["error unknown-value provisioningModel"]),
        ("{provisioningModel: Spot, preemptible: true}", &["error conflict provisioningModel"]),
        ("{provisioningModel: Spot, restartPolicy: Always}", &["error conflict restartPolicy"]),
        ("{preemptible: true, restartPolicy: Always}", &["error conflict restartPolicy"]),
        ("{preemptible: true, onHostMaintenance: Migrate}", CANNOT_MIGRATE),
        ("{machineType: a2-highgpu-1g, onHostMaintenance: Migrate}", CANNOT_MIGRATE),
        ("{machineType: a3-highgpu-8g, onHostMaintenance: Migrate}", CANNOT_MIGRATE),
        (
            "{provisioningModel: Spot, onHostMaintenance: Migrate}",
            &["warning conflict onHostMaintenance"],
        ),
    ];
    assert_findings(cases, PREFIX, check);
}

#[test]
fn confidential_computing_needs_its_series_and_no_migration() {
    const WRONG_SERIES: &[&str] = &["error conflict machineType"];
    let cases: Cases<'_> = &[
        ("{}", &[]),
        ("{confidentialCompute: AMDEncryptedVirtualization, machineType: c2d-highcpu-4}", &[]),
        ("{confidentialCompute: AMDEncryptedVirtualizationNestedPaging}", WRONG_SERIES),
        ("{confidentialCompute: IntelTrustedDomainExtensions}", WRONG_SERIES),
        ("{confidentialCompute: IntelTrustedDomainExtensions, machineType: c3-standard-4}", &[]),
        ("{machineType: n2-standard-4}", WRONG_SERIES),
        ("{machineType: null}", WRONG_SERIES),
        ("{onHostMaintenance: null}", &["error required onHostMaintenance"]),
        ("{onHostMaintenance: Migrate}", &["error conflict onHostMaintenance"]),
        ("{confidentialCompute: Disabled, machineType: e2-small, onHostMaintenance: null}", &[]),
        (
            "{confidentialCompute: SEV, onHostMaintenance: null}",
            &["error unknown-value confidentialCompute"],
        ),
    ];
    let confidential = yaml(
        "{confidentialCompute: Enabled, machineType: c3d-standard-4, onHostMaintenance: Terminate}",
    );
    assert_findings(cases, PREFIX, |changes| check(patched(confidential.clone(), changes)));
}

#[test]
fn integrity_monitoring_needs_the_virtual_tpm() {
    let cases: Cases<'_> = &[
        ("Disabled", &[]),
        ("Enabled", &["error conflict virtualizedTrustedPlatformModule"]),
        ("null", &["error conflict virtualizedTrustedPlatformModule"]),
        ("disabled", &["error unknown-value integrityMonitoring"]),
    ];
    assert_findings(cases, "spec.providerSpec.value.shieldedInstanceConfig.", |monitoring| {
        check(json!({"shieldedInstanceConfig": {
            "virtualizedTrustedPlatformModule": "Disabled",
            "integrityMonitoring": monitoring,
        }}))
    });
}

#[test]
fn an_instance_has_one_service_account() {
    let cases: Cases<'_> = &[
        ("[]", &["warning unset serviceAccounts"]),
        ("[{email: a@b, scopes: []}]", &["error required serviceAccounts[0].scopes"]),
        ("[{scopes: [all]}]", &["error required serviceAccounts[0].email"]),
        ("[{email: a@b, scopes: [all]}, {email: c@d}]", &["error length serviceAccounts"]),
    ];
    assert_findings(cases, PREFIX, |accounts| check(json!({"serviceAccounts": accounts})));
}

#[test]
fn metadata_entries_have_distinct_keys_and_bounded_values() {
    let with_value = |bytes| format!("[{{key: a, value: {}}}]", "x".repeat(bytes));
    let cases: Cases<'_> = &[
        ("[{key: Enable_os-login}, {key: user-data}, {key: user-data}]", &[]),
        ("[null]", &["error required gcpMetadata[0].key"]),
        ("[{key: a.b}]", &["error metadata-key gcpMetadata[0].key"]),
        ("[{key: a}, {key: a}]", &["error duplicate gcpMetadata[1].key"]),
        (&with_value(262_144), &[]),
        (&with_value(262_145), &["error length gcpMetadata[0].value"]),
    ];
    assert_findings(cases, PREFIX, |entries| check(json!({"gcpMetadata": entries})));
}

#[test]
fn labels_and_resource_manager_tags_are_well_formed() {
    let cases: Cases<'_> = &[
        ("{labels: {cost_centre-1: '', größe: groß, team: '${TEAM}'}}", &[]),
        ("{labels: {Team: a}}", &["error label-syntax labels[Team]"]),
        ("{labels: {1st: a}}", &["error label-syntax labels[1st]"]),
        ("{labels: {version: v1.2}}", &["error label-syntax labels[version]"]),
        (
            "{resourceManagerTags: [{key: a, value: b}]}",
            &["error required resourceManagerTags[0].parentID"],
        ),
        (
            "{resourceManagerTags: [{parentID: p, key: a, value: b},
              {parentID: q, key: a, value: b}, {parentID: p, key: a, value: c}]}",
            &["warning duplicate resourceManagerTags[2].key"],
        ),
    ];
    assert_findings(cases, PREFIX, check);
}

/// Returns a cluster whose Infrastructure has the label and the tag `shared`.
fn cluster_with_label_and_tag() -> Context {
    let infrastructure = yaml(
        "{status: {infrastructureName: mill, platformStatus: {type: GCP, gcp: {
          resourceLabels: [{key: shared, value: a}],
          resourceTags: [{parentID: mill-org, key: shared, value: a}]}}}}",
    );
    Context::from(&serde_json::from_value::<Infrastructure>(infrastructure).unwrap())
}

/// Returns `count` keys, of which `last` is the last.
fn keys_ending_in(last: &Value, count: usize) -> Vec<String> {
    let mut keys: Vec<String> = (1..count).map(|number| format!("k{number}")).collect();
    keys.push(last.as_str().unwrap().to_owned());
    keys
}

#[test]
fn labels_are_counted_with_the_clusters() {
    let check_labels = |last_key: Value, count, context: &Context| {
        let keys = keys_ending_in(&last_key, count);
        let labels = Value::from_iter(keys.into_iter().map(|key| (key, "a")));
        let changes = json!({"labels": labels, "disks": [{"boot": true, "labels": labels}]});
        report(&machine_with(SPEC, changes), context)
    };
    const REFUSED: &[&str] = &["error too-many-tags labels", "error too-many-tags disks[0].labels"];
    let cases: Cases<'_> = &[
        ("own", REFUSED),
        ("shared", &[]),
        ("kubernetes-io-cluster-mill", &[]),
        ("kubernetes-io-cluster-other", REFUSED),
    ];
    assert_findings(cases, PREFIX, |key| check_labels(key, 32, &cluster_with_label_and_tag()));

    let cases: Cases<'_> = &[("own", REFUSED), ("kubernetes-io-cluster-other", &[])];
    assert_findings(cases, PREFIX, |key| check_labels(key, 33, &Context::default()));
}

#[test]
fn resource_manager_tags_are_counted_with_the_clusters() {
    let check_tags = |last_key: Value, context: &Context| {
        let tag = |key| json!({"parentID": "mill-org", "key": key, "value": "b"});
        let tags = Value::from_iter(keys_ending_in(&last_key, 50).into_iter().map(tag));
        report(&machine_with(SPEC, json!({"resourceManagerTags": tags})), context)
    };
    let cases: Cases<'_> = &[
        ("own", &["error too-many-tags resourceManagerTags"]),
        ("shared", &[]),
        (
            "k1",
            &[
                "warning duplicate resourceManagerTags[49].key",
                "error too-many-tags resourceManagerTags",
            ],
        ),
    ];
    assert_findings(cases, PREFIX, |key| check_tags(key, &cluster_with_label_and_tag()));
    assert_findings(&[("own", &[])], PREFIX, |key| check_tags(key, &Context::default()));
}

#[test]
fn a_refusal_of_what_would_work_says_whose_rule_it_is() {
    for changes in [
        "{disks: [{boot: true, type: pd-extreme}]}",
        "{disks: [{boot: true}, {sizeGb: 10}]}",
        "{disks: [{boot: true, image: global/images/b}]}",
        "{confidentialCompute: Enabled, machineType: c4d-standard-4, onHostMaintenance: Terminate}",
        "{machineType: g2-standard-4, gpus: [{type: nvidia-l4}], onHostMaintenance: Terminate}",
    ] {
        let report = check(yaml(changes));
        assert!(report.has_errors() && report.to_string().contains("OpenShift"), "{report}");
    }
}
