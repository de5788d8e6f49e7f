//! Checks the spec's `kind`, its region and zone, and its Secrets.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::gcp::GcpMachineProviderSpec as Spec;

use super::defaults::WORKER_USER_DATA;
use crate::codes::{REGION_WARNING, REQUIRED, ZONE_OUTSIDE_REGION, warning};
use crate::machine_context::MachineContext;
use crate::platform_rules::ExpectedType;
use crate::{Reason, Report};

const EXPECTED_TYPE: ExpectedType = ExpectedType {
    kind: Spec::KIND,
    api_version: Spec::API_VERSION,
    other_api_versions: &[
        "gcpprovider.openshift.io/v1beta1",
        "machine.openshift.io/v1",
        "gcpprovider.openshift.io/v1",
    ],
};

pub(super) fn check(
    spec: &Spec,
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    EXPECTED_TYPE.check(spec.kind.as_deref(), spec.api_version.as_deref(), machine, at, report);
    let region = non_empty(&spec.region).filter(|region| !is_placeholder(region));
    if let Some(region) = region {
        check_region(region, machine, &at.field("region"), report);
    }
    check_zone(non_empty(&spec.zone), region, &at.field("zone"), report);
    check_secrets(spec, machine, at, report);
}

/// Warns of an unlikely region. It is no error, since a new region may be named otherwise.
fn check_region(region: &str, machine: MachineContext<'_>, at: &Cursor<'_>, report: &mut Report) {
    if !region.ends_with(|last: char| last.is_ascii_digit()) {
        let message = format!("{} is not a region like `us-central1`", quote(region));
        report.push(REGION_WARNING.at(at, message));
    } else if let Some(cluster_region) = non_empty(&machine.cluster.region)
        && cluster_region != region
    {
        let message = format!("is not the cluster's region, {}", quote(cluster_region));
        report.push(REGION_WARNING.at(at, message));
    }
}

/// Checks that the zone is the region, a dash and a suffix.
///
/// Upstream tests only that it begins with the region. But the subnet is looked up in the region,
/// so a machine in `europe-west10-a` cannot be created with the region `europe-west1`.
fn check_zone(zone: Option<&str>, region: Option<&str>, at: &Cursor<'_>, report: &mut Report) {
    let Some(zone) = zone else {
        report.push(REQUIRED.at(at, "is required; set it to a zone of the region"));
        return;
    };
    let Some(region) = region else { return };
    let suffix = zone.strip_prefix(region).and_then(|rest| rest.strip_prefix('-'));
    if suffix.is_none_or(str::is_empty) && !is_placeholder(zone) {
        let message = format!(
            "{} is not a zone of {}; use one such as {}",
            quote(zone),
            quote(region),
            quote(&format!("{region}-b"))
        );
        report.push(ZONE_OUTSIDE_REGION.at(at, message));
    }
}

fn check_secrets(spec: &Spec, machine: MachineContext<'_>, at: &Cursor<'_>, report: &mut Report) {
    let secrets = [
        ("userDataSecret", &spec.user_data_secret),
        ("credentialsSecret", &spec.credentials_secret),
    ];
    for (field, secret) in secrets {
        if secret.as_ref().is_some_and(|secret| non_empty(&secret.name).is_none()) {
            let message =
                format!("is required; name the Secret, or remove {field} to get the default one");
            report.push(REQUIRED.at(&at.field(field).field("name"), message));
        }
    }
    if let Some(secret) = &spec.user_data_secret
        && secret.name.as_deref() == Some(WORKER_USER_DATA)
        && machine.is_control_plane()
    {
        let message = "would boot a control-plane machine as a worker; use master-user-data";
        let rule = warning(Reason::Invalid, "worker-user-data");
        report.push(rule.at(&at.field("userDataSecret").field("name"), message));
    }
}
