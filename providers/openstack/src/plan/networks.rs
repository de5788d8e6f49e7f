//! Finds a port's network, subnets and security groups.

use machine_api_provider::Error;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;
use serde_json::{Value, json};

use super::cluster::FromCluster;
use super::lookups::{Answer, Found, Lookups};
use crate::call::Service::Network;
use crate::call::{Call, OWN_PROJECT, without_nulls};
use crate::{misconfigured, text};

/// Where a port goes.
pub(super) struct Attachment {
    pub(super) network_id: String,
    /// Whether ports there have it unless they say otherwise.
    pub(super) has_port_security: bool,
    pub(super) fixed_ips: Vec<Value>,
    /// Whether nothing names the network, and it is the project's only one.
    pub(super) is_guessed: bool,
}

/// A port without a network is on that of its subnets, or else on the cluster's.
pub(super) fn attachment(
    port: &hub::Port,
    cluster: &FromCluster,
    at: &Cursor<'_>,
    lookups: &mut Lookups,
) -> Result<Attachment, Error> {
    let fixed_ips = port.fixed_ips.as_deref().unwrap_or_default();
    let subnets: Vec<_> = fixed_ips
        .iter()
        .map(|ip| ip.subnet.as_ref().map(|subnet| ask_subnets(subnet, lookups)))
        .collect();
    let (network_here, all_ips) = (at.field("network"), at.field("fixedIPs"));
    let names_nothing = port.network.is_none() && subnets.iter().all(Option::is_none);
    let (network, known_id) = match (&port.network, &cluster.network) {
        (Some(named), _) => {
            let found = lookups.ask(matching("networks", "networks", named), "network");
            (found.one(&way(named, &network_here))?, named.id.clone())
        }
        _ if !names_nothing => network_of(&subnets, &all_ips, lookups)?,
        (None, Some(named)) => {
            let found = lookups.ask(matching("networks", "networks", named), "cluster's network");
            (found.one(&network_here)?, named.id.clone())
        }
        (None, None) => (only_network(&network_here, lookups)?, None),
    };
    let network_id = known_id.unwrap_or_else(|| network.text("id"));

    let mut addresses = Vec::new();
    for (index, (ip, found)) in fixed_ips.iter().zip(subnets).enumerate() {
        let subnet_id = found.zip(ip.subnet.as_ref()).map(|(found, subnet)| {
            let is_there = |subnet: &Value| text(subnet, "network_id") == network.text("id");
            let found =
                found.narrow(|wanted| format!("{wanted} on the network {network_id}"), is_there);
            let found = found.one(&way(subnet, &all_ips.index(index).field("subnet")))?;
            Ok(subnet.id.clone().unwrap_or_else(|| found.text("id")))
        });
        let address = ip.ip_address.as_deref().filter(|address| !address.is_empty());
        addresses.push(without_nulls(
            json!({"subnet_id": subnet_id.transpose()?, "ip_address": address}),
        ));
    }
    addresses.retain(|address| *address != json!({}));
    if names_nothing && addresses.is_empty() {
        addresses.extend(cluster.subnet_ids.iter().map(|id| json!({"subnet_id": id})));
    }
    let has_port_security =
        network.resource().is_none_or(|network| network["port_security_enabled"] != false);
    let is_guessed = names_nothing && cluster.network.is_none();
    Ok(Attachment { network_id, has_port_security, fixed_ips: addresses, is_guessed })
}

/// The network of the first subnet that is the only match of its filter, and its ID.
fn network_of(
    subnets: &[Option<Answer>],
    at: &Cursor<'_>,
    lookups: &mut Lookups,
) -> Result<(Found, Option<String>), Error> {
    let networks = lookups.ask(
        Network
            .list("networks", "networks")
            .with("fields", ["id", "name", "port_security_enabled"]),
        "network",
    );
    let mut answers =
        subnets.iter().enumerate().filter_map(|(index, answer)| Some((index, answer.as_ref()?)));
    let (index, answer) = answers
        .clone()
        .find(|(_, answer)| answer.found.len() == 1)
        .or(answers.next())
        .ok_or_else(|| misconfigured(at, "names no subnet; name one"))?;
    let item = at.index(index);
    let id = answer.clone().one(&item.field("subnet"))?.text("network_id");
    Ok((networks.named(&id, &["id"]).one(&item.field("subnet"))?, Some(id)))
}

/// What Nova itself attaches a server to when it is given no network.
fn only_network(at: &Cursor<'_>, lookups: &mut Lookups) -> Result<Found, Error> {
    let all = Network.list("networks", "networks").with("router:external", ["false"]);
    let own = lookups.ask(all.clone().with("project_id", [OWN_PROJECT]), "project's own network");
    let shared = lookups.ask(all.with("shared", ["true"]), "shared network");
    let found = if own.found.is_empty() { shared.found } else { own.found };
    match found.as_slice() {
        [only] => Ok(only.clone()),
        all => Err(misconfigured(
            at,
            format!(
                "is unset, and the project has {} networks and not one; name the port's",
                all.len()
            ),
        )),
    }
}

/// Every match of each entry, each group once.
pub(super) fn security_groups(
    groups: &Option<Vec<hub::IdOrFilter<hub::NeutronFilter>>>,
    at: &Cursor<'_>,
    lookups: &mut Lookups,
) -> Result<Vec<String>, Error> {
    let mut ids = Vec::new();
    for (index, group) in groups.iter().flatten().enumerate() {
        let mut call =
            matching("security-groups", "security_groups", group).with("fields", ["id", "name"]);
        // Every project has a group named `default`, and an admin sees them all.
        if group.id.is_none() && call.query.iter().all(|(name, _)| *name != "project_id") {
            call = call.with("project_id", [OWN_PROJECT]);
        }
        for found in
            lookups.ask(call, "security group").at_least_one(&way(group, &at.index(index)))?
        {
            let id = group.id.clone().unwrap_or_else(|| found.text("id"));
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
    }
    Ok(ids)
}

fn way<'a, F>(reference: &hub::IdOrFilter<F>, at: &'a Cursor<'a>) -> Cursor<'a> {
    at.field(if reference.id.is_some() { "id" } else { "filter" })
}

fn matching(
    path: &str,
    key: &'static str,
    reference: &hub::IdOrFilter<hub::NeutronFilter>,
) -> Call {
    let filter = reference.filter.clone().unwrap_or_default();
    let call = Network.list(path, key).with("id", &reference.id).with("name", filter.name);
    let call = call.with("description", filter.description).with("project_id", filter.project_id);
    with_tags(call, [filter.tags, filter.tags_any, filter.not_tags, filter.not_tags_any])
}

fn ask_subnets(subnet: &hub::IdOrFilter<hub::SubnetFilter>, lookups: &mut Lookups) -> Answer {
    let filter = subnet.filter.clone().unwrap_or_default();
    let call = Network
        .list("subnets", "subnets")
        .with("id", &subnet.id)
        .with("name", filter.name)
        .with("description", filter.description)
        .with("project_id", filter.project_id)
        .with("ip_version", filter.ip_version.filter(|version| *version != 0))
        .with("gateway_ip", filter.gateway_ip)
        .with("cidr", filter.cidr)
        .with("ipv6_address_mode", filter.ipv6_address_mode)
        .with("ipv6_ra_mode", filter.ipv6_ra_mode);
    lookups.ask(
        with_tags(call, [filter.tags, filter.tags_any, filter.not_tags, filter.not_tags_any]),
        "subnet",
    )
}

fn with_tags(call: Call, lists: [Option<Vec<String>>; 4]) -> Call {
    let named = ["tags", "tags-any", "not-tags", "not-tags-any"].into_iter().zip(lists);
    named.fold(call, |call, (name, tags)| call.with(name, tags.map(|tags| tags.join(","))))
}
