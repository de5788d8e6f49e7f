//! Compares the Azure provider spec with upstream's.

use machine_api::prelude::*;
use machine_api::types::machine::v1beta1::PlatformConfig;
use machine_api::types::machine::v1beta1::ProviderSpecValue;
use machine_api::types::machine::v1beta1::azure::AzureMachineProviderSpec as Spec;
use serde_json::json;

use crate::admission::Alias;
use crate::{admission, fields, manifests};

#[test]
#[ignore = "needs ../shared"]
fn corpus_fields() {
    fields::assert_spec_and_status::<Spec>("AzureMachineProviderStatus");
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_admission() {
    let aliases = [
        Alias { upstream: "image.Offer", wire: "image.offer" },
        Alias { upstream: "image.Publisher", wire: "image.publisher" },
        Alias { upstream: "image.SKU", wire: "image.sku" },
        Alias { upstream: "image.Version", wire: "image.version" },
    ];
    let only_we_refuse = admission::replay::<Spec>(&aliases);
    admission::assert_manual_lists("Azure", &only_we_refuse);
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_manifests() {
    manifests::assert_manifests("azure", &[]);
    // The other file there has only an unknown key, which is a warning.
    manifests::assert_manifests("nonconforming", &["azure-docs-machineset-worker.yaml"]);
}

#[test]
fn a_spec_of_either_group_stays_other_and_an_edit_keeps_the_spelling_of_its_price() {
    for api_version in ["machine.openshift.io/v1beta1", "azureproviderconfig.openshift.io/v1beta1"]
    {
        let mut value = json!({
            "apiVersion": api_version,
            "kind": "AzureMachineProviderSpec",
            "spotVMOptions": {"maxPrice": 0.5},
        });
        let machine = json!({"spec": {"providerSpec": {"value": value}}});
        let mut machine: Machine = serde_json::from_value(machine).unwrap();
        assert!(matches!(machine.provider_spec(), Some(ProviderSpecValue::Other(_))));

        machine.edit_platform_config(|spec: &mut Spec| spec.set_zone("2")).unwrap();
        value["zone"] = json!("2");
        assert_eq!(json!(machine.provider_spec()), value);
        let spot = machine.platform_config::<Spec>().unwrap().spot_vm_options.unwrap();
        assert_eq!(spot.max_price, Some("500m".parse().unwrap()));
    }
}
