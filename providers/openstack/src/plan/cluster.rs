//! What a machine gets from its cluster, though its spec does not state it.

use std::collections::BTreeSet;

use machine_api_types::PathStep;
use machine_api_types::config::v1::PlatformLoadBalancerType;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_validation::ClusterFacts;

use super::ports::PORTS;
use crate::kinds::ServerKind;

/// Cluster API's control plane providers put it on their infrastructure machines.
const CONTROL_PLANE_LABEL: &str = "cluster.x-k8s.io/control-plane";

/// Those of a cluster's facts that apply to one machine.
#[derive(Default)]
pub(crate) struct FromCluster {
    /// The network of a port that names no network and no subnet.
    pub(crate) network: Option<hub::IdOrFilter<hub::NeutronFilter>>,
    /// Where such a port gets its addresses.
    pub(crate) subnet_ids: Vec<String>,
    /// For each port without groups of its own.
    pub(crate) security_group_ids: Vec<String>,
    pub(crate) tags: Vec<String>,
    /// OpenShift's API and ingress addresses, which move from node to node.
    pub(crate) addresses: Vec<String>,
    /// The positions of the ports that must be allowed to send from those.
    pub(crate) ports_with_addresses: BTreeSet<usize>,
    /// Whether those addresses are outside the cluster. OpenShift then gives no port any pair.
    pub(crate) has_user_managed_load_balancer: bool,
}

impl FromCluster {
    /// `port_count` is the number of ports in the hub's spec.
    pub(crate) fn new(object: &impl ServerKind, port_count: usize, facts: &ClusterFacts) -> Self {
        if object.openshift().is_none() {
            return Self::of_cluster_api(object, facts);
        }
        if facts.load_balancer_type == Some(PlatformLoadBalancerType::UserManaged) {
            return Self { has_user_managed_load_balancer: true, ..Self::default() };
        }
        let mut addresses = Vec::new();
        for address in facts.api_addresses.iter().chain(&facts.ingress_addresses) {
            // Neutron refuses the same pair twice.
            if !addresses.contains(address) {
                addresses.push(address.clone());
            }
        }
        let ports_with_addresses = ports_from_networks(object, port_count);
        Self { addresses, ports_with_addresses, ..Self::default() }
    }

    fn of_cluster_api(object: &impl ServerKind, facts: &ClusterFacts) -> Self {
        let labels = object.metadata().labels.as_ref();
        let groups = if labels.is_some_and(|all| all.contains_key(CONTROL_PLANE_LABEL)) {
            &facts.control_plane_security_group_ids
        } else {
            &facts.worker_security_group_ids
        };
        Self {
            network: facts.network_id.as_deref().map(hub::IdOrFilter::by_id),
            subnet_ids: facts.subnet_ids.clone(),
            security_group_ids: groups.clone(),
            tags: facts.server_tags.clone(),
            ..Self::default()
        }
    }

    /// Whether the port at this position needs the cluster's addresses, and they are not known.
    pub(crate) fn lacks_addresses_for(&self, position: usize) -> bool {
        self.addresses.is_empty() && self.ports_with_addresses.contains(&position)
    }
}

/// Returns the warning for a port of which [`FromCluster::lacks_addresses_for`] is true.
pub(crate) fn unknown_addresses(port_name: &str) -> String {
    format!(
        "the cluster's API and ingress addresses are not known, so Neutron will drop their \
         traffic on the port {port_name}; give an Infrastructure that has them, or set \
         `noAllowedAddressPairs` on the network"
    )
}

/// Returns the positions of the ports that come from OpenShift's `networks` and do not opt out.
fn ports_from_networks(object: &impl ServerKind, port_count: usize) -> BTreeSet<usize> {
    let networks = object.openshift().and_then(|spec| spec.networks.as_ref());
    let (Some(networks), Some(origins)) = (networks, object.origins()) else {
        return BTreeSet::new();
    };
    let mut positions = BTreeSet::new();
    for position in 0..port_count {
        let origin = origins.of(&PORTS.index(position).to_path());
        if let [PathStep::Field(list), PathStep::Index(index), ..] = origin.steps()
            && list == "networks"
            && networks.get(*index).is_some_and(|it| it.no_allowed_address_pairs != Some(true))
        {
            positions.insert(position);
        }
    }
    positions
}
