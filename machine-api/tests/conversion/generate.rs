//! Objects generated from the field tables, so that a new field is covered at once.

use machine_api::types::infrastructure::{v1alpha6, v1alpha7, v1beta1, v1beta2};
use machine_api::types::machine::v1alpha1::openstack::OpenstackProviderSpec;
use machine_api::types::machine::v1beta1::{Machine, MachineSet};
use machine_api_types::internal::wire::{Field, Shape, Struct};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::{ALPHA6, ALPHA7, BETA1, HUB, OPENSHIFT};

/// The values of a string field. They are few, so that equal items and fields come up often.
const TEXTS: [&str; 6] = ["", "a", "b", "a,,b", "Secret", "Ready"];

/// The `apiVersion`, `kind` and fields of each version of each kind.
pub(crate) const KINDS: [(&str, &str, &[Field]); 12] = [
    (ALPHA6, "OpenStackMachine", v1alpha6::OpenStackMachine::FIELDS),
    (ALPHA7, "OpenStackMachine", v1alpha7::OpenStackMachine::FIELDS),
    (BETA1, "OpenStackMachine", v1beta1::OpenStackMachine::FIELDS),
    (HUB, "OpenStackMachine", v1beta2::OpenStackMachine::FIELDS),
    (ALPHA6, "OpenStackMachineTemplate", v1alpha6::OpenStackMachineTemplate::FIELDS),
    (ALPHA7, "OpenStackMachineTemplate", v1alpha7::OpenStackMachineTemplate::FIELDS),
    (BETA1, "OpenStackMachineTemplate", v1beta1::OpenStackMachineTemplate::FIELDS),
    (HUB, "OpenStackMachineTemplate", v1beta2::OpenStackMachineTemplate::FIELDS),
    (OPENSHIFT, "Machine", Machine::FIELDS),
    (OPENSHIFT, "MachineSet", MachineSet::FIELDS),
    (BETA1, "OpenStackServerGroup", v1beta1::OpenStackServerGroup::FIELDS),
    (HUB, "OpenStackServerGroup", v1beta2::OpenStackServerGroup::FIELDS),
];

/// Generates a machine or template of any version, in which every value has its field's type.
pub(crate) fn objects() -> BoxedStrategy<Value> {
    let kinds = KINDS[..10].iter().map(|(version, kind, fields)| {
        let is_openshift = *version == OPENSHIFT;
        let provider_spec = if is_openshift { spec(OPENSHIFT) } else { Just(Value::Null).boxed() };
        (record(fields), provider_spec).prop_map(move |(mut object, provider_spec)| {
            (object["apiVersion"], object["kind"]) = (json!(version), json!(kind));
            match *kind {
                "Machine" => object["spec"]["providerSpec"]["value"] = provider_spec,
                "MachineSet" => {
                    object["spec"]["template"]["spec"]["providerSpec"]["value"] = provider_spec
                }
                _ => {}
            }
            object
        })
    });
    proptest::strategy::Union::new(kinds).boxed()
}

/// Generates the spec of a server in this version.
pub(crate) fn spec(version: &str) -> BoxedStrategy<Value> {
    let (.., fields) = KINDS.iter().find(|kind| kind.0 == version).unwrap();
    if version != OPENSHIFT {
        return values_of(&fields.iter().find(|field| field.name == "spec").unwrap().shape);
    }
    let named = |mut spec: Value| {
        (spec["apiVersion"], spec["kind"]) =
            (json!(OpenstackProviderSpec::API_VERSION), json!(OpenstackProviderSpec::KIND));
        spec
    };
    record(OpenstackProviderSpec::FIELDS).prop_map(named).boxed()
}

pub(crate) fn record(fields: &'static [Field]) -> BoxedStrategy<Value> {
    let entries = fields.iter().map(|field| {
        let chance = if matches!(field.name, "spec" | "template" | "ports") { 0.95 } else { 0.45 };
        (Just(field.name), proptest::option::weighted(chance, values_of(&field.shape)))
    });
    let set = |(name, value): (&'static str, Option<Value>)| Some((name, value?));
    entries
        .collect::<Vec<_>>()
        .prop_map(move |all| all.into_iter().filter_map(set).collect())
        .boxed()
}

fn values_of(shape: &'static Shape) -> BoxedStrategy<Value> {
    let one_of = |values: Value| select(values.as_array().unwrap().clone()).boxed();
    match shape {
        Shape::Text | Shape::Secret | Shape::Any => one_of(json!(TEXTS)),
        Shape::Enum { values, .. } => one_of(json!(values)),
        Shape::Integer(_) => one_of(json!([0, 4, 50])),
        Shape::IntegerOrText | Shape::Quantity => one_of(json!([4, "16Gi"])),
        Shape::Boolean => one_of(json!([true, false])),
        Shape::Time => one_of(json!(["2026-01-31T12:00:00Z"])),
        Shape::List(item) => vec(values_of(item), 0..3).prop_map(Value::from).boxed(),
        Shape::Map(item) => {
            btree_map(select(&TEXTS[..]), values_of(item), 0..3).prop_map(Value::from_iter).boxed()
        }
        Shape::FreeFields(_) => {
            let values = json!([
                "['switchdev']",
                "[\"switchdev\"]",
                "switchdev,rdma",
                ["switchdev"],
                "true",
                "True",
                true,
                "false"
            ]);
            btree_map(select(&["capabilities", "trusted", "other"][..]), one_of(values), 0..3)
                .prop_map(Value::from_iter)
                .boxed()
        }
        Shape::Struct(fields) => record(fields),
        Shape::Foreign(_) => one_of(json!([
            null, {}, {"name": "m"}, {"annotations": {}}, {"name": "m", "annotations": null},
            {"name": "m", "uid": "u", "finalizers": ["f"], "creationTimestamp": null,
             "annotations": {"a": "b"}},
        ])),
    }
}
