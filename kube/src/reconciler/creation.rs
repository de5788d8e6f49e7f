//! The steps of a reconcile for an object whose resources should exist.

use std::time::Duration;

use machine_api_provider::{Error, Handle, Progress, Provider, Request};
use machine_api_validation::{Valid, validate, validate_launched};

use super::managed_kind::{Managed, machine_user_data};
use super::panics::without_panic;
use super::reconcile::{POLL_INTERVAL, Reconcile, invalid_spec_error};
use super::status::StatusUpdate;
use super::user_data::{BootstrapData, read_bootstrap_data};

impl<R: Managed> Reconcile<'_, R> {
    /// Handles an object that is not being deleted.
    pub(super) async fn reconcile_normal(&mut self) -> kube::Result<StatusUpdate> {
        let report = match validate(self.object().clone(), &self.context) {
            Ok(valid) => return self.ensure_resources(&valid).await,
            Err(report) => report,
        };

        // Some errors, such as a missing `ami.id`, matter only to a launch. `validate_launched`
        // lets those pass, so that an instance which exists is still looked after.
        let may_have_instance = match validate_launched(self.object().clone(), &self.context) {
            Ok(valid) if valid.is_provisioned() => return self.ensure_resources(&valid).await,
            // OpenShift's installer launches the control plane itself, so such a Machine can have
            // an instance before it has a provider ID.
            Ok(_) => true,
            // We launch nothing before the finalizer is there.
            Err(_) => self.stored.has_finalizer(),
        };

        let mut update = StatusUpdate::failed(invalid_spec_error(&report));
        if may_have_instance {
            // If this read fails too, the invalid spec is still the error to report.
            update.progress = self.observe_resources().await.ok();
        }
        Ok(update)
    }

    /// Asks the provider to create the object's resources, or to check those that exist.
    async fn ensure_resources(&mut self, valid: &Valid<R>) -> kube::Result<StatusUpdate> {
        let provider = match self.provider_for(valid).await {
            Ok(provider) => provider,
            Err(error) => return Ok(StatusUpdate::failed(error)),
        };
        let bootstrap = match self.bootstrap_data_for(valid).await {
            Ok(Some(bootstrap)) => bootstrap,
            Ok(None) => {
                let reason = "its Machine has no bootstrap data yet";
                return Ok(StatusUpdate::progress(Progress::pending(POLL_INTERVAL, reason, None)));
            }
            Err(error) => return Ok(StatusUpdate::failed(error)),
        };

        let location = match self.location_of(valid) {
            Ok(location) => location,
            Err(error) => return Ok(StatusUpdate::failed(error)),
        };
        if !self.stored.has_own_finalizer() || self.stored.has_inherited_finalizer() {
            match self.check_cloud_access(&*provider, valid).await {
                Ok(Some(Progress::Absent)) if self.was_launched_by_openshift() => {
                    let reason = "the instance that had its addresses no longer exists";
                    return Ok(StatusUpdate::progress(Progress::lost(reason, None)));
                }
                Ok(_) => self.stored.add_finalizer(&location).await?,
                Err(error) => return Ok(StatusUpdate::failed(error)),
            }
        } else if self.own_platform.is_some() {
            self.stored.patch(|object| location.complete_record_in(object)).await?;
        }

        let result = ensure(&*provider, valid, &bootstrap).await;
        if let Ok(launch) = &result
            && let Some(launched) = self.object_for_second_call(valid, launch)
        {
            let mut update = StatusUpdate::from(ensure(&*provider, &launched, &bootstrap).await);
            update.launch = Some(launch.clone());
            return Ok(update);
        }
        Ok(StatusUpdate::from(result))
    }

    /// Returns the object with its launch recorded, if the provider asks to be called again at once.
    ///
    /// That call is made in this reconcile, which saves writing a state that is over at once.
    fn object_for_second_call(&self, valid: &Valid<R>, launch: &Progress) -> Option<Valid<R>> {
        if valid.is_provisioned() || launch.retry_after() != Some(Duration::ZERO) {
            return None;
        }
        let mut object = self.object().clone();
        launch.record(&mut object);
        if !object.is_provisioned() {
            return None;
        }
        validate(object, &self.context).ok()
    }

    /// Returns whether this is a Machine that we take over, and that has had an instance. OpenShift
    /// goes by its addresses as well as by its provider ID.
    fn was_launched_by_openshift(&self) -> bool {
        let status = self.object().as_machine().and_then(|machine| machine.status.as_ref());
        let addresses = status.and_then(|status| status.addresses.as_ref());
        self.stored.has_inherited_finalizer() && addresses.is_some_and(|all| !all.is_empty())
    }

    /// Checks that the cloud answers a read, and returns the answer unless the resource has failed.
    ///
    /// This comes before the finalizer, so that an object whose cloud was never reached, as with a
    /// wrong password or region, can still be deleted.
    async fn check_cloud_access(
        &self,
        provider: &dyn Provider<R>,
        object: &R,
    ) -> Result<Option<Progress>, Error> {
        let handle = Handle::of(object, &self.context)?;
        match without_panic(async { provider.observe(&handle).await }).await {
            Ok(progress) => Ok(Some(progress)),
            // An error that describes a failed resource is still an answer from the cloud.
            Err(error) if error.observed().is_some() => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Returns what a new instance boots with, or `None` while Cluster API has yet to provide it.
    async fn bootstrap_data_for(&self, valid: &Valid<R>) -> Result<Option<BootstrapData>, Error> {
        if valid.is_provisioned() {
            // The instance has booted, and the Secret that it booted with may be gone by now.
            return Ok(Some(BootstrapData::default()));
        }
        let source = match self.on_own_platform(valid) {
            Some((own, machine)) => machine_user_data(machine, own.cloud_access(machine)?)?,
            None => valid.user_data_source()?,
        };
        read_bootstrap_data(&self.namespace, source).await
    }
}

/// Calls the provider's `ensure`.
async fn ensure<R: Managed>(
    provider: &dyn Provider<R>,
    valid: &Valid<R>,
    bootstrap: &BootstrapData,
) -> Result<Progress, Error> {
    let mut request = Request::new(valid);
    if let Some(user_data) = &bootstrap.user_data {
        request = request.with_user_data(user_data.clone());
    }
    if let Some(zone) = &bootstrap.failure_domain {
        request = request.with_failure_domain(zone.clone());
    }
    without_panic(async { provider.ensure(&request).await }).await
}
