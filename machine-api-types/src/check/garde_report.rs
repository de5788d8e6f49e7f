//! Turns findings into the errors of a `garde::Report`.

use machine_api_support::text::printable;

use super::check_fields::{CheckFields, is_in_unchecked_status};
use super::checker::Checker;
use super::finding::{Finding, Severity};
use super::redundant::drop_consequences;
use crate::{FeatureGates, PathStep};

/// Implements `garde::Validate` for each of our types. It reports errors, and no warnings.
pub(crate) fn validate_fields(
    value: &dyn CheckFields,
    parent: &mut dyn FnMut() -> garde::Path,
    report: &mut garde::Report,
) {
    let gates = FeatureGates::default();
    let mut findings = Vec::new();
    value.check_fields(&mut Checker::before_defaulting(&gates, &mut findings));
    drop_consequences(&mut findings);
    for finding in &findings {
        // garde's context does not say which gates the cluster has on.
        let depends_on_cluster = finding.code() == "feature-gate-off";
        if finding.severity() == Severity::Error
            && !depends_on_cluster
            && !is_in_unchecked_status(finding, value)
        {
            append_to_garde(finding, parent(), report);
        }
    }
}

/// Adds `finding` to a garde report, under the path `parent`.
///
/// garde's errors have no code of their own, so the message ends with ours.
pub fn append_to_garde(finding: &Finding, parent: garde::Path, report: &mut garde::Report) {
    let mut path = parent;
    for step in finding.field().steps() {
        path = match step {
            PathStep::Field(name) => path.join(printable(name)),
            PathStep::Key(key) => path.join(MapKey(key)),
            PathStep::Index(index) => path.join(index),
        };
    }
    let message = format!("{} [{}]", finding.message(), finding.code());
    report.append(path, garde::Error::new(message));
}

/// A map's key, which garde then shows in brackets, as a `FieldPath` does.
struct MapKey<'a>(&'a str);

impl std::fmt::Display for MapKey<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&printable(self.0))
    }
}

impl garde::error::PathComponentKind for MapKey<'_> {
    fn component_kind() -> garde::error::Kind {
        garde::error::Kind::Index
    }
}
