//! Reaches every field of a spec, for tests that none is forgotten.

use machine_api_types::internal::wire::Shape;
use serde_json::{Value, json};

/// The JSON pointer and shape of each value inside `shape`, with one item for each list.
pub fn leaves(shape: &'static Shape) -> Vec<(String, &'static Shape)> {
    let under = |step: &'static str, shape| {
        leaves(shape).into_iter().map(move |(rest, leaf)| (format!("/{step}{rest}"), leaf))
    };
    match shape {
        Shape::Struct(fields) => fields.iter().flat_map(|it| under(it.name, &it.shape)).collect(),
        Shape::List(item) => under("0", item).collect(),
        _ => vec![(String::new(), shape)],
    }
}

/// Puts `value` at such a pointer, and makes what leads there.
pub fn set(spec: &mut Value, pointer: &str, value: &Value) {
    let slot = pointer.split('/').skip(1).fold(spec, |slot, step| match step {
        "0" if slot.is_null() => {
            *slot = json!([null]);
            &mut slot[0]
        }
        "0" => &mut slot[0],
        name => &mut slot[name],
    });
    *slot = value.clone();
}
