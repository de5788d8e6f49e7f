//! What a spec's fields do to its plan.

#![cfg(test)]

use std::collections::BTreeSet;

use machine_api_types::config::v1::IpFamily;
use machine_api_types::internal::wire::Wire;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_types::machine::v1beta1::aws::AwsMachineProviderConfig;
use machine_api_validation::{ClusterFacts, Context, validate};
use serde_json::{Value, json};
use testkit::fields::{leaves, set};
use testkit::fixtures::{machine, patched};

fn plan_in_cluster(machine: Value, facts: ClusterFacts) -> Value {
    let machine: Machine = serde_json::from_value(machine).unwrap();
    let valid = validate(machine, &Context::default().with_facts(facts)).unwrap();
    json!(machine_api_aws::plan(&valid).unwrap())
}

fn plan_of(machine: Value) -> Value {
    plan_in_cluster(machine, ClusterFacts::default())
}

fn request(plan: &Value, operation: &str) -> Value {
    let mut steps = plan["steps"].as_array().unwrap().iter();
    steps.find(|step| step["operation"] == operation).unwrap()["request"].clone()
}

fn launch(changes: Value) -> Value {
    request(&plan_of(machine(changes)), "RunInstances")
}

fn on_a_new_host(changes: Value) -> Value {
    let host =
        json!({"affinity": "DedicatedHost", "dedicatedHost": {"allocationStrategy": "Dynamic"}});
    machine(patched(json!({"placement": {"tenancy": "host", "host": host}}), changes))
}

/// A spec that has `value` at `path`, merged into `rest`.
fn with(rest: &Value, path: &str, value: &Value) -> Value {
    let mut spec = rest.clone();
    set(&mut spec, path, value);
    machine(spec)
}

#[test]
fn each_field_changes_the_plan_or_is_listed_as_having_no_effect() {
    let none = json!({});
    let filter = json!({"id": null, "filters": [{"name": "a", "values": ["b"]}]});
    let by_filter = json!({"subnet": filter, "securityGroups": [filter]});
    let volume = json!({"blockDevices": [{"ebs": {"volumeType": "gp3", "encrypted": true}}]});
    let device = json!({"blockDevices": [{"deviceName": "b"}]});
    let balancer = json!({"loadBalancers": [{"name": "a", "type": "classic"}]});
    let tag = json!({"tags": [{"name": "a"}]});
    let on_host = |dedicated_host| {
        let host = json!({"affinity": "DedicatedHost", "dedicatedHost": dedicated_host});
        json!({"placement": {"tenancy": "host", "host": host}})
    };
    let own_host = on_host(json!({"id": "h-0123abcd"}));
    let new_host = on_host(json!({"allocationStrategy": "Dynamic", "dynamicHostAllocation": tag}));
    const HOST: &str = "/placement/host/dedicatedHost";

    // The rest of the spec, and fields that it gives an effect, each with a new value.
    let effective = [
        (
            &none,
            json!({
                "/ami/id": "ami-2", "/instanceType": "m5.large", "/keyName": "a", "/deviceIndex": 1,
                "/publicIp": false, "/networkInterfaceType": "EFA", "/iamInstanceProfile/id": "a",
                "/cpuOptions/confidentialCompute": "Disabled", "/userDataSecret/name": "a",
                "/securityGroups/0/id": "sg-2", "/subnet/id": "subnet-2", "/marketType": "Spot",
                "/placement/tenancy": "dedicated",
                "/spotMarketOptions/maxPrice": "1",
                "/metadataServiceOptions/authentication": "Optional",
                "/placementGroupName": "a", "/capacityReservationId": "cr-0123456789abcdef0",
            }),
        ),
        (
            &json!({"placement": {"availabilityZone": null}}),
            json!({"/placement/region": "eu-west-1"}),
        ),
        (&json!({"placementGroupName": "a"}), json!({"/placementGroupPartition": 2})),
        (&tag, json!({"/tags/0/name": "b", "/tags/0/value": "b"})),
        (&balancer, json!({"/loadBalancers/0/name": "b", "/loadBalancers/0/type": "network"})),
        (
            &by_filter,
            json!({
                "/placement/availabilityZone": "us-east-2b",
                "/subnet/filters/0/name": "c", "/subnet/filters/0/values/0": "c",
                "/securityGroups/0/filters/0/name": "c",
                "/securityGroups/0/filters/0/values/0": "c",
            }),
        ),
        (
            &device,
            json!({"/blockDevices/0/noDevice": "", "/blockDevices/0/virtualName": "ephemeral0"}),
        ),
        (
            &volume,
            json!({
                "/blockDevices/0/deviceName": "b", "/blockDevices/0/ebs/encrypted": false,
                "/blockDevices/0/ebs/kmsKey/id": "a", "/blockDevices/0/ebs/kmsKey/arn": "a",
                "/blockDevices/0/ebs/iops": 4000, "/blockDevices/0/ebs/throughputMib": 200,
                "/blockDevices/0/ebs/volumeSize": 9, "/blockDevices/0/ebs/volumeType": "gp2",
            }),
        ),
        (
            &own_host,
            json!({"/placement/host/affinity": "AnyAvailable", format!("{HOST}/id"): "h-0123abce"}),
        ),
        (
            &new_host,
            json!({
                format!("{HOST}/dynamicHostAllocation/tags/0/name"): "b",
                format!("{HOST}/dynamicHostAllocation/tags/0/value"): "b",
            }),
        ),
    ];
    let mut covered = BTreeSet::new();
    for (rest, changes) in effective {
        for (path, value) in changes.as_object().unwrap() {
            assert_ne!(plan_of(with(rest, path, value)), plan_of(machine(rest.clone())), "{path}");
            covered.insert(path.clone());
        }
    }
    // No valid spec differs from another in this field alone.
    assert_ne!(
        plan_of(machine(own_host)),
        plan_of(machine(on_host(json!({"allocationStrategy": "Dynamic"}))))
    );
    covered.insert(format!("{HOST}/allocationStrategy"));

    let manual = include_str!("../../../docs/aws.md");
    let listed =
        manual.split("## ").find(|section| section.starts_with("Fields with no effect")).unwrap();
    let no_effect = json!({
        "/apiVersion": "a", "/metadata": {"name": "a"}, "/credentialsSecret/name": "a",
        "/ami/arn": "a", "/ami/filters": [{"name": "a"}],
        "/subnet/arn": "a", "/securityGroups/0/arn": "a",
        "/iamInstanceProfile/arn": "a", "/iamInstanceProfile/filters": [{"name": "a"}],
        "/blockDevices/0/ebs/deleteOnTermination": false,
        "/blockDevices/0/ebs/kmsKey/filters": [{"name": "a"}],
        "/kind": "a",
    });
    let rest = patched(
        volume,
        json!({
            "apiVersion": "awsproviderconfig.openshift.io/v1beta1",
            "securityGroups": [{"id": "sg-1"}],
        }),
    );
    let all: BTreeSet<_> =
        leaves(&AwsMachineProviderConfig::SHAPE).into_iter().map(|leaf| leaf.0).collect();
    for (path, value) in no_effect.as_object().unwrap() {
        assert_eq!(plan_of(with(&rest, path, value)), plan_of(machine(rest.clone())), "{path}");
        let name = path[1..].replace("/0", "[]").replace('/', ".");
        assert!(listed.contains(&format!("`{name}`")), "{name} is not in the manual");
        covered.extend(all.iter().filter(|leaf| leaf.starts_with(path)).cloned());
    }
    assert_eq!(covered, all);
}

#[test]
fn the_interface_type_is_ena_unless_efa_is_asked_for() {
    for (written, sent) in [
        (json!(null), "interface"),
        (json!(""), "interface"),
        (json!("ENA"), "interface"),
        (json!("EFA"), "efa"),
    ] {
        let interfaces =
            launch(json!({"networkInterfaceType": written}))["NetworkInterfaces"].take();
        assert_eq!(interfaces.as_array().unwrap().len(), 1);
        assert_eq!(interfaces[0]["InterfaceType"], sent);
    }
}

#[test]
fn efa_without_a_placement_group_is_mentioned_and_no_rule_is_planned() {
    let plan = plan_of(machine(json!({"networkInterfaceType": "EFA"})));
    assert!(plan["notes"].to_string().contains("75 µs"));
    assert!(!plan.to_string().contains("Authorize"));
    assert!(!plan_of(machine(json!({})))["notes"].to_string().contains("EFA"));
}

#[test]
fn what_go_reads_as_unset_is_not_sent() {
    let zeros = json!({
        "keyName": "",
        "capacityReservationId": "",
        "marketType": "",
        "placementGroupName": "",
        "metadataServiceOptions": {"authentication": ""},
        "placement": {"tenancy": ""},
        "blockDevices": [{}],
    });
    assert_eq!(launch(zeros), launch(json!({})));
    let volume = json!({"volumeType": "gp2", "iops": 2000, "volumeSize": 0, "kmsKey": {"arn": ""}});
    let sent =
        launch(json!({"blockDevices": [{"ebs": volume}]}))["BlockDeviceMappings"][0]["Ebs"].take();
    assert_eq!(sent, json!({"VolumeType": "gp2", "DeleteOnTermination": true}));
}

#[test]
fn empty_spot_options_mean_spot() {
    let spot = json!({"SpotInstanceType": "one-time", "InstanceInterruptionBehavior": "terminate"});
    let sent = launch(json!({"spotMarketOptions": {}}))["InstanceMarketOptions"].take();
    assert_eq!(sent, json!({"MarketType": "spot", "SpotOptions": spot}));
}

#[test]
fn a_public_address_in_a_wavelength_zone_is_the_carriers() {
    let changes =
        json!({"publicIp": true, "placement": {"availabilityZone": "us-east-2-wl1-cmh-wlz-1"}});
    let interface = launch(changes)["NetworkInterfaces"][0].take();
    assert_eq!(interface["AssociateCarrierIpAddress"], true);
    assert_eq!(interface.get("AssociatePublicIpAddress"), None);
}

#[test]
fn the_spec_cannot_override_the_ownership_tags() {
    let tags = ["Name", "kubernetes.io/cluster/other", "a", "a"].iter().zip(1..);
    let tags: Vec<_> =
        tags.map(|(name, value)| json!({"name": name, "value": format!("v{value}")})).collect();
    let expected = json!([
        {"Key": "a", "Value": "v3"},
        {"Key": "kubernetes.io/cluster/forge-5m8dz", "Value": "owned"},
        {"Key": "Name", "Value": "efa-0"},
    ]);
    let sent = launch(json!({"tags": tags}))["TagSpecifications"].take();
    let kinds = ["instance", "volume", "network-interface"];
    assert_eq!(sent, json!(kinds.map(|kind| json!({"ResourceType": kind, "Tags": expected}))));
}

#[test]
fn a_name_is_text_in_a_filter() {
    let plan = plan_of(patched(machine(json!({})), json!({"metadata": {"name": r"a*b?\"}})));
    assert_eq!(plan["steps"][0]["request"]["Filters"][1]["Values"], json!([r"a\*b\?\\"]));
}

#[test]
fn the_client_token_follows_the_identity_and_not_the_spec() {
    let token = |metadata, changes| {
        let plan = plan_of(patched(machine(changes), json!({"metadata": metadata})));
        plan["steps"][2]["request"]["ClientToken"].as_str().unwrap().to_owned()
    };
    // Machines that are being launched during an upgrade depend on this staying the same.
    let usual = "instance-a781d83e34e2dbaa3e479de2c0b4070bfb3ad67e-0";
    assert_eq!(token(json!({}), json!({"keyName": "a"})), usual);
    for metadata in [json!({"name": "b"}), json!({"namespace": "b"}), json!({"uid": "b"})] {
        assert_ne!(token(metadata, json!({})), usual);
    }
}

#[test]
fn a_subnet_that_is_named_by_id_decides_the_zone() {
    let plan = plan_of(on_a_new_host(json!({})));
    assert_eq!(request(&plan, "RunInstances")["Placement"].get("AvailabilityZone"), None);
    assert_eq!(request(&plan, "AllocateHosts")["AvailabilityZone"], "<step 2: AvailabilityZone>");
    let by_filter = json!({"subnet": {"id": null, "filters": [{"name": "a", "values": ["b"]}]}});
    assert_eq!(launch(by_filter)["Placement"]["AvailabilityZone"], "us-east-2a");
}

#[test]
fn a_host_for_confidential_instances_is_allocated_as_one() {
    let host_options = |policy: &str| {
        let machine = on_a_new_host(json!({"cpuOptions": {"confidentialCompute": policy}}));
        request(&plan_of(machine), "AllocateHosts")["CpuOptions"].take()
    };
    let enabled = json!({"AmdSevSnp": "enabled"});
    assert_eq!(host_options("AMDEncryptedVirtualizationNestedPaging"), enabled);
    assert_eq!(host_options("Disabled"), Value::Null);
}

#[test]
fn the_clusters_tags_fill_the_room_that_the_spec_leaves() {
    let mut facts = ClusterFacts::default();
    for key in ["Name", "aws:x", "kubernetes.io/cluster/other", "t1", "x", "y"] {
        facts.resource_tags.insert(key.to_owned(), "cluster".to_owned());
    }
    let own: Vec<_> = (1..=47).map(|n| json!({"name": format!("t{n}"), "value": "own"})).collect();
    let plan = plan_in_cluster(on_a_new_host(json!({"tags": own})), facts);
    let from_cluster = |specification: &Value| {
        let tags = specification["Tags"].as_array().unwrap().iter();
        json!(tags.filter(|tag| tag["Value"] == "cluster").map(|t| &t["Key"]).collect::<Vec<_>>())
    };
    for specification in request(&plan, "RunInstances")["TagSpecifications"].as_array().unwrap() {
        assert_eq!(specification["Tags"].as_array().unwrap().len(), 50);
        assert_eq!(from_cluster(specification), json!(["x"]));
    }
    let on_host = from_cluster(&request(&plan, "AllocateHosts")["TagSpecifications"][0]);
    assert_eq!(on_host, json!(["t1", "x", "y"]));
    assert!(plan["notes"].to_string().contains("are left out: `y`"), "{}", plan["notes"]);
}

#[test]
fn a_dual_stack_cluster_gets_ipv6_metadata_names_and_addresses() {
    let launch_in = |family| {
        let mut facts = ClusterFacts::default();
        facts.ip_family = Some(family);
        request(&plan_in_cluster(machine(json!({})), facts), "RunInstances")
    };
    assert_eq!(launch_in(IpFamily::Ipv4), launch(json!({})));
    let dual_stack = json!({
        "MetadataOptions": {"HttpProtocolIpv6": "enabled"},
        "PrivateDnsNameOptions": {
            "HostnameType": "resource-name",
            "EnableResourceNameDnsARecord": true,
            "EnableResourceNameDnsAAAARecord": true,
        },
    });
    let mut expected = patched(launch(json!({})), dual_stack);
    assert_eq!(launch_in(IpFamily::DualStackIpv4Primary), expected);
    expected["NetworkInterfaces"][0]["PrimaryIpv6"] = true.into();
    expected["NetworkInterfaces"][0]["Ipv6AddressCount"] = 1.into();
    assert_eq!(launch_in(IpFamily::DualStackIpv6Primary), expected);
}

#[test]
fn gp3a_takes_throughput() {
    let volume = json!({"volumeType": "gp3a", "throughputMib": 200});
    let sent = launch(json!({"blockDevices": [{"ebs": volume}]}));
    assert_eq!(sent["BlockDeviceMappings"][0]["Ebs"]["Throughput"], 200);
}
