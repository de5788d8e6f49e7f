//! Registers an instance with the load balancers that its spec names, and deregisters it.
//!
//! A classic load balancer has instances as its members. A network load balancer has target groups,
//! whose targets are instances or IP addresses; `targets.rs` finds those of a machine.

use aws_sdk_ec2::types::Instance;
use aws_sdk_elasticloadbalancing::types::Instance as ClassicMember;
use aws_sdk_elasticloadbalancingv2::types::{TargetDescription, TargetGroup};
use machine_api_provider::Error;
use machine_api_support::text::quote;
use machine_api_types::machine::v1beta1::aws::LoadBalancerType::{Classic, Network};

use super::errors::{CallResult, SdkResult, empty_if_gone};
use super::instance::id;
use super::limits::all_pages;
use super::scope::MachineScope;
use super::targets::target_id;
use crate::plan::lookups::load_balancers;
use crate::spec::{misconfigured, spec_field};

const DESCRIBE_LOAD_BALANCERS: &str = "elasticloadbalancing:DescribeLoadBalancers";
const NOT_FOUND: &str = "LoadBalancerNotFound";

/// The error codes of a load balancer that does not yet know an instance which has just started.
const NOT_KNOWN_YET: &[&str] = &["InvalidInstance", "InvalidTarget"];

impl MachineScope<'_> {
    /// Fails if one of the spec's load balancers is missing, so that nothing is launched in vain.
    pub(super) async fn check_load_balancers(&self) -> Result<(), Error> {
        for name in load_balancers(&self.config, Classic) {
            self.classic_members(name).await?;
        }
        for name in load_balancers(&self.config, Network) {
            self.target_groups(name).await?;
        }
        Ok(())
    }

    /// Registers the instance with each of the spec's load balancers that does not have it.
    pub(super) async fn register(&self, instance: &Instance) -> Result<(), Error> {
        for name in load_balancers(&self.config, Classic) {
            self.register_classic(name, id(instance)).await?;
        }
        for name in load_balancers(&self.config, Network) {
            for group in self.target_groups(name).await? {
                self.register_target(&group, instance).await?;
            }
        }
        Ok(())
    }

    async fn register_classic(&self, name: &str, instance_id: &str) -> Result<(), Error> {
        const ACTION: &str = "elasticloadbalancing:RegisterInstancesWithLoadBalancer";
        let members = self.classic_members(name).await?;
        if members.iter().any(|member| member == instance_id) {
            return Ok(());
        }
        let request = self.clients.elb.register_instances_with_load_balancer();
        let request = request.load_balancer_name(name).instances(classic_member(instance_id));
        request.send().await.for_action(ACTION).retry_on(NOT_KNOWN_YET)?;
        Ok(())
    }

    async fn register_target(&self, group: &TargetGroup, instance: &Instance) -> Result<(), Error> {
        const ACTION: &str = "elasticloadbalancing:RegisterTargets";
        let Some(target) = target_id(group, instance) else { return Ok(()) };
        // The tag is needed even if the target is registered, as the installer may have done that.
        self.tag_with_target(instance, group, target).await?;
        let registered = self.registered_targets(group).await?;
        if registered.iter().any(|other| other.id() == Some(target)) {
            return Ok(());
        }
        let request = self.clients.elbv2.register_targets();
        let request = request
            .set_target_group_arn(group.target_group_arn.clone())
            .targets(TargetDescription::builder().id(target).build());
        request.send().await.for_action(ACTION).retry_on(NOT_KNOWN_YET)?;
        Ok(())
    }

    /// Deregisters the instances, and the targets that ended ones left behind. Returns warnings.
    pub(super) async fn deregister(&self, instances: &[Instance]) -> Result<Vec<String>, Error> {
        let ids = self.instance_ids(instances);
        let mut warnings = Vec::new();
        if ids.is_empty() {
            return Ok(warnings);
        }
        for name in load_balancers(&self.config, Classic) {
            for member in empty_if_gone(self.classic_members(name).await)? {
                if ids.contains(&member.as_str())
                    && let Some(warning) = self.deregister_classic(name, &member).await?
                {
                    warnings.push(warning);
                }
            }
        }
        for own in self.own_targets(instances).await? {
            let request = self.clients.elbv2.deregister_targets();
            let request = request.target_group_arn(own.group_arn).targets(own.target);
            let reply = request.send().await.for_action("elasticloadbalancing:DeregisterTargets");
            reply.ignore_codes(&["InvalidTarget", "TargetGroupNotFound"])?;
        }
        Ok(warnings)
    }

    /// Returns the IDs of `instances`, and the ID of the recorded instance.
    pub(super) fn instance_ids<'a>(&'a self, instances: &'a [Instance]) -> Vec<&'a str> {
        let mut ids: Vec<&str> = instances.iter().map(id).collect();
        if let Some(recorded_id) = &self.recorded.instance_id {
            ids.push(recorded_id);
        }
        ids
    }

    /// Deregisters an instance from a classic load balancer.
    ///
    /// Returns a warning if the call is denied, as it is by OpenShift's policy.
    async fn deregister_classic(&self, name: &str, id: &str) -> Result<Option<String>, Error> {
        const ACTION: &str = "elasticloadbalancing:DeregisterInstancesFromLoadBalancer";
        let request = self.clients.elb.deregister_instances_from_load_balancer();
        let request = request.load_balancer_name(name).instances(classic_member(id));
        let reply = request.send().await.for_action(ACTION).ignore_codes(&["InvalidInstance"]);
        let is_denied = reply.ignore_denied()?.is_none();
        if !is_denied {
            return Ok(None);
        }
        let name = quote(name);
        Ok(Some(format!("{ACTION} is denied, so {id} leaves {name} only when it has ended")))
    }

    /// Returns the IDs of the instances that are registered with a classic load balancer.
    async fn classic_members(&self, name: &str) -> Result<Vec<String>, Error> {
        let request = self.clients.elb.describe_load_balancers().load_balancer_names(name);
        let reply = request.send().await.for_action(DESCRIBE_LOAD_BALANCERS);
        let reply = reply.blame_field(spec_field(&["loadBalancers"])).ignore_codes(&[NOT_FOUND])?;
        let Some(reply) = reply else { return Err(self.not_found("classic", name)) };
        let Some(balancer) = reply.load_balancer_descriptions().first() else {
            return Err(self.not_found("classic", name));
        };
        Ok(balancer.instances().iter().filter_map(|member| member.instance_id.clone()).collect())
    }

    /// Returns the target groups of a network load balancer.
    pub(super) async fn target_groups(&self, name: &str) -> Result<Vec<TargetGroup>, Error> {
        const ACTION: &str = "elasticloadbalancing:DescribeTargetGroups";
        let Some(arn) = self.network_load_balancer_arn(name).await? else {
            return Err(self.not_found("network", name));
        };
        let request = self.clients.elbv2.describe_target_groups().load_balancer_arn(arn);
        let groups = all_pages!(ACTION, request, target_groups, set_marker, next_marker);
        Ok(groups.ignore_codes(&["TargetGroupNotFound"])?.unwrap_or_default())
    }

    async fn network_load_balancer_arn(&self, name: &str) -> Result<Option<String>, Error> {
        let request = self.clients.elbv2.describe_load_balancers().names(name);
        let reply = request.send().await.for_action(DESCRIBE_LOAD_BALANCERS);
        let reply = reply.blame_field(spec_field(&["loadBalancers"])).ignore_codes(&[NOT_FOUND])?;
        let Some(reply) = reply else { return Ok(None) };
        Ok(reply.load_balancers().first().and_then(|balancer| balancer.load_balancer_arn.clone()))
    }

    fn not_found(&self, type_: &str, name: &str) -> Error {
        let message = format!(
            "there is no {type_} load balancer {} in {}; check its name and type",
            quote(name),
            self.clients.region
        );
        misconfigured(&["loadBalancers"], message).with_code(NOT_FOUND)
    }
}

fn classic_member(instance_id: &str) -> ClassicMember {
    ClassicMember::builder().instance_id(instance_id).build()
}
