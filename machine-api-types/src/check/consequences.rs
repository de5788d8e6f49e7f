//! Removes the findings that only follow from another one.

use std::collections::BTreeSet;

use super::{Finding, Reason, Severity};
use crate::{FieldPath, PathStep};

/// Leaves one finding for each mistake. A value of the wrong type reads as unset, which trips
/// the rules on the fields around and inside it; and an error outranks a warning on its field.
pub fn drop_consequences(findings: &mut Vec<Finding>) {
    let is_unread = |finding: &Finding| finding.reason() == Reason::TypeInvalid;
    let mut refused = BTreeSet::new();
    let mut unread = BTreeSet::new();
    for error in findings.iter().filter(|finding| finding.severity() == Severity::Error) {
        refused.insert(error.field().steps().to_vec());
        if is_unread(error) {
            unread.insert(error.field().steps().to_vec());
        }
    }
    if refused.is_empty() {
        return;
    }
    findings.retain(|finding| {
        let outranked =
            finding.severity() == Severity::Warning && refused.contains(finding.field().steps());
        !outranked && (is_unread(finding) || !is_in_line_with(finding.field(), &unread))
    });
}

/// Whether `field` is one of `others`, lies inside one, or holds one.
fn is_in_line_with(field: &FieldPath, others: &BTreeSet<Vec<PathStep>>) -> bool {
    let steps = field.steps();
    (1..steps.len()).any(|length| others.contains(&steps[..length]))
        || others.range(steps.to_vec()..).next().is_some_and(|other| other.starts_with(steps))
}
