//! The security group that lets EFA traffic through.

use aws_sdk_ec2::types::{IpPermission, SecurityGroup, UserIdGroupPair};
use machine_api_provider::{Error, Observed, Progress};

use super::{is_ours, name_is_taken, tag_specification};
use crate::owner::Owner;
use crate::plan::requests::{DescribeSecurityGroups, Filter};
use crate::provider::clients::Clients;
use crate::provider::efa::{ALL_TRAFFIC, SelfRules};
use crate::provider::failure::{CallResult, SdkResult, incomplete};
use crate::provider::{AwsProvider, POLL};

const NOT_FOUND: &str = "InvalidGroup.NotFound";

/// A security group that allows all traffic to and from itself, as EFA needs.
///
/// **That removes all filtering between its members**, on every port and protocol. Put only the
/// machines of one job or team in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EfaSecurityGroup {
    cluster_id: String,
    vpc_id: String,
    name: String,
}

impl EfaSecurityGroup {
    /// The group of this name in the cluster's VPC. The name is its `Name` tag too, by which a
    /// machine can pick it.
    pub fn new(
        cluster_id: impl Into<String>,
        vpc_id: impl Into<String>,
        name: impl Into<String>,
    ) -> Self {
        Self { cluster_id: cluster_id.into(), vpc_id: vpc_id.into(), name: name.into() }
    }

    fn owner(&self) -> Owner<'_> {
        Owner { cluster_id: &self.cluster_id, name: &self.name }
    }

    async fn find(&self, clients: &Clients) -> Result<Option<SecurityGroup>, Error> {
        let filters =
            vec![Filter::exact("vpc-id", &self.vpc_id), Filter::exact("group-name", &self.name)];
        let groups =
            clients.security_groups(DescribeSecurityGroups { group_ids: Vec::new(), filters });
        Ok(groups.await?.into_iter().find(|group| group.group_name() == Some(&self.name)))
    }

    /// The new group's ID; none if the group exists, and is not listed yet.
    async fn create(&self, clients: &Clients) -> Result<Option<String>, Error> {
        let request = (clients.ec2.create_security_group())
            .vpc_id(&self.vpc_id)
            .group_name(&self.name)
            .description("Allows all traffic between its members, for EFA")
            .tag_specifications(tag_specification("security-group", self.owner()));
        let reply = request.send().await.during("ec2:CreateSecurityGroup");
        Ok(reply.unless(&["InvalidGroup.Duplicate"])?.and_then(|reply| reply.group_id))
    }
}

impl AwsProvider {
    /// Makes the group and its two rules, where they are missing. When it is ready, the observed ID
    /// is the group's.
    ///
    /// # Errors
    ///
    /// When a group of that name was made by anything else, or AWS refuses.
    pub async fn ensure_efa_security_group(
        &self,
        group: &EfaSecurityGroup,
    ) -> Result<Progress, Error> {
        let clients = self.clients(None)?;
        let (id, rules) = match group.find(&clients).await? {
            Some(found) if is_ours(found.tags(), group.owner()) => {
                (found.group_id.clone(), SelfRules::of(&found))
            }
            Some(_) => return Err(name_is_taken("security group", group.owner())),
            None => (group.create(&clients).await?, SelfRules::default()),
        };
        if let Some(id) = id
            && add_rules(&clients, &id, rules).await.unless(&[NOT_FOUND])?.is_some()
        {
            return Ok(Progress::Ready(Observed::new(id, "available")));
        }
        Ok(Progress::pending(POLL, format!("EC2 does not list {} yet", group.name), None))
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
        let clients = self.clients(None)?;
        let found =
            group.find(&clients).await?.filter(|found| is_ours(found.tags(), group.owner()));
        let Some(found) = found else { return Ok(Progress::Absent) };
        let id =
            found.group_id.ok_or_else(|| incomplete("ec2:DescribeSecurityGroups", "group ID"))?;
        let reply = clients.ec2.delete_security_group().group_id(&id).send().await;
        let deleted = reply.during("ec2:DeleteSecurityGroup").unless(&[NOT_FOUND]);
        Ok(match deleted.unless(&["DependencyViolation"])? {
            Some(_) => Progress::Absent,
            None => Progress::pending(POLL, format!("{id} is still in use"), None),
        })
    }
}

async fn add_rules(clients: &Clients, id: &str, present: SelfRules) -> Result<(), Error> {
    const EXISTS: &[&str] = &["InvalidPermission.Duplicate"];
    let itself = UserIdGroupPair::builder().group_id(id).build();
    let rule = IpPermission::builder().ip_protocol(ALL_TRAFFIC).user_id_group_pairs(itself).build();
    if !present.inbound {
        let request = clients.ec2.authorize_security_group_ingress().group_id(id);
        let reply = request.ip_permissions(rule.clone()).send().await;
        reply.during("ec2:AuthorizeSecurityGroupIngress").unless(EXISTS)?;
    }
    if !present.outbound {
        let request = clients.ec2.authorize_security_group_egress().group_id(id);
        let reply = request.ip_permissions(rule).send().await;
        reply.during("ec2:AuthorizeSecurityGroupEgress").unless(EXISTS)?;
    }
    Ok(())
}
