//! Builds JSON Schemas, with which editors and kubeconform check manifests.

use machine_api_types::FeatureGates;
use machine_api_types::internal::Version;
use machine_api_types::internal::schema::{Reader, Writer};
use serde_json::Value;

const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";

/// The folder for the schema of `install-config.yaml`, whose `apiVersion` has no group.
const INSTALL_CONFIG_FOLDER: &str = "install.openshift.io";

/// Says how a JSON Schema treats a key that it does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnknownFields {
    /// An unknown key passes, as it does in a cluster. So does a number in a string field of a
    /// provider spec.
    Allow,
    /// An unknown key is an error.
    Refuse,
}

/// Holds the JSON Schema, in draft 7, of one version of one kind.
///
/// This is not the trait `schemars::JsonSchema`, which our types implement for use in your own
/// CRDs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JsonSchema {
    /// The `apiVersion` of the objects that it describes.
    pub api_version: &'static str,
    /// The `kind` of the objects that it describes.
    pub kind: &'static str,
    /// The path at which tools look for it, such as `machine.openshift.io/machine_v1beta1.json`.
    pub path: String,
    /// The schema itself.
    pub schema: Value,
}

/// Returns a schema for each version of each kind, and one for `install-config.yaml`.
///
/// Unlike a CRD, these schemas check `providerSpec.value`, according to its `kind`.
///
/// ```
/// use machine_api::kube::{UnknownFields, json_schemas};
/// use machine_api::types::{FeatureGates, FeatureSet};
///
/// let gates = FeatureGates::from(FeatureSet::Default);
/// let schemas = json_schemas(&gates, UnknownFields::Refuse);
///
/// let machine_set = schemas.iter().find(|schema| schema.kind == "MachineSet").unwrap();
/// assert_eq!(machine_set.path, "machine.openshift.io/machineset_v1beta1.json");
/// assert_eq!(machine_set.schema["title"], "MachineSet");
/// ```
pub fn json_schemas(gates: &FeatureGates, unknown_fields: UnknownFields) -> Vec<JsonSchema> {
    let refuses_unknown_fields = unknown_fields == UnknownFields::Refuse;
    let writer = Writer { reader: Reader::Editor { refuses_unknown_fields }, gates };

    let mut schemas = Vec::new();
    for version in Version::ALL {
        let mut schema = writer.standalone(version.shape, version.type_info);
        schema.insert("$schema".to_owned(), DRAFT_7.into());
        schema.insert("title".to_owned(), version.kind.into());
        schemas.push(JsonSchema {
            api_version: version.api_version,
            kind: version.kind,
            path: schema_path(version),
            schema: schema.into(),
        });
    }
    schemas
}

/// Returns the path of a version's schema, as `<group>/<kind>_<version>.json`.
fn schema_path(version: &Version) -> String {
    let folder = match version.api_version.rsplit_once('/') {
        Some((group, _)) => group,
        None => INSTALL_CONFIG_FOLDER,
    };
    format!("{folder}/{}_{}.json", version.kind.to_lowercase(), version.name())
}
