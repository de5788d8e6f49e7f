//! Refuses changes to the immutable fields in the status of an Infrastructure's platform.

use std::collections::BTreeSet;

use machine_api_support::text::{non_empty, quote};
use machine_api_types::FeatureGate;
use machine_api_types::config::v1::azure::AzurePlatformStatus;
use machine_api_types::config::v1::gcp::GcpPlatformStatus;
use machine_api_types::config::v1::powervs::PowerVsPlatformStatus;
use machine_api_types::config::v1::{
    CloudControllerManagerState, CloudLoadBalancerConfig, ExternalPlatformStatus, PlatformStatus,
};
use machine_api_types::internal::Cursor;

use super::on_premises::{OnPremisesStatus, check_changed_vips};
use super::paths::PLATFORM_STATUS;
use crate::codes::IMMUTABLE;
use crate::{Context, Report};

const FIXED_AT_INSTALLATION: &str = "cannot be added, removed or changed after the installation";

pub(super) fn check(
    old: &PlatformStatus,
    new: &PlatformStatus,
    context: &Context,
    report: &mut Report,
) {
    if let (Some(old), Some(new)) = (&old.aws, &new.aws) {
        let at = &PLATFORM_STATUS.field("aws");
        check_dns_type(
            &old.cloud_load_balancer_config,
            &new.cloud_load_balancer_config,
            at,
            report,
        );
        if context.feature_gates.is_enabled(FeatureGate::AwsDualStackInstall) {
            check_unchanged(&old.ip_family, &new.ip_family, &at.field("ipFamily"), report);
        }
    }
    if let (Some(old), Some(new)) = (&old.azure, &new.azure) {
        check_azure(old, new, context, report);
    }
    if let (Some(old), Some(new)) = (&old.gcp, &new.gcp) {
        check_gcp(old, new, report);
    }
    if let (Some(old), Some(new)) = (&old.powervs, &new.powervs) {
        check_resource_group(old, new, report);
    }

    let stored = OnPremisesStatus::all_in(old);
    for new in OnPremisesStatus::all_in(new) {
        if let Some(old) = stored.iter().find(|old| old.platform == new.platform) {
            check_on_premises(old, &new, report);
        }
    }
    if context.feature_gates.is_enabled(FeatureGate::BgpBasedVipManagement)
        && let (Some(old), Some(new)) = (&old.baremetal, &new.baremetal)
    {
        let at_baremetal = PLATFORM_STATUS.field("baremetal");
        let at = &at_baremetal.field("vipManagement");
        check_unchanged(&old.vip_management, &new.vip_management, at, report);
    }
    if let (Some(old), Some(new)) = (&old.external, &new.external) {
        check_cloud_controller_manager(old, new, report);
    }
}

fn check_azure(
    old: &AzurePlatformStatus,
    new: &AzurePlatformStatus,
    context: &Context,
    report: &mut Report,
) {
    let at = &PLATFORM_STATUS.field("azure");
    if !has_same_items(&old.resource_tags, &new.resource_tags, |tag| [&tag.key, &tag.value]) {
        report.push(IMMUTABLE.at(&at.field("resourceTags"), FIXED_AT_INSTALLATION));
    }
    check_dns_type(&old.cloud_load_balancer_config, &new.cloud_load_balancer_config, at, report);
    if context.feature_gates.is_enabled(FeatureGate::AzureDualStackInstall) {
        check_unchanged(&old.ip_family, &new.ip_family, &at.field("ipFamily"), report);
    }
}

fn check_gcp(old: &GcpPlatformStatus, new: &GcpPlatformStatus, report: &mut Report) {
    let at = &PLATFORM_STATUS.field("gcp");
    if !has_same_items(&old.resource_labels, &new.resource_labels, |it| [&it.key, &it.value]) {
        report.push(IMMUTABLE.at(&at.field("resourceLabels"), FIXED_AT_INSTALLATION));
    }
    if !has_same_items(&old.resource_tags, &new.resource_tags, |tag| {
        [&tag.parent_id, &tag.key, &tag.value]
    }) {
        report.push(IMMUTABLE.at(&at.field("resourceTags"), FIXED_AT_INSTALLATION));
    }
    check_dns_type(&old.cloud_load_balancer_config, &new.cloud_load_balancer_config, at, report);
}

/// Returns whether two lists are both unset, or have the same items in any order. Only the fields
/// that `fields_of` returns count, since an API server prunes any others.
fn has_same_items<'a, T, Fields: Ord>(
    old: &'a Option<Vec<T>>,
    new: &'a Option<Vec<T>>,
    fields_of: impl Fn(&'a T) -> Fields,
) -> bool {
    let as_set = |list: &'a Vec<T>| list.iter().map(&fields_of).collect::<BTreeSet<_>>();
    old.as_ref().map(as_set) == new.as_ref().map(as_set)
}

fn check_dns_type(
    old: &Option<CloudLoadBalancerConfig>,
    new: &Option<CloudLoadBalancerConfig>,
    at_platform: &Cursor<'_>,
    report: &mut Report,
) {
    if let (Some(old), Some(new)) = (old, new) {
        let at = at_platform.field("cloudLoadBalancerConfig");
        check_unchanged(&old.dns_type, &new.dns_type, &at.field("dnsType"), report);
    }
}

fn check_resource_group(
    old: &PowerVsPlatformStatus,
    new: &PowerVsPlatformStatus,
    report: &mut Report,
) {
    let at_powervs = PLATFORM_STATUS.field("powervs");
    let at = &at_powervs.field("resourceGroup");
    if old.resource_group.is_some() && new.resource_group.is_none() {
        report.push(IMMUTABLE.at(at, "cannot be removed once it is set"));
    } else if non_empty(&old.resource_group).is_some() {
        check_unchanged(&old.resource_group, &new.resource_group, at, report);
    }
}

fn check_on_premises(old: &OnPremisesStatus<'_>, new: &OnPremisesStatus<'_>, report: &mut Report) {
    let at = PLATFORM_STATUS.field(new.platform);
    if let (Some(old), Some(new)) = (old.load_balancer, new.load_balancer) {
        check_unchanged(&old.type_, &new.type_, &at.field("loadBalancer").field("type"), report);
    }
    if new.checks_vips_on_change {
        let at_api = at.field("apiServerInternalIPs");
        check_changed_vips(old.api_addresses, new.api_addresses, &at_api, report);
        let at_ingress = at.field("ingressIPs");
        check_changed_vips(old.ingress_addresses, new.ingress_addresses, &at_ingress, report);
    }
}

/// Refuses to add, remove or change an external platform's `cloudControllerManager`.
fn check_cloud_controller_manager(
    old: &ExternalPlatformStatus,
    new: &ExternalPlatformStatus,
    report: &mut Report,
) {
    let is_allowed = match (&old.cloud_controller_manager, &new.cloud_controller_manager) {
        (None, None) => true,
        // An unset state means that there is no external manager, which may still be written out.
        (Some(old), Some(new)) if old.state.is_none() => {
            new.state != Some(CloudControllerManagerState::External)
        }
        (Some(old), Some(new)) => old.state == new.state,
        (Some(_), None) | (None, Some(_)) => false,
    };
    if !is_allowed {
        let at = PLATFORM_STATUS.field("external");
        report.push(IMMUTABLE.at(&at.field("cloudControllerManager"), FIXED_AT_INSTALLATION));
    }
}

/// Refuses a change from one value to another. The field may still be set or removed.
pub(super) fn check_unchanged<T: AsRef<str>>(
    old: &Option<T>,
    new: &Option<T>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if let (Some(old), Some(new)) = (old, new)
        && old.as_ref() != new.as_ref()
    {
        let message = format!("cannot change once it is set; keep {}", quote(old.as_ref()));
        report.push(IMMUTABLE.at(at, message));
    }
}
