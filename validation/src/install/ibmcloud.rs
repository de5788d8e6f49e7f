//! Checks the IBM Cloud VPC settings of an install-config, as far as that needs no call to the
//! cloud.

use std::collections::BTreeSet;

use machine_api_support::text::{non_empty, quote};
use machine_api_types::install::{
    CredentialsMode, IbmCloudPlatform, IbmCloudPool, InstallConfig, MachinePool, Publish,
};
use machine_api_types::internal::Cursor;

use super::paths::{COMPUTE, CONTROL_PLANE, PLATFORM};
use crate::codes::{CONFLICT, ENDPOINT, NO_EFFECT, OUT_OF_RANGE, REQUIRED, UNKNOWN_VALUE, error};
use crate::ibmcloud::{
    check_encryption_key, check_name, check_names, check_region, check_volume_limits, check_zone,
};
use crate::lists::{check_set, check_unique, indexed, items};
use crate::syntax::is_version_path;
use crate::{Context, Reason, Report};

const IBM: Cursor<'_> = PLATFORM.field("ibmcloud");
const DEFAULT_POOL: Cursor<'_> = IBM.field("defaultMachinePlatform");

/// The most subnets that one load balancer can be in. The load balancer of a Service is put in all
/// of the cluster's subnets.
const MAX_SUBNETS: usize = 15;

pub(super) fn check(config: &InstallConfig, context: &Context, report: &mut Report) {
    let Some(platforms) = &config.platform else { return };
    let Some(platform) = &platforms.ibmcloud else { return };
    check_region(&platform.region, context, &IBM.field("region"), report);
    check_network(config, platform, report);
    check_subnet_count(platform, report);
    check_endpoints(platform, report);
    check_pools(config, platform, report);
    check_credentials_mode_and_publish(config, report);
}

fn check_credentials_mode_and_publish(config: &InstallConfig, report: &mut Report) {
    if let Some(mode) = non_empty(&config.credentials_mode)
        && mode != CredentialsMode::Manual.as_str()
    {
        let message = "can only be Manual on IBM Cloud";
        report.push(UNKNOWN_VALUE.at(&Cursor::ROOT.field("credentialsMode"), message));
    }
    if config.publish == Some(Publish::Mixed) {
        let message = "can only be External or Internal on IBM Cloud";
        report.push(UNKNOWN_VALUE.at(&Cursor::ROOT.field("publish"), message));
    }
}

/// Checks the settings of an existing VPC. Its name, its resource group and both lists of subnets
/// are set together or not at all.
fn check_network(config: &InstallConfig, platform: &IbmCloudPlatform, report: &mut Report) {
    let vpc = non_empty(&platform.vpc_name);
    let has_vpc = vpc.is_some();
    check_name(vpc, &IBM.field("vpcName"), report);

    let control_plane_zones = zone_count(config.control_plane.as_ref(), platform);
    let at = &IBM.field("controlPlaneSubnets");
    check_subnets(&platform.control_plane_subnets, control_plane_zones, has_vpc, at, report);

    let zone_counts = items(&config.compute).iter().map(|pool| zone_count(Some(pool), platform));
    let compute_zones = zone_counts.max().unwrap_or_else(|| zone_count(None, platform));
    let at = &IBM.field("computeSubnets");
    check_subnets(&platform.compute_subnets, compute_zones, has_vpc, at, report);

    let has_group = non_empty(&platform.network_resource_group_name).is_some();
    let has_subnets = !items(&platform.control_plane_subnets).is_empty()
        || !items(&platform.compute_subnets).is_empty();
    if !has_vpc && (has_group || has_subnets) {
        let message = "is required with existing subnets or their resource group; name their VPC";
        report.push(REQUIRED.at(&IBM.field("vpcName"), message));
    } else if has_vpc && !has_group {
        let message = "is required with `vpcName`; name the VPC's resource group";
        report.push(REQUIRED.at(&IBM.field("networkResourceGroupName"), message));
    }
}

/// Returns how many zones a pool lists or inherits.
fn zone_count(pool: Option<&MachinePool>, platform: &IbmCloudPlatform) -> usize {
    let settings = platform.pool(pool.and_then(MachinePool::ibmcloud));
    items(&settings.zones).len()
}

/// Checks a list of existing subnets, which needs one for each of its pool's `zones`.
fn check_subnets(
    subnets: &Option<Vec<String>>,
    zones: usize,
    has_vpc: bool,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    check_names(subnets, at, report);
    let count = items(subnets).len();
    if count == 0 && has_vpc {
        report.push(REQUIRED.at(at, "is required with `vpcName`; name a subnet in each zone"));
    } else if count > 0 && count < zones {
        let message = format!(
            "cannot cover the pool's {zones} zones with {count}; add subnets, or list fewer `zones`"
        );
        report.push(error(Reason::Invalid, "subnet-zones").at(at, message));
    }
}

fn check_subnet_count(platform: &IbmCloudPlatform, report: &mut Report) {
    let mut subnets = BTreeSet::new();
    subnets.extend(items(&platform.control_plane_subnets));
    subnets.extend(items(&platform.compute_subnets));
    let count = subnets.len();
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
    let endpoints = &platform.service_endpoints;
    check_unique(endpoints, "name", |endpoint| non_empty(&endpoint.name), at, report);
    for (index, endpoint) in indexed(endpoints) {
        if let Some(url) = non_empty(&endpoint.url)
            && !is_endpoint(url)
        {
            let message =
                "must be https://HOST, with no query, and no path but one such as /v1 or /api/v1";
            report.push(ENDPOINT.at(&at.index(index).field("url"), message));
        }
    }
}

/// Returns whether `url` is an HTTPS host with at most a version as its path. A URL without a
/// scheme is taken for HTTPS.
fn is_endpoint(url: &str) -> bool {
    let (scheme, rest) = url.split_once("://").unwrap_or(("https", url));
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    scheme.eq_ignore_ascii_case("https")
        && !host.is_empty()
        && !host.contains([' ', '?'])
        && (path.is_empty() || is_version_path(path))
}

/// Checks each pool together with what it inherits from `defaultMachinePlatform`.
///
/// A finding is on the field where the value is written.
fn check_pools(config: &InstallConfig, platform: &IbmCloudPlatform, report: &mut Report) {
    let unset = IbmCloudPool::default();
    let default = platform.default_machine_platform.as_ref().unwrap_or(&unset);
    check_zones_and_key(default, platform, &DEFAULT_POOL, report);
    check_dedicated_hosts(default, &unset, &DEFAULT_POOL, report);

    let mut default_pool_report = Report::default();
    let mut check_pool = |pool: Option<&MachinePool>, at: &Cursor<'_>| {
        let own = pool.and_then(MachinePool::ibmcloud).unwrap_or(&unset);
        let at_platform = at.field("platform");
        let at = &at_platform.field("ibmcloud");
        check_zones_and_key(own, platform, at, report);
        check_boot_volume(own, platform, at, report, &mut default_pool_report);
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
    for finding in default_pool_report {
        report.push(finding);
    }
}

/// Checks a pool's zones and encryption key, which are right or wrong whatever it inherits.
fn check_zones_and_key(
    pool: &IbmCloudPool,
    platform: &IbmCloudPlatform,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    // A repeated zone would give two MachineSets the same name.
    check_set(&pool.zones, &at.field("zones"), report);
    for (index, zone) in indexed(&pool.zones) {
        check_zone(zone, &platform.region, &at.field("zones").index(index), report);
    }
    if let Some(volume) = &pool.boot_volume {
        check_encryption_key(volume, &at.field("bootVolume"), report);
    }
}

/// Checks a pool's boot volume against the profile that it has or inherits.
///
/// Findings on inherited values go to `default_pool_report`, once however many pools inherit them.
fn check_boot_volume(
    pool: &IbmCloudPool,
    platform: &IbmCloudPlatform,
    at: &Cursor<'_>,
    report: &mut Report,
    default_pool_report: &mut Report,
) {
    let Some(mut inherited) = platform.pool(Some(pool)).boot_volume else { return };
    let mut own = pool.boot_volume.clone().unwrap_or_default();
    own.profile.clone_from(&inherited.profile);
    check_volume_limits(&own, &at.field("bootVolume"), report);

    // Leave only the values that the pool does not set itself.
    if inherited.size_gib == own.size_gib {
        inherited.size_gib = None;
    }
    if inherited.iops == own.iops {
        inherited.iops = None;
    }
    if inherited.bandwidth == own.bandwidth {
        inherited.bandwidth = None;
    }
    let mut findings = Report::default();
    check_volume_limits(&inherited, &DEFAULT_POOL.field("bootVolume"), &mut findings);
    for finding in findings {
        if !default_pool_report.iter().any(|known| *known == finding) {
            default_pool_report.push(finding);
        }
    }
}

/// Returns the part of a profile's name that an instance and its host must share, such as `bx2`.
fn family(profile: &str) -> &str {
    profile.split_once('-').map_or(profile, |(family, _)| family)
}

/// Checks that a pool without dedicated hosts of its own can use those of the default pool.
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
    let Some(pool_family) = non_empty(&pool.type_).map(family) else { return };
    let mut families = hosts.iter().filter_map(|host| non_empty(&host.profile)).map(family);
    if let Some(other) = families.find(|other| *other != pool_family) {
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
    at_pool: &Cursor<'_>,
    report: &mut Report,
) {
    let hosts = items(&pool.dedicated_hosts);
    if hosts.is_empty() {
        return;
    }
    let at = &at_pool.field("dedicatedHosts");
    let zones = match items(&pool.zones) {
        [] => items(&default.zones).len(),
        own => own.len(),
    };
    if hosts.len() != zones {
        let message =
            format!("must have one host for each of the {zones} in `zones`, not {}", hosts.len());
        report.push(CONFLICT.at(at, message));
    }
    let pool_family = non_empty(&pool.type_).or(non_empty(&default.type_)).map(family);
    if pool_family.is_none() {
        let message = "is required with `dedicatedHosts`; set the instances' profile";
        report.push(REQUIRED.at(&at_pool.field("type"), message));
    }
    for (index, host) in hosts.iter().enumerate() {
        let at = &at.index(index);
        let name = non_empty(&host.name);
        let profile = non_empty(&host.profile);
        check_name(name, &at.field("name"), report);
        if name.is_none() && profile.is_none() {
            let message = "needs the `name` of an existing host, or the `profile` of a new one";
            report.push(REQUIRED.at(at, message));
        }
        if let Some(profile) = profile
            && let Some(pool_family) = pool_family
            && family(profile) != pool_family
        {
            let message = format!(
                "cannot run the pool's `type`; use a host of the family {}",
                quote(pool_family)
            );
            report.push(CONFLICT.at(&at.field("profile"), message));
        }
    }
}
