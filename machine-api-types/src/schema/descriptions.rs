//! Turns doc comments into the descriptions in a schema.

use schemars::Schema;

use super::set;
use crate::wire::{Shape, TypeInfo};

/// Describes `schema` with `doc`, and for an enum with a line for each value that it takes.
pub(super) fn describe(schema: &mut Schema, doc: &str, shape: &Shape, about: &TypeInfo) {
    let mut lines = vec![without_links(doc)];
    if let Shape::Enum { values, .. } = shape {
        let allowed = schema.get("enum").and_then(|allowed| allowed.as_array());
        for (value, doc) in values.iter().zip(about.value_docs) {
            let is_allowed = allowed.is_none_or(|allowed| allowed.iter().any(|one| one == value));
            if is_allowed && !value.is_empty() {
                lines.push(format!("- {value}: {}", without_links(doc)));
            }
        }
    }
    let description = lines.join("\n");
    if !description.is_empty() {
        set(schema, "description", description);
    }
}

/// Removes the brackets of rustdoc's links.
fn without_links(doc: &str) -> String {
    doc.trim().replace("[`", "`").replace("`]", "`")
}
