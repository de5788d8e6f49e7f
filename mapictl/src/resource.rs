//! Pairs an object with its provider, so that a command can treat every kind and cloud alike.

#![cfg_attr(
    not(all(feature = "aws", feature = "ibmcloud", feature = "openstack")),
    allow(dead_code, reason = "a build may lack a cloud")
)]

use machine_api::prelude::{Context, Handle, Progress, Provider, Request, Valid, validate};
use machine_api::provider::{Error, ErrorKind, Recordable, UserData, async_trait};
use machine_api::types::k8s_openapi::Metadata;
use machine_api::types::meta::v1::ObjectMeta;
use machine_api::validation::Validate;
use serde::Serialize;

/// Names the provider's method that a command calls: `apply` ensures, and `status` observes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operation {
    Ensure,
    Observe,
    Delete,
}

/// Holds what goes into a new instance beside its spec.
#[derive(Default)]
pub(crate) struct LaunchOptions {
    pub(crate) user_data: Option<UserData>,
    pub(crate) failure_domain: Option<String>,
}

impl LaunchOptions {
    fn add_to<'a, R>(&self, mut request: Request<'a, R>) -> Request<'a, R> {
        if let Some(user_data) = &self.user_data {
            request = request.with_user_data(user_data.clone());
        }
        if let Some(zone) = &self.failure_domain {
            request = request.with_failure_domain(zone);
        }
        request
    }
}

/// Represents a machine, a server group or a cluster, together with the provider of its cloud.
#[async_trait(?Send)]
pub(crate) trait CloudResource {
    /// Takes one step of the operation, and records the progress on the object.
    async fn step(
        &mut self,
        operation: Operation,
        launch: &LaunchOptions,
        context: &Context,
    ) -> Result<Progress, Error>;

    /// Lists all that a deletion would remove, where that is more than the object itself names.
    async fn owned_resources(&self) -> Result<Vec<OwnedResource>, Error> {
        Ok(Vec::new())
    }
}

/// Identifies something in the cloud that is deleted with its cluster.
#[derive(Serialize)]
pub(crate) struct OwnedResource {
    pub(crate) kind: &'static str,
    pub(crate) name: String,
    pub(crate) id: String,
}

/// Pairs an object of any kind with a provider of that kind.
pub(crate) fn with_provider<R>(
    object: R,
    provider: impl Provider<R> + 'static,
) -> Box<dyn CloudResource>
where
    R: Validate + Recordable + Metadata<Ty = ObjectMeta> + Sync + 'static,
{
    Box::new(ObjectWithProvider { object, provider: Box::new(provider) })
}

/// Validates a copy of the object, and gives its findings as a provider's error.
pub(crate) fn validated<R: Validate>(object: &R, context: &Context) -> Result<Valid<R>, Error> {
    validate(object.clone(), context)
        .map_err(|report| Error::new(ErrorKind::Configuration, report.to_string()))
}

struct ObjectWithProvider<R> {
    object: R,
    provider: Box<dyn Provider<R>>,
}

#[async_trait(?Send)]
impl<R: Validate + Recordable + Metadata<Ty = ObjectMeta> + Sync> CloudResource
    for ObjectWithProvider<R>
{
    async fn step(
        &mut self,
        operation: Operation,
        launch: &LaunchOptions,
        context: &Context,
    ) -> Result<Progress, Error> {
        let progress = match operation {
            Operation::Observe => {
                let handle = Handle::of(&self.object, context)?;
                self.provider.observe(&handle).await?
            }
            Operation::Delete => {
                let handle = Handle::of(&self.object, context)?;
                self.provider.delete(&handle).await?
            }
            Operation::Ensure => {
                // It is validated at each step, since recording progress edits the object.
                let valid = validated(&self.object, context)?;
                let request = launch.add_to(Request::new(&valid));
                self.provider.ensure(&request).await?
            }
        };
        progress.record(&mut self.object);
        Ok(progress)
    }
}
