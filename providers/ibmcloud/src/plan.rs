//! Lists, offline, the calls that would create a machine or a cluster from nothing.

use std::collections::BTreeMap;

use machine_api_provider::{Error, Plan, Request};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::install::InstallConfig;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::Valid;
use serde_json::json;

use crate::call::Call;
use crate::cluster::config::Cluster;
use crate::cluster::dns::{self, DnsZone};
use crate::cluster::kind::Kind;
use crate::cluster::load_balancers::api_pools;
use crate::cluster::resources::{Outputs, ResourceVisitor, visit_resources};
use crate::machine::{self, MachineConfig, ResourceIds, find_resource_group};
use crate::names::{Names, Visibility};
use crate::{image, operations as op};

/// The placeholder for the account's ID, which only a login reveals.
const ACCOUNT_ID: &str = "<the API key's account>";

/// Returns the calls that would create a machine's instance. It sends none of them.
///
/// ```
/// use machine_api::prelude::*;
///
/// let yaml = "
/// apiVersion: machine.openshift.io/v1beta1
/// kind: Machine
/// metadata:
///   name: mill-x7k2p-worker-0
///   labels: {machine.openshift.io/cluster-api-cluster: mill-x7k2p}
/// spec:
///   providerSpec:
///     value:
///       apiVersion: ibmcloudproviderconfig.openshift.io/v1beta1
///       kind: IBMCloudMachineProviderSpec
///       region: eu-de
///       zone: eu-de-1
///       profile: bx2-4x16
///       image: rhcos
///       resourceGroup: team
///       vpc: shared
///       primaryNetworkInterface: {subnet: workers-1, securityGroups: [nodes]}
///       userDataSecret: {name: worker-user-data}
///       credentialsSecret: {name: ibmcloud-credentials}
/// ";
/// let machine = validate(manifest::from_str::<Machine>(yaml)?, &Context::default())?;
/// let plan = machine_api::ibmcloud::plan(&machine)?;
///
/// let create = plan.step("create_instance").ok_or("no instance is created")?;
/// assert_eq!(create.request["profile"]["name"], "bx2-4x16");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails when the machine is not for IBM Cloud, or has no name or no usable cluster ID.
pub fn plan<'a>(request: impl Into<Request<'a, Machine>>) -> Result<Plan, Error> {
    let config = MachineConfig::new(&request.into().handle()?)?;
    config.names.check()?;

    let mut plan = Plan::new("Machine", config.name);
    config.find_instance().add_to(&mut plan, "adopt the instance if it exists");
    let ids = add_lookups(&mut plan, &config);
    config.create_instance(&ids, Some("<user data>")).add_to(&mut plan, "create the instance");
    let crn = plan.reply("crn");
    let address = plan.reply("primary_ip");

    let tags = config.tags();
    machine::attach_tags(&tags.tags, &crn).add_to(&mut plan, "tag it");
    plan.notes = tags.warnings;
    if config.is_master {
        add_pool_members(&mut plan, config.names, &address);
    }
    Ok(plan)
}

/// Adds the steps that find what a provider spec names, and returns placeholders for the IDs.
fn add_lookups(plan: &mut Plan, config: &MachineConfig<'_>) -> ResourceIds {
    let resource_group = add_group_lookup(plan, config.resource_group());
    let network_group = match config.network_resource_group() {
        Some(name) => add_group_lookup(plan, name),
        None => resource_group.clone(),
    };
    let list_vpcs = op::LIST_VPCS.with("resource_group.id", network_group);
    let vpc = add_lookup(plan, list_vpcs, Kind::Vpc, config.vpc());
    let list_subnets = op::LIST_SUBNETS.with("vpc.id", vpc.as_str());
    let subnet = add_lookup(plan, list_subnets, Kind::Subnet, config.subnet());

    let mut security_groups = Vec::new();
    if !config.security_groups().is_empty() {
        let list_groups = op::LIST_SECURITY_GROUPS.with("vpc.id", vpc.as_str());
        list_groups.add_to(plan, "find the security groups");
        for name in config.security_groups() {
            security_groups.push(plan.reply(&format!("id of {name}")));
        }
    }

    let find_image = machine::find_image(config.image(), &resource_group);
    let image = add_lookup(plan, find_image, Kind::Image, config.image());
    let mut dedicated_host = None;
    if let Some(name) = non_empty(&config.spec.dedicated_host) {
        let find_host = machine::find_dedicated_host(name, &resource_group);
        dedicated_host = Some(add_lookup(plan, find_host, Kind::DedicatedHost, name));
    }
    ResourceIds { resource_group, vpc, subnet, image, security_groups, dedicated_host }
}

fn add_group_lookup(plan: &mut Plan, name: &str) -> String {
    add_lookup(plan, find_resource_group(ACCOUNT_ID, name), Kind::ResourceGroup, name)
}

fn add_lookup(plan: &mut Plan, call: Call, kind: Kind, name: &str) -> String {
    call.add_to(plan, &format!("find {}", kind.describe(name)))
}

/// Adds the steps that put a control-plane machine behind the API load balancers.
fn add_pool_members(plan: &mut Plan, names: Names<'_>, address: &str) {
    op::LIST_LOAD_BALANCERS.call().add_to(plan, "find the cluster's API load balancers");
    // A placeholder refers to a plan's last step, and all of these must refer to the list.
    let until_list = plan.clone();
    for visibility in [Visibility::Private, Visibility::Public] {
        let name = names.api_load_balancer(visibility);
        let balancer_id = until_list.reply(&format!("id of {name}"));
        for pool in api_pools(visibility) {
            let pool_id = until_list.reply(&format!("id of {}", pool.name));
            machine::add_pool_member(&balancer_id, &pool_id, address, pool.port)
                .add_to(plan, &format!("join {name}, if it exists"));
        }
    }
}

/// Returns the calls that would create a cluster's infrastructure and then its boot image. It
/// sends none of them.
///
/// ```
/// use machine_api::prelude::*;
/// use machine_api::types::install::InstallConfig;
///
/// let yaml = "
/// apiVersion: v1
/// baseDomain: example.com
/// metadata: {name: mill}
/// platform: {ibmcloud: {region: eu-de}}
/// ";
/// let config = validate(manifest::from_str::<InstallConfig>(yaml)?, &Context::default())?;
/// let plan = machine_api::ibmcloud::plan_cluster(&config, "mill-x7k2p")?;
///
/// let create = plan.step("create_vpc").ok_or("no VPC is created")?;
/// assert_eq!(create.request["name"], "mill-x7k2p-vpc");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails when the config is for another platform, or `cluster_id` cannot begin a name.
pub fn plan_cluster(config: &Valid<InstallConfig>, cluster_id: &str) -> Result<Plan, Error> {
    let cluster = Cluster::new(config, cluster_id)?;
    let mut plan = Plan::new(InstallConfig::KIND, cluster.name());
    let dns_zone = add_dns_zone_lookup(&mut plan, cluster);

    let mut planner = ClusterPlanner { cluster, plan, planned: BTreeMap::new() };
    let resource_group = visit_resources(cluster, ACCOUNT_ID, &dns_zone, &mut planner);
    let mut plan = planner.plan;

    if let Some(group_id) = &resource_group.id {
        plan.notes.push(format!(
            "The steps from {} on are taken only when an image file is given.",
            plan.steps.len() + 1
        ));
        add_image_import(&mut plan, cluster, group_id);
    }
    Ok(plan)
}

/// Adds the steps that find the zone of the base domain, and returns it with placeholders.
fn add_dns_zone_lookup(plan: &mut Plan, cluster: Cluster<'_>) -> DnsZone {
    let visibility = cluster.visibility();
    dns::list_instances(visibility).add_to(plan, "find the account's DNS services");
    let instance = match visibility {
        Visibility::Public => plan.reply("crn"),
        Visibility::Private => plan.reply("guid"),
    };
    let purpose = format!("find the zone {}", quote(&cluster.base_domain()));
    let id = dns::list_zones(visibility, &instance).add_to(plan, &purpose);
    DnsZone { visibility, instance, id }
}

/// Adds the steps that upload an image file and import it.
fn add_image_import(plan: &mut Plan, cluster: Cluster<'_>, group_id: &str) {
    const KEY: &str = "<the file's SHA-256>.qcow2";
    let Cluster { names, region, .. } = cluster;
    image::create_storage(names, group_id).add_to(plan, "create storage for the image");
    let storage_guid = plan.reply("guid");

    let service = op::Service::Storage.as_str();
    let create_bucket = json!({
        "Bucket": names.image_bucket(),
        "IBMServiceInstanceId": storage_guid,
        "LocationConstraint": image::bucket_location(region),
    });
    plan.push(service, "CreateBucket", "create its bucket", create_bucket);
    let upload = json!({"Bucket": names.image_bucket(), "Key": KEY});
    plan.push(service, "CreateMultipartUpload", "upload the file in parts", upload);

    image::authorize_reading(ACCOUNT_ID, &storage_guid).add_to(plan, "let the VPC service read it");
    image::import(names, region, group_id, KEY).add_to(plan, "import the image");
}

/// Adds a step for each resource of a cluster. It assumes that all of the user's resources exist,
/// and that none of the cluster's own do.
struct ClusterPlanner<'a> {
    cluster: Cluster<'a>,
    plan: Plan,
    /// The placeholders of each resource that has a step already, by its kind and name.
    planned: BTreeMap<(Kind, String), Outputs>,
}

impl ClusterPlanner<'_> {
    /// Adds `call` as a step unless the resource has one, and returns placeholders for its reply.
    fn add_once(&mut self, verb: &str, kind: Kind, name: &str, call: Call) -> Outputs {
        let key = (kind, name.to_owned());
        if let Some(outputs) = self.planned.get(&key) {
            return outputs.clone();
        }
        let id = call.add_to(&mut self.plan, &format!("{verb} {}", kind.describe(name)));
        let outputs = Outputs {
            id: Some(id),
            crn: Some(self.plan.reply("crn")),
            cidr: Some(self.plan.reply("ipv4_cidr_block")),
            hostname: Some(self.plan.reply("hostname")),
        };
        self.planned.insert(key, outputs.clone());
        outputs
    }
}

impl ResourceVisitor for ClusterPlanner<'_> {
    fn existing(&mut self, kind: Kind, name: &str) -> Outputs {
        let cluster = self.cluster;
        let lookup = match kind {
            Kind::ResourceGroup => find_resource_group(ACCOUNT_ID, name),
            Kind::Vpc => {
                let group = self.existing(Kind::ResourceGroup, cluster.network_resource_group());
                op::LIST_VPCS.with("resource_group.id", group.id)
            }
            // A subnet is the only other kind that a user can bring.
            _ => {
                let vpc = self.existing(Kind::Vpc, &cluster.vpc());
                op::LIST_SUBNETS.with("vpc.id", vpc.id)
            }
        };
        self.add_once("find", kind, name, lookup)
    }

    fn managed(&mut self, kind: Kind, name: &str, create: Call) -> Outputs {
        self.add_once("create", kind, name, create)
    }
}
