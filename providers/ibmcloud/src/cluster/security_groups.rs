//! Lists a cluster's security groups, and the traffic that each allows.

use super::load_balancers::{API_PORT, MACHINE_CONFIG_PORT};
use crate::resource::{Remote, Rule};

// The purpose of each security group, which is also the end of its name.
pub(crate) const CLUSTER_WIDE: &str = "cluster-wide";
pub(crate) const OPENSHIFT_NET: &str = "openshift-net";
pub(crate) const API_LOAD_BALANCERS: &str = "kube-api-lb";
const CONTROL_PLANE: &str = "control-plane";
const ETCD: &str = "cp-internal";

pub(crate) const SECURITY_GROUPS: [&str; 5] =
    [CLUSTER_WIDE, OPENSHIFT_NET, API_LOAD_BALANCERS, CONTROL_PLANE, ETCD];

/// Names the other end of some traffic.
#[derive(Clone, Copy)]
pub(super) enum Peer {
    /// The members of the cluster's security group with this purpose.
    Group(&'static str),
    /// The cluster's subnets. Each gets a rule of its own.
    Subnets,
    Anywhere,
}

/// Holds a range of ports, with both of its ends.
#[derive(Clone, Copy)]
pub(super) struct Ports {
    pub(super) min: u16,
    pub(super) max: u16,
}

/// Describes traffic that a security group allows.
pub(super) struct Traffic {
    /// The purpose of the security group.
    pub(super) group: &'static str,
    pub(super) direction: &'static str,
    pub(super) protocol: &'static str,
    pub(super) ports: Option<Ports>,
    pub(super) peer: Peer,
}

pub(super) const ALLOWED_TRAFFIC: &[Traffic] = &[
    inbound(CLUSTER_WIDE, "tcp", port(22), Peer::Subnets),
    inbound(CLUSTER_WIDE, "icmp", None, Peer::Group(CLUSTER_WIDE)),
    // VXLAN and Geneve.
    inbound(CLUSTER_WIDE, "udp", port(4789), Peer::Group(CLUSTER_WIDE)),
    inbound(CLUSTER_WIDE, "udp", port(6081), Peer::Group(CLUSTER_WIDE)),
    outbound(CLUSTER_WIDE, "icmp_tcp_udp", None, Peer::Anywhere),
    // Services on the hosts.
    inbound(OPENSHIFT_NET, "tcp", ports(9000, 9999), Peer::Group(OPENSHIFT_NET)),
    inbound(OPENSHIFT_NET, "udp", ports(9000, 9999), Peer::Group(OPENSHIFT_NET)),
    // The kubelet.
    inbound(OPENSHIFT_NET, "tcp", port(10250), Peer::Group(OPENSHIFT_NET)),
    // IPsec.
    inbound(OPENSHIFT_NET, "udp", port(500), Peer::Group(OPENSHIFT_NET)),
    inbound(OPENSHIFT_NET, "udp", port(4500), Peer::Group(OPENSHIFT_NET)),
    // Node ports.
    inbound(OPENSHIFT_NET, "tcp", ports(30000, 32767), Peer::Subnets),
    inbound(OPENSHIFT_NET, "udp", ports(30000, 32767), Peer::Subnets),
    // The API server and the machine config server.
    inbound(API_LOAD_BALANCERS, "tcp", port(API_PORT), Peer::Anywhere),
    inbound(API_LOAD_BALANCERS, "tcp", port(MACHINE_CONFIG_PORT), Peer::Group(CLUSTER_WIDE)),
    outbound(API_LOAD_BALANCERS, "tcp", port(API_PORT), Peer::Group(CONTROL_PLANE)),
    outbound(API_LOAD_BALANCERS, "tcp", port(MACHINE_CONFIG_PORT), Peer::Group(CONTROL_PLANE)),
    inbound(CONTROL_PLANE, "tcp", port(API_PORT), Peer::Group(CLUSTER_WIDE)),
    inbound(CONTROL_PLANE, "tcp", port(API_PORT), Peer::Group(API_LOAD_BALANCERS)),
    inbound(CONTROL_PLANE, "tcp", port(MACHINE_CONFIG_PORT), Peer::Group(API_LOAD_BALANCERS)),
    // The controller manager and the scheduler.
    inbound(CONTROL_PLANE, "tcp", ports(10257, 10259), Peer::Group(CLUSTER_WIDE)),
    inbound(ETCD, "tcp", ports(2379, 2380), Peer::Group(ETCD)),
];

const fn inbound(
    group: &'static str,
    protocol: &'static str,
    ports: Option<Ports>,
    peer: Peer,
) -> Traffic {
    Traffic { group, direction: "inbound", protocol, ports, peer }
}

const fn outbound(
    group: &'static str,
    protocol: &'static str,
    ports: Option<Ports>,
    peer: Peer,
) -> Traffic {
    Traffic { group, direction: "outbound", protocol, ports, peer }
}

const fn port(number: u16) -> Option<Ports> {
    ports(number, number)
}

const fn ports(min: u16, max: u16) -> Option<Ports> {
    Some(Ports { min, max })
}

impl Traffic {
    /// Returns the rule that allows this traffic with `remote`, as IBM Cloud would report it.
    pub(super) fn to_rule(&self, remote: Remote) -> Rule {
        Rule {
            direction: self.direction.to_owned(),
            protocol: self.protocol.to_owned(),
            port_min: self.ports.map(|ports| ports.min),
            port_max: self.ports.map(|ports| ports.max),
            remote,
        }
    }

    /// Returns the name that we give that rule, such as `inbound-tcp-22-10-0-1-0-24`.
    ///
    /// IBM Cloud takes the same rule twice, but not the same name. So the name keeps a repeated
    /// call from creating a second rule.
    pub(super) fn rule_name(&self, remote: &Remote) -> String {
        let protocol = self.protocol.replace('_', "-");
        let ports = match self.ports {
            Some(Ports { min, max }) if min == max => format!("-{min}"),
            Some(Ports { min, max }) => format!("-{min}-{max}"),
            None => String::new(),
        };
        let peer = match self.peer {
            Peer::Group(purpose) => purpose,
            // A subnet that does not exist yet has no block, and its rule is not sent.
            Peer::Subnets | Peer::Anywhere => remote.cidr_block.as_deref().unwrap_or_default(),
        };
        format!("{}-{protocol}{ports}-{}", self.direction, peer.replace(['.', '/'], "-"))
    }
}

/// Returns the text by which we recognize and show a rule: its group, and what it allows.
///
/// The rule's own name would not do, since an existing rule may have a random one.
pub(crate) fn describe_rule(group_name: &str, rule: &Rule) -> String {
    format!("{group_name}: {rule}")
}
