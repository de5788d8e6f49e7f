//! The defaults and rules of machines and server groups on OpenStack.
//!
//! A spec of any version is checked as the hub's, and each finding is led back to the field that the
//! user wrote. So what Nova and Neutron refuse is stated once.

mod kinds;
mod openshift;
mod ports;
mod references;
mod replicas;
mod server;
mod server_group;
mod status;
mod updates;
mod versions;
mod volumes;

use std::collections::HashSet;

use machine_api_types::FieldPath;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::ToHubSpec;
use machine_api_types::internal::check::move_to;

use crate::finding::{Rule, error};
use crate::{Reason, Report, Severity};

const TOO_LARGE: Rule = error(Reason::TooMany, "too-large");

/// Which API a spec was written for, where their rules differ.
#[derive(Clone, Copy, PartialEq)]
enum Api {
    OpenShift,
    Alpha,
    Beta,
}

/// `makes_several` is true for the spec of a template, or of a set with several replicas.
fn check_as_hub(
    spec: &impl ToHubSpec,
    api: Api,
    makes_several: bool,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if spec.is_too_large() {
        let message = "has more than 256 KiB when each network is counted for every one of its \
                       subnets; list fewer subnets, or write `ports`";
        return report.push(TOO_LARGE.at(&at.field("networks"), message));
    }
    let (hub, root) = (&*spec.to_hub(), &Cursor::ROOT);
    let mut found = Report::default();
    server::check(hub, api, root, &mut found);
    references::check(hub, api, root, &mut found);
    ports::check(hub, api, root, &mut found);
    volumes::check(hub, root, &mut found);
    if makes_several {
        replicas::check(hub, root, &mut found);
    }
    if found.is_empty() {
        return;
    }
    let (origins, at) = (spec.origins(), at.to_path());
    // A field table may have said the same, and one field may have become several.
    let mut refused: HashSet<_> = report.errors().map(|error| error.field().clone()).collect();
    let mut told = HashSet::new();
    for finding in found {
        let origin = origins.of(finding.field());
        let field: FieldPath = at.steps().iter().chain(origin.steps()).cloned().collect();
        if !refused.contains(&field) && told.insert((finding.code(), field.clone())) {
            if finding.severity() == Severity::Error {
                refused.insert(field.clone());
            }
            report.push(move_to(finding, field));
        }
    }
}
