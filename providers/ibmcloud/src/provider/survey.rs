//! Finds what exists of a cluster's infrastructure, from its ID and its install-config alone.

use machine_api_provider::Error;
use serde::de::DeserializeOwned;

use super::resolve;
use crate::client::Session;
use crate::cluster::Cluster;
use crate::cluster::rules::GROUPS;
use crate::operations::{self as op, Operation};
use crate::resource::{Balancer, Host, Record, Resource, SecurityGroup, Subnet};

/// What is ours: it is in the cluster's resource group, and has a name that we give.
#[derive(Default)]
pub(super) struct Survey {
    /// Ours or the user's.
    pub(super) group: Option<Resource>,
    pub(super) vpc: Option<Resource>,
    pub(super) gateways: Vec<Resource>,
    pub(super) subnets: Vec<Resource<Subnet>>,
    pub(super) security_groups: Vec<Resource<SecurityGroup>>,
    pub(super) balancers: Vec<Resource<Balancer>>,
    pub(super) hosts: Vec<Resource<Host>>,
}

/// Those of a resource group that `is_ours` picks by name.
pub(super) async fn owned<T: DeserializeOwned>(
    session: &Session<'_>,
    list: &'static Operation,
    group: &Resource,
    is_ours: impl Fn(&str) -> bool,
) -> Result<Vec<Resource<T>>, Error> {
    // Load balancers have no such filter.
    let call = if list == op::LIST_BALANCERS {
        list.call()
    } else {
        list.with("resource_group.id", &*group.id)
    };
    let mut all = session.list(call).await?;
    all.retain(|one| one.resource_group.id == group.id && is_ours(&one.name));
    Ok(all)
}

impl Survey {
    pub(super) async fn take(session: &Session<'_>, cluster: Cluster<'_>) -> Result<Self, Error> {
        let (names, mut survey) = (cluster.names, Self::default());
        let Some(group) = &resolve::cluster_group(session, cluster).await? else {
            return Ok(survey);
        };
        if cluster.existing_vpc().is_none() {
            survey.vpc =
                owned(session, op::LIST_VPCS, group, |name| name == names.vpc()).await?.pop();
        }
        if let Some(vpc) = &survey.vpc {
            survey.gateways =
                owned(session, op::LIST_GATEWAYS, group, |name| names.is_gateway(name)).await?;
            survey.gateways.retain(|gateway| gateway.vpc.id == vpc.id);
            survey.subnets =
                owned(session, op::LIST_SUBNETS, group, |name| names.has_stem(name, "subnet-"))
                    .await?;
            survey.subnets.retain(|subnet| subnet.vpc.id == vpc.id);
        }
        let is_group =
            |name: &str| GROUPS.iter().any(|purpose| name == names.security_group(purpose));
        survey.security_groups = owned(session, op::LIST_SECURITY_GROUPS, group, is_group).await?;
        let is_balancer =
            |name: &str| names.is_api_balancer(name) || names.is_service_balancer(name);
        survey.balancers = owned(session, op::LIST_BALANCERS, group, is_balancer).await?;
        survey.hosts =
            owned(session, op::LIST_HOSTS, group, |name| names.has_stem(name, "dhost-")).await?;
        survey.group = Some(group.clone());
        Ok(survey)
    }

    pub(super) fn has_public_balancer(&self, cluster: Cluster<'_>) -> bool {
        self.balancers.iter().any(|balancer| balancer.name == cluster.names.balancer(true))
    }

    /// A record is ours when it points at a load balancer of ours.
    pub(super) fn owns(&self, record: &Resource<Record>) -> bool {
        let mut hostnames =
            self.balancers.iter().filter_map(|balancer| balancer.details.hostname.as_deref());
        record
            .details
            .target()
            .is_some_and(|target| hostnames.any(|name| name.eq_ignore_ascii_case(target)))
    }
}
