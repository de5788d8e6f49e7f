//! Creates what a cluster's infrastructure lacks, or only reports on it.

use machine_api_provider::{Error, Observed, Progress};
use machine_api_support::text::quote;

use super::cluster_diff::{ClusterDiff, MissingResource};
use super::delete_cluster;
use super::progress::{pending, summarize};
use crate::client::Session;
use crate::cluster::config::Cluster;
use crate::errors::platform_error;
use crate::names::Role;
use crate::operations as op;
use crate::resource::Reference;

/// Creates each missing resource whose dependencies are ready. Later calls create the others.
pub(super) async fn ensure(session: &Session<'_>, cluster: Cluster<'_>) -> Result<Progress, Error> {
    let diff = ClusterDiff::fetch(session, cluster).await?;
    if let Some(conflict) = diff.conflict {
        return Err(conflict);
    }
    if diff.missing.is_empty() {
        return Ok(cluster_progress(cluster, &diff));
    }
    check_zones_exist(session, cluster).await?;

    let mut created = Vec::new();
    for resource in &diff.missing {
        if !resource.create.can_be_sent() {
            continue;
        }
        match session.send(&resource.create).await {
            Ok(()) => created.push(resource.describe()),
            // Another caller may have created it first.
            Err(failure)
                if failure.may_be_duplicate() && exists_now(session, cluster, resource).await? => {}
            Err(failure) => {
                let context = format!("{} cannot be created", resource.describe());
                return Err(failure.into_error().with_context(&context));
            }
        }
    }
    if created.is_empty() {
        return Ok(cluster_progress(cluster, &diff));
    }
    Ok(pending(format!("creating {}", summarize(&created))))
}

/// Reports on the cluster's infrastructure, and changes nothing.
pub(super) async fn observe(
    session: &Session<'_>,
    cluster: Cluster<'_>,
) -> Result<Progress, Error> {
    let diff = ClusterDiff::fetch(session, cluster).await?;
    if !diff.has_managed_resources {
        return observe_leftovers(session, cluster).await;
    }
    if let Some(conflict) = diff.conflict {
        return Err(conflict);
    }
    Ok(cluster_progress(cluster, &diff))
}

/// Reports on a cluster that has none of its infrastructure.
///
/// It may still own something that no config asks for, if a deletion stopped at a volume, say.
async fn observe_leftovers(session: &Session<'_>, cluster: Cluster<'_>) -> Result<Progress, Error> {
    let mut leftovers = Vec::new();
    for resource in delete_cluster::owned_resources(session, cluster).await? {
        leftovers.push(format!("the {} {}", resource.kind, quote(&resource.name)));
    }
    if leftovers.is_empty() {
        return Ok(Progress::Absent);
    }
    Ok(pending(format!("all that it has is {}", summarize(&leftovers))))
}

fn cluster_progress(cluster: Cluster<'_>, diff: &ClusterDiff) -> Progress {
    if !diff.not_ready.is_empty() {
        return pending(summarize(&diff.not_ready));
    }
    if !diff.missing.is_empty() {
        let missing: Vec<_> = diff.missing.iter().map(MissingResource::describe).collect();
        return pending(format!("it lacks {}", summarize(&missing)));
    }
    Progress::Ready(Observed::new(cluster.names.cluster_id, "available"))
}

/// Lists the cluster's resources again, and returns whether one that was missing is there now.
async fn exists_now(
    session: &Session<'_>,
    cluster: Cluster<'_>,
    resource: &MissingResource,
) -> Result<bool, Error> {
    let diff = ClusterDiff::fetch(session, cluster).await?;
    Ok(!diff.is_missing(resource.kind, &resource.name))
}

/// Fails if a machine pool names a zone that the region does not have.
async fn check_zones_exist(session: &Session<'_>, cluster: Cluster<'_>) -> Result<(), Error> {
    let call = op::LIST_ZONES.with("region_name", cluster.region);
    let zones: Vec<Reference> = session.list_items(call).await?;
    let available: Vec<_> = zones.into_iter().map(|zone| zone.name).collect();
    for zone in cluster.zones(&Role::ALL) {
        if !available.contains(&zone) {
            let message = format!(
                "has no zone {}; give each pool `zones` out of {}",
                quote(&zone),
                available.join(", ")
            );
            return Err(platform_error("region", message));
        }
    }
    Ok(())
}
