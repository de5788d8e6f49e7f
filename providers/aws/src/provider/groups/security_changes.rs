//! Makes the changes to the rules and tags of an EFA security group.

use aws_sdk_ec2::types::{IpPermission, IpRange, Ipv6Range, SecurityGroup, UserIdGroupPair};
use machine_api_provider::Error;

use crate::provider::clients::Clients;
use crate::provider::efa::ALL_TRAFFIC;
use crate::provider::errors::{CallResult, SdkResult};
use crate::provider::instance::{self, has_ended};
use crate::requests::{DescribeSecurityGroups, Filter, Tag};

const RULE_EXISTS: &[&str] = &["InvalidPermission.Duplicate"];

const BREAKS_SERVICES: &str = "breaks LoadBalancer Services if another group of a node has it too";

/// Describes one change to a group. It is safe to apply a change twice.
#[derive(PartialEq)]
pub(super) enum Change {
    /// Allows all traffic from the group's members.
    AllowInbound,
    /// Allows all traffic to the group's members.
    AllowOutbound,
    /// Removes this outbound rule.
    Revoke(IpPermission),
    /// Adds the current cluster tag to a group that an earlier version created.
    AddTag(Tag),
    /// Removes the cluster tag that earlier versions set, unless a member depends on it.
    RemoveOldTag(Tag),
}

impl Change {
    /// Applies the change to the group `id`, and returns whether it did.
    ///
    /// If EFA works without a change, and it is denied or would do harm, it is skipped with a
    /// warning.
    pub(super) async fn apply(
        &self,
        clients: &Clients,
        id: &str,
        warnings: &mut Vec<String>,
    ) -> Result<bool, Error> {
        match self {
            Self::AllowInbound => allow_inbound(clients, id).await?,
            Self::AllowOutbound => allow_outbound(clients, id).await?,
            Self::Revoke(rule) => return revoke(clients, id, rule, warnings).await,
            Self::AddTag(tag) => return add_tag(clients, id, tag, warnings).await,
            Self::RemoveOldTag(tag) => return remove_old_tag(clients, id, tag, warnings).await,
        }
        Ok(true)
    }
}

async fn allow_inbound(clients: &Clients, id: &str) -> Result<(), Error> {
    let request = clients.ec2.authorize_security_group_ingress().group_id(id);
    let reply = request.ip_permissions(self_rule(id)).send().await;
    reply.for_action("ec2:AuthorizeSecurityGroupIngress").ignore_codes(RULE_EXISTS)?;
    Ok(())
}

async fn allow_outbound(clients: &Clients, id: &str) -> Result<(), Error> {
    let request = clients.ec2.authorize_security_group_egress().group_id(id);
    let reply = request.ip_permissions(self_rule(id)).send().await;
    reply.for_action("ec2:AuthorizeSecurityGroupEgress").ignore_codes(RULE_EXISTS)?;
    Ok(())
}

/// Removes an outbound rule. Returns false if that is denied.
async fn revoke(
    clients: &Clients,
    id: &str,
    rule: &IpPermission,
    warnings: &mut Vec<String>,
) -> Result<bool, Error> {
    const ACTION: &str = "ec2:RevokeSecurityGroupEgress";
    let request = clients.ec2.revoke_security_group_egress().group_id(id);
    let reply = request.ip_permissions(rule.clone()).send().await.for_action(ACTION);
    let is_allowed = reply.ignore_codes(&["InvalidPermission.NotFound"]).ignore_denied()?.is_some();
    if !is_allowed {
        warnings.push(format!("{ACTION} is denied, so {id} keeps a default rule"));
    }
    Ok(is_allowed)
}

/// Adds the current cluster tag. Returns false if that is denied.
async fn add_tag(
    clients: &Clients,
    id: &str,
    tag: &Tag,
    warnings: &mut Vec<String>,
) -> Result<bool, Error> {
    let request = clients.ec2.create_tags().resources(id).tags(tag.clone().into());
    let reply = request.send().await.for_action("ec2:CreateTags");
    let is_allowed = reply.ignore_denied()?.is_some();
    if !is_allowed {
        warnings.push(format!(
            "{id} keeps its old cluster tag, which {BREAKS_SERVICES}; allow ec2:CreateTags and \
             ec2:DeleteTags"
        ));
    }
    Ok(is_allowed)
}

/// Removes the old cluster tag. Returns false if that is denied, or if a member needs the tag.
async fn remove_old_tag(
    clients: &Clients,
    id: &str,
    tag: &Tag,
    warnings: &mut Vec<String>,
) -> Result<bool, Error> {
    let key = &tag.key;
    let advice = match remove_unless_needed(clients, id, tag).await.ignore_denied()? {
        Some(Removal::Done) => {
            warnings.push(format!(
                "{id} no longer has the tag {key}; for LoadBalancer Services, exactly one other \
                 group of each new node must have it"
            ));
            return Ok(true);
        }
        Some(Removal::NeededBy(instance)) => format!(
            "{instance} has no other group with it, so put every member in the cluster's `-lb` \
             group, and then repeat this call"
        ),
        None => "allow ec2:DescribeInstances and ec2:DeleteTags".to_owned(),
    };
    warnings.push(format!("{id} keeps the tag {key}, which {BREAKS_SERVICES}; {advice}"));
    Ok(false)
}

/// Says whether the old cluster tag could be removed.
enum Removal {
    Done,
    /// The tag stays, because this instance has no other group with the tag's key.
    NeededBy(String),
}

/// Removes `tag` from the group, if each live member has another group with that tag.
///
/// LoadBalancer Services need one group of each node to have the cluster's tag.
async fn remove_unless_needed(clients: &Clients, id: &str, tag: &Tag) -> Result<Removal, Error> {
    let members = clients.find_instances(vec![Filter::exact("instance.group-id", id)]).await?;

    let filters = vec![Filter::exact("tag-key", &tag.key)];
    let request = DescribeSecurityGroups { group_ids: Vec::new(), filters };
    let tagged = clients.describe_security_groups(request).await?;
    let mut other_tagged_ids: Vec<_> = tagged.iter().filter_map(SecurityGroup::group_id).collect();
    other_tagged_ids.retain(|other| *other != id);

    for member in members.iter().filter(|member| !has_ended(member)) {
        let mut group_ids = member.security_groups().iter().filter_map(|group| group.group_id());
        if !group_ids.any(|group_id| other_tagged_ids.contains(&group_id)) {
            return Ok(Removal::NeededBy(instance::id(member).to_owned()));
        }
    }
    let request = clients.ec2.delete_tags().resources(id).tags(tag.clone().into());
    request.send().await.for_action("ec2:DeleteTags")?;
    Ok(Removal::Done)
}

/// Returns the rule that allows all traffic between the members of the group `id`.
fn self_rule(id: &str) -> IpPermission {
    let itself = UserIdGroupPair::builder().group_id(id).build();
    IpPermission::builder().ip_protocol(ALL_TRAFFIC).user_id_group_pairs(itself).build()
}

/// Returns the default outbound rules that the group still has. EC2 adds one for each IP version.
pub(super) fn default_egress(group: &SecurityGroup) -> Vec<IpPermission> {
    const ANY_IPV4: &str = "0.0.0.0/0";
    const ANY_IPV6: &str = "::/0";
    let all_traffic = || IpPermission::builder().ip_protocol(ALL_TRAFFIC);
    let mut defaults = Vec::new();
    for rule in group.ip_permissions_egress() {
        if rule.ip_protocol() != Some(ALL_TRAFFIC) {
            continue;
        }
        if rule.ip_ranges().iter().any(|range| range.cidr_ip() == Some(ANY_IPV4)) {
            let anywhere = IpRange::builder().cidr_ip(ANY_IPV4).build();
            defaults.push(all_traffic().ip_ranges(anywhere).build());
        }
        if rule.ipv6_ranges().iter().any(|range| range.cidr_ipv6() == Some(ANY_IPV6)) {
            let anywhere = Ipv6Range::builder().cidr_ipv6(ANY_IPV6).build();
            defaults.push(all_traffic().ipv6_ranges(anywhere).build());
        }
    }
    defaults
}
