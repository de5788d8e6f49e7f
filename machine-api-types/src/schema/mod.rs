//! The one schema writer. It turns a field table into OpenAPI for our CRDs, into JSON Schema for
//! editors, and into what `schemars::JsonSchema` returns.
//!
//! This module serves the other crates of machine-api, and may change in any release.

mod descriptions;
mod marks;
mod writer;

use schemars::Schema;

use crate::wire::{Shape, TypeInfo};
use crate::{FeatureGates, FeatureSet};

/// Who reads a schema.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    /// An API server, in one of our CRDs.
    OurCrd,
    /// An API server, in somebody else's CRD. Our type may stand in a list there, where CEL rules
    /// cost too much and cannot see `oldSelf`, so the schema has none. Nor has it defaults.
    UsersCrd,
    /// An editor, which sees a file as it was written: nothing is pruned, and no `null` is dropped.
    Editor {
        /// Whether a key that is no field is an error.
        refuses_unknown_fields: bool,
    },
}

/// Writes schemas for one reader.
#[derive(Clone, Copy)]
pub struct Writer<'a> {
    /// Who reads them.
    pub reader: Reader,
    /// A field or value whose gate is off is left out.
    pub gates: &'a FeatureGates,
}

/// The body of `JsonSchema` for each of our types.
pub(crate) fn embedded(shape: &Shape, about: &TypeInfo) -> Schema {
    // The cluster's gates are not known, and a field that is left out would be pruned.
    let every_gate = FeatureGates::from(FeatureSet::CustomNoUpgrade);
    Writer { reader: Reader::UsersCrd, gates: &every_gate }.standalone(shape, about)
}

/// Adds `item` to the list under `key`. A single value that is there becomes the first item.
fn push(schema: &mut Schema, key: &str, item: impl Into<serde_json::Value>) {
    let mut items = match schema.remove(key) {
        Some(serde_json::Value::Array(items)) => items,
        Some(only) => vec![only],
        None => Vec::new(),
    };
    items.push(item.into());
    set(schema, key, items);
}

fn set(schema: &mut Schema, key: &str, value: impl Into<serde_json::Value>) {
    schema.insert(key.to_owned(), value.into());
}
