//! Finds and deletes a machine's volumes in Cinder.

use machine_api_provider::{Error, Progress};
use serde_json::Value;

use super::servers;
use super::timestamps::{LAUNCH_WINDOW, are_within, timestamp};
use crate::call::Service::BlockStorage;
use crate::errors::configuration_error;
use crate::json::{items, text};
use crate::owner::{Owner, has_any_mark};
use crate::plan::desired::DesiredServer;
use crate::plan::volumes::{list_by_owner, volumes_to_compare};
use crate::provider::client::{ATTACHMENTS_PATH, Session};
use crate::provider::requeue::POLL_INTERVAL;

/// The states in which Cinder deletes a volume.
const DELETABLE_STATES: [&str; 5] =
    ["available", "error", "error_restoring", "error_extending", "error_managing"];

/// The key under which Nova lists a server's volumes.
const VOLUMES_ATTACHED: &str = "os-extended-volumes:volumes_attached";

/// Returns the volumes that have this owner's mark.
pub(super) async fn list_owned(session: &Session, owner: &Owner) -> Result<Vec<Value>, Error> {
    let mut volumes = session.find(&list_by_owner(owner)).await?;
    // A cloud may be set up to ignore the filter.
    volumes.retain(|volume| owner.owns(volume));
    Ok(volumes)
}

/// Returns the volumes of a machine that has no server. Nova deletes the attached volumes with the
/// server, so these are the ones that it never had, or let go of.
pub(super) async fn list_leftovers(session: &Session, owner: &Owner) -> Result<Vec<Value>, Error> {
    if !session.has_service(BlockStorage).await? {
        return Ok(Vec::new());
    }
    list_owned(session, owner).await
}

/// Returns the marked volumes of a machine that has a server. It makes no call for a server that we
/// did not create, or that neither has nor should have a volume of its own.
pub(super) async fn list_for_server(
    session: &Session,
    desired: &DesiredServer,
    server: &Value,
) -> Result<Vec<Value>, Error> {
    let has_or_wants_volumes =
        !ids_deleted_with(server).is_empty() || !volumes_to_compare(desired).is_empty();
    if !has_or_wants_volumes || !has_any_mark(server) {
        return Ok(Vec::new());
    }
    list_owned(session, &desired.owner).await
}

/// Returns the IDs of the volumes that Nova deletes with the server. The volumes of the node's pods
/// are not among them.
pub(super) fn ids_deleted_with(server: &Value) -> Vec<&Value> {
    let attachments = items(server, VOLUMES_ATTACHED).iter();
    let deleted = attachments.filter(|attachment| attachment["delete_on_termination"] == true);
    deleted.map(|attachment| &attachment["id"]).collect()
}

/// Returns whether Nova lists the volume on this server.
pub(super) fn is_attached_to(server: &Value, volume: &Value) -> bool {
    items(server, VOLUMES_ATTACHED).iter().any(|attachment| attachment["id"] == volume["id"])
}

/// Returns whether any server has the volume, or has reserved it.
pub(super) fn is_in_use(volume: &Value) -> bool {
    matches!(text(volume, "status"), "reserved" | "attaching" | "in-use" | "detaching")
        || !items(volume, "attachments").is_empty()
}

/// Holds an unused volume with the same name and mark as one that the server has.
pub(super) struct DuplicateVolume<'a> {
    pub(super) volume: &'a Value,
    /// Whether the two were created at about the same time. If not, this one may hold data: a
    /// restored backup has the name and the mark of its original.
    pub(super) is_from_same_launch: bool,
}

/// Returns the duplicates among the machine's volumes.
pub(super) fn duplicates<'a>(server: &Value, owned: &'a [Value]) -> Vec<DuplicateVolume<'a>> {
    let (attached, unattached): (Vec<_>, Vec<_>) =
        owned.iter().partition(|volume| is_attached_to(server, volume));
    let mut duplicates = Vec::new();
    for volume in unattached {
        if !is_in_use(volume)
            && let Some(original) = attached.iter().find(|other| other["name"] == volume["name"])
        {
            let created = timestamp(volume, "created_at");
            let original_created = timestamp(original, "created_at");
            let is_from_same_launch = are_within(LAUNCH_WINDOW, created, original_created);
            duplicates.push(DuplicateVolume { volume, is_from_same_launch });
        }
    }
    duplicates
}

/// Takes one step towards a volume being gone. It does nothing while Cinder is busy with it.
pub(super) async fn delete(session: &Session, volume: &Value) -> Result<(), Error> {
    let id = text(volume, "id");
    match text(volume, "status") {
        status if DELETABLE_STATES.contains(&status) => request_deletion(session, id).await,
        "reserved" => delete_stale_attachments(session, id).await,
        "error_deleting" => Err(configuration_error(format!(
            "Cinder failed to delete the volume {id}; ask the cloud's operator"
        ))),
        _ => Ok(()),
    }
}

async fn request_deletion(session: &Session, id: &str) -> Result<(), Error> {
    let Err(error) = session.delete(&BlockStorage.delete("volumes", id)).await else {
        return Ok(());
    };
    // Cinder also refuses a volume that somebody else has just begun to delete.
    let found = session.find(&BlockStorage.get("volumes", id, "volume")).await?;
    let is_gone_or_deleting = found.iter().all(|volume| volume["status"] == "deleting");
    if is_gone_or_deleting { Ok(()) } else { Err(error) }
}

/// Deletes a volume's attachments to servers that do not exist.
///
/// When Nova refuses a server, it can leave a volume reserved for it, and nothing else ends that.
pub(super) async fn delete_stale_attachments(
    session: &Session,
    volume_id: &str,
) -> Result<(), Error> {
    let call =
        BlockStorage.list(ATTACHMENTS_PATH, "attachments").with_query("volume_id", [volume_id]);
    for attachment in session.find(&call).await? {
        if attachment["volume_id"] != volume_id {
            continue;
        }
        let server = servers::find_by_id(session, text(&attachment, "instance")).await?;
        if server.is_none() {
            session.delete(&BlockStorage.delete(ATTACHMENTS_PATH, text(&attachment, "id"))).await?;
        }
    }
    Ok(())
}

/// Returns a pending progress that gives a volume's state.
pub(super) fn waiting_for(volume: &Value) -> Progress {
    let reason = format!("the volume {} is {}", text(volume, "id"), text(volume, "status"));
    Progress::pending(POLL_INTERVAL, reason, None)
}
