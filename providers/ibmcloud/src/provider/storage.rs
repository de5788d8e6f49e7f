//! Finds or creates the cluster's Object Storage instance and its buckets.
//!
//! The names of such instances need not be unique. A call that arrives late, or a second caller,
//! can create a duplicate, so all callers agree to use the oldest.

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::quote;

use super::progress::{Readiness, failed_state_error};
use crate::call::Call;
use crate::client::Session;
use crate::client::failure::{Failure, ignore_not_found};
use crate::client::storage::Bucket;
use crate::cluster::kind::Kind;
use crate::names::Names;
use crate::resource::{Phase, Policy, Resource, ServiceInstance};
use crate::{image, operations as op};

/// Returns a resource group's Object Storage instances with this name, oldest first.
pub(super) async fn list_instances(
    session: &Session<'_>,
    name: &str,
    group_id: &str,
) -> Result<Vec<Resource<ServiceInstance>>, Error> {
    list_oldest_first(session, image::find_storage(name, group_id), name, group_id).await
}

/// Returns the instances with this name that have been deleted, and that IBM still keeps.
pub(super) async fn list_deleted_instances(
    session: &Session<'_>,
    name: &str,
    group_id: &str,
) -> Result<Vec<Resource<ServiceInstance>>, Error> {
    let call = image::find_storage(name, group_id).with("state", "pending_reclamation");
    list_oldest_first(session, call, name, group_id).await
}

async fn list_oldest_first(
    session: &Session<'_>,
    call: Call,
    name: &str,
    group_id: &str,
) -> Result<Vec<Resource<ServiceInstance>>, Error> {
    let mut instances = session.list::<ServiceInstance>(call).await?;
    instances.retain(|instance| {
        instance.name == name && instance.details.resource_group_id.as_deref() == Some(group_id)
    });
    instances.sort_by(|a, b| a.details.created_at.cmp(&b.details.created_at).then(a.id.cmp(&b.id)));
    Ok(instances)
}

/// Returns whether the bucket is in the cluster's Object Storage.
pub(super) async fn has_bucket(
    bucket: &Bucket<'_>,
    names: Names<'_>,
    group_id: &str,
) -> Result<bool, Error> {
    for instance in list_instances(bucket.session, &names.storage(), group_id).await? {
        if instance.phase() == Phase::Usable && bucket.is_in(&instance.details.guid).await? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Takes one step towards the bucket existing, and returns the GUID of the instance that has it.
pub(super) async fn ensure_bucket(
    bucket: &Bucket<'_>,
    names: Names<'_>,
    group_id: &str,
) -> Result<Readiness<String>, Error> {
    let subject = Kind::StorageInstance.describe(&names.storage());
    let instances = list_instances(bucket.session, &names.storage(), group_id).await?;
    let Some((oldest, duplicates)) = instances.split_first() else {
        let create = image::create_storage(names, group_id);
        bucket.session.send(&create).await.map_err(Failure::into_error)?;
        // The new instance is used only once it is listed, since it may not be the oldest.
        return Ok(Readiness::Pending(format!("{subject} is provisioning")));
    };
    if instances.iter().any(|instance| instance.state() == "provisioning") {
        return Ok(Readiness::Pending(format!("{subject} is provisioning")));
    }
    if let Some(guid) = delete_empty_duplicates(bucket, duplicates).await? {
        return Ok(Readiness::Ready(guid));
    }
    match oldest.phase() {
        Phase::Usable => {
            create_bucket_if_missing(bucket, &oldest.details.guid).await?;
            Ok(Readiness::Ready(oldest.details.guid.clone()))
        }
        Phase::Failed => Err(failed_state_error(oldest, &subject, "delete it, and try again")),
        Phase::Changing | Phase::Deleting => {
            Ok(Readiness::Pending(format!("{subject} is {}", oldest.state())))
        }
    }
}

/// Deletes the empty ones of `duplicates`. If one of them has the bucket, returns its GUID.
async fn delete_empty_duplicates(
    bucket: &Bucket<'_>,
    duplicates: &[Resource<ServiceInstance>],
) -> Result<Option<String>, Error> {
    let session = bucket.session;
    let mut guid_with_bucket = None;
    for duplicate in duplicates {
        if duplicate.phase() != Phase::Usable {
            continue;
        }
        let guid = &duplicate.details.guid;
        let listed = ignore_not_found(session.list_buckets(guid).await);
        let Some(buckets) = listed.map_err(Failure::into_error)? else { continue };
        if buckets.contains(&bucket.name) {
            guid_with_bucket = Some(guid.clone());
        } else if buckets.is_empty() {
            // One that cannot be deleted is in nobody's way, and is deleted with the cluster.
            let delete = op::DELETE_SERVICE_INSTANCE.with("id", guid.as_str());
            if let Err(failure) = session.send(&delete).await
                && failure.error.is_retryable()
            {
                return Err(failure.into_error());
            }
        }
    }
    Ok(guid_with_bucket)
}

async fn create_bucket_if_missing(bucket: &Bucket<'_>, storage_guid: &str) -> Result<(), Error> {
    if bucket.is_in(storage_guid).await? {
        return Ok(());
    }
    let Err(failure) = bucket.create(storage_guid).await else { return Ok(()) };
    if !failure.is_conflict() {
        return Err(failure.into_error());
    }
    // Another caller may have created it first.
    if bucket.is_in(storage_guid).await? {
        return Ok(());
    }
    let message = format!(
        "the bucket name {} is taken, or was freed only minutes ago, and all accounts share these \
         names; use another cluster ID",
        quote(&bucket.name)
    );
    Err(Error::new(ErrorKind::Configuration, message).with_source(failure.into_error()))
}

/// Returns the IAM policies that let the VPC service's images read this instance.
pub(super) async fn list_authorizations(
    session: &Session<'_>,
    storage_guid: &str,
) -> Result<Vec<Resource<Policy>>, Error> {
    let account_id = session.account_id().await?;
    let call = op::LIST_POLICIES.with("account_id", account_id).with("type", "authorization");
    let mut policies = session.list::<Policy>(call).await?;
    policies.retain(|policy| {
        let Policy { subject, resource } = &policy.details;
        resource.has("serviceInstance", storage_guid)
            && subject.has("serviceName", "is")
            && subject.has("resourceType", "image")
    });
    Ok(policies)
}
