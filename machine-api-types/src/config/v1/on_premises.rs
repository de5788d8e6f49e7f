//! The part of an Infrastructure that is specific to bare metal or OpenStack. On both, the API and
//! ingress have virtual IP addresses.

use serde_json::json;

use crate::wire::{Rest, Wire, wire_enum};

/// Holds the settings of a cluster on bare metal or OpenStack.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [
    Rule(
        "has(self.apiServerInternalIPs) || !has(oldSelf.apiServerInternalIPs)",
        "apiServerInternalIPs cannot be removed once it is set",
    ),
    Rule(
        "has(self.ingressIPs) || !has(oldSelf.ingressIPs)",
        "ingressIPs cannot be removed once it is set",
    ),
])]
#[non_exhaustive]
pub struct OnPremisesPlatformSpec {
    /// The virtual IP addresses of the API, one for each IP version. Once set, it cannot be
    /// removed.
    #[wire(name = "apiServerInternalIPs", length = 0..=2)]
    #[wire(schema = [IP_ADDRESSES, ONE_OF_EACH_FAMILY])]
    pub api_server_internal_ips: Option<Vec<String>>,
    /// The virtual IP addresses of ingress, one for each IP version. Once set, it cannot be
    /// removed.
    #[wire(name = "ingressIPs", length = 0..=2, schema = [IP_ADDRESSES, ONE_OF_EACH_FAMILY])]
    pub ingress_ips: Option<Vec<String>>,
    /// The nodes' networks, as CIDR ranges.
    #[wire(length = 0..=32, schema = NETWORKS)]
    pub machine_networks: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

/// Holds the status of a cluster on bare metal.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [EXTERNAL_RECORDS_NEED_A_BALANCER])]
#[non_exhaustive]
pub struct BareMetalPlatformStatus {
    /// An older field for the first entry of `apiServerInternalIPs`.
    #[wire(name = "apiServerInternalIP")]
    pub api_server_internal_ip: Option<String>,
    /// The virtual IP addresses of the API, one for each IP version.
    #[wire(name = "apiServerInternalIPs", length = 0..=2, schema = [ONE_OF_EACH_FAMILY])]
    pub api_server_internal_ips: Option<Vec<String>>,
    /// An older field for the first entry of `ingressIPs`.
    #[wire(name = "ingressIP")]
    pub ingress_ip: Option<String>,
    /// The virtual IP addresses of ingress, one for each IP version.
    #[wire(name = "ingressIPs", length = 0..=2, schema = [ONE_OF_EACH_FAMILY])]
    pub ingress_ips: Option<Vec<String>>,
    /// The address of the DNS server that the nodes use.
    #[wire(name = "nodeDNSIP")]
    pub node_dns_ip: Option<String>,
    /// Who runs the load balancers; the cluster when unset.
    #[wire(schema = [DefaultJson(|| json!({"type": "OpenShiftManagedDefault"}))])]
    pub load_balancer: Option<PlatformLoadBalancer>,
    /// Who manages the DNS records of the API and ingress. `External` needs a `UserManaged` load
    /// balancer.
    #[wire(gate = OnPremDnsRecords)]
    pub dns_records_type: Option<DnsRecordsType>,
    /// The nodes' networks, as CIDR ranges.
    #[wire(length = 0..=32, schema = NETWORKS)]
    pub machine_networks: Option<Vec<String>>,
    /// How the virtual addresses are announced. It cannot change.
    #[wire(gate = BgpBasedVipManagement, schema = [IMMUTABLE_ONCE_SET])]
    pub vip_management: Option<VipManagement>,
    pub(crate) rest: Rest,
}

/// Holds the status of a cluster on OpenStack.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [EXTERNAL_RECORDS_NEED_A_BALANCER])]
#[non_exhaustive]
pub struct OpenStackPlatformStatus {
    /// The entry of `clouds.yaml` that the cluster uses.
    pub cloud_name: Option<String>,
    /// An older field for the first entry of `apiServerInternalIPs`.
    #[wire(name = "apiServerInternalIP")]
    pub api_server_internal_ip: Option<String>,
    /// The virtual IP addresses of the API, one for each IP version.
    #[wire(name = "apiServerInternalIPs", length = 0..=2, schema = [ONE_OF_EACH_FAMILY])]
    pub api_server_internal_ips: Option<Vec<String>>,
    /// An older field for the first entry of `ingressIPs`.
    #[wire(name = "ingressIP")]
    pub ingress_ip: Option<String>,
    /// The virtual IP addresses of ingress, one for each IP version.
    #[wire(name = "ingressIPs", length = 0..=2, schema = [ONE_OF_EACH_FAMILY])]
    pub ingress_ips: Option<Vec<String>>,
    /// The address of the DNS server that the nodes use.
    #[wire(name = "nodeDNSIP")]
    pub node_dns_ip: Option<String>,
    /// Who runs the load balancers; the cluster when unset.
    #[wire(schema = [DefaultJson(|| json!({"type": "OpenShiftManagedDefault"}))])]
    pub load_balancer: Option<PlatformLoadBalancer>,
    /// Who manages the DNS records of the API and ingress. `External` needs a `UserManaged` load
    /// balancer.
    #[wire(gate = OnPremDnsRecords)]
    pub dns_records_type: Option<DnsRecordsType>,
    /// The nodes' networks, as CIDR ranges.
    #[wire(length = 0..=32, schema = NETWORKS)]
    pub machine_networks: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

/// Describes the load balancers of the API and ingress.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct PlatformLoadBalancer {
    /// Who runs the load balancers; `OpenShiftManagedDefault` when unset. It cannot change.
    #[wire(schema = [DefaultText("OpenShiftManagedDefault"), IMMUTABLE_ONCE_SET])]
    pub type_: Option<PlatformLoadBalancerType>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says who runs the load balancers of the API and ingress.
    closed enum PlatformLoadBalancerType {
        /// The cluster, on its own nodes.
        OpenShiftManagedDefault = "OpenShiftManagedDefault",
        /// The user.
        UserManaged = "UserManaged",
    }
}

wire_enum! {
    /// Says who manages the DNS records of the API and ingress.
    closed enum DnsRecordsType {
        /// The cluster.
        Internal = "Internal",
        /// The user.
        External = "External",
    }
}

wire_enum! {
    /// Says how virtual addresses are announced.
    closed enum VipManagement {
        /// By VRRP, on the local network.
        Keepalived = "Keepalived",
        /// By BGP, to routers.
        Bgp = "BGP",
    }
}
