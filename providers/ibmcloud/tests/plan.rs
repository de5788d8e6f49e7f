//! What a spec's fields do to its plan.

#![cfg(test)]

use std::collections::BTreeSet;

use machine_api_types::internal::wire::Wire;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_types::machine::v1beta1::ibmcloud::IbmCloudMachineProviderSpec;
use machine_api_validation::{Context, validate};
use serde_json::{Value, json};
use testkit::fields::{leaves, set};

fn plan_with(pointer: &str, value: &Value) -> Value {
    let mut spec = json!({
        "apiVersion": IbmCloudMachineProviderSpec::API_VERSION,
        "kind": IbmCloudMachineProviderSpec::KIND,
        "region": "eu-de",
        "zone": "eu-de-1",
        "profile": "bx2-4x16",
        "image": "a",
        "resourceGroup": "a",
        "vpc": "a",
        "primaryNetworkInterface": {"subnet": "a"},
        "bootVolume": {"profile": "sdp"},
        "tags": [{"name": "a"}],
    });
    set(&mut spec, pointer, value);
    let machine = json!({"metadata": {"name": "a"}, "spec": {"providerSpec": {"value": spec}}});
    let machine: Machine = serde_json::from_value(machine).unwrap();
    let valid = validate(machine, &Context::default().with_cluster_id("mill"));
    json!(machine_api_ibmcloud::plan(&valid.unwrap()).unwrap())
}

#[test]
fn each_field_changes_the_plan_or_is_listed_as_having_no_effect() {
    let effective = json!({
        "/vpc": "b",
        "/image": "b",
        "/profile": "bx2-8x32",
        "/zone": "eu-de-2",
        "/resourceGroup": "b",
        "/networkResourceGroup": "b",
        "/dedicatedHost": "b",
        "/tags/0/name": "b",
        "/tags/0/value": "b",
        "/primaryNetworkInterface/subnet": "b", "/primaryNetworkInterface/securityGroups/0": "b",
        "/bootVolume/encryptionKey": "crn:v1:bluemix:public:kms:eu-de:a/1:2:key:3",
        "/bootVolume/profile": "10iops-tier", "/bootVolume/sizeGiB": 120, "/bootVolume/iops": 3000,
        "/bootVolume/bandwidth": 1000,
    });
    let plain = plan_with("/vpc", &json!("a"));
    for (pointer, value) in effective.as_object().unwrap() {
        assert_ne!(plan_with(pointer, value), plain, "{pointer}");
    }
    assert_eq!(plan_with("/metadata", &json!({"name": "b"})), plain);

    // These choose the spec's type, the endpoint and the Secrets, none of which a plan shows.
    let elsewhere =
        ["/apiVersion", "/kind", "/region", "/userDataSecret/name", "/credentialsSecret/name"];
    let covered = effective.as_object().unwrap().keys().map(String::as_str);
    let covered: BTreeSet<_> = covered.chain(elsewhere).chain(["/metadata"]).collect();
    let all = leaves(&IbmCloudMachineProviderSpec::SHAPE);
    assert_eq!(covered, all.iter().map(|(pointer, _)| pointer.as_str()).collect());
}
