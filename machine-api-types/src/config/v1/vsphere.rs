//! The part of an Infrastructure that is specific to VMware vSphere.

use serde_json::json;

use super::on_premises::{DnsRecordsType, PlatformLoadBalancer};
use crate::FeatureGate;
use crate::wire::{Rest, Wire, wire_enum};

/// Holds the settings of a cluster on vSphere.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [
    With(FeatureGate::VSphereMultiVCenterDay2, &[Rule(
        "!has(self.failureDomains) || self.failureDomains.all(domain, \
         has(self.vcenters) && self.vcenters.exists(vcenter, vcenter.server == domain.server))",
        "the server of each failure domain must be in vcenters",
    )]),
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
pub struct VSpherePlatformSpec {
    /// The vCenters that the cluster uses; those in the cloud provider's configuration when unset.
    #[wire(length = 1..=3)]
    #[wire(schema = [
        Rule(
            "self.all(one, self.exists_one(other, other.server == one.server))",
            "must not name a server twice",
        ),
        With(FeatureGate::VSphereMultiVCenterDay2, &[Rule(
            "size(self) < size(oldSelf) \
             ? self.all(after, oldSelf.exists(before, before.server == after.server)) \
             : oldSelf.all(before, self.exists(after, before.server == after.server))",
            "one update cannot both add and remove a vCenter",
        )]),
    ])]
    pub vcenters: Option<Vec<VSphereVCenter>>,
    /// The places over which machines can be spread.
    #[wire(schema = [KeyedBy("name")])]
    pub failure_domains: Option<Vec<VSphereFailureDomain>>,
    /// Which of a machine's addresses become those of its node; the first one found when unset.
    pub node_networking: Option<VSphereNodeNetworking>,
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

/// Describes a vCenter.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct VSphereVCenter {
    /// The vCenter's DNS name or IP address.
    #[wire(required, length = 0..=255, schema = [HOST])]
    pub server: Option<String>,
    /// The TCP port; 443 when unset.
    #[wire(range = 1..=32767)]
    pub port: Option<i32>,
    /// The datacenters in which the cluster has machines.
    #[wire(required, length = 1..=usize::MAX, schema = [Set])]
    pub datacenters: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

/// Describes a place for machines, and the region and zone that their nodes are labelled with.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [With(FeatureGate::VSphereHostVmGroupZonal, &[
    Rule(
        "!has(self.zoneAffinity) || self.zoneAffinity.type != 'HostGroup' \
         || (has(self.regionAffinity) && self.regionAffinity.type == 'ComputeCluster')",
        "a zoneAffinity of the type HostGroup needs a regionAffinity of the type ComputeCluster",
    ),
    Rule(
        "!has(self.zoneAffinity) || self.zoneAffinity.type != 'ComputeCluster' \
         || (has(self.regionAffinity) && self.regionAffinity.type == 'Datacenter')",
        "a zoneAffinity of the type ComputeCluster needs a regionAffinity of the type Datacenter",
    ),
])])]
#[non_exhaustive]
pub struct VSphereFailureDomain {
    /// The name by which a ControlPlaneMachineSet refers to this failure domain.
    #[wire(required, length = 1..=256)]
    pub name: Option<String>,
    /// The region, which is a vCenter tag of the category `openshift-region`.
    #[wire(required, length = 1..=80)]
    pub region: Option<String>,
    /// The zone, which is a vCenter tag of the category `openshift-zone`.
    #[wire(required, length = 1..=80)]
    pub zone: Option<String>,
    /// What the region stands for; a datacenter when unset.
    #[wire(gate = VSphereHostVmGroupZonal)]
    pub region_affinity: Option<VSphereRegionAffinity>,
    /// What the zone stands for; a compute cluster when unset.
    #[wire(gate = VSphereHostVmGroupZonal)]
    pub zone_affinity: Option<VSphereZoneAffinity>,
    /// The DNS name or IP address of the vCenter.
    #[wire(required, length = 1..=255, schema = [HOST])]
    pub server: Option<String>,
    /// Where in the vCenter the machines are created.
    #[wire(required)]
    pub topology: Option<VSphereTopology>,
    pub(crate) rest: Rest,
}

/// Names the objects in a vCenter that the machines of a failure domain use.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct VSphereTopology {
    /// The datacenter's name.
    #[wire(required, length = 0..=80)]
    pub datacenter: Option<String>,
    /// The compute cluster's path, such as `/dc1/host/cluster1`.
    #[wire(required, length = 0..=2048, schema = [VSPHERE_COMPUTE_CLUSTER_PATH])]
    pub compute_cluster: Option<String>,
    /// The port groups of a machine, one for each network adapter. More than one needs the
    /// `VSphereMultiNetworks` feature gate.
    #[wire(required, length = 1..=10)]
    #[wire(schema = [Without(FeatureGate::VSphereMultiNetworks, &[MostItems(1)])])]
    pub networks: Option<Vec<String>>,
    /// The datastore's path, such as `/dc1/datastore/store1`.
    #[wire(required, length = 0..=2048, schema = [VSPHERE_DATASTORE_PATH])]
    pub datastore: Option<String>,
    /// The resource pool's path; the compute cluster's own `Resources` when unset.
    #[wire(length = 0..=2048, schema = [VSPHERE_RESOURCE_POOL_PATH])]
    pub resource_pool: Option<String>,
    /// The path of the machines' folder; one with the cluster's ID as its name when unset.
    #[wire(length = 0..=2048, schema = [VSPHERE_VM_PATH])]
    pub folder: Option<String>,
    /// The path of the template that machines are cloned from; the installer's when unset.
    #[wire(length = 1..=2048, schema = [VSPHERE_VM_PATH])]
    pub template: Option<String>,
    pub(crate) rest: Rest,
}

/// Says what the region of a failure domain stands for.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct VSphereRegionAffinity {
    /// The kind of object that has the region's tag.
    #[wire(required)]
    pub type_: Option<VSphereRegionType>,
    pub(crate) rest: Rest,
}

/// Says what the zone of a failure domain stands for.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [
    Rule(
        "has(self.hostGroup) == (self.type == 'HostGroup')",
        "hostGroup must be set if the type is HostGroup, and only then",
    ),
])]
#[non_exhaustive]
pub struct VSphereZoneAffinity {
    /// The kind of object that has the zone's tag.
    #[wire(required)]
    pub type_: Option<VSphereZoneType>,
    /// The hosts of the zone, for the type `HostGroup`.
    pub host_group: Option<VSphereHostGroup>,
    pub(crate) rest: Rest,
}

/// Ties the machines of a zone to some hosts of a compute cluster.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct VSphereHostGroup {
    /// The group of virtual machines that the zone's machines join.
    #[wire(required, length = 1..=80)]
    pub vm_group: Option<String>,
    /// The group of hosts.
    #[wire(required, length = 1..=80)]
    pub host_group: Option<String>,
    /// The affinity rule that keeps the one group on the other.
    #[wire(required, length = 1..=80)]
    pub vm_host_rule: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says which kind of object in a vCenter is a region.
    closed enum VSphereRegionType {
        /// A compute cluster, whose zones are groups of hosts.
        ComputeCluster = "ComputeCluster",
        /// A datacenter, whose zones are compute clusters.
        Datacenter = "Datacenter",
    }
}

wire_enum! {
    /// Says which kind of object in a vCenter is a zone.
    closed enum VSphereZoneType {
        /// A group of hosts.
        HostGroup = "HostGroup",
        /// A compute cluster.
        ComputeCluster = "ComputeCluster",
    }
}

/// Says which of a machine's addresses become those of its node.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct VSphereNodeNetworking {
    /// Selects the node's external address.
    pub external: Option<VSphereNodeNetwork>,
    /// Selects the node's internal address.
    pub internal: Option<VSphereNodeNetwork>,
    pub(crate) rest: Rest,
}

/// Selects an address among those of a machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct VSphereNodeNetwork {
    /// The CIDR ranges in which the address is looked for; any range when unset.
    #[wire(schema = [Set, Each(&[Format("cidr")])])]
    pub network_subnet_cidr: Option<Vec<String>>,
    /// The network on which the address is looked for; any network when unset.
    pub network: Option<String>,
    /// The CIDR ranges whose addresses are passed over.
    #[wire(schema = [Each(&[Format("cidr")])])]
    pub exclude_network_subnet_cidr: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

/// Holds the status of a cluster on vSphere.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [EXTERNAL_RECORDS_NEED_A_BALANCER])]
#[non_exhaustive]
pub struct VSpherePlatformStatus {
    /// An older field for the first entry of `apiServerInternalIPs`.
    #[wire(name = "apiServerInternalIP")]
    pub api_server_internal_ip: Option<String>,
    /// The virtual IP addresses of the API, one for each IP version.
    #[wire(name = "apiServerInternalIPs", length = 0..=2)]
    #[wire(schema = [ONE_OF_EACH_FAMILY_ON_CHANGE])]
    pub api_server_internal_ips: Option<Vec<String>>,
    /// An older field for the first entry of `ingressIPs`.
    #[wire(name = "ingressIP")]
    pub ingress_ip: Option<String>,
    /// The virtual IP addresses of ingress, one for each IP version.
    #[wire(name = "ingressIPs", length = 0..=2, schema = [ONE_OF_EACH_FAMILY_ON_CHANGE])]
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
