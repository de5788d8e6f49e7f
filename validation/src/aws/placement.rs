//! Checks where an instance runs: its region, zone, placement group and dedicated host.

use machine_api_support::names::is_dns_label;
use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::aws::{
    AwsMachineProviderConfig as Config, DedicatedHost, HostAffinity, HostPlacement, Placement,
    Tenancy,
};

use super::tags;
use crate::codes::{
    CONFLICT, MALFORMED_ID, REGION, REGION_WARNING, REQUIRED, ZONE_OUTSIDE_REGION, warning,
};
use crate::machine_context::MachineContext;
use crate::syntax::is_hex_id;
use crate::{Reason, Report, ec2};

pub(super) fn check(
    config: &Config,
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let has_partition = config.placement_group_partition.is_some();
    let group = non_empty(&config.placement_group_name);
    ec2::instance::check_partition(has_partition, group, at, report);
    if let Some(placement) = &config.placement {
        let at = &at.field("placement");
        let subnet_id = config.subnet.as_ref().and_then(|subnet| non_empty(&subnet.id));
        check_region_and_zone(placement, subnet_id.is_some(), machine, at, report);
        check_tenancy(placement, machine, at, report);
    }
}

fn check_region_and_zone(
    placement: &Placement,
    has_subnet_id: bool,
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(region) = non_empty(&placement.region) else { return };
    let at_region = &at.field("region");
    let not_a_region = || format!("{} is not a region like `us-east-1`", quote(region));
    if !is_dns_label(region) {
        report.push(REGION.at(at_region, not_a_region()));
        return;
    }
    // This is only a warning, since a region that we have not heard of may be named otherwise.
    if !region.ends_with(|last: char| last.is_ascii_digit()) {
        report.push(REGION_WARNING.at(at_region, not_a_region()));
        return;
    }
    if let Some(cluster_region) = non_empty(&machine.cluster.region)
        && cluster_region != region
    {
        let message = format!("is not the cluster's region, {}", quote(cluster_region));
        report.push(REGION_WARNING.at(at_region, message));
    }

    let Some(zone) = placement.zone_outside(region) else { return };
    let at_zone = &at.field("availabilityZone");
    let problem = format!("{} is not a zone of {region}", quote(zone));
    if has_subnet_id {
        // Beside a subnet's ID the zone is not sent, so the machine runs.
        let message = format!("{problem}; the subnet's own zone is used, so correct or remove it");
        report.push(warning(Reason::Invalid, "zone-outside-region").at(at_zone, message));
    } else {
        let message = format!("{problem}; use a name such as {region}a");
        report.push(ZONE_OUTSIDE_REGION.at(at_zone, message));
    }
}

fn check_tenancy(
    placement: &Placement,
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    match &placement.tenancy {
        Some(Tenancy::Host) => {
            if machine.is_control_plane() {
                let message = "cannot be host on a control-plane machine; use default or dedicated";
                report.push(CONFLICT.at(&at.field("tenancy"), message));
            } else if let Some(host) = &placement.host {
                check_host(host, machine, &at.field("host"), report);
            }
        }
        // An unknown tenancy has a finding of its own.
        Some(Tenancy::Unknown(tenancy)) if !tenancy.as_str().is_empty() => {}
        _ => {
            if placement.host.is_some() && !report.has_wrong_type(&at.field("tenancy")) {
                let message = "needs `tenancy: host`; set that, or remove host";
                report.push(CONFLICT.at(&at.field("host"), message));
            }
        }
    }
}

fn check_host(
    placement: &HostPlacement,
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let at_host = &at.field("dedicatedHost");
    let Some(host) = &placement.dedicated_host else {
        if placement.affinity == Some(HostAffinity::DedicatedHost) {
            let message =
                "is required with the DedicatedHost affinity; name a host, or use AnyAvailable";
            report.push(REQUIRED.at(at_host, message));
        }
        return;
    };
    if host.is_dynamic() {
        if placement.affinity == Some(HostAffinity::AnyAvailable) {
            let message = "must be DedicatedHost for a host that is allocated";
            report.push(CONFLICT.at(&at.field("affinity"), message));
        }
        check_dynamic_host(host, machine, at_host, report);
    } else if matches!(non_empty(&host.allocation_strategy), None | Some("UserProvided")) {
        check_user_provided_host(host, at_host, report);
    }
}

/// Checks a host that the provider allocates for the machine.
fn check_dynamic_host(
    host: &DedicatedHost,
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if non_empty(&host.id).is_some() {
        let message = "cannot go with the Dynamic strategy; remove it, or use UserProvided";
        report.push(CONFLICT.at(&at.field("id"), message));
    }
    if let Some(allocation) = &host.dynamic_host_allocation {
        let at_allocation = at.field("dynamicHostAllocation");
        tags::check(&allocation.tags, machine, &at_allocation.field("tags"), report);
    }
}

/// Checks a host that already exists, and is named by its ID.
fn check_user_provided_host(host: &DedicatedHost, at: &Cursor<'_>, report: &mut Report) {
    let at_id = &at.field("id");
    match non_empty(&host.id) {
        None => report.push(REQUIRED.at(at_id, "is required unless allocationStrategy is Dynamic")),
        Some(id) if !is_hex_id(id, "h-", &[8, 17]) => {
            let message =
                format!("must be `h-` and 8 or 17 lower-case hex digits, not {}", quote(id));
            report.push(MALFORMED_ID.at(at_id, message));
        }
        Some(_) => {}
    }
    if host.dynamic_host_allocation.is_some() {
        let message = "needs `allocationStrategy: Dynamic`; set that, or remove this";
        report.push(CONFLICT.at(&at.field("dynamicHostAllocation"), message));
    }
}
