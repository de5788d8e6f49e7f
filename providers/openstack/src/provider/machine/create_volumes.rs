//! Creates or adopts the volumes of a server that does not exist yet.

use machine_api_provider::{Error, ErrorKind, Progress};
use serde_json::Value;

use super::{upstream_volumes, volumes};
use crate::json::text;
use crate::plan::desired::DesiredServer;
use crate::plan::volumes::{DesiredVolume, desired_volumes};
use crate::provider::client::Session;

/// Says whether a server can be created with its volumes yet.
pub(super) enum Volumes {
    /// All are available. These are their IDs, in the spec's order.
    Available(Vec<String>),
    /// Cinder is still working on one of them.
    Pending(Progress),
}

/// Creates each volume of the spec that does not exist yet.
pub(super) async fn ensure_all(
    session: &Session,
    desired: &DesiredServer,
    image_id: &str,
    warnings: &mut Vec<String>,
) -> Result<Volumes, Error> {
    let all_wanted = desired_volumes(desired, image_id);
    if all_wanted.is_empty() {
        return Ok(Volumes::Available(Vec::new()));
    }
    let existing = volumes::list_owned(session, &desired.owner).await?;

    let mut ids = Vec::new();
    let mut pending = None;
    for wanted in &all_wanted {
        warnings.extend(upstream_volumes::warnings(session, &desired.owner, wanted).await?);
        let volume = match preferred(&existing, wanted) {
            Some(volume) => volume.clone(),
            None => create(session, wanted).await?,
        };
        check_is_usable(&volume, wanted)?;

        let id = text(&volume, "id");
        if volume["status"] == "reserved" {
            volumes::delete_stale_attachments(session, id).await?;
        }
        if volume["status"] != "available" {
            pending = Some(volumes::waiting_for(&volume));
        }
        ids.push(id.to_owned());
    }
    match pending {
        Some(progress) => Ok(Volumes::Pending(progress)),
        None => Ok(Volumes::Available(ids)),
    }
}

async fn create(session: &Session, wanted: &DesiredVolume) -> Result<Value, Error> {
    match session.create(&wanted.create).await {
        Err(error) if error.kind() == ErrorKind::Configuration => {
            Err(error.with_field(wanted.field.clone()))
        }
        result => result,
    }
}

/// Picks the oldest usable volume of the wanted name, so that every caller picks the same one of a
/// volume that exists twice.
fn preferred<'a>(existing: &'a [Value], wanted: &DesiredVolume) -> Option<&'a Value> {
    let candidates = existing.iter().filter(|volume| volume["name"] == *wanted.name);
    candidates.min_by_key(|volume| {
        let is_unusable =
            has_failed(volume) || volume["status"] == "deleting" || !wanted.has_same_spec(volume);
        (is_unusable, text(volume, "created_at"), text(volume, "id"))
    })
}

/// Fails if a volume is broken or outdated. One that is being deleted passes, since a later step
/// creates it again.
fn check_is_usable(volume: &Value, wanted: &DesiredVolume) -> Result<(), Error> {
    let problem = if has_failed(volume) {
        "could not be made, and Cinder's messages say why"
    } else if volume["status"] != "deleting" && !wanted.has_same_spec(volume) {
        "was made for an earlier spec"
    } else {
        return Ok(());
    };
    let id = text(volume, "id");
    let message = format!("the volume {id} {problem}; delete the machine, and create it again");
    Err(Error::misconfigured(wanted.field.clone(), message))
}

fn has_failed(volume: &Value) -> bool {
    text(volume, "status").starts_with("error")
}
