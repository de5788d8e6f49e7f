//! Makes and removes a server's volumes.

use machine_api_provider::{Error, ErrorKind, Progress};
use serde_json::Value;

use super::age::{ONE_LAUNCH, are_within, time_of};
use super::endpoint::ATTACHMENTS;
use super::session::Session;
use super::{POLL, servers, upstream_volumes};
use crate::call::Service::BlockStorage;
use crate::owner::Owner;
use crate::plan::server::Blueprint;
use crate::plan::volumes::{self, SPEC_KEY, Volume};
use crate::text;

/// The states in which Cinder deletes a volume.
const DELETABLE: [&str; 5] =
    ["available", "error", "error_restoring", "error_extending", "error_managing"];

/// The IDs of the volumes, in order; or that they are not all ready.
pub(super) async fn ensure(
    session: &Session,
    blueprint: &Blueprint,
    image_id: &str,
    warnings: &mut Vec<String>,
) -> Result<Result<Vec<String>, Progress>, Error> {
    let all_wanted = volumes::wanted(blueprint, image_id);
    let existing =
        if all_wanted.is_empty() { Vec::new() } else { owned(session, &blueprint.owner).await? };
    let (mut ids, mut pending) = (Vec::new(), None);
    for wanted in all_wanted {
        let at_fault = |error: Error| {
            if error.kind() == ErrorKind::Configuration {
                error.with_field(wanted.field.clone())
            } else {
                error
            }
        };
        warnings.extend(upstream_volumes::warnings(session, &blueprint.owner, &wanted).await?);
        let volume = match preferred(&existing, &wanted) {
            Some(volume) => volume.clone(),
            None => session.create(&wanted.create).await.map_err(at_fault)?,
        };
        let (id, status) = (text(&volume, "id"), text(&volume, "status"));
        let fault = match status {
            _ if status.starts_with("error") => {
                Some("could not be made, and Cinder's messages say why")
            }
            "deleting" => None,
            _ if volume["metadata"][SPEC_KEY] != *wanted.made_from => {
                Some("was made for an earlier spec")
            }
            _ => None,
        };
        if let Some(fault) = fault {
            let message =
                format!("the volume {id} {fault}; delete the machine, and create it again");
            return Err(at_fault(Error::new(ErrorKind::Configuration, message)));
        }
        if status == "reserved" {
            release(session, id).await?;
        }
        if status != "available" {
            pending = Some(waiting_for(&volume));
        }
        ids.push(id.to_owned());
    }
    Ok(pending.map_or(Ok(ids), Err))
}

/// Where a volume was made twice, every caller picks the same: the oldest that can serve.
fn preferred<'a>(existing: &'a [Value], wanted: &Volume) -> Option<&'a Value> {
    existing.iter().filter(|volume| volume["name"] == *wanted.name).min_by_key(|volume| {
        let is_useless = text(volume, "status").starts_with("error")
            || volume["status"] == "deleting"
            || volume["metadata"][SPEC_KEY] != *wanted.made_from;
        (is_useless, text(volume, "created_at"), text(volume, "id"))
    })
}

pub(super) fn is_held(volume: &Value) -> bool {
    matches!(text(volume, "status"), "reserved" | "attaching" | "in-use" | "detaching")
        || volume["attachments"].as_array().is_some_and(|all| !all.is_empty())
}

/// Returns the volumes of a machine that has no server. Nova deletes those that it has attached,
/// so these are the ones that it never had, or let go of.
pub(super) async fn left_over(
    session: &Session,
    blueprint: &Blueprint,
) -> Result<Vec<Value>, Error> {
    if !session.client.has(BlockStorage).await? {
        return Ok(Vec::new());
    }
    owned(session, &blueprint.owner).await
}

pub(super) async fn delete(session: &Session, blueprint: &Blueprint) -> Result<Progress, Error> {
    let mut progress = Progress::Absent;
    for volume in left_over(session, blueprint).await? {
        delete_one(session, &volume).await?;
        progress = waiting_for(&volume);
    }
    Ok(progress)
}

/// Takes one step towards a volume being gone.
pub(super) async fn delete_one(session: &Session, volume: &Value) -> Result<(), Error> {
    let id = text(volume, "id");
    match text(volume, "status") {
        status if DELETABLE.contains(&status) => {
            let Err(error) = session.delete(&BlockStorage.delete("volumes", id)).await else {
                return Ok(());
            };
            // Cinder also refuses a volume that somebody else has just begun to delete.
            let now = session.find(&BlockStorage.get("volumes", id, "volume")).await?;
            if now.iter().all(|volume| volume["status"] == "deleting") {
                Ok(())
            } else {
                Err(error)
            }
        }
        "reserved" => release(session, id).await,
        "error_deleting" => {
            let message =
                format!("Cinder failed to delete the volume {id}; ask the cloud's operator");
            Err(Error::new(ErrorKind::Configuration, message))
        }
        _ => Ok(()),
    }
}

/// Returns the marked volumes of a machine that has a server. It makes no call for one that we did
/// not make, or that neither has nor wants a volume of its own.
pub(super) async fn of_server(
    session: &Session,
    blueprint: &Blueprint,
    server: &Value,
) -> Result<Vec<Value>, Error> {
    // Those of the node's pods do not go with the server.
    let has_own = attachments(server).any(|one| one["delete_on_termination"] == true);
    let has_or_wants = has_own || !volumes::wanted(blueprint, "").is_empty();
    if !has_or_wants || blueprint.owner.has_marked(server).is_none() {
        return Ok(Vec::new());
    }
    owned(session, &blueprint.owner).await
}

pub(super) fn attachments(server: &Value) -> impl Iterator<Item = &Value> {
    server["os-extended-volumes:volumes_attached"].as_array().into_iter().flatten()
}

pub(super) fn is_attached_to(server: &Value, volume: &Value) -> bool {
    attachments(server).any(|one| one["id"] == volume["id"])
}

/// An unused volume that has the name and the mark of one that the server has.
pub(super) struct Spare<'a> {
    pub(super) volume: &'a Value,
    /// If not, it may hold data: a restored backup has the name and the mark of its original.
    pub(super) is_from_same_launch: bool,
}

pub(super) fn spares<'a>(server: &Value, owned: &'a [Value]) -> Vec<Spare<'a>> {
    let (in_use, unused): (Vec<_>, Vec<_>) =
        owned.iter().partition(|volume| is_attached_to(server, volume));
    let mut spares = Vec::new();
    for volume in unused.into_iter().filter(|volume| !is_held(volume)) {
        if let Some(twin) = in_use.iter().find(|twin| twin["name"] == volume["name"]) {
            let [made, twin_made] = [volume, twin].map(|one| time_of(one, "created_at"));
            let is_from_same_launch = are_within(ONE_LAUNCH, made, twin_made);
            spares.push(Spare { volume, is_from_same_launch });
        }
    }
    spares
}

/// When Nova refuses a server it can leave a volume reserved for it, and nothing else ends that.
async fn release(session: &Session, id: &str) -> Result<(), Error> {
    let attachments = BlockStorage.list(ATTACHMENTS, "attachments").with("volume_id", [id]);
    for attachment in
        session.find(&attachments).await?.iter().filter(|found| found["volume_id"] == id)
    {
        if servers::living(session, text(attachment, "instance")).await?.is_none() {
            session.delete(&BlockStorage.delete(ATTACHMENTS, text(attachment, "id"))).await?;
        }
    }
    Ok(())
}

/// A cloud may be set up to ignore the filter.
pub(super) async fn owned(session: &Session, owner: &Owner) -> Result<Vec<Value>, Error> {
    let mut found = session.find(&volumes::by_owner(owner)).await?;
    found.retain(|volume| owner.has_marked(volume) == Some(true));
    Ok(found)
}

fn waiting_for(volume: &Value) -> Progress {
    Progress::pending(
        POLL,
        format!("the volume {} is {}", text(volume, "id"), text(volume, "status")),
        None,
    )
}
