//! Tests what holds for each object in `objects.yaml`, however damaged.

use machine_api::prelude::*;
use machine_api::types::Architecture;
use machine_api::validation::check;
use proptest::prelude::*;
use proptest::strategy::Union;
use serde_json::{Value, json};
use testkit::strategies::{damaged, seeded};

/// Returns the objects of the file, with each provider spec put into a Machine.
fn samples() -> Vec<Value> {
    let mut objects = Vec::new();
    for document in manifest::Reader::new(&include_bytes!("objects.yaml")[..]) {
        let json = document.unwrap().to_json();
        if json.get("metadata").is_some() {
            objects.push(json);
            continue;
        }
        objects.push(json!({
            "apiVersion": "machine.openshift.io/v1beta1",
            "kind": "Machine",
            "metadata": {"name": "worker-0"},
            "spec": {"providerSpec": {"value": json}},
        }));
    }
    objects
}

fn objects() -> impl Strategy<Value = Value> {
    Union::new(samples().into_iter().map(|sample| damaged(sample, 8)))
}

fn contexts() -> impl Strategy<Value = Context> {
    let known = Context::default().with_cluster_id("mill").with_architecture(Architecture::Arm64);
    let mut contexts = vec![Context::default(), known.clone()];
    contexts.extend(Platform::ALL.iter().map(|platform| known.clone().with_platform(*platform)));
    proptest::sample::select(contexts)
}

fn decode(json: &Value) -> Object {
    Object::from_json(json).unwrap()
}

#[test]
fn the_samples_are_valid() {
    for sample in samples() {
        let report = check(decode(&sample), &Context::default());
        assert!(!report.has_errors(), "{sample}\n{report}");
    }
}

proptest! {
    #![proptest_config(seeded(800))]

    #[test]
    fn an_object_survives_yaml(input in objects()) {
        let yaml = manifest::to_yaml(&decode(&input))?;
        let document = manifest::Reader::new(yaml.as_bytes()).next().unwrap()?;
        prop_assert_eq!(json!(document.object()?), input);
    }

    #[test]
    fn defaulting_twice_equals_once(input in objects(), context in contexts()) {
        let mut object = decode(&input);
        apply_defaults(&mut object, &context);
        let once = json!(object);
        let mut again = decode(&once);
        apply_defaults(&mut again, &context);
        prop_assert_eq!(json!(again), once);
    }

    #[test]
    fn defaults_change_no_verdict_and_findings_are_printable(
        input in objects(),
        context in contexts(),
    ) {
        let mut object = decode(&input);
        let report = check(object.clone(), &context);
        for finding in &report {
            prop_assert!(!finding.to_string().contains(char::is_control), "{finding:?}");
        }
        prop_assert!(!validate_update(&object, &object, &context).has_errors());
        apply_defaults(&mut object, &context);
        let stored = check(decode(&json!(object)), &context);
        prop_assert_eq!(stored.has_errors(), report.has_errors());
    }
}
