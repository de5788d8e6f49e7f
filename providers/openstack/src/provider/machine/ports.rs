//! Finds, creates and deletes single ports in Neutron.

use std::collections::BTreeSet;

use machine_api_provider::Error;
use machine_api_types::internal::Cursor;
use serde_json::Value;

use super::servers;
use crate::call::OWN_PROJECT;
use crate::call::Service::Network;
use crate::errors::configuration_error;
use crate::json::{text, texts};
use crate::plan;
use crate::plan::ports::DesiredPort;
use crate::provider::client::Session;

/// OpenShift's `floatingIP` field.
pub(super) const FLOATING_IP: Cursor<'_> = Cursor::ROOT.field("floatingIP");

/// Returns the ports that Neutron has for a server. Nova's own list of addresses is only a cache.
pub(super) async fn list_attached_to(
    session: &Session,
    server: &Value,
) -> Result<Vec<Value>, Error> {
    let call = Network.list("ports", "ports").with_query("device_id", [text(server, "id")]);
    session.find(&call).await
}

/// Returns every port of the project.
///
/// That is the only way to find all ports with a machine's mark: Neutron cannot search
/// descriptions, and the spec may no longer name every port that it once had.
pub(super) async fn list_in_project(session: &Session) -> Result<Vec<Value>, Error> {
    let fields = ["id", "name", "description", "device_id", "trunk_details", "updated_at"];
    let call = Network
        .list("ports", "ports")
        .with_query("project_id", [OWN_PROJECT])
        .with_query("fields", fields);
    session.find(&call).await
}

/// Returns whether no server or other device has the port.
pub(super) fn is_unattached(port: &Value) -> bool {
    text(port, "device_id").is_empty()
}

/// Returns whether Neutron refused a port because another has its IP or MAC address.
pub(super) fn is_address_taken(error: &Error) -> bool {
    matches!(error.code(), Some("IpAddressAlreadyAllocated" | "MacAddressInUse"))
}

/// Creates a port unless an `existing` one is given, and gives it its tags and its trunk. Returns
/// the port's ID.
pub(super) async fn ensure(
    session: &Session,
    desired: &DesiredPort,
    existing: Option<Value>,
) -> Result<String, Error> {
    let is_new = existing.is_none();
    let port = match existing {
        Some(port) => port,
        None => session.create(&desired.create).await?,
    };
    let port_id = text(&port, "id");
    ensure_tags(session, desired, "ports", &port).await?;
    if desired.has_trunk {
        let existing_trunk = if is_new { None } else { find_trunk(session, port_id).await? };
        let trunk = match existing_trunk {
            Some(trunk) => trunk,
            None => session.create(&desired.create_trunk(port_id)).await?,
        };
        ensure_tags(session, desired, "trunks", &trunk).await?;
    }
    Ok(port_id.to_owned())
}

async fn find_trunk(session: &Session, port_id: &str) -> Result<Option<Value>, Error> {
    let call = Network.list("trunks", "trunks").with_query("port_id", [port_id]);
    Ok(session.find(&call).await?.into_iter().next())
}

/// Sets the tags of one of the `ports` or `trunks`, unless it already has exactly those.
async fn ensure_tags(
    session: &Session,
    desired: &DesiredPort,
    collection: &str,
    resource: &Value,
) -> Result<(), Error> {
    let current_tags: BTreeSet<_> = texts(resource, "tags").map(str::to_owned).collect();
    if current_tags != desired.tags
        && let Some(call) = desired.set_tags(collection, text(resource, "id"))
    {
        session.update(&call).await?;
    }
    Ok(())
}

/// Attaches a floating IP to a port, unless it is already there.
pub(super) async fn attach_floating_ip(
    session: &Session,
    floating_ip: &Value,
    port_id: &str,
) -> Result<(), Error> {
    if floating_ip["port_id"] == port_id {
        return Ok(());
    }
    let call = plan::ports::attach_floating_ip(text(floating_ip, "id"), port_id);
    match session.update(&call).await {
        Err(error) if !error.is_retryable() => Err(error.with_field(FLOATING_IP.to_path())),
        result => result,
    }
}

/// Deletes a port and its trunk. The trunk's subports are not ours, so they stay. Fails if a server
/// still has the port.
pub(super) async fn delete(session: &Session, port: &Value) -> Result<(), Error> {
    let port_id = text(port, "id");
    if servers::find_by_port(session, port).await?.is_some() {
        let server_id = text(port, "device_id");
        return Err(configuration_error(format!(
            "the machine's port {port_id} is attached to the server {server_id}; detach it"
        )));
    }
    if let Some(trunk_id) = port["trunk_details"]["trunk_id"].as_str() {
        session.delete(&Network.delete("trunks", trunk_id)).await?;
    }
    session.delete(&Network.delete("ports", port_id)).await
}
