//! Looks up the resources that a provider spec or an install-config names.
//!
//! When one is missing, the error points at the field that names it.

use machine_api_provider::Error;
use machine_api_support::text::{non_empty, quote, suggest};

use super::progress::Readiness;
use crate::client::Session;
use crate::cluster::config::{Cluster, subnets_field};
use crate::cluster::kind::Kind;
use crate::errors::{no_subnet_in_zone, platform_error, spec_error};
use crate::machine::{
    MachineConfig, ResourceIds, find_dedicated_host, find_image, find_resource_group,
};
use crate::names::Role;
use crate::operations as op;
use crate::resource::{Image, Phase, Resource, Subnet};

/// Names the field that a failed lookup is reported on.
#[derive(Clone, Copy)]
enum Field {
    /// A path within a Machine's provider spec.
    Spec(&'static [&'static str]),
    /// A field of an install-config's `platform.ibmcloud`.
    Platform(&'static str),
}

impl Field {
    fn error(self, message: String) -> Error {
        match self {
            Self::Spec(path) => spec_error(path, message),
            Self::Platform(name) => platform_error(name, message),
        }
    }
}

/// Holds a VPC and some of its subnets.
pub(super) struct Network {
    pub(super) vpc: Resource,
    pub(super) subnets: Vec<Resource<Subnet>>,
}

/// Returns the one of `candidates` with this name. `searched` tells the user where they are from.
fn only_one_named<T: Clone>(
    candidates: &[Resource<T>],
    kind: Kind,
    name: &str,
    searched: &str,
    field: Field,
) -> Result<Resource<T>, Error> {
    let matching: Vec<_> = candidates.iter().filter(|resource| resource.name == name).collect();
    let message = match matching[..] {
        [resource] => return Ok(resource.clone()),
        [] => {
            let names = candidates.iter().map(|resource| resource.name.as_str());
            let advice = match suggest(name, names) {
                Some(similar) => format!("did you mean {}?", quote(similar)),
                None => "create it, or mend the name".to_owned(),
            };
            format!("there is no {kind} {} in {searched}; {advice}", quote(name))
        }
        _ => {
            let ids: Vec<_> = matching.iter().map(|resource| resource.id.as_str()).collect();
            format!(
                "more than one {kind} is named {} in {searched}: {}; rename the others",
                quote(name),
                ids.join(", ")
            )
        }
    };
    Err(field.error(message))
}

/// Returns the resource group with this name, if there is one.
pub(super) async fn find_group(
    session: &Session<'_>,
    name: &str,
) -> Result<Option<Resource>, Error> {
    let call = find_resource_group(&session.account_id().await?, name);
    session.find(call, name).await
}

/// Returns the resource group that `field` names, which must exist.
async fn require_group(session: &Session<'_>, name: &str, field: Field) -> Result<Resource, Error> {
    let call = find_resource_group(&session.account_id().await?, name);
    let groups = session.list(call).await?;
    only_one_named(&groups, Kind::ResourceGroup, name, "the API key's account", field)
}

/// Returns the cluster's resource group. The user's must exist, but ours may not exist yet.
pub(super) async fn cluster_group(
    session: &Session<'_>,
    cluster: Cluster<'_>,
) -> Result<Option<Resource>, Error> {
    let Some(name) = cluster.existing_resource_group() else {
        return find_group(session, cluster.resource_group()).await;
    };
    let group = require_group(session, name, Field::Platform("resourceGroupName")).await?;
    Ok(Some(group))
}

/// Returns the words for where a search within a resource group has looked.
fn describe_group(session: &Session<'_>, group: &Resource) -> String {
    format!("{} in {}", Kind::ResourceGroup.describe(&group.name), session.region)
}

/// Returns the VPC that `field` names, with all of its subnets.
async fn require_network(
    session: &Session<'_>,
    group: &Resource,
    vpc_name: &str,
    field: Field,
) -> Result<Network, Error> {
    let vpcs = session.list(op::LIST_VPCS.with("resource_group.id", group.id.as_str())).await?;
    let vpc = only_one_named(&vpcs, Kind::Vpc, vpc_name, &describe_group(session, group), field)?;
    let subnets = session.list(op::LIST_SUBNETS.with("vpc.id", vpc.id.as_str())).await?;
    Ok(Network { vpc, subnets })
}

/// Returns the user's VPC and the subnets that the config names, or `None` if it names no VPC.
///
/// It fails unless those subnets cover the zones of the machine pools.
pub(super) async fn existing_network(
    session: &Session<'_>,
    cluster: Cluster<'_>,
) -> Result<Option<Network>, Error> {
    let Some(vpc_name) = cluster.existing_vpc() else { return Ok(None) };
    let group_field = Field::Platform("networkResourceGroupName");
    let group = require_group(session, cluster.network_resource_group(), group_field).await?;
    let network = require_network(session, &group, vpc_name, Field::Platform("vpcName")).await?;

    let searched = Kind::Vpc.describe(vpc_name);
    let mut subnets = Vec::new();
    for role in Role::ALL {
        let field = Field::Platform(subnets_field(role));
        let mut of_role = Vec::new();
        for name in cluster.existing_subnets(role) {
            of_role.push(only_one_named(&network.subnets, Kind::Subnet, name, &searched, field)?);
        }
        for zone in cluster.zones(&[role]) {
            if !of_role.iter().any(|subnet| subnet.zone.name == zone) {
                return Err(no_subnet_in_zone(subnets_field(role), &zone));
            }
        }
        subnets.extend(of_role);
    }
    Ok(Some(Network { vpc: network.vpc, subnets }))
}

/// Returns the IDs of all that a provider spec names. It is pending while the image is not ready.
pub(super) async fn machine_resources(
    session: &Session<'_>,
    config: &MachineConfig<'_>,
) -> Result<Readiness<ResourceIds>, Error> {
    let group_field = Field::Spec(&["resourceGroup"]);
    let group = require_group(session, config.resource_group(), group_field).await?;
    let network_group = match config.network_resource_group() {
        Some(name) => require_group(session, name, Field::Spec(&["networkResourceGroup"])).await?,
        None => group.clone(),
    };
    let vpc_field = Field::Spec(&["vpc"]);
    let network = require_network(session, &network_group, config.vpc(), vpc_field).await?;
    let subnet = subnet_id(config, &network)?;
    let security_groups = security_group_ids(session, config, &network.vpc).await?;
    let image = require_image(session, config, &group).await?;
    let dedicated_host = dedicated_host_id(session, config, &group).await?;

    if let Readiness::Pending(reason) = image_readiness(&image, config.zone())? {
        return Ok(Readiness::Pending(reason));
    }
    Ok(Readiness::Ready(ResourceIds {
        resource_group: group.id,
        vpc: network.vpc.id,
        subnet,
        image: image.id,
        security_groups,
        dedicated_host,
    }))
}

fn subnet_id(config: &MachineConfig<'_>, network: &Network) -> Result<String, Error> {
    let field = Field::Spec(&["primaryNetworkInterface", "subnet"]);
    let searched = Kind::Vpc.describe(&network.vpc.name);
    let subnet = only_one_named(&network.subnets, Kind::Subnet, config.subnet(), &searched, field)?;
    check_zone(&subnet, config, field)?;
    Ok(subnet.id)
}

/// Returns the ID of each security group of the spec, once.
async fn security_group_ids(
    session: &Session<'_>,
    config: &MachineConfig<'_>,
    vpc: &Resource,
) -> Result<Vec<String>, Error> {
    let mut ids = Vec::new();
    if config.security_groups().is_empty() {
        return Ok(ids);
    }
    let call = op::LIST_SECURITY_GROUPS.with("vpc.id", vpc.id.as_str());
    let groups: Vec<Resource> = session.list(call).await?;
    let field = Field::Spec(&["primaryNetworkInterface", "securityGroups"]);
    let searched = Kind::Vpc.describe(&vpc.name);
    for name in config.security_groups() {
        let group = only_one_named(&groups, Kind::SecurityGroup, name, &searched, field)?;
        if !ids.contains(&group.id) {
            ids.push(group.id);
        }
    }
    Ok(ids)
}

async fn require_image(
    session: &Session<'_>,
    config: &MachineConfig<'_>,
    group: &Resource,
) -> Result<Resource<Image>, Error> {
    let images = session.list(find_image(config.image(), &group.id)).await?;
    let searched = describe_group(session, group);
    only_one_named(&images, Kind::Image, config.image(), &searched, Field::Spec(&["image"]))
}

/// Returns whether an instance in `zone` can boot from the image yet. It fails if none ever will.
fn image_readiness(image: &Resource<Image>, zone: &str) -> Result<Readiness<()>, Error> {
    let status = format!("{} is {}", Kind::Image.describe(&image.name), image.state());
    let is_in_zone = image.details.zones.iter().any(|available| available.name == zone);
    match image.phase() {
        Phase::Usable => Ok(Readiness::Ready(())),
        Phase::Changing if image.state() == "partially_available" && is_in_zone => {
            Ok(Readiness::Ready(()))
        }
        Phase::Changing => Ok(Readiness::Pending(status)),
        Phase::Deleting | Phase::Failed => {
            Err(spec_error(&["image"], format!("{status}; use another")))
        }
    }
}

async fn dedicated_host_id(
    session: &Session<'_>,
    config: &MachineConfig<'_>,
    group: &Resource,
) -> Result<Option<String>, Error> {
    let Some(name) = non_empty(&config.spec.dedicated_host) else { return Ok(None) };
    let hosts: Vec<Resource> = session.list(find_dedicated_host(name, &group.id)).await?;
    let field = Field::Spec(&["dedicatedHost"]);
    let searched = describe_group(session, group);
    let host = only_one_named(&hosts, Kind::DedicatedHost, name, &searched, field)?;
    check_zone(&host, config, field)?;
    Ok(Some(host.id))
}

/// Fails unless the resource that `field` names is in the Machine's zone.
fn check_zone<T>(
    resource: &Resource<T>,
    config: &MachineConfig<'_>,
    field: Field,
) -> Result<(), Error> {
    if resource.zone.name == config.zone() {
        return Ok(());
    }
    Err(field.error(format!(
        "is in the zone {}, and the machine in {}; change one",
        quote(&resource.zone.name),
        quote(config.zone())
    )))
}
