//! The rules of an install-config on IBM Cloud VPC, as far as they need no call.

use machine_api_types::Cursor;
use machine_api_types::install::{
    CredentialsMode, IbmCloudPlatform, IbmCloudPool, InstallConfig, MachinePool, Publish,
};
use machine_api_types::text::{non_empty, quote};

use super::{COMPUTE, CONTROL_PLANE, PLATFORM};
use crate::finding::{CONFLICT, ENDPOINT, REQUIRED, UNKNOWN_VALUE, error};
use crate::ibmcloud::{check_boot_volume, check_name, check_names, check_region, check_zone};
use crate::lists::{check_set, check_unique, indexed};
use crate::syntax::is_version_path;
use crate::{Context, Reason, Report};

const IBM: Cursor<'_> = PLATFORM.field("ibmcloud");

pub(super) fn check(config: &InstallConfig, context: &Context, report: &mut Report) {
    let Some(platform) = config.platform.as_ref().and_then(|all| all.ibmcloud.as_ref()) else {
        return;
    };
    check_region(&platform.region, context, &IBM.field("region"), report);
    check_network(config, platform, report);
    check_endpoints(platform, report);
    check_pool(
        platform.default_machine_platform.as_ref(),
        platform,
        &IBM.field("defaultMachinePlatform"),
        report,
    );
    let mut check_own = |pool: &MachinePool, at: &Cursor<'_>| {
        check_pool(pool.ibmcloud(), platform, &at.field("platform").field("ibmcloud"), report)
    };
    config.control_plane.iter().for_each(|pool| check_own(pool, &CONTROL_PLANE));
    indexed(&config.compute).for_each(|(index, pool)| check_own(pool, &COMPUTE.index(index)));

    if non_empty(&config.credentials_mode)
        .is_some_and(|mode| mode != CredentialsMode::Manual.as_str())
    {
        report.push(
            UNKNOWN_VALUE
                .at(&Cursor::ROOT.field("credentialsMode"), "can only be Manual on IBM Cloud"),
        );
    }
    if config.publish == Some(Publish::Mixed) {
        report.push(
            UNKNOWN_VALUE.at(
                &Cursor::ROOT.field("publish"),
                "can only be External or Internal on IBM Cloud",
            ),
        );
    }
}

fn check_network(config: &InstallConfig, platform: &IbmCloudPlatform, report: &mut Report) {
    let vpc = non_empty(&platform.vpc_name);
    check_name(vpc, &IBM.field("vpcName"), report);
    let zones_of = |pool: Option<&MachinePool>| {
        platform.pool(pool.and_then(MachinePool::ibmcloud)).zones.map_or(0, |zones| zones.len())
    };
    let of_workers = config.compute.iter().flatten().map(|pool| zones_of(Some(pool))).max();
    let lists = [
        (
            "controlPlaneSubnets",
            &platform.control_plane_subnets,
            zones_of(config.control_plane.as_ref()),
        ),
        ("computeSubnets", &platform.compute_subnets, of_workers.unwrap_or(zones_of(None))),
    ];
    let mut needs_vpc = non_empty(&platform.network_resource_group_name).is_some();
    for (field, subnets, zones) in lists {
        let (at, count) = (&IBM.field(field), subnets.as_ref().map_or(0, Vec::len));
        check_names(subnets, at, report);
        needs_vpc |= count > 0;
        if count == 0 && vpc.is_some() {
            report.push(REQUIRED.at(at, "is required with `vpcName`; name a subnet in each zone"));
        } else if (1..zones).contains(&count) {
            report.push(error(Reason::Invalid, "subnet-zones").at(at, format!("cannot cover the pool's {zones} zones with {count}; add subnets, or list fewer `zones`")));
        }
    }
    let group = &IBM.field("networkResourceGroupName");
    match (vpc, non_empty(&platform.network_resource_group_name)) {
        (None, _) if needs_vpc => report.push(REQUIRED.at(
            &IBM.field("vpcName"),
            "is required with existing subnets or their resource group; name their VPC",
        )),
        (Some(_), None) => report
            .push(REQUIRED.at(group, "is required with `vpcName`; name the VPC's resource group")),
        _ => {}
    }
}

fn check_endpoints(platform: &IbmCloudPlatform, report: &mut Report) {
    let at = &IBM.field("serviceEndpoints");
    check_unique(
        &platform.service_endpoints,
        "name",
        |endpoint| non_empty(&endpoint.name),
        at,
        report,
    );
    for (index, endpoint) in indexed(&platform.service_endpoints) {
        if non_empty(&endpoint.url).is_some_and(|url| !is_endpoint(url)) {
            report.push(ENDPOINT.at(
                &at.index(index).field("url"),
                "must be https://HOST, with no query, and no path but one such as /v1 or /api/v1",
            ));
        }
    }
}

/// Without a scheme it is taken for HTTPS.
fn is_endpoint(url: &str) -> bool {
    let (scheme, rest) = url.split_once("://").unwrap_or(("https", url));
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    scheme.eq_ignore_ascii_case("https")
        && !host.is_empty()
        && !host.contains([' ', '?'])
        && (path.is_empty() || is_version_path(path))
}

fn check_pool(
    pool: Option<&IbmCloudPool>,
    platform: &IbmCloudPlatform,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(pool) = pool else { return };
    // Two MachineSets would get one name.
    check_set(&pool.zones, &at.field("zones"), report);
    for (index, zone) in indexed(&pool.zones) {
        check_zone(Some(zone), &platform.region, &at.field("zones").index(index), report);
    }
    check_boot_volume(&pool.boot_volume, &at.field("bootVolume"), report);
    check_dedicated_hosts(pool, at, report);
}

fn check_dedicated_hosts(pool: &IbmCloudPool, holder: &Cursor<'_>, report: &mut Report) {
    let Some(hosts) = pool.dedicated_hosts.as_ref().filter(|hosts| !hosts.is_empty()) else {
        return;
    };
    let (at, zones) = (&holder.field("dedicatedHosts"), pool.zones.as_ref().map_or(0, Vec::len));
    if hosts.len() != zones {
        report.push(CONFLICT.at(
            at,
            format!("must have one host for each of the {zones} in `zones`, not {}", hosts.len()),
        ));
    }
    let family = |profile| str::split(profile, '-').next().unwrap_or_default();
    let wanted = non_empty(&pool.type_).map(family);
    if wanted.is_none() {
        report.push(REQUIRED.at(
            &holder.field("type"),
            "is required with `dedicatedHosts`; set the instances' profile",
        ));
    }
    for (index, host) in hosts.iter().enumerate() {
        let at = &at.index(index);
        check_name(non_empty(&host.name), &at.field("name"), report);
        match (non_empty(&host.profile), wanted) {
            (None, _) if non_empty(&host.name).is_none() => report.push(
                REQUIRED
                    .at(at, "needs the `name` of an existing host, or the `profile` of a new one"),
            ),
            (Some(profile), Some(wanted)) if family(profile) != wanted => {
                report.push(CONFLICT.at(
                    &at.field("profile"),
                    format!(
                        "cannot run the pool's `type`; use a host of the family {}",
                        quote(wanted)
                    ),
                ));
            }
            _ => {}
        }
    }
}
