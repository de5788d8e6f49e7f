//! Checks the size of an install-config's service networks, and of each node's share of its cluster
//! networks.

use ipnet::IpNet;
use machine_api_support::text::non_empty;
use machine_api_types::install::ClusterNetwork;
use machine_api_types::internal::Cursor;

use super::networks::{NETWORKING, Networks, Plugin, parse_range};
use crate::codes::{OUT_OF_RANGE, REQUIRED, warning};
use crate::{Reason, Report};

const IPV6_HOST_PREFIX: i64 = 64;

pub(super) fn check(networks: &Networks<'_>, report: &mut Report) {
    for network in &networks.service.valid {
        let (shortest, usual) = if network.is_ipv4() { (12, 16) } else { (108, 112) };
        if network.range.prefix_len() < shortest {
            let message = format!(
                "is larger than a /{shortest}, which newer installers refuse; use a /{usual}"
            );
            report.push(network.finding(warning(Reason::Invalid, "out-of-range"), message));
        }
    }
    check_host_prefixes(networks, report);
}

fn check_host_prefixes(networks: &Networks<'_>, report: &mut Report) {
    let (entries, key) = networks.cluster_entries;
    let at_list = NETWORKING.field(key);
    let mut first_ipv4_prefix = None;
    for (index, entry) in entries.iter().enumerate() {
        let Some(range) = non_empty(&entry.cidr).and_then(parse_range) else { continue };
        let at_entry = at_list.index(index);
        let at = &at_entry.field("hostPrefix");
        let Some(prefix) = host_prefix(entry, range) else {
            if networks.plugin != Plugin::Other {
                let message = "is required; set it to 23 for a /14 of IPv4, or to 64 for IPv6";
                report.push(REQUIRED.at(at, message));
            }
            continue;
        };
        check_host_prefix(prefix, range, at, report);
        if range.addr().is_ipv4() {
            let first = *first_ipv4_prefix.get_or_insert(prefix);
            if prefix != first {
                let message = format!(
                    "differs from that of the first IPv4 range, which newer installers refuse; \
                     use {first}"
                );
                report.push(warning(Reason::Forbidden, "conflict").at(at, message));
            }
        }
    }
}

/// Returns the prefix length of each node's subnet. To the installer, zero is unset.
pub(super) fn host_prefix(entry: &ClusterNetwork, range: IpNet) -> Option<i64> {
    match (entry.host_prefix.unwrap_or(0), entry.host_subnet_length.unwrap_or(0)) {
        (0, 0) => None,
        (0, host_bits) => Some(i64::from(range.max_prefix_len()) - i64::from(host_bits)),
        (prefix, _) => Some(prefix.into()),
    }
}

fn check_host_prefix(prefix: i64, range: IpNet, at: &Cursor<'_>, report: &mut Report) {
    if prefix < range.prefix_len().into() {
        let message = format!(
            "gives each node a /{prefix}, which does not fit in {range}; raise it, or use a \
             larger `cidr`"
        );
        report.push(OUT_OF_RANGE.at(at, message));
    } else if range.addr().is_ipv6() && prefix != IPV6_HOST_PREFIX {
        let message = format!("must be {IPV6_HOST_PREFIX} for an IPv6 range, not {prefix}");
        report.push(OUT_OF_RANGE.at(at, message));
    }
}
