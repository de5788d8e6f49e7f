//! The cluster's instance of Object Storage, and who may read it.

use machine_api_provider::{Error, ErrorKind};
use machine_api_types::text::quote;

use super::status::failure_of;
use crate::client::Session;
use crate::client::storage::Bucket;
use crate::names::Names;
use crate::resource::{Phase, Policy, Resource, ServiceInstance};
use crate::{image, operations as op};

pub(super) async fn find(
    session: &Session<'_>,
    names: Names<'_>,
    group: &str,
) -> Result<Option<Resource<ServiceInstance>>, Error> {
    Ok(all(session, names, group, None).await?.into_iter().next())
}

/// Those with the cluster's name, which need not be unique. Without a `state`, the deleted ones are
/// left out.
pub(super) async fn all(
    session: &Session<'_>,
    names: Names<'_>,
    group: &str,
    state: Option<&str>,
) -> Result<Vec<Resource<ServiceInstance>>, Error> {
    let call = state
        .into_iter()
        .fold(image::find_storage(names, group), |call, state| call.with("state", state));
    let mut all = session.list::<ServiceInstance>(call).await?;
    all.retain(|one| {
        one.name == names.storage() && one.details.resource_group_id.as_deref() == Some(group)
    });
    Ok(all)
}

/// The GUID of the instance that has the bucket, or else the reason to wait.
pub(super) async fn ensure_bucket(
    bucket: &Bucket<'_>,
    names: Names<'_>,
    group: &str,
) -> Result<Result<String, String>, Error> {
    let instance = match find(bucket.session, names, group).await? {
        Some(instance) => instance,
        None => bucket.session.read(&image::create_storage(names, group)).await?,
    };
    let subject = format!("the Object Storage instance {}", quote(&instance.name));
    match instance.phase() {
        Phase::Usable => {}
        Phase::Failed => return Err(failure_of(&instance, &subject, "delete it, and try again")),
        _ => return Ok(Err(format!("{subject} is {}", instance.state()))),
    }
    let guid = instance.details.guid;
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
