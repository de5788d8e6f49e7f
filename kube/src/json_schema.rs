//! JSON Schemas for editors and for kubeconform.

use machine_api_types::FeatureGates;
use serde_json::Value;

use crate::kinds::{Type, types};
use crate::schema::{Reader, Writer};

/// What a JSON Schema makes of a key that it does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnknownFields {
    /// It passes, as it does in a cluster. So does a number for a string in a provider spec.
    Allow,
    /// It is an error.
    Refuse,
}

/// The JSON Schema, in draft 7, of one version of one kind.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JsonSchema {
    /// The `apiVersion` of what it describes.
    pub api_version: &'static str,
    /// The `kind` of what it describes.
    pub kind: &'static str,
    /// Where tools look for it, such as `machine.openshift.io/machine_v1beta1.json`.
    pub path: String,
    /// The schema.
    pub schema: Value,
}

/// A schema for each version of each kind, and one for `install-config.yaml`. Unlike a CRD, they
/// type `providerSpec.value` by its `kind`.
pub fn json_schemas(gates: &FeatureGates, unknown_fields: UnknownFields) -> Vec<JsonSchema> {
    let writer = Writer { reader: Reader::Editor(unknown_fields), gates };
    let schema_of = |root: Type| {
        let mut schema = writer.root(&root);
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        schema["title"] = root.kind.into();
        let group =
            root.api_version.rsplit_once('/').map_or("install.openshift.io", |(group, _)| group);
        let path = format!("{group}/{}_{}.json", root.kind.to_lowercase(), root.version());
        JsonSchema { api_version: root.api_version, kind: root.kind, path, schema }
    };
    types().map(schema_of).collect()
}
