//! Finds a machine's instances, and makes sure that they are its own.

use aws_sdk_ec2::types::{self as sdk, Instance};
use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::non_empty;
use machine_api_types::machine::v1beta1::aws::InstanceState;

use super::Scope;
use super::clients::Clients;
use super::failure::{CallResult, SdkResult};
use super::limits::all_pages;
use super::to_sdk::list;
use crate::owner::Tokens;
use crate::plan::requests::{Filter, Tag};

pub(super) fn id(instance: &Instance) -> &str {
    instance.instance_id().unwrap_or_default()
}

/// An instance whose state EC2 leaves out is taken to be starting.
pub(super) fn state(instance: &Instance) -> InstanceState {
    let name = instance.state().and_then(|state| state.name());
    name.map_or(InstanceState::Pending, |name| name.as_str().into())
}

/// Whether the instance is terminated, or about to be.
pub(super) fn has_ended(instance: &Instance) -> bool {
    matches!(state(instance), InstanceState::ShuttingDown | InstanceState::Terminated)
}

pub(super) fn has_tag(tags: &[sdk::Tag], wanted: &Tag) -> bool {
    tags.iter().any(|tag| {
        tag.key() == Some(&wanted.key) && tag.value().unwrap_or_default() == wanted.value
    })
}

/// The generation of a client token, if it is one of `tokens`.
pub(super) fn generation(tokens: &Tokens, token: Option<&str>) -> Option<u64> {
    token?.strip_prefix(&tokens.prefix)?.parse::<u32>().ok().map(u64::from)
}

/// The generation after those that ended resources have used up.
pub(super) fn next_generation<'a>(
    tokens: &Tokens,
    used: impl Iterator<Item = Option<&'a str>>,
) -> u64 {
    used.filter_map(|token| generation(tokens, token)).max().map_or(0, |last| last + 1)
}

/// A machine's instances, in any state.
pub(super) struct Listing {
    pub(super) instances: Vec<Instance>,
    /// Whether the search by tags failed, so that only the recorded instance is known.
    pub(super) is_partial: bool,
}

impl Scope<'_> {
    /// The recorded instance, and every other one with the machine's marks.
    pub(super) async fn instances(&self) -> Result<Listing, Error> {
        // While a zone is disrupted, EC2 answers only the calls that name instances in other zones.
        let recorded = self.recorded_instance().await?;
        let (mut instances, is_partial) =
            match self.clients.instances(Vec::new(), self.owner.filters()).await {
                Ok(instances) => (instances, false),
                Err(error) if recorded.is_some() && error.is_retryable() => (Vec::new(), true),
                Err(error) => return Err(error),
            };
        instances.retain(|instance| self.bears_marks(instance.tags()));
        if let Some(recorded) = recorded {
            instances.retain(|instance| id(instance) != id(&recorded));
            instances.insert(0, recorded);
        }
        Ok(Listing { instances, is_partial })
    }

    async fn recorded_instance(&self) -> Result<Option<Instance>, Error> {
        let Some(recorded) = &self.recorded.instance_id else { return Ok(None) };
        let found = self.clients.instances(vec![recorded.clone()], Vec::new()).await;
        let found = found.unless(&["InvalidInstanceID.NotFound", "InvalidInstanceID.Malformed"])?;
        let instance = found.into_iter().flatten().find(|instance| id(instance) == recorded);
        if let Some(instance) = &instance {
            self.check_is_ours(instance)?;
        }
        Ok(instance)
    }

    pub(super) fn bears_marks(&self, tags: &[sdk::Tag]) -> bool {
        self.owner.marks().iter().all(|mark| has_tag(tags, mark))
    }

    pub(super) fn tokens(&self, purpose: &str) -> Tokens {
        self.owner.tokens(&self.machine.metadata, purpose)
    }

    /// With a UID, the machine's tokens have been no other object's.
    pub(super) fn has_uid(&self) -> bool {
        non_empty(&self.machine.metadata.uid).is_some()
    }

    pub(super) fn bears_our_token(&self, instance: &Instance) -> bool {
        generation(&self.tokens(Tokens::INSTANCE), instance.client_token()).is_some()
    }

    /// A recorded ID alone proves nothing: a manifest that was copied from a live Machine has one.
    fn check_is_ours(&self, instance: &Instance) -> Result<(), Error> {
        if self.bears_marks(instance.tags())
            || self.bears_our_token(instance)
            || has_ended(instance)
        {
            return Ok(());
        }
        let [cluster, name] = self.owner.marks().map(|mark| format!("{}={}", mark.key, mark.value));
        let message = format!(
            "the recorded instance {} lacks the tags {cluster} and {name}, so it was left alone; \
             restore them, or remove spec.providerID and status if they were copied from another \
             machine",
            id(instance)
        );
        Err(Error::new(ErrorKind::Configuration, message))
    }
}

impl Clients {
    pub(super) async fn instances(
        &self,
        ids: Vec<String>,
        filters: Vec<Filter>,
    ) -> Result<Vec<Instance>, Error> {
        let request = self.ec2.describe_instances().set_instance_ids(list(ids));
        let request = request.set_filters(list(filters));
        let reservations = all_pages!("ec2:DescribeInstances", request, reservations)?;
        let instances =
            reservations.into_iter().flat_map(|found| found.instances.unwrap_or_default());
        Ok(instances.filter(|instance| !id(instance).is_empty()).collect())
    }
}
