//! Checks that OVN-Kubernetes' join subnet goes with that plugin, and has room for every node.
//!
//! `overlaps` compares it with the other networks.

use machine_api_support::text::non_empty;
use machine_api_types::install::InstallConfig;
use machine_api_types::internal::check::is_placeholder;

use super::network_sizes::host_prefix;
use super::networks::{NETWORKING, Networks, Plugin};
use crate::codes::{OUT_OF_RANGE, warning};
use crate::{Reason, Report};

/// The `hostPrefix` of the default cluster network.
const DEFAULT_HOST_PREFIX: i64 = 23;

/// The installer wants one address to spare, beside those of the network, gateway and broadcast.
const RESERVED_ADDRESSES: u64 = 4;

pub(super) fn check(config: &InstallConfig, networks: &Networks<'_>, report: &mut Report) {
    if networks.plugin == Plugin::OvnKubernetes {
        check_size(networks, report);
    } else if let Some(networking) = &config.networking
        && networking.ovn_kubernetes_config.is_some()
        && !non_empty(&networking.network_type).is_some_and(is_placeholder)
    {
        // This is only a warning, since older installers ignore the field.
        let message = "is only for OVNKubernetes, and newer installers refuse it with another \
                       networkType; remove it";
        let at = &NETWORKING.field("ovnKubernetesConfig");
        report.push(warning(Reason::Forbidden, "conflict").at(at, message));
    }
}

fn check_size(networks: &Networks<'_>, report: &mut Report) {
    let Some(join) = networks.join.as_ref().filter(|join| join.is_ipv4()) else { return };
    let Some(nodes) = most_nodes(networks) else { return };
    let addresses = 1_u64 << (join.range.max_prefix_len() - join.range.prefix_len());
    let room = addresses.saturating_sub(RESERVED_ADDRESSES);
    if nodes > room {
        let message = format!(
            "has room for {room} nodes, and the cluster network for {nodes}; use a larger range"
        );
        report.push(join.finding(OUT_OF_RANGE, message));
    }
}

/// Returns how many nodes the IPv4 cluster networks can have, unless one of them is not valid.
fn most_nodes(networks: &Networks<'_>) -> Option<u64> {
    if !networks.cluster.is_complete {
        return None;
    }
    let (entries, _) = networks.cluster_entries;
    let mut nodes: u64 = 0;
    for (index, network) in networks.cluster.valid.iter().enumerate() {
        if !network.is_ipv4() {
            continue;
        }
        let prefix = match entries.get(index) {
            Some(entry) => host_prefix(entry, network.range)?,
            None => DEFAULT_HOST_PREFIX,
        };
        let node_bits = u32::try_from(prefix - i64::from(network.range.prefix_len())).ok()?;
        nodes = nodes.saturating_add(1_u64.checked_shl(node_bits)?);
    }
    Some(nodes)
}
