//! A cluster's security groups, and the traffic that each lets through.

pub(crate) const CLUSTER_WIDE: &str = "cluster-wide";
pub(crate) const OPENSHIFT_NET: &str = "openshift-net";
pub(crate) const API_BALANCERS: &str = "kube-api-lb";
const CONTROL_PLANE: &str = "control-plane";
const ETCD: &str = "cp-internal";

pub(crate) const GROUPS: [&str; 5] =
    [CLUSTER_WIDE, OPENSHIFT_NET, API_BALANCERS, CONTROL_PLANE, ETCD];

pub(crate) const API_PORT: u16 = 6443;
pub(crate) const MACHINE_CONFIG_PORT: u16 = 22623;

#[derive(Clone, Copy)]
pub(crate) enum Peer {
    Group(&'static str),
    /// A rule for each of the cluster's subnets.
    Subnets,
    Anywhere,
}

pub(crate) struct Traffic {
    pub(crate) group: &'static str,
    pub(crate) direction: &'static str,
    pub(crate) protocol: &'static str,
    pub(crate) ports: Option<(u16, u16)>,
    pub(crate) peer: Peer,
}

const fn inbound(
    group: &'static str,
    protocol: &'static str,
    ports: (u16, u16),
    peer: Peer,
) -> Traffic {
    Traffic { group, direction: "inbound", protocol, ports: Some(ports), peer }
}

const fn only(port: u16) -> (u16, u16) {
    (port, port)
}

const NODES: Peer = Peer::Group(CLUSTER_WIDE);
const OWN_NETWORK: Peer = Peer::Group(OPENSHIFT_NET);
const BALANCERS: Peer = Peer::Group(API_BALANCERS);
const TO_MASTERS: Traffic = Traffic {
    direction: "outbound",
    ..inbound(API_BALANCERS, "tcp", only(API_PORT), Peer::Group(CONTROL_PLANE))
};

pub(crate) const TRAFFIC: &[Traffic] = &[
    inbound(CLUSTER_WIDE, "tcp", only(22), Peer::Subnets),
    Traffic { ports: None, ..inbound(CLUSTER_WIDE, "icmp", only(0), NODES) },
    // VXLAN and Geneve.
    inbound(CLUSTER_WIDE, "udp", only(4789), NODES),
    inbound(CLUSTER_WIDE, "udp", only(6081), NODES),
    Traffic {
        group: CLUSTER_WIDE,
        direction: "outbound",
        protocol: "icmp_tcp_udp",
        ports: None,
        peer: Peer::Anywhere,
    },
    // Services on the hosts, the kubelet, IPsec and node ports.
    inbound(OPENSHIFT_NET, "tcp", (9000, 9999), OWN_NETWORK),
    inbound(OPENSHIFT_NET, "udp", (9000, 9999), OWN_NETWORK),
    inbound(OPENSHIFT_NET, "tcp", only(10250), OWN_NETWORK),
    inbound(OPENSHIFT_NET, "udp", only(500), OWN_NETWORK),
    inbound(OPENSHIFT_NET, "udp", only(4500), OWN_NETWORK),
    inbound(OPENSHIFT_NET, "tcp", (30000, 32767), Peer::Subnets),
    inbound(OPENSHIFT_NET, "udp", (30000, 32767), Peer::Subnets),
    inbound(API_BALANCERS, "tcp", only(API_PORT), Peer::Anywhere),
    inbound(API_BALANCERS, "tcp", only(MACHINE_CONFIG_PORT), NODES),
    TO_MASTERS,
    Traffic { ports: Some(only(MACHINE_CONFIG_PORT)), ..TO_MASTERS },
    inbound(CONTROL_PLANE, "tcp", only(API_PORT), NODES),
    inbound(CONTROL_PLANE, "tcp", only(API_PORT), BALANCERS),
    inbound(CONTROL_PLANE, "tcp", only(MACHINE_CONFIG_PORT), BALANCERS),
    // The controller manager and the scheduler.
    inbound(CONTROL_PLANE, "tcp", (10257, 10259), NODES),
    inbound(ETCD, "tcp", (2379, 2380), Peer::Group(ETCD)),
];
