//! Finds a machine's servers in Nova, and reads their state.

use machine_api_provider::Error;
use machine_api_support::text::quote;
use serde_json::Value;

use crate::call::Service::Compute;
use crate::errors::configuration_error;
use crate::json::text;
use crate::owner::has_any_mark;
use crate::plan::desired::DesiredServer;
use crate::plan::server;
use crate::provider::client::Session;

/// The key for when a server first started. It is null until then.
pub(super) const LAUNCHED_AT: &str = "OS-SRV-USG:launched_at";

/// Returns the machine's servers: the recorded one first, and then the oldest.
///
/// A server that has a mark belongs to the machine with that mark, even if a copy of its record
/// is in another machine. Upstream's controllers mark nothing, so a server without a mark is
/// recognised by the record and its name, or by OpenShift's tags.
pub(super) async fn find_owned(
    session: &Session,
    desired: &DesiredServer,
    recorded_id: Option<&str>,
) -> Result<Vec<Value>, Error> {
    let owner = &desired.owner;
    let is_recorded = |server: &Value| recorded_id == Some(text(server, "id"));
    let is_owned = |server: &Value| {
        if has_any_mark(server) {
            return owner.owns(server);
        }
        is_recorded(server) || (desired.is_openshift && owner.has_openshift_tags(server))
    };

    let mut servers = session.find(&server::list_by_name(&owner.name)).await?;
    servers.retain(|server| text(server, "name") == owner.name);
    if let Some(id) = recorded_id
        && !servers.iter().any(is_recorded)
    {
        servers.extend(session.find(&Compute.get("servers", id, "server")).await?);
    }
    servers.retain(|server| !is_deleted(server) && is_owned(server));

    for server in &servers {
        if !has_any_mark(server) && server["name"] != *owner.name {
            return Err(configuration_error(format!(
                "the recorded server {} is named {}, and nothing marks it as this machine's; \
                 remove the providerID and the status, or give the server the machine's name",
                text(server, "id"),
                quote(text(server, "name"))
            )));
        }
    }
    servers.sort_by_cached_key(|server| (!is_recorded(server), text(server, "created").to_owned()));
    Ok(servers)
}

/// Returns the server that a port is attached to, unless that has been deleted.
pub(super) async fn find_by_port(session: &Session, port: &Value) -> Result<Option<Value>, Error> {
    find_by_id(session, text(port, "device_id")).await
}

/// Returns the server with this ID, unless that has been deleted. An empty ID finds none.
pub(super) async fn find_by_id(session: &Session, id: &str) -> Result<Option<Value>, Error> {
    if id.is_empty() {
        return Ok(None);
    }
    let found = session.find(&Compute.get("servers", id, "server")).await?;
    Ok(found.into_iter().find(|server| !is_deleted(server)))
}

fn is_deleted(server: &Value) -> bool {
    matches!(text(server, "status"), "DELETED" | "SOFT_DELETED")
}

/// Returns whether Nova has begun to delete the server.
pub(super) fn is_being_deleted(server: &Value) -> bool {
    server["OS-EXT-STS:task_state"] == "deleting"
}

/// Returns whether Nova says that the server failed before it ever started.
pub(super) fn failed_before_start(server: &Value) -> bool {
    server["status"] == "ERROR" && server.get(LAUNCHED_AT).is_some_and(Value::is_null)
}

/// Returns whether Nova lists a port among the server's addresses. That list is a cache, so it may
/// have a port that Neutron has taken away.
pub(super) fn nova_lists_port(server: &Value, port: &Value) -> bool {
    let Some(mac) = port["mac_address"].as_str() else { return false };
    let Some(networks) = server["addresses"].as_object() else { return false };
    let mut addresses = networks.values().filter_map(Value::as_array).flatten();
    addresses.any(|address| address["OS-EXT-IPS-MAC:mac_addr"] == mac)
}
