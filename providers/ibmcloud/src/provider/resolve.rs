//! Finds what a spec or an install-config names.

use machine_api_provider::Error;
use machine_api_support::text::{non_empty, quote, suggest};
use serde::de::DeserializeOwned;

use crate::call::Call;
use crate::client::Session;
use crate::cluster::{Cluster, Kind};
use crate::machine::{Blueprint, Ids, find_group, find_host, find_image};
use crate::machine_sets::no_subnet_in;
use crate::names::Role;
use crate::resource::{Image, NoDetails, Phase, Resource, Subnet};
use crate::{in_platform, in_spec, operations as op};

/// The one of this name, or else what to tell the user. `place` says where it was sought.
fn pick<T: Clone>(
    all: &[Resource<T>],
    kind: Kind,
    name: &str,
    place: &str,
) -> Result<Resource<T>, String> {
    let named: Vec<_> = all.iter().filter(|resource| resource.name == name).collect();
    match named[..] {
        [one] => Ok(one.clone()),
        [] => Err(format!(
            "there is no {kind} {} in {place}; {}",
            quote(name),
            suggest(name, all.iter().map(|resource| resource.name.as_str())).map_or(
                "create it, or mend the name".to_owned(),
                |near| format!("did you mean {}?", quote(near))
            )
        )),
        _ => {
            let ids: Vec<_> = named.iter().map(|resource| resource.id.as_str()).collect();
            Err(format!(
                "more than one {kind} is named {} in {place}: {}; rename the others",
                quote(name),
                ids.join(", ")
            ))
        }
    }
}

async fn require<T: Clone + DeserializeOwned>(
    session: &Session<'_>,
    call: Call,
    (kind, name, place): (Kind, &str, &str),
    blame: impl FnOnce(String) -> Error,
) -> Result<Resource<T>, Error> {
    pick(&session.list(call).await?, kind, name, place).map_err(blame)
}

pub(super) async fn group(session: &Session<'_>, name: &str) -> Result<Option<Resource>, Error> {
    Ok(session.find(find_group(&session.account().await?, name), name).await?)
}

async fn required_group(
    session: &Session<'_>,
    name: &str,
    blame: impl FnOnce(String) -> Error,
) -> Result<Resource, Error> {
    let call = find_group(&session.account().await?, name);
    require(session, call, (Kind::Group, name, "the API key's account"), blame).await
}

/// Only a group that we make may be missing.
pub(super) async fn cluster_group(
    session: &Session<'_>,
    cluster: Cluster<'_>,
) -> Result<Option<Resource>, Error> {
    match cluster.existing_group() {
        Some(name) => required_group(session, name, |why| in_platform("resourceGroupName", why))
            .await
            .map(Some),
        None => group(session, cluster.group()).await,
    }
}

fn place(session: &Session<'_>, group: &Resource) -> String {
    format!("the resource group {} in {}", quote(&group.name), session.region)
}

/// The VPC, and all of its subnets.
async fn network(
    session: &Session<'_>,
    group: &Resource,
    name: &str,
    blame: impl FnOnce(String) -> Error,
) -> Result<(Resource, Vec<Resource<Subnet>>), Error> {
    let call = op::LIST_VPCS.with("resource_group.id", &*group.id);
    let vpc: Resource =
        require(session, call, (Kind::Vpc, name, &place(session, group)), blame).await?;
    let subnets = session.list(op::LIST_SUBNETS.with("vpc.id", &*vpc.id)).await?;
    Ok((vpc, subnets))
}

/// The user's VPC and the subnets that the config names, which must cover the pools' zones.
pub(super) async fn existing_network(
    session: &Session<'_>,
    cluster: Cluster<'_>,
) -> Result<Option<(Resource, Vec<Resource<Subnet>>)>, Error> {
    let Some(name) = cluster.existing_vpc() else { return Ok(None) };
    let group = required_group(session, cluster.network_group(), |why| {
        in_platform("networkResourceGroupName", why)
    })
    .await?;
    let (vpc, all) = network(session, &group, name, |why| in_platform("vpcName", why)).await?;
    let (mut named, place) = (Vec::new(), format!("the VPC {}", quote(name)));
    for role in Role::ALL {
        let (field, names) = cluster.existing_subnets(role);
        let subnets = names.iter().map(|name| pick(&all, Kind::Subnet, name, &place));
        let subnets =
            subnets.collect::<Result<Vec<_>, _>>().map_err(|why| in_platform(field, why))?;
        let is_bare = |zone: &String| subnets.iter().all(|subnet| subnet.zone.name != *zone);
        if let Some(zone) = cluster.zones(&[role]).into_iter().find(is_bare) {
            return Err(no_subnet_in(&zone, field));
        }
        named.extend(subnets);
    }
    Ok(Some((vpc, named)))
}

/// What a machine names, or else the reason to wait.
pub(super) async fn machine(
    session: &Session<'_>,
    blueprint: &Blueprint<'_>,
) -> Result<Result<Ids, String>, Error> {
    const INTERFACE: &str = "primaryNetworkInterface";
    let at = |field: &'static [&str]| move |why| in_spec(field, why);
    let group = required_group(session, blueprint.group(), at(&["resourceGroup"])).await?;
    let network_group = match blueprint.network_group() {
        Some(name) => required_group(session, name, at(&["networkResourceGroup"])).await?,
        None => group.clone(),
    };
    let (vpc, subnets) = network(session, &network_group, blueprint.vpc(), at(&["vpc"])).await?;
    let (in_vpc, in_group) = (&format!("the VPC {}", quote(&vpc.name)), &place(session, &group));
    let subnet = pick(&subnets, Kind::Subnet, blueprint.subnet(), in_vpc)
        .map_err(at(&[INTERFACE, "subnet"]))?;
    check_zone(&subnet, blueprint, &[INTERFACE, "subnet"])?;

    let mut security_groups = Vec::new();
    if !blueprint.security_groups().is_empty() {
        let all: Vec<Resource> =
            session.list(op::LIST_SECURITY_GROUPS.with("vpc.id", &*vpc.id)).await?;
        for name in blueprint.security_groups() {
            let id = pick(&all, Kind::SecurityGroup, name, in_vpc)
                .map_err(at(&[INTERFACE, "securityGroups"]))?
                .id;
            if !security_groups.contains(&id) {
                security_groups.push(id);
            }
        }
    }
    let name = blueprint.image();
    let image: Resource<Image> = require(
        session,
        find_image(name, &group.id),
        (Kind::Image, name, in_group),
        at(&["image"]),
    )
    .await?;
    let mut host = None;
    if let Some(name) = non_empty(&blueprint.spec.dedicated_host) {
        let call = find_host(name, &group.id);
        let found = require::<NoDetails>(
            session,
            call,
            (Kind::Host, name, in_group),
            at(&["dedicatedHost"]),
        )
        .await?;
        check_zone(&found, blueprint, &["dedicatedHost"])?;
        host = Some(found.id);
    }
    let state = format!("the image {} is {}", quote(name), image.state());
    let is_in_zone = image.details.zones.iter().any(|zone| zone.name == blueprint.zone());
    match image.phase() {
        Phase::Usable => {}
        Phase::Changing if image.state() == "partially_available" && is_in_zone => {}
        Phase::Changing => return Ok(Err(state)),
        Phase::Leaving | Phase::Failed => {
            return Err(in_spec(&["image"], format!("{state}; use another")));
        }
    }
    Ok(Ok(Ids {
        group: group.id,
        vpc: vpc.id,
        subnet: subnet.id,
        image: image.id,
        security_groups,
        host,
    }))
}

fn check_zone<T>(
    resource: &Resource<T>,
    blueprint: &Blueprint<'_>,
    field: &[&str],
) -> Result<(), Error> {
    if resource.zone.name == blueprint.zone() {
        return Ok(());
    }
    let (own, wanted) = (quote(&resource.zone.name), quote(blueprint.zone()));
    Err(in_spec(field, format!("is in the zone {own}, and the machine in {wanted}; change one")))
}
