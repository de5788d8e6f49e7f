//! Takes over the volumes that upstream's controllers made for a machine.
//!
//! Their names and descriptions do not say which cluster they are for, and two clusters in one
//! project may each have a `worker-0`. So a port or a server has to show that, and the volume is
//! marked while that still exists.

use machine_api_provider::Error;
use serde_json::Value;

use super::session::Session;
use super::volumes::{attachments, is_held, owned};
use crate::call::Service::BlockStorage;
use crate::owner::Owner;
use crate::plan::server::Blueprint;
use crate::plan::volumes::{self, Volume};
use crate::text;

/// Marks the unused volumes, if one of `ports` shows that upstream began this machine.
pub(super) async fn mark_if_begun(
    session: &Session,
    blueprint: &Blueprint,
    ports: &[Value],
) -> Result<(), Error> {
    let (owner, all_wanted) = (&blueprint.owner, volumes::wanted(blueprint, ""));
    // Only the first port counts. The others keep upstream's description after we have launched.
    let Some((name, _)) = blueprint.ports().into_iter().next() else { return Ok(()) };
    let is_begun =
        ports.iter().any(|port| port["name"] == *name && owner.has_upstream_description(port));
    if !is_begun || all_wanted.is_empty() || !session.client.has(BlockStorage).await? {
        return Ok(());
    }
    let marked = owned(session, owner).await?;
    for wanted in &all_wanted {
        if marked.iter().any(|volume| volume["name"] == *wanted.name) {
            continue;
        }
        // Like upstream, we take neither one of several nor one of another size.
        if let [only] = &unused(session, owner, wanted).await?[..]
            && only["size"] == *wanted.requested("size")
        {
            mark(session, only, wanted).await?;
        }
    }
    Ok(())
}

/// Marks the volumes that are to go with a server of upstream's, in case Nova leaves them.
pub(super) async fn mark_those_of(
    session: &Session,
    blueprint: &Blueprint,
    server: &Value,
) -> Result<(), Error> {
    let doomed: Vec<_> =
        attachments(server).filter(|one| one["delete_on_termination"] == true).collect();
    if doomed.is_empty() {
        return Ok(());
    }
    for wanted in &volumes::wanted(blueprint, "") {
        for volume in named(session, &blueprint.owner, wanted).await? {
            if doomed.iter().any(|one| one["id"] == volume["id"]) {
                mark(session, &volume, wanted).await?;
            }
        }
    }
    Ok(())
}

/// Names each unused volume that looks like the wanted one, and that was not taken over.
pub(super) async fn warnings(
    session: &Session,
    owner: &Owner,
    wanted: &Volume,
) -> Result<Vec<String>, Error> {
    let warning = |volume: &Value| {
        format!(
            "the volume {} is named {} too, and is left alone, since it may be another \
             cluster's; delete it if it is not",
            text(volume, "id"),
            wanted.name
        )
    };
    Ok(unused(session, owner, wanted).await?.iter().map(warning).collect())
}

async fn unused(session: &Session, owner: &Owner, wanted: &Volume) -> Result<Vec<Value>, Error> {
    let mut found = named(session, owner, wanted).await?;
    found.retain(|volume| !is_held(volume));
    Ok(found)
}

/// Returns the volumes that upstream made for a machine of this name, in any cluster.
async fn named(session: &Session, owner: &Owner, wanted: &Volume) -> Result<Vec<Value>, Error> {
    let mut found = session.find(&volumes::by_name(&wanted.name)).await?;
    found.retain(|volume| {
        volume["name"] == *wanted.name
            && volume["status"] != "deleting"
            && owner.has_upstream_volume_description(volume)
    });
    Ok(found)
}

async fn mark(session: &Session, volume: &Value, wanted: &Volume) -> Result<(), Error> {
    let mark = BlockStorage.create("volumes", "metadata", wanted.requested("metadata").clone());
    session.update(&mark.on(text(volume, "id")).on("metadata")).await
}
