//! Compares a cluster's layout with what exists, and makes what is missing.

use std::collections::{BTreeMap, BTreeSet};

use machine_api_provider::{Error, Observed, Progress};
use machine_api_support::text::quote;

use super::dns::Dns;
use super::status::failure_of;
use super::survey::Survey;
use super::{resolve, summary, teardown, waiting};
use crate::call::Call;
use crate::client::Session;
use crate::cluster::layout::{Facts, Site, lay_out, rule_name};
use crate::cluster::{Cluster, Kind};
use crate::names::{Names, Role};
use crate::resource::{Phase, Reference, Resource};
use crate::{in_config, in_platform, operations as op};

pub(super) async fn ensure(session: &Session<'_>, cluster: Cluster<'_>) -> Result<Progress, Error> {
    let mut found = Comparison::take(session, cluster).await?;
    found.conflict.take().map_or(Ok(()), Err)?;
    if found.missing.is_empty() {
        return Ok(found.progress(cluster));
    }
    check_zones(session, cluster).await?;
    let mut begun = Vec::new();
    for (subject, call) in found.missing.iter().filter(|(_, call)| call.can_be_sent()) {
        match session.send(call).await {
            Ok(()) => begun.push(subject.clone()),
            // Another caller may have been quicker.
            Err(failure)
                if failure.may_be_duplicate() && is_there(session, cluster, subject).await? => {}
            Err(failure) => {
                return Err(failure.error.with_context(&format!("{subject} cannot be created")));
            }
        }
    }
    Ok(if begun.is_empty() {
        found.progress(cluster)
    } else {
        waiting(format!("creating {}", summary(&begun)))
    })
}

pub(super) async fn observe(
    session: &Session<'_>,
    cluster: Cluster<'_>,
) -> Result<Progress, Error> {
    let found = Comparison::take(session, cluster).await?;
    if !found.is_begun {
        // A deletion may have stopped at a volume, say, which no layout has.
        let left = teardown::list(session, cluster).await?;
        if left.is_empty() {
            return Ok(Progress::Absent);
        }
        let left: Vec<_> =
            left.iter().map(|one| format!("the {} {}", one.kind, quote(&one.name))).collect();
        return Ok(waiting(format!("all that it has is {}", summary(&left))));
    }
    found.conflict.clone().map_or_else(|| Ok(found.progress(cluster)), Err)
}

async fn is_there(
    session: &Session<'_>,
    cluster: Cluster<'_>,
    subject: &str,
) -> Result<bool, Error> {
    Ok(Comparison::take(session, cluster).await?.missing.iter().all(|(other, _)| other != subject))
}

async fn check_zones(session: &Session<'_>, cluster: Cluster<'_>) -> Result<(), Error> {
    let zones: Vec<Reference> =
        session.items(op::LIST_ZONES.with("region_name", cluster.region)).await?;
    let names: Vec<_> = zones.into_iter().map(|zone| zone.name).collect();
    match cluster.zones(&Role::ALL).iter().find(|zone| !names.contains(zone)) {
        Some(zone) => Err(in_platform(
            "region",
            format!(
                "has no zone {}; give each pool `zones` out of {}",
                quote(zone),
                names.join(", ")
            ),
        )),
        None => Ok(()),
    }
}

/// What exists, and then what [`lay_out`] misses in it.
#[derive(Default)]
struct Comparison {
    existing: BTreeMap<(Kind, String), Entry>,
    asked: BTreeSet<(Kind, String)>,
    missing: Vec<(String, Call)>,
    busy: Vec<String>,
    failure: Option<Error>,
    /// What in the config cannot go with what exists.
    conflict: Option<Error>,
    is_begun: bool,
}

struct Entry {
    facts: Facts,
    /// Why it cannot be used, yet or ever.
    hindrance: Option<Result<String, Error>>,
}

impl Comparison {
    async fn take(session: &Session<'_>, cluster: Cluster<'_>) -> Result<Self, Error> {
        let mut survey = Survey::take(session, cluster).await?;
        let dns = Dns::find(session, cluster).await?.ok_or_else(|| no_zone(cluster))?;
        if let Some((vpc, subnets)) = resolve::existing_network(session, cluster).await? {
            // We could not tell later whether a permission was ours to take back.
            if !cluster.is_public() && dns.permission_of(&vpc).is_none() {
                let message = format!(
                    "is not a permitted network of the DNS zone {}; add it there",
                    quote(&cluster.base_domain())
                );
                return Err(in_platform("vpcName", message));
            }
            (survey.vpc, survey.subnets) = (Some(vpc), subnets);
        }
        let conflict = check_unchanged(cluster, &survey)
            .and_then(|()| check_zone_state(cluster, &dns))
            .and_then(|()| check_records(cluster, &survey, &dns))
            .err();
        let mut comparison = Self { conflict, ..Self::default() };
        comparison.take_in(cluster.names, &survey, &dns);
        lay_out(cluster, &session.account().await?, &dns.zone, &mut comparison);
        comparison.failure.take().map_or(Ok(comparison), Err)
    }

    fn take_in(&mut self, names: Names<'_>, survey: &Survey, dns: &Dns) {
        survey.group.iter().for_each(|group| self.add_named(Kind::Group, group));
        // A zone can have only one, so it stands for ours whichever name it has.
        for gateway in &survey.gateways {
            self.add(Kind::Gateway, &names.gateway(&gateway.zone.name), gateway);
        }
        survey.hosts.iter().for_each(|host| self.add_named(Kind::Host, host));
        for record in dns.records.iter().filter(|record| survey.owns(record)) {
            self.add_named(Kind::Record, record);
        }
        for subnet in &survey.subnets {
            self.add(Kind::Subnet, &subnet.name, subnet)
                .cidr
                .clone_from(&subnet.details.ipv4_cidr_block);
        }
        for balancer in &survey.balancers {
            self.add(Kind::Balancer, &balancer.name, balancer)
                .hostname
                .clone_from(&balancer.details.hostname);
        }
        let Some(vpc) = &survey.vpc else { return };
        self.add_named(Kind::Vpc, vpc);
        if let Some(permission) = dns.permission_of(vpc) {
            self.add(Kind::Permission, &vpc.name, permission);
        }
        for group in &survey.security_groups {
            self.add_named(Kind::SecurityGroup, group);
            for rule in &group.details.rules {
                self.add(Kind::Rule, &rule_name(&group.name, &rule.details), rule);
            }
        }
    }

    fn add_named<T>(&mut self, kind: Kind, resource: &Resource<T>) {
        self.add(kind, &resource.name, resource);
    }

    fn add<T>(&mut self, kind: Kind, name: &str, resource: &Resource<T>) -> &mut Facts {
        let subject = subject(kind, name);
        let hindrance = match resource.phase() {
            Phase::Usable => None,
            // A machine is joining or leaving it.
            _ if resource.state() == "update_pending" => None,
            Phase::Failed => Some(Err(failure_of(resource, &subject, "delete it, and try again"))),
            _ => Some(Ok(format!("{subject} is {}", resource.state()))),
        };
        let facts = Facts {
            id: Some(resource.id.clone()),
            crn: Some(resource.crn.clone()),
            ..Facts::default()
        };
        &mut self
            .existing
            .entry((kind, name.to_owned()))
            .or_insert(Entry { facts, hindrance })
            .facts
    }

    /// `None` when it does not exist.
    fn look_at(&mut self, kind: Kind, name: &str) -> Option<Facts> {
        let entry = self.existing.get(&(kind, name.to_owned()))?;
        match entry.hindrance.clone() {
            None => return Some(entry.facts.clone()),
            Some(Ok(reason)) => self.busy.push(reason),
            Some(Err(error)) => self.failure = Some(error),
        }
        Some(Facts::default())
    }

    fn progress(&self, cluster: Cluster<'_>) -> Progress {
        let missing: Vec<_> = self.missing.iter().map(|(subject, _)| subject.clone()).collect();
        if !self.busy.is_empty() {
            waiting(summary(&self.busy))
        } else if !missing.is_empty() {
            waiting(format!("it lacks {}", summary(&missing)))
        } else {
            Progress::Ready(Observed::new(cluster.names.0, "available"))
        }
    }
}

impl Site for Comparison {
    fn existing(&mut self, kind: Kind, name: &str) -> Facts {
        self.look_at(kind, name).unwrap_or_default()
    }

    fn wanted(&mut self, kind: Kind, name: &str, create: Call) -> Facts {
        let found = self.look_at(kind, name);
        self.is_begun |= found.is_some();
        // Both lists may name one subnet, and two pools one host.
        if found.is_none() && self.asked.insert((kind, name.to_owned())) {
            self.missing.push((subject(kind, name), create));
        }
        found.unwrap_or_default()
    }
}

fn subject(kind: Kind, name: &str) -> String {
    format!("the {kind} {}", quote(name))
}

fn no_zone(cluster: Cluster<'_>) -> Error {
    let (service, other) = if cluster.is_public() {
        ("Internet Services", "Internal")
    } else {
        ("DNS Services", "External")
    };
    let message = format!(
        "{} is no zone of the account's {service}; add it there, or set `publish: {other}` if the other DNS service has it",
        quote(&cluster.base_domain())
    );
    in_config(&["baseDomain"], message)
}

fn check_zone_state(cluster: Cluster<'_>, dns: &Dns) -> Result<(), Error> {
    if dns.can_serve() {
        return Ok(());
    }
    let message = format!(
        "the zone {} of Internet Services is {}, so its records do not resolve; point the domain \
         at that zone's name servers, and wait until it is active",
        quote(&cluster.base_domain()),
        quote(&dns.state)
    );
    Err(in_config(&["baseDomain"], message))
}

/// Adding what is missing would give half of one cluster and half of another.
fn check_unchanged(cluster: Cluster<'_>, survey: &Survey) -> Result<(), Error> {
    const WHY: &str =
        "cannot change once the cluster exists; put it back, or delete the cluster first";
    let vpc = survey.vpc.as_ref().map(|vpc| &vpc.id);
    if survey.security_groups.iter().any(|group| Some(&group.vpc.id) != vpc) {
        return Err(in_platform("vpcName", WHY));
    }
    if !cluster.is_public() && survey.has_public_balancer(cluster) {
        return Err(in_config(&["publish"], WHY));
    }
    Ok(())
}

fn check_records(cluster: Cluster<'_>, survey: &Survey, dns: &Dns) -> Result<(), Error> {
    let wanted = ["api", "api-int"].map(|label| cluster.record(label));
    match dns.records.iter().find(|record| wanted.contains(&record.name) && !survey.owns(record)) {
        Some(record) => Err(in_config(
            &["metadata", "name"],
            format!(
                "the DNS record {} exists, and points at no load balancer of {}; delete it, or give the cluster another name",
                quote(&record.name),
                quote(cluster.names.0)
            ),
        )),
        None => Ok(()),
    }
}
