//! The part of an Infrastructure that is specific to oVirt.

use serde_json::json;

use super::on_premises::{DnsRecordsType, PlatformLoadBalancer};
use crate::wire::{Rest, Wire};

/// Holds the status of a cluster on oVirt.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [EXTERNAL_RECORDS_NEED_A_BALANCER])]
#[non_exhaustive]
pub struct OvirtPlatformStatus {
    /// An older field for the first entry of `apiServerInternalIPs`.
    #[wire(name = "apiServerInternalIP")]
    pub api_server_internal_ip: Option<String>,
    /// The virtual IP addresses of the API, one for each IP version.
    #[wire(name = "apiServerInternalIPs", length = 0..=2)]
    #[wire(schema = [Set, ONE_OF_EACH_FAMILY_ON_CHANGE])]
    pub api_server_internal_ips: Option<Vec<String>>,
    /// An older field for the first entry of `ingressIPs`.
    #[wire(name = "ingressIP")]
    pub ingress_ip: Option<String>,
    /// The virtual IP addresses of ingress, one for each IP version.
    #[wire(name = "ingressIPs", length = 0..=2, schema = [Set, ONE_OF_EACH_FAMILY_ON_CHANGE])]
    pub ingress_ips: Option<Vec<String>>,
    /// No longer used.
    #[wire(name = "nodeDNSIP")]
    pub node_dns_ip: Option<String>,
    /// Who runs the load balancers; the cluster when unset.
    #[wire(schema = [DefaultJson(|| json!({"type": "OpenShiftManagedDefault"}))])]
    pub load_balancer: Option<PlatformLoadBalancer>,
    /// Who manages the DNS records of the API and ingress. `External` needs a `UserManaged` load
    /// balancer.
    #[wire(gate = OnPremDnsRecords)]
    pub dns_records_type: Option<DnsRecordsType>,
    pub(crate) rest: Rest,
}
