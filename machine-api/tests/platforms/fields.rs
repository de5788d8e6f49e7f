//! Compares a struct's field table with the JSON paths of its Go twin.

use std::collections::BTreeMap;

use machine_api::types::machine::v1beta1::PlatformConfig;
use machine_api_types::internal::wire::{Shape, Wire};
use serde_json::Value;
use testkit::shared;

/// Asserts that `P` and its status have every field and enum value that Go's have.
pub(crate) fn assert_spec_and_status<P: PlatformConfig<Status: Wire> + Wire>(status_kind: &str) {
    assert_has_go_fields::<P>(P::KIND, &[]);
    assert_has_go_fields::<P::Status>(status_kind, &[]);
}

/// Asserts that `T` has every field and enum value of the Go type `kind`, with a matching type.
///
/// A field that was released as a `String` cannot become an enum, so its values are `constants`.
pub(crate) fn assert_has_go_fields<T: Wire>(kind: &str, constants: &[&str]) {
    let file = std::fs::read(shared(&format!("corpus/platforms/fields/{kind}.json"))).unwrap();
    let go_fields: Vec<Value> = serde_json::from_slice(&file).unwrap();
    assert!(!go_fields.is_empty());
    let shape = T::SHAPE;
    let mut ours = BTreeMap::new();
    list_paths(&shape, String::new(), &mut ours);

    let mut problems = Vec::new();
    for go_field in &go_fields {
        let path = go_field["path"].as_str().unwrap();
        let go_type = go_field["type"].as_str().unwrap();
        let Some(shape) = ours.get(path) else {
            problems.push(format!("{path} is missing"));
            continue;
        };
        if !is_same_type(shape, go_type) {
            problems.push(format!("{path} is {go_type} in Go, and {shape} here"));
        }
        let go_values = [&go_field["enum"], &go_field["markerEnum"]];
        for value in go_values.into_iter().filter_map(Value::as_array).flatten() {
            let value = value.as_str().unwrap();
            let has_value = matches!(shape, Shape::Enum { values, .. } if values.contains(&value));
            if !has_value && !constants.contains(&value) && !value.is_empty() {
                problems.push(format!("{path} lacks the value {value}"));
            }
        }
    }
    assert!(problems.is_empty(), "{kind}:\n{}", problems.join("\n"));
}

/// Adds every path within `shape` to `paths`. `[]` is a list's item, and `{}` a map's value.
fn list_paths<'a>(shape: &'a Shape, path: String, paths: &mut BTreeMap<String, &'a Shape>) {
    match shape {
        Shape::Struct(fields) | Shape::Foreign(fields) => {
            let dot = if path.is_empty() { "" } else { "." };
            for field in *fields {
                list_paths(&field.shape, format!("{path}{dot}{}", field.name), paths);
            }
        }
        Shape::List(item) => list_paths(item, format!("{path}[]"), paths),
        Shape::Map(value) | Shape::FreeFields(value) => {
            list_paths(value, format!("{path}{{}}"), paths);
        }
        _ => {}
    }
    paths.insert(path, shape);
}

fn is_same_type(shape: &Shape, go_type: &str) -> bool {
    match shape {
        Shape::Text | Shape::Secret | Shape::Enum { .. } => go_type == "string",
        Shape::Integer(range) if *range.end() == i64::MAX => go_type.contains("int"),
        Shape::Integer(_) => matches!(go_type, "int" | "int32" | "int16" | "uint16"),
        Shape::IntegerOrText => go_type == "int-or-string",
        Shape::Quantity => go_type == "quantity",
        Shape::Boolean => go_type == "bool",
        Shape::Time => go_type == "time",
        Shape::List(_) => go_type == "array",
        Shape::Map(_) | Shape::FreeFields(_) => go_type == "map",
        Shape::Struct(_) | Shape::Foreign(_) => matches!(go_type, "object" | "ObjectMeta"),
        Shape::Any => false,
    }
}
