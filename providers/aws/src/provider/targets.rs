//! Finds a machine's targets in the target groups of network load balancers.
//!
//! A target that is an IP address outlives its instance, and a terminated instance no longer lists
//! its addresses. It does keep its tags, so each such target is recorded in a tag of the instance.

use std::fmt;

use aws_sdk_ec2::types::Instance;
use aws_sdk_elasticloadbalancingv2::types::{
    TargetDescription, TargetGroup, TargetGroupIpAddressTypeEnum, TargetHealthDescription,
    TargetHealthStateEnum, TargetTypeEnum,
};
use machine_api_provider::{Error, ErrorKind};
use machine_api_types::core::v1::NodeAddressType;
use machine_api_types::machine::v1beta1::aws::LoadBalancerType::Network;

use super::errors::{CallResult, SdkResult, empty_if_gone};
use super::instance::{has_ended, has_tag, id};
use super::limits::all_pages;
use super::scope::MachineScope;
use crate::plan::lookups::load_balancers;
use crate::requests::{Filter, Tag};

/// The start of the key of a tag that records a target.
///
/// The target group's name and ID follow. The value is the address, a space and the group's ARN.
const TARGET_TAG_PREFIX: &str = "machine-api/target/";

/// Holds one of the machine's targets, and the target group that it is in.
pub(super) struct OwnTarget {
    pub(super) group_arn: String,
    pub(super) target: TargetDescription,
}

impl fmt::Display for OwnTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the target {} in {}", self.target.id().unwrap_or_default(), self.group_arn)
    }
}

/// Holds the value of a tag that records a target.
struct TargetTag<'a> {
    address: &'a str,
    group_arn: &'a str,
}

fn target_tags(instances: &[Instance]) -> Vec<TargetTag<'_>> {
    let mut target_tags = Vec::new();
    for tag in instances.iter().flat_map(Instance::tags) {
        if tag.key().is_some_and(|key| key.starts_with(TARGET_TAG_PREFIX))
            && let Some(value) = tag.value()
            && let Some((address, group_arn)) = value.split_once(' ')
        {
            target_tags.push(TargetTag { address, group_arn });
        }
    }
    target_tags
}

impl MachineScope<'_> {
    /// Tags the instance to record that its address is, or is about to be, a target of `group`.
    ///
    /// A target that is the instance's ID needs no tag.
    pub(super) async fn tag_with_target(
        &self,
        instance: &Instance,
        group: &TargetGroup,
        target: &str,
    ) -> Result<(), Error> {
        let arn = arn(group);
        let name_and_id = match arn.split_once('/') {
            Some((_, rest)) => rest,
            None => arn,
        };
        let tag = Tag::new(format!("{TARGET_TAG_PREFIX}{name_and_id}"), format!("{target} {arn}"));
        if target == id(instance) || has_tag(instance.tags(), &tag) {
            return Ok(());
        }
        let request = self.clients.ec2.create_tags().resources(id(instance)).tags(tag.into());
        let reply = request.send().await.for_action("ec2:CreateTags");
        // The machine works without the tag, and its status has the address too.
        reply.ignore_codes(&["TagLimitExceeded", "TagPolicyViolation"]).ignore_denied()?;
        Ok(())
    }

    /// Returns the targets of `instances` and of the recorded instance, whether live or ended.
    pub(super) async fn own_targets(
        &self,
        instances: &[Instance],
    ) -> Result<Vec<OwnTarget>, Error> {
        let mut own = Vec::new();
        if self.instance_ids(instances).is_empty() {
            return Ok(own);
        }
        for group in self.groups_to_search(instances).await? {
            for target in empty_if_gone(self.registered_targets(&group).await)? {
                if let Some(id_or_address) = target.id()
                    && self.is_own_target(id_or_address, &group, instances).await?
                {
                    own.push(OwnTarget { group_arn: arn(&group).to_owned(), target });
                }
            }
        }
        Ok(own)
    }

    /// Returns whether `target`, which is an instance ID or an address, belongs to the machine.
    async fn is_own_target(
        &self,
        target: &str,
        group: &TargetGroup,
        instances: &[Instance],
    ) -> Result<bool, Error> {
        let own_ids = self.instance_ids(instances);
        if own_ids.contains(&target) {
            return Ok(true);
        }
        for instance in instances {
            if !has_ended(instance) && target_id(group, instance) == Some(target) {
                return Ok(true);
            }
        }
        if !self.has_had_address(target, group, instances) {
            return Ok(false);
        }
        let is_reassigned = self.is_address_reassigned(target, group, &own_ids).await?;
        Ok(!is_reassigned)
    }

    /// Returns the target groups of the spec's load balancers, and those that a tag names.
    ///
    /// The tags lead to load balancers that have been removed from the spec.
    async fn groups_to_search(&self, instances: &[Instance]) -> Result<Vec<TargetGroup>, Error> {
        let mut groups = Vec::new();
        for name in load_balancers(&self.config, Network) {
            groups.extend(empty_if_gone(self.target_groups(name).await)?);
        }
        for tag in target_tags(instances) {
            if groups.iter().all(|group| arn(group) != tag.group_arn) {
                groups.extend(empty_if_gone(self.target_groups_by_arn(tag.group_arn).await)?);
            }
        }
        Ok(groups)
    }

    async fn target_groups_by_arn(&self, arn: &str) -> Result<Vec<TargetGroup>, Error> {
        let request = self.clients.elbv2.describe_target_groups().target_group_arns(arn);
        let reply = request.send().await.for_action("elasticloadbalancing:DescribeTargetGroups")?;
        Ok(reply.target_groups.unwrap_or_default())
    }

    /// Returns whether the status, an instance or a tag says that the machine had this address.
    fn has_had_address(&self, address: &str, group: &TargetGroup, instances: &[Instance]) -> bool {
        let recorded = self.machine.status.as_ref().and_then(|status| status.addresses.as_deref());
        let is_in_status = recorded.unwrap_or_default().iter().any(|entry| {
            entry.type_ == Some(NodeAddressType::InternalIp)
                && entry.address.as_deref() == Some(address)
        });
        let is_on_instance =
            instances.iter().any(|instance| target_id(group, instance) == Some(address));
        let is_in_tag = target_tags(instances)
            .iter()
            .any(|tag| tag.address == address && tag.group_arn == arn(group));
        is_in_status || is_on_instance || is_in_tag
    }

    /// Returns whether something other than the instances `own_ids` now has the address.
    async fn is_address_reassigned(
        &self,
        address: &str,
        group: &TargetGroup,
        own_ids: &[&str],
    ) -> Result<bool, Error> {
        let is_ipv6 = address.contains(':');
        // A filter on an empty ID would match nothing, and make any address look free.
        let Some(vpc_id) = group.vpc_id() else { return Err(incomplete_group("VPC")) };
        let in_vpc = Filter::exact("vpc-id", vpc_id);

        let filter_name =
            if is_ipv6 { "ipv6-addresses.ipv6-address" } else { "addresses.private-ip-address" };
        let request = self.clients.ec2.describe_network_interfaces();
        let request = request
            .filters(Filter::exact(filter_name, address).into())
            .filters(in_vpc.clone().into());
        let reply = all_pages!("ec2:DescribeNetworkInterfaces", request, network_interfaces);
        if let Some(interfaces) = reply.ignore_denied()? {
            return Ok(interfaces.iter().any(|interface| {
                let attached_to = interface.attachment().and_then(|link| link.instance_id());
                attached_to.is_none_or(|id| !own_ids.contains(&id))
            }));
        }

        // OpenShift's policy denies that call. It allows this one, which finds any other machine.
        let filter_name = if is_ipv6 {
            "network-interface.ipv6-addresses.ipv6-address"
        } else {
            "private-ip-address"
        };
        let filters = vec![Filter::exact(filter_name, address), in_vpc];
        let instances = self.clients.find_instances(filters).await?;
        Ok(instances.iter().any(|other| !has_ended(other) && !own_ids.contains(&id(other))))
    }

    /// Returns the group's targets, except those that are already being deregistered.
    pub(super) async fn registered_targets(
        &self,
        group: &TargetGroup,
    ) -> Result<Vec<TargetDescription>, Error> {
        // The refusal of an empty ARN would pass for a group that is gone.
        let Some(arn) = group.target_group_arn() else { return Err(incomplete_group("ARN")) };
        let request = self.clients.elbv2.describe_target_health().target_group_arn(arn);
        let reply = request.send().await.for_action("elasticloadbalancing:DescribeTargetHealth")?;
        let mut targets = Vec::new();
        for description in reply.target_health_descriptions.unwrap_or_default() {
            if !is_draining(&description)
                && let Some(target) = description.target
            {
                targets.push(target);
            }
        }
        Ok(targets)
    }
}

fn is_draining(target: &TargetHealthDescription) -> bool {
    matches!(
        target.target_health().and_then(|health| health.state()),
        Some(TargetHealthStateEnum::Draining | TargetHealthStateEnum::UnhealthyDraining)
    )
}

/// Returns the error for a target group that was listed without its `part`.
fn incomplete_group(part: &str) -> Error {
    let message = format!(
        "elasticloadbalancing:DescribeTargetGroups failed: the reply has no {part} for a group"
    );
    Error::new(ErrorKind::Transient, message)
}

fn arn(group: &TargetGroup) -> &str {
    group.target_group_arn().unwrap_or_default()
}

/// Returns the ID or the address under which the instance is a target of `group`.
///
/// Returns `None` if the group takes another type of target, or the instance lacks such an address.
pub(super) fn target_id<'a>(group: &TargetGroup, instance: &'a Instance) -> Option<&'a str> {
    let is_ipv6 = group.ip_address_type() == Some(&TargetGroupIpAddressTypeEnum::Ipv6);
    match group.target_type() {
        Some(TargetTypeEnum::Instance) | None => instance.instance_id(),
        Some(TargetTypeEnum::Ip) if is_ipv6 => instance.ipv6_address(),
        Some(TargetTypeEnum::Ip) => instance.private_ip_address(),
        Some(_) => None,
    }
}
