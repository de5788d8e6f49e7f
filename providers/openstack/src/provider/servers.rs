//! `ensure`, `observe` and `delete` for a server, and how it is found again.

use machine_api_provider::{Error, ErrorKind, Handle, Progress, Request};
use machine_api_support::text::quote;
use machine_api_types::core::v1::NodeAddress;
use machine_api_types::internal::Cursor;
use serde_json::Value;

use super::age::{ONE_LAUNCH, is_recent};
use super::running::{self, Mode};
use super::session::Session;
use super::twins::Twins;
use super::{OpenStackProvider, launch, teardown};
use crate::call::Service::Compute;
use crate::kinds::ServerKind;
use crate::owner::Owner;
use crate::plan::server::{self, Blueprint};
use crate::text;

/// A machine as one call of the provider sees it.
pub(super) struct Machine<'a> {
    pub(super) session: &'a Session,
    pub(super) blueprint: Blueprint,
    /// The server that the object records.
    pub(super) recorded_id: Option<&'a str>,
    pub(super) recorded_addresses: &'a [NodeAddress],
    /// Whether the object records that its server has been ready.
    pub(super) was_ready: bool,
}

pub(super) async fn ensure<R: ServerKind>(
    provider: &OpenStackProvider,
    request: &Request<'_, R>,
) -> Result<Progress, Error> {
    let handle = &request.handle()?;
    handle.object().check_platform(true)?;
    let machine = &Machine::new(provider, handle, request.failure_domain())?;
    let step = async {
        match existing(machine, Mode::Ensure).await? {
            Some(progress) => Ok(progress),
            None => launch::step(provider, &machine.blueprint, request.user_data()).await,
        }
    };
    step.await.map_err(|error| handle.object().locate(error))
}

pub(super) async fn observe<R: ServerKind>(
    provider: &OpenStackProvider,
    handle: &Handle<'_, R>,
) -> Result<Progress, Error> {
    let machine = &Machine::new(provider, handle, None)?;
    match existing(machine, Mode::Observe).await? {
        Some(progress) => Ok(progress),
        None => teardown::remains(machine.session, &machine.blueprint).await,
    }
}

pub(super) async fn delete<R: ServerKind>(
    provider: &OpenStackProvider,
    handle: &Handle<'_, R>,
) -> Result<Progress, Error> {
    let machine = &Machine::new(provider, handle, None)?;
    let servers = all_of(machine.session, &machine.blueprint, machine.recorded_id).await?;
    teardown::step(provider, &machine.blueprint, &servers).await
}

impl<'a> Machine<'a> {
    fn new<R: ServerKind>(
        provider: &'a OpenStackProvider,
        handle: &Handle<'a, R>,
        failure_domain: Option<&str>,
    ) -> Result<Self, Error> {
        let object = handle.object();
        object.check_platform(false)?;
        let owner = Owner::new(handle.cluster_id(), object.metadata(), handle.name());
        let mut blueprint = Blueprint::new(object, owner, handle.cluster_facts(), failure_domain);
        provider
            .check_region(&blueprint.spec.identity_ref, &Cursor::ROOT)
            .map_err(|error| object.locate(error))?;
        if let Some(network) = &provider.cluster_network {
            blueprint.cluster.network = Some(network.clone());
            blueprint.cluster.subnet_ids.clear();
        }
        Ok(Self {
            session: &provider.session,
            blueprint,
            recorded_id: object.recorded_id(),
            recorded_addresses: object.recorded_addresses(),
            was_ready: object.was_ready(),
        })
    }

    /// Whether the machine is still being launched with this server. A caller may keep no record,
    /// so the server's age counts too.
    pub(super) fn is_new(&self, server: &Value) -> bool {
        !self.was_ready && is_recent(server, "created", ONE_LAUNCH)
    }
}

/// Returns how the machine's server stands, or `None` if it has none and records none.
async fn existing(machine: &Machine<'_>, mode: Mode) -> Result<Option<Progress>, Error> {
    let servers = all_of(machine.session, &machine.blueprint, machine.recorded_id).await?;
    if let Some(id) = machine.recorded_id
        && !servers.iter().any(|server| server["id"] == id)
    {
        let mut reason = format!(
            "the machine's server {id} no longer exists, or its record was copied from another \
             machine"
        );
        if let Some(other) = servers.first() {
            reason += &format!(
                "; to use its server {}, remove the providerID and the status",
                text(other, "id")
            );
        }
        return Ok(Some(Progress::lost(reason, None)));
    }
    match Twins::of(machine, servers).await? {
        Some(twins) => running::step(machine, &twins, mode).await.map(Some),
        None => Ok(None),
    }
}

/// Cluster API's own controller marks nothing, so the record and the name are all that say a server is
/// its machine's. A record that was copied from another machine of ours says nothing.
pub(super) async fn all_of(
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
