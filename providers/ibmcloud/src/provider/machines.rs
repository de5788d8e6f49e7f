//! A machine's life: find its instance, make it, finish it, remove it.

use machine_api_provider::{Error, ErrorKind, Handle, Progress, UserData};
use machine_api_support::names::id_in_provider_id;
use machine_api_support::text::{non_empty, quote};
use machine_api_types::machine::v1beta1::Machine;
use serde::Deserialize;

use super::user_data::{self, BootConfig};
use super::{IbmCloudProvider, POLL, resolve, waiting};
use crate::client::Session;
use crate::client::failure::unless_missing;
use crate::machine::{Blueprint, attach_tags};
use crate::names::{Names, POINTER_MARK};
use crate::operations as op;
use crate::resource::{Instance, Phase, Reference, Resource};

pub(super) struct Scope<'a> {
    pub(super) session: Session<'a>,
    pub(super) blueprint: Blueprint<'a>,
    pub(super) machine: &'a Machine,
    uses_pointer_ignition: bool,
}

enum Found {
    Ours(Box<Resource<Instance>>),
    /// Another's instance has the name.
    Foreign(String),
    Nothing,
}

impl<'a> Scope<'a> {
    pub(super) fn new(
        provider: &'a IbmCloudProvider,
        handle: &Handle<'a, Machine>,
    ) -> Result<Self, Error> {
        let blueprint = Blueprint::of(handle)?;
        let of_cluster = provider.client.endpoints.missing_from_facts(handle.cluster_facts())?;
        Ok(Self {
            session: provider.client.session(blueprint.region, of_cluster)?,
            blueprint,
            machine: handle.object(),
            uses_pointer_ignition: provider.uses_pointer_ignition,
        })
    }

    pub(super) async fn ensure(&self, user_data: Option<&UserData>) -> Result<Progress, Error> {
        Names::checked(self.blueprint.names.0)?;
        // Once the instance exists, what it booted with no longer matters.
        let user_data = user_data.filter(|_| self.recorded_id().is_none());
        let config =
            user_data.map(|data| BootConfig::new(data, self.uses_pointer_ignition)).transpose()?;
        let instance = match self.find().await? {
            Found::Ours(instance) => *instance,
            Found::Foreign(id) => return Err(self.name_is_taken(&id)),
            Found::Nothing if self.recorded_id().is_some() => return Ok(self.absence()),
            Found::Nothing => match self.create(config).await? {
                Ok(instance) => instance,
                Err(reason) => return Ok(waiting(reason)),
            },
        };
        let mut observed = match self.progress(&instance).await? {
            Progress::Ready(observed) => observed,
            unfinished => return Ok(unfinished),
        };
        // A failure to tag must not keep a master out of the pools.
        let tagged = self.tag(&instance).await;
        let joining = self.join_pools(&instance).await?;
        observed.warnings.extend(tagged?);
        Ok(match joining {
            Some(reason) => Progress::pending(POLL, reason, Some(observed)),
            None => Progress::Ready(observed),
        })
    }

    pub(super) async fn observe(&self) -> Result<Progress, Error> {
        match self.find().await? {
            Found::Ours(instance) => self.progress(&instance).await,
            Found::Nothing if self.recorded_id().is_none() => Ok(match self.leftover().await? {
                Some(left) => {
                    waiting(format!("it has no instance, but {left}; `delete` clears that"))
                }
                None => Progress::Absent,
            }),
            _ => Ok(self.absence()),
        }
    }

    /// Describes something that `delete` would remove of a machine without an instance.
    async fn leftover(&self) -> Result<Option<String>, Error> {
        if let Some(entry) = self.pool_entries(None).await?.first() {
            return Ok(Some(format!("{} is in {}", entry.address(), entry.balancer.name)));
        }
        if self.uses_pointer_ignition
            && user_data::is_stored(&self.session, &self.blueprint).await?
        {
            return Ok(Some("its Ignition config is in Object Storage".to_owned()));
        }
        Ok(None)
    }

    pub(super) async fn delete(&self) -> Result<Progress, Error> {
        let instance = match self.find().await? {
            Found::Ours(instance) => Some(*instance),
            Found::Foreign(_) if self.recorded_id().is_none() => return Ok(Progress::Absent),
            _ => None,
        };
        if let Some(reason) = self.leave_pools(instance.as_ref()).await? {
            return Ok(waiting(reason));
        }
        let Some(instance) = instance else {
            if self.uses_pointer_ignition {
                user_data::remove(&self.session, &self.blueprint).await?;
            }
            return Ok(Progress::Absent);
        };
        // This is tried first and at each call, since the mark goes with the instance. A failure
        // must not keep the instance running.
        let mut reason = format!("{} is deleting", instance.id);
        let mut warnings = Vec::new();
        if instance.details.primary_network_interface.name == POINTER_MARK
            && let Err(error) = user_data::remove(&self.session, &self.blueprint).await
        {
            // An object's status keeps the reason of a pending call, and not its warnings.
            reason = format!("{reason}, but {}", error.message());
            warnings.push(error.message().to_owned());
        }
        if instance.phase() != Phase::Leaving {
            unless_missing(
                self.session.send(&op::DELETE_INSTANCE.with("id", &*instance.id)).await,
            )?;
        }
        let mut observed = self.observed(&instance, "deleting").await?;
        observed.warnings = warnings;
        Ok(Progress::pending(POLL, reason, Some(observed)))
    }

    fn recorded_id(&self) -> Option<String> {
        let in_provider_id = || id_in_provider_id(&self.machine.spec.as_ref()?.provider_id, "ibm");
        non_empty(&self.recorded_status().instance_id).or_else(in_provider_id).map(str::to_owned)
    }

    fn absence(&self) -> Progress {
        self.recorded_id()
            .map_or(Progress::Absent, |id| Progress::lost(format!("{id} no longer exists"), None))
    }

    /// By its recorded ID, and else by its name: upstream's controller may have replaced it.
    async fn find(&self) -> Result<Found, Error> {
        let Blueprint { name, names, .. } = self.blueprint;
        if let Some(id) = self.recorded_id() {
            let read =
                self.session.read::<Resource<Instance>>(&op::GET_INSTANCE.with("id", id)).await;
            // A manifest copied with its status must not claim the original's instance.
            if let Some(instance) = unless_missing(read)?.filter(|instance| instance.name == name) {
                let is_ours = owner_of(&instance).is_none_or(|owner| owner == names.0);
                return Ok(if is_ours {
                    Found::Ours(instance.into())
                } else {
                    Found::Foreign(instance.id)
                });
            }
        }
        let Some(instance) = self.session.find(self.blueprint.find_instance(), name).await? else {
            return Ok(Found::Nothing);
        };
        let is_ours = match owner_of(&instance) {
            Some(owner) => owner == names.0,
            // Upstream's controller leaves no mark.
            None => instance.vpc.name == self.blueprint.vpc() && names.has_stem(name, ""),
        };
        Ok(if is_ours { Found::Ours(instance.into()) } else { Found::Foreign(instance.id) })
    }

    fn name_is_taken(&self, id: &str) -> Error {
        let message = format!(
            "is that of the instance {id} in {}, which is not the cluster's; rename the machine",
            self.blueprint.region
        );
        Error::misconfigured(["metadata", "name"].into_iter().collect(), message)
    }

    /// The instance, or else the reason to wait.
    async fn create(
        &self,
        config: Option<BootConfig<'_>>,
    ) -> Result<Result<Resource<Instance>, String>, Error> {
        let ids = match resolve::machine(&self.session, &self.blueprint).await? {
            Ok(ids) => ids,
            Err(reason) => return Ok(Err(reason)),
        };
        let needs_pointer = config.as_ref().is_some_and(BootConfig::needs_pointer);
        let mut user_data = None;
        if let Some(config) = config {
            match config.deliver(&self.session, &self.blueprint, &ids.group).await? {
                Ok(text) => user_data = Some(text),
                Err(reason) => return Ok(Err(reason)),
            }
        }
        let mut call = self.blueprint.create_instance(&ids, user_data.as_deref());
        if needs_pointer && let Some(body) = &mut call.body {
            body["primary_network_interface"]["name"] = POINTER_MARK.into();
        }
        match self.session.read(&call).await {
            // Another caller may have been quicker.
            Err(failure) if failure.may_be_duplicate() => match self.find().await? {
                Found::Ours(instance) => Ok(Ok(*instance)),
                Found::Foreign(id) => Err(self.name_is_taken(&id)),
                Found::Nothing => Err(failure.into()),
            },
            other => Ok(Ok(other?)),
        }
    }

    /// Returns warnings. Upstream's credentials may not tag, and ownership does not depend on it.
    async fn tag(&self, instance: &Resource<Instance>) -> Result<Vec<String>, Error> {
        let (tags, mut warnings) = self.blueprint.tags();
        match self.add_missing_tags(tags, &instance.crn).await {
            Err(error) if !error.is_retryable() => {
                warnings.push(format!("{} is not tagged: {error}", quote(&instance.name)));
            }
            other => other?,
        }
        Ok(warnings)
    }

    async fn add_missing_tags(&self, mut tags: Vec<String>, crn: &str) -> Result<(), Error> {
        #[derive(Deserialize)]
        struct Attached {
            results: Vec<Outcome>,
        }
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Outcome {
            is_error: bool,
            message: String,
        }

        let present: Vec<Reference> = self
            .session
            .items(op::LIST_TAGS.with("attached_to", crn).with("tag_type", "user"))
            .await?;
        tags.retain(|tag| present.iter().all(|other| other.name != *tag));
        if tags.is_empty() {
            return Ok(());
        }
        let attached: Attached = self.session.read(&attach_tags(&tags, crn)).await?;
        match attached.results.iter().find(|outcome| outcome.is_error) {
            Some(outcome) => {
                let message = format!(
                    "attach_tag failed: {}; check the access to tags",
                    self.session.safe_to_show(&outcome.message).await?
                );
                Err(Error::new(ErrorKind::Configuration, message))
            }
            None => Ok(()),
        }
    }
}

/// The ID of the cluster that an instance is marked for.
pub(super) fn owner_of(instance: &Resource<Instance>) -> Option<&str> {
    Names::owner_in(&instance.details.boot_volume_attachment.name)
}
