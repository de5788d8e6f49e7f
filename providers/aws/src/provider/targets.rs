//! Finds a machine's targets in the target groups of network load balancers.
//!
//! A target that is an address outlives its instance, and a terminated instance no longer lists its
//! addresses. It does keep its tags, so each such target is noted in one.

use std::fmt;

use aws_sdk_ec2::types::Instance;
use aws_sdk_elasticloadbalancingv2::types::{
    TargetDescription, TargetGroup, TargetGroupIpAddressTypeEnum, TargetHealthStateEnum,
    TargetTypeEnum,
};
use machine_api_provider::Error;
use machine_api_types::core::v1::NodeAddressType;
use machine_api_types::machine::v1beta1::aws::LoadBalancerType::Network;

use super::Scope;
use super::failure::{CallResult, SdkResult};
use super::find::{has_ended, has_tag, id};
use super::limits::all_pages;
use super::load_balancers::none_if_gone;
use crate::plan::lookups::load_balancers;
use crate::plan::requests::{Filter, Tag};

/// The target group's name and ID follow. The value is the address, a space and the group's ARN.
const NOTE_KEY_PREFIX: &str = "machine-api/target/";

/// A target of the machine.
pub(super) struct OwnTarget {
    pub(super) group_arn: String,
    pub(super) target: TargetDescription,
}

impl fmt::Display for OwnTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the target {} in {}", self.target.id().unwrap_or_default(), self.group_arn)
    }
}

/// What a tag says of one target.
struct Note<'a> {
    address: &'a str,
    group_arn: &'a str,
}

fn notes(instances: &[Instance]) -> Vec<Note<'_>> {
    let mut notes = Vec::new();
    for tag in instances.iter().flat_map(Instance::tags) {
        if tag.key().is_some_and(|key| key.starts_with(NOTE_KEY_PREFIX))
            && let Some((address, group_arn)) = tag.value().and_then(|text| text.split_once(' '))
        {
            notes.push(Note { address, group_arn });
        }
    }
    notes
}

impl Scope<'_> {
    /// Tags the instance with a target that it is, or is about to become, if that is an address.
    pub(super) async fn note_target(
        &self,
        instance: &Instance,
        group: &TargetGroup,
        target: &str,
    ) -> Result<(), Error> {
        let arn = arn(group);
        let name = arn.split_once('/').map_or(arn, |(_, name)| name);
        let note = Tag::new(format!("{NOTE_KEY_PREFIX}{name}"), format!("{target} {arn}"));
        if target == id(instance) || has_tag(instance.tags(), &note) {
            return Ok(());
        }
        let request = self.clients.ec2.create_tags().resources(id(instance)).tags(note.into());
        // The machine works without the note, and its status has the address too.
        let reply = request.send().await.during("ec2:CreateTags");
        reply.unless(&["TagLimitExceeded", "TagPolicyViolation"]).unless_denied()?;
        Ok(())
    }

    /// The targets of `instances` and of the recorded instance, whether they run or have ended.
    pub(super) async fn own_targets(
        &self,
        instances: &[Instance],
    ) -> Result<Vec<OwnTarget>, Error> {
        let ids = self.instance_ids(instances);
        let mut own = Vec::new();
        if ids.is_empty() {
            return Ok(own);
        }
        for group in self.groups_to_search(instances).await? {
            for target in none_if_gone(self.targets(&group).await)? {
                let Some(found) = target.id() else { continue };
                let mut live = instances.iter().filter(|instance| !has_ended(instance));
                let is_ours = ids.contains(&found)
                    || live.any(|instance| target_id(&group, instance) == Some(found))
                    || (self.has_had_address(found, &group, instances)
                        && !self.has_new_holder(found, &group, &ids).await?);
                if is_ours {
                    own.push(OwnTarget { group_arn: arn(&group).to_owned(), target });
                }
            }
        }
        Ok(own)
    }

    /// The groups of the spec's load balancers, and of those that have been taken out of the spec.
    async fn groups_to_search(&self, instances: &[Instance]) -> Result<Vec<TargetGroup>, Error> {
        let mut groups = Vec::new();
        for name in load_balancers(&self.config, Network) {
            groups.extend(none_if_gone(self.target_groups(name).await)?);
        }
        for note in notes(instances) {
            if groups.iter().all(|group| arn(group) != note.group_arn) {
                let request = self.clients.elbv2.describe_target_groups();
                let reply = request.target_group_arns(note.group_arn).send().await;
                let reply = reply.during("elasticloadbalancing:DescribeTargetGroups");
                groups.extend(none_if_gone(reply.map(|r| r.target_groups.unwrap_or_default()))?);
            }
        }
        Ok(groups)
    }

    fn has_had_address(&self, address: &str, group: &TargetGroup, instances: &[Instance]) -> bool {
        let mut recorded =
            self.machine.status.iter().flat_map(|status| status.addresses.iter().flatten());
        let is_recorded = recorded.any(|found| {
            found.type_ == Some(NodeAddressType::InternalIp)
                && found.address.as_deref() == Some(address)
        });
        is_recorded
            || instances.iter().any(|instance| target_id(group, instance) == Some(address))
            || notes(instances).iter().any(|n| n.address == address && n.group_arn == arn(group))
    }

    /// Whether anything but the instances `own_ids` has been given the address since.
    async fn has_new_holder(
        &self,
        address: &str,
        group: &TargetGroup,
        own_ids: &[&str],
    ) -> Result<bool, Error> {
        let (of_interface, of_instance) = if address.contains(':') {
            ("ipv6-addresses.ipv6-address", "network-interface.ipv6-addresses.ipv6-address")
        } else {
            ("addresses.private-ip-address", "private-ip-address")
        };
        let in_vpc = Filter::exact("vpc-id", group.vpc_id().unwrap_or_default());
        let request = (self.clients.ec2.describe_network_interfaces())
            .filters(Filter::exact(of_interface, address).into())
            .filters(in_vpc.clone().into());
        let holders = all_pages!("ec2:DescribeNetworkInterfaces", request, network_interfaces);
        if let Some(holders) = holders.unless_denied()? {
            return Ok(holders.iter().any(|interface| {
                let instance = interface.attachment().and_then(|attached| attached.instance_id());
                instance.is_none_or(|id| !own_ids.contains(&id))
            }));
        }
        // OpenShift's policy denies that call. It allows this one, which finds any other machine.
        let filters = vec![Filter::exact(of_instance, address), in_vpc];
        let holders = self.clients.instances(Vec::new(), filters).await?;
        Ok(holders.iter().any(|holder| !has_ended(holder) && !own_ids.contains(&id(holder))))
    }

    /// The group's targets, without those that are already on their way out.
    pub(super) async fn targets(
        &self,
        group: &TargetGroup,
    ) -> Result<Vec<TargetDescription>, Error> {
        let request = self.clients.elbv2.describe_target_health();
        let reply = request.target_group_arn(arn(group)).send().await;
        let all =
            reply.during("elasticloadbalancing:DescribeTargetHealth")?.target_health_descriptions;
        let staying = all.into_iter().flatten().filter(|target| {
            let state = target.target_health().and_then(|health| health.state());
            !matches!(
                state,
                Some(TargetHealthStateEnum::Draining | TargetHealthStateEnum::UnhealthyDraining)
            )
        });
        Ok(staying.filter_map(|description| description.target).collect())
    }
}

fn arn(group: &TargetGroup) -> &str {
    group.target_group_arn().unwrap_or_default()
}

/// What the group knows the instance by; nothing, for a group of another type of target.
pub(super) fn target_id<'a>(group: &TargetGroup, instance: &'a Instance) -> Option<&'a str> {
    match (group.target_type(), group.ip_address_type()) {
        (Some(TargetTypeEnum::Instance) | None, _) => instance.instance_id(),
        (Some(TargetTypeEnum::Ip), Some(TargetGroupIpAddressTypeEnum::Ipv6)) => {
            instance.ipv6_address()
        }
        (Some(TargetTypeEnum::Ip), _) => instance.private_ip_address(),
        _ => None,
    }
}
