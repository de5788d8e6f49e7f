//! The calls that launch a machine, worked out offline.

pub(crate) mod launch;
pub(crate) mod lookups;
pub(crate) mod requests;

use machine_api_provider::{Error, Plan, Request};
use machine_api_support::text::non_empty;
use machine_api_types::k8s_openapi::Resource;
use machine_api_types::machine::v1beta1::aws::LoadBalancerType::{Classic, Network};
use machine_api_types::machine::v1beta1::{Machine, labels};
use machine_api_validation::ClusterFacts;
use serde::Serialize;
use serde_json::{Value, json};

use self::lookups::{Found, Groups};
use crate::owner::{Owner, Tokens};
use crate::{Config, not_for_aws};

/// The calls that launch `machine` and register it with its load balancers. It needs no network and
/// no credentials.
///
/// # Errors
///
/// When the machine's provider spec is not for AWS.
pub fn plan<'a>(request: impl Into<Request<'a, Machine>>) -> Result<Plan, Error> {
    let machine = request.into().object();
    let facts = machine.cluster_facts();
    let config = machine.aws().ok_or_else(not_for_aws)?;
    let metadata = &machine.metadata;
    let prefix = metadata.generate_name.as_deref().unwrap_or_default();
    let name = non_empty(&metadata.name).map_or_else(|| format!("{prefix}<generated>"), Into::into);
    let cluster_id = metadata.labels.as_ref().and_then(|all| all.get(labels::CLUSTER_ID));
    let owner =
        Owner { cluster_id: cluster_id.map_or("<cluster ID>", String::as_str), name: &name };
    let first_token = |purpose| owner.tokens(metadata, purpose).generation(0);

    let mut plan = Plan::new(Machine::KIND, &name);
    let purpose = "adopt the instance, if it exists";
    ec2(&mut plan, "DescribeInstances", purpose, json!({"Filters": owner.filters()}));
    let mut found = look_up(&mut plan, config);
    let balancers = look_up_load_balancers(&mut plan, config);

    if lookups::dynamic_host(config).is_some() {
        ec2(
            &mut plan,
            "DescribeHosts",
            "adopt the dedicated host, if it exists",
            lookups::hosts(owner),
        );
        let request =
            launch::allocate_hosts(config, owner, facts, &found, first_token(Tokens::HOST));
        ec2(&mut plan, "AllocateHosts", "allocate a dedicated host", request);
        found.allocated_host_id = Some(plan.reply("HostId"));
    }

    let mut request =
        json!(launch::run_instances(config, owner, facts, &found, first_token(Tokens::INSTANCE)));
    let secret = config.user_data_secret.as_ref().and_then(|secret| non_empty(&secret.name));
    request["UserData"] = secret.map(|name| format!("<userData of Secret {name}>")).into();
    ec2(&mut plan, "RunInstances", "launch the instance", request);

    register(&mut plan, config, balancers);
    plan.notes = notes(config, facts);
    plan.notes.extend(launch::tag_warnings(config, owner, facts));
    Ok(plan)
}

fn look_up(plan: &mut Plan, config: &Config) -> Found {
    if config.uses_efa() {
        let request = json!({"InstanceTypes": [lookups::instance_type(config)]});
        ec2(plan, "DescribeInstanceTypes", "check that the type has EFA", request);
    }
    ec2(plan, "DescribeSubnets", "find the subnet and its zone", lookups::subnet(config));
    let subnet_id = lookups::id_of(config.subnet.as_ref());
    let mut found = Found {
        subnet_id: subnet_id.map_or_else(|| plan.reply("SubnetId"), str::to_owned),
        zone: lookups::requested_zone(config)
            .map_or_else(|| plan.reply("AvailabilityZone"), str::to_owned),
        in_wavelength: lookups::zone(config).is_some_and(lookups::is_wavelength_zone),
        ..Found::default()
    };
    for (_, groups) in lookups::security_groups(config) {
        let id = match groups {
            Groups::Known(id) => id.to_owned(),
            Groups::Lookup(request) => {
                let purpose = if config.uses_efa() {
                    "find groups, and check them for EFA"
                } else {
                    "find groups"
                };
                ec2(plan, "DescribeSecurityGroups", purpose, &request);
                request.group_ids.into_iter().next().unwrap_or_else(|| plan.reply("each GroupId"))
            }
        };
        if !found.group_ids.contains(&id) {
            found.group_ids.push(id);
        }
    }
    if lookups::needs_root_device(config) {
        let request = json!({"ImageIds": [lookups::image_id(config)]});
        ec2(plan, "DescribeImages", "find the root device's name", request);
        found.root_device = plan.reply("RootDeviceName");
    }
    found
}

/// Returns the references to the network load balancers' target groups.
fn look_up_load_balancers(plan: &mut Plan, config: &Config) -> Vec<String> {
    const PURPOSE: &str = "find the load balancer";
    for name in lookups::load_balancers(config, Classic) {
        plan.push("elb", "DescribeLoadBalancers", PURPOSE, json!({"LoadBalancerNames": [name]}));
    }
    let target_groups = lookups::load_balancers(config, Network).map(|name| {
        plan.push("elbv2", "DescribeLoadBalancers", PURPOSE, json!({"Names": [name]}));
        let request = json!({"LoadBalancerArn": plan.reply("LoadBalancerArn")});
        plan.push("elbv2", "DescribeTargetGroups", "find its target groups", request);
        plan.reply("each TargetGroupArn")
    });
    target_groups.collect()
}

/// Follows the launch, whose reply it refers to.
fn register(plan: &mut Plan, config: &Config, target_groups: Vec<String>) {
    const PURPOSE: &str = "register the instance, once it runs";
    let (instance, target) = (plan.reply("InstanceId"), plan.reply("InstanceId or address"));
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
    if let Some(region) =
        config.placement.as_ref().and_then(|placement| non_empty(&placement.region))
    {
        notes.push(format!("Every call goes to {region}."));
    }
    for service in ["ec2", "elasticloadbalancing"] {
        if let Some(url) = facts.service_endpoints.get(service) {
            notes.push(format!("Calls to {service} go to {url}, unless you set another endpoint."));
        }
    }
    if lookups::load_balancers(config, Network).next().is_some() {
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

fn ec2(plan: &mut Plan, operation: &str, purpose: &str, request: impl Serialize) {
    let mut request = json!(request);
    drop_unsent(&mut request);
    plan.push("ec2", operation, purpose, request);
}

/// EC2's protocol has no way to send a null, or an empty list or structure.
fn drop_unsent(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_unsent),
        Value::Object(entries) => entries.retain(|_, value| {
            drop_unsent(value);
            !value.is_null() && *value != json!([]) && *value != json!({})
        }),
        _ => {}
    }
}
