//! Makes, adopts and removes a server's volumes.

use machine_api_provider::{Error, ErrorKind, Progress};
use serde_json::Value;

use super::endpoint::ATTACHMENTS;
use super::session::Session;
use super::{POLL, servers};
use crate::call::Service::BlockStorage;
use crate::owner::Owner;
use crate::plan::server::Blueprint;
use crate::plan::volumes::{self, SPEC_KEY};
use crate::text;

/// The IDs of the volumes, in order; or that they are not all ready.
pub(super) async fn ensure(
    session: &Session,
    blueprint: &Blueprint,
    image_id: &str,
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
        let volume = match existing.iter().find(|volume| volume["name"] == *wanted.name) {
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

/// Nova deletes those that it has attached. These are the ones that it never had, or let go of.
pub(super) async fn delete(session: &Session, owner: &Owner) -> Result<Progress, Error> {
    if !session.client.has(BlockStorage).await? {
        return Ok(Progress::Absent);
    }
    let mut progress = Progress::Absent;
    for volume in owned(session, owner).await? {
        let id = text(&volume, "id");
        match text(&volume, "status") {
            "available" | "error" => session.delete(&BlockStorage.delete("volumes", id)).await?,
            "reserved" => release(session, id).await?,
            "error_deleting" => {
                let message =
                    format!("Cinder failed to delete the volume {id}; ask the cloud's operator");
                return Err(Error::new(ErrorKind::Configuration, message));
            }
            _ => {}
        }
        progress = waiting_for(&volume);
    }
    Ok(progress)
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
async fn owned(session: &Session, owner: &Owner) -> Result<Vec<Value>, Error> {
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
