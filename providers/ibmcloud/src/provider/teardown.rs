//! Removes all that a cluster owns, a kind at a time.

use std::fmt;

use machine_api_provider::{Error, Progress};
use machine_api_support::text::{printable, quote};
use serde::Serialize;
use serde_json::json;

use super::dns::Dns;
use super::machines::owner_of;
use super::survey::{Survey, owned};
use super::{storage, summary, waiting};
use crate::call::Call;
use crate::client::Session;
use crate::client::failure::{Failure, unless_missing};
use crate::client::storage::Bucket;
use crate::cluster::layout::rule_name;
use crate::cluster::{Cluster, Kind};
use crate::in_config;
use crate::operations::{self as op, Operation};
use crate::resource::{Instance, NoDetails, Phase, Resource, Volume};

/// Something that goes when its cluster is deleted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OwnedResource {
    /// What it is, in words, such as `load balancer`.
    pub kind: &'static str,
    /// Its name.
    pub name: String,
    /// IBM Cloud's ID for it.
    pub id: String,
}

impl fmt::Display for OwnedResource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, printable(&self.name))
    }
}

struct Removal {
    kind: Kind,
    resource: OwnedResource,
    step: Step,
}

enum Step {
    Send(Vec<Call>),
    DeleteBucket,
    /// It is going, or cannot be deleted in its state.
    Wait,
}

pub(super) async fn list(
    session: &Session<'_>,
    cluster: Cluster<'_>,
) -> Result<Vec<OwnedResource>, Error> {
    let all = Removals::find(session, cluster).await?.into_iter();
    // A rule is a part of its group.
    Ok(all.filter(|removal| removal.kind != Kind::Rule).map(|removal| removal.resource).collect())
}

pub(super) async fn delete(session: &Session<'_>, cluster: Cluster<'_>) -> Result<Progress, Error> {
    let all = Removals::find(session, cluster).await?;
    let Some(first) = all.first() else { return Ok(Progress::Absent) };
    let mut going = Vec::new();
    for Removal { kind, resource, step } in all.iter().filter(|removal| removal.kind == first.kind)
    {
        let subject = format!("the {kind} {}", quote(&resource.name));
        unless_missing(take(session, resource, step).await).map_err(|failure| {
            let why = if failure.status == Some(409) {
                ", perhaps for something in it that is not the cluster's"
            } else {
                ""
            };
            failure.error.with_context(&format!("{subject} cannot be deleted{why}"))
        })?;
        going.push(subject);
    }
    Ok(waiting(format!("deleting {}", summary(&going))))
}

async fn take(session: &Session<'_>, resource: &OwnedResource, step: &Step) -> Result<(), Failure> {
    match step {
        Step::Send(calls) => {
            for call in calls {
                session.send(call).await?;
            }
            Ok(())
        }
        Step::DeleteBucket => Bucket { session, name: resource.name.clone() }.delete().await,
        Step::Wait => Ok(()),
    }
}

struct Removals<'a> {
    session: &'a Session<'a>,
    cluster: Cluster<'a>,
    all: Vec<Removal>,
}

impl<'a> Removals<'a> {
    /// In the order of deletion. What tells that a thing is ours goes after that thing.
    async fn find(session: &'a Session<'a>, cluster: Cluster<'a>) -> Result<Vec<Removal>, Error> {
        let survey = Survey::take(session, cluster).await?;
        let mut removals = Self { session, cluster, all: Vec::new() };
        if let Some(group) = &survey.group {
            removals.add_machines(&survey, group).await?;
            removals.add_dns(&survey).await?;
            removals.add_network(&survey);
            removals.add_hosts(&survey, group).await?;
            removals.add_image(group).await?;
            for name in [cluster.names.storage(), cluster.names.registry_storage()] {
                removals.add_storage(&name, group).await?;
            }
            if cluster.existing_group().is_none() {
                removals.add(Kind::Group, op::DELETE_GROUP, [group]);
            }
        }
        removals.all.sort_by_key(|removal| removal.kind);
        Ok(removals.all)
    }

    fn push<T>(&mut self, kind: Kind, name: &str, found: &Resource<T>, calls: Vec<Call>) {
        // An instance may be stuck while it starts, so it is asked to go in any state.
        let is_busy = found.state().ends_with("pending") && kind != Kind::Instance;
        let step =
            if is_busy || found.phase() == Phase::Leaving { Step::Wait } else { Step::Send(calls) };
        let resource =
            OwnedResource { kind: kind.as_str(), name: name.to_owned(), id: found.id.clone() };
        self.all.push(Removal { kind, resource, step });
    }

    fn add<'r, T: 'r>(
        &mut self,
        kind: Kind,
        delete: &'static Operation,
        all: impl IntoIterator<Item = &'r Resource<T>>,
    ) {
        for one in all {
            self.push(kind, &one.name, one, vec![delete.with("id", &*one.id)]);
        }
    }

    async fn add_machines(&mut self, survey: &Survey, group: &Resource) -> Result<(), Error> {
        let names = self.cluster.names;
        let members: Vec<_> =
            survey.security_groups.iter().flat_map(|group| &group.details.targets).collect();
        let mut instances = self.session.list::<Instance>(op::LIST_INSTANCES.call()).await?;
        // Another cluster may have the same ID, in another resource group and VPC.
        let is_near = |instance: &Resource<Instance>| {
            instance.resource_group.id == group.id
                || survey.security_groups.iter().any(|ours| ours.vpc.id == instance.vpc.id)
        };
        instances.retain(|instance| match owner_of(instance) {
            Some(owner) => owner == names.0 && is_near(instance),
            // Upstream's controller leaves no mark.
            None => {
                let interface = &instance.details.primary_network_interface;
                names.has_stem(&instance.name, "")
                    && members.iter().any(|member| member.id == interface.id)
            }
        });
        self.add(Kind::Instance, op::DELETE_INSTANCE, &instances);
        let mut volumes =
            self.session.list::<Volume>(op::LIST_VOLUMES.with("tag", names.tag())).await?;
        volumes.retain(|volume| {
            volume.resource_group.id == group.id && volume.details.user_tags.contains(&names.tag())
        });
        self.add(Kind::Volume, op::DELETE_VOLUME, &volumes);
        Ok(())
    }

    async fn add_dns(&mut self, survey: &Survey) -> Result<(), Error> {
        if survey.vpc.is_none() && survey.balancers.is_empty() {
            return Ok(());
        }
        // Once the load balancers are gone, nothing would show whose the records are.
        if self.cluster.base_domain().is_empty() {
            return Err(in_config(
                &["baseDomain"],
                "is needed to find the cluster's DNS records; set it",
            ));
        }
        // `publish` may have been edited. A cluster that never was public may not reach that service.
        let may_be_public = self.cluster.is_public() || survey.has_public_balancer(self.cluster);
        let mut zones = Dns::all(self.session, self.cluster, false).await?;
        if may_be_public {
            zones.extend(Dns::all(self.session, self.cluster, true).await?);
        }
        for dns in zones {
            let is_usual = |name: &str| {
                ["api.", "api-int.", "*.apps."].iter().any(|start| name.starts_with(start))
            };
            for record in
                dns.records.iter().filter(|record| is_usual(&record.name) && survey.owns(record))
            {
                self.push(
                    Kind::Record,
                    &record.name,
                    record,
                    vec![dns.zone.delete_record(&record.id)],
                );
            }
            if let Some((vpc, permission)) =
                survey.vpc.as_ref().and_then(|vpc| Some((vpc, dns.permission_of(vpc)?)))
            {
                let call = dns.zone.call(op::DELETE_PERMISSION).with("id", &*permission.id);
                self.push(Kind::Permission, &vpc.name, permission, vec![call]);
            }
        }
        Ok(())
    }

    fn add_network(&mut self, survey: &Survey) {
        self.add(Kind::Balancer, op::DELETE_BALANCER, &survey.balancers);
        for group in &survey.security_groups {
            // A group cannot go while a rule names it.
            for rule in group.details.rules.iter().filter(|rule| rule.details.remote.name.is_some())
            {
                let call =
                    op::DELETE_RULE.with("security_group_id", &*group.id).with("id", &*rule.id);
                self.push(Kind::Rule, &rule_name(&group.name, &rule.details), rule, vec![call]);
            }
        }
        self.add(Kind::SecurityGroup, op::DELETE_SECURITY_GROUP, &survey.security_groups);
        self.add(Kind::Subnet, op::DELETE_SUBNET, &survey.subnets);
        self.add(Kind::Gateway, op::DELETE_GATEWAY, &survey.gateways);
        self.add(Kind::Vpc, op::DELETE_VPC, &survey.vpc);
    }

    async fn add_hosts(&mut self, survey: &Survey, group: &Resource) -> Result<(), Error> {
        for host in &survey.hosts {
            let close = op::UPDATE_HOST
                .with("id", &*host.id)
                .body(json!({"instance_placement_enabled": false}));
            let close = host.details.instance_placement_enabled.then_some(close);
            let calls = close.into_iter().chain([op::DELETE_HOST.with("id", &*host.id)]);
            self.push(Kind::Host, &host.name, host, calls.collect());
        }
        let is_ours = |name: &str| self.cluster.names.has_stem(name, "dgroup-");
        let groups = owned::<NoDetails>(self.session, op::LIST_HOST_GROUPS, group, is_ours).await?;
        self.add(Kind::HostGroup, op::DELETE_HOST_GROUP, &groups);
        Ok(())
    }

    async fn add_image(&mut self, group: &Resource) -> Result<(), Error> {
        let (session, names) = (self.session, self.cluster.names);
        let lookup = crate::machine::find_image(&names.image(), &group.id);
        self.add(
            Kind::Image,
            op::DELETE_IMAGE,
            &session.find::<NoDetails>(lookup, &names.image()).await?,
        );
        Ok(())
    }

    async fn add_storage(&mut self, name: &str, group: &Resource) -> Result<(), Error> {
        let (session, names) = (self.session, self.cluster.names);
        for instance in storage::all(session, name, &group.id, None).await? {
            let guid = &instance.details.guid;
            for policy in storage::grants(session, guid).await? {
                let name = format!("for images to read {}", instance.name);
                self.push(
                    Kind::Policy,
                    &name,
                    &policy,
                    vec![op::DELETE_POLICY.with("id", &*policy.id)],
                );
            }
            for name in [names.image_bucket(), names.ignition_bucket()] {
                if instance.phase() == Phase::Usable
                    && (Bucket { session, name: name.clone() }).is_in(guid).await?
                {
                    let resource =
                        OwnedResource { kind: Kind::Bucket.as_str(), id: name.clone(), name };
                    self.all.push(Removal {
                        kind: Kind::Bucket,
                        resource,
                        step: Step::DeleteBucket,
                    });
                }
            }
            // An instance with keys, as the registry's has, is deleted only together with them.
            let call = op::DELETE_SERVICE.with("id", &**guid).with("recursive", true);
            self.push(Kind::Storage, &instance.name, &instance, vec![call]);
        }
        // A deleted instance is kept for a week, and its resource group with it.
        for kept in storage::all(session, name, &group.id, Some("pending_reclamation")).await? {
            let call = op::LIST_RECLAMATIONS.with("resource_instance_id", &*kept.details.guid);
            let scheduled = session
                .list::<NoDetails>(call)
                .await?
                .into_iter()
                .find(|one| one.state() == "SCHEDULED");
            let step = scheduled.map_or(Step::Wait, |one| {
                Step::Send(vec![
                    op::RUN_RECLAMATION
                        .with("id", one.id)
                        .with("action_name", "reclaim")
                        .body(json!({})),
                ])
            });
            let resource =
                OwnedResource { kind: Kind::Reclamation.as_str(), name: kept.name, id: kept.id };
            self.all.push(Removal { kind: Kind::Reclamation, resource, step });
        }
        Ok(())
    }
}
