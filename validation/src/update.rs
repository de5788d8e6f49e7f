//! Validation of a change to a stored object.

use std::collections::HashSet;

use machine_api_types::{FieldPath, PathStep};
use serde_json::Value;

use crate::valid::default_and_check;
use crate::{Context, Report, Validate};

/// Checks an update, as an admission webhook does: everything that [`validate`](crate::validate)
/// checks, and what may not change.
///
/// A fault that the old object had too, in a field that did not change, is only a warning. So an
/// object that was stored under laxer rules can still be scaled, relabelled and deleted. An `old`
/// [`Object`](machine_api_types::Object) of another version is converted first. An `Object` is also
/// refused when its update would lose a field that only the stored version has.
pub fn validate_update<T: Validate>(old: &T, new: &T, context: &Context) -> Report {
    let mut report = check_in_own_version(old.in_version_of(new), new.clone(), context);
    if !report.has_errors() {
        new.check_stored_change(old, context, &mut report);
    }
    report
}

fn check_in_own_version<T: Validate>(mut old: T, mut new: T, context: &Context) -> Report {
    let before = default_and_check(&mut old, context);
    let mut report = default_and_check(&mut new, context);
    if before.has_errors() {
        let known: HashSet<_> =
            before.errors().map(|error| (error.code(), error.field())).collect();
        let [old, new] =
            [&old, &new].map(|object| serde_json::to_value(object).unwrap_or_default());
        report.make_warnings(|finding| {
            known.contains(&(finding.code(), finding.field()))
                && value_at(&old, finding.field()) == value_at(&new, finding.field())
        });
    }
    new.check_change(&old, context, &mut report);
    report
}

fn value_at<'a>(root: &'a Value, field: &FieldPath) -> Option<&'a Value> {
    field.steps().iter().try_fold(root, |value, step| match step {
        PathStep::Index(index) => value.get(index),
        PathStep::Key(key) => value.get(key),
        PathStep::Field(name) => value.get(name).or_else(|| {
            let mut entries = value.as_object()?.iter();
            entries.rfind(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
        }),
    })
}
