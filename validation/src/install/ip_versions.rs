//! Checks that an install-config's networks make an IPv4, an IPv6 or a dual-stack cluster.
//!
//! The service networks decide which of the three it is.

use machine_api_support::text::quote;
use machine_api_types::internal::Cursor;

use super::networks::{
    CLUSTER_NETWORK, MACHINE_NETWORK, NETWORKING, NetworkList, Networks, Plugin, SERVICE_NETWORK,
};
use crate::codes::{Rule, error, warning};
use crate::{Reason, Report};

pub(super) const IP_VERSION: Rule = error(Reason::Invalid, "ip-version");
pub(super) const IP_VERSION_WARNING: Rule = warning(Reason::Invalid, "ip-version");

pub(super) fn check(networks: &Networks<'_>, platform: &str, report: &mut Report) {
    let service = &networks.service;
    let most_service_networks = if networks.is_dual_stack() { 2 } else { 1 };
    if service.valid.len() > most_service_networks {
        let message = "can have one range, or one IPv4 and one IPv6 range; remove the others";
        report.push(IP_VERSION.at(&SERVICE_NETWORK, message));
    }
    if networks.is_dual_stack() {
        // AWS assigns a new VPC its IPv6 range, so that cannot be known beforehand.
        if platform != "aws" || !networks.machine.has_ipv4() {
            check_has_both(&networks.machine, &MACHINE_NETWORK, report);
        }
        check_has_both(&networks.cluster, &CLUSTER_NETWORK, report);
    } else if service.is_complete {
        check_same_version(networks, report);
    }
    if service.has_ipv6() {
        check_ipv6_is_available(networks, platform, report);
    }
}

fn check_has_both(list: &NetworkList, at: &Cursor<'_>, report: &mut Report) {
    if list.is_complete && !(list.has_ipv4() && list.has_ipv6()) {
        let missing = if list.has_ipv4() { "IPv6" } else { "IPv4" };
        let message =
            format!("needs an {missing} range, as `serviceNetwork` is dual-stack; add one");
        report.push(IP_VERSION.at(at, message));
    }
}

/// Warns of pods and Services that differ in IP version. The installer lets that pass.
fn check_same_version(networks: &Networks<'_>, report: &mut Report) {
    let is_ipv4 = networks.service.has_ipv4();
    if let Some(other) = networks.cluster.valid.iter().find(|pods| pods.is_ipv4() != is_ipv4) {
        let missing = if is_ipv4 { "IPv6" } else { "IPv4" };
        let message = format!("has no {missing} range to go with {other}; change one of them");
        report.push(IP_VERSION_WARNING.at(&SERVICE_NETWORK, message));
    }
}

fn check_ipv6_is_available(networks: &Networks<'_>, platform: &str, report: &mut Report) {
    if networks.plugin == Plugin::OpenShiftSdn {
        let message = "cannot be OpenShiftSDN with IPv6; use OVNKubernetes";
        report.push(IP_VERSION.at(&NETWORKING.field("networkType"), message));
    }
    // This is only a warning, since installers keep adding IPv6 to platforms.
    let is_available = match platform {
        "gcp" | "ibmcloud" | "powervs" => false,
        "aws" | "azure" => networks.is_dual_stack(),
        _ => true,
    };
    if !is_available && networks.service.is_complete {
        let mode = if networks.is_dual_stack() { "dual stack" } else { "IPv6 alone" };
        let message =
            format!("asks for {mode}, which the installer lacks on {}; use IPv4", quote(platform));
        report.push(IP_VERSION_WARNING.at(&SERVICE_NETWORK, message));
    }
}
