//! The steps between neighbouring versions of OpenStack machines.
//!
//! Each one takes its source apart without `..`, so that a new field fails to compile until it is
//! converted. None restores anything: a step says only what its source means in the other version.

mod alpha6_to_alpha7;
mod alpha7_to_alpha6;
mod alpha7_to_beta1;
mod beta1_to_alpha7;
mod beta1_to_beta2;
mod beta2_to_beta1;
mod from_openshift;
mod hub;
mod objects;
mod openshift_objects;
mod openshift_ports;
mod to_openshift;

pub use hub::ToHubSpec;

/// Why a field that was removed or never existed in the target is dropped.
const NO_SUCH_FIELD: &str = "there is no such field";

/// What Cluster API writes for a condition without a reason, where one is required.
const NO_REASON: &str = "NoReasonReported";

/// A string of an older version, where an empty one is unset.
fn text<T: AsRef<str>>(field: Option<T>) -> Option<T> {
    field.filter(|text| !text.as_ref().is_empty())
}

/// A struct or list, unless there is nothing in it.
fn filled<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}

fn has_items<T>(list: &Option<Vec<T>>) -> bool {
    list.as_ref().is_some_and(|items| !items.is_empty())
}

/// The items in their order, each once.
fn distinct(items: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}
