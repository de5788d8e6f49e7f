//! Finds a machine's instances, and makes sure that they are its own.

use aws_sdk_ec2::types::Instance;
use machine_api_provider::{Error, ErrorKind};

use super::errors::CallResult;
use super::instance::{has_ended, id};
use super::scope::MachineScope;

/// Holds a machine's instances, in any state.
pub(super) struct Listing {
    pub(super) instances: Vec<Instance>,
    /// Whether the search by tags failed, so that only the recorded instance is known.
    pub(super) is_partial: bool,
}

impl MachineScope<'_> {
    /// Returns the recorded instance first, and then each other one with the machine's tags.
    pub(super) async fn list_instances(&self) -> Result<Listing, Error> {
        // While a zone is disrupted, EC2 answers only the calls that name instances in other zones.
        // So the recorded instance is fetched by ID, and is enough if the search fails.
        let recorded = self.recorded_instance().await?;
        let mut listing = match self.clients.find_instances(self.owner.filters()).await {
            Ok(instances) => Listing { instances, is_partial: false },
            Err(error) if recorded.is_some() && error.is_retryable() => {
                Listing { instances: Vec::new(), is_partial: true }
            }
            Err(error) => return Err(error),
        };
        listing.instances.retain(|instance| self.has_ownership_tags(instance.tags()));
        if let Some(recorded) = recorded {
            listing.instances.retain(|instance| id(instance) != id(&recorded));
            listing.instances.insert(0, recorded);
        }
        Ok(listing)
    }

    /// Fetches the instance that the Machine records, if it records one and EC2 lists it.
    async fn recorded_instance(&self) -> Result<Option<Instance>, Error> {
        const NO_SUCH_INSTANCE: &[&str] =
            &["InvalidInstanceID.NotFound", "InvalidInstanceID.Malformed"];

        let Some(instance_id) = &self.recorded.instance_id else { return Ok(None) };
        let reply = self.clients.get_instance(instance_id).await;
        let Some(instance) = reply.ignore_codes(NO_SUCH_INSTANCE)?.flatten() else {
            return Ok(None);
        };
        self.check_ownership(&instance)?;
        Ok(Some(instance))
    }

    /// Fails if the recorded instance is live, and has neither the machine's tags nor its token.
    ///
    /// A recorded ID alone proves nothing: a manifest that was copied from a live Machine has one.
    fn check_ownership(&self, instance: &Instance) -> Result<(), Error> {
        if self.has_ownership_tags(instance.tags())
            || self.has_own_token(instance)
            || has_ended(instance)
        {
            return Ok(());
        }
        let [cluster, name] =
            self.owner.ownership_tags().map(|tag| format!("{}={}", tag.key, tag.value));
        let message = format!(
            "the recorded instance {} lacks the tags {cluster} and {name}, so it was left alone; \
             restore them, or remove spec.providerID and status if they were copied from another \
             machine",
            id(instance)
        );
        Err(Error::new(ErrorKind::Configuration, message))
    }
}
