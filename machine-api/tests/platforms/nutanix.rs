//! Compares the Nutanix provider spec with upstream's, and moves one to another failure domain.

use machine_api::prelude::*;
use machine_api::types::machine::v1::nutanix::NutanixMachineProviderConfig as Config;
use machine_api::types::machine::v1beta1::{PlatformConfig, PlatformConfigError};
use serde_json::{Value, json};

use crate::admission::Alias;
use crate::{admission, fields, manifests};

#[test]
#[ignore = "needs ../shared"]
fn corpus_fields() {
    fields::assert_spec_and_status::<Config>("NutanixMachineProviderStatus");
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_admission() {
    let aliases = [Alias { upstream: "subnet", wire: "subnets" }];
    let only_we_refuse = admission::replay::<Config>(&aliases);
    admission::assert_manual_lists("Nutanix", &only_we_refuse);
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_manifests() {
    manifests::assert_manifests("nutanix", &["provider-worker-machineset.yaml"]);
}

fn machine_set_with(spec: Value) -> MachineSet {
    let template = json!({"spec": {"providerSpec": {"value": spec}}});
    serde_json::from_value(json!({"spec": {"template": template}})).unwrap()
}

#[test]
fn a_copy_for_another_zone_changes_only_the_failure_domain() {
    let spec = |domain: &str| {
        json!({
            "kind": Config::KIND,
            "cluster": {"type": "name", "name": "one"},
            "memorySize": "16384Mi",
            "gpus": null,
            "failureDomain": {"name": domain},
        })
    };
    let copy = machine_set_with(spec("east")).for_zone::<Config>("workers-west", "west").unwrap();
    assert_eq!(json!(copy.provider_spec()), spec("west"));
    assert_eq!(copy.platform_config::<Config>().unwrap().zone(), Some("west"));
}

#[test]
fn a_storage_container_ties_a_set_to_its_zone() {
    let disk = json!({"storageConfig": {"storageContainer": {"type": "uuid"}}});
    let set = machine_set_with(json!({"kind": Config::KIND, "dataDisks": [disk]}));
    let error = set.for_zone::<Config>("workers-west", "west").unwrap_err();
    assert!(matches!(error, PlatformConfigError::TiedToZone { .. }), "{error}");
}
