//! Compares the resources that an install-config asks for with those that exist.

use std::collections::BTreeMap;

use machine_api_provider::Error;
use machine_api_support::text::quote;

use super::dns::{self, ZoneContents};
use super::inventory::Inventory;
use super::lookup;
use super::progress::failed_state_error;
use crate::call::Call;
use crate::client::Session;
use crate::cluster::config::Cluster;
use crate::cluster::kind::Kind;
use crate::cluster::resources::{Outputs, ResourceVisitor, visit_resources};
use crate::cluster::security_groups::describe_rule;
use crate::errors::{config_error, platform_error};
use crate::names::{Names, Visibility};
use crate::resource::{Phase, Resource};

/// Holds what a cluster still lacks, and what it waits for.
#[derive(Default)]
pub(super) struct ClusterDiff {
    /// The resources that do not exist, in the order of their creation.
    pub(super) missing: Vec<MissingResource>,
    /// A sentence for each resource that exists, but is not ready.
    pub(super) not_ready: Vec<String>,
    /// The error for a setting of the config that conflicts with what exists.
    pub(super) conflict: Option<Error>,
    /// Whether any of the resources that the cluster should own exists.
    pub(super) has_managed_resources: bool,
    /// The error for a needed resource that has failed.
    failure: Option<Error>,
    /// The resources that exist, by kind and name.
    actual: BTreeMap<(Kind, String), ActualResource>,
}

/// Describes a resource that has to be created.
pub(super) struct MissingResource {
    pub(super) kind: Kind,
    pub(super) name: String,
    pub(super) create: Call,
}

impl MissingResource {
    pub(super) fn describe(&self) -> String {
        self.kind.describe(&self.name)
    }
}

struct ActualResource {
    outputs: Outputs,
    health: Health,
}

enum Health {
    Usable,
    NotReady(String),
    Failed(Error),
}

impl ClusterDiff {
    /// Lists what exists, and compares it with the config.
    ///
    /// It is an error if a resource that the cluster needs is in a failed state.
    pub(super) async fn fetch(session: &Session<'_>, cluster: Cluster<'_>) -> Result<Self, Error> {
        let mut inventory = Inventory::fetch(session, cluster).await?;
        let Some(dns) = dns::find_zone(session, cluster).await? else {
            return Err(no_dns_zone_error(cluster));
        };
        if let Some(network) = lookup::existing_network(session, cluster).await? {
            check_vpc_is_permitted(cluster, &network.vpc, &dns)?;
            inventory.vpc = Some(network.vpc);
            inventory.subnets = network.subnets;
        }

        let conflict = check_conflicts(cluster, &inventory, &dns).err();
        let mut diff = Self { conflict, ..Self::default() };
        diff.add_inventory(cluster.names, &inventory, &dns);
        visit_resources(cluster, &session.account_id().await?, &dns.zone, &mut diff);
        match diff.failure.take() {
            Some(error) => Err(error),
            None => Ok(diff),
        }
    }

    pub(super) fn is_missing(&self, kind: Kind, name: &str) -> bool {
        self.missing.iter().any(|missing| missing.kind == kind && missing.name == name)
    }

    /// Records each existing resource under the name by which `visit_resources` will ask for it.
    fn add_inventory(&mut self, names: Names<'_>, inventory: &Inventory, dns: &ZoneContents) {
        if let Some(group) = &inventory.resource_group {
            self.add_actual(Kind::ResourceGroup, &group.name, group);
        }
        for gateway in &inventory.gateways {
            // A zone can have only one gateway, so one with an older name counts too.
            self.add_actual(Kind::PublicGateway, &names.gateway(&gateway.zone.name), gateway);
        }
        for host in &inventory.dedicated_hosts {
            self.add_actual(Kind::DedicatedHost, &host.name, host);
        }
        for record in &dns.records {
            if inventory.owns_record(record) {
                self.add_actual(Kind::DnsRecord, &record.name, record);
            }
        }
        for subnet in &inventory.subnets {
            let outputs = self.add_actual(Kind::Subnet, &subnet.name, subnet);
            outputs.cidr.clone_from(&subnet.details.ipv4_cidr_block);
        }
        for balancer in &inventory.load_balancers {
            let outputs = self.add_actual(Kind::LoadBalancer, &balancer.name, balancer);
            outputs.hostname.clone_from(&balancer.details.hostname);
        }

        let Some(vpc) = &inventory.vpc else { return };
        self.add_actual(Kind::Vpc, &vpc.name, vpc);
        if let Some(permitted) = dns.permitted_network(vpc) {
            self.add_actual(Kind::PermittedNetwork, &vpc.name, permitted);
        }
        for group in &inventory.security_groups {
            self.add_actual(Kind::SecurityGroup, &group.name, group);
            for rule in &group.details.rules {
                self.add_actual(Kind::Rule, &describe_rule(&group.name, &rule.details), rule);
            }
        }
    }

    /// Records an existing resource, and returns its outputs for the caller to add to.
    fn add_actual<T>(&mut self, kind: Kind, name: &str, resource: &Resource<T>) -> &mut Outputs {
        let subject = kind.describe(name);
        let health = match resource.phase() {
            Phase::Usable => Health::Usable,
            // A load balancer has this state while a machine joins or leaves it.
            _ if resource.state() == "update_pending" => Health::Usable,
            Phase::Failed => {
                Health::Failed(failed_state_error(resource, &subject, "delete it, and try again"))
            }
            Phase::Changing | Phase::Deleting => {
                Health::NotReady(format!("{subject} is {}", resource.state()))
            }
        };
        let outputs = Outputs {
            id: Some(resource.id.clone()),
            crn: Some(resource.crn.clone()),
            ..Outputs::default()
        };
        let entry = self.actual.entry((kind, name.to_owned()));
        &mut entry.or_insert(ActualResource { outputs, health }).outputs
    }

    /// Returns the outputs of a needed resource, or `None` if it does not exist.
    ///
    /// If it exists but cannot be used, the reason is noted, and the outputs are empty.
    fn outputs_of(&mut self, kind: Kind, name: &str) -> Option<Outputs> {
        let resource = self.actual.get(&(kind, name.to_owned()))?;
        match &resource.health {
            Health::Usable => return Some(resource.outputs.clone()),
            Health::NotReady(reason) => self.not_ready.push(reason.clone()),
            Health::Failed(error) => self.failure = Some(error.clone()),
        }
        Some(Outputs::default())
    }
}

impl ResourceVisitor for ClusterDiff {
    fn existing(&mut self, kind: Kind, name: &str) -> Outputs {
        // `fetch` has failed already if one of the user's resources is missing.
        self.outputs_of(kind, name).unwrap_or_default()
    }

    fn managed(&mut self, kind: Kind, name: &str, create: Call) -> Outputs {
        if let Some(outputs) = self.outputs_of(kind, name) {
            self.has_managed_resources = true;
            return outputs;
        }
        // A resource can be visited twice: both lists may name one subnet, and two pools one host.
        if !self.is_missing(kind, name) {
            self.missing.push(MissingResource { kind, name: name.to_owned(), create });
        }
        Outputs::default()
    }
}

fn no_dns_zone_error(cluster: Cluster<'_>) -> Error {
    let (service, other_setting) = match cluster.visibility() {
        Visibility::Public => ("Internet Services", "Internal"),
        Visibility::Private => ("DNS Services", "External"),
    };
    let message = format!(
        "{} is no zone of the account's {service}; add it there, or set \
         `publish: {other_setting}` if the other DNS service has it",
        quote(&cluster.base_domain())
    );
    config_error(&["baseDomain"], message)
}

/// Fails if the user's VPC cannot resolve the cluster's private DNS zone.
///
/// We do not permit it ourselves, since we could not tell later whether that was ours to undo.
fn check_vpc_is_permitted(
    cluster: Cluster<'_>,
    vpc: &Resource,
    dns: &ZoneContents,
) -> Result<(), Error> {
    if cluster.visibility() == Visibility::Public || dns.permitted_network(vpc).is_some() {
        return Ok(());
    }
    let message = format!(
        "is not a permitted network of the DNS zone {}; add it there",
        quote(&cluster.base_domain())
    );
    Err(platform_error("vpcName", message))
}

fn check_conflicts(
    cluster: Cluster<'_>,
    inventory: &Inventory,
    dns: &ZoneContents,
) -> Result<(), Error> {
    check_immutable_fields(cluster, inventory)?;
    check_dns_zone_is_active(cluster, dns)?;
    check_record_names_are_free(cluster, inventory, dns)
}

/// Fails if the VPC or `publish` has been changed. Adding what is missing would then give half of
/// one cluster and half of another.
fn check_immutable_fields(cluster: Cluster<'_>, inventory: &Inventory) -> Result<(), Error> {
    const MESSAGE: &str =
        "cannot change once the cluster exists; put it back, or delete the cluster first";
    let vpc_id = inventory.vpc.as_ref().map(|vpc| &vpc.id);
    if inventory.security_groups.iter().any(|group| Some(&group.vpc.id) != vpc_id) {
        return Err(platform_error("vpcName", MESSAGE));
    }
    if cluster.visibility() == Visibility::Private
        && inventory.has_public_load_balancer(cluster.names)
    {
        return Err(config_error(&["publish"], MESSAGE));
    }
    Ok(())
}

fn check_dns_zone_is_active(cluster: Cluster<'_>, dns: &ZoneContents) -> Result<(), Error> {
    if dns.is_usable() {
        return Ok(());
    }
    let message = format!(
        "the zone {} of Internet Services is {}, so its records do not resolve; point the domain \
         at that zone's name servers, and wait until it is active",
        quote(&cluster.base_domain()),
        quote(&dns.state)
    );
    Err(config_error(&["baseDomain"], message))
}

/// Fails if a DNS record that is not the cluster's has a name that the cluster needs.
fn check_record_names_are_free(
    cluster: Cluster<'_>,
    inventory: &Inventory,
    dns: &ZoneContents,
) -> Result<(), Error> {
    let needed = [cluster.record_name("api"), cluster.record_name("api-int")];
    for record in &dns.records {
        if needed.contains(&record.name) && !inventory.owns_record(record) {
            let message = format!(
                "the DNS record {} exists, and points at no load balancer of {}; delete it, or \
                 give the cluster another name",
                quote(&record.name),
                quote(cluster.names.cluster_id)
            );
            return Err(config_error(&["metadata", "name"], message));
        }
    }
    Ok(())
}
