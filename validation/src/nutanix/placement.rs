//! Checks where a VM is put: its failure domain, Prism Element, subnets and project.

use std::collections::BTreeMap;

use machine_api_support::text::{non_empty, quote, suggest};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1::nutanix::{
    NutanixMachineProviderConfig as Config, ResourceIdentifier,
};
use machine_api_types::machine::v1beta1::PlatformConfig;

use super::identifier;
use crate::codes::{DUPLICATE, NO_EFFECT, REQUIRED, Rule, error};
use crate::lists::{indexed, items};
use crate::{Context, Reason, Report};

const UNKNOWN_FAILURE_DOMAIN: Rule = error(Reason::Invalid, "unknown-failure-domain");

const NEEDED_BESIDE_FAILURE_DOMAIN: &str = "is required by OpenShift's webhook, although the \
                                            failure domain replaces it; repeat the domain's here";

pub(super) fn check(config: &Config, context: &Context, at: &Cursor<'_>, report: &mut Report) {
    if let Some(name) = config.zone() {
        check_failure_domain(name, context, &at.field("failureDomain").field("name"), report);
    }
    check_cluster(config, &at.field("cluster"), report);
    check_subnets(config, &at.field("subnets"), report);
    if let Some(project) = &config.project {
        check_project(project, &at.field("project"), report);
    }
}

/// Refuses a failure domain that the cluster's Infrastructure lacks, if the context has that.
fn check_failure_domain(name: &str, context: &Context, at: &Cursor<'_>, report: &mut Report) {
    let Some(infrastructure) = context.infrastructure() else { return };
    let platform = infrastructure.spec.as_ref().and_then(|spec| spec.platform_spec.as_ref());
    let Some(nutanix) = platform.and_then(|platform| platform.nutanix.as_ref()) else { return };
    let names = || items(&nutanix.failure_domains).iter().filter_map(|it| non_empty(&it.name));
    if is_placeholder(name) || names().any(|known| known == name) {
        return;
    }
    let advice = match suggest(name, names()) {
        Some(meant) => format!("did you mean {}?", quote(meant)),
        None => "add it there, or name one that is".to_owned(),
    };
    let message = format!("{} is not in the cluster's Infrastructure; {advice}", quote(name));
    report.push(UNKNOWN_FAILURE_DOMAIN.at(at, message));
}

fn check_cluster(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    // Go writes an unset identifier as `{type: ""}`.
    if let Some(cluster) = &config.cluster
        && !is_blank(cluster)
    {
        identifier::check(cluster, at, report);
        return;
    }
    let message = match config.zone() {
        Some(_) => NEEDED_BESIDE_FAILURE_DOMAIN,
        None => "is required; set it to uuid or name, and name a Prism Element in that field",
    };
    report.push(REQUIRED.at(&at.field("type"), message));
}

fn check_subnets(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    if items(&config.subnets).is_empty() {
        let message = match config.zone() {
            Some(_) => NEEDED_BESIDE_FAILURE_DOMAIN,
            None => "is required; name at least one subnet by its uuid or name",
        };
        report.push(REQUIRED.at(at, message));
    }
    for (index, subnet) in indexed(&config.subnets) {
        identifier::check(subnet, &at.index(index), report);
    }
    if items(&config.subnets).len() > 1 {
        check_repeated_subnets(&config.subnets, at, report);
    }
}

/// Refuses a subnet that equals an earlier one. Upstream compares all three fields, even the one
/// that the type does not read.
fn check_repeated_subnets(
    subnets: &Option<Vec<ResourceIdentifier>>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let mut first_index_by_subnet = BTreeMap::new();
    for (index, subnet) in indexed(subnets) {
        if identifier::value(subnet).is_none_or(is_placeholder) {
            continue;
        }
        let fields = (&subnet.type_, &subnet.uuid, &subnet.name);
        let first = *first_index_by_subnet.entry(fields).or_insert(index);
        if first != index {
            let message = format!("is also item {first}, which OpenShift refuses; remove one");
            report.push(DUPLICATE.at(&at.index(index), message));
        }
    }
}

/// Checks a project. One without a `type` stands for none, whatever else it has.
fn check_project(project: &ResourceIdentifier, at: &Cursor<'_>, report: &mut Report) {
    if non_empty(&project.type_).is_some() {
        identifier::check(project, at, report);
    } else if !is_blank(project) {
        let message = "is ignored without a type; set its type to uuid or name";
        report.push(NO_EFFECT.at(at, message));
    }
}

fn is_blank(identifier: &ResourceIdentifier) -> bool {
    non_empty(&identifier.type_).is_none()
        && non_empty(&identifier.uuid).is_none()
        && non_empty(&identifier.name).is_none()
}
