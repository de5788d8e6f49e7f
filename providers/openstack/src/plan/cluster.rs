//! Works out the settings that a machine gets from its cluster, and not from its own spec.

use std::collections::BTreeSet;

use machine_api_types::PathStep;
use machine_api_types::config::v1::PlatformLoadBalancerType;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;
use machine_api_validation::ClusterFacts;

use crate::kinds::ServerKind;

/// The label that Cluster API's control plane providers put on their infrastructure machines.
const CONTROL_PLANE_LABEL: &str = "cluster.x-k8s.io/control-plane";

/// Holds those facts of a cluster that apply to one machine.
#[derive(Default)]
pub(crate) struct ClusterSettings {
    /// The network of a port that names no network and no subnet.
    pub(crate) network: Option<hub::IdOrFilter<hub::NeutronFilter>>,
    /// The subnets in which such a port gets its addresses.
    pub(crate) subnet_ids: Vec<String>,
    /// The security groups of each port that has none of its own.
    pub(crate) security_group_ids: Vec<String>,
    pub(crate) tags: Vec<String>,
    /// OpenShift's API and ingress addresses, which move from node to node.
    pub(crate) virtual_ips: Vec<String>,
    /// The indexes of the ports that need the virtual IPs as allowed address pairs.
    pub(crate) virtual_ip_ports: BTreeSet<usize>,
    /// Whether the load balancer is outside the cluster. OpenShift then gives no port any allowed
    /// address pair.
    pub(crate) has_user_managed_load_balancer: bool,
}

impl ClusterSettings {
    /// Picks the facts that apply to `object`, which has `port_count` ports in its `v1beta2` spec.
    pub(crate) fn new(object: &impl ServerKind, port_count: usize, facts: &ClusterFacts) -> Self {
        if object.openshift_spec().is_some() {
            Self::for_openshift(object, port_count, facts)
        } else {
            Self::for_cluster_api(object, facts)
        }
    }

    fn for_openshift(object: &impl ServerKind, port_count: usize, facts: &ClusterFacts) -> Self {
        if facts.load_balancer_type == Some(PlatformLoadBalancerType::UserManaged) {
            return Self { has_user_managed_load_balancer: true, ..Self::default() };
        }
        let mut virtual_ips = Vec::new();
        for address in facts.api_addresses.iter().chain(&facts.ingress_addresses) {
            // Neutron refuses the same pair twice.
            if !virtual_ips.contains(address) {
                virtual_ips.push(address.clone());
            }
        }
        let virtual_ip_ports = virtual_ip_ports(object, port_count);
        Self { virtual_ips, virtual_ip_ports, ..Self::default() }
    }

    fn for_cluster_api(object: &impl ServerKind, facts: &ClusterFacts) -> Self {
        let labels = object.metadata().labels.as_ref();
        let is_control_plane = labels.is_some_and(|all| all.contains_key(CONTROL_PLANE_LABEL));
        let security_group_ids = if is_control_plane {
            facts.control_plane_security_group_ids.clone()
        } else {
            facts.worker_security_group_ids.clone()
        };
        Self {
            network: facts.network_id.as_deref().map(hub::IdOrFilter::by_id),
            subnet_ids: facts.subnet_ids.clone(),
            security_group_ids,
            tags: facts.server_tags.clone(),
            ..Self::default()
        }
    }

    /// Returns whether the port at this index needs the virtual IPs, and they are not known.
    pub(crate) fn lacks_virtual_ips_for(&self, port_index: usize) -> bool {
        self.virtual_ips.is_empty() && self.virtual_ip_ports.contains(&port_index)
    }
}

/// Returns the warning for a port that needs the virtual IPs when they are not known.
pub(crate) fn unknown_virtual_ips_warning(port_name: &str) -> String {
    format!(
        "the cluster's API and ingress addresses are not known, so Neutron will drop their \
         traffic on the port {port_name}; give an Infrastructure that has them, or set \
         `noAllowedAddressPairs` on the network"
    )
}

/// Returns the indexes of the ports that come from an entry of OpenShift's `networks` which does
/// not set `noAllowedAddressPairs`.
fn virtual_ip_ports(object: &impl ServerKind, port_count: usize) -> BTreeSet<usize> {
    let networks = object.openshift_spec().and_then(|spec| spec.networks.as_ref());
    let (Some(networks), Some(origins)) = (networks, object.origins()) else {
        return BTreeSet::new();
    };
    let mut port_indexes = BTreeSet::new();
    for port_index in 0..port_count {
        let origin = origins.of(&Cursor::ROOT.field("ports").index(port_index).to_path());
        if let [PathStep::Field(list), PathStep::Index(network_index), ..] = origin.steps()
            && list == "networks"
            && let Some(network) = networks.get(*network_index)
            && network.no_allowed_address_pairs != Some(true)
        {
            port_indexes.insert(port_index);
        }
    }
    port_indexes
}
