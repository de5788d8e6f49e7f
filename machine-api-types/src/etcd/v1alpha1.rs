//! `etcd.openshift.io/v1alpha1`: the PacemakerCluster kind, which reports the health of a two-node
//! cluster.

use crate::core::v1::NodeAddressType;
use crate::meta::v1::{Condition, ObjectMeta, Time};
use crate::resource::resource;
use crate::wire::{Rest, Wire, wire_enum};

/// Holds what Pacemaker reports of a two-node cluster. A cluster has one, named `cluster`.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[wire(schema = ONE_PACEMAKER_REPORT)]
#[non_exhaustive]
pub struct PacemakerCluster {
    /// The object's name, labels and annotations.
    pub metadata: ObjectMeta,
    /// The last report.
    pub status: Option<PacemakerClusterStatus>,
    pub(crate) rest: Rest,
}

resource!(
    PacemakerCluster,
    "etcd.openshift.io",
    "v1alpha1",
    "pacemakerclusters",
    ClusterResourceScope
);

/// Holds one report from Pacemaker.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct PacemakerClusterStatus {
    /// The cluster's conditions, which include at least `Healthy`, `InService` and
    /// `NodeCountAsExpected`.
    #[wire(required, length = 0..=8)]
    #[wire(schema = [KeyedBy("type"), HasEach("type", PacemakerClusterStatus::CONDITIONS)])]
    pub conditions: Option<Vec<Condition>>,
    /// When the report was made. It cannot be set to an earlier time.
    #[wire(required, schema = [Rule("self >= oldSelf", "cannot go back")])]
    pub last_updated: Option<Time>,
    /// The nodes, of which a healthy cluster has two.
    #[wire(required, length = 0..=5, schema = [KeyedBy("nodeName")])]
    pub nodes: Option<Vec<PacemakerNodeStatus>>,
    pub(crate) rest: Rest,
}

impl PacemakerClusterStatus {
    /// The conditions that every report has. All are true in a healthy cluster.
    pub const CONDITIONS: &[&str] = &["Healthy", "InService", "NodeCountAsExpected"];
}

/// Holds what Pacemaker reports of one node.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct PacemakerNodeStatus {
    /// The name of the Kubernetes Node.
    #[wire(required)]
    #[wire(schema = [
        Longest(253),
        Rule(
            "!format.dns1123Subdomain().validate(self).hasValue()",
            "must be the name of a Node",
        ),
    ])]
    pub node_name: Option<String>,
    /// The addresses at which the other node reaches this one.
    #[wire(required, length = 1..=8)]
    pub addresses: Option<Vec<PacemakerNodeAddress>>,
    /// The node's conditions, which include at least `Healthy`, `Online`, `InService`, `Active`,
    /// `Ready`, `Clean`, `Member`, `FencingAvailable` and `FencingHealthy`.
    #[wire(required, length = 0..=16)]
    #[wire(schema = [KeyedBy("type"), HasEach("type", PacemakerNodeStatus::CONDITIONS)])]
    pub conditions: Option<Vec<Condition>>,
    /// The services that Pacemaker runs on the node: `Kubelet` and `Etcd`.
    #[wire(required, length = 0..=8)]
    #[wire(schema = [KeyedBy("name"), HasEach("name", &["Kubelet", "Etcd"])])]
    pub resources: Option<Vec<PacemakerResourceStatus>>,
    /// The fencing devices that can power the node off.
    #[wire(required, length = 0..=8, schema = [KeyedBy("name")])]
    pub fencing_agents: Option<Vec<FencingAgentStatus>>,
    pub(crate) rest: Rest,
}

impl PacemakerNodeStatus {
    /// The conditions that every node has. All are true on a healthy one.
    pub const CONDITIONS: &[&str] = &[
        "Healthy",
        "Online",
        "InService",
        "Active",
        "Ready",
        "Clean",
        "Member",
        "FencingAvailable",
        "FencingHealthy",
    ];
}

/// Describes an address of a node.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct PacemakerNodeAddress {
    /// What kind of address this is.
    #[wire(required, one_of = ["InternalIP"])]
    pub type_: Option<NodeAddressType>,
    /// A routable IP address, in its shortest form and in lower case.
    #[wire(required)]
    #[wire(schema = [
        Longest(39),
        Rule(
            "isIP(self) && ip(self).isGlobalUnicast() && ip.isCanonical(self)",
            "must be a routable IP address, in its shortest form",
        ),
    ])]
    pub address: Option<String>,
    pub(crate) rest: Rest,
}

/// Holds what Pacemaker reports of a service on one node.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct PacemakerResourceStatus {
    /// The service.
    #[wire(required)]
    pub name: Option<PacemakerResourceName>,
    /// The service's conditions, which include at least `Healthy`, `InService`, `Managed`,
    /// `Enabled`, `Operational`, `Active`, `Started` and `Schedulable`.
    #[wire(required, length = 0..=16)]
    #[wire(schema = [KeyedBy("type"), HasEach("type", PacemakerResourceStatus::CONDITIONS)])]
    pub conditions: Option<Vec<Condition>>,
    pub(crate) rest: Rest,
}

impl PacemakerResourceStatus {
    /// The conditions that every service and every fencing device has.
    pub const CONDITIONS: &[&str] = &[
        "Healthy",
        "InService",
        "Managed",
        "Enabled",
        "Operational",
        "Active",
        "Started",
        "Schedulable",
    ];
}

wire_enum! {
    /// Describes a service that Pacemaker runs.
    closed enum PacemakerResourceName {
        /// The kubelet.
        Kubelet = "Kubelet",
        /// The etcd member.
        Etcd = "Etcd",
    }
}

/// Holds what Pacemaker reports of a device that can power a node off.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct FencingAgentStatus {
    /// The device's name, of letters, digits, `.`, `_` and `-`.
    #[wire(required, length = 1..=300, schema = [FENCING_AGENT_NAME])]
    pub name: Option<String>,
    /// How the device reaches the BMC.
    #[wire(required)]
    pub method: Option<FencingMethod>,
    /// The device's conditions, which have the same types as those of a service.
    #[wire(required, length = 0..=16)]
    #[wire(schema = [KeyedBy("type"), HasEach("type", PacemakerResourceStatus::CONDITIONS)])]
    pub conditions: Option<Vec<Condition>>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says how a fencing device reaches a BMC.
    closed enum FencingMethod {
        /// By Redfish.
        Redfish = "Redfish",
        /// By IPMI.
        Ipmi = "IPMI",
    }
}
