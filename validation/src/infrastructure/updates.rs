//! Refuses changes to the immutable fields of an Infrastructure.
//!
//! An update without a status leaves the stored status as it is, and so changes nothing in it.

use machine_api_support::text::quote;
use machine_api_types::FeatureGate;
use machine_api_types::config::v1::TopologyMode::{DualReplica, HighlyAvailable, SingleReplica};
use machine_api_types::config::v1::{Infrastructure, PlatformSpec, PlatformStatus};

use super::defaults::UNNAMED_PLATFORM;
use super::on_premises::OnPremisesSpec;
use super::paths::PLATFORM_SPEC;
use super::status_updates::{self, check_unchanged};
use super::vsphere;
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
        check_spec(old, new, context, report);
    }
    if let Some(old) = platform_status(old)
        && let Some(new) = platform_status(new)
    {
        status_updates::check(old, new, context, report);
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

fn check_spec(old: &PlatformSpec, new: &PlatformSpec, context: &Context, report: &mut Report) {
    let stored = OnPremisesSpec::all_in(old);
    for new in OnPremisesSpec::all_in(new) {
        let Some(old) = stored.iter().find(|old| old.platform == new.platform) else { continue };
        let at = PLATFORM_SPEC.field(new.platform);
        let message = "cannot be removed once it is set";
        if old.api_addresses.is_some() && new.api_addresses.is_none() {
            report.push(IMMUTABLE.at(&at.field("apiServerInternalIPs"), message));
        }
        if old.ingress_addresses.is_some() && new.ingress_addresses.is_none() {
            report.push(IMMUTABLE.at(&at.field("ingressIPs"), message));
        }
    }
    vsphere::check_update(old.vsphere.as_ref(), new.vsphere.as_ref(), context, report);
    if let Some(old) = &old.external
        && let Some(new) = &new.external
        && old.platform_name.as_deref() != Some(UNNAMED_PLATFORM)
    {
        let at = PLATFORM_SPEC.field("external");
        check_unchanged(&old.platform_name, &new.platform_name, &at.field("platformName"), report);
    }
}
