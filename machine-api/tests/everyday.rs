//! Tests the short calls for everyday work: copying a set to another zone, converting structs, and
//! finding an object's cloud.

#![cfg(test)]

use std::collections::BTreeSet;

use machine_api::prelude::*;
use machine_api::types::core::v1::Taint;
use machine_api::types::infrastructure::{v1alpha6, v1beta2};
use machine_api::types::k8s_openapi::api::core::v1 as core;
use machine_api::types::k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;
use machine_api::types::machine::v1alpha1::openstack::OpenstackProviderSpec;
use machine_api::types::machine::v1beta1::aws::{AwsMachineProviderConfig, NetworkInterfaceType};
use machine_api::types::machine::v1beta1::ibmcloud::IbmCloudMachineProviderSpec;
use machine_api::types::machine::v1beta1::labels;
use machine_api::types::meta::v1::{LabelSelector, OwnerReference};
use machine_api::types::{RunsInCloud, config};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use testkit::fixtures::{machine, machine_set, patched};
use testkit::openstack;

const EFA_SET: &str = include_str!("../../examples/manifests/efa-machineset.yaml");

fn decode<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

#[test]
fn a_set_for_another_zone_is_the_manifest_with_that_zone_everywhere() {
    let set: MachineSet = manifest::from_str(EFA_SET).unwrap();
    let moved =
        set.for_zone::<AwsMachineProviderConfig>("forge-5m8dz-efa-us-east-2b", "us-east-2b");
    let expected: Value = manifest::from_str(&EFA_SET.replace("us-east-2a", "us-east-2b")).unwrap();
    assert_eq!(json!(moved.unwrap()), expected);
}

#[test]
fn a_template_without_a_zone_and_the_autoscalers_labels_are_moved_too() {
    let annotation = "capacity.cluster-autoscaler.kubernetes.io/labels";
    let labels = |zone| format!("kubernetes.io/arch=amd64,topology.kubernetes.io/zone={zone}");
    let mut set: MachineSet = manifest::from_str(EFA_SET).unwrap();
    set.metadata.annotations = Some([(annotation.to_owned(), labels("us-east-2a"))].into());
    set.aws_mut().unwrap().placement.as_mut().unwrap().availability_zone = None;

    let moved = set.for_zone::<AwsMachineProviderConfig>("b", "us-east-2b").unwrap();
    let subnet = &json!(moved.aws())["subnet"]["filters"][0]["values"][0];
    assert_eq!(subnet, "forge-5m8dz-subnet-private-us-east-2b");
    assert_eq!(moved.metadata.annotations.unwrap()[annotation], labels("us-east-2b"));
}

#[test]
fn what_is_named_for_the_zone_moves_along_on_every_platform() {
    let before = json!({
        "availabilityZone": "az1",
        "serverGroupName": "worker-az1",
        "rootVolume": {"diskSize": 30, "availabilityZone": "az1"},
    });
    let after: Value = serde_json::from_str(&before.to_string().replace("az1", "az2")).unwrap();
    let [before, after]: [MachineSet; 2] = [before, after]
        .map(|changes| decode(machine_set(&openstack::openshift_machine("c", "m", changes))));
    let moved = before.for_zone::<OpenstackProviderSpec>("b", "az2").unwrap();
    assert_eq!(moved.openstack(), after.openstack());

    let yaml = include_str!("../../examples/manifests/ibmcloud-machine.yaml");
    let with_subnet = |subnet| -> MachineSet {
        decode(machine_set(&manifest::from_str(&yaml.replace("workers-1", subnet)).unwrap()))
    };
    let moved = with_subnet("a-eu-de-1").for_zone::<IbmCloudMachineProviderSpec>("b", "eu-de-2");
    let spec = json!(moved.unwrap().ibmcloud());
    assert_eq!(spec["zone"], "eu-de-2");
    assert_eq!(spec["primaryNetworkInterface"]["subnet"], "a-eu-de-2");
    let stuck = with_subnet("aeu-de-1").for_zone::<IbmCloudMachineProviderSpec>("b", "eu-de-2");
    assert!(stuck.unwrap_err().to_string().contains("primaryNetworkInterface.subnet names"));
}

#[test]
fn a_server_group_keeps_its_name_beside_its_id() {
    let spec = json!({"availabilityZone": "az1", "serverGroupName": "w-az1", "serverGroupID": "g"});
    let set: MachineSet = decode(machine_set(&openstack::openshift_machine("c", "m", spec)));
    let moved = set.for_zone::<OpenstackProviderSpec>("b", "az2").unwrap();
    assert_eq!(json!(moved.openstack())["serverGroupName"], "w-az1");
}

#[test]
fn a_subnet_that_is_given_by_its_id_must_be_replaced_for_another_zone() {
    let set: MachineSet = decode(machine_set(&machine(json!({}))));
    assert!(set.for_zone::<AwsMachineProviderConfig>("a", "us-east-2a").is_ok());
    let error = set.for_zone::<AwsMachineProviderConfig>("b", "us-east-2b").unwrap_err();
    assert!(error.to_string().starts_with("providerSpec.value.subnet.id names"), "{error}");

    let set_subnet = |config: &mut AwsMachineProviderConfig| {
        config.subnet.get_or_insert_default().id = Some("subnet-0b".to_owned());
    };
    let moved = json!(set.for_zone_with("b", "us-east-2b", set_subnet).unwrap().aws());
    assert_eq!(moved["subnet"]["id"], "subnet-0b");
    assert_eq!(moved["placement"]["availabilityZone"], "us-east-2b");
}

#[test]
fn a_renamed_set_selects_only_its_own_machines_and_drops_what_the_server_wrote() {
    let last_applied = "kubectl.kubernetes.io/last-applied-configuration";
    let by_name = json!({"key": labels::MACHINE_SET, "operator": "In", "values": ["efa"]});
    let stored = json!({
        "metadata": {
            "uid": "u",
            "resourceVersion": "7",
            "finalizers": ["example.com/keep"],
            "annotations": {
                last_applied: "{}",
                "autoscaling.openshift.io/machineautoscaler": "openshift-machine-api/efa",
                "machine.openshift.io/cluster-api-autoscaler-node-group-max-size": "9",
                "team": "radio",
            },
        },
        "spec": {"selector": {"matchExpressions": [by_name]}},
        "status": {"replicas": 2},
    });
    let set: MachineSet = decode(patched(machine_set(&machine(json!({}))), stored));
    let copy = json!(validate(set.renamed("copy"), &Context::default()).unwrap());

    let metadata = json!({
        "name": "copy",
        "namespace": "openshift-machine-api",
        "annotations": {"team": "radio"},
    });
    assert_eq!((&copy["metadata"], &copy["status"]), (&metadata, &Value::Null));
    let members = json!({"pool": "efa", labels::MACHINE_SET: "copy"});
    assert_eq!(copy["spec"]["selector"]["matchLabels"], members);
    assert_eq!(copy["spec"]["selector"]["matchExpressions"][0]["values"], json!(["copy"]));
    assert_eq!(copy["spec"]["template"]["metadata"]["labels"], members);
}

#[test]
fn validating_a_set_leaves_its_replicas_to_the_autoscaler() {
    let set = patched(machine_set(&machine(json!({}))), json!({"spec": {"replicas": null}}));
    let valid = validate(decode::<MachineSet>(set), &Context::default()).unwrap();
    assert_eq!(json!(valid)["spec"].get("replicas"), None);
    assert_eq!(valid.replicas(), 1);
}

#[test]
fn a_stored_set_owns_its_replica() {
    let mut set: MachineSet = manifest::from_str(EFA_SET).unwrap();
    assert_eq!(set.owned_replica("efa-0"), None);

    set.metadata.uid = Some("u".to_owned());
    let machine = set.owned_replica("efa-0").unwrap();
    assert_eq!((set.role(), machine.role()), (Some("worker"), Some("worker")));
    let owner = json!({
        "apiVersion": "machine.openshift.io/v1beta1",
        "kind": "MachineSet",
        "name": "forge-5m8dz-efa-us-east-2a",
        "uid": "u",
        "controller": true,
        "blockOwnerDeletion": true,
    });
    assert_eq!(json!(machine.metadata.owner_references), json!([owner]));
}

#[test]
fn our_own_spec_is_edited_through_the_platform_trait_as_it_is_in_place() {
    let before: Machine = decode(machine(json!({"publicIP": true, "fromANewerCluster": [1]})));
    let edit = |config: &mut AwsMachineProviderConfig| config.public_ip = Some(false);
    let (mut in_place, mut through_trait) = (before.clone(), before);
    edit(in_place.aws_mut().unwrap());
    through_trait.edit_platform_config(edit).unwrap();
    assert_eq!(json!(through_trait), json!(in_place));
    assert_eq!(through_trait.aws().unwrap().public_ip, Some(false));
}

fn assert_converts<Ours, Theirs>(value: Value)
where
    Ours: DeserializeOwned + Serialize + From<Theirs>,
    Theirs: DeserializeOwned + Serialize + From<Ours>,
{
    assert_eq!(json!(Ours::from(decode::<Theirs>(value.clone()))), value);
    assert_eq!(json!(Theirs::from(decode::<Ours>(value.clone()))), value);
}

#[test]
fn kubernetes_own_structs_convert_both_ways() {
    assert_converts::<Taint, core::Taint>(json!({
        "key": "gpu",
        "value": "a100",
        "effect": "NoExecute",
        "timeAdded": "2026-01-02T03:04:05Z",
    }));
    assert_converts::<OwnerReference, meta::OwnerReference>(json!({
        "apiVersion": "example.com/v1",
        "kind": "GpuPool",
        "name": "a",
        "uid": "u",
        "controller": true,
        "blockOwnerDeletion": false,
    }));
    assert_converts::<LabelSelector, meta::LabelSelector>(json!({
        "matchLabels": {"pool": "a"},
        "matchExpressions": [{"key": "zone", "operator": "NotIn", "values": ["b"]}],
    }));
}

#[test]
fn an_enum_is_listed_parsed_and_ordered() {
    use NetworkInterfaceType::{Efa, Ena};
    assert_eq!(NetworkInterfaceType::ALL, [Ena, Efa]);
    assert_eq!("EFA".parse(), Ok(Efa));
    assert_eq!(NetworkInterfaceType::from("ENA".to_owned()), Ena);
    assert_eq!(BTreeSet::from([Efa, Ena, Efa]).len(), 2);
    assert_eq!(decode::<Platform>(json!(Platform::IbmCloud)), Platform::IbmCloud);
}

#[test]
fn a_users_own_kind_has_a_merge_patch() {
    let old = json!({"metadata": {"resourceVersion": "7"}, "spec": {"size": 1, "zone": "a"}});
    let new = patched(old.clone(), json!({"spec": {"size": 2}}));
    let expected = json!({"metadata": {"resourceVersion": "7"}, "spec": {"size": 2}});
    assert_eq!(merge_patch(&old, &new), Some(expected));
}

#[test]
fn an_object_names_its_cloud_and_secrets() {
    let set: Object = decode::<MachineSet>(machine_set(&machine(json!({})))).into();
    let access = set.cloud_access().unwrap();
    assert_eq!(access.platform, Some(Platform::Aws));
    assert_eq!(access.region.as_deref(), Some("us-east-2"));
    assert_eq!(access.user_data_secret.unwrap().name, "worker-user-data");
    let field = access.credentials_secret.unwrap().field.to_string();
    assert_eq!(field, "spec.template.spec.providerSpec.value.credentialsSecret");

    let identity = json!({"identityRef": {"name": "login", "cloudName": "edge"}});
    let hub: v1beta2::OpenStackMachine = decode(openstack::machine("c", "m", identity));
    let access = hub.cloud_access().unwrap();
    assert_eq!(access.cloud.as_deref(), Some("edge"));
    assert_eq!(access.credentials_secret.as_ref().unwrap().name, "login");
    let oldest = convert::<v1alpha6::OpenStackMachine>(hub).unwrap().object;
    assert_eq!(oldest.cloud_access(), Some(access));

    assert_eq!(config::v1::Infrastructure::default().cloud_access(), None);
}
