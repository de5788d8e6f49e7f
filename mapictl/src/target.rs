//! An object together with its provider, whatever its kind.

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

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Goal {
    Ensure,
    Observe,
    Delete,
}

/// What goes into a new instance beside its spec.
#[derive(Default)]
pub(crate) struct Extras {
    pub(crate) user_data: Option<UserData>,
    pub(crate) failure_domain: Option<String>,
}

impl Extras {
    pub(crate) fn add_to<'a, R>(&self, request: Request<'a, R>) -> Request<'a, R> {
        let request = self.user_data.iter().cloned().fold(request, Request::with_user_data);
        self.failure_domain.iter().fold(request, Request::with_failure_domain)
    }
}

#[async_trait(?Send)]
pub(crate) trait Target {
    /// Takes one step, and records it on the object.
    async fn call(
        &mut self,
        goal: Goal,
        extras: &Extras,
        context: &Context,
    ) -> Result<Progress, Error>;

    /// All that a deletion would take, where that is more than the object says.
    async fn belongings(&self) -> Result<Vec<Belonging>, Error> {
        Ok(Vec::new())
    }
}

#[derive(Serialize)]
pub(crate) struct Belonging {
    pub(crate) kind: &'static str,
    pub(crate) name: String,
    pub(crate) id: String,
}

pub(crate) fn bind<R>(object: R, provider: impl Provider<R> + 'static) -> Box<dyn Target>
where
    R: Validate + Recordable + Metadata<Ty = ObjectMeta> + Sync + 'static,
{
    Box::new(Bound { object, provider: Box::new(provider) })
}

pub(crate) fn valid<R: Validate>(object: &R, context: &Context) -> Result<Valid<R>, Error> {
    validate(object.clone(), context)
        .map_err(|report| Error::new(ErrorKind::Configuration, report.to_string()))
}

struct Bound<R> {
    object: R,
    provider: Box<dyn Provider<R>>,
}

#[async_trait(?Send)]
impl<R: Validate + Recordable + Metadata<Ty = ObjectMeta> + Sync> Target for Bound<R> {
    async fn call(
        &mut self,
        goal: Goal,
        extras: &Extras,
        context: &Context,
    ) -> Result<Progress, Error> {
        let progress = match goal {
            Goal::Observe => self.provider.observe(&Handle::of(&self.object, context)?).await?,
            Goal::Delete => self.provider.delete(&Handle::of(&self.object, context)?).await?,
            Goal::Ensure => {
                // Again each time, since recording progress edits the object.
                let valid = valid(&self.object, context)?;
                self.provider.ensure(&extras.add_to(Request::new(&valid))).await?
            }
        };
        progress.record(&mut self.object);
        Ok(progress)
    }
}
