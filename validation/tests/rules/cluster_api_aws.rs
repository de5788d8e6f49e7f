//! Tests the defaults and rules of Cluster API's AWSMachine and AWSMachineTemplate.

use machine_api_validation::{Context, Report, apply_defaults, validate_update};
use serde_json::{Value, json};
use testkit::fixtures::{self, patched};

use crate::{Cases, assert_findings, object, report, yaml};

const HOST: &str = "h-0123456789abcdef0";

fn of_kind(kind: &str, spec: Value) -> Value {
    json!({
        "apiVersion": "infrastructure.cluster.x-k8s.io/v1beta2",
        "kind": kind,
        "metadata": {"name": "a"},
        "spec": spec,
    })
}

fn spec(changes: Value) -> Value {
    patched(json!({"instanceType": "c5n.18xlarge"}), changes)
}

fn machine(changes: Value) -> Value {
    of_kind("AWSMachine", spec(changes))
}

fn template(changes: Value) -> Value {
    of_kind("AWSMachineTemplate", json!({"template": {"spec": spec(changes)}}))
}

fn check(object: Value) -> Report {
    report(&object, &Context::default())
}

fn assert_machines(cases: Cases<'_>) {
    assert_findings(cases, "spec.", |changes| check(machine(changes)));
}

fn assert_templates(cases: Cases<'_>) {
    assert_findings(cases, "spec.template.spec.", |changes| check(template(changes)));
}

fn assert_both(cases: Cases<'_>) {
    assert_machines(cases);
    assert_templates(cases);
}

#[test]
fn an_interface_type_of_the_other_api_gets_this_ones_spelling() {
    let changes = |type_: &str| json!({"networkInterfaceType": type_});
    for (openshift, cluster_api) in [("EFA", "efa"), ("ENA", "interface")] {
        let message = check(machine(changes(openshift))).to_string();
        assert!(message.contains(&format!("did you mean `{cluster_api}`?")), "{message}");
        let message = check(fixtures::machine(changes(cluster_api))).to_string();
        assert!(message.contains(&format!("did you mean `{openshift}`?")), "{message}");
    }
}

#[test]
fn the_instance_and_its_address() {
    assert_both(&[
        ("{networkInterfaceType: efa, sshKeyName: ''}", &[]),
        (
            "{networkInterfaceType: efa, instanceType: t3.large}",
            &["warning instance-type instanceType"],
        ),
        ("{cpuOptions: {}}", &["error empty-block cpuOptions"]),
        ("{sshKeyName: 'my key '}", &["error name-syntax sshKeyName"]),
        ("{elasticIpPool: {}}", &["error conflict elasticIpPool"]),
        (
            "{publicIP: true, elasticIpPool: {publicIpv4Pool: pool-1}}",
            &[
                "error required elasticIpPool.publicIpv4PoolFallbackOrder",
                "error malformed-id elasticIpPool.publicIpv4Pool",
            ],
        ),
        (
            "{publicIP: true, elasticIpPool: {publicIpv4PoolFallbackOrder: none}}",
            &["error conflict elasticIpPool.publicIpv4PoolFallbackOrder"],
        ),
    ]);
}

#[test]
fn a_template_may_hold_a_stand_in_for_an_id() {
    assert_both(&[
        ("{subnet: {id: subnet-1, filters: [{name: vpc-id, values: [vpc-1]}]}}", &[]),
        ("{ami: {id: '${AMI}'}}", &["warning placeholder ami.id"]),
        ("{ami: {id: 'resolve:ssm:a'}}", &[]),
        ("{ami: {id: 'resolve:ssm:a'}, rootVolume: {size: 8}}", &["error conflict ami.id"]),
        ("{iamInstanceProfile: 'arn:aws:iam::1:a'}", &["error malformed-id iamInstanceProfile"]),
        (
            "{subnet: {filters: [{name: Name, values: [a]}]}}",
            &["warning filter-name subnet.filters[0].name"],
        ),
        (
            "{additionalSecurityGroups: [{id: sg-1, filters: [{name: a, values: [b]}]}]}",
            &["error conflict additionalSecurityGroups[0]"],
        ),
    ]);
    assert_machines(&[
        ("{ami: {id: REPLACEME}}", &["error malformed-id ami.id"]),
        ("{networkInterfaces: [sg-1]}", &["error malformed-id networkInterfaces[0]"]),
        ("{providerID: 'aws:///i-1'}", &[]),
    ]);
    assert_templates(&[
        ("{ami: {id: REPLACEME}}", &["warning malformed-id ami.id"]),
        ("{providerID: ''}", &["error conflict providerID"]),
    ]);
}

#[test]
fn purchase_options_go_together() {
    let reserved = "capacityReservationId: cr-0123456789abcdef0";
    let preference: &[&str] = &["error market capacityReservationPreference"];
    assert_both(&[
        ("{spotMarketOptions: {maxPrice: ''}, capacityReservationPreference: ''}", &[]),
        (&format!("{{marketType: CapacityBlock, {reserved}}}"), &[]),
        ("{marketType: CapacityBlock}", &["error market marketType"]),
        ("{marketType: OnDemand, spotMarketOptions: {}}", &["error market marketType"]),
        (
            "{spotMarketOptions: {}, capacityReservationId: ''}",
            &["error market capacityReservationId"],
        ),
        (&format!("{{capacityReservationPreference: Open, {reserved}}}"), preference),
        ("{capacityReservationPreference: CapacityReservationsOnly, marketType: Spot}", preference),
        ("{spotMarketOptions: {maxPrice: free}}", &["error spot-price spotMarketOptions.maxPrice"]),
        ("{spotMarketOptions: {}, tenancy: host}", &["error conflict tenancy"]),
        (
            "{placementGroupPartition: 2}",
            &["error partition-without-group placementGroupPartition"],
        ),
    ]);
}

#[test]
fn a_dedicated_host_needs_its_tenancy() {
    let dynamic = "tenancy: host, dynamicHostAllocation: {}";
    assert_both(&[
        (&format!("{{tenancy: host, hostID: {HOST}}}"), &[]),
        (&format!("{{{dynamic}, hostAffinity: host}}"), &[]),
        (&format!("{{hostID: {HOST}, hostAffinity: host}}"), &["warning conflict hostID"]),
        (&format!("{{tenancy: default, hostID: {HOST}}}"), &["error conflict hostID"]),
        (&format!("{{{dynamic}}}"), &["error conflict dynamicHostAllocation"]),
        (&format!("{{{dynamic}, hostAffinity: host, hostID: {HOST}}}"), &["error conflict hostID"]),
        ("{tenancy: host, hostID: h-01234567}", &["error malformed-id hostID"]),
        (
            &format!("{{tenancy: host, hostID: {HOST}, placementGroupName: a}}"),
            &["warning no-effect placementGroupName"],
        ),
    ]);
    // Release 2.10.0 gave every object this affinity, and runs them.
    assert_both(&[
        ("{hostAffinity: host}", &["warning conflict hostAffinity"]),
        ("{tenancy: dedicated, hostAffinity: host}", &["warning conflict hostAffinity"]),
    ]);
    assert_machines(&[("{tenancy: host, hostAffinity: host}", &[])]);
    assert_templates(&[("{tenancy: host, hostAffinity: host}", &["warning required hostID"])]);
}

#[test]
fn volumes_have_the_limits_of_ebs() {
    let cases: Cases<'_> = &[
        ("{type: '', iops: 0, encryptionKey: alias/a}", &[]),
        ("{type: gp3, iops: 4000, throughput: 1000}", &[]),
        ("{size: 7}", &["error out-of-range size"]),
        ("{type: GP3}", &["error unknown-value type"]),
        ("{type: st1, size: 125}", &["error conflict type"]),
        ("{type: io1}", &["error required iops"]),
        ("{type: io1, iops: 5001}", &["error volume-ratio iops"]),
        ("{throughput: 125}", &["error throughput-without-gp3 throughput"]),
        ("{type: gp3, throughput: 2001}", &["error out-of-range throughput"]),
        ("{encrypted: false, encryptionKey: alias/a}", &["warning no-effect encrypted"]),
        ("{deviceName: /dev/sda1}", &["warning no-effect deviceName"]),
    ];
    assert_findings(cases, "spec.rootVolume.", |changes| {
        check(machine(json!({"rootVolume": patched(json!({"size": 100}), changes)})))
    });
    assert_both(&[
        ("{nonRootVolumes: [{size: 8}]}", &["error required nonRootVolumes[0].deviceName"]),
        (
            "{nonRootVolumes: [{size: 8, deviceName: a}, {size: 125, type: st1, deviceName: a}]}",
            &["error duplicate nonRootVolumes[1].deviceName"],
        ),
    ]);
}

#[test]
fn tags_leave_room_for_the_providers_own() {
    assert_both(&[
        ("{additionalTags: {'a b/c': '', Name: 'x@y', d: '${OWNER}'}}", &[]),
        ("{additionalTags: {'aws:a': b}}", &["error reserved-tag additionalTags[aws:a]"]),
        ("{additionalTags: {a: 'b,c'}}", &["error tag-syntax additionalTags[a]"]),
    ]);
    let with_tags = |count: usize| {
        let tags: Value = (0..count).map(|index| (format!("tag-{index}"), "a")).collect();
        check(machine(json!({"additionalTags": patched(tags, json!({"Name": "a"}))})))
    };
    assert!(with_tags(45).is_empty());
    assert_eq!(with_tags(46).errors().next().unwrap().code(), "too-many-tags");
}

#[test]
fn user_data_goes_one_way() {
    assert_both(&[
        ("{cloudInit: {insecureSkipSecretsManager: true}}", &[]),
        ("{cloudInit: {}, ignition: {}}", &[]),
        (
            "{cloudInit: {insecureSkipSecretsManager: true}, ignition: {}}",
            &["error conflict cloudInit"],
        ),
        (
            "{cloudInit: {insecureSkipSecretsManager: true, secureSecretsBackend: secrets-manager}}",
            &["error conflict cloudInit.secureSecretsBackend"],
        ),
        ("{ignition: {tls: {}}}", &["error conflict ignition.tls"]),
        ("{ignition: {tls: {}, storageType: UnencryptedUserData}}", &[]),
    ]);
    assert_machines(&[
        ("{cloudInit: {secretPrefix: a, secretCount: 1}}", &[]),
        ("{cloudInit: {secretPrefix: a}}", &["error required cloudInit.secretCount"]),
    ]);
    assert_templates(&[(
        "{cloudInit: {secretPrefix: a}}",
        &["error conflict cloudInit.secretPrefix"],
    )]);
}

#[test]
fn ignitions_urls_are_read_as_go_reads_them_and_never_shown() {
    let proxy: &[&str] = &["error url-syntax proxy.httpProxy"];
    let authority: &[&str] = &["error url-syntax tls.certificateAuthorities[0]"];
    let cases: Cases<'_> = &[
        ("{proxy: {httpProxy: 'http://a:hunter2@[::1]:3128', httpsProxy: 'proxy:3128'}}", &[]),
        ("{proxy: {httpProxy: '192.0.2.1:3128'}}", proxy),
        ("{proxy: {httpProxy: 'http://a:hunter2@proxy:port'}}", proxy),
        ("{proxy: {noProxy: ['*', .a.io, '::1', 10.0.0.0/8, 'A.io:80']}}", &[]),
        ("{proxy: {noProxy: ['a.io,b.io']}}", &["error address-syntax proxy.noProxy[0]"]),
        (
            "{tls: {certificateAuthorities: ['s3://a/b', 'arn:aws:s3:::a', 'data:;base64,YQ==']}}",
            &[],
        ),
        ("{tls: {certificateAuthorities: ['ftp://a:hunter2@b']}}", authority),
        ("{tls: {certificateAuthorities: ['data:,a b']}}", authority),
    ];
    assert_findings(cases, "spec.ignition.", |ignition| {
        let report =
            check(machine(json!({"ignition": patched(ignition, json!({"version": "3.4"}))})));
        assert!(!report.to_string().contains("hunter2"));
        report
    });
}

#[test]
fn only_a_machine_gets_the_defaults_of_the_webhook() {
    let defaulted = |value: Value| {
        let mut object = object(&value);
        apply_defaults(&mut object, &Context::default());
        json!(object)
    };
    let filled = "{hostAffinity: default, cloudInit: {secureSecretsBackend: secrets-manager}}";
    assert_eq!(defaulted(machine(json!({}))), machine(yaml(filled)));
    let filled = yaml("{hostAffinity: default, ignition: {storageType: ClusterObjectStore}}");
    assert_eq!(defaulted(template(json!({"ignition": {}}))), template(filled.clone()));
    let filled = patched(filled, json!({"ignition": {"version": "2.3"}}));
    assert_eq!(defaulted(machine(json!({"ignition": {}}))), machine(filled));
}

#[test]
fn a_spec_is_compared_as_go_compares_it() {
    let update =
        |old: Value, new: Value| validate_update(&object(&old), &object(&new), &Context::default());
    let of_both: Cases<'_> = &[
        ("{ami: {}, iamInstanceProfile: '', nonRootVolumes: [], hostAffinity: default}", &[]),
        ("{instanceType: c5n.9xlarge}", &["error immutable instanceType"]),
        ("{sshKeyName: ''}", &["error immutable sshKeyName"]),
        ("{publicIP: false}", &["error immutable publicIP"]),
        ("{spotMarketOptions: {}}", &["error immutable spotMarketOptions"]),
    ];
    let of_machine = |changes| update(machine(json!({})), machine(changes));
    let of_template = |changes| update(template(json!({})), template(changes));
    assert_findings(of_both, "spec.", of_machine);
    assert_findings(of_both, "spec.template.spec.", of_template);

    let mutable = "{instanceID: i-1, additionalTags: {a: b}, additionalSecurityGroups: [{id: sg-1}], \
                   cloudInit: {secretPrefix: a, secretCount: 1}}";
    assert!(of_machine(yaml(mutable)).is_empty());
    assert!(of_template(yaml("{additionalTags: {a: b}}")).has_errors());

    let tokens = |value: &str| json!({"instanceMetadataOptions": {"httpTokens": value}});
    assert!(of_template(tokens("required")).is_empty());
    assert!(update(template(tokens("optional")), template(tokens("required"))).has_errors());

    // Release 2.10.0 gave every machine this affinity, and such a machine can still be updated.
    let old = machine(json!({"hostAffinity": "host"}));
    assert!(
        !update(old.clone(), patched(old, json!({"spec": {"instanceID": "i-1"}}))).has_errors()
    );
}
