//! Compares the PowerVS provider spec with upstream's.

use machine_api::prelude::*;
use machine_api::types::machine::v1::powervs::PowerVsMachineProviderConfig as Config;
use machine_api::types::machine::v1alpha1::powervs::PowerVsMachineProviderConfig as OlderConfig;
use machine_api::types::machine::v1beta1::ProviderSpecValue;
use serde_json::json;

use crate::admission::Alias;
use crate::{admission, fields, manifests};

#[test]
#[ignore = "needs ../shared"]
fn corpus_fields() {
    fields::assert_spec_and_status::<Config>("PowerVSMachineProviderStatus");
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_admission() {
    let aliases = [Alias { upstream: "processor", wire: "processors" }];
    let only_we_refuse = admission::replay::<Config>(&aliases);
    admission::assert_manual_lists("PowerVS", &only_we_refuse);
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_manifests() {
    manifests::assert_manifests("powervs", &[]);
}

#[test]
fn the_older_spec_stays_other_and_is_edited_through_its_own_type() {
    let mut value = json!({
        "apiVersion": "powervsproviderconfig.openshift.io/v1alpha1",
        "kind": "PowerVSMachineProviderConfig",
        "serviceInstanceID": "workspace",
        "memory": "32",
    });
    let machine = json!({"spec": {"providerSpec": {"value": value}}});
    let mut machine: Machine = serde_json::from_value(machine).unwrap();
    assert!(matches!(machine.provider_spec(), Some(ProviderSpecValue::Other(_))));

    let edit = |config: &mut OlderConfig| config.memory = Some("64".to_owned());
    machine.edit_platform_config(edit).unwrap();
    value["memory"] = json!("64");
    assert_eq!(json!(machine.provider_spec()), value);
}
