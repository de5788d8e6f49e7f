//! Turns doc comments into the descriptions in a schema.

use schemars::Schema;
use serde_json::Value;

use super::keywords::set;
use crate::wire::{Shape, TypeInfo};

/// Sets the description of `schema` to `doc`. For an enum it adds a line for each value.
pub(super) fn add_description(schema: &mut Schema, doc: &str, shape: &Shape, type_info: &TypeInfo) {
    let mut lines = vec![without_links(doc)];
    if let Shape::Enum { values, .. } = shape {
        for (value, value_doc) in values.iter().zip(type_info.value_docs) {
            if !value.is_empty() && allows(schema, value) {
                lines.push(format!("- {value}: {}", without_links(value_doc)));
            }
        }
    }
    let description = lines.join("\n");
    if !description.is_empty() {
        set(schema, "description", description);
    }
}

/// Returns whether `schema` allows `value`. A feature gate or `one_of` may have left it out.
fn allows(schema: &Schema, value: &str) -> bool {
    match schema.get("enum") {
        Some(Value::Array(allowed)) => allowed.iter().any(|allowed| allowed == value),
        _ => true,
    }
}

/// Removes the brackets of rustdoc's links.
fn without_links(doc: &str) -> String {
    doc.trim().replace("[`", "`").replace("`]", "`")
}
