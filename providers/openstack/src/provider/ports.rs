//! Makes, adopts and keeps up a server's ports.

use std::collections::BTreeSet;

use machine_api_provider::{Error, ErrorKind};
use machine_api_types::Cursor;
use machine_api_types::text::quote;
use serde_json::{Value, json};

use super::servers::holder_of;
use super::session::Session;
use super::{status, teardown};
use crate::call::Service::Network;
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

/// The IDs of the ports, in order.
pub(super) async fn ensure(
    session: &Session,
    blueprint: &Blueprint,
    found: &Resolved,
) -> Result<Vec<String>, Error> {
    let owner = &blueprint.owner;
    let mut existing = session.find(&ports::by_name(&found.ports)).await?;
    existing.retain(|port| {
        owner.has_marked_port(port)
            || (owner.has_upstream_description(port) && text(port, "device_id").is_empty())
    });
    for port in &existing {
        check_is_unattached(session, port, &owner.name).await?;
    }
    let floating_ip = found.floating_ip.as_ref().and_then(Found::resource);
    if let Some(address) = floating_ip {
        check_is_free(address, &existing)?;
    }

    let mut ids = Vec::new();
    for (index, wanted) in found.ports.iter().enumerate() {
        let fits = |port: &Value| {
            let is_alike = |key| port[key] == *wanted.field(key);
            is_alike("name")
                && (is_alike("description")
                    || (is_alike("network_id") && !owner.has_marked_port(port)))
        };
        let adopted = existing.iter().position(fits).map(|position| existing.swap_remove(position));
        // What an earlier spec left under this name may hold an address that this one asks for.
        if adopted.is_none() {
            let is_outdated = |port: &mut Value| {
                port["name"] == *wanted.field("name")
                    && found
                        .ports
                        .iter()
                        .all(|other| port["description"] != *other.field("description"))
            };
            for outdated in existing.extract_if(.., is_outdated).collect::<Vec<_>>() {
                teardown::delete_port(session, &outdated).await?;
            }
        }
        let mut id = ensure_one(session, wanted, adopted).await;
        let is_taken = |error: &Error| {
            matches!(error.code(), Some("IpAddressAlreadyAllocated" | "MacAddressInUse"))
        };
        if id.as_ref().is_err_and(is_taken) && delete_outdated(session, blueprint, found).await? {
            id = ensure_one(session, wanted, None).await;
        }
        ids.push(id.map_err(|error| explain(error, wanted, index))?);
    }
    if let (Some(address), Some(first)) = (floating_ip, ids.first()) {
        attach(session, address, first).await?;
    }
    Ok(ids)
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
            && found.ports.iter().all(|wanted| port["description"] != *wanted.field("description"))
    });
    for port in &ports {
        teardown::delete_port(session, port).await?;
    }
    Ok(!ports.is_empty())
}

async fn ensure_one(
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

async fn attach(session: &Session, address: &Value, port_id: &str) -> Result<(), Error> {
    if address["port_id"] == port_id {
        return Ok(());
    }
    let result = session.update(&ports::attach_floating_ip(text(address, "id"), port_id)).await;
    result.map_err(|error| {
        if error.is_retryable() { error } else { error.with_field(FLOATING_IP.to_path()) }
    })
}

/// What can change on a running server. When nothing has, this makes at most one call.
pub(super) async fn keep_up(
    session: &Session,
    blueprint: &Blueprint,
    server: &Value,
) -> Result<(), Error> {
    let attached = Network.list("ports", "ports").with("device_id", [text(server, "id")]);
    let wanted = blueprint.ports();
    if let Some(address) = &blueprint.floating_ip
        && !status::addresses(server).iter().any(|has| has.address.as_ref() == Some(address))
    {
        let free = session
            .find(&ports::floating_ip(address))
            .await?
            .into_iter()
            .find(|found| text(found, "port_id").is_empty());
        if let (Some(free), Some((first, _))) = (free, wanted.first()) {
            for port in session.find(&attached.clone().with("name", [first])).await?.iter().take(1)
            {
                attach(session, &free, text(port, "id")).await?;
            }
        }
    }
    // OpenShift's spec cannot change, and its own controller adds pairs that the spec lacks.
    if blueprint.is_openshift || wanted.iter().all(|(_, port)| port.allowed_address_pairs.is_none())
    {
        return Ok(());
    }
    let existing = session.find(&attached).await?;
    for (name, port) in wanted.iter().filter(|(_, port)| port.allowed_address_pairs.is_some()) {
        let pairs = ports::address_pairs(port);
        let is_filtered =
            |found: &&Value| found["name"] == **name && found["port_security_enabled"] != false;
        if let [found] = existing.iter().filter(is_filtered).collect::<Vec<_>>()[..]
            && pair_set(&pairs, found)
                != pair_set(
                    found["allowed_address_pairs"].as_array().map_or(&[], Vec::as_slice),
                    found,
                )
        {
            let change = json!({"port": {"allowed_address_pairs": pairs}});
            session.update(&Network.update("ports", text(found, "id"), change)).await?;
        }
    }
    Ok(())
}

/// Neutron gives a pair without a MAC address the port's, and writes each in its own form.
fn pair_set(pairs: &[Value], port: &Value) -> BTreeSet<[String; 2]> {
    let pair = |pair: &Value| {
        let mac = pair["mac_address"].as_str().unwrap_or(text(port, "mac_address"));
        [text(pair, "ip_address").to_lowercase(), mac.replace([':', '-', '.'], "").to_lowercase()]
    };
    pairs.iter().map(pair).collect()
}
