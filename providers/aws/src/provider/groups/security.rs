//! The security group that lets EFA traffic through.

use aws_sdk_ec2::types::SecurityGroup;
use machine_api_provider::{Error, Observed, Progress};
use machine_api_validation::ClusterFacts;

use super::security_changes::{Change, default_egress};
use super::{CREATOR, is_ours, name_is_taken, tag_specification};
use crate::owner::{OWNED, Owner};
use crate::plan::requests::{DescribeSecurityGroups, Filter, Tag};
use crate::provider::clients::Clients;
use crate::provider::efa::SelfRules;
use crate::provider::failure::{CallResult, SdkResult, incomplete};
use crate::provider::find::has_tag;
use crate::provider::{AwsProvider, POLL};

const NOT_FOUND: &str = "InvalidGroup.NotFound";

/// The group's cluster tag, which the installer also sweeps when it destroys the cluster. The usual
/// `kubernetes.io/cluster/` would break every LoadBalancer Service: the cloud controller manager
/// refuses an instance that has two groups with that tag.
const CLUSTER_KEY_PREFIX: &str = "sigs.k8s.io/cluster-api-provider-aws/cluster/";

/// Marks a group that is to lose EC2's default outbound rule. Running machines may depend on that
/// rule in a group that was made without this tag.
const MEMBERS_ONLY: (&str, &str) = ("machine-api/egress", "members-only");

/// A security group that allows all traffic to and from itself, as EFA needs.
///
/// **That removes all filtering between its members**, on every port and protocol. Put only the
/// machines of one job or team in it. It allows no other traffic, so they need another group too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EfaSecurityGroup {
    cluster_id: String,
    vpc_id: String,
    name: String,
    keeps_default_egress: bool,
    facts: ClusterFacts,
}

impl EfaSecurityGroup {
    /// The group of this name in the cluster's VPC. The name is its `Name` tag too, by which a
    /// machine can pick it.
    pub fn new(
        cluster_id: impl Into<String>,
        vpc_id: impl Into<String>,
        name: impl Into<String>,
    ) -> Self {
        Self {
            cluster_id: cluster_id.into(),
            vpc_id: vpc_id.into(),
            name: name.into(),
            keeps_default_egress: false,
            facts: ClusterFacts::default(),
        }
    }

    /// Leaves EC2's default rule in the group, which allows all outbound traffic to any address,
    /// whatever a machine's other groups say.
    #[must_use]
    pub fn with_default_egress(mut self) -> Self {
        self.keeps_default_egress = true;
        self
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

    fn cluster_tag(&self) -> Tag {
        Tag::new(format!("{CLUSTER_KEY_PREFIX}{}", self.cluster_id), OWNED)
    }

    fn marks(&self) -> Vec<Tag> {
        vec![self.cluster_tag(), Tag::new("Name", &self.name), Tag::new(CREATOR.0, CREATOR.1)]
    }

    /// Earlier versions marked the group as a placement group is marked.
    fn owns(&self, found: &SecurityGroup) -> bool {
        self.marks().iter().all(|mark| has_tag(found.tags(), mark))
            || is_ours(found.tags(), self.owner())
    }

    async fn find(&self, clients: &Clients) -> Result<Option<SecurityGroup>, Error> {
        let filters =
            vec![Filter::exact("vpc-id", &self.vpc_id), Filter::exact("group-name", &self.name)];
        let groups =
            clients.security_groups(DescribeSecurityGroups { group_ids: Vec::new(), filters });
        Ok(groups.await?.into_iter().find(|group| group.group_name() == Some(&self.name)))
    }

    /// Returns false if the group exists, and is not listed yet.
    async fn create(&self, clients: &Clients) -> Result<bool, Error> {
        let mut tags = self.marks();
        if !self.keeps_default_egress {
            tags.push(Tag::new(MEMBERS_ONLY.0, MEMBERS_ONLY.1));
        }
        let request = (clients.ec2.create_security_group())
            .vpc_id(&self.vpc_id)
            .group_name(&self.name)
            .description("Allows all traffic between its members, for EFA")
            .tag_specifications(tag_specification("security-group", tags, &self.facts));
        let reply = request.send().await.during("ec2:CreateSecurityGroup");
        Ok(reply.unless(&["InvalidGroup.Duplicate"])?.is_some())
    }

    /// The changes that `found` still needs, in order.
    fn changes(&self, found: &SecurityGroup) -> Vec<Change> {
        let rules = SelfRules::of(found);
        let [old_tag, _] = self.owner().marks();
        let is_members_only = has_tag(found.tags(), &Tag::new(MEMBERS_ONLY.0, MEMBERS_ONLY.1));
        let mut changes = Vec::new();
        if !rules.inbound {
            changes.push(Change::AllowInbound);
        }
        if !rules.outbound {
            changes.push(Change::AllowOutbound);
        }
        if is_members_only && !self.keeps_default_egress {
            changes.extend(default_egress(found).into_iter().map(Change::Revoke));
        }
        if has_tag(found.tags(), &old_tag) {
            // The new tag comes first, so that the group is never without an owner.
            if !has_tag(found.tags(), &self.cluster_tag()) {
                changes.push(Change::AddTag(self.cluster_tag()));
            }
            changes.push(Change::RemoveOldTag(old_tag));
        }
        changes
    }

    /// Makes the changes that `found` needs. The group is ready once a read shows them.
    async fn complete(&self, clients: &Clients, found: SecurityGroup) -> Result<Progress, Error> {
        let id = group_id(&found)?;
        let mut observed = Observed::new(&id, "available");
        let mut made = Vec::new();
        for change in self.changes(&found) {
            if change.make(clients, &id, &mut observed.warnings).await? {
                made.push(change);
            } else if matches!(change, Change::AddTag(_)) {
                break;
            }
        }
        let found = if made.is_empty() { Some(found) } else { self.find(clients).await? };
        let Some(found) = found else { return Ok(self.not_listed()) };
        if self.changes(&found).iter().any(|change| made.contains(change)) {
            let reason = format!("EC2 does not show the changes to {id} yet");
            return Ok(Progress::pending(POLL, reason, Some(observed)));
        }
        if !self.keeps_default_egress && !default_egress(&found).is_empty() {
            observed.warnings.push(format!(
                "{id} allows all outbound traffic, whatever its members' other groups say; revoke \
                 that rule if they do not need it"
            ));
        }
        Ok(Progress::Ready(observed))
    }

    fn not_listed(&self) -> Progress {
        Progress::pending(POLL, format!("EC2 does not list {} yet", self.name), None)
    }
}

impl AwsProvider {
    /// Makes the group and its two rules, where they are missing, and takes EC2's default outbound
    /// rule out of a new group. When it is ready, the observed ID is the group's.
    ///
    /// # Errors
    ///
    /// When a group of that name was made by anything else, or AWS refuses.
    pub async fn ensure_efa_security_group(
        &self,
        group: &EfaSecurityGroup,
    ) -> Result<Progress, Error> {
        let clients = self.clients(None, &group.facts)?;
        let mut found = group.find(&clients).await?;
        if found.is_none() && group.create(&clients).await? {
            found = group.find(&clients).await?;
        }
        let Some(found) = found else { return Ok(group.not_listed()) };
        if !group.owns(&found) {
            return Err(name_is_taken("security group", group.owner()));
        }
        let progress = group.complete(&clients, found).await.unless(&[NOT_FOUND])?;
        Ok(progress.unwrap_or_else(|| group.not_listed()))
    }

    /// Deletes the group, and is pending while a machine still uses it. A group of that name that
    /// was made by anything else is left alone, and counts as absent.
    ///
    /// # Errors
    ///
    /// When AWS refuses.
    pub async fn delete_efa_security_group(
        &self,
        group: &EfaSecurityGroup,
    ) -> Result<Progress, Error> {
        let clients = self.clients(None, &group.facts)?;
        let found = group.find(&clients).await?.filter(|found| group.owns(found));
        let Some(found) = found else { return Ok(Progress::Absent) };
        let id = group_id(&found)?;
        let reply = clients.ec2.delete_security_group().group_id(&id).send().await;
        let deleted = reply.during("ec2:DeleteSecurityGroup").unless(&[NOT_FOUND]);
        Ok(match deleted.unless(&["DependencyViolation"])? {
            Some(_) => Progress::Absent,
            None => Progress::pending(POLL, format!("{id} is still in use"), None),
        })
    }
}

fn group_id(group: &SecurityGroup) -> Result<String, Error> {
    group.group_id.clone().ok_or_else(|| incomplete("ec2:DescribeSecurityGroups", "group ID"))
}
