//! The changes that bring an EFA security group into shape.

use aws_sdk_ec2::types::{IpPermission, IpRange, Ipv6Range, SecurityGroup, UserIdGroupPair};
use machine_api_provider::Error;

use crate::plan::requests::Tag;
use crate::provider::clients::Clients;
use crate::provider::efa::ALL_TRAFFIC;
use crate::provider::failure::{CallResult, SdkResult};

const RULE_EXISTS: &[&str] = &["InvalidPermission.Duplicate"];

/// One change to a group. Each may be made twice.
#[derive(PartialEq)]
pub(super) enum Change {
    AllowInbound,
    AllowOutbound,
    /// Removes this outbound rule.
    Revoke(IpPermission),
    MoveTag {
        from: Tag,
        to: Tag,
    },
}

impl Change {
    /// Returns false if the policy denies a change that EFA works without.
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
            Self::MoveTag { from, to } => {
                let key = &from.key;
                if move_tag(clients, id, from, to).await.unless_denied()?.is_none() {
                    warnings.push(format!(
                        "{id} has the tag {key}, which breaks LoadBalancer Services if another \
                         group of a node has it too; allow ec2:CreateTags and ec2:DeleteTags"
                    ));
                    return Ok(false);
                }
                warnings.push(format!(
                    "{id} no longer has the tag {key}; for LoadBalancer Services, exactly one \
                     other group of each of its nodes must have it"
                ));
            }
        }
        Ok(true)
    }
}

/// The new tag comes first, so that the group is never without an owner.
async fn move_tag(clients: &Clients, id: &str, from: &Tag, to: &Tag) -> Result<(), Error> {
    let request = clients.ec2.create_tags().resources(id).tags(to.clone().into());
    request.send().await.during("ec2:CreateTags")?;
    let request = clients.ec2.delete_tags().resources(id).tags(from.clone().into());
    request.send().await.during("ec2:DeleteTags")?;
    Ok(())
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
