//! Checks, before a launch, that an Elastic Fabric Adapter (EFA) will work.

use aws_sdk_ec2::types::{IpPermission, SecurityGroup};
use machine_api_provider::Error;

use super::clients::Clients;
use super::errors::{CallResult, SdkResult};
use crate::spec::{misconfigured, spec_field};

/// The `IpProtocol` of a rule that allows every protocol.
pub(super) const ALL_TRAFFIC: &str = "-1";

/// Returns a message for the user if EC2 does not offer EFA on this instance type.
pub(super) async fn instance_type_problem(
    clients: &Clients,
    name: &str,
) -> Result<Option<String>, Error> {
    let request = clients.ec2.describe_instance_types().instance_types(name.into());
    let reply = request.send().await.for_action("ec2:DescribeInstanceTypes");
    let reply = reply.blame_field(spec_field(&["instanceType"]))?;
    for info in reply.instance_types() {
        if let Some(network) = info.network_info()
            && network.efa_supported() == Some(true)
        {
            return Ok(None);
        }
    }
    Ok(Some(format!(
        "{name} has no EFA in {}; use `networkInterfaceType: ENA`, or a type that `aws ec2 \
         describe-instance-types --filters Name=network-info.efa-supported,Values=true` lists",
        clients.region
    )))
}

/// Returns a message that says what each group lacks, unless together they allow EFA traffic.
pub(super) fn security_group_problem(groups: &[SecurityGroup]) -> Option<String> {
    // An interface's rules add up, and the machine's peers are in all of these groups too.
    let rules: Vec<_> = groups.iter().map(|group| SelfRules::among(group, groups)).collect();
    let allows_inbound = rules.iter().any(|rules| rules.inbound);
    let allows_outbound = rules.iter().any(|rules| rules.outbound);
    if allows_inbound && allows_outbound {
        return None;
    }

    let mut problems = Vec::new();
    for (group, rules) in groups.iter().zip(rules) {
        let id = group.group_id().unwrap_or_default();
        let name = group.group_name().unwrap_or_default();
        let missing = if rules.inbound {
            "the outbound rule"
        } else if rules.outbound {
            "the inbound rule"
        } else {
            "the inbound and the outbound rule"
        };
        let problem = format!("{id} ({name}) lacks {missing}");
        if !problems.contains(&problem) {
            problems.push(problem);
        }
    }
    if problems.is_empty() {
        problems.push("the machine has no group".to_owned());
    }
    Some(format!(
        "EFA needs one group that allows all traffic to and from itself, and {}; add such a \
         group, whose rules name the group itself and not an address range",
        problems.join(", ")
    ))
}

/// Fails if there is either problem.
///
/// One error reports both, so that the user does not meet the second only after fixing the first.
pub(super) fn fail_on_problems(
    type_problem: Option<String>,
    group_problem: Option<String>,
) -> Result<(), Error> {
    match (type_problem, group_problem) {
        (None, None) => Ok(()),
        (None, Some(message)) => Err(misconfigured(&["securityGroups"], message)),
        (Some(message), None) => Err(misconfigured(&["instanceType"], message)),
        (Some(type_problem), Some(group_problem)) => {
            let message = format!("{type_problem}. In securityGroups, too: {group_problem}");
            Err(misconfigured(&["instanceType"], message))
        }
    }
}

/// Says whether a group allows all traffic from itself, and to itself.
///
/// EFA's packets are not IP, so no rule for an address range matches them, not even the default one
/// for `0.0.0.0/0`.
pub(super) struct SelfRules {
    pub(super) inbound: bool,
    pub(super) outbound: bool,
}

impl SelfRules {
    /// Looks for the rules of `group` that name the group itself.
    pub(super) fn of(group: &SecurityGroup) -> Self {
        Self::among(group, std::slice::from_ref(group))
    }

    /// Looks for the rules of `group` that name any of the `attached` groups.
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
