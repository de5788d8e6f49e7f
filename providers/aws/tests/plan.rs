//! What a spec's fields do to its plan.

#![cfg(test)]

use std::collections::BTreeSet;

use machine_api_types::machine::v1beta1::Machine;
use machine_api_types::machine::v1beta1::aws::AwsMachineProviderConfig;
use machine_api_types::wire::Wire;
use machine_api_validation::{Context, validate};
use serde_json::{Value, json};
use testkit::fields::{leaves, set};
use testkit::fixtures::{machine, patched};

fn plan_of(machine: Value) -> Value {
    let machine: Machine = serde_json::from_value(machine).unwrap();
    json!(machine_api_aws::plan(&validate(machine, &Context::default()).unwrap()).unwrap())
}

fn launch(changes: Value) -> Value {
    let plan = plan_of(machine(changes));
    let mut steps = plan["steps"].as_array().unwrap().iter();
    steps.find(|step| step["operation"] == "RunInstances").unwrap()["request"].clone()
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
    let on_host = |host| json!({"placement": {"tenancy": "host", "host": {"affinity": "DedicatedHost", "dedicatedHost": host}}});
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
                "/placement/availabilityZone": "us-east-2b", "/placement/tenancy": "dedicated",
                "/spotMarketOptions/maxPrice": "1", "/metadataServiceOptions/authentication": "Optional",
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
                "/subnet/filters/0/name": "c", "/subnet/filters/0/values/0": "c",
                "/securityGroups/0/filters/0/name": "c", "/securityGroups/0/filters/0/values/0": "c",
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
        "/ami/arn": "a", "/ami/filters": [{"name": "a"}], "/subnet/arn": "a", "/securityGroups/0/arn": "a",
        "/iamInstanceProfile/arn": "a", "/iamInstanceProfile/filters": [{"name": "a"}],
        "/blockDevices/0/ebs/deleteOnTermination": false, "/blockDevices/0/ebs/kmsKey/filters": [{"name": "a"}],
        "/kind": "a",
    });
    let rest = patched(
        volume,
        json!({"apiVersion": "awsproviderconfig.openshift.io/v1beta1", "securityGroups": [{"id": "sg-1"}]}),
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
    let zeros = json!({"keyName": "", "capacityReservationId": "", "marketType": "", "placementGroupName": "",
        "metadataServiceOptions": {"authentication": ""}, "placement": {"tenancy": ""}, "blockDevices": [{}]});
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
