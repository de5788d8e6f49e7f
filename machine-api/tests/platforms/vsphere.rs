//! Compares the vSphere provider spec with upstream's, and reads and edits one in a MachineSet.

use machine_api::prelude::*;
use machine_api::types::machine::v1beta1::vsphere::{
    InstanceState, VSphereMachineProviderSpec as Spec,
};
use machine_api::types::machine::v1beta1::{
    PlatformConfig, PlatformConfigError, ProviderSpecValue,
};
use serde_json::json;

use crate::admission::Alias;
use crate::{admission, fields, manifests};

#[test]
#[ignore = "needs ../shared"]
fn corpus_fields() {
    fields::assert_spec_and_status::<Spec>("VSphereMachineProviderStatus");
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_admission() {
    let aliases = [Alias { upstream: "disks", wire: "dataDisks" }];
    let only_we_refuse = admission::replay::<Spec>(&aliases);
    admission::assert_manual_lists("vSphere", &only_we_refuse);
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_manifests() {
    manifests::assert_manifests("vsphere", &[]);
}

#[test]
fn a_machine_is_read_through_the_platform_trait() {
    let machine: Machine = manifest::from_str(
        "
        spec:
          providerSpec:
            value:
              apiVersion: vsphereprovider.openshift.io/v1beta1
              workspace: {server: vcenter.example.com}
              credentialsSecret: {name: vcenter}
              userDataSecret: {name: boot}
        status:
          providerStatus: {instanceState: poweredOn, taskRef: task-7}
        ",
    )
    .unwrap();
    assert!(matches!(machine.provider_spec(), Some(ProviderSpecValue::Other(_))));

    let spec: Spec = machine.platform_config().unwrap();
    assert_eq!((spec.region(), spec.zone()), (Some("vcenter.example.com"), None));
    assert_eq!(spec.credentials_secret().unwrap().name, "vcenter");
    assert_eq!(spec.user_data_secret().unwrap().name, "boot");

    let status = machine.platform_status::<Spec>().unwrap().unwrap();
    assert_eq!(status.instance_state, Some(InstanceState::PoweredOn));
    assert_eq!(status.task_ref.as_deref(), Some("task-7"));
}

#[test]
fn a_copy_for_another_zone_needs_that_zones_workspace() {
    let spec = |pool: &str| json!({"kind": Spec::KIND, "workspace": {"resourcepool": pool}});
    let template = json!({"spec": {"providerSpec": {"value": spec("east")}}});
    let set: MachineSet = serde_json::from_value(json!({"spec": {"template": template}})).unwrap();

    let error = set.for_zone::<Spec>("workers-west", "west").unwrap_err();
    assert!(matches!(error, PlatformConfigError::TiedToZone { field: "workspace", .. }));

    let copy = set.for_zone_with("workers-west", "west", |spec: &mut Spec| {
        spec.workspace.get_or_insert_default().resource_pool = Some("west".to_owned());
    });
    assert_eq!(json!(copy.unwrap().provider_spec()), spec("west"));
}
