//! Creates and deletes EC2 placement groups.

use aws_sdk_ec2::types::{self as sdk, PlacementGroupState};
use machine_api_provider::{Error, ErrorKind, Observed, Progress};
use machine_api_support::text::quote;
use machine_api_validation::ClusterFacts;

use super::tags::{group_tags, has_group_tags, name_is_taken, tag_specification};
use crate::owner::Owner;
use crate::provider::aws_provider::AwsProvider;
use crate::provider::clients::Clients;
use crate::provider::errors::{CallResult, SdkResult};
use crate::provider::timing::POLL_INTERVAL;
use crate::requests::Filter;

const MAX_PARTITIONS: u8 = 7;

/// Says how a placement group lays out its instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlacementStrategy {
    /// The instances are close together in one zone, for the lowest latency.
    Cluster,
    /// Each instance is on a rack of its own.
    Spread,
    /// The instances are in this many sets of racks, from 1 to 7, that share no hardware.
    Partition(u8),
}

impl PlacementStrategy {
    fn to_sdk(self) -> sdk::PlacementStrategy {
        match self {
            Self::Cluster => sdk::PlacementStrategy::Cluster,
            Self::Spread => sdk::PlacementStrategy::Spread,
            Self::Partition(_) => sdk::PlacementStrategy::Partition,
        }
    }

    fn partition_count(self) -> Option<i32> {
        match self {
            Self::Partition(count) => Some(count.into()),
            Self::Cluster | Self::Spread => None,
        }
    }
}

/// Describes a placement group, which machines name in `placementGroupName`.
///
/// The machines need not use EFA.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlacementGroup {
    cluster_id: String,
    name: String,
    strategy: PlacementStrategy,
    facts: ClusterFacts,
}

impl PlacementGroup {
    /// Describes the cluster's group of this name. Nothing is created yet.
    pub fn new(
        cluster_id: impl Into<String>,
        name: impl Into<String>,
        strategy: PlacementStrategy,
    ) -> Self {
        Self {
            cluster_id: cluster_id.into(),
            name: name.into(),
            strategy,
            facts: ClusterFacts::default(),
        }
    }

    /// Gives the group the cluster's resource tags, and sends its calls to the cluster's endpoints.
    #[must_use]
    pub fn with_cluster_facts(mut self, facts: &ClusterFacts) -> Self {
        self.facts = facts.clone();
        self
    }

    fn owner(&self) -> Owner<'_> {
        Owner { cluster_id: &self.cluster_id, name: &self.name }
    }

    /// Finds the group of this name, whoever created it.
    async fn find(&self, clients: &Clients) -> Result<Option<sdk::PlacementGroup>, Error> {
        let by_name = Filter::exact("group-name", &self.name);
        let request = clients.ec2.describe_placement_groups().filters(by_name.into());
        let reply = request.send().await.for_action("ec2:DescribePlacementGroups")?;
        let found = reply.placement_groups().iter().find(|group| {
            group.group_name() == Some(&self.name)
                && group.state() != Some(&PlacementGroupState::Deleted)
        });
        Ok(found.cloned())
    }

    /// Creates the group. Returns `None` if it exists already, but is not listed yet.
    async fn create(&self, clients: &Clients) -> Result<Option<sdk::PlacementGroup>, Error> {
        let tags = tag_specification("placement-group", group_tags(self.owner()), &self.facts);
        let request = clients
            .ec2
            .create_placement_group()
            .group_name(&self.name)
            .strategy(self.strategy.to_sdk())
            .set_partition_count(self.strategy.partition_count())
            .tag_specifications(tags);
        let reply = request.send().await.for_action("ec2:CreatePlacementGroup");
        let reply = reply.ignore_codes(&["InvalidPlacementGroup.Duplicate"])?;
        Ok(reply.and_then(|reply| reply.placement_group))
    }

    /// Fails unless we created the `existing` group, and it has the wanted strategy.
    fn check_existing(&self, existing: &sdk::PlacementGroup) -> Result<(), Error> {
        if !has_group_tags(existing.tags(), self.owner()) {
            return Err(name_is_taken("placement group", self.owner()));
        }
        let partitions = self.strategy.partition_count();
        let has_same_strategy = existing.strategy() == Some(&self.strategy.to_sdk());
        let has_same_partitions = partitions.is_none() || existing.partition_count() == partitions;
        if !has_same_strategy || !has_same_partitions {
            return Err(self.error("has another strategy, which cannot change; delete it first"));
        }
        Ok(())
    }

    fn error(&self, problem: &str) -> Error {
        let message = format!("the placement group {} {problem}", quote(&self.name));
        Error::new(ErrorKind::Configuration, message)
    }
}

impl AwsProvider {
    /// Creates the placement group, if it is missing.
    ///
    /// # Errors
    ///
    /// Fails if a group of that name was created by anything else or has another strategy, or if
    /// AWS refuses.
    pub async fn ensure_placement_group(&self, group: &PlacementGroup) -> Result<Progress, Error> {
        if let PlacementStrategy::Partition(count) = group.strategy
            && !(1..=MAX_PARTITIONS).contains(&count)
        {
            return Err(group.error(&format!("must have from 1 to {MAX_PARTITIONS} partitions")));
        }
        let clients = self.clients(None, &group.facts)?;
        let found = match group.find(&clients).await? {
            Some(existing) => {
                group.check_existing(&existing)?;
                Some(existing)
            }
            None => group.create(&clients).await?,
        };
        if let Some(found) = found
            && found.state() == Some(&PlacementGroupState::Available)
        {
            let id = found.group_id().unwrap_or(&group.name);
            return Ok(Progress::Ready(Observed::new(id, "available")));
        }
        Ok(Progress::pending(POLL_INTERVAL, format!("{} is not available yet", group.name), None))
    }

    /// Deletes the placement group. The result is pending while the group still has instances.
    ///
    /// A group of that name that was created by anything else is left alone, and counts as absent.
    ///
    /// # Errors
    ///
    /// Fails if AWS refuses.
    pub async fn delete_placement_group(&self, group: &PlacementGroup) -> Result<Progress, Error> {
        let clients = self.clients(None, &group.facts)?;
        let Some(found) = group.find(&clients).await? else { return Ok(Progress::Absent) };
        if !has_group_tags(found.tags(), group.owner()) {
            return Ok(Progress::Absent);
        }
        let request = clients.ec2.delete_placement_group().group_name(&group.name);
        let reply = request.send().await.for_action("ec2:DeletePlacementGroup");
        match reply.ignore_codes(&["InvalidPlacementGroup.Unknown"]) {
            Ok(_) => Ok(Progress::Absent),
            Err(error) if error.code() == Some("InvalidPlacementGroup.InUse") => {
                let reason = format!("{} still has instances", group.name);
                Ok(Progress::pending(POLL_INTERVAL, reason, None))
            }
            Err(error) => Err(error),
        }
    }
}
