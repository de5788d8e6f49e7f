//! Refuses changes to the immutable fields of an Infrastructure.
//!
//! An update without a status leaves the stored status as it is, and so changes nothing in it.

use machine_api_support::text::quote;
use machine_api_types::FeatureGate;
use machine_api_types::config::v1::TopologyMode::{DualReplica, HighlyAvailable, SingleReplica};
use machine_api_types::config::v1::{
    CloudControllerManagerState, ExternalPlatformStatus, Infrastructure, PlatformLoadBalancer,
    PlatformSpec, PlatformStatus,
};
use machine_api_types::internal::Cursor;

use super::defaults::UNNAMED_PLATFORM;
use super::paths::{PLATFORM_SPEC, PLATFORM_STATUS};
use crate::codes::IMMUTABLE;
use crate::paths::{SPEC, STATUS};
use crate::{Context, Report};

pub(super) fn check(
    old: &Infrastructure,
    new: &Infrastructure,
    context: &Context,
    report: &mut Report,
) {
    check_dual_replica(old, new, report);
    if context.feature_gates.is_enabled(FeatureGate::MutableTopology) {
        check_requested_topology(old, new, report);
    }
    if let Some(old) = platform_spec(old)
        && let Some(new) = platform_spec(new)
    {
        check_spec(old, new, report);
    }
    if let Some(old) = platform_status(old)
        && let Some(new) = platform_status(new)
    {
        check_status(old, new, context, report);
    }
}

fn platform_spec(infrastructure: &Infrastructure) -> Option<&PlatformSpec> {
    infrastructure.spec.as_ref()?.platform_spec.as_ref()
}

fn platform_status(infrastructure: &Infrastructure) -> Option<&PlatformStatus> {
    infrastructure.status.as_ref()?.platform_status.as_ref()
}

/// Refuses a change of the control plane to or from `DualReplica`.
fn check_dual_replica(old: &Infrastructure, new: &Infrastructure, report: &mut Report) {
    let Some(old) = old.control_plane_topology() else { return };
    let Some(new) = new.control_plane_topology() else { return };
    if (*old == DualReplica) != (*new == DualReplica) {
        let message = format!(
            "cannot go from {} to {}: a cluster has two nodes from its installation on, or never; \
             install a new one",
            quote(old.as_str()),
            quote(new.as_str())
        );
        report.push(IMMUTABLE.at(&STATUS.field("controlPlaneTopology"), message));
    }
}

/// Checks the topology that the spec asks for. The only move is from one node to several.
fn check_requested_topology(old: &Infrastructure, new: &Infrastructure, report: &mut Report) {
    let previous = old.spec.as_ref().and_then(|spec| spec.control_plane_topology.as_ref());
    let requested = new.spec.as_ref().and_then(|spec| spec.control_plane_topology.as_ref());
    if requested.is_none() || requested == previous {
        return;
    }
    let current = old.control_plane_topology();
    let grows = current == Some(&SingleReplica) && requested == Some(&HighlyAvailable);
    if requested != current && !grows {
        let message =
            "must be the topology in the status, or HighlyAvailable where that is SingleReplica";
        report.push(IMMUTABLE.at(&SPEC.field("controlPlaneTopology"), message));
    }
}

fn check_spec(old: &PlatformSpec, new: &PlatformSpec, report: &mut Report) {
    for (name, old, new) in [
        ("baremetal", &old.baremetal, &new.baremetal),
        ("openstack", &old.openstack, &new.openstack),
    ] {
        let (Some(old), Some(new)) = (old, new) else { continue };
        let at = PLATFORM_SPEC.field(name);
        let message = "cannot be removed once it is set";
        if old.api_server_internal_ips.is_some() && new.api_server_internal_ips.is_none() {
            report.push(IMMUTABLE.at(&at.field("apiServerInternalIPs"), message));
        }
        if old.ingress_ips.is_some() && new.ingress_ips.is_none() {
            report.push(IMMUTABLE.at(&at.field("ingressIPs"), message));
        }
    }
    if let Some(old) = &old.external
        && let Some(new) = &new.external
        && old.platform_name.as_deref() != Some(UNNAMED_PLATFORM)
    {
        let at = PLATFORM_SPEC.field("external");
        check_unchanged(&old.platform_name, &new.platform_name, &at.field("platformName"), report);
    }
}

fn check_status(
    old: &PlatformStatus,
    new: &PlatformStatus,
    context: &Context,
    report: &mut Report,
) {
    let at_aws = &PLATFORM_STATUS.field("aws");
    let at_baremetal = &PLATFORM_STATUS.field("baremetal");
    let at_openstack = &PLATFORM_STATUS.field("openstack");

    if let (Some(old), Some(new)) = (&old.aws, &new.aws)
        && let Some(old) = &old.cloud_load_balancer_config
        && let Some(new) = &new.cloud_load_balancer_config
    {
        let at = at_aws.field("cloudLoadBalancerConfig");
        check_unchanged(&old.dns_type, &new.dns_type, &at.field("dnsType"), report);
    }
    if let (Some(old), Some(new)) = (&old.baremetal, &new.baremetal) {
        check_load_balancer(&old.load_balancer, &new.load_balancer, at_baremetal, report);
    }
    if let (Some(old), Some(new)) = (&old.openstack, &new.openstack) {
        check_load_balancer(&old.load_balancer, &new.load_balancer, at_openstack, report);
    }
    if context.feature_gates.is_enabled(FeatureGate::AwsDualStackInstall)
        && let (Some(old), Some(new)) = (&old.aws, &new.aws)
    {
        check_unchanged(&old.ip_family, &new.ip_family, &at_aws.field("ipFamily"), report);
    }
    if context.feature_gates.is_enabled(FeatureGate::BgpBasedVipManagement)
        && let (Some(old), Some(new)) = (&old.baremetal, &new.baremetal)
    {
        let at = &at_baremetal.field("vipManagement");
        check_unchanged(&old.vip_management, &new.vip_management, at, report);
    }
    if let (Some(old), Some(new)) = (&old.external, &new.external) {
        check_cloud_controller_manager(old, new, report);
    }
}

fn check_load_balancer(
    old: &Option<PlatformLoadBalancer>,
    new: &Option<PlatformLoadBalancer>,
    at_platform: &Cursor<'_>,
    report: &mut Report,
) {
    if let (Some(old), Some(new)) = (old, new) {
        let at = at_platform.field("loadBalancer");
        check_unchanged(&old.type_, &new.type_, &at.field("type"), report);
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
        let message = "cannot be added, removed or changed after the installation";
        report.push(IMMUTABLE.at(&at.field("cloudControllerManager"), message));
    }
}

/// Refuses a change from one value to another. The field may still be set or removed.
fn check_unchanged<T: AsRef<str>>(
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
