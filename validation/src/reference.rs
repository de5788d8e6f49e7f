//! Describes a field in which one object names another.

use machine_api_support::text::non_empty;
use machine_api_types::FieldPath;
use machine_api_types::internal::Cursor;
use machine_api_types::meta::v1::ObjectMeta;

/// Holds a field that names another object, to be checked against an
/// [`Inventory`](crate::Inventory).
///
/// It is small, so you can keep the references of a whole stream until you have seen every object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    pub(crate) field: FieldPath,
    pub(crate) namespace: Option<String>,
    pub(crate) name: String,
}

impl Reference {
    /// Makes the reference of a `serverGroupRef`. `at_spec` is the path of the machine's spec in
    /// the object that has this `metadata`.
    pub(crate) fn to_server_group(name: &str, at_spec: &Cursor<'_>, metadata: &ObjectMeta) -> Self {
        Self {
            name: name.to_owned(),
            namespace: non_empty(&metadata.namespace).map(str::to_owned),
            field: at_spec.field("serverGroupRef").field("name").to_path(),
        }
    }
}
