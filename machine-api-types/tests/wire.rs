//! Tests what decoding reads, and that encoding gives the input back.

#![cfg(test)]

use machine_api_types::machine::v1beta1::aws::{
    AwsMachineProviderConfig, InstanceState, NetworkInterfaceType, Placement, ResourceReference,
};
use machine_api_types::machine::v1beta1::{Machine, MachineSet, MachineSpec, ProviderSpecValue};
use machine_api_types::{Platform, merge_patch};
use serde_json::{Value, json};
use testkit::fixtures::{full_machine, full_machine_set, machine};

/// Decodes `input`, and asserts that it encodes back to the same JSON.
fn decode(input: &Value) -> Machine {
    let decoded: Machine = serde_json::from_str(&input.to_string()).unwrap();
    assert_eq!(&json!(decoded), input);
    decoded
}

/// Decodes an AWS Machine whose provider spec has `changes`, and returns that spec.
fn config(changes: Value) -> AwsMachineProviderConfig {
    decode(&machine(changes)).aws().unwrap().clone()
}

/// Makes one edit to a provider spec that has `changes`, and returns the patch for that spec.
fn patch_of_edit(changes: Value, change: impl FnOnce(&mut AwsMachineProviderConfig)) -> Value {
    let old = decode(&machine(changes));
    let mut new = old.clone();
    change(new.aws_mut().unwrap());
    merge_patch(&old, &new).unwrap_or_default()["spec"]["providerSpec"]["value"].take()
}

#[test]
fn full_objects_are_typed_and_come_back_the_same() {
    let machine = decode(&full_machine());
    assert_eq!(machine.aws().unwrap().network_interface_type, Some(NetworkInterfaceType::Efa));
    assert_eq!(machine.metadata.owner_references.unwrap()[0].name, "efa");
    let status = machine.status.unwrap().provider_status.unwrap().to_aws();
    assert_eq!(status.instance_state, Some(InstanceState::Running));

    let set: MachineSet = serde_json::from_value(full_machine_set()).unwrap();
    assert!(set.aws().unwrap().uses_efa());
    assert_eq!(json!(set), full_machine_set());
}

#[test]
fn absent_null_empty_and_false_stay_apart() {
    let nearly_empty =
        [json!(null), json!({}), json!({"creationTimestamp": null}), json!({"labels": {}})];
    for metadata in nearly_empty {
        let mut input =
            machine(json!({"publicIp": false, "spotMarketOptions": {}, "tags": [], "keyName": ""}));
        input["metadata"] = metadata;
        input["status"] = Value::Null;
        assert_eq!(decode(&input).aws().unwrap().public_ip, Some(false));
    }
    decode(&json!({"apiVersion": "machine.openshift.io/v1beta1", "kind": "Machine"}));
}

#[test]
fn a_wrong_type_reads_as_unset_and_spoils_nothing_else() {
    let config = config(json!({"publicIp": "yes", "securityGroups": ["sg-1", {"id": "sg-2"}]}));
    assert_eq!(config.public_ip, None);
    assert_eq!(config.security_groups.unwrap()[1].id.as_deref(), Some("sg-2"));
}

#[test]
fn a_provider_spec_is_read_as_leniently_as_upstream_reads_it() {
    assert_eq!(config(json!({"publicIP": true})).public_ip, Some(true));
    assert_eq!(config(json!({"InstanceType": "loses"})).instance_type.unwrap(), "c5n.18xlarge");
    assert_eq!(config(json!({"instancetype": "wins"})).instance_type.unwrap(), "wins");
    assert_eq!(config(json!({"keyName": 5})).key_name.unwrap(), "5");
    assert_eq!(config(json!({"placementGroupPartition": 3.0})).placement_group_partition, Some(3));
    assert_eq!(config(json!({"placementGroupPartition": "3"})).placement_group_partition, None);
}

#[test]
fn the_rest_of_an_object_is_read_as_strictly_as_an_api_server_reads_it() {
    let mut input = machine(json!({}));
    input["spec"]["providerId"] = json!("aws:///i-1");
    assert_eq!(decode(&input).spec.unwrap().provider_id, None);
    input["spec"]["providerID"] = json!(5);
    assert_eq!(decode(&input).spec.unwrap().provider_id, None);
}

#[test]
fn an_unknown_enum_value_is_kept() {
    let kept = config(json!({"networkInterfaceType": "EFA-only"})).network_interface_type.unwrap();
    assert_eq!((kept.is_known(), kept.as_str()), (false, "EFA-only"));
    assert_eq!(NetworkInterfaceType::default(), NetworkInterfaceType::Ena);
}

#[test]
fn the_kind_or_else_the_platform_says_whose_spec_it_is() {
    let is_aws = |changes| decode(&machine(changes)).aws().is_some();
    assert!(is_aws(json!({"apiVersion": "awsproviderconfig.openshift.io/v1beta1"})));
    assert!(is_aws(json!({"apiVersion": "awsproviderconfig.openshift.io/v1beta1", "kind": null})));
    assert!(is_aws(json!({"instanceType": [], "placement": 7})));
    assert!(!is_aws(json!({"kind": "GCPMachineProviderSpec", "tags": ["web"], "PublicIP": 1})));

    let mut spec = decode(&machine(json!({"kind": null}))).provider_spec().unwrap().clone();
    let before = json!(spec);
    assert!(matches!(spec, ProviderSpecValue::Other(_)));
    spec.read_as(Platform::Aws);
    assert_eq!(spec.as_aws().unwrap().instance_type.as_deref(), Some("c5n.18xlarge"));
    assert_eq!(json!(spec), before);
}

#[test]
fn another_kind_is_not_taken_for_a_machine() {
    let error = serde_json::from_value::<Machine>(full_machine_set()).unwrap_err();
    assert_eq!(error.to_string(), "expected `Machine`, found `MachineSet`");
}

#[test]
fn of_two_equal_json_keys_the_last_counts() {
    let placement: Placement = serde_json::from_str(r#"{"region": [], "region": "b"}"#).unwrap();
    assert_eq!(json!(placement), json!({"region": "b"}));
}

#[test]
fn an_edit_changes_only_what_was_edited() {
    let untidy =
        json!({"future": {"a": 1}, "publicIP": true, "keyName": 5, "placement": {"zoneId": 1}});
    assert_eq!(patch_of_edit(untidy.clone(), |_| {}), Value::Null);
    assert_eq!(
        patch_of_edit(untidy.clone(), |c| c.public_ip = Some(false)),
        json!({"publicIP": false})
    );
    assert_eq!(patch_of_edit(untidy.clone(), |c| c.key_name = None), json!({"keyName": null}));
    let move_zone = |c: &mut AwsMachineProviderConfig| {
        c.placement.as_mut().unwrap().availability_zone = Some("us-east-2b".into());
    };
    assert_eq!(
        patch_of_edit(untidy, move_zone),
        json!({"placement": {"availabilityZone": "us-east-2b"}})
    );
}

#[test]
fn a_list_item_keeps_its_spelling_when_the_list_is_edited() {
    let groups = json!({"securityGroups": ["sg-1", {"id": "sg-2", "future": 1}]});
    let patch = patch_of_edit(groups, |config| {
        let groups = config.security_groups.as_mut().unwrap();
        groups.reverse();
        groups.insert(0, ResourceReference::by_id("sg-0"));
    });
    assert_eq!(
        patch["securityGroups"],
        json!([{"id": "sg-0"}, {"id": "sg-2", "future": 1}, "sg-1"])
    );
}

#[test]
fn clearing_a_field_also_removes_its_other_spelling() {
    let patch =
        patch_of_edit(json!({"InstanceType": "loses"}), |config| config.instance_type = None);
    assert_eq!(patch, json!({"instanceType": null, "InstanceType": null}));
}

#[test]
fn a_patch_is_guarded_by_the_resource_version_and_keeps_untidy_metadata() {
    let mut input = full_machine();
    input["metadata"]["future"] = json!(1);
    input["metadata"]["labels"]["count"] = json!(2);
    let old = decode(&input);
    let mut new = old.clone();
    assert_eq!(merge_patch(&old, &new), None);
    new.metadata.labels.as_mut().unwrap().insert("team".into(), "a".into());
    let expected = json!({"metadata": {"labels": {"team": "a"}, "resourceVersion": "81532"}});
    assert_eq!(merge_patch(&old, &new), Some(expected));
}

#[test]
fn a_spec_built_in_code_states_its_kind() {
    let config = AwsMachineProviderConfig::default().with_ami(ResourceReference::by_id("ami-1"));
    let built = Machine::default().with_spec(MachineSpec::default().with_provider_spec(config));
    assert_eq!(decode(&json!(built)), built);
    assert_eq!(built.provider_spec().unwrap().kind(), Some("AWSMachineProviderConfig"));
}

#[test]
fn debug_output_leaves_out_unknown_values() {
    let shown = format!("{:?}", config(json!({"secretKey": "hunter2"})));
    assert!(shown.contains("secretKey") && !shown.contains("hunter2"), "{shown}");
}
