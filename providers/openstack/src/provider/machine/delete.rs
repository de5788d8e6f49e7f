//! Deletes a machine's resources: first its server, and then its ports, trunks and volumes.

use machine_api_provider::{Error, Progress};
use serde_json::Value;

use super::{launch_marker, ports, servers, status, upstream_volumes, volumes};
use crate::call::Service::{Compute, Network};
use crate::json::text;
use crate::owner::has_any_mark;
use crate::plan::desired::DesiredServer;
use crate::plan::ports::set_description;
use crate::plan::volumes::volumes_to_compare;
use crate::provider::client::Session;
use crate::provider::openstack_provider::OpenStackProvider;
use crate::provider::requeue::POLL_INTERVAL;

/// Takes one step towards a machine being gone. `servers` are those that it still has.
pub(super) async fn delete_machine(
    provider: &OpenStackProvider,
    desired: &DesiredServer,
    servers: &[Value],
) -> Result<Progress, Error> {
    let session = &*provider.session;
    if let Some(first) = servers.first() {
        for server in servers {
            delete_server(session, desired, server).await?;
        }
        return Ok(waiting_for_deletion(session, desired, first));
    }

    let own_ports = list_own_ports(session, desired).await?;
    if let Some(waiting) = launch_marker::wait_if_recent(&own_ports, provider.create_timeout) {
        return Ok(waiting);
    }
    upstream_volumes::adopt_unattached(session, desired, &own_ports).await?;
    for port in &own_ports {
        // A server that was renamed is found only by its port.
        if let Some(server) = servers::find_by_port(session, port).await?
            && desired.owner.owns(&server)
        {
            delete_server(session, desired, &server).await?;
            return Ok(waiting_for_deletion(session, desired, &server));
        }
        ports::delete(session, port).await?;
    }

    let mut progress = Progress::Absent;
    for volume in volumes::list_leftovers(session, &desired.owner).await? {
        volumes::delete(session, &volume).await?;
        progress = volumes::waiting_for(&volume);
    }
    Ok(progress)
}

/// Asks Nova to delete a server, unless it is already doing so.
async fn delete_server(
    session: &Session,
    desired: &DesiredServer,
    server: &Value,
) -> Result<(), Error> {
    if servers::is_being_deleted(server) {
        return Ok(());
    }
    // The server that was requested has come, so the next step need not wait for it.
    let own_ports = list_own_ports(session, desired).await?;
    launch_marker::clear_all(session, &desired.owner, &own_ports).await?;
    if !has_any_mark(server) {
        upstream_volumes::adopt_attached(session, desired, server).await?;
        adopt_upstream_ports(session, desired, server).await?;
    }
    session.delete(&Compute.delete("servers", text(server, "id"))).await
}

fn waiting_for_deletion(session: &Session, desired: &DesiredServer, server: &Value) -> Progress {
    let reason = format!("{} is being deleted", text(server, "id"));
    let observed = status::observed(session, desired, server);
    Progress::pending(POLL_INTERVAL, reason, Some(observed))
}

/// Returns the progress of a machine that has no server. It is absent only if none of its ports or
/// volumes is left.
pub(super) async fn observe_leftovers(
    session: &Session,
    desired: &DesiredServer,
) -> Result<Progress, Error> {
    if let Some(port) = list_own_ports(session, desired).await?.first() {
        return Ok(leftover_exists("port", port));
    }
    let leftover_volumes = match volumes::list_leftovers(session, &desired.owner).await {
        // A machine that needs nothing of Cinder must be able to launch while that is down.
        Err(_) if volumes_to_compare(desired).is_empty() => Vec::new(),
        result => result?,
    };
    match leftover_volumes.first() {
        Some(volume) => Ok(leftover_exists("volume", volume)),
        None => Ok(Progress::Absent),
    }
}

fn leftover_exists(kind: &str, resource: &Value) -> Progress {
    let id = text(resource, "id");
    let reason = format!("the machine has no server, and its {kind} {id} exists");
    Progress::pending(POLL_INTERVAL, reason, None)
}

/// Returns the ports with the machine's mark, and the unattached ones that upstream created for it.
async fn list_own_ports(session: &Session, desired: &DesiredServer) -> Result<Vec<Value>, Error> {
    let spec_ports = desired.ports();
    let mut found = ports::list_in_project(session).await?;
    found.retain(|port| {
        let is_left_by_upstream = desired.owner.is_upstream_port(port)
            && ports::is_unattached(port)
            && spec_ports.iter().any(|spec_port| port["name"] == *spec_port.name);
        desired.owner.owns_port(port) || is_left_by_upstream
    });
    Ok(found)
}

/// Marks the ports of a server of upstream's before that is deleted. Only their being attached to
/// the server shows whose they are.
async fn adopt_upstream_ports(
    session: &Session,
    desired: &DesiredServer,
    server: &Value,
) -> Result<(), Error> {
    let call = Network
        .list("ports", "ports")
        .with_query("device_id", [text(server, "id")])
        .with_query("name", desired.ports().into_iter().map(|port| port.name));
    for port in session.find(&call).await? {
        if !desired.owner.owns_port(&port) {
            let description = desired.owner.port_description(text(&port, "description"), "");
            session.update(&set_description(text(&port, "id"), &description)).await?;
        }
    }
    Ok(())
}
