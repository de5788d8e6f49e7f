//! A cluster's infrastructure, stated once for the plan and for the provider.

use std::collections::BTreeMap;

use machine_api_support::text::non_empty;
use serde_json::{Value, json};

use super::dns::DnsZone;
use super::rules::{API_BALANCERS, API_PORT, GROUPS, MACHINE_CONFIG_PORT, Peer, TRAFFIC, Traffic};
use super::{Cluster, Kind, host_of};
use crate::call::Call;
use crate::names::Role;
use crate::operations as op;
use crate::resource::{Remote, Rule};

const SUBNET_ADDRESSES: u32 = 256;

/// A pool of an API load balancer: what its name contains, its port, and its health check's path.
pub(crate) type Pool = (&'static str, u16, &'static str);

/// Only the private load balancer has the second.
pub(crate) const POOLS: [Pool; 2] =
    [("kubernetes-api", API_PORT, "/readyz"), ("machine-config", MACHINE_CONFIG_PORT, "/healthz")];

pub(crate) fn pools(is_public: bool) -> &'static [Pool] {
    if is_public { &POOLS[..1] } else { &POOLS }
}

/// What other requests need of a resource. All is `None` until it is usable.
#[derive(Clone, Default)]
pub(crate) struct Facts {
    pub(crate) id: Option<String>,
    pub(crate) crn: Option<String>,
    pub(crate) cidr: Option<String>,
    pub(crate) hostname: Option<String>,
}

/// Where the resources are, or will be.
pub(crate) trait Site {
    /// A resource of the user's.
    fn existing(&mut self, kind: Kind, name: &str) -> Facts;

    /// A resource of ours, which `create` makes.
    fn wanted(&mut self, kind: Kind, name: &str, create: Call) -> Facts;
}

/// Tells `site` of every resource, each after those that it needs.
pub(crate) fn lay_out(cluster: Cluster<'_>, account: &str, dns: &DnsZone, site: &mut dyn Site) {
    let name = cluster.group();
    let group = match cluster.existing_group() {
        Some(_) => site.existing(Kind::Group, name),
        None => {
            let create = op::CREATE_GROUP.body(json!({"name": name, "account_id": account}));
            site.wanted(Kind::Group, name, create)
        }
    };
    let mut layout = Layout { cluster, site, group };
    let (vpc, subnets) = match cluster.existing_vpc() {
        Some(name) => layout.existing_network(name),
        None => layout.network(),
    };
    let groups = layout.security_groups(&vpc, &subnets);
    layout.hosts();

    let private = layout.balancer(false, &subnets, &groups);
    let outer = if cluster.is_public() {
        layout.balancer(true, &subnets, &groups)
    } else {
        private.clone()
    };
    if !dns.is_public && cluster.existing_vpc().is_none() {
        site.wanted(Kind::Permission, &cluster.names.vpc(), dns.permit(vpc.crn.as_deref()));
    }
    for (label, balancer) in [("api", outer), ("api-int", private)] {
        let name = cluster.record(label);
        site.wanted(Kind::Record, &name, dns.create_record(&name, balancer.hostname.as_deref()));
    }
}

/// A rule may have been made under a random name, so it is known by what it allows.
pub(crate) fn rule_name(group: &str, rule: &Rule) -> String {
    format!("{group}: {rule}")
}

/// A name such as `inbound-tcp-22-10-0-1-0-24`. IBM Cloud takes the same rule twice, but not the
/// same name, so this keeps a repeated call from making a second one.
fn unique_rule_name(traffic: &Traffic, remote: &Remote) -> String {
    let ports = match traffic.ports {
        Some((min, max)) if min == max => format!("-{min}"),
        Some((min, max)) => format!("-{min}-{max}"),
        None => String::new(),
    };
    let peer = match traffic.peer {
        Peer::Group(purpose) => purpose,
        Peer::Subnets | Peer::Anywhere => remote.cidr_block.as_deref().unwrap_or_default(),
    };
    let protocol = traffic.protocol.replace('_', "-");
    format!("{}-{protocol}{ports}-{}", traffic.direction, peer.replace(['.', '/'], "-"))
}

struct Layout<'a> {
    cluster: Cluster<'a>,
    site: &'a mut dyn Site,
    group: Facts,
}

type Subnets = Vec<(Role, Facts)>;
type Groups = BTreeMap<&'static str, Facts>;

impl Layout<'_> {
    /// A resource of the VPC service, in the cluster's resource group.
    fn make(
        &mut self,
        kind: Kind,
        name: &str,
        create: &'static op::Operation,
        mut body: Value,
    ) -> Facts {
        body["name"] = name.into();
        body["resource_group"] = json!({"id": self.group.id});
        self.site.wanted(kind, name, create.body(body))
    }

    fn existing_network(&mut self, name: &str) -> (Facts, Subnets) {
        let (vpc, mut subnets) = (self.site.existing(Kind::Vpc, name), Vec::new());
        for role in Role::ALL {
            for name in self.cluster.existing_subnets(role).1 {
                subnets.push((role, self.site.existing(Kind::Subnet, name)));
            }
        }
        (vpc, subnets)
    }

    fn network(&mut self) -> (Facts, Subnets) {
        let names = self.cluster.names;
        let body = json!({"address_prefix_management": "auto"});
        let (vpc, mut subnets) =
            (self.make(Kind::Vpc, &names.vpc(), op::CREATE_VPC, body), Vec::new());
        for zone in &self.cluster.zones(&Role::ALL) {
            let place = json!({"vpc": {"id": vpc.id}, "zone": {"name": zone}});
            let gateway =
                self.make(Kind::Gateway, &names.gateway(zone), op::CREATE_GATEWAY, place.clone());
            for role in Role::ALL {
                if self.cluster.zones(&[role]).contains(zone) {
                    let (name, mut body) = (names.subnet(role, zone), place.clone());
                    body["total_ipv4_address_count"] = SUBNET_ADDRESSES.into();
                    body["public_gateway"] = json!({"id": gateway.id});
                    subnets.push((role, self.make(Kind::Subnet, &name, op::CREATE_SUBNET, body)));
                }
            }
        }
        (vpc, subnets)
    }

    /// The groups name each other, so the rules come after all of them.
    fn security_groups(&mut self, vpc: &Facts, subnets: &Subnets) -> Groups {
        let names = self.cluster.names;
        let groups = Groups::from(GROUPS.map(|purpose| {
            let (name, body) = (names.security_group(purpose), json!({"vpc": {"id": vpc.id}}));
            (purpose, self.make(Kind::SecurityGroup, &name, op::CREATE_SECURITY_GROUP, body))
        }));
        let id_of = |purpose| groups.get(purpose).and_then(|group| group.id.clone());
        let block = |cidr: Option<String>| {
            (json!({"cidr_block": cidr}), Remote { name: None, cidr_block: cidr })
        };
        for traffic in TRAFFIC {
            let peers = match traffic.peer {
                Peer::Group(purpose) => {
                    let name = Some(names.security_group(purpose));
                    vec![(json!({"id": id_of(purpose)}), Remote { name, cidr_block: None })]
                }
                Peer::Subnets => subnets.iter().map(|(_, net)| block(net.cidr.clone())).collect(),
                Peer::Anywhere => vec![block(Some("0.0.0.0/0".to_owned()))],
            };
            for (identity, remote) in peers {
                self.rule(traffic, id_of(traffic.group), identity, remote);
            }
        }
        groups
    }

    fn rule(&mut self, traffic: &Traffic, group: Option<String>, identity: Value, remote: Remote) {
        let Traffic { direction, protocol, ports, .. } = *traffic;
        let mut body = json!({"direction": direction, "protocol": protocol, "remote": identity});
        if let Some((min, max)) = ports {
            (body["port_min"], body["port_max"]) = (min.into(), max.into());
        }
        body["name"] = unique_rule_name(traffic, &remote).into();
        let (port_min, port_max) = ports.unzip();
        let (direction, protocol) = (direction.to_owned(), protocol.to_owned());
        let rule = Rule { direction, protocol, port_min, port_max, remote };
        let name = rule_name(&self.cluster.names.security_group(traffic.group), &rule);
        let create = op::CREATE_RULE.with("security_group_id", group).body(body);
        self.site.wanted(Kind::Rule, &name, create);
    }

    fn hosts(&mut self) {
        let names = self.cluster.names;
        for role in Role::ALL {
            for pool in self.cluster.pools(role) {
                for (index, zone) in pool.zones.iter().flatten().enumerate() {
                    let new = host_of(&pool, index).filter(|host| non_empty(&host.name).is_none());
                    let Some(host) = new else { continue };
                    let body = json!({
                        "profile": {"name": host.profile},
                        "zone": {"name": zone},
                        "group": {"name": names.host_group(role, zone), "resource_group": {"id": self.group.id}},
                    });
                    self.make(Kind::Host, &names.host(role, zone), op::CREATE_HOST, body);
                }
            }
        }
    }

    fn balancer(&mut self, is_public: bool, subnets: &Subnets, groups: &Groups) -> Facts {
        let listener = |(name, port, _): &Pool| json!({"protocol": "tcp", "port": port, "default_pool": {"name": name}});
        let pool = |(name, _, path): &Pool| {
            let check = json!({"type": "https", "url_path": path, "delay": 60, "timeout": 30, "max_retries": 5});
            json!({"name": name, "protocol": "tcp", "algorithm": "round_robin", "health_monitor": check})
        };
        let of_masters = subnets.iter().filter(|(role, _)| *role == Role::ControlPlane);
        let body = json!({
            "is_public": is_public,
            "subnets": of_masters.map(|(_, subnet)| json!({"id": subnet.id})).collect::<Value>(),
            "security_groups": [{"id": groups.get(API_BALANCERS).map(|group| &group.id)}],
            "pools": pools(is_public).iter().map(pool).collect::<Value>(),
            "listeners": pools(is_public).iter().map(listener).collect::<Value>(),
        });
        self.make(
            Kind::Balancer,
            &self.cluster.names.balancer(is_public),
            op::CREATE_BALANCER,
            body,
        )
    }
}
