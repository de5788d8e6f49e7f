//! Moves the findings on a set's Machines to the fields of the set that the user must change.

use std::collections::HashSet;

use machine_api_support::text::quote;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::{error, make_warning, move_to};
use machine_api_types::internal::control_plane::SpecField;
use machine_api_types::{FieldPath, PathStep};

use super::paths::PROVIDER_SPEC;
use crate::{Finding, Report, Severity};

/// Returns the steps of `finding` below the template's provider spec, if it is in there.
pub(super) fn steps_in_spec(finding: &Finding) -> Option<&[PathStep]> {
    finding.field().steps().strip_prefix(PROVIDER_SPEC.to_path().steps())
}

/// Returns whether `finding` is on one of these fields of the provider spec, or inside one.
pub(super) fn is_on_any(finding: &Finding, fields: &[SpecField]) -> bool {
    let Some(steps) = steps_in_spec(finding) else { return false };
    let is_field = |(step, name): (&PathStep, &&str)| match step {
        PathStep::Field(written) => written.eq_ignore_ascii_case(name),
        _ => false,
    };
    fields.iter().any(|field| field.len() <= steps.len() && steps.iter().zip(*field).all(is_field))
}

/// Returns `finding` on the path `steps` below `parent`.
pub(super) fn moved_below(finding: Finding, parent: &Cursor<'_>, steps: &[PathStep]) -> Finding {
    let field = parent.to_path().steps().iter().chain(steps).cloned().collect();
    move_to(finding, field)
}

/// Returns `finding` on the field `cause`, from which the Machine's own field is derived.
pub(super) fn blamed_on(finding: &Finding, cause: &Cursor<'_>) -> Finding {
    let field = match steps_in_spec(finding) {
        Some(steps) => steps.iter().cloned().collect(),
        None => finding.field().clone(),
    };
    let message =
        format!("gives a Machine whose {} {}", quote(&field.to_string()), finding.message());
    let mut blamed = error(finding.reason(), finding.code()).at(cause, message);
    if finding.severity() == Severity::Warning {
        make_warning(&mut blamed);
    }
    blamed
}

/// Remembers what a report has, so that a mistake which several Machines share is reported once.
pub(super) struct Reported(HashSet<Mistake>);

#[derive(PartialEq, Eq, Hash)]
struct Mistake {
    severity: Severity,
    code: &'static str,
    field: FieldPath,
}

impl Mistake {
    fn of(finding: &Finding) -> Self {
        Self { severity: finding.severity(), code: finding.code(), field: finding.field().clone() }
    }
}

impl Reported {
    pub(super) fn new(report: &Report) -> Self {
        Self(report.iter().map(Mistake::of).collect())
    }

    /// Adds the `findings` of one Machine to `report`, without those that it had before.
    pub(super) fn add(&mut self, mut findings: Vec<Finding>, report: &mut Report) {
        findings.retain(|finding| !self.0.contains(&Mistake::of(finding)));
        self.0.extend(findings.iter().map(Mistake::of));
        report.findings.extend(findings);
    }
}
