//! Takes one step towards a new server: looks everything up, and creates what is still missing.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use machine_api_provider::{Error, ErrorKind, Progress, UserData};
use machine_api_support::text::quote;
use serde_json::Value;

use super::create_volumes::{self, Volumes};
use super::launch_marker::{self, LaunchMarker};
use super::{create_ports, servers, status, upstream_volumes};
use crate::call::Service::Compute;
use crate::call::{BASE_MICROVERSION, Call};
use crate::errors::{configuration_error, misconfigured};
use crate::json::text;
use crate::kinds::BUILD;
use crate::plan::desired::DesiredServer;
use crate::plan::groups::{Membership, has_member, has_strict_policy, member_count};
use crate::plan::ports::PORTS;
use crate::plan::resolve::resolve;
use crate::plan::server;
use crate::provider::client::Session;
use crate::provider::openstack_provider::OpenStackProvider;
use crate::provider::requeue::POLL_INTERVAL;
use crate::provider::server_groups;

/// The size limit of user data. Nova allows 65,535 bytes after encoding in base64.
const MAX_USER_DATA_BYTES: usize = 65_535 / 4 * 3;

/// The microversion from which a server can boot with a multi-attach volume.
const MULTIATTACH_MICROVERSION: u8 = 60;

/// Creates the machine's ports, its volumes and then its server. It returns early whenever it has
/// to wait, and a later call adopts what this one has created.
pub(super) async fn create_server(
    provider: &OpenStackProvider,
    desired: &DesiredServer,
    user_data: Option<&UserData>,
) -> Result<Progress, Error> {
    let session = &*provider.session;
    let user_data = user_data.map(encode_user_data).transpose()?;
    let resolved = &session.resolve(|lookups| resolve(desired, lookups)).await?;
    match &resolved.group {
        Membership::Wait(name) => return Ok(waiting_for_group(name)),
        Membership::Create(name) => {
            return server_groups::create_for_openshift(provider, name).await;
        }
        Membership::Join(_) | Membership::None => {}
    }

    // The ports show whether an earlier step, or an upstream controller, has begun this machine.
    let existing_ports = create_ports::find_existing(session, desired, resolved).await?;
    if let Some(waiting) = launch_marker::wait_if_recent(&existing_ports, provider.create_timeout) {
        return Ok(waiting);
    }
    launch_marker::clear_all(session, &desired.owner, &existing_ports).await?;
    upstream_volumes::adopt_unattached(session, desired, &existing_ports).await?;

    let port_ids = create_ports::ensure_all(session, desired, resolved, existing_ports).await?;
    let mut warnings = resolved.warnings.clone();
    let volumes =
        create_volumes::ensure_all(session, desired, &resolved.image_id, &mut warnings).await?;
    let volume_ids = match volumes {
        Volumes::Available(ids) => ids,
        Volumes::Pending(progress) => return Ok(progress),
    };
    if let Some(id) = unscheduled_group_member(session, &resolved.group).await? {
        let reason = format!("waiting for Nova to place {id}, of the same server group");
        return Ok(Progress::pending(POLL_INTERVAL, reason, None));
    }

    let mut call = server::create(desired, resolved, &port_ids, &volume_ids, user_data);
    if !volume_ids.is_empty() {
        let max_microversion = session.max_microversion().await?;
        call.microversion = max_microversion.clamp(BASE_MICROVERSION, MULTIATTACH_MICROVERSION);
    }
    let (Some(port), Some(port_id)) = (resolved.ports.first(), port_ids.first()) else {
        return Err(misconfigured(&PORTS, "gives the server no port; add one"));
    };
    let marker = LaunchMarker { port, port_id };
    if let Some(waiting) = marker.set(session, &desired.owner, &resolved.ports).await? {
        return Ok(waiting);
    }
    let mut server = request_server(session, desired, &call, &marker).await?;

    // Nova's reply to the request has no status.
    server["status"] = BUILD.into();
    let mut observed = status::observed(session, desired, &server);
    observed.warnings = warnings;
    Ok(status::just_created(observed))
}

fn waiting_for_group(name: &str) -> Progress {
    let reason = format!(
        "waiting for the OpenStackServerGroup {} to be ready; Nova has no such group yet",
        quote(name)
    );
    Progress::pending(POLL_INTERVAL, reason, None)
}

/// Sends the request for the server. If that fails and no server can come of it, the launch marker
/// is removed.
async fn request_server(
    session: &Session,
    desired: &DesiredServer,
    call: &Call,
    marker: &LaunchMarker<'_>,
) -> Result<Value, Error> {
    let error = match session.create(call).await {
        Ok(server) => return Ok(server),
        Err(error) => error,
    };
    if may_still_take_effect(&error) {
        return Err(error);
    }
    if lost_race_to_other_caller(session, desired, &error).await {
        return Err(error.with_kind(ErrorKind::Transient));
    }
    marker.clear(session).await;

    // A group that was created twice may have been deleted again since it was looked up.
    let is_our_group = desired.creates_missing_group() || desired.spec.server_group_ref.is_some();
    if is_our_group && error.message().contains("Instance group") {
        return Err(error.with_kind(ErrorKind::Transient));
    }
    Err(error)
}

/// Returns whether Nova may yet act on a request that failed with this error. That is so if no
/// reply came, or only one from a proxy that stopped waiting.
fn may_still_take_effect(error: &Error) -> bool {
    matches!(error.code(), None | Some("408" | "502" | "504"))
}

/// Returns whether Nova refused a port or a volume because another caller's server has taken it.
async fn lost_race_to_other_caller(
    session: &Session,
    desired: &DesiredServer,
    error: &Error,
) -> bool {
    // Nova reserves a volume before it lists the server, so only the message can show this case.
    if error.message().contains("to reserve") {
        return true;
    }
    let servers = servers::find_owned(session, desired, None).await;
    servers.is_ok_and(|servers| !servers.is_empty())
}

/// Encodes user data in base64. Fails if it is too long for Nova.
fn encode_user_data(user_data: &UserData) -> Result<String, Error> {
    let length = user_data.expose().len();
    if length > MAX_USER_DATA_BYTES {
        return Err(configuration_error(format!(
            "the user data has {length} bytes, and Nova takes {MAX_USER_DATA_BYTES}; compress it, \
             or have it fetch the rest"
        )));
    }
    Ok(BASE64_STANDARD.encode(user_data.expose()))
}

/// Returns the ID of a server that has no host yet, in the same group with a strict policy.
///
/// Nova's scheduler sees a member only once it has a host. So two that are created together could
/// be sent to the same host, or to different ones, against their policy.
async fn unscheduled_group_member(
    session: &Session,
    membership: &Membership,
) -> Result<Option<String>, Error> {
    let Membership::Join(found) = membership else { return Ok(None) };
    let Some(group) = found.resource() else { return Ok(None) };
    if !has_strict_policy(group) || member_count(group) == 0 {
        return Ok(None);
    }
    let list_building = Compute.list("servers/detail", "servers").with_query("status", [BUILD]);
    for server in session.find(&list_building).await? {
        let id = text(&server, "id");
        if text(&server, "hostId").is_empty() && has_member(group, id) {
            return Ok(Some(id.to_owned()));
        }
    }
    Ok(None)
}
