//! One step of `ensure`, `observe` or `delete`.

use std::iter;
use std::time::Duration;

use aws_sdk_ec2::types::Instance;
use machine_api_provider::{Error, Observed, Progress, UserData};
use machine_api_support::text::non_empty;
use machine_api_types::machine::v1beta1::aws::{self, InstanceState};

use super::failure::SdkResult;
use super::find::{Listing, has_ended, has_tag, id, state};
use super::status::is_within;
use super::to_sdk::list;
use super::{POLL, Scope};
use crate::owner::{RESERVED_TAG_PREFIX, add_cluster_tags};
use crate::plan::requests::Tag;

/// How soon to look again at what waits for a person, or for an outage to end.
const SLOW_POLL: Duration = Duration::from_secs(30);

/// How long after a machine's deletion began a launch whose reply was lost may still turn up.
const UNRECORDED_LAUNCH_GRACE: Duration = Duration::from_secs(30);

const SEARCH_FAILED: &str = "EC2 failed to search for other instances with this machine's tags";

/// What the listed instances mean for the machine.
#[expect(clippy::large_enum_variant, reason = "it is matched at once, and never stored")]
enum Sighting<'a> {
    Live(&'a Instance),
    /// There is no instance to work on, and none may be launched.
    Other(Progress),
    Nothing,
}

impl Scope<'_> {
    pub(super) async fn ensure(&self, user_data: Option<&UserData>) -> Result<Progress, Error> {
        let listing = self.instances().await?;
        let instance = match self.sight(&listing.instances) {
            Sighting::Live(instance) => instance,
            Sighting::Other(progress) => return Ok(progress),
            Sighting::Nothing => return self.launch(user_data, &listing.instances).await,
        };
        let warning = self.restore_tags(instance).await?;
        if state(instance) == InstanceState::Running {
            self.register(instance).await?;
        }
        self.progress_of(instance, &listing, warning).await
    }

    pub(super) async fn observe(&self) -> Result<Progress, Error> {
        let listing = self.instances().await?;
        match self.sight(&listing.instances) {
            Sighting::Live(instance) => self.progress_of(instance, &listing, None).await,
            Sighting::Other(progress) => Ok(progress),
            Sighting::Nothing => self.observe_leftovers(&listing.instances).await,
        }
    }

    /// A machine without an instance is absent only if nothing else is left of it.
    async fn observe_leftovers(&self, ended: &[Instance]) -> Result<Progress, Error> {
        let mut left = Vec::new();
        for host in self.listed_hosts().await?.unwrap_or_default() {
            left.push(format!("the dedicated host {host}"));
        }
        for target in self.own_targets(ended).await? {
            left.push(target.to_string());
        }
        if left.is_empty() {
            return Ok(Progress::Absent);
        }
        let reason = format!("it has no instance, but still has {}", left.join(" and "));
        Ok(Progress::pending(SLOW_POLL, reason, None))
    }

    pub(super) async fn delete(&self) -> Result<Progress, Error> {
        let Listing { instances, is_partial } = self.instances().await?;
        let live: Vec<_> = instances.iter().filter(|instance| !has_ended(instance)).collect();
        // Before termination, which takes away the addresses that targets are known by.
        let warnings = self.deregister(&instances).await?;
        if !live.is_empty() {
            let ids = live.iter().map(|instance| id(instance).to_owned()).collect();
            let request = self.clients.ec2.terminate_instances().set_instance_ids(Some(ids));
            request.send().await.during("ec2:TerminateInstances")?;
        }
        if let Some(instance) = instances.iter().find(|i| state(i) != InstanceState::Terminated) {
            let mut observed = self.observed(instance, &InstanceState::ShuttingDown, &[]);
            observed.warnings = warnings;
            return Ok(Progress::pending(POLL, summary(&observed), Some(observed)));
        }
        if let Some(progress) = self.wait_for_listing(&instances) {
            return Ok(progress);
        }
        let deletion_began = self.machine.metadata.deletion_timestamp.as_ref();
        if self.recorded.instance_id.is_none()
            && !instances.iter().any(|instance| self.bears_our_token(instance))
            && deletion_began.is_some_and(|time| is_within(UNRECORDED_LAUNCH_GRACE, time))
        {
            return Ok(Progress::pending(POLL, "making sure that no launch is under way", None));
        }
        if let Some(waiting) = self.release_own_hosts(&instances).await? {
            return Ok(waiting);
        }
        if is_partial {
            let reason = format!("its instance is terminated, but {SEARCH_FAILED}");
            return Ok(Progress::pending(SLOW_POLL, reason, None));
        }
        Ok(Progress::Absent)
    }

    fn sight<'a>(&self, instances: &'a [Instance]) -> Sighting<'a> {
        if let Some(progress) = self.wait_for_listing(instances) {
            return Sighting::Other(progress);
        }
        let own = match &self.recorded.instance_id {
            Some(recorded) => match instances.iter().find(|instance| id(instance) == recorded) {
                None => {
                    let reason = iter::once(format!("{recorded} no longer exists"))
                        .chain(twins(recorded, instances));
                    return Sighting::Other(Progress::lost(
                        reason.collect::<Vec<_>>().join("; "),
                        None,
                    ));
                }
                found => found,
            },
            // One that has ended is an earlier machine's of this name, unless its token says not.
            None => (instances.iter())
                .filter(|i| !has_ended(i) || (self.has_uid() && self.bears_our_token(i)))
                .min_by_key(|i| {
                    (has_ended(i), state(i) != InstanceState::Running, i.launch_time(), id(i))
                }),
        };
        match (own, instances.iter().find(|i| state(i) == InstanceState::ShuttingDown)) {
            (Some(instance), _) if has_ended(instance) => {
                Sighting::Other(self.lost(instance, instances))
            }
            (Some(instance), _) => Sighting::Live(instance),
            (None, Some(earlier)) => {
                let reason = format!("the earlier instance {} is shutting down", id(earlier));
                Sighting::Other(Progress::pending(POLL, reason, None))
            }
            (None, None) => Sighting::Nothing,
        }
    }

    /// EC2 may take a while to list an instance that it has launched.
    fn wait_for_listing(&self, instances: &[Instance]) -> Option<Progress> {
        let recorded = self.recorded.instance_id.as_deref()?;
        let is_late = self.recorded.is_fresh && instances.iter().all(|i| id(i) != recorded);
        is_late.then(|| Progress::pending(POLL, format!("EC2 does not list {recorded} yet"), None))
    }

    pub(super) fn lost(&self, instance: &Instance, all: &[Instance]) -> Progress {
        let mut observed = self.observed(instance, &state(instance), &[]);
        observed.warnings.extend(twins(id(instance), all));
        let reason = match instance.state_reason().and_then(|reason| reason.message()) {
            Some(cause) => format!("{} ({cause})", summary(&observed)),
            None => summary(&observed),
        };
        Progress::lost(reason, Some(observed))
    }

    async fn progress_of(
        &self,
        instance: &Instance,
        listing: &Listing,
        warning: Option<String>,
    ) -> Result<Progress, Error> {
        let state = state(instance);
        let domains = match state {
            InstanceState::Pending => Vec::new(),
            _ => self.dhcp_domains(instance).await?,
        };
        let mut observed = self.observed(instance, &state, &domains);
        observed.warnings.extend(twins(id(instance), &listing.instances));
        observed.warnings.extend(warning);
        if listing.is_partial {
            observed.warnings.push(SEARCH_FAILED.to_owned());
        }
        let wanted = non_empty(&self.config.instance_type);
        if let Some((found, wanted)) =
            instance.instance_type().zip(wanted).filter(|(a, b)| a.as_str() != *b)
        {
            observed.warnings.push(format!(
                "{} is a {found}, and stays one; delete the machine to get a {wanted}",
                id(instance)
            ));
        }
        Ok(match state {
            InstanceState::Running => Progress::Ready(observed),
            InstanceState::Stopping | InstanceState::Stopped => {
                let reason = format!("{}; start it, or delete the machine", summary(&observed));
                Progress::pending(SLOW_POLL, reason, Some(observed))
            }
            _ => Progress::pending(POLL, summary(&observed), Some(observed)),
        })
    }

    /// Adds and corrects the spec's and the cluster's tags on the instance. Tags that others put
    /// there stay. Returns a warning if they leave no room for some of the cluster's.
    async fn restore_tags(&self, instance: &Instance) -> Result<Option<String>, Error> {
        let mut tags = self.owner.tags(&self.config.tags);
        for present in instance.tags() {
            let key = present.key().unwrap_or_default();
            if key.starts_with(RESERVED_TAG_PREFIX) || tags.iter().any(|tag| tag.key == key) {
                continue;
            }
            let value = match self.facts.resource_tags.get(key) {
                Some(value) if !key.starts_with(aws::Tag::CLUSTER_KEY_PREFIX) => value,
                _ => present.value().unwrap_or_default(),
            };
            tags.push(Tag::new(key, value));
        }
        let warning = add_cluster_tags(&mut tags, self.facts);
        tags.retain(|tag| !has_tag(instance.tags(), tag));
        if let Some(tags) = list(tags) {
            let request = self.clients.ec2.create_tags().resources(id(instance));
            request.set_tags(Some(tags)).send().await.during("ec2:CreateTags")?;
        }
        Ok(warning)
    }
}

/// A warning for each other live instance with the machine's marks.
fn twins(own_id: &str, all: &[Instance]) -> impl Iterator<Item = String> {
    let others = all.iter().filter(move |other| !has_ended(other) && id(other) != own_id);
    others.map(|twin| format!("{} has this machine's tags too, and is deleted with it", id(twin)))
}

pub(super) fn summary(observed: &Observed) -> String {
    format!("{} is {}", observed.id, observed.state)
}
