//! Checks what the CRDs demand of the status of a machine or a template, beyond the types and
//! bounds that its fields declare.

use machine_api_types::infrastructure::v1beta1;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;

use super::ports::check_value_specs;
use super::versions::check_required_strings;
use crate::cluster_api::status::check_capacity;
use crate::codes::REQUIRED;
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

fn check_node_info(node_info: &Option<hub::NodeInfo>, report: &mut Report) {
    if let Some(node_info) = node_info
        && node_info.operating_system.is_none()
    {
        let message = "is empty; set `operatingSystem`, or remove it";
        report.push(REQUIRED.at(&STATUS.field("nodeInfo"), message));
    }
}
