//! Checks a PacemakerCluster, whose status reports the health of a two-node cluster. Both of its
//! versions have the same rules.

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

use crate::codes::{ADDRESS_SYNTAX, GATE_OFF, IMMUTABLE, REQUIRED, STATUS_SYNTAX, error};
use crate::lists::{check_unique, indexed};
use crate::metadata::SINGLETON_NAME;
use crate::paths::{KIND, NAME, STATUS};
use crate::rules::Rules;
use crate::{Context, Reason, Report, conditions, metadata};

macro_rules! impl_rules {
    ($kind:ty) => {
        impl Rules for $kind {
            fn fill_defaults(&mut self, _: &Context) {}

            fn check(&self, context: &Context, report: &mut Report) {
                check_feature_gate(context, report);
                check_metadata(&self.metadata, report);
                if let Some(status) = &self.status {
                    check_status(status, report);
                }
            }

            fn check_update(&self, old: &Self, _: &Context, report: &mut Report) {
                if let Some(old_status) = &old.status {
                    check_status_update(old_status, self.status.as_ref(), report);
                }
            }
        }
    };
}

impl_rules!(v1alpha1::PacemakerCluster);
impl_rules!(v1::PacemakerCluster);

fn check_feature_gate(context: &Context, report: &mut Report) {
    if !context.feature_gates.is_enabled(FeatureGate::DualReplica) {
        report.push(GATE_OFF.at(&KIND, "exists only with the DualReplica feature gate on"));
    }
}

fn check_metadata(metadata: &ObjectMeta, report: &mut Report) {
    if metadata.name.as_deref() != Some(SINGLETON_NAME) {
        let message = format!("must be `{SINGLETON_NAME}`");
        report.push(error(Reason::Invalid, "singleton-name").at(&NAME, message));
    }
    metadata::check_all_but_name(metadata, report);
}

fn check_status(status: &PacemakerClusterStatus, report: &mut Report) {
    check_conditions(&status.conditions, PacemakerClusterStatus::CONDITIONS, &STATUS, report);
    let at_nodes = &STATUS.field("nodes");
    check_unique(&status.nodes, "nodeName", |node| node.node_name.as_deref(), at_nodes, report);
    for (index, node) in indexed(&status.nodes) {
        check_node(node, &at_nodes.index(index), report);
    }
}

fn check_node(node: &PacemakerNodeStatus, at: &Cursor<'_>, report: &mut Report) {
    if let Some(name) = &node.node_name
        && !is_dns_subdomain(name)
    {
        let message = "must be a Node's name: lower-case letters, digits, `-` and `.`";
        report.push(STATUS_SYNTAX.at(&at.field("nodeName"), message));
    }
    for (index, address) in indexed(&node.addresses) {
        if let Some(text) = &address.address {
            check_address(text, &at.field("addresses").index(index).field("address"), report);
        }
    }
    check_conditions(&node.conditions, PacemakerNodeStatus::CONDITIONS, at, report);
    check_resources(node, &at.field("resources"), report);
    check_fencing_agents(node, &at.field("fencingAgents"), report);
}

fn check_resources(node: &PacemakerNodeStatus, at: &Cursor<'_>, report: &mut Report) {
    let Some(resources) = &node.resources else { return };
    check_unique(&node.resources, "name", |resource| non_empty(&resource.name), at, report);

    let required = [PacemakerResourceName::Kubelet.as_str(), PacemakerResourceName::Etcd.as_str()];
    check_required_items(resources, &required, |resource| non_empty(&resource.name), at, report);

    for (index, resource) in resources.iter().enumerate() {
        let at = &at.index(index);
        check_conditions(&resource.conditions, PacemakerResourceStatus::CONDITIONS, at, report);
    }
}

fn check_fencing_agents(node: &PacemakerNodeStatus, at: &Cursor<'_>, report: &mut Report) {
    check_unique(&node.fencing_agents, "name", |agent| agent.name.as_deref(), at, report);
    for (index, agent) in indexed(&node.fencing_agents) {
        let at = &at.index(index);
        check_conditions(&agent.conditions, PacemakerResourceStatus::CONDITIONS, at, report);
    }
}

/// Checks that the `conditions` of the struct at `at_parent` have each required type once.
fn check_conditions(
    conditions: &Option<Vec<Condition>>,
    required_types: &[&str],
    at_parent: &Cursor<'_>,
    report: &mut Report,
) {
    conditions::check(conditions, at_parent, report);
    if let Some(conditions) = conditions {
        let at = &at_parent.field("conditions");
        check_required_items(conditions, required_types, |item| item.type_.as_deref(), at, report);
    }
}

/// Refuses a list that lacks an item for one of the `required` keys.
fn check_required_items<T>(
    list: &[T],
    required: &[&str],
    key_of: impl Fn(&T) -> Option<&str>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let mut missing = Vec::new();
    for &key in required {
        if !list.iter().any(|item| key_of(item) == Some(key)) {
            missing.push(key);
        }
    }
    if !missing.is_empty() {
        let message = format!("lacks {}; add an item for each", missing.join(", "));
        report.push(REQUIRED.at(at, message));
    }
}

/// Checks that a node's address is routable, and is written in its canonical form.
fn check_address(text: &str, at: &Cursor<'_>, report: &mut Report) {
    match text.parse::<IpAddr>() {
        Ok(address) if is_routable(address) => {
            if address.to_string() != text {
                report.push(ADDRESS_SYNTAX.at(at, format!("must be written `{address}`")));
            }
        }
        _ => {
            let message = format!(
                "{} is no address at which a peer can reach the node; use a routable IP address",
                quote(text)
            );
            report.push(ADDRESS_SYNTAX.at(at, message));
        }
    }
}

fn is_routable(address: IpAddr) -> bool {
    if address.is_unspecified() || address.is_loopback() || address.is_multicast() {
        return false;
    }
    match address {
        IpAddr::V4(v4) => !v4.is_link_local() && !v4.is_broadcast(),
        IpAddr::V6(v6) => !v6.is_unicast_link_local() && v6.to_ipv4_mapped().is_none(),
    }
}

/// Refuses an update that removes the status, or replaces it with an older one.
fn check_status_update(
    old: &PacemakerClusterStatus,
    new: Option<&PacemakerClusterStatus>,
    report: &mut Report,
) {
    let Some(new) = new else {
        report.push(IMMUTABLE.at(&STATUS, "cannot be removed once it is set"));
        return;
    };
    if new.last_updated.is_some() && new.last_updated < old.last_updated {
        let message = "cannot go back; this report is older than the stored one";
        report.push(IMMUTABLE.at(&STATUS.field("lastUpdated"), message));
    }
}
