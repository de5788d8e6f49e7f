//! Works out, offline, the calls that launch a machine.
//!
//! `lookups.rs` builds the requests that resolve what a spec refers to, and `launch.rs` builds the
//! requests that create resources. This file lists them in a [`Plan`]. The provider calls the same
//! functions, so it sends what the plan shows.

pub(crate) mod launch;
pub(crate) mod lookups;

use machine_api_provider::{Error, Plan, Request};
use machine_api_support::text::non_empty;
use machine_api_types::k8s_openapi::Resource;
use machine_api_types::machine::v1beta1::aws::LoadBalancerType::{Classic, Network};
use machine_api_types::machine::v1beta1::{Machine, labels};
use machine_api_validation::ClusterFacts;
use serde::Serialize;
use serde_json::{Value, json};

use self::lookups::{GroupSource, Resolved};
use crate::owner::{ClientTokens, Owner};
use crate::spec::{Config, not_for_aws};

/// Returns the calls that launch a machine and register it with its load balancers.
///
/// It needs no network and no credentials.
///
/// ```
/// use machine_api::prelude::*;
///
/// let machine: Machine = manifest::from_str(
///     "
///     metadata: {name: worker-0}
///     spec:
///       providerSpec:
///         value:
///           kind: AWSMachineProviderConfig
///           ami: {id: ami-0123456789abcdef0}
///           instanceType: m6i.xlarge
///           placement: {region: us-east-2}
///           subnet: {id: subnet-0a1b2c3d}
///     ",
/// )?;
/// let machine = validate(machine, &Context::default().with_cluster_id("demo"))?;
///
/// let plan = machine_api::aws::plan(&machine)?;
/// let launch = plan.step("RunInstances").ok_or("no launch is planned")?;
/// assert_eq!(launch.request["InstanceType"], "m6i.xlarge");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails if the machine's provider spec is not for AWS.
pub fn plan<'a>(request: impl Into<Request<'a, Machine>>) -> Result<Plan, Error> {
    let machine = request.into().object();
    let facts = machine.cluster_facts();
    let config = machine.aws().ok_or_else(not_for_aws)?;
    let name = name_or_placeholder(machine);
    let owner = Owner { cluster_id: cluster_id_or_placeholder(machine), name: &name };
    let first_token = |purpose| owner.tokens(&machine.metadata, purpose).generation(0);

    let mut plan = Plan::new(Machine::KIND, &name);
    let request = json!({"Filters": owner.filters()});
    push_ec2(&mut plan, "DescribeInstances", "adopt the instance, if it exists", request);
    let mut resolved = add_lookups(&mut plan, config);
    let target_groups = add_load_balancer_lookups(&mut plan, config);

    if lookups::dynamic_host(config).is_some() {
        let request = lookups::hosts(owner);
        push_ec2(&mut plan, "DescribeHosts", "adopt the dedicated host, if it exists", request);
        let token = first_token(ClientTokens::HOST);
        let request = launch::allocate_hosts(config, owner, facts, &resolved, token);
        push_ec2(&mut plan, "AllocateHosts", "allocate a dedicated host", request);
        resolved.allocated_host_id = Some(plan.reply("HostId"));
    }

    let token = first_token(ClientTokens::INSTANCE);
    let mut request = json!(launch::run_instances(config, owner, facts, &resolved, token));
    if let Some(secret) = &config.user_data_secret
        && let Some(secret_name) = non_empty(&secret.name)
    {
        request["UserData"] = format!("<userData of Secret {secret_name}>").into();
    }
    push_ec2(&mut plan, "RunInstances", "launch the instance", request);

    add_registrations(&mut plan, config, target_groups);
    plan.notes = notes(config, facts);
    plan.notes.extend(launch::tag_warnings(config, owner, facts));
    Ok(plan)
}

fn name_or_placeholder(machine: &Machine) -> String {
    if let Some(name) = non_empty(&machine.metadata.name) {
        return name.to_owned();
    }
    let prefix = machine.metadata.generate_name.as_deref().unwrap_or_default();
    format!("{prefix}<generated>")
}

fn cluster_id_or_placeholder(machine: &Machine) -> &str {
    if let Some(machine_labels) = &machine.metadata.labels
        && let Some(cluster_id) = machine_labels.get(labels::CLUSTER_ID)
    {
        return cluster_id;
    }
    "<cluster ID>"
}

/// Adds the EC2 calls that resolve the spec's references, and returns stand-ins for their results.
fn add_lookups(plan: &mut Plan, config: &Config) -> Resolved {
    if config.uses_efa() {
        let request = json!({"InstanceTypes": [lookups::instance_type(config)]});
        push_ec2(plan, "DescribeInstanceTypes", "check that the type has EFA", request);
    }

    push_ec2(plan, "DescribeSubnets", "find the subnet and its zone", lookups::subnet(config));
    let subnet_id = match lookups::id_of(config.subnet.as_ref()) {
        Some(id) => id.to_owned(),
        None => plan.reply("SubnetId"),
    };
    let zone = match lookups::requested_zone(config) {
        Some(zone) => zone.to_owned(),
        None => plan.reply("AvailabilityZone"),
    };
    let in_wavelength = lookups::zone(config).is_some_and(lookups::is_wavelength_zone);
    let group_ids = add_security_group_lookups(plan, config);
    let mut resolved =
        Resolved { subnet_id, zone, in_wavelength, group_ids, ..Resolved::default() };

    if lookups::needs_root_device(config) {
        let request = json!({"ImageIds": [lookups::image_id(config)]});
        push_ec2(plan, "DescribeImages", "find the root device's name", request);
        resolved.root_device = plan.reply("RootDeviceName");
    }
    resolved
}

/// Adds the calls that find the security groups, and returns their IDs or placeholders for them.
fn add_security_group_lookups(plan: &mut Plan, config: &Config) -> Vec<String> {
    let purpose =
        if config.uses_efa() { "find groups, and check them for EFA" } else { "find groups" };
    let mut group_ids = Vec::new();
    for entry in config.security_groups.iter().flatten() {
        let id = match lookups::security_group(config, entry) {
            None => continue,
            Some(GroupSource::Known(id)) => id.to_owned(),
            Some(GroupSource::Lookup(request)) => {
                push_ec2(plan, "DescribeSecurityGroups", purpose, &request);
                match request.group_ids.first() {
                    Some(id) => id.clone(),
                    None => plan.reply("each GroupId"),
                }
            }
        };
        if !group_ids.contains(&id) {
            group_ids.push(id);
        }
    }
    group_ids
}

/// Adds the calls that find the load balancers, and returns placeholders for their target groups.
fn add_load_balancer_lookups(plan: &mut Plan, config: &Config) -> Vec<String> {
    const PURPOSE: &str = "find the load balancer";
    for name in lookups::load_balancers(config, Classic) {
        plan.push("elb", "DescribeLoadBalancers", PURPOSE, json!({"LoadBalancerNames": [name]}));
    }
    let mut target_groups = Vec::new();
    for name in lookups::load_balancers(config, Network) {
        plan.push("elbv2", "DescribeLoadBalancers", PURPOSE, json!({"Names": [name]}));
        let request = json!({"LoadBalancerArn": plan.reply("LoadBalancerArn")});
        plan.push("elbv2", "DescribeTargetGroups", "find its target groups", request);
        target_groups.push(plan.reply("each TargetGroupArn"));
    }
    target_groups
}

/// Adds the calls that register the instance with its load balancers.
///
/// They refer to the reply of the last step, so that step must be the launch.
fn add_registrations(plan: &mut Plan, config: &Config, target_groups: Vec<String>) {
    const PURPOSE: &str = "register the instance, once it runs";
    let instance = plan.reply("InstanceId");
    let target = plan.reply("InstanceId or address");
    for name in lookups::load_balancers(config, Classic) {
        let request = json!({"LoadBalancerName": name, "Instances": [{"InstanceId": instance}]});
        plan.push("elb", "RegisterInstancesWithLoadBalancer", PURPOSE, request);
    }
    for arn in target_groups {
        let request = json!({"TargetGroupArn": arn, "Targets": [{"Id": target}]});
        plan.push("elbv2", "RegisterTargets", PURPOSE, request);
    }
}

fn notes(config: &Config, facts: &ClusterFacts) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(placement) = &config.placement
        && let Some(region) = non_empty(&placement.region)
    {
        notes.push(format!("Every call goes to {region}."));
    }
    for service in ["ec2", "elasticloadbalancing"] {
        if let Some(url) = facts.service_endpoints.get(service) {
            notes.push(format!("Calls to {service} go to {url}, unless you set another endpoint."));
        }
    }
    if !lookups::load_balancers(config, Network).is_empty() {
        notes.push(
            "Before its address joins a target group, the instance gets a tag that says so."
                .to_owned(),
        );
    }
    if config.uses_efa() {
        notes.push(
            "EFA needs a security group that allows all traffic to and from itself. The launch \
             is refused if none of the groups does; no rule is added for you."
                .to_owned(),
        );
        notes.push(match non_empty(&config.placement_group_name) {
            None => "EFA works without a cluster placement group, at about 75 µs latency instead \
                     of 20 µs. Set placementGroupName to get the lower one."
                .to_owned(),
            Some(name) => format!(
                "EFA's latency is about 20 µs if {name} is a cluster placement group, and about \
                 75 µs otherwise."
            ),
        });
    }
    notes
}

fn push_ec2(plan: &mut Plan, operation: &str, purpose: &str, request: impl Serialize) {
    let mut request = json!(request);
    remove_empty_fields(&mut request);
    plan.push("ec2", operation, purpose, request);
}

/// Removes nulls, empty lists and empty objects, which EC2's protocol has no way to send.
fn remove_empty_fields(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_empty_fields),
        Value::Object(entries) => entries.retain(|_, value| {
            remove_empty_fields(value);
            !value.is_null() && *value != json!([]) && *value != json!({})
        }),
        _ => {}
    }
}
