//! What may not change in an Infrastructure. A new object without a status leaves the stored one
//! as it is.

use machine_api_support::text::quote;
use machine_api_types::FeatureGate;
use machine_api_types::config::v1::TopologyMode::{DualReplica, HighlyAvailable, SingleReplica};
use machine_api_types::config::v1::{
    CloudControllerManagerState, ExternalPlatformStatus, Infrastructure, PlatformSpec,
    PlatformStatus,
};
use machine_api_types::internal::Cursor;

use super::defaults::UNNAMED_PLATFORM;
use super::{PLATFORM_SPEC, PLATFORM_STATUS, SPEC, STATUS};
use crate::finding::IMMUTABLE;
use crate::{Context, Report};

pub(super) fn check(
    old: &Infrastructure,
    new: &Infrastructure,
    context: &Context,
    report: &mut Report,
) {
    two_nodes_are_for_good(old, new, report);
    if context.feature_gates.is_enabled(FeatureGate::MutableTopology) {
        topology_only_grows_from_one_node(old, new, report);
    }
    if let [Some(old), Some(new)] = [old, new].map(|it| it.spec.as_ref()?.platform_spec.as_ref()) {
        check_spec(old, new, report);
    }
    if let [Some(old), Some(new)] =
        [old, new].map(|it| it.status.as_ref()?.platform_status.as_ref())
    {
        check_status(old, new, context, report);
    }
}

fn two_nodes_are_for_good(old: &Infrastructure, new: &Infrastructure, report: &mut Report) {
    if let [Some(old), Some(new)] = [old, new].map(Infrastructure::control_plane_topology)
        && (*old == DualReplica) != (*new == DualReplica)
    {
        let message = format!(
            "cannot go from {} to {}: a cluster has two nodes from its installation on, or never; install a new one",
            quote(old.as_str()),
            quote(new.as_str())
        );
        report.push(IMMUTABLE.at(&STATUS.field("controlPlaneTopology"), message));
    }
}

fn topology_only_grows_from_one_node(
    old: &Infrastructure,
    new: &Infrastructure,
    report: &mut Report,
) {
    let [was, wanted] = [old, new].map(|it| it.spec.as_ref()?.control_plane_topology.as_ref());
    let present = old.control_plane_topology();
    let grows = present == Some(&SingleReplica) && wanted == Some(&HighlyAvailable);
    if wanted.is_some() && wanted != was && wanted != present && !grows {
        report.push(IMMUTABLE.at(
            &SPEC.field("controlPlaneTopology"),
            "must be the topology in the status, or HighlyAvailable where that is SingleReplica",
        ));
    }
}

fn check_spec(old: &PlatformSpec, new: &PlatformSpec, report: &mut Report) {
    for (name, old, new) in [
        ("baremetal", &old.baremetal, &new.baremetal),
        ("openstack", &old.openstack, &new.openstack),
    ] {
        let (Some(old), Some(new)) = (old, new) else { continue };
        for (list, old, new) in [
            ("apiServerInternalIPs", &old.api_server_internal_ips, &new.api_server_internal_ips),
            ("ingressIPs", &old.ingress_ips, &new.ingress_ips),
        ] {
            if old.is_some() && new.is_none() {
                report.push(IMMUTABLE.at(
                    &PLATFORM_SPEC.field(name).field(list),
                    "cannot be removed once it is set",
                ));
            }
        }
    }
    let [old, new] = [old, new].map(|it| it.external.as_ref()?.platform_name.as_deref());
    if old != Some(UNNAMED_PLATFORM) {
        stays([old, new], &PLATFORM_SPEC.field("external").field("platformName"), report);
    }
}

fn check_status(
    old: &PlatformStatus,
    new: &PlatformStatus,
    context: &Context,
    report: &mut Report,
) {
    let both = [old, new];
    let (aws, metal, openstack) = (
        PLATFORM_STATUS.field("aws"),
        PLATFORM_STATUS.field("baremetal"),
        PLATFORM_STATUS.field("openstack"),
    );
    let dns =
        both.map(|it| it.aws.as_ref()?.cloud_load_balancer_config.as_ref()?.dns_type.as_ref());
    stays(dns, &aws.field("cloudLoadBalancerConfig").field("dnsType"), report);
    stays(
        both.map(|it| it.baremetal.as_ref()?.load_balancer.as_ref()?.type_.as_ref()),
        &metal.field("loadBalancer").field("type"),
        report,
    );
    stays(
        both.map(|it| it.openstack.as_ref()?.load_balancer.as_ref()?.type_.as_ref()),
        &openstack.field("loadBalancer").field("type"),
        report,
    );
    if context.feature_gates.is_enabled(FeatureGate::AwsDualStackInstall) {
        stays(both.map(|it| it.aws.as_ref()?.ip_family.as_ref()), &aws.field("ipFamily"), report);
    }
    if context.feature_gates.is_enabled(FeatureGate::BgpBasedVipManagement) {
        stays(
            both.map(|it| it.baremetal.as_ref()?.vip_management.as_ref()),
            &metal.field("vipManagement"),
            report,
        );
    }
    if let (Some(old), Some(new)) = (&old.external, &new.external) {
        controller_manager_stays(old, new, report);
    }
}

/// An unset state may still be filled in with what it means.
fn controller_manager_stays(
    old: &ExternalPlatformStatus,
    new: &ExternalPlatformStatus,
    report: &mut Report,
) {
    let states = [old, new]
        .map(|it| it.cloud_controller_manager.as_ref().map(|manager| manager.state.as_ref()));
    let is_allowed = match states {
        [Some(None), Some(new)] => new != Some(&CloudControllerManagerState::External),
        [old, new] => old == new,
    };
    if !is_allowed {
        report.push(IMMUTABLE.at(
            &PLATFORM_STATUS.field("external").field("cloudControllerManager"),
            "cannot be added, removed or changed after the installation",
        ));
    }
}

fn stays(values: [Option<impl AsRef<str>>; 2], at: &Cursor<'_>, report: &mut Report) {
    if let [Some(old), Some(new)] = &values
        && old.as_ref() != new.as_ref()
    {
        report.push(
            IMMUTABLE.at(at, format!("cannot change once it is set; keep {}", quote(old.as_ref()))),
        );
    }
}
