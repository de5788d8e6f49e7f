//! Lists what exists of a cluster's infrastructure, from its ID and its install-config alone.

use machine_api_provider::Error;
use serde::de::DeserializeOwned;

use super::lookup;
use crate::client::Session;
use crate::cluster::config::Cluster;
use crate::cluster::security_groups::SECURITY_GROUPS;
use crate::names::{Names, Visibility};
use crate::operations::{self as op, Operation};
use crate::resource::{DedicatedHost, DnsRecord, LoadBalancer, Resource, SecurityGroup, Subnet};

/// Holds the existing infrastructure that a cluster owns.
///
/// The cluster owns a resource that is in its resource group and has one of its names.
#[derive(Default)]
pub(super) struct Inventory {
    /// The cluster's resource group, even if it is the user's.
    pub(super) resource_group: Option<Resource>,
    pub(super) vpc: Option<Resource>,
    pub(super) gateways: Vec<Resource>,
    pub(super) subnets: Vec<Resource<Subnet>>,
    pub(super) security_groups: Vec<Resource<SecurityGroup>>,
    /// The API load balancers, and those of Services.
    pub(super) load_balancers: Vec<Resource<LoadBalancer>>,
    pub(super) dedicated_hosts: Vec<Resource<DedicatedHost>>,
}

impl Inventory {
    pub(super) async fn fetch(session: &Session<'_>, cluster: Cluster<'_>) -> Result<Self, Error> {
        let names = cluster.names;
        let mut inventory = Self::default();
        let Some(group) = lookup::cluster_group(session, cluster).await? else {
            return Ok(inventory);
        };
        if cluster.existing_vpc().is_none() {
            inventory.fetch_network(session, names, &group).await?;
        }

        let group_names = SECURITY_GROUPS.map(|purpose| names.security_group(purpose));
        let is_security_group = |name: &str| group_names.iter().any(|owned| owned == name);
        inventory.security_groups =
            list_owned(session, op::LIST_SECURITY_GROUPS, &group, is_security_group).await?;

        let is_balancer =
            |name: &str| names.is_api_load_balancer(name) || names.is_service_load_balancer(name);
        inventory.load_balancers =
            list_owned(session, op::LIST_LOAD_BALANCERS, &group, is_balancer).await?;

        let is_host = |name: &str| names.is_dedicated_host(name);
        inventory.dedicated_hosts = list_owned(session, op::LIST_HOSTS, &group, is_host).await?;
        inventory.resource_group = Some(group);
        Ok(inventory)
    }

    /// Fetches the cluster's own VPC, and the gateways and subnets in it.
    async fn fetch_network(
        &mut self,
        session: &Session<'_>,
        names: Names<'_>,
        group: &Resource,
    ) -> Result<(), Error> {
        let is_vpc = |name: &str| name == names.vpc();
        self.vpc = list_owned(session, op::LIST_VPCS, group, is_vpc).await?.pop();
        let Some(vpc) = &self.vpc else { return Ok(()) };

        let is_gateway = |name: &str| names.is_gateway(name);
        self.gateways = list_owned(session, op::LIST_GATEWAYS, group, is_gateway).await?;
        self.gateways.retain(|gateway| gateway.vpc.id == vpc.id);

        let is_subnet = |name: &str| names.is_subnet(name);
        self.subnets = list_owned(session, op::LIST_SUBNETS, group, is_subnet).await?;
        self.subnets.retain(|subnet| subnet.vpc.id == vpc.id);
        Ok(())
    }

    pub(super) fn has_public_load_balancer(&self, names: Names<'_>) -> bool {
        let name = names.api_load_balancer(Visibility::Public);
        self.load_balancers.iter().any(|balancer| balancer.name == name)
    }

    /// Returns whether the cluster owns a DNS record: whether that points at one of its load
    /// balancers.
    pub(super) fn owns_record(&self, record: &Resource<DnsRecord>) -> bool {
        let Some(target) = record.details.target() else { return false };
        self.load_balancers
            .iter()
            .filter_map(|balancer| balancer.details.hostname.as_deref())
            .any(|hostname| hostname.eq_ignore_ascii_case(target))
    }
}

/// Returns the resources in `group` that `list` lists, and whose names pass `is_owned_name`.
pub(super) async fn list_owned<T: DeserializeOwned>(
    session: &Session<'_>,
    list: &'static Operation,
    group: &Resource,
    is_owned_name: impl Fn(&str) -> bool,
) -> Result<Vec<Resource<T>>, Error> {
    // The list of load balancers cannot be filtered by resource group.
    let call = if list == op::LIST_LOAD_BALANCERS {
        list.call()
    } else {
        list.with("resource_group.id", group.id.as_str())
    };
    let mut resources = session.list(call).await?;
    resources.retain(|found| found.resource_group.id == group.id && is_owned_name(&found.name));
    Ok(resources)
}
