//! Checks an object that is not all there: a patch, or a template with values still to come.
//!
//! The object is checked as if it were whole, and then each finding that its gaps may have caused
//! is removed. A rule counts as one that gaps can mislead unless it is listed here, so a new rule
//! gives no false error on a patch.

use std::collections::BTreeSet;

use machine_api_types::internal::check::make_warning;
use machine_api_types::{FieldPath, PathStep};
use serde_json::Value;

use crate::update::value_at;
use crate::{Context, Finding, Reason, Report, Validate, check};

/// The codes of the rules that judge one value by itself. So do all that end in `-syntax`.
const CODES_OF_ONE_VALUE: &[&str] = &[
    "control-plane-replicas",
    "duplicate",
    "feature-gate-off",
    "filter-name",
    "hook-name",
    "instance-type",
    "key-case",
    "length",
    "malformed-id",
    "metadata-key",
    "node-role",
    "out-of-range",
    "placeholder",
    "provider-kind",
    "reserved-tag",
    "reserved-taint",
    "spot-price",
    "too-large",
    "too-many-tags",
    "unknown-field",
    "unknown-value",
    "unquoted-string",
    "wrong-type",
];

/// The codes of the rules that compare two values, and pass if either is absent.
const CODES_OF_TWO_VALUES: &[&str] = &["zone-outside-region"];

/// Checks an object for the fields that it sets, and not for those that it lacks.
///
/// Use it for a merge patch, or for an object in an ACM policy. A rule across fields may be met by
/// a field that is set elsewhere. So its error is only a warning, and is left out if the object
/// lacks a required field, which shows that it is not whole.
///
/// ```
/// use machine_api::prelude::*;
/// use machine_api::validation::check_partial;
///
/// let patch: MachineSet = manifest::from_str("spec: {deletePolicy: newest}")?;
/// let report = check_partial(patch, &Context::default());
/// let fields: Vec<_> = report.iter().map(|finding| finding.field().to_string()).collect();
/// assert_eq!(fields, ["spec.deletePolicy"]);
/// # Ok::<(), manifest::ReadError>(())
/// ```
pub fn check_partial<T: Validate>(object: T, context: &Context) -> Report {
    // Our types always serialize. If one did not, it would count as setting nothing.
    let written = serde_json::to_value(&object).unwrap_or(Value::Null);
    let mut report = check(object, context);
    let looks_whole = !report.errors().any(|error| error.reason() == Reason::Required);
    report.findings.retain_mut(|finding| {
        let is_set = value_at(&written, finding.field()).is_some_and(|value| !value.is_null());
        if !is_set || finding.reason() == Reason::Required || is_patch_directive(finding.field()) {
            return false;
        }
        if judges_one_value(finding) || CODES_OF_TWO_VALUES.contains(&finding.code()) {
            return true;
        }
        make_warning(finding);
        looks_whole
    });
    report
}

/// Returns whether the path has a key such as `$patch`, which tells how to merge.
fn is_patch_directive(field: &FieldPath) -> bool {
    field.steps().iter().any(|step| match step {
        PathStep::Field(name) | PathStep::Key(name) => name.starts_with('$'),
        PathStep::Index(_) => false,
    })
}

fn judges_one_value(finding: &Finding) -> bool {
    finding.code().ends_with("-syntax") || CODES_OF_ONE_VALUE.contains(&finding.code())
}

impl Report {
    /// Keeps only the findings for which `keep` returns true.
    pub fn retain(&mut self, keep: impl FnMut(&Finding) -> bool) {
        self.findings.retain(keep);
    }

    /// Removes each finding that may depend on the value of one of `fields`.
    ///
    /// Use it for the fields that a template has yet to fill in.
    pub fn ignore_values_of(&mut self, fields: &[FieldPath]) {
        let fields = FieldSet::new(fields);
        self.findings.retain(|finding| !fields.may_have_caused(finding));
    }

    /// Turns into a warning each error that may depend on the value of one of `fields`.
    pub fn doubt_values_of(&mut self, fields: &[FieldPath]) {
        let fields = FieldSet::new(fields);
        self.downgrade_errors(|finding| fields.may_have_caused(finding));
    }
}

/// Holds paths in a form that ignores case, and the difference between a field and a map's key.
struct FieldSet(BTreeSet<Vec<String>>);

impl FieldSet {
    fn new(fields: &[FieldPath]) -> Self {
        Self(fields.iter().map(comparable).collect())
    }

    fn may_have_caused(&self, finding: &Finding) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let field = comparable(finding.field());
        if (0..=field.len()).any(|length| self.0.contains(&field[..length])) {
            return true;
        }
        match finding.code() {
            // A key is unknown, or a field missing, whatever the values in it or beside it.
            "unknown-field" | "key-case" => false,
            "required" => self.has_any_inside(&field),
            _ if judges_one_value(finding) => self.has_any_inside(&field),
            // A rule across fields reads those beside the one that it reports.
            _ => self.has_any_inside(&field[..field.len().saturating_sub(1)]),
        }
    }

    fn has_any_inside(&self, parent: &[String]) -> bool {
        // The paths that begin with `parent` sort directly after it.
        self.0.range(parent.to_vec()..).next().is_some_and(|next| next.starts_with(parent))
    }
}

fn comparable(field: &FieldPath) -> Vec<String> {
    let name = |step: &PathStep| match step {
        PathStep::Field(name) | PathStep::Key(name) => name.to_ascii_lowercase(),
        PathStep::Index(index) => index.to_string(),
    };
    field.steps().iter().map(name).collect()
}
