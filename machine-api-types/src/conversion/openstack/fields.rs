//! Helpers for single fields, which the converters of all versions share.

use std::collections::HashSet;

use machine_api_support::text::quote;

use crate::Cursor;
use crate::conversion::trace::Location;

/// The reason in the warning for a field that the target version does not have.
pub(in crate::conversion) const NO_SUCH_FIELD: &str = "there is no such field";

/// The reason that Cluster API writes where a condition has none and one is required.
pub(super) const NO_REASON: &str = "NoReasonReported";

/// Returns the string unless it is empty. The older versions treat an empty string as unset.
pub(in crate::conversion) fn unless_empty<T: AsRef<str>>(field: Option<T>) -> Option<T> {
    field.filter(|text| !text.as_ref().is_empty())
}

/// Returns the value unless it is its type's default, such as an empty struct or list.
pub(in crate::conversion) fn unless_default<T: Default + PartialEq>(value: T) -> Option<T> {
    if value == T::default() { None } else { Some(value) }
}

/// Returns whether the list is set and is not empty.
pub(super) fn has_items<T>(list: &Option<Vec<T>>) -> bool {
    list.as_ref().is_some_and(|items| !items.is_empty())
}

/// Converts each item of a list, if it is set, with a converter that reports nothing.
pub(in crate::conversion) fn map_items<A, B>(
    list: Option<Vec<A>>,
    convert: impl FnMut(A) -> B,
) -> Option<Vec<B>> {
    Some(list?.into_iter().map(convert).collect())
}

/// Returns the items in their order, with only the first of any that are equal.
pub(super) fn without_duplicates(items: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}

/// Removes repeated tags, which Cluster API refuses and which mean nothing anyway.
///
/// `at` points to the list. The new index of each tag is recorded there.
pub(super) fn deduplicate_tags(tags: Vec<String>, at: &Location<'_>) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut unique = Vec::new();
    for (index, tag) in tags.into_iter().enumerate() {
        if seen.insert(tag.clone()) {
            at.record_move(&Cursor::ROOT.index(unique.len()), &Cursor::ROOT.index(index));
            unique.push(tag);
        }
    }
    unique
}

/// Holds the value of a string field, with the field's name for use in a warning.
pub(super) struct StringField {
    pub(super) name: &'static str,
    pub(super) value: Option<String>,
}

/// Merges two fields that mean the same: returns `preferred` if it is set, and else `fallback`.
///
/// A `fallback` that is overruled gets a warning, so `at` must point to the struct that has it.
pub(super) fn prefer(
    preferred: StringField,
    fallback: StringField,
    at: &Location<'_>,
) -> Option<String> {
    let Some(value) = unless_empty(preferred.value) else { return unless_empty(fallback.value) };
    if let Some(overruled) = fallback.value
        && overruled != value
    {
        let reason = format!("the {} {} takes precedence", preferred.name, quote(&value));
        at.drop_field(fallback.name, Some(overruled), &reason);
    }
    Some(value)
}

/// Merges a filter's `projectId` with `tenantId`, its older name. `at` points to the filter.
pub(super) fn merge_project_ids(
    project_id: Option<String>,
    tenant_id: Option<String>,
    at: &Location<'_>,
) -> Option<String> {
    let project_id = StringField { name: "projectId", value: project_id };
    let tenant_id = StringField { name: "tenantId", value: tenant_id };
    prefer(project_id, tenant_id, at)
}
