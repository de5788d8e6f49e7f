//! Placement groups.

use aws_sdk_ec2::types::{self as sdk, PlacementGroupState};
use machine_api_provider::{Error, ErrorKind, Observed, Progress};
use machine_api_support::text::quote;
use machine_api_validation::ClusterFacts;

use super::{is_ours, marks, name_is_taken, tag_specification};
use crate::owner::Owner;
use crate::plan::requests::Filter;
use crate::provider::clients::Clients;
use crate::provider::failure::{CallResult, SdkResult};
use crate::provider::{AwsProvider, POLL};

const MAX_PARTITIONS: u8 = 7;

/// How a placement group lays out its instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlacementStrategy {
    /// Close together in one zone, for the lowest latency.
    Cluster,
    /// Each on a rack of its own.
    Spread,
    /// In this many sets of racks, from 1 to 7, that share no hardware.
    Partition(u8),
}

impl PlacementStrategy {
    fn to_sdk(self) -> (sdk::PlacementStrategy, Option<i32>) {
        match self {
            Self::Cluster => (sdk::PlacementStrategy::Cluster, None),
            Self::Spread => (sdk::PlacementStrategy::Spread, None),
            Self::Partition(count) => (sdk::PlacementStrategy::Partition, Some(count.into())),
        }
    }
}

/// A placement group, for machines to name in `placementGroupName`. They need not use EFA.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlacementGroup {
    cluster_id: String,
    name: String,
    strategy: PlacementStrategy,
    facts: ClusterFacts,
}

impl PlacementGroup {
    /// The cluster's group of this name.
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

    /// Makes the group with the cluster's resource tags, and through its service endpoints.
    #[must_use]
    pub fn with_cluster_facts(mut self, facts: &ClusterFacts) -> Self {
        self.facts = facts.clone();
        self
    }

    fn owner(&self) -> Owner<'_> {
        Owner { cluster_id: &self.cluster_id, name: &self.name }
    }

    async fn find(&self, clients: &Clients) -> Result<Option<sdk::PlacementGroup>, Error> {
        let by_name = Filter::exact("group-name", &self.name).into();
        let reply = clients.ec2.describe_placement_groups().filters(by_name).send().await;
        let groups = reply.during("ec2:DescribePlacementGroups")?.placement_groups;
        Ok(groups.into_iter().flatten().find(|group| {
            group.group_name() == Some(&self.name)
                && group.state() != Some(&PlacementGroupState::Deleted)
        }))
    }

    /// The new group; none if it exists, and is not listed yet.
    async fn create(&self, clients: &Clients) -> Result<Option<sdk::PlacementGroup>, Error> {
        let (strategy, partitions) = self.strategy.to_sdk();
        let request = (clients.ec2.create_placement_group())
            .group_name(&self.name)
            .strategy(strategy)
            .set_partition_count(partitions)
            .tag_specifications(tag_specification(
                "placement-group",
                marks(self.owner()),
                &self.facts,
            ));
        let reply = request.send().await.during("ec2:CreatePlacementGroup");
        Ok(reply
            .unless(&["InvalidPlacementGroup.Duplicate"])?
            .and_then(|reply| reply.placement_group))
    }

    fn is_laid_out_like(&self, found: &sdk::PlacementGroup) -> bool {
        let (strategy, partitions) = self.strategy.to_sdk();
        found.strategy() == Some(&strategy)
            && (partitions.is_none() || found.partition_count() == partitions)
    }

    fn refuse(&self, why: &str) -> Error {
        Error::new(
            ErrorKind::Configuration,
            format!("the placement group {} {why}", quote(&self.name)),
        )
    }
}

impl AwsProvider {
    /// Makes the group, if it is missing.
    ///
    /// # Errors
    ///
    /// When a group of that name was made by anything else or has another strategy, or AWS refuses.
    pub async fn ensure_placement_group(&self, group: &PlacementGroup) -> Result<Progress, Error> {
        if matches!(group.strategy, PlacementStrategy::Partition(n) if !(1..=MAX_PARTITIONS).contains(&n))
        {
            return Err(group.refuse(&format!("must have from 1 to {MAX_PARTITIONS} partitions")));
        }
        let clients = self.clients(None, &group.facts)?;
        let found = match group.find(&clients).await? {
            Some(found) if !is_ours(found.tags(), group.owner()) => {
                return Err(name_is_taken("placement group", group.owner()));
            }
            Some(found) if !group.is_laid_out_like(&found) => {
                return Err(
                    group.refuse("has another strategy, which cannot change; delete it first")
                );
            }
            Some(found) => Some(found),
            None => group.create(&clients).await?,
        };
        Ok(match found.filter(|found| found.state() == Some(&PlacementGroupState::Available)) {
            Some(found) => {
                Progress::Ready(Observed::new(found.group_id().unwrap_or(&group.name), "available"))
            }
            None => Progress::pending(POLL, format!("{} is not available yet", group.name), None),
        })
    }

    /// Deletes the group, and is pending while it still has instances. A group of that name that
    /// was made by anything else is left alone, and counts as absent.
    ///
    /// # Errors
    ///
    /// When AWS refuses.
    pub async fn delete_placement_group(&self, group: &PlacementGroup) -> Result<Progress, Error> {
        let clients = self.clients(None, &group.facts)?;
        if !group.find(&clients).await?.is_some_and(|found| is_ours(found.tags(), group.owner())) {
            return Ok(Progress::Absent);
        }
        let reply = clients.ec2.delete_placement_group().group_name(&group.name).send().await;
        let deleted =
            reply.during("ec2:DeletePlacementGroup").unless(&["InvalidPlacementGroup.Unknown"]);
        Ok(match deleted.unless(&["InvalidPlacementGroup.InUse"])? {
            Some(_) => Progress::Absent,
            None => Progress::pending(POLL, format!("{} still has instances", group.name), None),
        })
    }
}
