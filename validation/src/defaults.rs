//! Fills in a field's default without overwriting anything that the user wrote.

use machine_api_support::text::non_empty;
use machine_api_types::internal::wire::{Record, is_malformed};
use machine_api_types::k8s_openapi::Metadata;
use machine_api_types::meta::v1::ObjectMeta;

use crate::Context;

/// Sets a field of `record` to its default, if it is unset.
///
/// A field that holds a value of the wrong type looks unset too. It is found by its `wire_name`,
/// and left for validation to report.
pub(crate) fn set_default<R: Record, T>(
    record: &mut R,
    wire_name: &str,
    field: impl Fn(&mut R) -> &mut Option<T>,
    default: impl FnOnce() -> T,
) {
    if field(record).is_none() && !is_malformed(record, &[wire_name]) {
        *field(record) = Some(default());
    }
}

/// Sets a string field of `record` to its default, if it is unset or empty. Go cannot tell those
/// two apart.
pub(crate) fn set_default_string<R: Record>(
    record: &mut R,
    wire_name: &str,
    field: impl Fn(&mut R) -> &mut Option<String>,
    default: &str,
) {
    if field(record).as_deref() == Some("") {
        *field(record) = None;
    }
    set_default(record, wire_name, field, || default.to_owned());
}

/// Sets the label `key` to the context's cluster ID, if the object lacks that label.
///
/// An existing label stays, even a wrong one, since the object's cloud resources are found by it.
pub(crate) fn set_default_cluster_label(
    object: &mut (impl Record + Metadata<Ty = ObjectMeta>),
    key: &str,
    context: &Context,
) {
    if let Some(cluster_id) = non_empty(&context.cluster_id) {
        set_default_label(object, key, cluster_id);
    }
}

/// Sets the label `key`, if the object lacks it.
pub(crate) fn set_default_label(
    object: &mut (impl Record + Metadata<Ty = ObjectMeta>),
    key: &str,
    value: &str,
) {
    let has_label = object.metadata().labels.as_ref().is_some_and(|all| all.contains_key(key));
    if !has_label && !is_malformed(object, &["metadata", "labels"]) {
        let labels = object.metadata_mut().labels.get_or_insert_default();
        labels.insert(key.to_owned(), value.to_owned());
    }
}
