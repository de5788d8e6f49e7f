//! Checks the vCenters and the failure domains of an Infrastructure on vSphere, and their updates.

use std::collections::BTreeSet;

use machine_api_support::text::quote;
use machine_api_types::FeatureGate;
use machine_api_types::config::v1::vsphere::{
    VSphereFailureDomain, VSphereNodeNetwork, VSpherePlatformSpec as Spec, VSphereRegionType,
    VSphereZoneType,
};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;

use super::formats::{is_host, is_lax_cidr};
use super::paths::PLATFORM_SPEC;
use crate::codes::{ADDRESS_SYNTAX, CONFLICT, GATE_OFF, IMMUTABLE, REQUIRED, error};
use crate::lists::{check_set, check_unique, indexed, items};
use crate::unions::{Member, check_union};
use crate::{Context, Reason, Report};

const VSPHERE: Cursor<'_> = PLATFORM_SPEC.field("vsphere");
const VCENTERS: Cursor<'_> = VSPHERE.field("vcenters");
const FAILURE_DOMAINS: Cursor<'_> = VSPHERE.field("failureDomains");

const DAY_2: FeatureGate = FeatureGate::VSphereMultiVCenterDay2;
const MULTI_NETWORKS: FeatureGate = FeatureGate::VSphereMultiNetworks;

/// A longer `server` has a finding on its length.
const MAX_SERVER_CHARACTERS: usize = 255;

pub(super) fn check(spec: &Spec, context: &Context, report: &mut Report) {
    check_unique(&spec.vcenters, "server", |it| it.server.as_deref(), &VCENTERS, report);
    for (index, vcenter) in indexed(&spec.vcenters) {
        let at = VCENTERS.index(index);
        if let Some(server) = &vcenter.server {
            check_server(server, &at.field("server"), report);
        }
        check_set(&vcenter.datacenters, &at.field("datacenters"), report);
    }

    check_unique(&spec.failure_domains, "name", |it| it.name.as_deref(), &FAILURE_DOMAINS, report);
    for (index, domain) in indexed(&spec.failure_domains) {
        check_failure_domain(domain, context, &FAILURE_DOMAINS.index(index), report);
    }
    if context.feature_gates.is_enabled(DAY_2) && !report.has_wrong_type(&VCENTERS) {
        check_servers_are_listed(spec, report);
    }

    if let Some(networking) = &spec.node_networking {
        let at = VSPHERE.field("nodeNetworking");
        check_node_network(&networking.external, &at.field("external"), report);
        check_node_network(&networking.internal, &at.field("internal"), report);
    }
}

fn check_server(server: &str, at: &Cursor<'_>, report: &mut Report) {
    if !is_host(server)
        && !is_placeholder(server)
        && server.chars().count() <= MAX_SERVER_CHARACTERS
    {
        let message = format!(
            "{} is no host to an API server; use an IP address, or a name that ends in letters, \
             such as vcenter.example.com",
            quote(server)
        );
        report.push(ADDRESS_SYNTAX.at(at, message));
    }
}

fn check_failure_domain(
    domain: &VSphereFailureDomain,
    context: &Context,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if let Some(server) = domain.server.as_deref().filter(|server| !server.is_empty()) {
        check_server(server, &at.field("server"), report);
    }
    if let Some(topology) = &domain.topology
        && items(&topology.networks).len() > 1
        && !context.feature_gates.is_enabled(MULTI_NETWORKS)
    {
        let message =
            format!("can have several items only with the {MULTI_NETWORKS} feature gate on");
        report.push(GATE_OFF.at(&at.field("topology").field("networks"), message));
    }
    if context.feature_gates.is_enabled(FeatureGate::VSphereHostVmGroupZonal) {
        check_affinities(domain, at, report);
    }
}

/// Checks that the zone is something that the region can contain.
fn check_affinities(domain: &VSphereFailureDomain, at: &Cursor<'_>, report: &mut Report) {
    let Some(zone) = &domain.zone_affinity else { return };
    let Some(zone_type) = &zone.type_ else { return };
    let needed = match zone_type {
        VSphereZoneType::HostGroup => VSphereRegionType::ComputeCluster,
        VSphereZoneType::ComputeCluster => VSphereRegionType::Datacenter,
        _ => return,
    };
    let is_set = zone.host_group.is_some();
    let members = [Member { picked_by: "HostGroup", field: "hostGroup", is_set }];
    check_union("type", zone_type.as_str(), &members, &at.field("zoneAffinity"), report);

    let at_region = at.field("regionAffinity");
    let Some(region) = &domain.region_affinity else {
        let message = format!("is required beside zoneAffinity; set its type to {needed}");
        report.push(REQUIRED.at(&at_region, message));
        return;
    };
    if region.type_.as_ref().is_some_and(|found| found.is_known() && *found != needed) {
        let message = format!("must be {needed} when the zone is a {zone_type}");
        report.push(CONFLICT.at(&at_region.field("type"), message));
    }
}

fn check_servers_are_listed(spec: &Spec, report: &mut Report) {
    let listed = servers(spec);
    for (index, domain) in indexed(&spec.failure_domains) {
        // A malformed server has a finding of its own.
        if let Some(server) = domain.server.as_deref()
            && is_host(server)
            && !listed.contains(server)
        {
            let message =
                format!("{} is not in vcenters; add it there, or name one that is", quote(server));
            let rule = error(Reason::Invalid, "unknown-vcenter");
            report.push(rule.at(&FAILURE_DOMAINS.index(index).field("server"), message));
        }
    }
}

fn check_node_network(network: &Option<VSphereNodeNetwork>, at: &Cursor<'_>, report: &mut Report) {
    let Some(network) = network else { return };
    check_set(&network.network_subnet_cidr, &at.field("networkSubnetCidr"), report);
    for (name, ranges) in [
        ("networkSubnetCidr", &network.network_subnet_cidr),
        ("excludeNetworkSubnetCidr", &network.exclude_network_subnet_cidr),
    ] {
        for (index, text) in indexed(ranges) {
            if !is_lax_cidr(text) {
                let message = format!("{} is not a range such as 192.0.2.0/24", quote(text));
                report.push(ADDRESS_SYNTAX.at(&at.field(name).index(index), message));
            }
        }
    }
}

/// Checks a change of the vCenters. Either side may have no settings for vSphere.
pub(super) fn check_update(
    old: Option<&Spec>,
    new: Option<&Spec>,
    context: &Context,
    report: &mut Report,
) {
    if report.has_wrong_type(&VCENTERS) {
        return;
    }
    if !context.feature_gates.is_enabled(DAY_2) {
        if let (None, Some(new)) = (old, new)
            && new.vcenters.as_ref().is_none_or(|vcenters| vcenters.len() > 1)
        {
            let message = format!(
                "must have one vCenter when vsphere is added after the installation, unless the \
                 {DAY_2} feature gate is on"
            );
            report.push(IMMUTABLE.at(&VCENTERS, message));
        }
        return;
    }

    let Some(old) = old.filter(|old| old.vcenters.is_some()) else { return };
    let Some(new) = new.filter(|new| new.vcenters.is_some()) else {
        report.push(IMMUTABLE.at(&VCENTERS, "cannot be removed once it is set"));
        return;
    };
    let (before, after) = (servers(old), servers(new));
    if let Some(added) = after.difference(&before).next()
        && let Some(removed) = before.difference(&after).next()
    {
        let message = format!(
            "cannot gain {} and lose {} at once; do that in two updates",
            quote(added),
            quote(removed)
        );
        report.push(IMMUTABLE.at(&VCENTERS, message));
    }
}

fn servers(spec: &Spec) -> BTreeSet<&str> {
    items(&spec.vcenters).iter().filter_map(|vcenter| vcenter.server.as_deref()).collect()
}
