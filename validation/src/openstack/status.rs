//! What the CRDs demand of a status, beyond its field tables.

use std::collections::BTreeMap;

use machine_api_support::text::quote;
use machine_api_types::core::v1::Quantity;
use machine_api_types::infrastructure::v1beta1;
use machine_api_types::internal::Cursor;

use super::hub;
use super::versions::required_text_is_not_empty;
use crate::finding::{REQUIRED, STATUS_SYNTAX};
use crate::lists::{check_set, check_unique};

use crate::{Report, conditions};

const STATUS: Cursor<'_> = Cursor::ROOT.field("status");

pub(super) fn check_beta1_machine(machine: &v1beta1::OpenStackMachine, report: &mut Report) {
    let ports = machine
        .status
        .iter()
        .filter_map(|status| status.resolved.as_ref()?.ports.as_ref())
        .flatten();
    check_resolved_ports(ports.map(|port| (&port.tags, &port.value_specs)), report);
}

pub(super) fn check_hub_machine(machine: &hub::OpenStackMachine, report: &mut Report) {
    let Some(status) = &machine.status else { return };
    let ports = status.resolved.iter().filter_map(|resolved| resolved.ports.as_ref()).flatten();
    check_resolved_ports(ports.map(|port| (&port.tags, &port.value_specs)), report);
    required_text_is_not_empty(status, &STATUS, report);
    conditions::check(&status.conditions, &STATUS, report);
}

pub(super) fn check_beta1_template(
    template: &v1beta1::OpenStackMachineTemplate,
    report: &mut Report,
) {
    if let Some(status) = &template.status {
        check_offer(&status.capacity, &status.node_info, report);
    }
}

pub(super) fn check_hub_template(template: &hub::OpenStackMachineTemplate, report: &mut Report) {
    if let Some(status) = &template.status {
        check_offer(&status.capacity, &status.node_info, report);
        conditions::check(&status.conditions, &STATUS, report);
    }
}

type PortLists<'a> = (&'a Option<Vec<String>>, &'a Option<Vec<hub::ValueSpec>>);

fn check_resolved_ports<'a>(ports: impl Iterator<Item = PortLists<'a>>, report: &mut Report) {
    const RESOLVED: Cursor<'_> = STATUS.field("resolved");
    const PORTS: Cursor<'_> = RESOLVED.field("ports");
    for (index, (tags, value_specs)) in ports.enumerate() {
        let at = PORTS.index(index);
        check_set(tags, &at.field("tags"), report);
        check_unique(
            value_specs,
            "name",
            |spec| spec.name.as_deref(),
            &at.field("valueSpecs"),
            report,
        );
    }
}

fn check_offer(
    capacity: &Option<BTreeMap<String, Quantity>>,
    node: &Option<hub::NodeInfo>,
    report: &mut Report,
) {
    for (name, Quantity(text)) in
        capacity.iter().flatten().filter(|(_, amount)| !is_quantity(&amount.0))
    {
        let message = format!("{} is not a quantity; write one such as 4 or 16Gi", quote(text));
        report.push(STATUS_SYNTAX.at(&STATUS.field("capacity").key(name), message));
    }
    if node.as_ref().is_some_and(|node| node.operating_system.is_none()) {
        report.push(
            REQUIRED.at(&STATUS.field("nodeInfo"), "is empty; set `operatingSystem`, or remove it"),
        );
    }
}

fn is_quantity(text: &str) -> bool {
    const SUFFIXES: [&str; 15] =
        ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei", "n", "u", "m", "k", "M", "G", "T", "P", "E"];
    let is_decimal = |text: &str| {
        text.bytes().all(|b| b.is_ascii_digit() || b"+-.".contains(&b))
            && text.parse::<f64>().is_ok()
    };
    is_decimal(text)
        || SUFFIXES.iter().filter_map(|suffix| text.strip_suffix(suffix)).any(is_decimal)
        || text
            .split_once(['e', 'E'])
            .is_some_and(|(digits, exponent)| is_decimal(digits) && is_decimal(exponent))
}
