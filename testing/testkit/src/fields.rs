//! Reaches every field of a spec, for tests that none is forgotten.

use machine_api_types::internal::wire::Shape;
use serde_json::{Value, json};

/// Returns the JSON pointer and the shape of each value inside `shape`. A list counts as one item.
pub fn leaves(shape: &'static Shape) -> Vec<(String, &'static Shape)> {
    let mut leaves = Vec::new();
    collect_leaves(shape, String::new(), &mut leaves);
    leaves
}

fn collect_leaves(
    shape: &'static Shape,
    pointer: String,
    leaves: &mut Vec<(String, &'static Shape)>,
) {
    match shape {
        Shape::Struct(fields) => {
            for field in fields.iter() {
                collect_leaves(&field.shape, format!("{pointer}/{}", field.name), leaves);
            }
        }
        Shape::List(item) => collect_leaves(item, format!("{pointer}/0"), leaves),
        _ => leaves.push((pointer, shape)),
    }
}

/// Puts `value` at a pointer from [`leaves`], and creates the objects and lists on the way there.
pub fn set(spec: &mut Value, pointer: &str, value: &Value) {
    let mut slot = spec;
    for segment in pointer.split('/').skip(1) {
        if segment == "0" {
            if slot.is_null() {
                *slot = json!([null]);
            }
            slot = &mut slot[0];
        } else {
            slot = &mut slot[segment];
        }
    }
    *slot = value.clone();
}
