//! The calls that make a machine or a cluster from nothing.

use std::collections::BTreeMap;

use machine_api_provider::{Error, Plan, Request};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::install::InstallConfig;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::Valid;
use serde_json::json;

use crate::call::Call;
use crate::cluster::dns::{self, DnsZone};
use crate::cluster::layout::{Facts, Site, lay_out, pools};
use crate::cluster::{Cluster, Kind};
use crate::machine::{self, Blueprint, Ids, find_group};
use crate::names::Names;
use crate::{image, operations as op};

const ACCOUNT: &str = "<the API key's account>";

/// The calls that create a machine's instance, worked out offline.
///
/// # Errors
///
/// When the machine is not for IBM Cloud, or has no name or no usable cluster ID.
pub fn plan<'a>(request: impl Into<Request<'a, Machine>>) -> Result<Plan, Error> {
    let blueprint = Blueprint::of(&request.into().handle()?)?;
    let names = Names::checked(blueprint.names.0)?;
    let plan = &mut Plan::new("Machine", blueprint.name);
    blueprint.find_instance().add_to(plan, "adopt the instance if it exists");

    let find = |call: Call, plan: &mut Plan, kind: Kind, name: &str| {
        call.add_to(plan, &format!("find the {kind} {}", quote(name)))
    };
    let mut group_named = |name| find(find_group(ACCOUNT, name), plan, Kind::Group, name);
    let group = group_named(blueprint.group());
    let network_group = blueprint.network_group().map_or(group.clone(), group_named);
    let in_group = op::LIST_VPCS.with("resource_group.id", network_group);
    let vpc = find(in_group, plan, Kind::Vpc, blueprint.vpc());
    let subnet =
        find(op::LIST_SUBNETS.with("vpc.id", &*vpc), plan, Kind::Subnet, blueprint.subnet());
    if !blueprint.security_groups().is_empty() {
        op::LIST_SECURITY_GROUPS.with("vpc.id", &*vpc).add_to(plan, "find the security groups");
    }
    let id_of = |name| plan.reply(&format!("id of {name}"));
    let security_groups = blueprint.security_groups().iter().map(id_of).collect();
    let image = blueprint.image();
    let image = find(machine::find_image(image, &group), plan, Kind::Image, image);
    let host = non_empty(&blueprint.spec.dedicated_host)
        .map(|name| find(machine::find_host(name, &group), plan, Kind::Host, name));

    let ids = Ids { group, vpc, subnet, image, security_groups, host };
    blueprint.create_instance(&ids, Some("<user data>")).add_to(plan, "create the instance");
    let (crn, address) = (plan.reply("crn"), plan.reply("primary_ip"));
    let (tags, warnings) = blueprint.tags();
    machine::attach_tags(&tags, &crn).add_to(plan, "tag it");
    plan.notes = warnings;
    if blueprint.is_master {
        op::LIST_BALANCERS.call().add_to(plan, "find the cluster's API load balancers");
        let found = plan.clone();
        for is_public in [false, true] {
            let name = names.balancer(is_public);
            for (pool, port, _) in pools(is_public) {
                let [balancer, pool] =
                    [&*name, pool].map(|name| found.reply(&format!("id of {name}")));
                machine::join_pool(&balancer, &pool, &address, *port)
                    .add_to(plan, &format!("join {name}, if it exists"));
            }
        }
    }
    Ok(plan.clone())
}

/// The calls that create a cluster's infrastructure and then its boot image, worked out offline.
///
/// # Errors
///
/// When the config is for another platform, or `cluster_id` cannot begin a name.
pub fn plan_cluster(config: &Valid<InstallConfig>, cluster_id: &str) -> Result<Plan, Error> {
    let cluster = Cluster::new(config, cluster_id)?;
    let mut plan =
        Plan::new(InstallConfig::KIND, non_empty(&config.metadata.name).unwrap_or_default());
    let is_public = cluster.is_public();
    dns::list_instances(is_public).add_to(&mut plan, "find the account's DNS services");
    let instance = plan.reply(if is_public { "crn" } else { "guid" });
    let id = dns::list_zones(is_public, &instance)
        .add_to(&mut plan, &format!("find the zone {}", quote(&cluster.base_domain())));

    let mut site = Planned { cluster, plan, known: BTreeMap::new() };
    lay_out(cluster, ACCOUNT, &DnsZone { is_public, instance, id }, &mut site);
    let group = site.existing(Kind::Group, cluster.group()).id.unwrap_or_default();
    let mut plan = site.plan;
    plan.notes.push(format!(
        "The steps from {} on are taken only when an image file is given.",
        plan.steps.len() + 1
    ));
    add_image(&mut plan, cluster, &group);
    Ok(plan)
}

fn add_image(plan: &mut Plan, Cluster { names, region, .. }: Cluster<'_>, group: &str) {
    const KEY: &str = "<the file's SHA-256>.qcow2";
    image::create_storage(names, group).add_to(plan, "create storage for the image");
    let (storage, bucket) = (plan.reply("guid"), names.image_bucket());
    let location = image::bucket_location(region);
    let request =
        json!({"Bucket": bucket, "IBMServiceInstanceId": storage, "LocationConstraint": location});
    let service = op::Service::Storage.as_str();
    plan.push(service, "CreateBucket", "create its bucket", request);
    let request = json!({"Bucket": bucket, "Key": KEY});
    plan.push(service, "CreateMultipartUpload", "upload the file in parts", request);
    image::grant_reading(ACCOUNT, &storage).add_to(plan, "let the VPC service read it");
    image::import(names, region, group, KEY).add_to(plan, "import the image");
}

/// A site where nothing of ours exists, and all of the user's does.
struct Planned<'a> {
    cluster: Cluster<'a>,
    plan: Plan,
    known: BTreeMap<(Kind, String), Facts>,
}

impl Planned<'_> {
    fn step(&mut self, verb: &str, kind: Kind, name: &str, call: Call) -> Facts {
        let key = (kind, name.to_owned());
        if let Some(facts) = self.known.get(&key) {
            return facts.clone();
        }
        call.add_to(&mut self.plan, &format!("{verb} the {kind} {}", quote(name)));
        let [id, crn, cidr, hostname] =
            ["id", "crn", "ipv4_cidr_block", "hostname"].map(|field| Some(self.plan.reply(field)));
        self.known.entry(key).or_insert(Facts { id, crn, cidr, hostname }).clone()
    }
}

impl Site for Planned<'_> {
    fn existing(&mut self, kind: Kind, name: &str) -> Facts {
        let cluster = self.cluster;
        let lookup = match kind {
            Kind::Group => find_group(ACCOUNT, name),
            Kind::Vpc => {
                let group = self.existing(Kind::Group, cluster.network_group());
                op::LIST_VPCS.with("resource_group.id", group.id)
            }
            _ => {
                let vpc = self.existing(Kind::Vpc, cluster.existing_vpc().unwrap_or_default());
                op::LIST_SUBNETS.with("vpc.id", vpc.id)
            }
        };
        self.step("find", kind, name, lookup)
    }

    fn wanted(&mut self, kind: Kind, name: &str, create: Call) -> Facts {
        self.step("create", kind, name, create)
    }
}
