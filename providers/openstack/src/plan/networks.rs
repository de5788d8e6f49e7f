//! Finds a port's network, subnets and security groups.

use machine_api_provider::Error;
use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;
use serde_json::{Value, json};

use super::cluster::ClusterSettings;
use super::lookups::{Found, Lookups, Matches};
use crate::call::Service::Network;
use crate::call::{Call, OWN_PROJECT};
use crate::errors::misconfigured;
use crate::json::{text, without_nulls};

/// Describes the network that a port is on, and the addresses that it asks for there.
pub(super) struct PortNetwork {
    pub(super) id: String,
    /// Whether the network's ports have port security by default.
    pub(super) has_port_security: bool,
    /// The port's `fixed_ips`, in Neutron's form.
    pub(super) fixed_ips: Vec<Value>,
    /// Whether the network was chosen only because the project has no other.
    pub(super) is_project_default: bool,
}

/// Holds a network that was looked up.
struct FoundNetwork {
    /// The ID. A plan shows the real one if the spec has it.
    id: String,
    found: Found,
}

/// Holds the subnets that match one entry of a port's `fixedIPs`.
struct SubnetMatches<'a> {
    /// The index of the entry in `fixedIPs`.
    index: usize,
    reference: &'a hub::IdOrFilter<hub::SubnetFilter>,
    matches: Matches,
}

/// Finds a port's network. That is the first there is of: the network that the port names, that of
/// its subnets, the cluster's, and the project's only one.
pub(super) fn port_network(
    port: &hub::Port,
    cluster: &ClusterSettings,
    port_field: &Cursor<'_>,
    lookups: &mut Lookups,
) -> Result<PortNetwork, Error> {
    let network_field = port_field.field("network");
    let fixed_ips_field = port_field.field("fixedIPs");
    let mut subnets = Vec::new();
    for (index, fixed_ip) in port.fixed_ips.iter().flatten().enumerate() {
        if let Some(reference) = &fixed_ip.subnet {
            let matches = lookups.find(list_subnets(reference), "subnet");
            subnets.push(SubnetMatches { index, reference, matches });
        }
    }

    let network = if let Some(reference) = &port.network {
        find_network(reference, "network", &id_or_filter(reference, &network_field), lookups)?
    } else if let Some(subnet) = subnet_that_picks_network(&subnets) {
        network_of_subnet(subnet, &fixed_ips_field, lookups)?
    } else if let Some(reference) = &cluster.network {
        find_network(reference, "cluster's network", &network_field, lookups)?
    } else {
        only_network_of_project(&network_field, lookups)?
    };

    let mut fixed_ips = resolve_fixed_ips(port, &subnets, &network, &fixed_ips_field)?;
    let names_no_network = port.network.is_none() && subnets.is_empty();
    if names_no_network && fixed_ips.is_empty() {
        fixed_ips.extend(cluster.subnet_ids.iter().map(|id| json!({"subnet_id": id})));
    }
    let resource = network.found.resource();
    Ok(PortNetwork {
        has_port_security: resource.is_none_or(|it| it["port_security_enabled"] != false),
        id: network.id,
        fixed_ips,
        is_project_default: names_no_network && cluster.network.is_none(),
    })
}

fn find_network(
    reference: &hub::IdOrFilter<hub::NeutronFilter>,
    kind: &'static str,
    field: &Cursor<'_>,
    lookups: &mut Lookups,
) -> Result<FoundNetwork, Error> {
    let call = list_matching("networks", "networks", reference);
    let found = lookups.find(call, kind).exactly_one(field)?;
    let id = reference.id.clone().unwrap_or_else(|| found.text("id"));
    Ok(FoundNetwork { id, found })
}

/// Returns the first subnet that is the only match of its filter. If there is no such subnet, it
/// returns the very first, so that the error is reported on that one.
fn subnet_that_picks_network<'a>(
    subnets: &'a [SubnetMatches<'a>],
) -> Option<&'a SubnetMatches<'a>> {
    let unambiguous = subnets.iter().find(|subnet| subnet.matches.found.len() == 1);
    unambiguous.or(subnets.first())
}

fn network_of_subnet(
    subnet: &SubnetMatches<'_>,
    fixed_ips_field: &Cursor<'_>,
    lookups: &mut Lookups,
) -> Result<FoundNetwork, Error> {
    // No query may depend on the result of another, so this one lists every network.
    let fields = ["id", "name", "port_security_enabled"];
    let call = Network.list("networks", "networks").with_query("fields", fields);
    let networks = lookups.find(call, "network");

    let entry_field = fixed_ips_field.index(subnet.index);
    let subnet_field = entry_field.field("subnet");
    let id = subnet.matches.clone().exactly_one(&subnet_field)?.text("network_id");
    let found = networks.named(&id, &["id"]).exactly_one(&subnet_field)?;
    Ok(FoundNetwork { id, found })
}

/// Finds the network that Nova itself would use for a server that is given none.
fn only_network_of_project(
    field: &Cursor<'_>,
    lookups: &mut Lookups,
) -> Result<FoundNetwork, Error> {
    let internal = Network.list("networks", "networks").with_query("router:external", ["false"]);
    let list_own = internal.clone().with_query("project_id", [OWN_PROJECT]);
    let list_shared = internal.with_query("shared", ["true"]);
    let own = lookups.find(list_own, "project's own network").found;
    let shared = lookups.find(list_shared, "shared network").found;

    let networks = if own.is_empty() { shared } else { own };
    let [only] = networks.as_slice() else {
        let message = format!(
            "is unset, and the project has {} networks and not one; name the port's",
            networks.len()
        );
        return Err(misconfigured(field, message));
    };
    Ok(FoundNetwork { id: only.text("id"), found: only.clone() })
}

/// Returns a port's `fixedIPs` in Neutron's form, without the entries that ask for nothing.
fn resolve_fixed_ips(
    port: &hub::Port,
    subnets: &[SubnetMatches<'_>],
    network: &FoundNetwork,
    fixed_ips_field: &Cursor<'_>,
) -> Result<Vec<Value>, Error> {
    let mut fixed_ips = Vec::new();
    for (index, fixed_ip) in port.fixed_ips.iter().flatten().enumerate() {
        let subnet_id = match subnets.iter().find(|subnet| subnet.index == index) {
            Some(subnet) => Some(subnet_id_on_network(subnet, network, fixed_ips_field)?),
            None => None,
        };
        let ip_address = non_empty(&fixed_ip.ip_address);
        if subnet_id.is_some() || ip_address.is_some() {
            let entry = json!({"subnet_id": subnet_id, "ip_address": ip_address});
            fixed_ips.push(without_nulls(entry));
        }
    }
    Ok(fixed_ips)
}

/// Returns the ID of the one matching subnet that is on the port's network.
fn subnet_id_on_network(
    subnet: &SubnetMatches<'_>,
    network: &FoundNetwork,
    fixed_ips_field: &Cursor<'_>,
) -> Result<String, Error> {
    let description = format!("on the network {}", network.id);
    let is_on_network = |subnet: &Value| text(subnet, "network_id") == network.found.text("id");
    let matches = subnet.matches.clone().filter(&description, is_on_network);

    let entry_field = fixed_ips_field.index(subnet.index);
    let subnet_field = entry_field.field("subnet");
    let found = matches.exactly_one(&id_or_filter(subnet.reference, &subnet_field))?;
    Ok(subnet.reference.id.clone().unwrap_or_else(|| found.text("id")))
}

/// Returns the ID of every security group that matches one of the references, without repeats.
pub(super) fn security_group_ids(
    references: &Option<Vec<hub::IdOrFilter<hub::NeutronFilter>>>,
    field: &Cursor<'_>,
    lookups: &mut Lookups,
) -> Result<Vec<String>, Error> {
    let mut ids = Vec::new();
    for (index, reference) in references.iter().flatten().enumerate() {
        let mut call = list_matching("security-groups", "security_groups", reference)
            .with_query("fields", ["id", "name"]);
        // Every project has a group named `default`, and an admin sees them all.
        let names_project = call.query.iter().any(|(name, _)| *name == "project_id");
        if reference.id.is_none() && !names_project {
            call = call.with_query("project_id", [OWN_PROJECT]);
        }

        let matches = lookups.find(call, "security group");
        for found in matches.at_least_one(&id_or_filter(reference, &field.index(index)))? {
            let id = reference.id.clone().unwrap_or_else(|| found.text("id"));
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
    }
    Ok(ids)
}

/// Returns the `id` or the `filter` under `field`, whichever the reference uses.
fn id_or_filter<'a, F>(reference: &hub::IdOrFilter<F>, field: &'a Cursor<'a>) -> Cursor<'a> {
    field.field(if reference.id.is_some() { "id" } else { "filter" })
}

/// Returns the call that lists the networks or the security groups which match a reference.
fn list_matching(
    path: &str,
    key: &'static str,
    reference: &hub::IdOrFilter<hub::NeutronFilter>,
) -> Call {
    let filter = reference.filter.clone().unwrap_or_default();
    Network
        .list(path, key)
        .with_query("id", &reference.id)
        .with_query("name", filter.name)
        .with_query("description", filter.description)
        .with_query("project_id", filter.project_id)
        .with_query("tags", comma_separated(filter.tags))
        .with_query("tags-any", comma_separated(filter.tags_any))
        .with_query("not-tags", comma_separated(filter.not_tags))
        .with_query("not-tags-any", comma_separated(filter.not_tags_any))
}

/// Returns the call that lists the subnets which match a reference.
fn list_subnets(reference: &hub::IdOrFilter<hub::SubnetFilter>) -> Call {
    let filter = reference.filter.clone().unwrap_or_default();
    Network
        .list("subnets", "subnets")
        .with_query("id", &reference.id)
        .with_query("name", filter.name)
        .with_query("description", filter.description)
        .with_query("project_id", filter.project_id)
        .with_query("ip_version", filter.ip_version.filter(|version| *version != 0))
        .with_query("gateway_ip", filter.gateway_ip)
        .with_query("cidr", filter.cidr)
        .with_query("ipv6_address_mode", filter.ipv6_address_mode)
        .with_query("ipv6_ra_mode", filter.ipv6_ra_mode)
        .with_query("tags", comma_separated(filter.tags))
        .with_query("tags-any", comma_separated(filter.tags_any))
        .with_query("not-tags", comma_separated(filter.not_tags))
        .with_query("not-tags-any", comma_separated(filter.not_tags_any))
}

fn comma_separated(tags: Option<Vec<String>>) -> Option<String> {
    tags.map(|tags| tags.join(","))
}
