//! Adopts the volumes that upstream's controllers created for a machine, by marking them.
//!
//! Their names and descriptions do not say which cluster they are for, and two clusters in one
//! project may each have a `worker-0`. So a port or a server has to show whose they are, and they
//! are marked while that port or server still exists.

use machine_api_provider::Error;
use serde_json::Value;

use super::volumes;
use crate::call::Service::BlockStorage;
use crate::json::text;
use crate::owner::Owner;
use crate::plan::desired::DesiredServer;
use crate::plan::volumes::{DesiredVolume, list_by_name, volumes_to_compare};
use crate::provider::client::Session;

/// Adopts the unattached volumes, if one of `ports` shows that upstream began this machine.
pub(super) async fn adopt_unattached(
    session: &Session,
    desired: &DesiredServer,
    ports: &[Value],
) -> Result<(), Error> {
    let owner = &desired.owner;
    // Only the first port counts. The others keep upstream's description after we have launched.
    let Some(first_port) = desired.ports().into_iter().next() else { return Ok(()) };
    let was_begun_by_upstream =
        ports.iter().any(|port| port["name"] == *first_port.name && owner.is_upstream_port(port));
    let all_wanted = volumes_to_compare(desired);
    if !was_begun_by_upstream || all_wanted.is_empty() {
        return Ok(());
    }
    if !session.has_service(BlockStorage).await? {
        return Ok(());
    }

    let owned = volumes::list_owned(session, owner).await?;
    for wanted in &all_wanted {
        if owned.iter().any(|volume| volume["name"] == *wanted.name) {
            continue;
        }
        // Like upstream, we take neither one of several nor one of another size.
        let candidates = find_unused(session, owner, wanted).await?;
        if let [only] = candidates.as_slice()
            && only["size"] == *wanted.attribute("size")
        {
            adopt(session, only, wanted).await?;
        }
    }
    Ok(())
}

/// Adopts the volumes that should be deleted with a server of upstream's, in case Nova leaves them.
pub(super) async fn adopt_attached(
    session: &Session,
    desired: &DesiredServer,
    server: &Value,
) -> Result<(), Error> {
    let volume_ids = volumes::ids_deleted_with(server);
    if volume_ids.is_empty() {
        return Ok(());
    }
    for wanted in &volumes_to_compare(desired) {
        for volume in find_by_name(session, &desired.owner, wanted).await? {
            if volume_ids.contains(&&volume["id"]) {
                adopt(session, &volume, wanted).await?;
            }
        }
    }
    Ok(())
}

/// Returns a warning for each unused volume that looks like the wanted one, and was not adopted.
pub(super) async fn warnings(
    session: &Session,
    owner: &Owner,
    wanted: &DesiredVolume,
) -> Result<Vec<String>, Error> {
    let mut warnings = Vec::new();
    for volume in find_unused(session, owner, wanted).await? {
        warnings.push(format!(
            "the volume {} is named {} too, and is left alone, since it may be another \
             cluster's; delete it if it is not",
            text(&volume, "id"),
            wanted.name
        ));
    }
    Ok(warnings)
}

async fn find_unused(
    session: &Session,
    owner: &Owner,
    wanted: &DesiredVolume,
) -> Result<Vec<Value>, Error> {
    let mut found = find_by_name(session, owner, wanted).await?;
    found.retain(|volume| !volumes::is_in_use(volume));
    Ok(found)
}

/// Returns the volumes that upstream created for a machine of this name, in any cluster.
async fn find_by_name(
    session: &Session,
    owner: &Owner,
    wanted: &DesiredVolume,
) -> Result<Vec<Value>, Error> {
    let mut found = session.find(&list_by_name(&wanted.name)).await?;
    found.retain(|volume| {
        volume["name"] == *wanted.name
            && volume["status"] != "deleting"
            && owner.is_upstream_volume(volume)
    });
    Ok(found)
}

/// Gives a volume the metadata that it would have if we had created it.
async fn adopt(session: &Session, volume: &Value, wanted: &DesiredVolume) -> Result<(), Error> {
    let metadata = wanted.attribute("metadata").clone();
    let call = BlockStorage.create("volumes", "metadata", metadata);
    session.update(&call.join(text(volume, "id")).join("metadata")).await
}
