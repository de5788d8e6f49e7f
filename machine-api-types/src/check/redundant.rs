//! Removes the findings that only follow from another one.

use std::collections::BTreeSet;

use super::finding::{Finding, Reason, Severity};
use crate::{FieldPath, PathStep};

/// Leaves one finding for each mistake, by removing two sorts of finding.
///
/// - A warning goes if its field also has an error.
/// - A value of the wrong type reads as unset, which trips the rules on the fields around it and
///   inside it. Those findings go, and the one about the type stays.
pub fn drop_consequences(findings: &mut Vec<Finding>) {
    let mut fields_with_error = BTreeSet::new();
    let mut fields_of_wrong_type = BTreeSet::new();
    for error in findings.iter().filter(|finding| finding.severity() == Severity::Error) {
        fields_with_error.insert(error.field().steps().to_vec());
        if error.reason() == Reason::TypeInvalid {
            fields_of_wrong_type.insert(error.field().steps().to_vec());
        }
    }
    if fields_with_error.is_empty() {
        return;
    }

    findings.retain(|finding| {
        let field = finding.field();
        if finding.severity() == Severity::Warning && fields_with_error.contains(field.steps()) {
            return false;
        }
        finding.reason() == Reason::TypeInvalid || !overlaps_any(field, &fields_of_wrong_type)
    });
}

/// Returns whether `field` is one of `others`, is inside one, or contains one.
fn overlaps_any(field: &FieldPath, others: &BTreeSet<Vec<PathStep>>) -> bool {
    let steps = field.steps();
    let is_inside_one = (1..steps.len()).any(|length| others.contains(&steps[..length]));
    if is_inside_one {
        return true;
    }
    // The paths that begin with `steps` sort directly after it, so only the first need be tried.
    let next_in_order = others.range(steps.to_vec()..).next();
    next_in_order.is_some_and(|other| other.starts_with(steps))
}
