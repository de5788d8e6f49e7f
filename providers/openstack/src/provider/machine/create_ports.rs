//! Creates or adopts the ports of a server that does not exist yet.

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::quote;
use machine_api_types::{FieldPath, PathStep};
use serde_json::Value;

use super::ports::{self, FLOATING_IP};
use super::servers;
use crate::errors::misconfigured;
use crate::json::{items, text};
use crate::owner::{Owner, mark_and_digest};
use crate::plan;
use crate::plan::desired::DesiredServer;
use crate::plan::lookups::Found;
use crate::plan::ports::{DesiredPort, PORTS};
use crate::plan::resolve::Resolved;
use crate::provider::client::Session;

/// Describes an attribute of a port that Neutron's policy may forbid.
struct RestrictedAttribute {
    name: &'static str,
    /// The path of the field that sets the attribute, within a port of the spec.
    field: &'static [&'static str],
}

/// The attributes that Neutron's policy restricts, with the most restricted first.
const RESTRICTED_ATTRIBUTES: [RestrictedAttribute; 9] = [
    RestrictedAttribute { name: "binding:profile", field: &["profile"] },
    RestrictedAttribute { name: "trusted", field: &["profile", "trustedVF"] },
    RestrictedAttribute { name: "binding:host_id", field: &["hostID"] },
    RestrictedAttribute { name: "hardware_offload_type", field: &["profile", "ovsHWOffload"] },
    RestrictedAttribute { name: "mac_address", field: &["macAddress"] },
    RestrictedAttribute { name: "allowed_address_pairs", field: &["allowedAddressPairs"] },
    RestrictedAttribute { name: "port_security_enabled", field: &["enablePortSecurity"] },
    RestrictedAttribute { name: "fixed_ips", field: &["fixedIPs"] },
    RestrictedAttribute { name: "binding:vnic_type", field: &["vnicType"] },
];

/// Returns the machine's ports that have a name from the spec.
///
/// The oldest comes first, so that every caller picks the same one of a port that exists twice.
pub(super) async fn find_existing(
    session: &Session,
    desired: &DesiredServer,
    resolved: &Resolved,
) -> Result<Vec<Value>, Error> {
    let owner = &desired.owner;
    let mut existing = session.find(&plan::ports::list_by_name(&resolved.ports)).await?;
    existing.retain(|port| {
        owner.owns_port(port) || (owner.is_upstream_port(port) && ports::is_unattached(port))
    });
    existing.sort_by_cached_key(|port| {
        (text(port, "created_at").to_owned(), text(port, "id").to_owned())
    });
    Ok(existing)
}

/// Creates or adopts each port of the spec, and gives the first one the floating IP. Returns the
/// IDs of the ports, in the spec's order.
pub(super) async fn ensure_all(
    session: &Session,
    desired: &DesiredServer,
    resolved: &Resolved,
    mut existing: Vec<Value>,
) -> Result<Vec<String>, Error> {
    let owner = &desired.owner;
    for port in &existing {
        check_no_server_has(session, port, &owner.name).await?;
    }
    let floating_ip = resolved.floating_ip.as_ref().and_then(Found::resource);
    if let Some(floating_ip) = floating_ip {
        check_floating_ip_is_free(floating_ip, &existing)?;
    }

    let mut port_ids: Vec<String> = Vec::new();
    for (index, wanted) in resolved.ports.iter().enumerate() {
        let position = existing.iter().position(|port| can_adopt(owner, port, wanted));
        let adopted = position.map(|position| existing.remove(position));
        if adopted.is_none() {
            delete_outdated_of_same_name(session, owner, resolved, wanted, &mut existing).await?;
        }

        let mut result = ports::ensure(session, wanted, adopted).await;
        if result.as_ref().is_err_and(ports::is_address_taken) {
            // Another caller may have just created this very port, or an outdated port of another
            // name may have the address.
            let current = find_existing(session, desired, resolved).await?;
            let created_meanwhile = current.into_iter().find(|port| {
                can_adopt(owner, port, wanted) && !port_ids.iter().any(|id| port["id"] == *id)
            });
            if created_meanwhile.is_some() || delete_all_outdated(session, owner, resolved).await? {
                result = ports::ensure(session, wanted, created_meanwhile).await;
            }
        }
        port_ids.push(result.map_err(|error| with_port_field(error, wanted, index))?);
    }

    if let (Some(floating_ip), Some(first_port_id)) = (floating_ip, port_ids.first()) {
        ports::attach_floating_ip(session, floating_ip, first_port_id).await?;
    }
    Ok(port_ids)
}

/// Returns whether an existing port can serve as the wanted one.
fn can_adopt(owner: &Owner, port: &Value, wanted: &DesiredPort) -> bool {
    let wanted_attributes = wanted.attributes();
    if port["name"] != wanted_attributes["name"]
        || port["network_id"] != wanted_attributes["network_id"]
    {
        return false;
    }
    // Upstream's ports have no digest to compare.
    if !owner.owns_port(port) {
        return true;
    }

    // The digest does not cover the security groups and subnets that come from the cluster.
    let has_group = |id: &Value| items(port, "security_groups").contains(id);
    let has_subnet = |wanted_ip: &Value| {
        let subnet_id = &wanted_ip["subnet_id"];
        subnet_id.is_null()
            || items(port, "fixed_ips").iter().any(|ip| ip["subnet_id"] == *subnet_id)
    };
    has_same_spec(port, wanted)
        && items(wanted_attributes, "security_groups").iter().all(has_group)
        && items(wanted_attributes, "fixed_ips").iter().all(has_subnet)
}

/// Returns whether an existing port was created from the same spec as the wanted one.
fn has_same_spec(port: &Value, wanted: &DesiredPort) -> bool {
    mark_and_digest(text(port, "description")) == mark_and_digest(wanted.description())
}

/// Fails if a server has the port.
///
/// A server with the machine's name would have been found before this step, unless it is new. So
/// that case is worth a retry.
async fn check_no_server_has(
    session: &Session,
    port: &Value,
    machine_name: &str,
) -> Result<(), Error> {
    let Some(server) = servers::find_by_port(session, port).await? else { return Ok(()) };
    let server_name = text(&server, "name");
    let kind =
        if server_name == machine_name { ErrorKind::Transient } else { ErrorKind::Configuration };
    let message = format!(
        "the machine's port {} is attached to the server {}, named {}; if that is the machine's, \
         name it {} again, and otherwise detach the port",
        text(port, "id"),
        text(&server, "id"),
        quote(server_name),
        quote(machine_name)
    );
    Err(Error::new(kind, message))
}

fn check_floating_ip_is_free(floating_ip: &Value, own_ports: &[Value]) -> Result<(), Error> {
    let port_id = text(floating_ip, "port_id");
    if port_id.is_empty() || own_ports.iter().any(|port| port["id"] == port_id) {
        return Ok(());
    }
    let message = format!("is in use on the port {port_id}; free it, or use another");
    Err(misconfigured(&FLOATING_IP, message))
}

/// Deletes the ports that an earlier spec left under the wanted port's name, and removes them from
/// `existing`. They may hold an address that the current spec asks for.
async fn delete_outdated_of_same_name(
    session: &Session,
    owner: &Owner,
    resolved: &Resolved,
    wanted: &DesiredPort,
    existing: &mut Vec<Value>,
) -> Result<(), Error> {
    let is_outdated = |port: &mut Value| {
        port["name"] == *wanted.attribute("name")
            && !resolved.ports.iter().any(|other| can_adopt(owner, port, other))
    };
    let outdated: Vec<_> = existing.extract_if(.., is_outdated).collect();
    for port in &outdated {
        ports::delete(session, port).await?;
    }
    Ok(())
}

/// Deletes the ports that an earlier spec left under any name, and returns whether there were any.
async fn delete_all_outdated(
    session: &Session,
    owner: &Owner,
    resolved: &Resolved,
) -> Result<bool, Error> {
    let mut outdated = ports::list_in_project(session).await?;
    outdated.retain(|port| {
        owner.owns_port(port) && !resolved.ports.iter().any(|wanted| has_same_spec(port, wanted))
    });
    for port in &outdated {
        ports::delete(session, port).await?;
    }
    Ok(!outdated.is_empty())
}

/// Puts the error for the port at `index` on the field that the user has to change.
fn with_port_field(error: Error, wanted: &DesiredPort, index: usize) -> Error {
    let port_field = PORTS.index(index).to_path();
    match error.kind() {
        ErrorKind::Unauthorized => with_forbidden_field(error, wanted, &port_field),
        ErrorKind::Configuration | ErrorKind::Capacity => error.with_field(port_field),
        _ => error,
    }
}

/// Names the field and the policy rule behind Neutron's 403.
///
/// That reply lists the rule of every attribute that was sent, and not the one that failed. So the
/// most restricted of them is blamed.
fn with_forbidden_field(error: Error, wanted: &DesiredPort, port_field: &FieldPath) -> Error {
    let forbidden = RESTRICTED_ATTRIBUTES.iter().find(|attribute| {
        error.message().contains(&format!("create_port:{}", attribute.name))
            && !wanted.attribute(attribute.name).is_null()
    });
    let Some(attribute) = forbidden else { return error };

    let mut field = port_field.steps().to_vec();
    field.extend(attribute.field.iter().map(|name| PathStep::from(*name)));
    if let Value::Object(profile) = wanted.attribute(attribute.name) {
        let flag = if profile.contains_key("trusted") { "trustedVF" } else { "ovsHWOffload" };
        field.push(flag.into());
    }
    let advice = format!(
        "needs Neutron's policy `create_port:{}`, which these credentials lack; ask the cloud's \
         operator, or remove the field",
        attribute.name
    );
    error.with_context(&advice).with_field(FieldPath::from_iter(field))
}
