//! Takes one step of `ensure`, `observe` or `delete` for a machine.

use std::time::Duration;

use aws_sdk_ec2::types::Instance;
use machine_api_provider::{Error, Progress, UserData};
use machine_api_support::text::non_empty;
use machine_api_types::machine::v1beta1::aws::{self, InstanceState};

use super::errors::SdkResult;
use super::find::Listing;
use super::instance::{has_ended, has_tag, id, state};
use super::scope::MachineScope;
use super::status::{duplicate_warnings, summary};
use super::timing::{POLL_INTERVAL, SLOW_POLL_INTERVAL, is_within};
use super::to_sdk::list;
use crate::owner::{RESERVED_TAG_PREFIX, add_cluster_tags};
use crate::requests::Tag;

/// The time after `deletionTimestamp` in which a launch whose reply was lost may still be listed.
const UNRECORDED_LAUNCH_GRACE: Duration = Duration::from_secs(30);

const SEARCH_FAILED: &str = "EC2 failed to search for other instances with this machine's tags";

/// Says which of the listed instances, if any, is the machine's.
#[expect(clippy::large_enum_variant, reason = "it is matched at once, and never stored")]
enum OwnInstance<'a> {
    /// This is the machine's instance, and it has not ended.
    Live(&'a Instance),
    /// There is no instance to work on, and none may be launched. The call returns this result.
    Unavailable(Progress),
    /// The machine has no instance, and one may be launched.
    NotLaunched,
}

impl MachineScope<'_> {
    /// Launches the instance, or restores the tags and registrations of one that exists.
    pub(super) async fn ensure(&self, user_data: Option<&UserData>) -> Result<Progress, Error> {
        let listing = self.list_instances().await?;
        let instance = match self.own_instance(&listing.instances) {
            OwnInstance::Live(instance) => instance,
            OwnInstance::Unavailable(progress) => return Ok(progress),
            OwnInstance::NotLaunched => return self.launch(user_data, &listing.instances).await,
        };
        let tag_warning = self.restore_tags(instance).await?;
        if state(instance) == InstanceState::Running {
            self.register(instance).await?;
        }
        self.progress_of(instance, &listing, tag_warning).await
    }

    /// Reports the state of the instance, and changes nothing.
    pub(super) async fn observe(&self) -> Result<Progress, Error> {
        let listing = self.list_instances().await?;
        match self.own_instance(&listing.instances) {
            OwnInstance::Live(instance) => self.progress_of(instance, &listing, None).await,
            OwnInstance::Unavailable(progress) => Ok(progress),
            OwnInstance::NotLaunched => self.observe_leftovers(&listing.instances).await,
        }
    }

    /// Reports on a machine with no instance. It is absent only if no host or target is left.
    async fn observe_leftovers(&self, ended: &[Instance]) -> Result<Progress, Error> {
        let mut leftovers = Vec::new();
        if let Some(host_ids) = self.listed_hosts().await? {
            for host_id in host_ids {
                leftovers.push(format!("the dedicated host {host_id}"));
            }
        }
        for target in self.own_targets(ended).await? {
            leftovers.push(target.to_string());
        }
        if leftovers.is_empty() {
            return Ok(Progress::Absent);
        }
        let reason = format!("it has no instance, but still has {}", leftovers.join(" and "));
        Ok(Progress::pending(SLOW_POLL_INTERVAL, reason, None))
    }

    /// Deregisters and terminates the machine's instances, and then releases its dedicated host.
    pub(super) async fn delete(&self) -> Result<Progress, Error> {
        let Listing { instances, is_partial } = self.list_instances().await?;
        // This comes first, because termination takes away the addresses that identify targets.
        let warnings = self.deregister(&instances).await?;
        self.terminate(&instances).await?;

        let not_terminated =
            instances.iter().find(|instance| state(instance) != InstanceState::Terminated);
        if let Some(instance) = not_terminated {
            let mut observed = self.observed(instance, &InstanceState::ShuttingDown, &[]);
            observed.warnings = warnings;
            return Ok(Progress::pending(POLL_INTERVAL, summary(&observed), Some(observed)));
        }
        if let Some(pending) = self.wait_for_listing(&instances) {
            return Ok(pending);
        }
        if self.may_have_unrecorded_launch(&instances) {
            let reason = "making sure that no launch is under way";
            return Ok(Progress::pending(POLL_INTERVAL, reason, None));
        }
        if let Some(pending) = self.release_own_hosts(&instances).await? {
            return Ok(pending);
        }
        if is_partial {
            let reason = format!("its instance is terminated, but {SEARCH_FAILED}");
            return Ok(Progress::pending(SLOW_POLL_INTERVAL, reason, None));
        }
        Ok(Progress::Absent)
    }

    /// Terminates those of `instances` that have not ended.
    async fn terminate(&self, instances: &[Instance]) -> Result<(), Error> {
        let live = instances.iter().filter(|instance| !has_ended(instance));
        let ids: Vec<String> = live.map(|instance| id(instance).to_owned()).collect();
        if ids.is_empty() {
            return Ok(());
        }
        let request = self.clients.ec2.terminate_instances().set_instance_ids(Some(ids));
        request.send().await.for_action("ec2:TerminateInstances")?;
        Ok(())
    }

    /// Returns whether a launch from just before the deletion could still show up in EC2's lists.
    fn may_have_unrecorded_launch(&self, instances: &[Instance]) -> bool {
        let is_launch_known = self.recorded.instance_id.is_some()
            || instances.iter().any(|instance| self.has_own_token(instance));
        if is_launch_known {
            return false;
        }
        let deleted_at = self.machine.metadata.deletion_timestamp.as_ref();
        deleted_at.is_some_and(|time| is_within(UNRECORDED_LAUNCH_GRACE, time))
    }

    /// Picks the machine's own instance from those that were listed.
    fn own_instance<'a>(&self, instances: &'a [Instance]) -> OwnInstance<'a> {
        if let Some(pending) = self.wait_for_listing(instances) {
            return OwnInstance::Unavailable(pending);
        }
        let own = match &self.recorded.instance_id {
            Some(recorded_id) => instances.iter().find(|instance| id(instance) == recorded_id),
            None => self.instance_to_adopt(instances),
        };
        if let Some(instance) = own {
            if has_ended(instance) {
                return OwnInstance::Unavailable(self.lost(instance, instances));
            }
            return OwnInstance::Live(instance);
        }

        if let Some(recorded_id) = &self.recorded.instance_id {
            let mut reasons = vec![format!("{recorded_id} no longer exists")];
            reasons.extend(duplicate_warnings(recorded_id, instances));
            return OwnInstance::Unavailable(Progress::lost(reasons.join("; "), None));
        }
        let shutting_down =
            instances.iter().find(|instance| state(instance) == InstanceState::ShuttingDown);
        if let Some(earlier) = shutting_down {
            let reason = format!("the earlier instance {} is shutting down", id(earlier));
            return OwnInstance::Unavailable(Progress::pending(POLL_INTERVAL, reason, None));
        }
        OwnInstance::NotLaunched
    }

    /// Picks an instance for a machine that has not recorded one.
    fn instance_to_adopt<'a>(&self, instances: &'a [Instance]) -> Option<&'a Instance> {
        // An instance that has ended belongs to an earlier machine of this name, unless its client
        // token shows that it is this machine's.
        let candidates = instances.iter().filter(|instance| {
            !has_ended(instance) || (self.has_uid() && self.has_own_token(instance))
        });
        // Prefer a live instance, then a running one, and then the oldest.
        candidates.min_by_key(|instance| {
            let is_running = state(instance) == InstanceState::Running;
            (has_ended(instance), !is_running, instance.launch_time(), id(instance))
        })
    }

    /// Returns `Pending` if the recorded instance is missing, but is too new to count as lost.
    fn wait_for_listing(&self, instances: &[Instance]) -> Option<Progress> {
        let recorded_id = self.recorded.instance_id.as_deref()?;
        let is_listed = instances.iter().any(|instance| id(instance) == recorded_id);
        if is_listed || !self.recorded.may_be_unlisted {
            return None;
        }
        let reason = format!("EC2 does not list {recorded_id} yet");
        Some(Progress::pending(POLL_INTERVAL, reason, None))
    }

    /// Reports on a live instance, which is ready once it runs.
    async fn progress_of(
        &self,
        instance: &Instance,
        listing: &Listing,
        tag_warning: Option<String>,
    ) -> Result<Progress, Error> {
        let state = state(instance);
        let domains = match state {
            InstanceState::Pending => Vec::new(),
            _ => self.dhcp_domains(instance).await?,
        };
        let mut observed = self.observed(instance, &state, &domains);

        observed.warnings.extend(duplicate_warnings(id(instance), &listing.instances));
        if let Some(warning) = tag_warning {
            observed.warnings.push(warning);
        }
        if listing.is_partial {
            observed.warnings.push(SEARCH_FAILED.to_owned());
        }
        if let Some(actual) = instance.instance_type()
            && let Some(wanted) = non_empty(&self.config.instance_type)
            && actual.as_str() != wanted
        {
            observed.warnings.push(format!(
                "{} is a {actual}, and stays one; delete the machine to get a {wanted}",
                id(instance)
            ));
        }

        Ok(match state {
            InstanceState::Running => Progress::Ready(observed),
            InstanceState::Stopping | InstanceState::Stopped => {
                let reason = format!("{}; start it, or delete the machine", summary(&observed));
                Progress::pending(SLOW_POLL_INTERVAL, reason, Some(observed))
            }
            _ => Progress::pending(POLL_INTERVAL, summary(&observed), Some(observed)),
        })
    }

    /// Adds and corrects the spec's and the cluster's tags on the instance.
    ///
    /// Tags that others put there stay. Returns a warning if they leave no room for some of the
    /// cluster's.
    async fn restore_tags(&self, instance: &Instance) -> Result<Option<String>, Error> {
        let mut tags = self.owner.tags(&self.config.tags);
        // The tags that the instance already has count towards EC2's limit.
        for existing in instance.tags() {
            let key = existing.key().unwrap_or_default();
            if key.starts_with(RESERVED_TAG_PREFIX) || tags.iter().any(|tag| tag.key == key) {
                continue;
            }
            let value = match self.facts.resource_tags.get(key) {
                Some(value) if !key.starts_with(aws::Tag::CLUSTER_KEY_PREFIX) => value,
                _ => existing.value().unwrap_or_default(),
            };
            tags.push(Tag::new(key, value));
        }
        let warning = add_cluster_tags(&mut tags, self.facts);

        tags.retain(|tag| !has_tag(instance.tags(), tag));
        if !tags.is_empty() {
            let request = self.clients.ec2.create_tags().resources(id(instance));
            request.set_tags(list(tags)).send().await.for_action("ec2:CreateTags")?;
        }
        Ok(warning)
    }
}
