//! Tests that a platform from outside our crates is read, edited and planned like one of ours.

#![cfg(test)]

use machine_api::plan::{PlanError, Planner};
use machine_api::prelude::*;
use machine_api::provider::Plan;
use machine_api::types::machine::v1beta1::aws::AwsMachineProviderConfig;
use machine_api::types::machine::v1beta1::{PlatformConfig, PlatformConfigError};
use machine_api::types::{CloudAccess, RunsInCloud, SecretName};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use testkit::fixtures::{machine, machine_set, patched};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct RackConfig {
    site: String,
    rack: String,
    #[serde(default)]
    disks: Vec<Disk>,
    #[serde(skip_serializing_if = "Option::is_none")]
    login_secret: Option<String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Disk {
    size: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
}

fn disk(size: u32) -> Disk {
    Disk { size, name: None }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct RackStatus {
    slot: u8,
}

impl PlatformConfig for RackConfig {
    const PLATFORM: Platform = Platform::External;
    const API_VERSION: &str = "racks.example.com/v1";
    const KIND: &str = "RackConfig";
    type Status = RackStatus;

    fn region(&self) -> Option<&str> {
        Some(&self.site)
    }

    fn zone(&self) -> Option<&str> {
        Some(&self.rack)
    }

    fn set_zone(&mut self, zone: &str) {
        self.rack = zone.to_owned();
    }

    fn credentials_secret(&self) -> Option<SecretName> {
        Some(SecretName::new("loginSecret", self.login_secret.as_ref()?))
    }

    fn user_data_secret(&self) -> Option<SecretName> {
        None
    }
}

/// Returns a Machine whose spec has two fields that `RackConfig` lacks.
fn rack_machine_json(changes: Value) -> Value {
    let spec = json!({
        "apiVersion": "racks.example.com/v1",
        "kind": "RackConfig",
        "site": "oslo",
        "rack": "r1",
        "disks": [{"size": 100, "raid": 1}],
        "loginSecret": "rack-login",
        "firmware": {"channel": "stable"},
    });
    let mut machine = machine(json!({}));
    machine["spec"]["providerSpec"]["value"] = patched(spec, changes);
    machine
}

fn rack_machine(changes: Value) -> Machine {
    serde_json::from_value(rack_machine_json(changes)).unwrap()
}

fn rack_planner() -> Planner {
    Planner::new(Context::default()).with_platform(|config: &RackConfig, request| {
        let name = request.object().metadata.name.as_deref().unwrap();
        let mut plan = Plan::new("Machine", name);
        plan.push("racks", "Reserve", "reserve a slot", json!({"rack": config.rack}));
        Ok(plan)
    })
}

#[test]
fn it_is_read_as_its_own_type() {
    let config: RackConfig = rack_machine(json!({})).platform_config().unwrap();
    assert_eq!((config.site.as_str(), &config.disks[..]), ("oslo", &[disk(100)][..]));

    let access = CloudAccess::of(&config);
    assert_eq!(access.platform, Some(Platform::External));
    assert_eq!(access.region.as_deref(), Some("oslo"));
    assert_eq!(access.credentials_secret.unwrap().name, "rack-login");
}

#[test]
fn an_edit_keeps_the_fields_that_the_type_lacks() {
    let mut machine = rack_machine(json!({}));
    let edit = |config: &mut RackConfig| {
        config.disks[0].size = 200;
        config.login_secret = None;
    };
    machine.edit_platform_config(edit).unwrap();
    let changes = json!({"disks": [{"size": 200, "raid": 1}], "loginSecret": null});
    assert_eq!(json!(machine), rack_machine_json(changes));
}

/// Returns the stored disks after an edit, or `None` if it was refused and changed nothing.
fn edit_disks(disks: &Value, edit: impl FnOnce(&mut Vec<Disk>)) -> Option<Value> {
    let before = rack_machine(json!({"disks": disks}));
    let mut machine = before.clone();
    match machine.edit_platform_config(|config: &mut RackConfig| edit(&mut config.disks)) {
        Ok(()) => Some(json!(machine.provider_spec())["disks"].take()),
        Err(error) => {
            assert!(error.to_string().starts_with("providerSpec.value.disks has"), "{error}");
            assert_eq!(machine, before);
            None
        }
    }
}

#[test]
fn what_the_type_lacks_stays_with_its_item_or_the_edit_is_refused() {
    let (boot, data) = (json!({"size": 1, "boot": true}), json!({"size": 2, "ssd": true}));
    let disks = &json!([boot, data]);
    let grown_boot = json!({"size": 2, "boot": true});
    assert_eq!(edit_disks(disks, |all| all[0].size = 2), Some(json!([grown_boot, data])));
    assert_eq!(edit_disks(disks, |all| all.swap(0, 1)), Some(json!([data, boot])));
    assert_eq!(edit_disks(disks, |all| all.retain(|one| one.size == 2)), Some(json!([data])));
    let inserted = edit_disks(disks, |all| all.insert(0, disk(3)));
    assert_eq!(inserted, Some(json!([{"size": 3}, boot, data])));

    assert_eq!(edit_disks(disks, |all| *all = vec![disk(3)]), None);
    assert_eq!(edit_disks(disks, |all| *all = vec![disk(2), disk(3)]), None);
    assert_eq!(edit_disks(&json!([grown_boot, data]), |all| all.truncate(1)), None);
    let named = &json!([{"name": "a", "size": 1, "key": "of-a"}]);
    assert_eq!(edit_disks(named, |all| all[0] = Disk { size: 7, name: Some("z".into()) }), None);

    let fully_typed = &json!([{"size": 1}, {"size": 2}]);
    let replaced = edit_disks(fully_typed, |all| *all = vec![disk(3)]);
    assert_eq!(replaced, Some(json!([{"size": 3}])));
}

#[test]
fn an_edit_leaves_no_key_in_another_case_to_override_it() {
    let mut machine = rack_machine(json!({"loginSecret": null, "loginsecret": "old"}));
    let edit = |config: &mut RackConfig| config.login_secret = Some("new".to_owned());
    machine.edit_platform_config(edit).unwrap();
    assert_eq!(json!(machine), rack_machine_json(json!({"loginSecret": "new"})));

    let mut machine = rack_machine(json!({"disks": null, "Disks": [{"size": 1}]}));
    let edit = |config: &mut RackConfig| config.disks.push(disk(2));
    let result = machine.edit_platform_config(edit);
    assert!(matches!(result, Err(PlatformConfigError::AmbiguousEdit { .. })), "{result:?}");
}

#[test]
fn an_edit_that_changes_nothing_writes_no_default_of_the_type() {
    let before = rack_machine(json!({"disks": null}));
    let mut after = before.clone();
    after.edit_platform_config(|_: &mut RackConfig| {}).unwrap();
    assert_eq!(merge_patch(&before, &after), None);
}

#[test]
fn a_new_spec_gets_its_kind_and_a_status_comes_back() {
    let mut machine = Machine::default();
    let config = RackConfig { site: "oslo".into(), rack: "r1".into(), ..RackConfig::default() };
    machine.set_platform_config(&config).unwrap();
    assert_eq!(machine.platform_status::<RackConfig>().unwrap(), None);
    machine.set_platform_status::<RackConfig>(&RackStatus { slot: 7 }).unwrap();

    let stored: Machine = manifest::from_str(&manifest::to_yaml(&machine).unwrap()).unwrap();
    assert_eq!(stored.provider_spec().unwrap().kind(), Some("RackConfig"));
    assert_eq!(stored.platform_config::<RackConfig>().unwrap(), config);
    assert_eq!(stored.platform_status::<RackConfig>().unwrap(), Some(RackStatus { slot: 7 }));
}

#[test]
fn the_spec_of_another_platform_is_refused_and_left_alone() {
    let mut on_aws: Machine = serde_json::from_value(machine(json!({}))).unwrap();
    let error = on_aws.edit_platform_config(|config: &mut RackConfig| config.rack.clear());
    let error = error.unwrap_err().to_string();
    assert!(error.contains("`AWSMachineProviderConfig`, not RackConfig"), "{error}");
    assert_eq!(json!(on_aws), machine(json!({})));

    let error = rack_machine(json!({})).platform_config::<AwsMachineProviderConfig>();
    assert!(matches!(error, Err(PlatformConfigError::OtherKind { .. })));
    let error = Machine::default().platform_config::<RackConfig>();
    assert!(matches!(error, Err(PlatformConfigError::Missing { .. })));
}

#[test]
fn data_that_the_type_refuses_is_named_by_its_field() {
    let machine = rack_machine(json!({"disks": [{"size": "large"}]}));
    let error = machine.platform_config::<RackConfig>().unwrap_err();
    assert!(error.to_string().starts_with("providerSpec.value.disks[0].size "), "{error}");
    assert!(matches!(rack_planner().plan(machine), Err(PlanError::ProviderSpec(_))));

    let error = rack_planner().plan(rack_machine(json!({"rack": null}))).unwrap_err();
    assert!(error.to_string().contains("missing field `rack`"), "{error}");
}

#[test]
fn a_machine_and_a_set_for_another_zone_are_planned() {
    let plan = rack_planner().plan(rack_machine(json!({}))).unwrap().unwrap();
    assert_eq!(plan.step("Reserve").unwrap().request, json!({"rack": "r1"}));

    let set = machine_set(&rack_machine_json(json!({})));
    let set: MachineSet = serde_json::from_value(set).unwrap();
    let moved = set.for_zone::<RackConfig>("in-r2", "r2").unwrap();
    let plan = rack_planner().plan(moved).unwrap().unwrap();
    assert_eq!((plan.kind.as_str(), plan.name.as_str()), ("MachineSet", "in-r2"));
    assert_eq!(plan.step("Reserve").unwrap().request, json!({"rack": "r2"}));
}

#[test]
fn its_planner_gets_neither_another_kind_nor_an_invalid_machine() {
    let error = rack_planner().plan(rack_machine(json!({"kind": "AzureMachineProviderSpec"})));
    assert!(matches!(error, Err(PlanError::NoProvider { .. })), "{error:?}");

    for changes in [json!({}), json!({"kind": "AzureMachineProviderSpec"})] {
        let mut nameless = rack_machine(changes);
        nameless.metadata.name = None;
        assert!(matches!(rack_planner().plan(nameless), Err(PlanError::Invalid(_))));
    }
}

#[test]
fn an_untyped_spec_still_shows_the_secrets_that_every_platform_names_alike() {
    let machine = rack_machine(json!({"userDataSecret": {"name": "boot", "namespace": "other"}}));
    let secret = machine.cloud_access().unwrap().user_data_secret.unwrap();
    assert_eq!((secret.name.as_str(), secret.namespace.as_deref()), ("boot", Some("other")));
    assert_eq!(secret.field.to_string(), "spec.providerSpec.value.userDataSecret");
}
