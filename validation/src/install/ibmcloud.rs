//! The rules of an install-config on IBM Cloud VPC, as far as they need no call.

use std::collections::BTreeSet;

use machine_api_support::text::{non_empty, quote};
use machine_api_types::install::{
    CredentialsMode, IbmCloudPlatform, IbmCloudPool, InstallConfig, MachinePool, Publish,
};
use machine_api_types::internal::Cursor;

use super::{COMPUTE, CONTROL_PLANE, PLATFORM};
use crate::finding::{CONFLICT, ENDPOINT, NO_EFFECT, OUT_OF_RANGE, REQUIRED, UNKNOWN_VALUE, error};
use crate::ibmcloud::{
    check_encryption_key, check_name, check_names, check_region, check_volume_figures, check_zone,
};
use crate::lists::{check_set, check_unique, indexed};
use crate::syntax::is_version_path;
use crate::{Context, Reason, Report};

const IBM: Cursor<'_> = PLATFORM.field("ibmcloud");
const DEFAULT_POOL: Cursor<'_> = IBM.field("defaultMachinePlatform");

/// What one load balancer can be in. That of a Service is put in all of the cluster's subnets.
const MAX_SUBNETS: usize = 15;

pub(super) fn check(config: &InstallConfig, context: &Context, report: &mut Report) {
    let Some(platform) = config.platform.as_ref().and_then(|all| all.ibmcloud.as_ref()) else {
        return;
    };
    check_region(&platform.region, context, &IBM.field("region"), report);
    check_network(config, platform, report);
    check_subnet_count(platform, report);
    check_endpoints(platform, report);
    check_pools(config, platform, report);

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
            let message = format!(
                "cannot cover the pool's {zones} zones with {count}; add subnets, or list fewer \
                 `zones`"
            );
            report.push(error(Reason::Invalid, "subnet-zones").at(at, message));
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

fn check_subnet_count(platform: &IbmCloudPlatform, report: &mut Report) {
    let lists = platform.control_plane_subnets.iter().chain(&platform.compute_subnets);
    let count = lists.flatten().collect::<BTreeSet<_>>().len();
    if count > MAX_SUBNETS {
        let message = format!(
            "has {count} subnets in `controlPlaneSubnets` and `computeSubnets`, and a load \
             balancer can be in {MAX_SUBNETS}; name fewer"
        );
        report.push(OUT_OF_RANGE.at(&IBM, message));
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

/// Checks each pool with what it inherits. A finding is on the field where the value is written.
fn check_pools(config: &InstallConfig, platform: &IbmCloudPlatform, report: &mut Report) {
    let unset = IbmCloudPool::default();
    let default = platform.default_machine_platform.as_ref().unwrap_or(&unset);
    check_written_values(default, platform, &DEFAULT_POOL, report);
    check_dedicated_hosts(default, &unset, &DEFAULT_POOL, report);

    let mut on_default = Report::default();
    let mut check_pool = |pool: Option<&MachinePool>, at: &Cursor<'_>| {
        let own = pool.and_then(MachinePool::ibmcloud).unwrap_or(&unset);
        let holder = at.field("platform");
        let at = &holder.field("ibmcloud");
        check_written_values(own, platform, at, report);
        check_boot_volume(own, platform, at, report, &mut on_default);
        check_dedicated_hosts(own, default, at, report);
        check_inherited_hosts(own, default, at, report);
    };
    // A pool that is left out still has machines, with the default's settings.
    check_pool(config.control_plane.as_ref(), &CONTROL_PLANE);
    if items(&config.compute).is_empty() {
        check_pool(None, &COMPUTE);
    }
    for (index, pool) in indexed(&config.compute) {
        check_pool(Some(pool), &COMPUTE.index(index));
    }
    for finding in on_default {
        report.push(finding);
    }
}

fn items<T>(list: &Option<Vec<T>>) -> &[T] {
    list.as_deref().unwrap_or_default()
}

/// Checks the values that are right or wrong whatever the pool's other settings are.
fn check_written_values(
    pool: &IbmCloudPool,
    platform: &IbmCloudPlatform,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    // Two MachineSets would get one name.
    check_set(&pool.zones, &at.field("zones"), report);
    for (index, zone) in indexed(&pool.zones) {
        check_zone(Some(zone), &platform.region, &at.field("zones").index(index), report);
    }
    if let Some(volume) = &pool.boot_volume {
        check_encryption_key(volume, &at.field("bootVolume"), report);
    }
}

/// Findings on inherited figures go to `on_default`, once however many pools inherit them.
fn check_boot_volume(
    pool: &IbmCloudPool,
    platform: &IbmCloudPlatform,
    at: &Cursor<'_>,
    report: &mut Report,
    on_default: &mut Report,
) {
    let Some(mut inherited) = platform.pool(Some(pool)).boot_volume else { return };
    let mut own = pool.boot_volume.clone().unwrap_or_default();
    own.profile.clone_from(&inherited.profile);
    check_volume_figures(&own, &at.field("bootVolume"), report);

    for (figure, written) in [
        (&mut inherited.size_gib, own.size_gib),
        (&mut inherited.iops, own.iops),
        (&mut inherited.bandwidth, own.bandwidth),
    ] {
        if *figure == written {
            *figure = None;
        }
    }
    let mut findings = Report::default();
    check_volume_figures(&inherited, &DEFAULT_POOL.field("bootVolume"), &mut findings);
    for finding in findings {
        if on_default.iter().all(|known| *known != finding) {
            on_default.push(finding);
        }
    }
}

/// The part of a profile's name that an instance and its host must share, such as `bx2`.
fn family(profile: &str) -> &str {
    profile.split('-').next().unwrap_or_default()
}

/// Checks a pool without hosts of its own against the default's.
fn check_inherited_hosts(
    pool: &IbmCloudPool,
    default: &IbmCloudPool,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let hosts = items(&default.dedicated_hosts);
    if hosts.is_empty() || !items(&pool.dedicated_hosts).is_empty() {
        return;
    }
    let zones = items(&pool.zones).len();
    if zones > 0 && zones != hosts.len() {
        let message = format!(
            "has {zones} zones for the {} dedicated hosts of `defaultMachinePlatform`, so the \
             pool runs on shared hosts; give it `dedicatedHosts` of its own",
            hosts.len()
        );
        report.push(NO_EFFECT.at(&at.field("zones"), message));
        return;
    }
    let Some(wanted) = non_empty(&pool.type_).map(family) else { return };
    let mut families = hosts.iter().filter_map(|host| non_empty(&host.profile)).map(family);
    if let Some(other) = families.find(|other| *other != wanted) {
        let message = format!(
            "cannot run on the dedicated hosts of `defaultMachinePlatform`; use a profile of the \
             family {}, or give the pool `dedicatedHosts` of its own",
            quote(other)
        );
        report.push(CONFLICT.at(&at.field("type"), message));
    }
}

/// Checks a pool's own hosts. Their zones and their instances' `type` may come from `default`.
fn check_dedicated_hosts(
    pool: &IbmCloudPool,
    default: &IbmCloudPool,
    holder: &Cursor<'_>,
    report: &mut Report,
) {
    let hosts = items(&pool.dedicated_hosts);
    if hosts.is_empty() {
        return;
    }
    let at = &holder.field("dedicatedHosts");
    let zones = match items(&pool.zones) {
        [] => items(&default.zones).len(),
        own => own.len(),
    };
    if hosts.len() != zones {
        report.push(CONFLICT.at(
            at,
            format!("must have one host for each of the {zones} in `zones`, not {}", hosts.len()),
        ));
    }
    let wanted = non_empty(&pool.type_).or(non_empty(&default.type_)).map(family);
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
