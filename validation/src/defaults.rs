//! Fills in a field without overwriting anything that the user wrote.

use machine_api_support::text::non_empty;
use machine_api_types::internal::wire::{Record, is_malformed};
use machine_api_types::k8s_openapi::Metadata;
use machine_api_types::meta::v1::ObjectMeta;

use crate::Context;

/// Sets an unset field of `record`. One that holds a value of the wrong type looks unset too, and
/// is left for validation to report.
pub(crate) fn fill<R: Record, T>(
    record: &mut R,
    wire_name: &str,
    field: impl Fn(&mut R) -> &mut Option<T>,
    default: impl FnOnce() -> T,
) {
    if field(record).is_none() && !is_malformed(record, &[wire_name]) {
        *field(record) = Some(default());
    }
}

/// Like [`fill`], for a string that Go reads as unset when it is empty.
pub(crate) fn fill_text<R: Record>(
    record: &mut R,
    wire_name: &str,
    field: impl Fn(&mut R) -> &mut Option<String>,
    default: &str,
) {
    field(record).take_if(|text| text.is_empty());
    fill(record, wire_name, field, || default.to_owned());
}

/// An existing label stays, even a wrong one: it is how the object's resources are found.
pub(crate) fn fill_cluster_label(
    object: &mut (impl Record + Metadata<Ty = ObjectMeta>),
    key: &str,
    context: &Context,
) {
    if let Some(cluster_id) = non_empty(&context.cluster_id)
        && !object.metadata().labels.as_ref().is_some_and(|all| all.contains_key(key))
        && !is_malformed(object, &["metadata", "labels"])
    {
        let all = object.metadata_mut().labels.get_or_insert_default();
        all.insert(key.to_owned(), cluster_id.to_owned());
    }
}
