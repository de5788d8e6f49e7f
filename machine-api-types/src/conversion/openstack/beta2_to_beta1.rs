//! Converts a spec and a status from `v1beta2` to `v1beta1`.
//!
//! The flavor becomes two fields, `enablePortSecurity` becomes `disablePortSecurity`, and the
//! status gets a `ready` field.

use super::fields::{NO_REASON, map_items, unless_empty};
use crate::conversion::trace::Location;
use crate::infrastructure::v1beta1::openstack as old;
use crate::infrastructure::v1beta2::openstack as new;
use crate::meta::v1 as meta;
use crate::wire::Rest;

pub(super) fn convert_spec(
    spec: new::OpenStackMachineSpec,
    at: &Location<'_>,
) -> old::OpenStackMachineSpec {
    let new::OpenStackMachineSpec {
        provider_id,
        identity_ref,
        flavor,
        image,
        ports,
        floating_ip_pool_ref,
        security_groups,
        ssh_key_name,
        trunk,
        tags,
        config_drive,
        root_volume,
        additional_block_devices,
        server_metadata,
        server_group,
        server_group_ref,
        scheduler_hint_additional_properties,
        rest: _,
    } = spec;
    at.record_rename("flavorID", "flavor.id");
    at.record_rename("flavor", "flavor.filter.name");
    let new::IdOrFilter { id: flavor_id, filter, rest: _ } = flavor.unwrap_or_default();
    let new::NameFilter { name: flavor, rest: _ } = filter.unwrap_or_default();
    old::OpenStackMachineSpec {
        ports: at.convert_list("ports", ports, convert_port),
        provider_id,
        identity_ref,
        flavor,
        flavor_id,
        image,
        floating_ip_pool_ref,
        security_groups,
        ssh_key_name,
        trunk,
        tags,
        config_drive,
        root_volume,
        additional_block_devices,
        server_metadata,
        server_group,
        server_group_ref,
        scheduler_hint_additional_properties,
        rest: Rest::default(),
    }
}

fn convert_port(port: new::Port, at: &Location<'_>) -> old::Port {
    let new::Port {
        network,
        fixed_ips,
        name_suffix,
        security_groups,
        description,
        admin_state_up,
        mac_address,
        allowed_address_pairs,
        enable_port_security,
        tags,
        trunk,
        vnic_type,
        host_id,
        profile,
        propagate_uplink_status,
        value_specs,
        rest: _,
    } = port;
    at.record_rename("disablePortSecurity", "enablePortSecurity");
    old::Port {
        disable_port_security: enable_port_security.map(|enabled| !enabled),
        network,
        fixed_ips,
        name_suffix,
        security_groups,
        description,
        admin_state_up,
        mac_address,
        allowed_address_pairs,
        tags,
        trunk,
        vnic_type,
        host_id,
        profile,
        propagate_uplink_status,
        value_specs,
        rest: Rest::default(),
    }
}

/// Converts a status. Its `ready` follows the `Ready` condition, or else
/// `initialization.provisioned`.
pub(super) fn convert_status(status: new::OpenStackMachineStatus) -> old::OpenStackMachineStatus {
    let new::OpenStackMachineStatus {
        initialization,
        instance_id,
        addresses,
        instance_state,
        resolved,
        resources,
        conditions,
        rest: _,
    } = status;
    let is_ready_condition = |found: &&meta::Condition| found.type_.as_deref() == Some("Ready");
    let ready = match conditions.iter().flatten().find(is_ready_condition) {
        Some(condition) => Some(condition.status == Some(meta::ConditionStatus::True)),
        None => initialization.as_ref().and_then(|initialization| initialization.provisioned),
    };
    old::OpenStackMachineStatus {
        ready,
        resolved: resolved.map(convert_resolved),
        conditions: map_items(conditions, convert_condition),
        initialization,
        instance_id,
        addresses,
        instance_state,
        resources,
        failure_reason: None,
        failure_message: None,
        rest: Rest::default(),
    }
}

pub(super) fn convert_template_status(
    status: new::OpenStackMachineTemplateStatus,
) -> old::OpenStackMachineTemplateStatus {
    let new::OpenStackMachineTemplateStatus { capacity, node_info, conditions, rest: _ } = status;
    old::OpenStackMachineTemplateStatus {
        conditions: map_items(conditions, convert_condition),
        capacity,
        node_info,
        rest: Rest::default(),
    }
}

fn convert_condition(condition: meta::Condition) -> old::Condition {
    let meta::Condition {
        type_,
        status,
        observed_generation: _,
        last_transition_time,
        reason,
        message,
        rest: _,
    } = condition;
    old::Condition {
        reason: reason.filter(|reason| reason != NO_REASON),
        type_,
        status,
        severity: None,
        last_transition_time,
        message: unless_empty(message),
        rest: Rest::default(),
    }
}

fn convert_resolved(resolved: new::ResolvedMachineSpec) -> old::ResolvedMachineSpec {
    let new::ResolvedMachineSpec { flavor_id, image_id, server_group_id, ports, rest: _ } =
        resolved;
    old::ResolvedMachineSpec {
        ports: map_items(ports, convert_resolved_port),
        flavor_id,
        image_id,
        server_group_id,
        rest: Rest::default(),
    }
}

fn convert_resolved_port(port: new::ResolvedPort) -> old::ResolvedPort {
    let new::ResolvedPort {
        name,
        network_id,
        fixed_ips,
        security_groups,
        description,
        admin_state_up,
        mac_address,
        allowed_address_pairs,
        enable_port_security,
        tags,
        trunk,
        vnic_type,
        host_id,
        profile,
        propagate_uplink_status,
        value_specs,
        rest: _,
    } = port;
    old::ResolvedPort {
        // The description is required in v1beta1, though it may be empty.
        description: Some(description.unwrap_or_default()),
        disable_port_security: enable_port_security.map(|enabled| !enabled),
        name,
        network_id,
        fixed_ips,
        security_groups,
        admin_state_up,
        mac_address,
        allowed_address_pairs,
        tags,
        trunk,
        vnic_type,
        host_id,
        profile,
        propagate_uplink_status,
        value_specs,
        rest: Rest::default(),
    }
}
