//! Region, zone, placement group and dedicated hosts.

use machine_api_support::names::is_dns_label;
use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::aws::{
    DedicatedHost, HostAffinity, HostPlacement, Placement, Tenancy,
};

use super::{Config, tags};
use crate::finding::{CONFLICT, MALFORMED_ID, REQUIRED, error, warning};
use crate::machine::Surroundings;
use crate::syntax::is_hex_id;
use crate::{Reason, Report};

pub(super) fn check(
    config: &Config,
    machine: Surroundings<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    partition_needs_its_group(config, at, report);
    if let Some(placement) = &config.placement {
        let at = &at.field("placement");
        let has_subnet_id = config.subnet.as_ref().is_some_and(|it| non_empty(&it.id).is_some());
        check_region_and_zone(placement, has_subnet_id, machine, at, report);
        check_tenancy(placement, machine, at, report);
    }
}

fn partition_needs_its_group(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    if config.placement_group_partition.is_some()
        && non_empty(&config.placement_group_name).is_none()
        && !report.could_not_read(&at.field("placementGroupName"))
    {
        report.push(error(Reason::Invalid, "partition-without-group").at(
            &at.field("placementGroupPartition"),
            "needs a placement group; set placementGroupName, or remove the partition",
        ));
    }
}

fn check_region_and_zone(
    placement: &Placement,
    has_subnet_id: bool,
    machine: Surroundings<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(region) = non_empty(&placement.region) else { return };
    let at_region = &at.field("region");
    let not_a_region = || format!("{} is not a region like `us-east-1`", quote(region));
    if !is_dns_label(region) {
        return report.push(error(Reason::Invalid, "region").at(at_region, not_a_region()));
    }
    // A region that we have not heard of may yet be named otherwise.
    if !region.ends_with(|last: char| last.is_ascii_digit()) {
        return report.push(warning(Reason::Invalid, "region").at(at_region, not_a_region()));
    }
    if let Some(cluster) = non_empty(&machine.context.region).filter(|cluster| *cluster != region) {
        let message = format!("is not the cluster's region, {}", quote(cluster));
        report.push(warning(Reason::Invalid, "region").at(at_region, message));
    }
    let Some(zone) = placement.zone_outside(region) else { return };
    // Beside a subnet's ID the zone is not sent, so the machine runs.
    let (rule, advice) = if has_subnet_id {
        let advice = "the subnet's own zone is used, so correct or remove it".to_owned();
        (warning(Reason::Invalid, "zone-outside-region"), advice)
    } else {
        (error(Reason::Invalid, "zone-outside-region"), format!("use a name such as {region}a"))
    };
    let message = format!("{} is not a zone of {region}; {advice}", quote(zone));
    report.push(rule.at(&at.field("availabilityZone"), message));
}

fn check_tenancy(
    placement: &Placement,
    machine: Surroundings<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    match (&placement.tenancy, &placement.host) {
        (Some(Tenancy::Host), _) if machine.is_control_plane() => report.push(CONFLICT.at(
            &at.field("tenancy"),
            "cannot be host on a control-plane machine; use default or dedicated",
        )),
        (Some(Tenancy::Host), Some(host)) => check_host(host, machine, &at.field("host"), report),
        // An unknown tenancy has a finding of its own.
        (Some(Tenancy::Unknown(tenancy)), _) if !tenancy.as_str().is_empty() => {}
        (_, Some(_)) if !report.could_not_read(&at.field("tenancy")) => report.push(
            CONFLICT.at(&at.field("host"), "needs `tenancy: host`; set that, or remove host"),
        ),
        _ => {}
    }
}

fn check_host(
    host: &HostPlacement,
    machine: Surroundings<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let at_host = &at.field("dedicatedHost");
    match (&host.affinity, &host.dedicated_host) {
        (Some(HostAffinity::DedicatedHost), None) => report.push(REQUIRED.at(
            at_host,
            "is required with the DedicatedHost affinity; name a host, or use AnyAvailable",
        )),
        (Some(HostAffinity::AnyAvailable), Some(host)) if host.is_dynamic() => report.push(
            CONFLICT
                .at(&at.field("affinity"), "must be DedicatedHost for a host that is allocated"),
        ),
        _ => {}
    }
    match &host.dedicated_host {
        Some(host) if host.is_dynamic() => check_allocated_host(host, machine, at_host, report),
        Some(host)
            if matches!(non_empty(&host.allocation_strategy), None | Some("UserProvided")) =>
        {
            check_existing_host(host, at_host, report);
        }
        _ => {}
    }
}

fn check_allocated_host(
    host: &DedicatedHost,
    machine: Surroundings<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if non_empty(&host.id).is_some() {
        let message = "cannot go with the Dynamic strategy; remove it, or use UserProvided";
        report.push(CONFLICT.at(&at.field("id"), message));
    }
    if let Some(allocation) = &host.dynamic_host_allocation {
        tags::check(
            &allocation.tags,
            machine,
            &at.field("dynamicHostAllocation").field("tags"),
            report,
        );
    }
}

fn check_existing_host(host: &DedicatedHost, at: &Cursor<'_>, report: &mut Report) {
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
