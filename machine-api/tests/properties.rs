//! Tests the properties that hold for any object, however damaged.

#![cfg(test)]

use machine_api::prelude::*;
use machine_api::types::FeatureSet;
use machine_api::validation::{Report, Validate};
use proptest::prelude::*;
use serde_json::{Value, json};
use testkit::fixtures::{CLUSTER, REGION, full_machine, full_machine_set, machine, patched};
use testkit::strategies::{damaged, seeded};

fn objects(max_changes: usize) -> impl Strategy<Value = Value> {
    let unset = json!({
        "instanceType": null,
        "userDataSecret": null,
        "credentialsSecret": null,
        "spotMarketOptions": {},
    });
    prop_oneof![
        damaged(full_machine(), max_changes),
        damaged(full_machine_set(), max_changes),
        damaged(machine(unset), max_changes),
    ]
}

fn contexts() -> impl Strategy<Value = Context> {
    let aws = Context::default().with_platform(Platform::Aws).with_cluster_id(CLUSTER);
    proptest::sample::select(vec![
        Context::default(),
        Context::default().with_platform(Platform::Gcp),
        aws.clone().with_feature_gates(FeatureSet::TechPreviewNoUpgrade),
        aws.with_region(REGION),
    ])
}

fn from_json(text: &str, kind: &Value) -> Object {
    match kind.as_str() {
        Some("Machine") => serde_json::from_str::<Machine>(text).unwrap().into(),
        _ => serde_json::from_str::<MachineSet>(text).unwrap().into(),
    }
}

fn decode(value: &Value) -> Object {
    from_json(&value.to_string(), &value["kind"])
}

/// Runs the rules alone, which `validate` never runs without the defaults.
fn is_valid_as_it_stands(object: &impl Validate, context: &Context) -> bool {
    let mut report = Report::default();
    object.check(context, &mut report);
    !report.has_errors()
}

/// Returns whether `after` still has all that `before` set.
fn keeps(before: &Value, after: &Value) -> bool {
    match (before, after) {
        (Value::Object(before), Value::Object(after)) => {
            before.iter().all(|(key, value)| after.get(key).is_some_and(|now| keeps(value, now)))
        }
        _ => before == after || before.is_null() || before == "",
    }
}

fn without_nulls(value: Value) -> Value {
    patched(json!({}), value)
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn an_object_survives_json(input in objects(25)) {
        let encoded = serde_json::to_string(&decode(&input))?;
        prop_assert_eq!(&serde_json::from_str::<Value>(&encoded)?, &input);
        prop_assert_eq!(from_json(&encoded, &input["kind"]), decode(&input));
    }

    #[test]
    fn an_object_survives_yaml(input in objects(25)) {
        let yaml = manifest::to_yaml(&decode(&input))?;
        let document = manifest::Reader::new(yaml.as_bytes()).next().unwrap()?;
        prop_assert_eq!(json!(document.object()?), input);
    }

    #[test]
    fn defaulting_removes_nothing_and_twice_equals_once(
        input in objects(25),
        context in contexts(),
    ) {
        let mut object = decode(&input);
        apply_defaults(&mut object, &context);
        let once = json!(object);
        prop_assert!(keeps(&input, &once), "{once}");
        for mut again in [object, decode(&once)] {
            apply_defaults(&mut again, &context);
            prop_assert_eq!(&json!(again), &once);
        }
    }

    #[test]
    fn defaulting_keeps_valid_input_valid(input in objects(3), mut context in contexts()) {
        if let Ok(valid) = validate(decode(&input), &context) {
            prop_assert!(validate(decode(&json!(*valid)), &context).is_ok());
        }
        // Without a platform or region, the rules see the same before the defaults as after.
        (context.platform, context.region) = (None, None);
        let mut object = decode(&input);
        if is_valid_as_it_stands(&object, &context) {
            apply_defaults(&mut object, &context);
            prop_assert!(is_valid_as_it_stands(&object, &context));
        }
    }

    #[test]
    fn validation_never_panics_and_its_findings_are_printable(
        old in objects(25),
        new in objects(25),
        context in contexts(),
    ) {
        let (old, new) = (decode(&old), decode(&new));
        let created = validate(new.clone(), &context).err().unwrap_or_default();
        for finding in created.iter().chain(&validate_update(&old, &new, &context)) {
            prop_assert!(!finding.to_string().contains(char::is_control), "{finding:?}");
        }
        prop_assert!(!validate_update(&new, &new, &context).has_errors());
    }

    #[test]
    fn a_patch_turns_the_old_object_into_the_new(
        old in damaged(full_machine(), 8),
        new in damaged(full_machine(), 8),
    ) {
        let no_version = json!({"metadata": {"resourceVersion": null}});
        let old = patched(old, no_version.clone());
        let new = patched(new, no_version);
        let typed_old: Machine = serde_json::from_value(old.clone())?;
        let typed_new: Machine = serde_json::from_value(new.clone())?;
        let patch = merge_patch(&typed_old, &typed_new).unwrap_or(json!({}));
        prop_assert_eq!(without_nulls(patched(old, patch)), without_nulls(new));
    }
}
