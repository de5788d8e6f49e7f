//! Checks, before a launch, that an Elastic Fabric Adapter will work.

use aws_sdk_ec2::types::{IpPermission, SecurityGroup};
use machine_api_provider::Error;

use super::clients::Clients;
use super::failure::{CallResult, SdkResult};
use crate::{misconfigured, spec_field};

/// EC2's name for every protocol.
pub(super) const ALL_TRAFFIC: &str = "-1";

/// Says what is missing, if EC2 does not offer EFA on the type.
pub(super) async fn check_instance_type(
    clients: &Clients,
    name: &str,
) -> Result<Option<String>, Error> {
    let reply = clients.ec2.describe_instance_types().instance_types(name.into()).send().await;
    let reply = reply.during("ec2:DescribeInstanceTypes").blame(spec_field(&["instanceType"]))?;
    let has_efa = (reply.instance_types().iter())
        .any(|info| info.network_info().and_then(|network| network.efa_supported()) == Some(true));
    Ok((!has_efa).then(|| {
        format!(
            "{name} has no EFA in {}; use `networkInterfaceType: ENA`, or a type that `aws ec2 \
             describe-instance-types --filters Name=network-info.efa-supported,Values=true` lists",
            clients.region
        )
    }))
}

/// Says what each group lacks, unless together they let EFA traffic through.
pub(super) fn check_groups(groups: &[SecurityGroup]) -> Option<String> {
    // An interface's rules add up, and the machine's peers are in all of these groups too.
    let rules: Vec<_> = groups.iter().map(|group| SelfRules::among(group, groups)).collect();
    if rules.iter().any(|rules| rules.inbound) && rules.iter().any(|rules| rules.outbound) {
        return None;
    }
    let mut gaps = Vec::new();
    for (group, rules) in groups.iter().zip(rules) {
        let lacks = match rules {
            SelfRules { inbound: true, .. } => "the outbound rule",
            SelfRules { outbound: true, .. } => "the inbound rule",
            _ => "the inbound and the outbound rule",
        };
        let [id, name] = [group.group_id(), group.group_name()].map(Option::unwrap_or_default);
        let gap = format!("{id} ({name}) lacks {lacks}");
        if !gaps.contains(&gap) {
            gaps.push(gap);
        }
    }
    let gaps =
        if gaps.is_empty() { "the machine has no group".to_owned() } else { gaps.join(", ") };
    Some(format!(
        "EFA needs one group that allows all traffic to and from itself, and {gaps}; add such a \
         group, whose rules name the group itself and not an address range"
    ))
}

/// One error for both, so that the user does not meet the second only after mending the first.
pub(super) fn refuse_if_missing(
    in_type: Option<String>,
    in_groups: Option<String>,
) -> Result<(), Error> {
    match (in_type, in_groups) {
        (None, None) => Ok(()),
        (None, Some(groups)) => Err(misconfigured(&["securityGroups"], groups)),
        (Some(type_), None) => Err(misconfigured(&["instanceType"], type_)),
        (Some(type_), Some(groups)) => Err(misconfigured(
            &["instanceType"],
            format!("{type_}. In securityGroups, too: {groups}"),
        )),
    }
}

/// Whether a group allows all traffic from and to itself. EFA's packets are not IP, so no rule for
/// an address range matches them, not even the default one for `0.0.0.0/0`.
pub(super) struct SelfRules {
    pub(super) inbound: bool,
    pub(super) outbound: bool,
}

impl SelfRules {
    pub(super) fn of(group: &SecurityGroup) -> Self {
        Self::among(group, std::slice::from_ref(group))
    }

    /// Counts the rules of `group` that name any of `attached`.
    fn among(group: &SecurityGroup, attached: &[SecurityGroup]) -> Self {
        let is_attached = |id: &str| attached.iter().any(|group| group.group_id() == Some(id));
        let is_self_rule = |rule: &IpPermission| {
            let mut peers = rule.user_id_group_pairs().iter().filter_map(|peer| peer.group_id());
            rule.ip_protocol() == Some(ALL_TRAFFIC) && peers.any(is_attached)
        };
        Self {
            inbound: group.ip_permissions().iter().any(is_self_rule),
            outbound: group.ip_permissions_egress().iter().any(is_self_rule),
        }
    }
}
