//! Checks that an install-config's networks overlap neither each other, nor the ranges that a node
//! uses internally.

use std::net::{Ipv4Addr, Ipv6Addr};

use ipnet::{IpNet, Ipv6Net};

use super::networks::{Network, Networks, Plugin, ipv4_range};
use crate::codes::{Rule, error, warning};
use crate::{Reason, Report};

const OVERLAP: Rule = error(Reason::Invalid, "network-overlap");
const OVERLAP_WARNING: Rule = warning(Reason::Invalid, "network-overlap");

const DOCKER_BRIDGE: IpNet = ipv4_range(Ipv4Addr::new(172, 17, 0, 0), 16);
const OVN_IPV4_JOIN: IpNet = ipv4_range(Ipv4Addr::new(100, 64, 0, 0), 16);

/// The subnets that OVN-Kubernetes keeps for itself by default, each with its name.
const OVN_SUBNETS: [(IpNet, &str); 6] = [
    (OVN_IPV4_JOIN, "join"),
    (ipv4_range(Ipv4Addr::new(100, 88, 0, 0), 16), "transit"),
    (ipv4_range(Ipv4Addr::new(169, 254, 0, 0), 17), "masquerade"),
    (ipv6_range(0xfd98, 64), "join"),
    (ipv6_range(0xfd97, 64), "transit"),
    (ipv6_range(0xfd69, 112), "masquerade"),
];

const fn ipv6_range(first_group: u16, prefix_length: u8) -> IpNet {
    IpNet::V6(Ipv6Net::new_assert(Ipv6Addr::new(first_group, 0, 0, 0, 0, 0, 0, 0), prefix_length))
}

pub(super) fn check(networks: &Networks<'_>, report: &mut Report) {
    check_against_each_other(networks, report);
    for network in networks.iter() {
        if networks.plugin == Plugin::OvnKubernetes {
            check_against_ovn(network, networks.join.is_some(), report);
        }
        if overlap(network.range, DOCKER_BRIDGE) {
            let message = format!(
                "overlaps Docker's bridge network {DOCKER_BRIDGE}, which hosts that run Docker \
                 cannot reach; use another range"
            );
            report.push(network.finding(OVERLAP_WARNING, message));
        }
    }
}

/// Returns whether two ranges share an address. In CIDR notation, one then contains the other.
fn overlap(one: IpNet, other: IpNet) -> bool {
    one.contains(&other) || other.contains(&one)
}

fn check_against_each_other(networks: &Networks<'_>, report: &mut Report) {
    // In this order, the ranges inside a range directly follow it, so one pass finds them.
    let mut sorted: Vec<_> = networks.iter().chain(&networks.join).enumerate().collect();
    sorted.sort_by_key(|(_, network)| (network.range.network(), network.range.prefix_len()));

    let mut sorted = sorted.into_iter();
    let Some((mut outer_position, mut outer)) = sorted.next() else { return };
    for (position, network) in sorted {
        if !outer.range.contains(&network.range) {
            (outer_position, outer) = (position, network);
        } else if outer.is_default || (position > outer_position && !network.is_default) {
            // The later one is blamed, since a cluster's own ranges are easier to move than a
            // site's. A default has no line to blame.
            report_overlap(network, outer, report);
        } else {
            report_overlap(outer, network, report);
        }
    }
}

fn report_overlap(blamed: &Network, other: &Network, report: &mut Report) {
    let advice = if other.is_default {
        format!("use another range, or set `{}`", other.field)
    } else {
        "change one of them".to_owned()
    };
    report.push(blamed.finding(OVERLAP, format!("{} overlaps {other}; {advice}", blamed.range)));
}

/// Warns of an overlap with OVN-Kubernetes' subnets. Older installers let one pass, and a manifest
/// beside the install-config can move those subnets.
fn check_against_ovn(network: &Network, has_own_join_subnet: bool, report: &mut Report) {
    for (subnet, name) in OVN_SUBNETS {
        let is_moved = has_own_join_subnet && subnet == OVN_IPV4_JOIN;
        if !is_moved && overlap(network.range, subnet) {
            let message = format!(
                "overlaps OVN-Kubernetes' {name} subnet {subnet}, which newer installers refuse; \
                 use another range"
            );
            report.push(network.finding(OVERLAP_WARNING, message));
        }
    }
}
