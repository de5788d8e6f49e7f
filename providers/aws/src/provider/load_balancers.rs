//! Registers an instance with its load balancers, and takes it out again.

use aws_sdk_ec2::types::Instance;
use aws_sdk_elasticloadbalancing::types::Instance as ClassicMember;
use aws_sdk_elasticloadbalancingv2::types::{TargetDescription, TargetGroup};
use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::quote;
use machine_api_types::machine::v1beta1::aws::LoadBalancerType::{Classic, Network};

use super::Scope;
use super::failure::{CallResult, SdkResult};
use super::find::id;
use super::limits::all_pages;
use super::targets::target_id;
use crate::plan::lookups::load_balancers;
use crate::{misconfigured, spec_field};

const DESCRIBE: &str = "elasticloadbalancing:DescribeLoadBalancers";
const NOT_FOUND: &str = "LoadBalancerNotFound";

/// A load balancer may not know an instance that has only just started.
const NOT_KNOWN_YET: &[&str] = &["InvalidInstance", "InvalidTarget"];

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
                    .during("elasticloadbalancing:RegisterInstancesWithLoadBalancer")
                    .retry_on(NOT_KNOWN_YET)?;
            }
        }
        for name in load_balancers(&self.config, Network) {
            for group in self.target_groups(name).await? {
                let Some(target) = target_id(&group, instance) else { continue };
                // Also if it is registered already, as the installer may have done that.
                self.note_target(instance, &group, target).await?;
                if self.targets(&group).await?.iter().all(|other| other.id() != Some(target)) {
                    let request = (self.clients.elbv2.register_targets())
                        .set_target_group_arn(group.target_group_arn.clone())
                        .targets(TargetDescription::builder().id(target).build());
                    request
                        .send()
                        .await
                        .during("elasticloadbalancing:RegisterTargets")
                        .retry_on(NOT_KNOWN_YET)?;
                }
            }
        }
        Ok(())
    }

    /// Takes out the instances, and what those that have ended left behind. Returns warnings.
    pub(super) async fn deregister(&self, instances: &[Instance]) -> Result<Vec<String>, Error> {
        let ids = self.instance_ids(instances);
        let mut warnings = Vec::new();
        if ids.is_empty() {
            return Ok(warnings);
        }
        for name in load_balancers(&self.config, Classic) {
            for member in none_if_gone(self.classic_members(name).await)? {
                if ids.contains(&member.as_str()) {
                    warnings.extend(self.leave_classic(name, &member).await?);
                }
            }
        }
        for own in self.own_targets(instances).await? {
            let request = self.clients.elbv2.deregister_targets();
            let reply = request.target_group_arn(own.group_arn).targets(own.target).send().await;
            reply
                .during("elasticloadbalancing:DeregisterTargets")
                .unless(&["InvalidTarget", "TargetGroupNotFound"])?;
        }
        Ok(warnings)
    }

    /// The IDs of `instances`, and the recorded one.
    pub(super) fn instance_ids<'a>(&'a self, instances: &'a [Instance]) -> Vec<&'a str> {
        instances.iter().map(id).chain(self.recorded.instance_id.as_deref()).collect()
    }

    /// Returns a warning if the call is denied, as it is by OpenShift's policy.
    async fn leave_classic(&self, name: &str, id: &str) -> Result<Option<String>, Error> {
        const OPERATION: &str = "elasticloadbalancing:DeregisterInstancesFromLoadBalancer";
        let request = self.clients.elb.deregister_instances_from_load_balancer();
        let reply = request.load_balancer_name(name).instances(classic_member(id)).send().await;
        if reply.during(OPERATION).unless(&["InvalidInstance"]).unless_denied()?.is_some() {
            return Ok(None);
        }
        Ok(Some(format!(
            "{OPERATION} is denied, so {id} leaves {} only when it has ended",
            quote(name)
        )))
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

    pub(super) async fn target_groups(&self, name: &str) -> Result<Vec<TargetGroup>, Error> {
        let elbv2 = &self.clients.elbv2;
        let reply = elbv2.describe_load_balancers().names(name).send().await;
        let reply =
            reply.during(DESCRIBE).blame(spec_field(&["loadBalancers"])).unless(&[NOT_FOUND])?;
        let arn =
            reply.and_then(|reply| reply.load_balancers?.into_iter().next()?.load_balancer_arn);
        let arn = arn.ok_or_else(|| self.not_found("network", name))?;
        let request = elbv2.describe_target_groups().load_balancer_arn(arn);
        let operation = "elasticloadbalancing:DescribeTargetGroups";
        let groups = all_pages!(operation, request, target_groups, set_marker, next_marker);
        Ok(groups.unless(&["TargetGroupNotFound"])?.unwrap_or_default())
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
pub(super) fn none_if_gone<T>(found: Result<Vec<T>, Error>) -> Result<Vec<T>, Error> {
    match found {
        Err(error) if error.kind() == ErrorKind::Configuration => Ok(Vec::new()),
        other => other,
    }
}

fn classic_member(instance_id: &str) -> ClassicMember {
    ClassicMember::builder().instance_id(instance_id).build()
}
