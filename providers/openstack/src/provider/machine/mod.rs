//! Implements `ensure`, `observe` and `delete` for a machine.
//!
//! Each call builds a `scope`, finds the machine's `servers`, and takes one step:
//!
//! - With no server, `create` makes one, after `create_ports` and `create_volumes`. The
//!   `launch_marker` keeps it from being requested twice.
//! - With a server, `reconcile` checks it. It uses `duplicates` to pick among several,
//!   `server_ports` to repair its ports, `update` to apply what can still change, and `drift` to
//!   warn of what cannot.
//! - `delete` removes the server, and then its ports and volumes.
//!
//! `ports`, `volumes`, `upstream_volumes`, `status` and `timestamps` have what those steps share.

mod create;
mod create_ports;
mod create_volumes;
mod delete;
mod drift;
mod duplicates;
mod launch_marker;
mod ports;
mod reconcile;
mod scope;
mod server_ports;
mod servers;
mod status;
mod timestamps;
mod update;
mod upstream_volumes;
mod volumes;

use machine_api_provider::{Error, Handle, Progress, Request};
use serde_json::Value;

use self::duplicates::ServerSet;
use self::reconcile::Mode;
use self::scope::MachineScope;
use super::openstack_provider::OpenStackProvider;
use crate::json::text;
use crate::kinds::ServerKind;

/// Takes one step towards the machine having a running server.
pub(super) async fn ensure<R: ServerKind>(
    provider: &OpenStackProvider,
    request: &Request<'_, R>,
) -> Result<Progress, Error> {
    let handle = request.handle()?;
    handle.object().require_openstack_spec()?;
    let scope = MachineScope::new(provider, &handle, request.failure_domain())?;
    let result = match reconcile_existing(&scope, Mode::Ensure).await {
        Ok(Some(progress)) => Ok(progress),
        Ok(None) => create::create_server(provider, &scope.desired, request.user_data()).await,
        Err(error) => Err(error),
    };
    result.map_err(|error| handle.object().with_original_field(error))
}

/// Reports on the machine's resources, and changes nothing.
pub(super) async fn observe<R: ServerKind>(
    provider: &OpenStackProvider,
    handle: &Handle<'_, R>,
) -> Result<Progress, Error> {
    let scope = MachineScope::new(provider, handle, None)?;
    match reconcile_existing(&scope, Mode::Observe).await? {
        Some(progress) => Ok(progress),
        None => delete::observe_leftovers(scope.session, &scope.desired).await,
    }
}

/// Takes one step towards all of the machine's resources being gone.
pub(super) async fn delete<R: ServerKind>(
    provider: &OpenStackProvider,
    handle: &Handle<'_, R>,
) -> Result<Progress, Error> {
    let scope = MachineScope::new(provider, handle, None)?;
    let servers = servers::find_owned(scope.session, &scope.desired, scope.recorded_id).await?;
    delete::delete_machine(provider, &scope.desired, &servers).await
}

/// Returns the progress of the machine's server, or `None` if it has none and records none.
async fn reconcile_existing(
    scope: &MachineScope<'_>,
    mode: Mode,
) -> Result<Option<Progress>, Error> {
    let servers = servers::find_owned(scope.session, &scope.desired, scope.recorded_id).await?;
    if let Some(recorded_id) = scope.recorded_id
        && !servers.iter().any(|server| server["id"] == recorded_id)
    {
        return Ok(Some(recorded_server_lost(recorded_id, servers.first())));
    }
    let Some(servers) = ServerSet::new(scope, servers).await? else { return Ok(None) };
    let progress = reconcile::reconcile_server(scope, &servers, mode).await?;
    Ok(Some(progress))
}

fn recorded_server_lost(recorded_id: &str, other_server: Option<&Value>) -> Progress {
    let mut reason = format!(
        "the machine's server {recorded_id} no longer exists, or its record was copied from \
         another machine"
    );
    if let Some(other) = other_server {
        let id = text(other, "id");
        reason += &format!("; to use its server {id}, remove the providerID and the status");
    }
    Progress::lost(reason, None)
}
