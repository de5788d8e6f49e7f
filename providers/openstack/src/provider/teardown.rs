//! One step towards a machine being gone: its server, and then its ports, trunks and volumes.

use machine_api_provider::{Error, ErrorKind, Progress};
use serde_json::Value;

use super::servers::holder_of;
use super::session::Session;
use super::{OpenStackProvider, POLL, claim, status, upstream_volumes, volumes};
use crate::call::OWN_PROJECT;
use crate::call::Service::{Compute, Network};
use crate::plan::server::Blueprint;
use crate::plan::{self, ports};
use crate::text;

pub(super) async fn step(
    provider: &OpenStackProvider,
    blueprint: &Blueprint,
    servers: &[Value],
) -> Result<Progress, Error> {
    let (session, owner) = (&*provider.session, &blueprint.owner);
    for server in servers.iter().filter(|server| !status::is_being_deleted(server)) {
        // The server that was asked for has come, so the next step need not wait for it.
        claim::release_all(session, owner, &own_ports(session, blueprint).await?).await?;
        if blueprint.owner.has_marked(server).is_none() {
            upstream_volumes::mark_those_of(session, blueprint, server).await?;
            mark_upstream_ports(session, blueprint, server).await?;
        }
        session.delete(&Compute.delete("servers", text(server, "id"))).await?;
    }
    if let Some(server) = servers.first() {
        let reason = format!("{} is being deleted", text(server, "id"));
        return Ok(Progress::pending(
            POLL,
            reason,
            Some(status::observed(session, blueprint, server)),
        ));
    }

    let ports = own_ports(session, blueprint).await?;
    if let Some(waiting) = claim::awaited(&ports, provider.create_timeout) {
        return Ok(waiting);
    }
    upstream_volumes::mark_if_begun(session, blueprint, &ports).await?;
    for port in ports {
        // A server that was renamed is found by its port.
        if let Some(server) =
            holder_of(session, &port).await?.filter(|server| owner.has_marked(server) == Some(true))
        {
            return Box::pin(step(provider, blueprint, &[server])).await;
        }
        delete_port(session, &port).await?;
    }
    volumes::delete(session, blueprint).await
}

/// For a machine without a server: absent only if no port or volume of its own is left.
pub(super) async fn remains(session: &Session, blueprint: &Blueprint) -> Result<Progress, Error> {
    let left = |kind: &str, resource: &Value| {
        let id = text(resource, "id");
        let reason = format!("the machine has no server, and its {kind} {id} exists");
        Ok(Progress::pending(POLL, reason, None))
    };
    if let Some(port) = own_ports(session, blueprint).await?.first() {
        return left("port", port);
    }
    let volumes = match volumes::left_over(session, blueprint).await {
        // A machine that needs nothing of Cinder must be able to launch while that is down.
        Err(_) if plan::volumes::wanted(blueprint, "").is_empty() => Vec::new(),
        result => result?,
    };
    match volumes.first() {
        Some(volume) => left("volume", volume),
        None => Ok(Progress::Absent),
    }
}

/// Returns the ports with the machine's mark, and the unused ones that upstream made for it.
async fn own_ports(session: &Session, blueprint: &Blueprint) -> Result<Vec<Value>, Error> {
    let (owner, named) = (&blueprint.owner, blueprint.ports());
    let mut ports = ports_of_project(session).await?;
    ports.retain(|port| {
        let is_left_by_upstream = owner.has_upstream_description(port)
            && text(port, "device_id").is_empty()
            && named.iter().any(|(name, _)| port["name"] == **name);
        owner.has_marked_port(port) || is_left_by_upstream
    });
    Ok(ports)
}

/// Neutron cannot search descriptions, and the spec may no longer name every port that it had.
pub(super) async fn ports_of_project(session: &Session) -> Result<Vec<Value>, Error> {
    let fields = ["id", "name", "description", "device_id", "trunk_details", "updated_at"];
    session
        .find(
            &Network
                .list("ports", "ports")
                .with("project_id", [OWN_PROJECT])
                .with("fields", fields),
        )
        .await
}

/// That they are attached to the server is all that says whose they are, and is about to end.
async fn mark_upstream_ports(
    session: &Session,
    blueprint: &Blueprint,
    server: &Value,
) -> Result<(), Error> {
    let attached = Network.list("ports", "ports").with("device_id", [text(server, "id")]);
    let named = attached.with("name", blueprint.ports().into_iter().map(|(name, _)| name));
    for port in
        session.find(&named).await?.iter().filter(|port| !blueprint.owner.has_marked_port(port))
    {
        let description = blueprint.owner.port_description(text(port, "description"), "");
        session.update(&ports::describe(text(port, "id"), &description)).await?;
    }
    Ok(())
}

/// With its trunk. The trunk's subports are not ours, and stay.
pub(super) async fn delete_port(session: &Session, port: &Value) -> Result<(), Error> {
    let (id, holder) = (text(port, "id"), text(port, "device_id"));
    if holder_of(session, port).await?.is_some() {
        let message =
            format!("the machine's port {id} is attached to the server {holder}; detach it");
        return Err(Error::new(ErrorKind::Configuration, message));
    }
    if let Some(trunk_id) = port["trunk_details"]["trunk_id"].as_str() {
        session.delete(&Network.delete("trunks", trunk_id)).await?;
    }
    session.delete(&Network.delete("ports", id)).await
}
