//! Walks through the resources of a cluster's infrastructure, in the order of their creation.
//!
//! The plan and the provider are both visitors of this one walk, so they cannot disagree.

use std::collections::BTreeMap;

use machine_api_support::text::non_empty;
use serde_json::{Value, json};

use super::config::{Cluster, dedicated_host_in_zone};
use super::dns::DnsZone;
use super::kind::Kind;
use super::load_balancers::{ApiPool, api_pools};
use super::security_groups::{
    ALLOWED_TRAFFIC, API_LOAD_BALANCERS, Peer, SECURITY_GROUPS, Traffic, describe_rule,
};
use crate::call::Call;
use crate::names::{Role, Visibility};
use crate::operations::{self as op, Operation};
use crate::resource::Remote;

const ADDRESSES_PER_SUBNET: u32 = 256;

/// Holds the values that IBM Cloud gives a resource, and that later requests refer to.
///
/// All are `None` until the resource is usable. A request that needs one then has a `null` in it,
/// and is held back by [`Call::can_be_sent`].
#[derive(Clone, Default)]
pub(crate) struct Outputs {
    pub(crate) id: Option<String>,
    pub(crate) crn: Option<String>,
    /// The block of addresses of a subnet.
    pub(crate) cidr: Option<String>,
    /// The host name of a load balancer.
    pub(crate) hostname: Option<String>,
}

/// Is told of each resource of a cluster, and answers with that resource's outputs.
pub(crate) trait ResourceVisitor {
    /// Visits a resource that the user provides, and that we never change.
    fn existing(&mut self, kind: Kind, name: &str) -> Outputs;

    /// Visits a resource that the cluster owns. `create` is the call that would create it.
    fn managed(&mut self, kind: Kind, name: &str, create: Call) -> Outputs;
}

/// Visits every resource of the cluster, each after those that it depends on.
///
/// Returns the outputs of the cluster's resource group.
pub(crate) fn visit_resources(
    cluster: Cluster<'_>,
    account_id: &str,
    dns_zone: &DnsZone,
    visitor: &mut dyn ResourceVisitor,
) -> Outputs {
    let resource_group = visit_resource_group(cluster, account_id, visitor);
    let mut walk = ResourceWalk { cluster, visitor, resource_group };

    let network = match cluster.existing_vpc() {
        Some(name) => walk.existing_network(name),
        None => walk.managed_network(),
    };
    let groups = walk.security_groups(&network.vpc);
    walk.security_group_rules(&groups, &network);
    walk.dedicated_hosts();

    let private_balancer = walk.load_balancer(Visibility::Private, &network, &groups);
    let api_balancer = match cluster.visibility() {
        Visibility::Public => walk.load_balancer(Visibility::Public, &network, &groups),
        Visibility::Private => private_balancer.clone(),
    };

    if dns_zone.visibility == Visibility::Private && cluster.existing_vpc().is_none() {
        let create = dns_zone.permit_network(network.vpc.crn.as_deref());
        walk.visitor.managed(Kind::PermittedNetwork, &cluster.names.vpc(), create);
    }
    walk.dns_record(dns_zone, "api", &api_balancer);
    walk.dns_record(dns_zone, "api-int", &private_balancer);
    walk.resource_group
}

fn visit_resource_group(
    cluster: Cluster<'_>,
    account_id: &str,
    visitor: &mut dyn ResourceVisitor,
) -> Outputs {
    if let Some(name) = cluster.existing_resource_group() {
        return visitor.existing(Kind::ResourceGroup, name);
    }
    let name = cluster.resource_group();
    let create = op::CREATE_RESOURCE_GROUP.body(json!({"name": name, "account_id": account_id}));
    visitor.managed(Kind::ResourceGroup, name, create)
}

/// Holds the outputs of the cluster's VPC and subnets.
struct Network {
    vpc: Outputs,
    subnets: Vec<Subnet>,
}

struct Subnet {
    role: Role,
    outputs: Outputs,
}

/// Holds the ID of each usable security group, by its purpose.
type SecurityGroupIds = BTreeMap<&'static str, String>;

/// Visits the resources that come after the resource group.
struct ResourceWalk<'a> {
    cluster: Cluster<'a>,
    visitor: &'a mut dyn ResourceVisitor,
    resource_group: Outputs,
}

impl ResourceWalk<'_> {
    /// Visits a resource of the VPC service. Its name and resource group are added to `body`.
    fn managed(
        &mut self,
        kind: Kind,
        name: &str,
        create: &'static Operation,
        mut body: Value,
    ) -> Outputs {
        body["name"] = name.into();
        body["resource_group"] = json!({"id": self.resource_group.id});
        self.visitor.managed(kind, name, create.body(body))
    }

    /// Visits the user's VPC and subnets.
    fn existing_network(&mut self, vpc_name: &str) -> Network {
        let vpc = self.visitor.existing(Kind::Vpc, vpc_name);
        let mut subnets = Vec::new();
        for role in Role::ALL {
            for name in self.cluster.existing_subnets(role) {
                let outputs = self.visitor.existing(Kind::Subnet, name);
                subnets.push(Subnet { role, outputs });
            }
        }
        Network { vpc, subnets }
    }

    /// Visits a new VPC, and in each zone a public gateway and a subnet for each role there.
    fn managed_network(&mut self) -> Network {
        let names = self.cluster.names;
        let body = json!({"address_prefix_management": "auto"});
        let vpc = self.managed(Kind::Vpc, &names.vpc(), op::CREATE_VPC, body);

        let mut subnets = Vec::new();
        for zone in &self.cluster.zones(&Role::ALL) {
            let name = names.gateway(zone);
            let body = json!({"vpc": {"id": vpc.id}, "zone": {"name": zone}});
            let gateway = self.managed(Kind::PublicGateway, &name, op::CREATE_GATEWAY, body);

            for role in Role::ALL {
                if !self.cluster.zones(&[role]).contains(zone) {
                    continue;
                }
                let name = names.subnet(role, zone);
                let body = json!({
                    "vpc": {"id": vpc.id},
                    "zone": {"name": zone},
                    "total_ipv4_address_count": ADDRESSES_PER_SUBNET,
                    "public_gateway": {"id": gateway.id},
                });
                let outputs = self.managed(Kind::Subnet, &name, op::CREATE_SUBNET, body);
                subnets.push(Subnet { role, outputs });
            }
        }
        Network { vpc, subnets }
    }

    /// Visits the security groups. Their rules name other groups, and so come after all of them.
    fn security_groups(&mut self, vpc: &Outputs) -> SecurityGroupIds {
        let mut ids = SecurityGroupIds::new();
        for purpose in SECURITY_GROUPS {
            let name = self.cluster.names.security_group(purpose);
            let body = json!({"vpc": {"id": vpc.id}});
            let group = self.managed(Kind::SecurityGroup, &name, op::CREATE_SECURITY_GROUP, body);
            if let Some(id) = group.id {
                ids.insert(purpose, id);
            }
        }
        ids
    }

    fn security_group_rules(&mut self, groups: &SecurityGroupIds, network: &Network) {
        for traffic in ALLOWED_TRAFFIC {
            match traffic.peer {
                Peer::Group(purpose) => {
                    let name = self.cluster.names.security_group(purpose);
                    self.rule(groups, traffic, Remote { name: Some(name), cidr_block: None });
                }
                Peer::Subnets => {
                    for subnet in &network.subnets {
                        let cidr_block = subnet.outputs.cidr.clone();
                        self.rule(groups, traffic, Remote { name: None, cidr_block });
                    }
                }
                Peer::Anywhere => {
                    let cidr_block = Some("0.0.0.0/0".to_owned());
                    self.rule(groups, traffic, Remote { name: None, cidr_block });
                }
            }
        }
    }

    fn rule(&mut self, groups: &SecurityGroupIds, traffic: &Traffic, remote: Remote) {
        let mut body = json!({"direction": traffic.direction, "protocol": traffic.protocol});
        body["remote"] = match traffic.peer {
            Peer::Group(purpose) => json!({"id": groups.get(purpose)}),
            Peer::Subnets | Peer::Anywhere => json!({"cidr_block": remote.cidr_block}),
        };
        if let Some(ports) = traffic.ports {
            body["port_min"] = ports.min.into();
            body["port_max"] = ports.max.into();
        }
        body["name"] = traffic.rule_name(&remote).into();
        let group_id = groups.get(traffic.group).cloned();
        let create = op::CREATE_RULE.with("security_group_id", group_id).body(body);

        let group_name = self.cluster.names.security_group(traffic.group);
        let description = describe_rule(&group_name, &traffic.to_rule(remote));
        self.visitor.managed(Kind::Rule, &description, create);
    }

    /// Visits the dedicated hosts that have no name in the config. One with a name is the user's.
    fn dedicated_hosts(&mut self) {
        for role in Role::ALL {
            for pool in self.cluster.pools(role) {
                for (zone_index, zone) in pool.zones.iter().flatten().enumerate() {
                    if let Some(host) = dedicated_host_in_zone(&pool, zone_index)
                        && non_empty(&host.name).is_none()
                    {
                        self.dedicated_host(role, zone, host.profile.as_deref());
                    }
                }
            }
        }
    }

    /// Visits a dedicated host. The call that creates it also creates its host group.
    fn dedicated_host(&mut self, role: Role, zone: &str, profile: Option<&str>) {
        let names = self.cluster.names;
        let body = json!({
            "profile": {"name": profile},
            "zone": {"name": zone},
            "group": {
                "name": names.host_group(role, zone),
                "resource_group": {"id": self.resource_group.id},
            },
        });
        self.managed(Kind::DedicatedHost, &names.dedicated_host(role, zone), op::CREATE_HOST, body);
    }

    /// Visits an API load balancer, which is in the control plane's subnets.
    fn load_balancer(
        &mut self,
        visibility: Visibility,
        network: &Network,
        groups: &SecurityGroupIds,
    ) -> Outputs {
        let mut subnets = Vec::new();
        for subnet in &network.subnets {
            if subnet.role == Role::ControlPlane {
                subnets.push(json!({"id": subnet.outputs.id}));
            }
        }
        let pools = api_pools(visibility);
        let body = json!({
            "is_public": visibility == Visibility::Public,
            "subnets": subnets,
            "security_groups": [{"id": groups.get(API_LOAD_BALANCERS)}],
            "pools": pools.iter().map(ApiPool::pool_request).collect::<Value>(),
            "listeners": pools.iter().map(ApiPool::listener_request).collect::<Value>(),
        });
        let name = self.cluster.names.api_load_balancer(visibility);
        self.managed(Kind::LoadBalancer, &name, op::CREATE_LOAD_BALANCER, body)
    }

    /// Visits the DNS record that points `label` at a load balancer.
    fn dns_record(&mut self, zone: &DnsZone, label: &str, load_balancer: &Outputs) {
        let name = self.cluster.record_name(label);
        let create = zone.create_record(&name, load_balancer.hostname.as_deref());
        self.visitor.managed(Kind::DnsRecord, &name, create);
    }
}
