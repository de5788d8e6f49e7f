//! JSON Schemas for editors and for kubeconform.

use machine_api_types::FeatureGates;
use machine_api_types::internal::Version;
use machine_api_types::internal::schema::{Reader, Writer};
use serde_json::Value;

const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";

/// What a JSON Schema makes of a key that it does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnknownFields {
    /// It passes, as it does in a cluster. So does a number for a string in a provider spec.
    Allow,
    /// It is an error.
    Refuse,
}

/// The JSON Schema, in draft 7, of one version of one kind. It is not the trait
/// `schemars::JsonSchema`, which our types implement for use in your own CRDs.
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
    let refuses_unknown_fields = unknown_fields == UnknownFields::Refuse;
    let writer = Writer { reader: Reader::Editor { refuses_unknown_fields }, gates };
    let mut schemas = Vec::new();
    for version in Version::ALL {
        let (api_version, kind) = (version.api_version, version.kind);
        let mut schema = writer.standalone(version.shape, version.about);
        schema.insert("$schema".to_owned(), DRAFT_7.into());
        schema.insert("title".to_owned(), kind.into());
        let group = api_version.rsplit_once('/').map_or("install.openshift.io", |(group, _)| group);
        let path = format!("{group}/{}_{}.json", kind.to_lowercase(), version.name());
        schemas.push(JsonSchema { api_version, kind, path, schema: schema.into() });
    }
    schemas
}
