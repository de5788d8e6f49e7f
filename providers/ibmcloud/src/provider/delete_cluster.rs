//! Lists all that a cluster owns, and deletes it one kind at a time.
//!
//! Nothing is remembered between calls. So a resource that shows who owns another is deleted after
//! that other: a load balancer after its DNS records, say.

use std::fmt;

use machine_api_provider::{Error, Progress};
use machine_api_support::text::printable;
use serde::Serialize;
use serde_json::json;

use super::dns::{self, ZoneContents};
use super::inventory::{Inventory, list_owned};
use super::progress::{pending, summarize};
use super::storage;
use crate::call::Call;
use crate::client::Session;
use crate::client::failure::{Failure, ignore_not_found};
use crate::client::storage::Bucket;
use crate::cluster::config::Cluster;
use crate::cluster::kind::Kind;
use crate::cluster::security_groups::describe_rule;
use crate::errors::config_error;
use crate::machine::find_image;
use crate::names::Visibility;
use crate::operations::{self as op, Operation};
use crate::resource::{Instance, NoDetails, Phase, Resource, Volume};

/// How the names of the DNS records that a cluster can own begin.
const RECORD_PREFIXES: [&str; 3] = ["api.", "api-int.", "*.apps."];

/// Describes a cloud resource that is deleted with its cluster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OwnedResource {
    /// The kind of resource, in words, such as `load balancer`.
    pub kind: &'static str,
    /// The resource's name.
    pub name: String,
    /// The resource's ID in IBM Cloud.
    pub id: String,
}

impl fmt::Display for OwnedResource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, printable(&self.name))
    }
}

/// Returns what [`delete`] would delete, in its order.
pub(super) async fn owned_resources(
    session: &Session<'_>,
    cluster: Cluster<'_>,
) -> Result<Vec<OwnedResource>, Error> {
    let mut resources = Vec::new();
    for Deletion { kind, name, id, .. } in list_deletions(session, cluster).await? {
        // To a user, a rule is a part of its security group.
        if kind != Kind::Rule {
            resources.push(OwnedResource { kind: kind.as_str(), name, id });
        }
    }
    Ok(resources)
}

/// Deletes the resources of the first kind that the cluster still has. Later calls do the rest.
pub(super) async fn delete(session: &Session<'_>, cluster: Cluster<'_>) -> Result<Progress, Error> {
    let deletions = list_deletions(session, cluster).await?;
    let Some(first) = deletions.first() else { return Ok(Progress::Absent) };

    let mut subjects = Vec::new();
    for deletion in deletions.iter().filter(|deletion| deletion.kind == first.kind) {
        let subject = deletion.kind.describe(&deletion.name);
        if let Err(failure) = ignore_not_found(deletion.run(session).await) {
            let mut context = format!("{subject} cannot be deleted");
            if failure.is_conflict() {
                context += ", perhaps for something in it that is not the cluster's";
            }
            return Err(failure.into_error().with_context(&context));
        }
        subjects.push(subject);
    }
    Ok(pending(format!("deleting {}", summarize(&subjects))))
}

/// Describes one resource, and how to delete it.
struct Deletion {
    kind: Kind,
    name: String,
    id: String,
    action: Action,
}

enum Action {
    /// Sends these calls, in order.
    Send(Vec<Call>),
    /// Empties the bucket, and deletes it.
    DeleteBucket,
    /// Does nothing, since the resource is being deleted, or cannot be in its present state.
    Wait,
}

impl Deletion {
    async fn run(&self, session: &Session<'_>) -> Result<(), Failure> {
        match &self.action {
            Action::Send(calls) => {
                for call in calls {
                    session.send(call).await?;
                }
                Ok(())
            }
            Action::DeleteBucket => Bucket { session, name: self.name.clone() }.delete().await,
            Action::Wait => Ok(()),
        }
    }
}

/// Returns a deletion for each resource that the cluster owns, in the order of [`Kind`].
async fn list_deletions(
    session: &Session<'_>,
    cluster: Cluster<'_>,
) -> Result<Vec<Deletion>, Error> {
    let inventory = Inventory::fetch(session, cluster).await?;
    let Some(group) = &inventory.resource_group else { return Ok(Vec::new()) };

    let deletions = Vec::new();
    let mut list = DeletionList { session, cluster, inventory: &inventory, group, deletions };
    list.add_instances().await?;
    list.add_volumes().await?;
    list.add_dns().await?;
    list.add_network();
    list.add_dedicated_hosts().await?;
    list.add_image().await?;
    for name in [cluster.names.storage(), cluster.names.registry_storage()] {
        list.add_storage(&name).await?;
        list.add_reclamations(&name).await?;
    }
    if cluster.existing_resource_group().is_none() {
        list.add_by_id(Kind::ResourceGroup, op::DELETE_RESOURCE_GROUP, group);
    }
    list.deletions.sort_by_key(|deletion| deletion.kind);
    Ok(list.deletions)
}

/// Collects the deletions for one cluster.
struct DeletionList<'a> {
    session: &'a Session<'a>,
    cluster: Cluster<'a>,
    inventory: &'a Inventory,
    /// The cluster's resource group.
    group: &'a Resource,
    deletions: Vec<Deletion>,
}

impl DeletionList<'_> {
    /// Adds a resource that `calls` delete, and that the user knows as `name`.
    fn add<T>(&mut self, kind: Kind, name: &str, resource: &Resource<T>, calls: Vec<Call>) {
        // An instance may be stuck while it starts, so it is deleted in any state.
        let is_busy = resource.state().ends_with("pending") && kind != Kind::Instance;
        let action = if is_busy || resource.phase() == Phase::Deleting {
            Action::Wait
        } else {
            Action::Send(calls)
        };
        let id = resource.id.clone();
        self.deletions.push(Deletion { kind, name: name.to_owned(), id, action });
    }

    /// Adds a resource for which `delete` needs only the ID.
    fn add_by_id<T>(&mut self, kind: Kind, delete: &'static Operation, resource: &Resource<T>) {
        let call = delete.with("id", resource.id.as_str());
        self.add(kind, &resource.name, resource, vec![call]);
    }

    async fn add_instances(&mut self) -> Result<(), Error> {
        for instance in self.session.list(op::LIST_INSTANCES.call()).await? {
            if self.owns_instance(&instance) {
                self.add_by_id(Kind::Instance, op::DELETE_INSTANCE, &instance);
            }
        }
        Ok(())
    }

    fn owns_instance(&self, instance: &Resource<Instance>) -> bool {
        let names = self.cluster.names;
        let security_groups = &self.inventory.security_groups;
        match instance.owner() {
            Some(owner) => {
                // Another cluster may have the same ID, in another resource group and VPC.
                let is_in_group = instance.resource_group.id == self.group.id;
                let is_in_vpc = security_groups.iter().any(|group| group.vpc.id == instance.vpc.id);
                owner == names.cluster_id && (is_in_group || is_in_vpc)
            }
            // Upstream's controller records no owner.
            None => {
                let interface_id = &instance.details.primary_network_interface.id;
                let mut members = security_groups.iter().flat_map(|group| &group.details.targets);
                names.has_cluster_prefix(&instance.name)
                    && members.any(|member| member.id == *interface_id)
            }
        }
    }

    async fn add_volumes(&mut self) -> Result<(), Error> {
        let tag = self.cluster.names.ownership_tag();
        let call = op::LIST_VOLUMES.with("tag", tag.as_str());
        for volume in self.session.list::<Volume>(call).await? {
            if volume.resource_group.id == self.group.id && volume.details.user_tags.contains(&tag)
            {
                self.add_by_id(Kind::Volume, op::DELETE_VOLUME, &volume);
            }
        }
        Ok(())
    }

    async fn add_dns(&mut self) -> Result<(), Error> {
        let cluster = self.cluster;
        if self.inventory.vpc.is_none() && self.inventory.load_balancers.is_empty() {
            return Ok(());
        }
        // Once the load balancers are gone, nothing would show whose the records are.
        if cluster.base_domain().is_empty() {
            let message = "is needed to find the cluster's DNS records; set it";
            return Err(config_error(&["baseDomain"], message));
        }
        // `publish` may have been edited, so it does not say where the records are. But the key of
        // a cluster that never was public may have no access to Internet Services.
        let mut zones = dns::list_zones(self.session, cluster, Visibility::Private).await?;
        if cluster.visibility() == Visibility::Public
            || self.inventory.has_public_load_balancer(cluster.names)
        {
            zones.extend(dns::list_zones(self.session, cluster, Visibility::Public).await?);
        }
        for zone in &zones {
            self.add_zone_contents(zone);
        }
        Ok(())
    }

    fn add_zone_contents(&mut self, dns: &ZoneContents) {
        let inventory = self.inventory;
        for record in &dns.records {
            let has_prefix = RECORD_PREFIXES.iter().any(|prefix| record.name.starts_with(prefix));
            if has_prefix && inventory.owns_record(record) {
                let call = dns.zone.delete_record(&record.id);
                self.add(Kind::DnsRecord, &record.name, record, vec![call]);
            }
        }
        if let Some(vpc) = &inventory.vpc
            && let Some(permitted) = dns.permitted_network(vpc)
        {
            let call =
                dns.zone.call(op::DELETE_PERMITTED_NETWORK).with("id", permitted.id.as_str());
            self.add(Kind::PermittedNetwork, &vpc.name, permitted, vec![call]);
        }
    }

    fn add_network(&mut self) {
        let inventory = self.inventory;
        for balancer in &inventory.load_balancers {
            self.add_by_id(Kind::LoadBalancer, op::DELETE_LOAD_BALANCER, balancer);
        }
        for group in &inventory.security_groups {
            for rule in &group.details.rules {
                // A security group cannot be deleted while a rule names it.
                if rule.details.remote.name.is_some() {
                    let name = describe_rule(&group.name, &rule.details);
                    let call = op::DELETE_RULE
                        .with("security_group_id", group.id.as_str())
                        .with("id", rule.id.as_str());
                    self.add(Kind::Rule, &name, rule, vec![call]);
                }
            }
            self.add_by_id(Kind::SecurityGroup, op::DELETE_SECURITY_GROUP, group);
        }
        for subnet in &inventory.subnets {
            self.add_by_id(Kind::Subnet, op::DELETE_SUBNET, subnet);
        }
        for gateway in &inventory.gateways {
            self.add_by_id(Kind::PublicGateway, op::DELETE_GATEWAY, gateway);
        }
        if let Some(vpc) = &inventory.vpc {
            self.add_by_id(Kind::Vpc, op::DELETE_VPC, vpc);
        }
    }

    async fn add_dedicated_hosts(&mut self) -> Result<(), Error> {
        for host in &self.inventory.dedicated_hosts {
            let mut calls = Vec::new();
            // A host cannot be deleted while it takes new instances.
            if host.details.instance_placement_enabled {
                let patch = json!({"instance_placement_enabled": false});
                calls.push(op::UPDATE_HOST.with("id", host.id.as_str()).body(patch));
            }
            calls.push(op::DELETE_HOST.with("id", host.id.as_str()));
            self.add(Kind::DedicatedHost, &host.name, host, calls);
        }

        let names = self.cluster.names;
        let is_host_group = |name: &str| names.is_host_group(name);
        let host_groups: Vec<Resource> =
            list_owned(self.session, op::LIST_HOST_GROUPS, self.group, is_host_group).await?;
        for host_group in &host_groups {
            self.add_by_id(Kind::HostGroup, op::DELETE_HOST_GROUP, host_group);
        }
        Ok(())
    }

    async fn add_image(&mut self) -> Result<(), Error> {
        let name = self.cluster.names.image();
        let call = find_image(&name, &self.group.id);
        if let Some(image) = self.session.find::<NoDetails>(call, &name).await? {
            self.add_by_id(Kind::Image, op::DELETE_IMAGE, &image);
        }
        Ok(())
    }

    /// Adds the Object Storage instances with this name, with their authorizations and buckets.
    async fn add_storage(&mut self, name: &str) -> Result<(), Error> {
        for instance in storage::list_instances(self.session, name, &self.group.id).await? {
            let guid = instance.details.guid.as_str();
            for policy in storage::list_authorizations(self.session, guid).await? {
                let purpose = format!("for images to read {}", instance.name);
                let call = op::DELETE_POLICY.with("id", policy.id.as_str());
                self.add(Kind::Authorization, &purpose, &policy, vec![call]);
            }
            if instance.phase() == Phase::Usable {
                self.add_buckets(guid).await?;
            }
            // An instance with keys, as the registry's has, is deleted only together with them.
            let call = op::DELETE_SERVICE_INSTANCE.with("id", guid).with("recursive", true);
            self.add(Kind::StorageInstance, &instance.name, &instance, vec![call]);
        }
        Ok(())
    }

    async fn add_buckets(&mut self, storage_guid: &str) -> Result<(), Error> {
        let names = self.cluster.names;
        for name in [names.image_bucket(), names.ignition_bucket()] {
            let bucket = Bucket { session: self.session, name };
            if bucket.is_in(storage_guid).await? {
                self.deletions.push(Deletion {
                    kind: Kind::Bucket,
                    id: bucket.name.clone(),
                    name: bucket.name,
                    action: Action::DeleteBucket,
                });
            }
        }
        Ok(())
    }

    /// Adds the deleted Object Storage instances with this name.
    ///
    /// IBM keeps one for a week unless it is reclaimed, and its resource group with it.
    async fn add_reclamations(&mut self, name: &str) -> Result<(), Error> {
        for instance in storage::list_deleted_instances(self.session, name, &self.group.id).await? {
            let call = op::LIST_RECLAMATIONS.with("resource_instance_id", instance.details.guid);
            let reclamations: Vec<Resource> = self.session.list(call).await?;
            let scheduled = reclamations.into_iter().find(|found| found.state() == "SCHEDULED");
            let action = match scheduled {
                Some(reclamation) => {
                    let reclaim = op::RUN_RECLAMATION
                        .with("id", reclamation.id)
                        .with("action_name", "reclaim")
                        .body(json!({}));
                    Action::Send(vec![reclaim])
                }
                None => Action::Wait,
            };
            let Resource { name, id, .. } = instance;
            self.deletions.push(Deletion { kind: Kind::Reclamation, name, id, action });
        }
        Ok(())
    }
}
