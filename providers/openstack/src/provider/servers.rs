//! `ensure`, `observe` and `delete` for a server, and how it is found again.

use machine_api_provider::{Error, ErrorKind, Handle, Progress, Request};
use machine_api_types::Cursor;
use machine_api_types::text::quote;
use serde_json::Value;

use super::session::Session;
use super::{OpenStackProvider, launch, ports, status, teardown};
use crate::call::Service::Compute;
use crate::kinds::ServerKind;
use crate::owner::Owner;
use crate::plan::server::{self, Blueprint};
use crate::text;

pub(super) async fn ensure<R: ServerKind>(
    provider: &OpenStackProvider,
    request: &Request<'_, R>,
) -> Result<Progress, Error> {
    let handle = &request.handle()?;
    handle.object().check_platform(true)?;
    let (session, blueprint) =
        (&*provider.session, &blueprint(provider, handle, request.failure_domain())?);
    let step = async {
        let servers = match find(session, blueprint, handle.object().recorded_id()).await? {
            Ok(servers) if servers.is_empty() => {
                return launch::step(provider, blueprint, request.user_data()).await;
            }
            Ok(servers) => servers,
            Err(lost) => return Ok(lost),
        };
        let progress = status::of(session, blueprint, &servers).await?;
        if let (Progress::Ready(_), Some(server)) = (&progress, servers.first()) {
            ports::keep_up(session, blueprint, server).await?;
        }
        Ok(progress)
    };
    step.await.map_err(|error| handle.object().locate(error))
}

pub(super) async fn observe<R: ServerKind>(
    provider: &OpenStackProvider,
    handle: &Handle<'_, R>,
) -> Result<Progress, Error> {
    let blueprint = &blueprint(provider, handle, None)?;
    match find(&provider.session, blueprint, handle.object().recorded_id()).await? {
        Ok(servers) => status::of(&provider.session, blueprint, &servers).await,
        Err(lost) => Ok(lost),
    }
}

pub(super) async fn delete<R: ServerKind>(
    provider: &OpenStackProvider,
    handle: &Handle<'_, R>,
) -> Result<Progress, Error> {
    let (session, blueprint) = (&*provider.session, &blueprint(provider, handle, None)?);
    let servers = all_of(session, blueprint, handle.object().recorded_id()).await?;
    teardown::step(session, blueprint, &servers).await
}

fn blueprint<R: ServerKind>(
    provider: &OpenStackProvider,
    handle: &Handle<'_, R>,
    failure_domain: Option<&str>,
) -> Result<Blueprint, Error> {
    let object = handle.object();
    object.check_platform(false)?;
    let owner = Owner::new(handle.cluster_id(), object.metadata(), handle.name());
    let blueprint = Blueprint::new(object, owner, failure_domain);
    provider
        .check_region(&blueprint.spec.identity_ref, &Cursor::ROOT)
        .map_err(|error| object.locate(error))?;
    Ok(Blueprint { cluster_network: provider.cluster_network.clone(), ..blueprint })
}

/// The machine's servers, the recorded one first and then by age; or that the one it had is lost.
async fn find(
    session: &Session,
    blueprint: &Blueprint,
    recorded_id: Option<&str>,
) -> Result<Result<Vec<Value>, Progress>, Error> {
    let servers = all_of(session, blueprint, recorded_id).await?;
    Ok(match recorded_id {
        Some(id) if servers.first().is_none_or(|first| first["id"] != id) => Err(Progress::lost(
            format!(
                "the machine's server {id} no longer exists, or its record was copied from another machine"
            ),
            None,
        )),
        _ => Ok(servers),
    })
}

/// Cluster API's own controller marks nothing, so the record and the name are all that say a server is
/// its machine's. A record that was copied from another machine of ours says nothing.
async fn all_of(
    session: &Session,
    blueprint: &Blueprint,
    recorded_id: Option<&str>,
) -> Result<Vec<Value>, Error> {
    let owner = &blueprint.owner;
    let is_recorded = |server: &Value| recorded_id == Some(text(server, "id"));
    let mut servers = session.find(&server::by_name(&owner.name)).await?;
    servers.retain(|server| text(server, "name") == owner.name);
    if let Some(id) = recorded_id.filter(|_| !servers.iter().any(is_recorded)) {
        servers.extend(session.find(&Compute.get("servers", id, "server")).await?);
    }
    servers.retain(|server| {
        let is_upstreams =
            || is_recorded(server) || (blueprint.is_openshift && owner.has_openshift_tags(server));
        is_alive(server) && owner.has_marked(server).unwrap_or_else(is_upstreams)
    });
    if let Some(stranger) = servers
        .iter()
        .find(|server| owner.has_marked(server).is_none() && server["name"] != *owner.name)
    {
        let message = format!(
            "the recorded server {} is named {}, and nothing marks it as this machine's; remove the providerID and the status, or give the server the machine's name",
            text(stranger, "id"),
            quote(text(stranger, "name"))
        );
        return Err(Error::new(ErrorKind::Configuration, message));
    }
    servers.sort_by_cached_key(|server| (!is_recorded(server), text(server, "created").to_owned()));
    Ok(servers)
}

/// The living server that has this port.
pub(super) async fn holder_of(session: &Session, port: &Value) -> Result<Option<Value>, Error> {
    living(session, text(port, "device_id")).await
}

pub(super) async fn living(session: &Session, id: &str) -> Result<Option<Value>, Error> {
    if id.is_empty() {
        return Ok(None);
    }
    Ok(session.find(&Compute.get("servers", id, "server")).await?.into_iter().find(is_alive))
}

fn is_alive(server: &Value) -> bool {
    !matches!(text(server, "status"), "DELETED" | "SOFT_DELETED")
}
