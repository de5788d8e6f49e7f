//! Compares the GCP provider spec with upstream's.

use machine_api::prelude::*;
use machine_api::types::machine::v1beta1::PlatformConfig;
use machine_api::types::machine::v1beta1::ProviderSpecValue;
use machine_api::types::machine::v1beta1::gcp::GcpMachineProviderSpec as Spec;
use serde_json::json;

use crate::admission::Alias;
use crate::{admission, fields, manifests};

#[test]
#[ignore = "needs ../shared"]
fn corpus_fields() {
    fields::assert_spec_and_status::<Spec>("GCPMachineProviderStatus");
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_admission() {
    let aliases = [Alias { upstream: "gpus.Type", wire: "gpus.type" }];
    let only_we_refuse = admission::replay::<Spec>(&aliases);
    admission::assert_manual_lists("Google Cloud", &only_we_refuse);
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_manifests() {
    manifests::assert_manifests("gcp", &[]);
}

#[test]
fn a_spec_of_either_group_stays_other_and_is_edited_through_its_type() {
    for type_fields in [
        json!({"apiVersion": "machine.openshift.io/v1beta1", "kind": "GCPMachineProviderSpec"}),
        json!({"apiVersion": "gcpprovider.openshift.io/v1beta1"}),
    ] {
        let mut value = type_fields;
        value["region"] = json!("us-east1");
        value["disks"] = json!([{"labels": null, "newer": 1}]);
        let machine = json!({"spec": {"providerSpec": {"value": value}}});
        let mut machine: Machine = serde_json::from_value(machine).unwrap();
        assert!(matches!(machine.provider_spec(), Some(ProviderSpecValue::Other(_))));

        machine.edit_platform_config(|spec: &mut Spec| spec.set_zone("us-east1-c")).unwrap();
        value["zone"] = json!("us-east1-c");
        assert_eq!(json!(machine.provider_spec()), value);
        let spec = machine.platform_config::<Spec>().unwrap();
        assert_eq!((spec.region(), spec.zone()), (Some("us-east1"), Some("us-east1-c")));
    }
}
