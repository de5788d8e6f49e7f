//! Checks a spec of any version by converting it to the hub version, `v1beta2`.

use std::collections::HashSet;

use machine_api_types::FieldPath;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::ToHubSpec;
use machine_api_types::internal::check::move_to;

use super::api_family::ApiFamily;
use super::{ports, references, replicas, server, volumes};
use crate::codes::TOO_LARGE;
use crate::{Report, Severity};

/// Runs the rules of Nova and Neutron on `spec`, and reports each finding on the field that the
/// user wrote.
///
/// `has_several_replicas` is true for the spec of a template, or of a set with several replicas.
pub(super) fn check(
    spec: &impl ToHubSpec,
    api: ApiFamily,
    has_several_replicas: bool,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if spec.is_too_large() {
        let message = "has more than 256 KiB when each network is counted for every one of its \
                       subnets; list fewer subnets, or write `ports`";
        report.push(TOO_LARGE.at(&at.field("networks"), message));
        return;
    }
    let hub = spec.to_hub();
    let root = &Cursor::ROOT;
    let mut hub_report = Report::default();
    server::check(&hub, api, root, &mut hub_report);
    references::check(&hub, api, root, &mut hub_report);
    ports::check(&hub, api, root, &mut hub_report);
    volumes::check(&hub, root, &mut hub_report);
    if has_several_replicas {
        replicas::check(&hub, root, &mut hub_report);
    }
    if !hub_report.is_empty() {
        report_on_original_fields(hub_report, spec, at, report);
    }
}

/// Moves each finding on the hub to the field of `spec` that it came from, and drops repeats.
///
/// Repeats arise because a field's own bounds may already have refused it, and because one field
/// may have become several in the hub.
fn report_on_original_fields(
    hub_report: Report,
    spec: &impl ToHubSpec,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let origins = spec.origins();
    let spec_path = at.to_path();
    let mut refused: HashSet<_> = report.errors().map(|error| error.field().clone()).collect();
    let mut reported = HashSet::new();
    for finding in hub_report {
        let origin = origins.of(finding.field());
        let field: FieldPath = spec_path.steps().iter().chain(origin.steps()).cloned().collect();
        if refused.contains(&field) {
            continue;
        }
        let is_new = reported.insert((finding.code(), field.clone()));
        if !is_new {
            continue;
        }
        if finding.severity() == Severity::Error {
            refused.insert(field.clone());
        }
        report.push(move_to(finding, field));
    }
}
