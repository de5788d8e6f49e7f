//! The rules of a PacemakerCluster, in both of its versions.

use std::net::IpAddr;

use machine_api_support::names::is_dns_subdomain;
use machine_api_support::text::{non_empty, quote};
use machine_api_types::FeatureGate;
use machine_api_types::etcd::v1::{
    PacemakerClusterStatus, PacemakerNodeStatus, PacemakerResourceName, PacemakerResourceStatus,
};
use machine_api_types::etcd::{v1, v1alpha1};
use machine_api_types::internal::Cursor;
use machine_api_types::meta::v1::{Condition, ObjectMeta};

use crate::finding::{ADDRESS_SYNTAX, GATE_OFF, IMMUTABLE, REQUIRED, STATUS_SYNTAX, error};
use crate::lists::{check_unique, indexed};
use crate::metadata::SINGLETON;
use crate::valid::Rules;
use crate::{Context, Reason, Report, conditions, metadata};

const STATUS: Cursor<'_> = Cursor::ROOT.field("status");

macro_rules! rules {
    ($($kind:ty),+) => {$(
        impl Rules for $kind {
            fn fill_defaults(&mut self, _: &Context) {}

            fn check(&self, context: &Context, report: &mut Report) {
                check_identity(&self.metadata, context, report);
                self.status.iter().for_each(|status| check_status(status, report));
            }

            fn check_change(&self, old: &Self, _: &Context, report: &mut Report) {
                report_only_advances(old.status.as_ref(), self.status.as_ref(), report);
            }
        }
    )+};
}
rules!(v1alpha1::PacemakerCluster, v1::PacemakerCluster);

fn check_identity(metadata: &ObjectMeta, context: &Context, report: &mut Report) {
    if !context.feature_gates.is_enabled(FeatureGate::DualReplica) {
        report.push(
            GATE_OFF.at(
                &Cursor::ROOT.field("kind"),
                "exists only with the DualReplica feature gate on",
            ),
        );
    }
    if metadata.name.as_deref() != Some(SINGLETON) {
        report.push(
            error(Reason::Invalid, "singleton-name").at(
                &Cursor::ROOT.field("metadata").field("name"),
                format!("must be `{SINGLETON}`"),
            ),
        );
    }
    metadata::check_all_but_name(metadata, report);
}

fn check_status(status: &PacemakerClusterStatus, report: &mut Report) {
    check_conditions(&status.conditions, PacemakerClusterStatus::CONDITIONS, &STATUS, report);
    let nodes = &STATUS.field("nodes");
    check_unique(&status.nodes, "nodeName", |node| node.node_name.as_deref(), nodes, report);
    for (index, node) in indexed(&status.nodes) {
        let at = &nodes.index(index);
        if node.node_name.as_deref().is_some_and(|name| !is_dns_subdomain(name)) {
            report.push(STATUS_SYNTAX.at(
                &at.field("nodeName"),
                "must be a Node's name: lower-case letters, digits, `-` and `.`",
            ));
        }
        for (index, address) in indexed(&node.addresses) {
            if let Some(text) = &address.address {
                address_is_routable_and_canonical(
                    text,
                    &at.field("addresses").index(index).field("address"),
                    report,
                );
            }
        }
        check_conditions(&node.conditions, PacemakerNodeStatus::CONDITIONS, at, report);
        check_resources(node, &at.field("resources"), report);
        check_fencing_agents(node, &at.field("fencingAgents"), report);
    }
}

fn check_resources(node: &PacemakerNodeStatus, at: &Cursor<'_>, report: &mut Report) {
    let Some(resources) = &node.resources else { return };
    check_unique(&node.resources, "name", |resource| non_empty(&resource.name), at, report);
    let wanted = [PacemakerResourceName::Kubelet.as_str(), PacemakerResourceName::Etcd.as_str()];
    has_each(&wanted, resources.iter().map(|resource| non_empty(&resource.name)), at, report);
    for (index, resource) in resources.iter().enumerate() {
        check_conditions(
            &resource.conditions,
            PacemakerResourceStatus::CONDITIONS,
            &at.index(index),
            report,
        );
    }
}

fn check_fencing_agents(node: &PacemakerNodeStatus, at: &Cursor<'_>, report: &mut Report) {
    check_unique(&node.fencing_agents, "name", |agent| agent.name.as_deref(), at, report);
    for (index, agent) in indexed(&node.fencing_agents) {
        check_conditions(
            &agent.conditions,
            PacemakerResourceStatus::CONDITIONS,
            &at.index(index),
            report,
        );
    }
}

fn check_conditions(
    found: &Option<Vec<Condition>>,
    wanted: &[&str],
    holder: &Cursor<'_>,
    report: &mut Report,
) {
    conditions::check(found, holder, report);
    if let Some(found) = found {
        let types = found.iter().map(|condition| condition.type_.as_deref());
        has_each(wanted, types, &holder.field("conditions"), report);
    }
}

fn has_each<'a>(
    wanted: &[&str],
    found: impl Iterator<Item = Option<&'a str>> + Clone,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let missing: Vec<_> = wanted
        .iter()
        .copied()
        .filter(|name| !found.clone().any(|found| found == Some(name)))
        .collect();
    if !missing.is_empty() {
        report.push(REQUIRED.at(at, format!("lacks {}; add an item for each", missing.join(", "))));
    }
}

fn address_is_routable_and_canonical(text: &str, at: &Cursor<'_>, report: &mut Report) {
    let is_routable = |address: &IpAddr| {
        let is_local = match address {
            IpAddr::V4(address) => address.is_link_local() || address.is_broadcast(),
            IpAddr::V6(address) => {
                address.is_unicast_link_local() || address.to_ipv4_mapped().is_some()
            }
        };
        !(is_local || address.is_unspecified() || address.is_loopback() || address.is_multicast())
    };
    let message = match text.parse().ok().filter(is_routable) {
        Some(address) if address.to_string() == text => return,
        Some(address) => format!("must be written `{address}`"),
        None => format!(
            "{} is no address at which a peer can reach the node; use a routable IP address",
            quote(text)
        ),
    };
    report.push(ADDRESS_SYNTAX.at(at, message));
}

fn report_only_advances(
    old: Option<&PacemakerClusterStatus>,
    new: Option<&PacemakerClusterStatus>,
    report: &mut Report,
) {
    match (old, new) {
        (Some(_), None) => report.push(IMMUTABLE.at(&STATUS, "cannot be removed once it is set")),
        (Some(old), Some(new))
            if new.last_updated.is_some() && new.last_updated < old.last_updated =>
        {
            report.push(IMMUTABLE.at(
                &STATUS.field("lastUpdated"),
                "cannot go back; this report is older than the stored one",
            ));
        }
        _ => {}
    }
}
