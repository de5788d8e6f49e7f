use machine_api_types::Platform;
use machine_api_validation::{Context, apply_defaults};
use serde_json::json;
use testkit::fixtures::{CLUSTER, REGION, full_machine, machine};

use crate::{Cases, assert_findings, object, report, yaml};

const SPEC: &str = "spec.providerSpec.value.";

fn cluster() -> Context {
    Context::default().with_platform(Platform::Aws).with_region(REGION).with_cluster_id(CLUSTER)
}

fn check(cases: Cases<'_>) {
    assert_findings(cases, SPEC, |changes| report(&machine(changes), &cluster()));
}

#[test]
fn a_full_spec_and_what_go_writes_have_no_findings() {
    assert_eq!(report(&full_machine(), &cluster()).to_string(), "");
    check(&[(
        "{capacityReservationId: '', networkInterfaceType: '', marketType: '', deviceIndex: 0, \
         keyName: '',
          blockDevices: [{ebs: {iops: 0, kmsKey: {arn: ''}, volumeType: gp2}}], \
          metadataServiceOptions: {}}",
        &[],
    )]);
}

#[test]
fn structure() {
    check(&[
        ("{networkInterfaceType: efa}", &["error unknown-value networkInterfaceType"]),
        ("{networkInterfaceType: 1}", &["error unknown-value networkInterfaceType"]),
        ("{instanceTyp: a}", &["warning unknown-field instanceTyp"]),
        ("{publicIP: true}", &["warning key-case publicIP"]),
        ("{InstanceType: a}", &["warning key-case InstanceType"]),
        ("{tags: [{name: a, value: 12}]}", &["warning unquoted-string tags[0].value"]),
        ("{keyName: '${KEY}'}", &["warning placeholder keyName"]),
        ("{ami: ami-1}", &["error wrong-type ami"]),
        ("{ami: {id: []}}", &["error wrong-type ami.id"]),
        ("{instanceType: [a]}", &["error wrong-type instanceType"]),
        (
            "{tags: [a, {name: 'aws:b'}]}",
            &["error wrong-type tags[0]", "error reserved-tag tags[1].name"],
        ),
        (
            "{placementGroupName: [], placementGroupPartition: 1}",
            &["error wrong-type placementGroupName"],
        ),
        ("{kind: Other}", &["warning provider-kind kind"]),
        ("{apiVersion: v1}", &["warning provider-kind apiVersion"]),
    ]);
}

#[test]
fn messages_say_what_to_do() {
    let cases = [
        ("{networkInterfaceType: efa}", "`efa` is not one of ENA, EFA; did you mean `EFA`?"),
        ("{instanceTyp: a}", "did you mean `instanceType`?"),
        ("{placement: {placementGroupName: a}}", "belongs directly under `providerSpec.value`"),
        ("{tags: [{name: a, key: b}]}", "did you mean `name`?"),
        ("{keyName: <cluster_id>-key}", "has an unfilled placeholder; substitute it first"),
        ("{tenancy: host}", "did you mean `placement.tenancy`?"),
        ("{deviceIndex: '0'}", "must be a whole number, not the string \"0\"; remove the quotes"),
        (
            "{deviceIndex: '${INDEX}'}",
            "`${INDEX}` has an unfilled placeholder; substitute it first",
        ),
        ("{keyName: no}", "is read as the string \"false\"; put what you mean in quotes"),
        (
            "{marketType: \"\\e[2J\"}",
            "`\\u{1b}[2J` is not supported; use one of OnDemand, Spot, CapacityBlock",
        ),
    ];
    for (changes, ending) in cases {
        let shown = report(&machine(yaml(changes)), &cluster()).to_string();
        assert!(shown.ends_with(ending), "{shown}");
    }
}

#[test]
fn instance() {
    check(&[
        ("{instanceType: u-6tb1.56xlarge}", &[]),
        ("{instanceType: M5.Large}", &["warning instance-type instanceType"]),
        (
            "{instanceType: t3.micro, networkInterfaceType: EFA}",
            &["warning instance-type instanceType"],
        ),
        ("{instanceType: trn1.32xlarge, networkInterfaceType: EFA}", &[]),
        (
            "{instanceType: null, networkInterfaceType: EFA}",
            &["warning instance-type instanceType"],
        ),
        ("{cpuOptions: {}}", &["error empty-block cpuOptions"]),
        (
            "{cpuOptions: {confidentialCompute: ''}}",
            &["error unknown-value cpuOptions.confidentialCompute"],
        ),
        ("{deviceIndex: 1}", &["warning device-index deviceIndex"]),
        ("{deviceIndex: -1}", &["error out-of-range deviceIndex"]),
        ("{credentialsSecret: {name: ''}}", &["warning unset credentialsSecret.name"]),
    ]);
}

#[test]
fn references() {
    check(&[
        ("{ami: {id: null, filters: [{name: a}]}}", &["error required ami"]),
        ("{ami: {id: ''}}", &["error required ami"]),
        ("{ami: {id: rhcos}}", &["error malformed-id ami.id"]),
        ("{ami: {id: 'resolve:ssm:/images/rhcos'}}", &[]),
        (
            "{ami: {arn: a, filters: [{}]}}",
            &["warning no-effect ami.arn", "warning no-effect ami.filters"],
        ),
        ("{ami: {id: 'resolve:ssm:/a'}, blockDevices: [{ebs: {}}]}", &["error conflict ami.id"]),
        ("{subnet: {id: 'subnet-a, subnet-b'}}", &["error malformed-id subnet.id"]),
        (
            "{subnet: {id: null, filters: [{name: Name, values: [a]}]}}",
            &["warning filter-name subnet.filters[0].name"],
        ),
        (
            "{iamInstanceProfile: {id: 'arn:aws:iam::1:instance-profile/a'}}",
            &["error malformed-id iamInstanceProfile.id"],
        ),
        ("{subnet: null}", &["warning unset subnet"]),
        ("{subnet: {id: null, arn: a}}", &["warning no-effect subnet.arn"]),
        ("{subnet: {filters: [{}]}}", &["warning no-effect subnet.filters"]),
        ("{securityGroups: []}", &["warning unset securityGroups"]),
        (
            "{securityGroups: [{id: workers}, {}]}",
            &["error malformed-id securityGroups[0].id", "warning unset securityGroups[1]"],
        ),
        (
            "{securityGroups: [{filters: [{values: [a]}]}]}",
            &["error required securityGroups[0].filters[0].name"],
        ),
        ("{iamInstanceProfile: null}", &["warning unset iamInstanceProfile"]),
        ("{iamInstanceProfile: {id: null, arn: a}}", &["warning no-effect iamInstanceProfile.arn"]),
        (
            "{loadBalancers: [{name: a, type: application}]}",
            &["warning no-effect loadBalancers[0].type"],
        ),
        ("{loadBalancers: [{type: network}]}", &["error required loadBalancers[0].name"]),
    ]);
}

#[test]
fn market() {
    const RESERVED: &str = "capacityReservationId: cr-0123456789abcdef0";
    check(&[
        ("{spotMarketOptions: {maxPrice: '0.25'}}", &[]),
        ("{spotMarketOptions: {maxPrice: '0'}}", &["error spot-price spotMarketOptions.maxPrice"]),
        ("{spotMarketOptions: {maxPrice: inf}}", &["error spot-price spotMarketOptions.maxPrice"]),
        ("{marketType: OnDemand, spotMarketOptions: {}}", &["error market marketType"]),
        ("{marketType: CapacityBlock}", &["error market marketType"]),
        (&format!("{{marketType: CapacityBlock, {RESERVED}}}"), &[]),
        (&format!("{{marketType: Spot, {RESERVED}}}"), &["error market marketType"]),
        (
            &format!("{{spotMarketOptions: {{}}, {RESERVED}}}"),
            &["error market capacityReservationId"],
        ),
        ("{capacityReservationId: cr-1}", &["error malformed-id capacityReservationId"]),
        ("{marketType: Spot, placement: {tenancy: host}}", &["error conflict placement.tenancy"]),
    ]);
}

#[test]
fn placement() {
    check(&[
        ("{placement: {availabilityZone: us-east-2-mci-1a}}", &[]),
        (
            "{placement: {availabilityZone: us-west-2a}}",
            &["warning zone-outside-region placement.availabilityZone"],
        ),
        (
            "{placement: {availabilityZone: us-east-2}}",
            &["warning zone-outside-region placement.availabilityZone"],
        ),
        (
            "{placement: {availabilityZone: us-east-21a}}",
            &["warning zone-outside-region placement.availabilityZone"],
        ),
        (
            "{placement: {region: us-west-2, availabilityZone: us-west-2a}}",
            &["warning region placement.region"],
        ),
        ("{placement: {region: us-east-2a}}", &["warning region placement.region"]),
        ("{placement: {region: example.com/}}", &["error region placement.region"]),
        ("{placementGroupName: a, placementGroupPartition: 7}", &[]),
        (
            "{placementGroupName: a, placementGroupPartition: 8}",
            &["error out-of-range placementGroupPartition"],
        ),
        (
            "{placementGroupPartition: 1}",
            &["error partition-without-group placementGroupPartition"],
        ),
        ("{placement: {host: {affinity: AnyAvailable}}}", &["error conflict placement.host"]),
        (
            "{placement: {tenancy: Host, host: {affinity: AnyAvailable}}}",
            &["error unknown-value placement.tenancy"],
        ),
    ]);
}

#[test]
fn dedicated_hosts() {
    let cases: Cases<'_> = &[
        ("{affinity: AnyAvailable}", &[]),
        ("{}", &["error required affinity"]),
        ("{affinity: DedicatedHost}", &["error required dedicatedHost"]),
        ("{affinity: DedicatedHost, dedicatedHost: {id: h-0123abcd}}", &[]),
        ("{affinity: DedicatedHost, dedicatedHost: {}}", &["error required dedicatedHost.id"]),
        (
            "{affinity: DedicatedHost, dedicatedHost: {id: h-1}}",
            &["error malformed-id dedicatedHost.id"],
        ),
        (
            "{affinity: AnyAvailable, dedicatedHost: {allocationStrategy: Dynamic}}",
            &["error conflict affinity"],
        ),
        (
            "{affinity: DedicatedHost, dedicatedHost: {allocationStrategy: Dynamic, id: h-1}}",
            &["error conflict dedicatedHost.id"],
        ),
        (
            "{affinity: DedicatedHost, dedicatedHost: {id: h-0123abcd, \
             dynamicHostAllocation: {tags: [{name: a}]}}}",
            &["error conflict dedicatedHost.dynamicHostAllocation"],
        ),
        (
            "{affinity: DedicatedHost, dedicatedHost: {allocationStrategy: Dynamic, \
             dynamicHostAllocation: {tags: []}}}",
            &["error length dedicatedHost.dynamicHostAllocation.tags"],
        ),
    ];
    assert_findings(cases, &format!("{SPEC}placement.host."), |host| {
        report(&machine(json!({"placement": {"tenancy": "host", "host": host}})), &cluster())
    });
}

#[test]
fn control_plane() {
    let cases: Cases<'_> = &[
        ("{userDataSecret: {name: master-user-data}, networkInterfaceType: EFA}", &[]),
        ("{userDataSecret: null}", &["warning worker-user-data userDataSecret.name"]),
        (
            "{userDataSecret: {name: m}, placement: {tenancy: host}}",
            &["error conflict placement.tenancy"],
        ),
    ];
    assert_findings(cases, SPEC, |changes| {
        let mut machine = machine(changes);
        machine["metadata"]["labels"]["machine.openshift.io/cluster-api-machine-role"] =
            json!("master");
        report(&machine, &cluster())
    });
}

#[test]
fn tags() {
    let many = |count: usize| {
        let tags: String = (0..count).map(|number| format!("{{name: t{number}}}, ")).collect();
        format!("{{tags: [{tags}{{name: kubernetes.io/cluster/{CLUSTER}, value: owned}}]}}")
    };
    let sized = |name: usize, value: usize| {
        format!("{{tags: [{{name: {}, value: {}}}]}}", "é".repeat(name), "é".repeat(value))
    };
    check(&[
        (&many(48), &[]),
        (&many(49), &["error too-many-tags tags"]),
        (&sized(128, 256), &[]),
        (&sized(129, 257), &["error length tags[0].name", "error length tags[0].value"]),
        ("{tags: [{value: a}]}", &["error required tags[0].name"]),
        ("{tags: [{name: a}, {name: A}, {name: a}]}", &["warning duplicate tags[2].name"]),
        (
            "{tags: [{name: Name}, {name: kubernetes.io/cluster/b}]}",
            &["warning no-effect tags[0].name", "warning no-effect tags[1].name"],
        ),
    ]);
}

#[test]
fn devices() {
    check(&[
        (
            "{blockDevices: [{ebs: {}}, {deviceName: b, ebs: {volumeType: st1}}, {deviceName: c, \
             noDevice: ''}]}",
            &[],
        ),
        ("{blockDevices: [{ebs: {}}, {ebs: {}}]}", &["error required blockDevices[1].deviceName"]),
        (
            "{blockDevices: [{deviceName: b, ebs: {}}, {deviceName: b, ebs: {}}]}",
            &["error duplicate blockDevices[1].deviceName"],
        ),
        (
            "{blockDevices: [{ebs: {}, virtualName: a}]}",
            &["warning no-effect blockDevices[0].virtualName"],
        ),
        ("{blockDevices: [{deviceName: b}]}", &["warning no-effect blockDevices[0]"]),
    ]);
}

#[test]
fn volumes() {
    let cases: Cases<'_> = &[
        ("{volumeType: gp3, volumeSize: 1, iops: 3000, throughputMib: 750}", &[]),
        ("{volumeType: gp3, iops: 2000, throughputMib: 750}", &["warning out-of-range iops"]),
        ("{volumeType: gp3, iops: 80001}", &["error out-of-range iops"]),
        ("{volumeType: gp3, volumeSize: 10, iops: 5001}", &["error volume-ratio iops"]),
        (
            "{volumeType: gp3, iops: 3000, throughputMib: 751}",
            &["error volume-ratio throughputMib"],
        ),
        ("{volumeType: gp3, throughputMib: 751}", &["warning volume-ratio throughputMib"]),
        ("{volumeType: gp3, throughputMib: 0}", &["error out-of-range throughputMib"]),
        ("{volumeType: gp2, throughputMib: 125}", &["error throughput-without-gp3 throughputMib"]),
        ("{throughputMib: 1}", &["warning no-effect throughputMib"]),
        ("{volumeType: gp2, iops: 2000}", &["warning no-effect iops"]),
        ("{volumeType: io1}", &["error required iops"]),
        ("{volumeType: io1, volumeSize: 100, iops: 5000}", &[]),
        ("{volumeType: io1, volumeSize: 100, iops: 5001}", &["error volume-ratio iops"]),
        (
            "{volumeType: io2, volumeSize: 9000000000000000000, iops: 100}",
            &["error out-of-range volumeSize"],
        ),
        ("{volumeType: ssd, iops: 1}", &["error unknown-value volumeType"]),
        ("{volumeType: sc1}", &["error conflict volumeType"]),
        ("{volumeSize: -1}", &["error out-of-range volumeSize"]),
        ("{kmsKey: {id: k}, encrypted: false}", &["error key-without-encryption encrypted"]),
        ("{kmsKey: {arn: k}}", &["warning key-without-encryption encrypted"]),
        ("{kmsKey: {filters: [{}]}}", &["warning no-effect kmsKey.filters"]),
        ("{deleteOnTermination: false}", &["warning no-effect deleteOnTermination"]),
    ];
    assert_findings(cases, &format!("{SPEC}blockDevices[0].ebs."), |ebs| {
        report(&machine(json!({"blockDevices": [{"ebs": ebs}]})), &cluster())
    });
}

#[test]
fn defaults_fill_what_is_unset_and_overwrite_nothing() {
    let defaulted = |value: &str, context: &Context| {
        let mut input = machine(json!({}));
        input["spec"]["providerSpec"]["value"] = yaml(value);
        let mut object = object(&input);
        apply_defaults(&mut object, context);
        json!(object)["spec"]["providerSpec"]["value"].take()
    };
    let filled = yaml(
        "{InstanceType: m5.large, placement: {region: us-east-2}, future: 1,
          userDataSecret: {name: worker-user-data}, \
          credentialsSecret: {name: aws-cloud-credentials}}",
    );
    assert_eq!(defaulted("{InstanceType: '', placement: null, future: 1}", &cluster()), filled);
    let malformed =
        "{instanceType: [], placement: a, userDataSecret: {name: {}}, credentialsSecret: 1}";
    assert_eq!(defaulted(malformed, &cluster()), yaml(malformed));
    assert_eq!(
        defaulted("{kind: AWSMachineProviderConfig}", &Context::default()).get("placement"),
        None
    );
    assert_eq!(
        defaulted("{kind: KubevirtMachineProviderSpec}", &Context::default()),
        yaml("{kind: KubevirtMachineProviderSpec}")
    );
}
