//! The requests for ports, their trunks and a floating IP.

use std::collections::BTreeSet;

use machine_api_provider::Error;
use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;
use serde_json::{Map, Value, json};

use super::cluster::unknown_addresses;
use super::lookups::Lookups;
use super::networks::{attachment, security_groups};
use super::server::Blueprint;
use crate::call::Service::Network;
use crate::call::{Call, without_nulls};
use crate::misconfigured;
use crate::owner::with_launching;

pub(crate) const PORTS: Cursor<'_> = Cursor::ROOT.field("ports");

pub(crate) struct Port {
    pub(crate) create: Call,
    pub(crate) tags: BTreeSet<String>,
    pub(crate) has_trunk: bool,
}

impl Port {
    /// A field of the request.
    pub(crate) fn field(&self, key: &str) -> &Value {
        self.create.body.as_ref().map_or(&Value::Null, |body| &body["port"][key])
    }

    /// For the port, or for its trunk.
    pub(crate) fn tag(&self, collection: &str, id: &str) -> Option<Call> {
        (!self.tags.is_empty())
            .then(|| Network.update(collection, id, json!({"tags": self.tags})).on("tags"))
    }

    /// Notes on the port that its server is being asked for.
    pub(crate) fn claim(&self, id: &str) -> Call {
        describe(id, &with_launching(self.field("description").as_str().unwrap_or_default()))
    }

    pub(crate) fn create_trunk(&self, port_id: &str) -> Call {
        let trunk = json!({"port_id": port_id, "name": self.field("name"), "description": self.field("description")});
        Network.create("trunks", "trunk", trunk)
    }
}

pub(crate) fn by_name(ports: &[Port]) -> Call {
    Network
        .list("ports", "ports")
        .with("name", ports.iter().filter_map(|port| port.field("name").as_str()))
}

pub(crate) fn describe(id: &str, description: &str) -> Call {
    Network.update("ports", id, json!({"port": {"description": description}}))
}

pub(crate) fn floating_ip(address: &str) -> Call {
    Network.list("floatingips", "floatingips").with("floating_ip_address", [address])
}

pub(crate) fn attach_floating_ip(id: &str, port_id: &str) -> Call {
    Network.update("floatingips", id, json!({"floatingip": {"port_id": port_id}}))
}

pub(crate) fn address_pairs(port: &hub::Port) -> Vec<Value> {
    let pair = |pair: &hub::AddressPair| {
        without_nulls(
            json!({"ip_address": pair.ip_address, "mac_address": non_empty(&pair.mac_address)}),
        )
    };
    port.allowed_address_pairs.iter().flatten().map(pair).collect()
}

pub(crate) fn resolve(
    blueprint: &Blueprint,
    lookups: &mut Lookups,
    warnings: &mut Vec<String>,
) -> Result<Vec<Port>, Error> {
    let spec = &blueprint.spec;
    let machine_groups =
        security_groups(&spec.security_groups, &Cursor::ROOT.field("securityGroups"), lookups)?;
    let is_in_cluster_api = !blueprint.is_openshift && !blueprint.owner.cluster.is_empty();
    let mut ports = Vec::new();
    for (index, (name, port)) in blueprint.ports().into_iter().enumerate() {
        let at = &PORTS.index(index);
        let place = attachment(&port, &blueprint.cluster, at, lookups)?;
        if is_in_cluster_api && place.is_guessed {
            warnings.push(format!(
                "the cluster's network is not known, so the port {name} is on the project's only \
                 one; name a network, or give the cluster's"
            ));
        }
        let (mut groups, mut pairs) = (Vec::new(), Vec::new());
        if port.enable_port_security.unwrap_or(place.has_port_security) {
            groups = groups_of(blueprint, &port, &machine_groups, at, lookups)?;
            pairs = pairs_of(blueprint, index, &name, &port, warnings);
            if is_in_cluster_api && groups.is_empty() {
                warnings.push(format!(
                    "the cluster's security groups are not known, so the port {name} has only \
                     Neutron's `default`; name its groups, or give the cluster's"
                ));
            }
        } else if port.security_groups.iter().flatten().next().is_some()
            || !address_pairs(&port).is_empty()
        {
            warnings.push(format!(
                "the port {name} gets no groups or address pairs, since it has no port security; \
                 turn that on for the port, or remove them"
            ));
        }
        let mut fields = json!({
            "name": name,
            "network_id": place.network_id,
            "description": blueprint.port_description(&port),
            "fixed_ips": Some(place.fixed_ips).filter(|all| !all.is_empty()),
            "admin_state_up": port.admin_state_up,
            "mac_address": non_empty(&port.mac_address),
            "port_security_enabled": port.enable_port_security,
            "security_groups": Some(groups).filter(|all| !all.is_empty()),
            "allowed_address_pairs": Some(pairs).filter(|all| !all.is_empty()),
            "binding:vnic_type": non_empty(&port.vnic_type),
            "binding:host_id": non_empty(&port.host_id),
            "propagate_uplink_status": port.propagate_uplink_status,
        });
        add_profile(&port, &mut fields, lookups);
        add_value_specs(&port, &mut fields, at)?;
        let has_trunk = port.trunk.or(spec.trunk) == Some(true);
        if has_trunk && !has_extension("trunk", lookups) {
            let field =
                if port.trunk.is_some() { at.field("trunk") } else { Cursor::ROOT.field("trunk") };
            return Err(misconfigured(
                &field,
                "needs Neutron's trunk extension, which this cloud lacks; turn it off",
            ));
        }
        let mut tags: BTreeSet<_> =
            blueprint.tags().into_iter().chain(port.tags.into_iter().flatten()).collect();
        if !tags.is_empty() && !has_extension("standard-attr-tag", lookups) {
            tags.clear();
            warnings.push(format!(
                "the port {name} gets no tags, since Neutron lacks the standard-attr-tag extension"
            ));
        }
        ports.push(Port { create: Network.create("ports", "port", fields), tags, has_trunk });
    }
    Ok(ports)
}

/// Returns the security groups of a port that has port security.
fn groups_of(
    blueprint: &Blueprint,
    port: &hub::Port,
    machine_groups: &[String],
    at: &Cursor<'_>,
    lookups: &mut Lookups,
) -> Result<Vec<String>, Error> {
    let mut groups = security_groups(&port.security_groups, &at.field("securityGroups"), lookups)?;
    if groups.is_empty() {
        groups.clone_from(&blueprint.cluster.security_group_ids);
    } else if !blueprint.adds_groups_to_ports {
        return Ok(groups);
    }
    for id in machine_groups {
        if !groups.contains(id) {
            groups.push(id.clone());
        }
    }
    Ok(groups)
}

/// Returns the address pairs of a port that has port security.
fn pairs_of(
    blueprint: &Blueprint,
    position: usize,
    name: &str,
    port: &hub::Port,
    warnings: &mut Vec<String>,
) -> Vec<Value> {
    let cluster = &blueprint.cluster;
    let mut pairs = address_pairs(port);
    if cluster.has_user_managed_load_balancer && !pairs.is_empty() {
        pairs.clear();
        warnings.push(format!(
            "the port {name} gets no address pairs, since OpenShift leaves them out where the \
             load balancer is UserManaged; add them in Neutron if it needs them"
        ));
    }
    if cluster.lacks_addresses_for(position) {
        warnings.push(unknown_addresses(name));
    } else if cluster.ports_with_addresses.contains(&position) {
        pairs.extend(cluster.addresses.iter().map(|address| json!({"ip_address": address})));
    }
    pairs
}

/// An attribute where Neutron has one, since its policy refuses `binding:profile` even to admins.
/// A flag that is off sends nothing: even `trusted: false` is refused to a member.
fn add_profile(port: &hub::Port, fields: &mut Value, lookups: &mut Lookups) {
    let flags = port.profile.clone().unwrap_or_default();
    let forms = [
        (
            flags.ovs_hw_offload,
            "port-hardware-offload-type",
            ("hardware_offload_type", json!("switchdev")),
            ("capabilities", json!(["switchdev"])),
        ),
        (flags.trusted_vf, "port-trusted-vif", ("trusted", json!(true)), ("trusted", json!(true))),
    ];
    let mut profile = Map::new();
    for (_, extension, attribute, entry) in
        forms.into_iter().filter(|(flag, ..)| *flag == Some(true))
    {
        if has_extension(extension, lookups) {
            fields[attribute.0] = attribute.1;
        } else {
            profile.insert(entry.0.to_owned(), entry.1);
        }
    }
    if !profile.is_empty() {
        fields["binding:profile"] = profile.into();
    }
}

fn add_value_specs(port: &hub::Port, fields: &mut Value, at: &Cursor<'_>) -> Result<(), Error> {
    for (index, spec) in port.value_specs.iter().flatten().enumerate() {
        let slot = &mut fields[spec.key.as_deref().unwrap_or_default()];
        if !slot.is_null() {
            let message =
                "is an attribute that is already set for this port; use the port's own field";
            return Err(misconfigured(&at.field("valueSpecs").index(index).field("key"), message));
        }
        *slot = json!(spec.value);
    }
    Ok(())
}

/// A plan takes it that Neutron has it.
fn has_extension(alias: &str, lookups: &mut Lookups) -> bool {
    let all = lookups.ask_for(Network.list("extensions", "extensions"), "extension", Some(alias));
    !all.named(alias, &["alias"]).found.is_empty()
}
