//! Registers an instance with its load balancers, and takes it out again.

use aws_sdk_ec2::types::Instance;
use aws_sdk_elasticloadbalancing::types::Instance as ClassicMember;
use aws_sdk_elasticloadbalancingv2::types::{
    TargetDescription, TargetGroup, TargetGroupIpAddressTypeEnum, TargetHealthStateEnum,
    TargetTypeEnum,
};
use machine_api_provider::{Error, ErrorKind};
use machine_api_types::core::v1::NodeAddressType;
use machine_api_types::machine::v1beta1::aws::LoadBalancerType::{Classic, Network};
use machine_api_types::text::quote;

use super::Scope;
use super::failure::{CallResult, SdkResult};
use super::find::id;
use crate::plan::lookups::load_balancers;
use crate::plan::requests::Filter;
use crate::{misconfigured, spec_field};

const DESCRIBE: &str = "elasticloadbalancing:DescribeLoadBalancers";
const NOT_FOUND: &str = "LoadBalancerNotFound";

impl Scope<'_> {
    /// Fails if one does not exist, so that no instance is launched in vain.
    pub(super) async fn check_load_balancers(&self) -> Result<(), Error> {
        for name in load_balancers(&self.config, Classic) {
            self.classic_members(name).await?;
        }
        for name in load_balancers(&self.config, Network) {
            self.target_groups(name).await?;
        }
        Ok(())
    }

    pub(super) async fn register(&self, instance: &Instance) -> Result<(), Error> {
        for name in load_balancers(&self.config, Classic) {
            if !self.classic_members(name).await?.iter().any(|member| member == id(instance)) {
                let request = self.clients.elb.register_instances_with_load_balancer();
                let request =
                    request.load_balancer_name(name).instances(classic_member(id(instance)));
                request
                    .send()
                    .await
                    .during("elasticloadbalancing:RegisterInstancesWithLoadBalancer")?;
            }
        }
        for name in load_balancers(&self.config, Network) {
            for group in self.target_groups(name).await? {
                let Some(target) = target_id(&group, instance) else { continue };
                if self.targets(&group).await?.iter().all(|other| other.id() != Some(target)) {
                    let request = (self.clients.elbv2.register_targets())
                        .set_target_group_arn(group.target_group_arn.clone())
                        .targets(TargetDescription::builder().id(target).build());
                    request.send().await.during("elasticloadbalancing:RegisterTargets")?;
                }
            }
        }
        Ok(())
    }

    /// Takes out the live instances, and what a lost one has left behind.
    pub(super) async fn deregister(&self, live: &[&Instance]) -> Result<(), Error> {
        let ids: Vec<_> =
            live.iter().map(|i| id(i)).chain(self.recorded.instance_id.as_deref()).collect();
        for name in load_balancers(&self.config, Classic).filter(|_| !ids.is_empty()) {
            for member in none_if_gone(self.classic_members(name).await)? {
                if ids.contains(&member.as_str()) {
                    let request = self.clients.elb.deregister_instances_from_load_balancer();
                    let reply = request
                        .load_balancer_name(name)
                        .instances(classic_member(&member))
                        .send()
                        .await;
                    reply
                        .during("elasticloadbalancing:DeregisterInstancesFromLoadBalancer")
                        .unless(&["InvalidInstance"])?;
                }
            }
        }
        for name in load_balancers(&self.config, Network).filter(|_| !ids.is_empty()) {
            for group in none_if_gone(self.target_groups(name).await)? {
                for target in self.targets(&group).await? {
                    let found = target.id().unwrap_or_default();
                    let is_ours = ids.contains(&found)
                        || live.iter().any(|instance| target_id(&group, instance) == Some(found))
                        || self.is_abandoned_address(found, &group).await?;
                    if is_ours {
                        let request = self.clients.elbv2.deregister_targets().targets(target);
                        let reply = request
                            .set_target_group_arn(group.target_group_arn.clone())
                            .send()
                            .await;
                        reply
                            .during("elasticloadbalancing:DeregisterTargets")
                            .unless(&["InvalidTarget"])?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether the machine's status has this address, and no other machine has been given it since.
    async fn is_abandoned_address(
        &self,
        address: &str,
        group: &TargetGroup,
    ) -> Result<bool, Error> {
        let recorded =
            self.machine.status.iter().flat_map(|status| status.addresses.iter().flatten());
        let mut internal =
            recorded.filter(|found| found.type_ == Some(NodeAddressType::InternalIp));
        if !internal.any(|found| found.address.as_deref() == Some(address)) {
            return Ok(false);
        }
        let name = if address.contains(':') {
            "ipv6-addresses.ipv6-address"
        } else {
            "addresses.private-ip-address"
        };
        let request = (self.clients.ec2.describe_network_interfaces())
            .filters(Filter::exact(name, address).into())
            .filters(Filter::exact("vpc-id", group.vpc_id().unwrap_or_default()).into());
        let holders = request.into_paginator().items().send().try_collect().await;
        Ok(holders.during("ec2:DescribeNetworkInterfaces")?.is_empty())
    }

    async fn classic_members(&self, name: &str) -> Result<Vec<String>, Error> {
        let reply =
            self.clients.elb.describe_load_balancers().load_balancer_names(name).send().await;
        let reply =
            reply.during(DESCRIBE).blame(spec_field(&["loadBalancers"])).unless(&[NOT_FOUND])?;
        let balancer = reply.and_then(|reply| reply.load_balancer_descriptions?.into_iter().next());
        let members = balancer.ok_or_else(|| self.not_found("classic", name))?.instances;
        Ok(members.into_iter().flatten().filter_map(|member| member.instance_id).collect())
    }

    async fn target_groups(&self, name: &str) -> Result<Vec<TargetGroup>, Error> {
        let elbv2 = &self.clients.elbv2;
        let reply = elbv2.describe_load_balancers().names(name).send().await;
        let reply =
            reply.during(DESCRIBE).blame(spec_field(&["loadBalancers"])).unless(&[NOT_FOUND])?;
        let arn =
            reply.and_then(|reply| reply.load_balancers?.into_iter().next()?.load_balancer_arn);
        let arn = arn.ok_or_else(|| self.not_found("network", name))?;
        let pages =
            elbv2.describe_target_groups().load_balancer_arn(arn).into_paginator().items().send();
        let groups = pages.try_collect().await.during("elasticloadbalancing:DescribeTargetGroups");
        Ok(groups.unless(&["TargetGroupNotFound"])?.unwrap_or_default())
    }

    /// The group's targets, without those that are already on their way out.
    async fn targets(&self, group: &TargetGroup) -> Result<Vec<TargetDescription>, Error> {
        let request = self.clients.elbv2.describe_target_health();
        let reply = request.set_target_group_arn(group.target_group_arn.clone()).send().await;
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

    fn not_found(&self, type_: &str, name: &str) -> Error {
        let (name, region) = (quote(name), &self.clients.region);
        let message = format!(
            "there is no {type_} load balancer {name} in {region}; check its name and type"
        );
        misconfigured(&["loadBalancers"], message).with_code(NOT_FOUND)
    }
}

/// A load balancer that is gone, or could never have existed, must not hold up a deletion.
fn none_if_gone<T>(found: Result<Vec<T>, Error>) -> Result<Vec<T>, Error> {
    match found {
        Err(error) if error.kind() == ErrorKind::Configuration => Ok(Vec::new()),
        other => other,
    }
}

fn classic_member(instance_id: &str) -> ClassicMember {
    ClassicMember::builder().instance_id(instance_id).build()
}

/// What the group knows the instance by; nothing, for a group of another type of target.
fn target_id<'a>(group: &TargetGroup, instance: &'a Instance) -> Option<&'a str> {
    match (group.target_type(), group.ip_address_type()) {
        (Some(TargetTypeEnum::Instance) | None, _) => instance.instance_id(),
        (Some(TargetTypeEnum::Ip), Some(TargetGroupIpAddressTypeEnum::Ipv6)) => {
            instance.ipv6_address()
        }
        (Some(TargetTypeEnum::Ip), _) => instance.private_ip_address(),
        _ => None,
    }
}
