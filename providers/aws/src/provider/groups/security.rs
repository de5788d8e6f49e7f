//! Creates and deletes the security group that lets EFA traffic through.

use aws_sdk_ec2::types::SecurityGroup;
use machine_api_provider::{Error, Observed, Progress};
use machine_api_validation::ClusterFacts;

use super::security_changes::{Change, default_egress};
use super::tags::{created_by_tag, has_group_tags, name_is_taken, tag_specification};
use crate::owner::{OWNED, Owner};
use crate::provider::aws_provider::AwsProvider;
use crate::provider::clients::Clients;
use crate::provider::efa::SelfRules;
use crate::provider::errors::{CallResult, SdkResult, incomplete_reply};
use crate::provider::instance::has_tag;
use crate::provider::timing::POLL_INTERVAL;
use crate::requests::{DescribeSecurityGroups, Filter, Tag};

const NOT_FOUND: &str = "InvalidGroup.NotFound";

/// The start of the key of the group's cluster tag.
///
/// The installer also deletes what has this tag when it destroys the cluster. The usual
/// `kubernetes.io/cluster/` would break every LoadBalancer Service: the cloud controller manager
/// refuses an instance that has two groups with that tag.
const CLUSTER_KEY_PREFIX: &str = "sigs.k8s.io/cluster-api-provider-aws/cluster/";

/// Returns the tag of a group that is to lose EC2's default outbound rule.
///
/// In a group that was created without this tag, running machines may depend on that rule.
fn members_only_tag() -> Tag {
    Tag::new("machine-api/egress", "members-only")
}

/// Describes a security group that allows all traffic to and from itself, as EFA needs.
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
    /// Describes the group of this name in the cluster's VPC. Nothing is created yet.
    ///
    /// The name is also the group's `Name` tag, by which a machine can select it.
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

    /// Gives the group the cluster's resource tags, and sends its calls to the cluster's endpoints.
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

    fn ownership_tags(&self) -> Vec<Tag> {
        vec![self.cluster_tag(), Tag::new("Name", &self.name), created_by_tag()]
    }

    /// Returns whether we created the group that was found.
    fn owns(&self, found: &SecurityGroup) -> bool {
        let has_current_tags = self.ownership_tags().iter().all(|tag| has_tag(found.tags(), tag));
        // Earlier versions gave the group the tags that a placement group has.
        has_current_tags || has_group_tags(found.tags(), self.owner())
    }

    /// Finds the group of this name in the VPC, whoever created it.
    async fn find(&self, clients: &Clients) -> Result<Option<SecurityGroup>, Error> {
        let filters =
            vec![Filter::exact("vpc-id", &self.vpc_id), Filter::exact("group-name", &self.name)];
        let request = DescribeSecurityGroups { group_ids: Vec::new(), filters };
        let groups = clients.describe_security_groups(request).await?;
        Ok(groups.into_iter().find(|group| group.group_name() == Some(&self.name)))
    }

    /// Creates the group. Returns false if it exists already, but is not listed yet.
    async fn create(&self, clients: &Clients) -> Result<bool, Error> {
        let mut tags = self.ownership_tags();
        if !self.keeps_default_egress {
            tags.push(members_only_tag());
        }
        let request = clients
            .ec2
            .create_security_group()
            .vpc_id(&self.vpc_id)
            .group_name(&self.name)
            .description("Allows all traffic between its members, for EFA")
            .tag_specifications(tag_specification("security-group", tags, &self.facts));
        let reply = request.send().await.for_action("ec2:CreateSecurityGroup");
        Ok(reply.ignore_codes(&["InvalidGroup.Duplicate"])?.is_some())
    }

    /// Returns the changes that `found` still needs, in the order in which to make them.
    fn changes(&self, found: &SecurityGroup) -> Vec<Change> {
        let rules = SelfRules::of(found);
        let old_tag = Tag::new(self.owner().cluster_key(), OWNED);
        let is_members_only = has_tag(found.tags(), &members_only_tag());
        let mut changes = Vec::new();
        if !rules.inbound {
            changes.push(Change::AllowInbound);
        }
        if !rules.outbound {
            changes.push(Change::AllowOutbound);
        }
        if is_members_only && !self.keeps_default_egress {
            for rule in default_egress(found) {
                changes.push(Change::Revoke(rule));
            }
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
    async fn apply_changes(
        &self,
        clients: &Clients,
        found: SecurityGroup,
    ) -> Result<Progress, Error> {
        let id = group_id(&found)?;
        let mut observed = Observed::new(&id, "available");
        let mut applied = Vec::new();
        for change in self.changes(&found) {
            if change.apply(clients, &id, &mut observed.warnings).await? {
                applied.push(change);
            } else if matches!(change, Change::AddTag(_)) {
                // Without the new tag, the old one must stay.
                break;
            }
        }
        let found = if applied.is_empty() { Some(found) } else { self.find(clients).await? };
        let Some(found) = found else { return Ok(self.not_listed()) };
        if self.changes(&found).iter().any(|change| applied.contains(change)) {
            let reason = format!("EC2 does not show the changes to {id} yet");
            return Ok(Progress::pending(POLL_INTERVAL, reason, Some(observed)));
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
        Progress::pending(POLL_INTERVAL, format!("EC2 does not list {} yet", self.name), None)
    }
}

impl AwsProvider {
    /// Creates the security group and its two rules, where they are missing.
    ///
    /// It also revokes EC2's default outbound rule in a new group. When the result is ready, its
    /// observed ID is the group's.
    ///
    /// # Errors
    ///
    /// Fails if a group of that name was created by anything else, or if AWS refuses.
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
        match group.apply_changes(&clients, found).await {
            Err(error) if error.code() == Some(NOT_FOUND) => Ok(group.not_listed()),
            result => result,
        }
    }

    /// Deletes the security group. The result is pending while a machine still uses the group.
    ///
    /// A group of that name that was created by anything else is left alone, and counts as absent.
    ///
    /// # Errors
    ///
    /// Fails if AWS refuses.
    pub async fn delete_efa_security_group(
        &self,
        group: &EfaSecurityGroup,
    ) -> Result<Progress, Error> {
        let clients = self.clients(None, &group.facts)?;
        let Some(found) = group.find(&clients).await? else { return Ok(Progress::Absent) };
        if !group.owns(&found) {
            return Ok(Progress::Absent);
        }
        let id = group_id(&found)?;
        let request = clients.ec2.delete_security_group().group_id(&id);
        let reply = request.send().await.for_action("ec2:DeleteSecurityGroup");
        match reply.ignore_codes(&[NOT_FOUND]) {
            Ok(_) => Ok(Progress::Absent),
            Err(error) if error.code() == Some("DependencyViolation") => {
                Ok(Progress::pending(POLL_INTERVAL, format!("{id} is still in use"), None))
            }
            Err(error) => Err(error),
        }
    }
}

fn group_id(group: &SecurityGroup) -> Result<String, Error> {
    group.group_id.clone().ok_or_else(|| incomplete_reply("ec2:DescribeSecurityGroups", "group ID"))
}
