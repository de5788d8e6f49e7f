//! The cluster's instance of Object Storage, and who may read it.

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::quote;

use super::status::failure_of;
use crate::client::Session;
use crate::client::failure::unless_missing;
use crate::client::storage::Bucket;
use crate::names::Names;
use crate::resource::{Phase, Policy, Resource, ServiceInstance};
use crate::{image, operations as op};

/// The instances with this name, which need not be unique, from the oldest. Without a `state`, the
/// deleted ones are left out.
pub(super) async fn all(
    session: &Session<'_>,
    name: &str,
    group: &str,
    state: Option<&str>,
) -> Result<Vec<Resource<ServiceInstance>>, Error> {
    let mut call = image::find_storage(name, group);
    if let Some(state) = state {
        call = call.with("state", state);
    }
    let mut all = session.list::<ServiceInstance>(call).await?;
    all.retain(|one| one.name == name && one.details.resource_group_id.as_deref() == Some(group));
    all.sort_by_cached_key(|one| (one.details.created_at.clone(), one.id.clone()));
    Ok(all)
}

/// Whether the bucket is in the cluster's Object Storage.
pub(super) async fn has_bucket(
    bucket: &Bucket<'_>,
    names: Names<'_>,
    group: &str,
) -> Result<bool, Error> {
    for instance in all(bucket.session, &names.storage(), group, None).await? {
        if instance.phase() == Phase::Usable && bucket.is_in(&instance.details.guid).await? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Deletes the empty ones of `spares`, and returns the GUID of the one that has the bucket, if any.
async fn remove_spares(
    bucket: &Bucket<'_>,
    spares: &[Resource<ServiceInstance>],
) -> Result<Option<String>, Error> {
    let mut holder = None;
    for spare in spares.iter().filter(|spare| spare.phase() == Phase::Usable) {
        let guid = &spare.details.guid;
        let Some(buckets) = unless_missing(bucket.session.buckets(guid).await)? else { continue };
        if buckets.contains(&bucket.name) {
            holder = Some(guid.clone());
        } else if buckets.is_empty() {
            // One that cannot be deleted is in nobody's way, and goes with the cluster.
            match bucket.session.send(&op::DELETE_SERVICE.with("id", &**guid)).await {
                Err(failure) if failure.error.is_retryable() => return Err(failure.into()),
                _ => {}
            }
        }
    }
    Ok(holder)
}

/// The GUID of the instance that has the bucket, or else the reason to wait.
///
/// A call that arrives late, or a second caller, can make a second instance of the same name. So a
/// new one is used only once it is listed, when all callers agree on the oldest.
pub(super) async fn ensure_bucket(
    bucket: &Bucket<'_>,
    names: Names<'_>,
    group: &str,
) -> Result<Result<String, String>, Error> {
    let subject = format!("the Object Storage instance {}", quote(&names.storage()));
    let instances = all(bucket.session, &names.storage(), group, None).await?;
    let Some((oldest, spares)) = instances.split_first() else {
        bucket.session.send(&image::create_storage(names, group)).await?;
        return Ok(Err(format!("{subject} is provisioning")));
    };
    if instances.iter().any(|instance| instance.state() == "provisioning") {
        return Ok(Err(format!("{subject} is provisioning")));
    }
    if let Some(holder) = remove_spares(bucket, spares).await? {
        return Ok(Ok(holder));
    }
    match oldest.phase() {
        Phase::Usable => {}
        Phase::Failed => return Err(failure_of(oldest, &subject, "delete it, and try again")),
        _ => return Ok(Err(format!("{subject} is {}", oldest.state()))),
    }
    let guid = oldest.details.guid.clone();
    if !bucket.is_in(&guid).await? {
        match bucket.create(&guid).await {
            Err(failure) if failure.status == Some(409) && bucket.is_in(&guid).await? => {}
            Err(failure) if failure.status == Some(409) => {
                let message = format!(
                    "the bucket name {} is taken, or was freed only minutes ago, and all accounts share these names; use another cluster ID",
                    quote(&bucket.name)
                );
                let error = Error::new(ErrorKind::Configuration, message);
                return Err(error.with_source(failure.error));
            }
            other => other?,
        }
    }
    Ok(Ok(guid))
}

/// The authorizations with which the VPC service reads the instance with this GUID.
pub(super) async fn grants(
    session: &Session<'_>,
    guid: &str,
) -> Result<Vec<Resource<Policy>>, Error> {
    let call = op::LIST_POLICIES
        .with("account_id", session.account().await?)
        .with("type", "authorization");
    let mut all = session.list::<Policy>(call).await?;
    all.retain(|Resource { details, .. }| {
        details.resource.has("serviceInstance", guid)
            && details.subject.has("serviceName", "is")
            && details.subject.has("resourceType", "image")
    });
    Ok(all)
}
