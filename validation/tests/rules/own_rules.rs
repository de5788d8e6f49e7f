//! Tests the rules that a user adds to a context.

use machine_api_types::machine::v1beta1::aws::AwsMachineProviderConfig;
use machine_api_types::machine::v1beta1::{Machine, MachineSet};
use machine_api_types::{FieldPath, Object};
use machine_api_validation::{Context, Finding, Report, check, validate_launched, validate_update};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use testkit::fixtures::{machine, machine_set};

fn read<T: DeserializeOwned>(json: Value) -> T {
    serde_json::from_value(json).unwrap()
}

fn no_large_types() -> Context {
    Context::default().with_provider_spec_rule(|config: &AwsMachineProviderConfig| {
        if config.instance_type.as_deref() == Some("m5.large") {
            return vec![Finding::error("a.io/size", FieldPath::from_iter(["instanceType"]), "no")];
        }
        Vec::new()
    })
}

fn own_findings(report: &Report) -> Vec<String> {
    let own = report.iter().filter(|finding| finding.code().contains('/'));
    own.map(|finding| format!("{} {}", finding.severity(), finding.field())).collect()
}

#[test]
fn a_rule_for_a_provider_spec_sees_the_defaults_wherever_the_spec_is() {
    let context = no_large_types();
    let defaulted = machine(json!({"instanceType": null}));
    let in_set = check(Object::from(read::<MachineSet>(machine_set(&defaulted))), &context);
    assert_eq!(own_findings(&in_set), ["error spec.template.spec.providerSpec.value.instanceType"]);
    let bare: AwsMachineProviderConfig = read(defaulted["spec"]["providerSpec"]["value"].clone());
    assert_eq!(own_findings(&check(bare, &context)), ["error instanceType"]);
    assert!(check(read::<Machine>(machine(json!({}))), &context).is_empty());
}

#[test]
fn a_rule_for_a_kind_runs_on_that_kind_alone() {
    let context = Context::default().with_rule(|_: &MachineSet| {
        vec![Finding::warning("a.io/set", FieldPath::from_iter(["spec"]), "a\nb")]
    });
    let report =
        check(Object::from(read::<MachineSet>(machine_set(&machine(json!({}))))), &context);
    assert_eq!(own_findings(&report), ["warning spec"]);
    assert_eq!(report.to_string().lines().count(), report.iter().count());
    assert!(check(Object::from(read::<Machine>(machine(json!({})))), &context).is_empty());
    assert!(context == context.clone() && context != Context::default());
}

#[test]
fn a_new_rule_only_warns_of_a_machine_that_exists() {
    let context = no_large_types();
    let field = "spec.providerSpec.value.instanceType";
    let allowed: Machine = read(machine(json!({})));
    let refused: Machine = read(machine(json!({"instanceType": "m5.large"})));

    let edited = validate_update(&allowed, &refused, &context);
    assert_eq!(own_findings(&edited), [format!("error {field}")]);
    let unchanged = validate_update(&refused, &refused, &context);
    assert_eq!(own_findings(&unchanged), [format!("warning {field}")]);
    let launched = validate_launched(refused, &context).unwrap();
    assert_eq!(own_findings(launched.warnings()), [format!("warning {field}")]);
}
