//! Makes and adopts the ports of a server that does not exist yet.

use std::collections::BTreeSet;

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::quote;
use machine_api_types::internal::Cursor;
use serde_json::Value;

use super::servers::holder_of;
use super::session::Session;
use super::teardown;
use crate::call::Service::Network;
use crate::owner::{Owner, port_stamp};
use crate::plan::lookups::Found;
use crate::plan::ports::{self, PORTS, Port};
use crate::plan::resolve::Resolved;
use crate::plan::server::Blueprint;
use crate::{misconfigured, text, texts};

const FLOATING_IP: Cursor<'_> = Cursor::ROOT.field("floatingIP");

/// The attributes that Neutron's policy guards, the most guarded first, and the field behind each.
const GUARDED: [(&str, &[&str]); 9] = [
    ("binding:profile", &["profile"]),
    ("trusted", &["profile", "trustedVF"]),
    ("binding:host_id", &["hostID"]),
    ("hardware_offload_type", &["profile", "ovsHWOffload"]),
    ("mac_address", &["macAddress"]),
    ("allowed_address_pairs", &["allowedAddressPairs"]),
    ("port_security_enabled", &["enablePortSecurity"]),
    ("fixed_ips", &["fixedIPs"]),
    ("binding:vnic_type", &["vnicType"]),
];

/// Returns the machine's ports that have a name from the spec, the oldest first. So where one was
/// made twice, every caller picks the same.
pub(super) async fn existing(
    session: &Session,
    blueprint: &Blueprint,
    found: &Resolved,
) -> Result<Vec<Value>, Error> {
    let owner = &blueprint.owner;
    let mut existing = session.find(&ports::by_name(&found.ports)).await?;
    existing.retain(|port| {
        owner.has_marked_port(port)
            || (owner.has_upstream_description(port) && text(port, "device_id").is_empty())
    });
    existing.sort_by_cached_key(|port| ["created_at", "id"].map(|key| text(port, key).to_owned()));
    Ok(existing)
}

/// The IDs of the ports, in order.
pub(super) async fn ensure(
    session: &Session,
    blueprint: &Blueprint,
    found: &Resolved,
    mut existing: Vec<Value>,
) -> Result<Vec<String>, Error> {
    let owner = &blueprint.owner;
    for port in &existing {
        check_is_unattached(session, port, &owner.name).await?;
    }
    let floating_ip = found.floating_ip.as_ref().and_then(Found::resource);
    if let Some(address) = floating_ip {
        check_is_free(address, &existing)?;
    }

    let mut ids: Vec<String> = Vec::new();
    for (index, wanted) in found.ports.iter().enumerate() {
        let position = existing.iter().position(|port| fits(owner, port, wanted));
        let adopted = position.map(|position| existing.remove(position));
        // What an earlier spec left under this name may hold an address that this one asks for.
        if adopted.is_none() {
            let is_outdated = |port: &mut Value| {
                port["name"] == *wanted.field("name")
                    && !found.ports.iter().any(|other| fits(owner, port, other))
            };
            for outdated in existing.extract_if(.., is_outdated).collect::<Vec<_>>() {
                teardown::delete_port(session, &outdated).await?;
            }
        }
        let mut id = ensure_one(session, wanted, adopted).await;
        if id.as_ref().is_err_and(is_address_taken) {
            // Another caller may have just made this very port.
            let made_meanwhile = self::existing(session, blueprint, found)
                .await?
                .into_iter()
                .find(|port| fits(owner, port, wanted) && !ids.iter().any(|id| port["id"] == *id));
            if made_meanwhile.is_some() || delete_outdated(session, blueprint, found).await? {
                id = ensure_one(session, wanted, made_meanwhile).await;
            }
        }
        ids.push(id.map_err(|error| explain(error, wanted, index))?);
    }
    if let (Some(address), Some(first)) = (floating_ip, ids.first()) {
        attach_floating_ip(session, address, first).await?;
    }
    Ok(ids)
}

/// Whether an existing port can serve as the wanted one.
fn fits(owner: &Owner, port: &Value, wanted: &Port) -> bool {
    if port["name"] != *wanted.field("name") || port["network_id"] != *wanted.field("network_id") {
        return false;
    }
    if !owner.has_marked_port(port) {
        return true;
    }
    // The digest does not cover the groups and subnets that come from the cluster.
    let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let (groups, addresses) = (items(&port["security_groups"]), items(&port["fixed_ips"]));
    let has_subnet = |ip: &Value| {
        ip["subnet_id"].is_null() || addresses.iter().any(|has| has["subnet_id"] == ip["subnet_id"])
    };
    is_made_from(port, wanted)
        && items(wanted.field("security_groups")).iter().all(|id| groups.contains(id))
        && items(wanted.field("fixed_ips")).iter().all(has_subnet)
}

fn is_made_from(port: &Value, wanted: &Port) -> bool {
    port_stamp(text(port, "description"))
        == wanted.field("description").as_str().and_then(port_stamp)
}

pub(super) fn is_address_taken(error: &Error) -> bool {
    matches!(error.code(), Some("IpAddressAlreadyAllocated" | "MacAddressInUse"))
}

/// A server that has the machine's name would have been found before this step, unless it is new.
async fn check_is_unattached(session: &Session, port: &Value, machine: &str) -> Result<(), Error> {
    let Some(server) = holder_of(session, port).await? else { return Ok(()) };
    let (id, name) = (text(&server, "id"), text(&server, "name"));
    let kind = if name == machine { ErrorKind::Transient } else { ErrorKind::Configuration };
    let message = format!(
        "the machine's port {} is attached to the server {id}, named {}; if that is the machine's, name it {} again, and otherwise detach the port",
        text(port, "id"),
        quote(name),
        quote(machine)
    );
    Err(Error::new(kind, message))
}

/// Removes the ports that an earlier spec left under other names, and says whether there were any.
async fn delete_outdated(
    session: &Session,
    blueprint: &Blueprint,
    found: &Resolved,
) -> Result<bool, Error> {
    let mut ports = teardown::ports_of_project(session).await?;
    ports.retain(|port| {
        blueprint.owner.has_marked_port(port)
            && !found.ports.iter().any(|wanted| is_made_from(port, wanted))
    });
    for port in &ports {
        teardown::delete_port(session, port).await?;
    }
    Ok(!ports.is_empty())
}

/// Makes the port unless it is `adopted`, and gives it its tags and trunk. Returns its ID.
pub(super) async fn ensure_one(
    session: &Session,
    wanted: &Port,
    adopted: Option<Value>,
) -> Result<String, Error> {
    let is_new = adopted.is_none();
    let port = match adopted {
        Some(port) => port,
        None => session.create(&wanted.create).await?,
    };
    let id = text(&port, "id");
    tag(session, wanted, "ports", &port).await?;
    if wanted.has_trunk {
        let existing = if is_new {
            Vec::new()
        } else {
            session.find(&Network.list("trunks", "trunks").with("port_id", [id])).await?
        };
        let trunk = match existing.into_iter().next() {
            Some(trunk) => trunk,
            None => session.create(&wanted.create_trunk(id)).await?,
        };
        tag(session, wanted, "trunks", &trunk).await?;
    }
    Ok(id.to_owned())
}

async fn tag(
    session: &Session,
    wanted: &Port,
    collection: &str,
    resource: &Value,
) -> Result<(), Error> {
    let has_them = texts(resource, "tags").collect::<BTreeSet<_>>().into_iter().eq(&wanted.tags);
    match wanted.tag(collection, text(resource, "id")) {
        Some(call) if !has_them => session.update(&call).await,
        _ => Ok(()),
    }
}

/// Neutron's 403 lists the rule of every attribute that was sent, and not the one that failed.
fn explain(error: Error, wanted: &Port, index: usize) -> Error {
    let port = PORTS.index(index).to_path();
    let is_named = |attribute: &str| error.message().contains(&format!("create_port:{attribute}"));
    let guarded = GUARDED
        .iter()
        .find(|(attribute, _)| is_named(attribute) && !wanted.field(attribute).is_null());
    match (error.kind(), guarded) {
        (ErrorKind::Unauthorized, Some((attribute, names))) => {
            let in_profile = match wanted.field(attribute) {
                Value::Object(profile) if profile.contains_key("trusted") => Some("trustedVF"),
                Value::Object(_) => Some("ovsHWOffload"),
                _ => None,
            };
            let field = port
                .steps()
                .iter()
                .cloned()
                .chain(names.iter().copied().chain(in_profile).map(Into::into));
            let advice = format!(
                "needs Neutron's policy `create_port:{attribute}`, which these credentials lack; ask the cloud's operator, or remove the field"
            );
            error.with_context(&advice).with_field(field.collect())
        }
        (ErrorKind::Configuration | ErrorKind::Capacity, _) => error.with_field(port),
        _ => error,
    }
}

fn check_is_free(address: &Value, own_ports: &[Value]) -> Result<(), Error> {
    let holder = text(address, "port_id");
    if holder.is_empty() || own_ports.iter().any(|port| port["id"] == holder) {
        return Ok(());
    }
    Err(misconfigured(
        &FLOATING_IP,
        format!("is in use on the port {holder}; free it, or use another"),
    ))
}

pub(super) async fn attach_floating_ip(
    session: &Session,
    address: &Value,
    port_id: &str,
) -> Result<(), Error> {
    if address["port_id"] == port_id {
        return Ok(());
    }
    let result = session.update(&ports::attach_floating_ip(text(address, "id"), port_id)).await;
    result.map_err(|error| {
        if error.is_retryable() { error } else { error.with_field(FLOATING_IP.to_path()) }
    })
}
