//! Checks what the CRDs demand of the status of a machine or a template, beyond the types and
//! bounds that its fields declare.

use std::collections::BTreeMap;

use machine_api_support::text::quote;
use machine_api_types::core::v1::Quantity;
use machine_api_types::infrastructure::v1beta1;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;

use super::ports::check_value_specs;
use super::versions::check_required_strings;
use crate::codes::{REQUIRED, STATUS_SYNTAX};
use crate::lists::{check_set, indexed};
use crate::paths::STATUS;
use crate::{Report, conditions};

const RESOLVED: Cursor<'_> = STATUS.field("resolved");
const RESOLVED_PORTS: Cursor<'_> = RESOLVED.field("ports");

pub(super) fn check_beta1_machine(machine: &v1beta1::OpenStackMachine, report: &mut Report) {
    let Some(status) = &machine.status else { return };
    if let Some(resolved) = &status.resolved {
        for (index, port) in indexed(&resolved.ports) {
            check_resolved_port(&port.tags, &port.value_specs, index, report);
        }
    }
}

pub(super) fn check_beta2_machine(machine: &hub::OpenStackMachine, report: &mut Report) {
    let Some(status) = &machine.status else { return };
    if let Some(resolved) = &status.resolved {
        for (index, port) in indexed(&resolved.ports) {
            check_resolved_port(&port.tags, &port.value_specs, index, report);
        }
    }
    check_required_strings(status, &STATUS, report);
    conditions::check(&status.conditions, &STATUS, report);
}

pub(super) fn check_beta1_template(
    template: &v1beta1::OpenStackMachineTemplate,
    report: &mut Report,
) {
    if let Some(status) = &template.status {
        check_capacity(&status.capacity, report);
        check_node_info(&status.node_info, report);
    }
}

pub(super) fn check_beta2_template(template: &hub::OpenStackMachineTemplate, report: &mut Report) {
    if let Some(status) = &template.status {
        check_capacity(&status.capacity, report);
        check_node_info(&status.node_info, report);
        conditions::check(&status.conditions, &STATUS, report);
    }
}

fn check_resolved_port(
    tags: &Option<Vec<String>>,
    value_specs: &Option<Vec<hub::ValueSpec>>,
    index: usize,
    report: &mut Report,
) {
    let at = RESOLVED_PORTS.index(index);
    check_set(tags, &at.field("tags"), report);
    check_value_specs(value_specs, &at.field("valueSpecs"), report);
}

fn check_capacity(capacity: &Option<BTreeMap<String, Quantity>>, report: &mut Report) {
    for (name, Quantity(text)) in capacity.iter().flatten() {
        if !is_quantity(text) {
            let message = format!("{} is not a quantity; write one such as 4 or 16Gi", quote(text));
            report.push(STATUS_SYNTAX.at(&STATUS.field("capacity").key(name), message));
        }
    }
}

fn check_node_info(node_info: &Option<hub::NodeInfo>, report: &mut Report) {
    if let Some(node_info) = node_info
        && node_info.operating_system.is_none()
    {
        let message = "is empty; set `operatingSystem`, or remove it";
        report.push(REQUIRED.at(&STATUS.field("nodeInfo"), message));
    }
}

/// Returns whether `text` is a Kubernetes quantity: a number, with a suffix or an exponent at most.
fn is_quantity(text: &str) -> bool {
    const SUFFIXES: [&str; 15] =
        ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei", "n", "u", "m", "k", "M", "G", "T", "P", "E"];
    if is_decimal(text) {
        return true;
    }
    if SUFFIXES.iter().any(|suffix| text.strip_suffix(suffix).is_some_and(is_decimal)) {
        return true;
    }
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else { return false };
    is_decimal(mantissa) && is_decimal(exponent)
}

fn is_decimal(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_digit() || b"+-.".contains(&byte);
    text.bytes().all(is_allowed) && text.parse::<f64>().is_ok()
}
