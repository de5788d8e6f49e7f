//! Builds the requests for a machine's ports, their trunks and its floating IP.

use std::collections::BTreeSet;

use machine_api_provider::Error;
use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;
use serde_json::{Map, Value, json};

use super::cluster::unknown_virtual_ips_warning;
use super::desired::{DesiredServer, NamedPort};
use super::lookups::Lookups;
use super::networks::{PortNetwork, port_network, security_group_ids};
use crate::call::Call;
use crate::call::Service::Network;
use crate::errors::misconfigured;
use crate::json::{none_if_empty, text, without_nulls};
use crate::owner::with_launch_marker;

/// The `ports` field of the spec.
pub(crate) const PORTS: Cursor<'_> = Cursor::ROOT.field("ports");

/// Describes a port that the spec asks for, with every name in it resolved.
pub(crate) struct DesiredPort {
    pub(crate) create: Call,
    /// The tags of the port and of its trunk. They are set by a separate call.
    pub(crate) tags: BTreeSet<String>,
    pub(crate) has_trunk: bool,
}

impl DesiredPort {
    /// Returns the attributes in the request that creates the port.
    pub(crate) fn attributes(&self) -> &Value {
        &self.create.body_or_null()["port"]
    }

    /// Returns one attribute of the request that creates the port, or null.
    pub(crate) fn attribute(&self, key: &str) -> &Value {
        &self.attributes()[key]
    }

    /// Returns the port's description, which ends with the owner's mark and the spec's digest.
    pub(crate) fn description(&self) -> &str {
        text(self.attributes(), "description")
    }

    /// Returns the call that tags one of the `ports` or `trunks`, or `None` if there are no tags.
    pub(crate) fn set_tags(&self, collection: &str, id: &str) -> Option<Call> {
        if self.tags.is_empty() {
            return None;
        }
        Some(Network.update(collection, id, json!({"tags": self.tags})).join("tags"))
    }

    /// Returns the call that records on the port that its server is being requested.
    pub(crate) fn set_launch_marker(&self, port_id: &str) -> Call {
        set_description(port_id, &with_launch_marker(self.description()))
    }

    /// Returns the call that makes the port the parent of a new trunk.
    pub(crate) fn create_trunk(&self, port_id: &str) -> Call {
        let trunk = json!({
            "port_id": port_id,
            "name": self.attribute("name"),
            "description": self.attribute("description"),
        });
        Network.create("trunks", "trunk", trunk)
    }
}

/// Returns the call that lists the ports which have the name of any of these.
pub(crate) fn list_by_name(ports: &[DesiredPort]) -> Call {
    let names = ports.iter().filter_map(|port| port.attribute("name").as_str());
    Network.list("ports", "ports").with_query("name", names)
}

/// Returns the call that replaces a port's description.
pub(crate) fn set_description(port_id: &str, description: &str) -> Call {
    Network.update("ports", port_id, json!({"port": {"description": description}}))
}

/// Returns the call that finds a floating IP by its address.
pub(crate) fn find_floating_ip(address: &str) -> Call {
    Network.list("floatingips", "floatingips").with_query("floating_ip_address", [address])
}

/// Returns the call that attaches a floating IP to a port.
pub(crate) fn attach_floating_ip(floating_ip_id: &str, port_id: &str) -> Call {
    Network.update("floatingips", floating_ip_id, json!({"floatingip": {"port_id": port_id}}))
}

/// Returns the allowed address pairs of a port's spec, in Neutron's form.
pub(crate) fn address_pairs(port: &hub::Port) -> Vec<Value> {
    let mut pairs = Vec::new();
    for pair in port.allowed_address_pairs.iter().flatten() {
        pairs.push(without_nulls(json!({
            "ip_address": pair.ip_address,
            "mac_address": non_empty(&pair.mac_address),
        })));
    }
    pairs
}

/// Returns the request for each port of the spec. Adds a warning for each setting that is left out.
pub(crate) fn resolve(
    desired: &DesiredServer,
    lookups: &mut Lookups,
    warnings: &mut Vec<String>,
) -> Result<Vec<DesiredPort>, Error> {
    let groups_field = Cursor::ROOT.field("securityGroups");
    let machine_group_ids =
        security_group_ids(&desired.spec.security_groups, &groups_field, lookups)?;
    let mut resolver = PortResolver { desired, machine_group_ids, lookups, warnings };
    let mut ports = Vec::new();
    for (index, port) in desired.ports().iter().enumerate() {
        ports.push(resolver.resolve(index, port)?);
    }
    Ok(ports)
}

/// Holds what is needed to resolve each port of one machine.
struct PortResolver<'a> {
    desired: &'a DesiredServer,
    /// The security groups that the spec gives for the whole machine.
    machine_group_ids: Vec<String>,
    lookups: &'a mut Lookups,
    warnings: &'a mut Vec<String>,
}

impl PortResolver<'_> {
    fn resolve(&mut self, index: usize, port: &NamedPort) -> Result<DesiredPort, Error> {
        let NamedPort { name, spec } = port;
        let field = &PORTS.index(index);
        let network = self.network(port, field)?;

        let mut group_ids = Vec::new();
        let mut pairs = Vec::new();
        if spec.enable_port_security.unwrap_or(network.has_port_security) {
            group_ids = self.security_groups(spec, field)?;
            pairs = self.allowed_address_pairs(index, port);
            if self.expects_cluster_facts() && group_ids.is_empty() {
                self.warnings.push(format!(
                    "the cluster's security groups are not known, so the port {name} has only \
                     Neutron's `default`; name its groups, or give the cluster's"
                ));
            }
        } else if has_groups_or_pairs(spec) {
            self.warnings.push(format!(
                "the port {name} gets no groups or address pairs, since it has no port security; \
                 turn that on for the port, or remove them"
            ));
        }

        let mut attributes = json!({
            "name": name,
            "network_id": network.id,
            "description": self.desired.port_description(spec),
            "fixed_ips": none_if_empty(network.fixed_ips),
            "admin_state_up": spec.admin_state_up,
            "mac_address": non_empty(&spec.mac_address),
            "port_security_enabled": spec.enable_port_security,
            "security_groups": none_if_empty(group_ids),
            "allowed_address_pairs": none_if_empty(pairs),
            "binding:vnic_type": non_empty(&spec.vnic_type),
            "binding:host_id": non_empty(&spec.host_id),
            "propagate_uplink_status": spec.propagate_uplink_status,
        });
        self.add_profile(spec, &mut attributes);
        add_value_specs(spec, &mut attributes, field)?;
        let has_trunk = self.has_trunk(spec, field)?;
        let tags = self.tags(port);
        Ok(DesiredPort { create: Network.create("ports", "port", attributes), tags, has_trunk })
    }

    /// Returns whether this is a machine of a Cluster API cluster, to which upstream would give the
    /// OpenStackCluster's network and security groups.
    fn expects_cluster_facts(&self) -> bool {
        !self.desired.is_openshift && !self.desired.owner.cluster.is_empty()
    }

    fn network(&mut self, port: &NamedPort, field: &Cursor<'_>) -> Result<PortNetwork, Error> {
        let network = port_network(&port.spec, &self.desired.cluster, field, self.lookups)?;
        if self.expects_cluster_facts() && network.is_project_default {
            self.warnings.push(format!(
                "the cluster's network is not known, so the port {} is on the project's only \
                 one; name a network, or give the cluster's",
                port.name
            ));
        }
        Ok(network)
    }

    /// Returns the IDs of the security groups of a port that has port security.
    fn security_groups(
        &mut self,
        port: &hub::Port,
        field: &Cursor<'_>,
    ) -> Result<Vec<String>, Error> {
        let groups_field = field.field("securityGroups");
        let mut ids = security_group_ids(&port.security_groups, &groups_field, self.lookups)?;
        if ids.is_empty() {
            ids.clone_from(&self.desired.cluster.security_group_ids);
        } else if !self.desired.adds_groups_to_ports {
            return Ok(ids);
        }
        for id in &self.machine_group_ids {
            if !ids.contains(id) {
                ids.push(id.clone());
            }
        }
        Ok(ids)
    }

    /// Returns the allowed address pairs of a port that has port security.
    fn allowed_address_pairs(&mut self, index: usize, port: &NamedPort) -> Vec<Value> {
        let cluster = &self.desired.cluster;
        let mut pairs = address_pairs(&port.spec);
        if cluster.has_user_managed_load_balancer && !pairs.is_empty() {
            pairs.clear();
            self.warnings.push(format!(
                "the port {} gets no address pairs, since OpenShift leaves them out where the \
                 load balancer is UserManaged; add them in Neutron if it needs them",
                port.name
            ));
        }
        if cluster.lacks_virtual_ips_for(index) {
            self.warnings.push(unknown_virtual_ips_warning(&port.name));
        } else if cluster.virtual_ip_ports.contains(&index) {
            pairs.extend(cluster.virtual_ips.iter().map(|address| json!({"ip_address": address})));
        }
        pairs
    }

    /// Adds the flags of the port's `profile` to its attributes.
    ///
    /// Where Neutron has an attribute for a flag, that is used, because its policy refuses
    /// `binding:profile` even to admins. A flag that is off sends nothing, because even
    /// `trusted: false` is refused to a member.
    fn add_profile(&mut self, port: &hub::Port, attributes: &mut Value) {
        let Some(profile) = &port.profile else { return };
        let mut binding_profile = Map::new();
        if profile.ovs_hw_offload == Some(true) {
            if self.has_extension("port-hardware-offload-type") {
                attributes["hardware_offload_type"] = json!("switchdev");
            } else {
                binding_profile.insert("capabilities".to_owned(), json!(["switchdev"]));
            }
        }
        if profile.trusted_vf == Some(true) {
            if self.has_extension("port-trusted-vif") {
                attributes["trusted"] = json!(true);
            } else {
                binding_profile.insert("trusted".to_owned(), json!(true));
            }
        }
        if !binding_profile.is_empty() {
            attributes["binding:profile"] = binding_profile.into();
        }
    }

    /// Returns whether the port gets a trunk. Fails if it should, and Neutron has no trunks.
    fn has_trunk(&mut self, port: &hub::Port, field: &Cursor<'_>) -> Result<bool, Error> {
        let wants_trunk = port.trunk.or(self.desired.spec.trunk) == Some(true);
        if wants_trunk && !self.has_extension("trunk") {
            let parent = if port.trunk.is_some() { field } else { &Cursor::ROOT };
            let message = "needs Neutron's trunk extension, which this cloud lacks; turn it off";
            return Err(misconfigured(&parent.field("trunk"), message));
        }
        Ok(wants_trunk)
    }

    /// Returns the machine's tags and the port's own, or none if Neutron cannot tag ports.
    fn tags(&mut self, port: &NamedPort) -> BTreeSet<String> {
        let mut tags = BTreeSet::from_iter(self.desired.tags());
        tags.extend(port.spec.tags.iter().flatten().cloned());
        if !tags.is_empty() && !self.has_extension("standard-attr-tag") {
            tags.clear();
            self.warnings.push(format!(
                "the port {} gets no tags, since Neutron lacks the standard-attr-tag extension",
                port.name
            ));
        }
        tags
    }

    /// Returns whether Neutron has an extension. A plan assumes that it does.
    fn has_extension(&mut self, alias: &str) -> bool {
        let call = Network.list("extensions", "extensions");
        let extensions = self.lookups.list_to_find(call, "extension", alias);
        !extensions.named(alias, &["alias"]).found.is_empty()
    }
}

fn has_groups_or_pairs(port: &hub::Port) -> bool {
    port.security_groups.as_ref().is_some_and(|groups| !groups.is_empty())
        || port.allowed_address_pairs.as_ref().is_some_and(|pairs| !pairs.is_empty())
}

/// Adds the port's `valueSpecs` to its attributes. They may not replace one that is already set.
fn add_value_specs(
    port: &hub::Port,
    attributes: &mut Value,
    field: &Cursor<'_>,
) -> Result<(), Error> {
    for (index, value_spec) in port.value_specs.iter().flatten().enumerate() {
        let attribute = &mut attributes[value_spec.key.as_deref().unwrap_or_default()];
        if !attribute.is_null() {
            return Err(misconfigured(
                &field.field("valueSpecs").index(index).field("key"),
                "is an attribute that is already set for this port; use the port's own field",
            ));
        }
        *attribute = json!(value_spec.value);
    }
    Ok(())
}
