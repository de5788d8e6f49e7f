//! The networks of an install-config.

use crate::wire::{Rest, Wire};

/// Describes the address ranges of a cluster's nodes, pods and Services, and its network plugin.
///
/// A cluster is dual-stack if `serviceNetwork` has both an IPv4 and an IPv6 range.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct Networking {
    /// The network plugin; `OVNKubernetes` when unset.
    pub network_type: Option<String>,
    /// The ranges that the nodes' addresses are in; `10.0.0.0/16` when unset, except on Power VS.
    pub machine_network: Option<Vec<MachineNetwork>>,
    /// The ranges that pods get their addresses from; `10.128.0.0/14` with a `hostPrefix` of 23
    /// when unset.
    pub cluster_network: Option<Vec<ClusterNetwork>>,
    /// The range that Services get their addresses from, or one of each IP version;
    /// `172.30.0.0/16` when unset.
    pub service_network: Option<Vec<String>>,
    /// The MTU of the pods' network in bytes; derived from that of the nodes when unset.
    #[wire(name = "clusterNetworkMTU")]
    pub cluster_network_mtu: Option<i64>,
    /// The settings of the `OVNKubernetes` plugin.
    pub ovn_kubernetes_config: Option<OvnKubernetesConfig>,
    /// The old form of `networkType`, which is read only when that is unset.
    pub type_: Option<String>,
    /// The old form of `machineNetwork`, which is read only when that is empty.
    #[wire(name = "machineCIDR")]
    pub machine_cidr: Option<String>,
    /// The old form of `clusterNetwork`, which is read only when that is empty.
    pub cluster_networks: Option<Vec<ClusterNetwork>>,
    /// The old form of `serviceNetwork`, which is read only when that is empty.
    #[wire(name = "serviceCIDR")]
    pub service_cidr: Option<String>,
    pub(crate) rest: Rest,
}

/// Describes one range of the nodes' addresses.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct MachineNetwork {
    /// The range, such as `192.0.2.0/24`.
    pub cidr: Option<String>,
    pub(crate) rest: Rest,
}

/// Describes one range of the pods' addresses, of which each node gets a subnet.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct ClusterNetwork {
    /// The range, such as `10.128.0.0/14`.
    pub cidr: Option<String>,
    /// The prefix length of each node's subnet, such as 23. For IPv6 it is 64. Only a plugin that
    /// is not OpenShift's own can do without it.
    pub host_prefix: Option<i32>,
    /// The old form of `hostPrefix`, which counts the bits after the prefix: 9 stands for 23.
    pub host_subnet_length: Option<i32>,
    pub(crate) rest: Rest,
}

/// Holds the settings of the `OVNKubernetes` plugin.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct OvnKubernetesConfig {
    /// The settings for IPv4.
    pub ipv4: Option<OvnIpv4Config>,
    pub(crate) rest: Rest,
}

/// Holds the IPv4 settings of the `OVNKubernetes` plugin.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct OvnIpv4Config {
    /// The range with which the plugin joins the nodes' routers; `100.64.0.0/16` when unset.
    pub internal_join_subnet: Option<String>,
    pub(crate) rest: Rest,
}
