//! Finds, creates and deletes a Machine's instance. These are the three methods of `Provider`.

use machine_api_provider::{Error, Progress, UserData};

use super::lookup;
use super::progress::{POLL_INTERVAL, Readiness, pending};
use super::scope::MachineScope;
use super::user_data::{self, CheckedUserData};
use crate::client::failure::{Failure, ignore_not_found};
use crate::names::POINTER_IGNITION_INTERFACE;
use crate::operations as op;
use crate::resource::{Instance, Phase, Resource};

/// Holds the result of looking for a Machine's instance.
enum Found {
    Owned(Box<Resource<Instance>>),
    /// An instance has the Machine's name, but is not the cluster's.
    NotOwned {
        id: String,
    },
    Nothing,
}

impl MachineScope<'_> {
    /// Creates the instance if there is none. Once it runs, tags it, and adds a control-plane
    /// machine to the API load balancers.
    pub(super) async fn ensure(&self, user_data: Option<&UserData>) -> Result<Progress, Error> {
        self.config.names.check()?;
        let was_created = self.recorded_instance_id().is_some();
        // Once the instance exists, what it booted with no longer matters.
        let user_data = match user_data {
            Some(data) if !was_created => {
                Some(CheckedUserData::new(data, self.uses_pointer_ignition)?)
            }
            _ => None,
        };

        let instance = match self.find_instance().await? {
            Found::Owned(instance) => *instance,
            Found::NotOwned { id } => return Err(self.name_taken_error(&id)),
            Found::Nothing if was_created => return Ok(self.absent_or_lost()),
            Found::Nothing => match self.create_instance(user_data).await? {
                Readiness::Ready(instance) => instance,
                Readiness::Pending(reason) => return Ok(pending(reason)),
            },
        };
        let mut observed = match self.instance_progress(&instance).await? {
            Progress::Ready(observed) => observed,
            not_ready => return Ok(not_ready),
        };

        // A failure to tag is reported last, so that it cannot keep a master out of the pools.
        let tag_result = self.ensure_tags(&instance).await;
        let membership = self.join_pools(&instance).await?;
        observed.warnings.extend(tag_result?);
        Ok(match membership {
            Readiness::Ready(()) => Progress::Ready(observed),
            Readiness::Pending(reason) => Progress::pending(POLL_INTERVAL, reason, Some(observed)),
        })
    }

    /// Reports on the instance, and changes nothing.
    pub(super) async fn observe(&self) -> Result<Progress, Error> {
        let found = self.find_instance().await?;
        if let Found::Owned(instance) = &found {
            return self.instance_progress(instance).await;
        }
        if matches!(found, Found::Nothing)
            && self.recorded_instance_id().is_none()
            && let Some(leftover) = self.describe_leftover().await?
        {
            return Ok(pending(format!(
                "it has no instance, but {leftover}; `delete` clears that"
            )));
        }
        Ok(self.absent_or_lost())
    }

    /// Describes something that `delete` would still remove, for a Machine without an instance.
    async fn describe_leftover(&self) -> Result<Option<String>, Error> {
        if let Some(member) = self.own_pool_members(None).await?.first() {
            return Ok(Some(format!("{} is in {}", member.address(), member.balancer.name)));
        }
        if self.uses_pointer_ignition && user_data::is_stored(&self.session, &self.config).await? {
            return Ok(Some("its Ignition config is in Object Storage".to_owned()));
        }
        Ok(None)
    }

    /// Takes the Machine out of the API load balancers, and then deletes its instance.
    pub(super) async fn delete(&self) -> Result<Progress, Error> {
        let instance = match self.find_instance().await? {
            Found::Owned(instance) => Some(*instance),
            Found::NotOwned { .. } if self.recorded_instance_id().is_none() => {
                return Ok(Progress::Absent);
            }
            Found::NotOwned { .. } | Found::Nothing => None,
        };
        if let Readiness::Pending(reason) = self.leave_pools(instance.as_ref()).await? {
            return Ok(pending(reason));
        }
        if let Some(instance) = instance {
            return self.delete_instance(&instance).await;
        }
        if self.uses_pointer_ignition {
            user_data::delete_stored(&self.session, &self.config).await?;
        }
        Ok(Progress::Absent)
    }

    async fn delete_instance(&self, instance: &Resource<Instance>) -> Result<Progress, Error> {
        let mut reason = format!("{} is deleting", instance.id);
        let mut warnings = Vec::new();
        // Only the instance shows that there is a stored config. So deleting that is tried first,
        // and at each call. A failure must not keep the instance running.
        if instance.details.primary_network_interface.name == POINTER_IGNITION_INTERFACE
            && let Err(error) = user_data::delete_stored(&self.session, &self.config).await
        {
            // An object's status keeps the reason of a pending call, and not its warnings.
            reason = format!("{reason}, but {}", error.message());
            warnings.push(error.message().to_owned());
        }
        if instance.phase() != Phase::Deleting {
            let call = op::DELETE_INSTANCE.with("id", instance.id.as_str());
            ignore_not_found(self.session.send(&call).await).map_err(Failure::into_error)?;
        }
        let mut observed = self.observed(instance, "deleting").await?;
        observed.warnings = warnings;
        Ok(Progress::pending(POLL_INTERVAL, reason, Some(observed)))
    }

    /// Returns the progress of a Machine that has no instance. It is lost if it once had one.
    fn absent_or_lost(&self) -> Progress {
        match self.recorded_instance_id() {
            Some(id) => Progress::lost(format!("{id} no longer exists"), None),
            None => Progress::Absent,
        }
    }

    /// Looks for the instance by its recorded ID, and then by its name, since upstream's controller
    /// may have replaced it.
    async fn find_instance(&self) -> Result<Found, Error> {
        let config = &self.config;
        let recorded = self.get_recorded_instance().await?;
        let is_recorded = recorded.is_some();
        let instance = match recorded {
            Some(instance) => Some(instance),
            None => self.session.find(config.find_instance(), config.name).await?,
        };
        let Some(instance) = instance else { return Ok(Found::Nothing) };

        let is_owned = match instance.owner() {
            Some(owner) => owner == config.names.cluster_id,
            // Upstream's controller records no owner.
            None if is_recorded => true,
            None => {
                instance.vpc.name == config.vpc() && config.names.has_cluster_prefix(config.name)
            }
        };
        if is_owned {
            Ok(Found::Owned(Box::new(instance)))
        } else {
            Ok(Found::NotOwned { id: instance.id })
        }
    }

    /// Returns the instance whose ID the Machine records, if it exists and has the Machine's name.
    async fn get_recorded_instance(&self) -> Result<Option<Resource<Instance>>, Error> {
        let Some(id) = self.recorded_instance_id() else { return Ok(None) };
        let call = op::GET_INSTANCE.with("id", id);
        let result = self.session.fetch::<Resource<Instance>>(&call).await;
        let instance = ignore_not_found(result).map_err(Failure::into_error)?;
        // A manifest that was copied with its status must not claim the original's instance.
        Ok(instance.filter(|instance| instance.name == self.config.name))
    }

    fn name_taken_error(&self, instance_id: &str) -> Error {
        let message = format!(
            "is that of the instance {instance_id} in {}, which is not the cluster's; rename the \
             machine",
            self.config.region
        );
        Error::misconfigured(["metadata", "name"].into_iter().collect(), message)
    }

    /// Creates the instance, unless its image or the storage for its user data is not ready.
    async fn create_instance(
        &self,
        user_data: Option<CheckedUserData<'_>>,
    ) -> Result<Readiness<Resource<Instance>>, Error> {
        let ids = match lookup::machine_resources(&self.session, &self.config).await? {
            Readiness::Ready(ids) => ids,
            Readiness::Pending(reason) => return Ok(Readiness::Pending(reason)),
        };
        let mut boot_text = None;
        if let Some(user_data) = &user_data {
            match user_data.prepare(&self.session, &self.config, &ids.resource_group).await? {
                Readiness::Ready(text) => boot_text = Some(text),
                Readiness::Pending(reason) => return Ok(Readiness::Pending(reason)),
            }
        }
        let mut call = self.config.create_instance(&ids, boot_text.as_deref());
        if user_data.as_ref().is_some_and(CheckedUserData::needs_pointer)
            && let Some(body) = &mut call.body
        {
            body["primary_network_interface"]["name"] = POINTER_IGNITION_INTERFACE.into();
        }

        match self.session.fetch(&call).await {
            Ok(instance) => Ok(Readiness::Ready(instance)),
            // Another caller may have created it first.
            Err(failure) if failure.may_be_duplicate() => match self.find_instance().await? {
                Found::Owned(instance) => Ok(Readiness::Ready(*instance)),
                Found::NotOwned { id } => Err(self.name_taken_error(&id)),
                Found::Nothing => Err(failure.into_error()),
            },
            Err(failure) => Err(failure.into_error()),
        }
    }
}
