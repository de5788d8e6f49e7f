//! The changes that bring an EFA security group into shape.

use aws_sdk_ec2::types::{IpPermission, IpRange, Ipv6Range, SecurityGroup, UserIdGroupPair};
use machine_api_provider::Error;

use crate::plan::requests::{DescribeSecurityGroups, Filter, Tag};
use crate::provider::clients::Clients;
use crate::provider::efa::ALL_TRAFFIC;
use crate::provider::failure::{CallResult, SdkResult};
use crate::provider::find::{self, has_ended};

const RULE_EXISTS: &[&str] = &["InvalidPermission.Duplicate"];

const BREAKS_SERVICES: &str = "breaks LoadBalancer Services if another group of a node has it too";

/// One change to a group. Each may be made twice.
#[derive(PartialEq)]
pub(super) enum Change {
    AllowInbound,
    AllowOutbound,
    /// Removes this outbound rule.
    Revoke(IpPermission),
    AddTag(Tag),
    /// Removes the cluster's tag that earlier versions set, unless a member depends on it.
    RemoveOldTag(Tag),
}

impl Change {
    /// Returns false if a change that EFA works without is denied, or would do harm.
    pub(super) async fn make(
        &self,
        clients: &Clients,
        id: &str,
        warnings: &mut Vec<String>,
    ) -> Result<bool, Error> {
        let ec2 = &clients.ec2;
        match self {
            Self::AllowInbound => {
                let request = ec2.authorize_security_group_ingress().group_id(id);
                let reply = request.ip_permissions(self_rule(id)).send().await;
                reply.during("ec2:AuthorizeSecurityGroupIngress").unless(RULE_EXISTS)?;
            }
            Self::AllowOutbound => {
                let request = ec2.authorize_security_group_egress().group_id(id);
                let reply = request.ip_permissions(self_rule(id)).send().await;
                reply.during("ec2:AuthorizeSecurityGroupEgress").unless(RULE_EXISTS)?;
            }
            Self::Revoke(rule) => {
                const OPERATION: &str = "ec2:RevokeSecurityGroupEgress";
                let request = ec2.revoke_security_group_egress().group_id(id);
                let reply = request.ip_permissions(rule.clone()).send().await.during(OPERATION);
                if reply.unless(&["InvalidPermission.NotFound"]).unless_denied()?.is_none() {
                    warnings.push(format!("{OPERATION} is denied, so {id} keeps a default rule"));
                    return Ok(false);
                }
            }
            Self::AddTag(tag) => {
                let reply = ec2.create_tags().resources(id).tags(tag.clone().into()).send().await;
                if reply.during("ec2:CreateTags").unless_denied()?.is_none() {
                    warnings.push(format!(
                        "{id} keeps its old cluster tag, which {BREAKS_SERVICES}; allow \
                         ec2:CreateTags and ec2:DeleteTags"
                    ));
                    return Ok(false);
                }
            }
            Self::RemoveOldTag(tag) => {
                let key = &tag.key;
                let advice = match remove_unless_needed(clients, id, tag).await.unless_denied()? {
                    Some(Removal::Done) => {
                        warnings.push(format!(
                            "{id} no longer has the tag {key}; for LoadBalancer Services, exactly \
                             one other group of each new node must have it"
                        ));
                        return Ok(true);
                    }
                    Some(Removal::NeededBy(instance)) => format!(
                        "{instance} has no other group with it, so put every member in the \
                         cluster's `-lb` group, and then repeat this call"
                    ),
                    None => "allow ec2:DescribeInstances and ec2:DeleteTags".to_owned(),
                };
                warnings
                    .push(format!("{id} keeps the tag {key}, which {BREAKS_SERVICES}; {advice}"));
                return Ok(false);
            }
        }
        Ok(true)
    }
}

enum Removal {
    Done,
    /// This instance has no other group with the tag's key.
    NeededBy(String),
}

/// LoadBalancer Services need one group of each node to have the cluster's tag.
async fn remove_unless_needed(clients: &Clients, id: &str, tag: &Tag) -> Result<Removal, Error> {
    let in_group = vec![Filter::exact("instance.group-id", id)];
    let members = clients.instances(Vec::new(), in_group).await?;
    let filters = vec![Filter::exact("tag-key", &tag.key)];
    let request = DescribeSecurityGroups { group_ids: Vec::new(), filters };
    let tagged = clients.security_groups(request).await?;
    let others: Vec<_> =
        tagged.iter().filter_map(SecurityGroup::group_id).filter(|other| *other != id).collect();
    for member in members.iter().filter(|member| !has_ended(member)) {
        let mut groups = member.security_groups().iter().filter_map(|group| group.group_id());
        if !groups.any(|group| others.contains(&group)) {
            return Ok(Removal::NeededBy(find::id(member).to_owned()));
        }
    }
    let request = clients.ec2.delete_tags().resources(id).tags(tag.clone().into());
    request.send().await.during("ec2:DeleteTags")?;
    Ok(Removal::Done)
}

fn self_rule(id: &str) -> IpPermission {
    let itself = UserIdGroupPair::builder().group_id(id).build();
    IpPermission::builder().ip_protocol(ALL_TRAFFIC).user_id_group_pairs(itself).build()
}

/// Those of EC2's default outbound rules, one for each IP version, that the group still has.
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
