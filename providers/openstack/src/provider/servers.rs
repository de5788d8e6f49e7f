//! `ensure`, `observe` and `delete` for a server, and how it is found again.

use machine_api_provider::{Error, Handle, Progress, Request};
use machine_api_types::Cursor;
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
    let mut servers = by_name(session, blueprint).await?;
    if let Some(id) =
        handle.object().recorded_id().filter(|id| servers.iter().all(|server| server["id"] != *id))
    {
        servers.extend(by_id(session, &blueprint.owner, id).await?);
    }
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

/// The machine's servers, oldest first; or that the one it had is lost.
async fn find(
    session: &Session,
    blueprint: &Blueprint,
    recorded_id: Option<&str>,
) -> Result<Result<Vec<Value>, Progress>, Error> {
    let Some(id) = recorded_id else { return by_name(session, blueprint).await.map(Ok) };
    let server = by_id(session, &blueprint.owner, id).await?;
    Ok(server
        .map(|server| vec![server])
        .ok_or_else(|| Progress::lost(format!("the machine's server {id} no longer exists"), None)))
}

/// Cluster API's own controller marks nothing, so the record is all that says a server is its
/// machine's. A record that was copied from another machine of ours says nothing.
async fn by_id(session: &Session, owner: &Owner, id: &str) -> Result<Option<Value>, Error> {
    let found = session.find(&Compute.get("servers", id, "server")).await?;
    Ok(found.into_iter().find(|server| is_alive(server) && owner.has_marked(server) != Some(false)))
}

async fn by_name(session: &Session, blueprint: &Blueprint) -> Result<Vec<Value>, Error> {
    let owner = &blueprint.owner;
    let mut servers = session.find(&server::by_name(&owner.name)).await?;
    servers.retain(|server| {
        let is_ours = owner
            .has_marked(server)
            .unwrap_or_else(|| blueprint.is_openshift && owner.has_openshift_tags(server));
        is_ours && is_alive(server) && text(server, "name") == owner.name
    });
    servers.sort_by(|a, b| text(a, "created").cmp(text(b, "created")));
    Ok(servers)
}

pub(super) fn is_alive(server: &Value) -> bool {
    !matches!(text(server, "status"), "DELETED" | "SOFT_DELETED")
}
