//! Validates an update of a stored object.

use std::collections::HashSet;

use machine_api_types::{FieldPath, PathStep};
use serde_json::Value;

use crate::valid::default_and_check;
use crate::{Context, Report, Validate};

/// Checks an update as an admission webhook does, and returns the findings.
///
/// It checks everything that [`validate`](crate::validate) checks, and also that no immutable field
/// changes. An error that the old object had too, in a field that did not change, becomes a
/// warning. So an object that was stored under laxer rules can still be scaled, relabelled and
/// deleted.
///
/// If `old` is an [`Object`](machine_api_types::Object) of another version, it is converted first.
/// An `Object` is also refused when its update would lose a field that only the stored version has.
///
/// ```
/// use machine_api::prelude::*;
///
/// let yaml = "
///     metadata: {name: workers}
///     spec:
///       selector: {matchLabels: {pool: blue}}
///       template:
///         metadata: {labels: {pool: blue}}
///         spec:
///           providerSpec:
///             value: {kind: AWSMachineProviderConfig, ami: {id: ami-0123456789abcdef0}}
///     ";
/// let old: MachineSet = manifest::from_str(yaml)?;
/// let new: MachineSet = manifest::from_str(&yaml.replace("blue", "green"))?;
///
/// let report = validate_update(&old, &new, &Context::default());
/// let error = report.errors().next().unwrap();
/// assert_eq!(error.code(), "immutable");
/// assert_eq!(error.field().to_string(), "spec.selector");
/// # Ok::<(), manifest::ReadError>(())
/// ```
pub fn validate_update<T: Validate>(old: &T, new: &T, context: &Context) -> Report {
    let mut report = check_in_same_version(old.in_version_of(new), new.clone(), context);
    if !report.has_errors() {
        new.check_stored_version(old, context, &mut report);
    }
    report
}

fn check_in_same_version<T: Validate>(mut old: T, mut new: T, context: &Context) -> Report {
    let old_report = default_and_check(&mut old, context);
    let mut report = default_and_check(&mut new, context);
    if old_report.has_errors() {
        downgrade_unchanged_errors(&old, &old_report, &new, &mut report);
    }
    new.check_update(&old, context, &mut report);
    report
}

/// Turns into a warning each error that the old object had too, on a value that did not change.
/// Kubernetes calls this validation ratcheting.
fn downgrade_unchanged_errors<T: Validate>(
    old: &T,
    old_report: &Report,
    new: &T,
    report: &mut Report,
) {
    // Our types always serialize. If one did not, no value could be shown to be unchanged, and so
    // every error would stand.
    let Ok(old) = serde_json::to_value(old) else { return };
    let Ok(new) = serde_json::to_value(new) else { return };
    let old_errors: HashSet<_> =
        old_report.errors().map(|error| (error.code(), error.field())).collect();
    report.downgrade_errors(|error| {
        old_errors.contains(&(error.code(), error.field()))
            && value_at(&old, error.field()) == value_at(&new, error.field())
    });
}

pub(crate) fn value_at<'a>(root: &'a Value, path: &FieldPath) -> Option<&'a Value> {
    let mut value = root;
    for step in path.steps() {
        value = match step {
            PathStep::Index(index) => value.get(index)?,
            PathStep::Key(key) => value.get(key)?,
            PathStep::Field(name) => field_in_any_case(value, name)?,
        };
    }
    Some(value)
}

/// Returns the field `name` of a JSON object, or else the last one that differs only in case. A
/// provider spec's keys are read without regard to case.
fn field_in_any_case<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    if let Some(value) = object.get(name) {
        return Some(value);
    }
    let (_, value) = object.as_object()?.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name))?;
    Some(value)
}
