//! One step towards a new server: every lookup, and then whatever is still missing.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use machine_api_provider::{Error, ErrorKind, Progress, UserData};
use machine_api_support::text::quote;

use super::claim::{self, Claim};
use super::session::Session;
use super::{OpenStackProvider, POLL, groups, ports, servers, status, upstream_volumes, volumes};
use crate::call::Service::Compute;
use crate::call::{Call, NOVA_BASE};
use crate::kinds::BUILD;
use crate::plan::groups::{Membership, is_strict};
use crate::plan::lookups::Lookups;
use crate::plan::ports::PORTS;
use crate::plan::resolve::resolve;
use crate::plan::server::{self, Blueprint};
use crate::{misconfigured, text, texts};

/// In base64, as Nova counts it.
const MAX_USER_DATA_BYTES: usize = 65_535;

/// The microversion from which a server can boot with a multi-attach volume.
const WITH_MULTIATTACH: u8 = 60;

pub(super) async fn step(
    provider: &OpenStackProvider,
    blueprint: &Blueprint,
    user_data: Option<&UserData>,
) -> Result<Progress, Error> {
    let session = &*provider.session;
    let user_data = user_data.map(encode).transpose()?;
    let found = &look_up(session, |lookups| resolve(blueprint, lookups)).await?;
    match &found.group {
        Membership::Wait(name) => {
            let reason = format!(
                "waiting for the OpenStackServerGroup {} to be ready; Nova has no such group yet",
                quote(name)
            );
            return Ok(Progress::pending(POLL, reason, None));
        }
        Membership::Create(name) => return groups::create_named(provider, name).await,
        Membership::Join(_) | Membership::None => {}
    }
    let existing = ports::existing(session, blueprint, found).await?;
    if let Some(waiting) = claim::awaited(&existing, provider.create_timeout) {
        return Ok(waiting);
    }
    claim::release_all(session, &blueprint.owner, &existing).await?;
    upstream_volumes::mark_if_begun(session, blueprint, &existing).await?;
    let port_ids = ports::ensure(session, blueprint, found, existing).await?;
    let mut warnings = found.warnings.clone();
    let volume_ids =
        match volumes::ensure(session, blueprint, &found.image_id, &mut warnings).await? {
            Ok(ids) => ids,
            Err(pending) => return Ok(pending),
        };
    if let Some(id) = unplaced_member(session, &found.group).await? {
        return Ok(Progress::pending(
            POLL,
            format!("waiting for Nova to place {id}, of the same server group"),
            None,
        ));
    }

    let nova_minor = if volume_ids.is_empty() {
        NOVA_BASE
    } else {
        session.nova_minor().await?.clamp(NOVA_BASE, WITH_MULTIATTACH)
    };
    let call =
        Call { nova_minor, ..server::create(blueprint, found, &port_ids, &volume_ids, user_data) };
    let (Some(port), Some(port_id)) = (found.ports.first(), port_ids.first()) else {
        return Err(misconfigured(&PORTS, "gives the server no port; add one"));
    };
    let claim = Claim { port, port_id };
    if let Some(yielded) = claim.take(session, &blueprint.owner, &found.ports).await? {
        return Ok(yielded);
    }
    let mut server = match session.create(&call).await {
        Ok(server) => server,
        Err(error) => return Err(after_failure(session, blueprint, &claim, error).await),
    };
    server["status"] = BUILD.into();
    let mut observed = status::observed(session, blueprint, &server);
    observed.warnings = warnings;
    Ok(status::not_yet_running(observed))
}

/// Gives the claim up if no server can come of the request, and returns the error to report.
async fn after_failure(
    session: &Session,
    blueprint: &Blueprint,
    claim: &Claim<'_>,
    error: Error,
) -> Error {
    if claim::may_take_effect(&error) {
        return error;
    }
    // Nova refuses a port or a volume that another caller's server has just taken. It reserves a
    // volume before it lists the server.
    if error.message().contains("to reserve")
        || servers::all_of(session, blueprint, None).await.is_ok_and(|all| !all.is_empty())
    {
        return error.with_kind(ErrorKind::Transient);
    }
    claim.give_up(session).await;
    retry_if_group_vanished(error, blueprint)
}

fn encode(user_data: &UserData) -> Result<String, Error> {
    let (length, most) = (user_data.expose().len(), MAX_USER_DATA_BYTES / 4 * 3);
    if length > most {
        let message = format!(
            "the user data has {length} bytes, and Nova takes {most}; compress it, or have it fetch the rest"
        );
        return Err(Error::new(ErrorKind::Configuration, message));
    }
    Ok(BASE64_STANDARD.encode(user_data.expose()))
}

/// Runs `resolve` once to learn its questions, and again with the cloud's answers.
pub(super) async fn look_up<T>(
    session: &Session,
    resolve: impl Fn(&mut Lookups) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut lookups = Lookups::after(0);
    resolve(&mut lookups)?;
    let mut answers = Vec::new();
    for (call, _) in lookups.asked() {
        answers.push(session.find(call).await?);
    }
    lookups.set_answers(answers);
    resolve(&mut lookups)
}

/// Nova's scheduler sees a member only once it has a host, so two that are created together can be
/// sent to the same one, or to different ones, against their policy.
async fn unplaced_member(session: &Session, group: &Membership) -> Result<Option<String>, Error> {
    let Membership::Join(group) = group else { return Ok(None) };
    let Some(group) = group
        .resource()
        .filter(|group| is_strict(group) && texts(group, "members").next().is_some())
    else {
        return Ok(None);
    };
    let building =
        session.find(&Compute.list("servers/detail", "servers").with("status", [BUILD])).await?;
    let mut unplaced = building
        .iter()
        .filter(|server| text(server, "hostId").is_empty())
        .map(|server| text(server, "id"));
    Ok(unplaced.find(|id| texts(group, "members").any(|member| member == *id)).map(str::to_owned))
}

/// A group that was made twice may have been taken back since it was looked up.
fn retry_if_group_vanished(error: Error, blueprint: &Blueprint) -> Error {
    let is_ours = blueprint.creates_group() || blueprint.spec.server_group_ref.is_some();
    if is_ours && error.message().contains("Instance group") {
        return error.with_kind(ErrorKind::Transient);
    }
    error
}
