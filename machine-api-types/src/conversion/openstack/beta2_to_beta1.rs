//! The flavor becomes two fields, port security is turned round, and the status gets its `ready`.

use super::{NO_REASON, text};
use crate::conversion::trace::At;
use crate::infrastructure::v1beta1::openstack as old;
use crate::infrastructure::v1beta2::openstack as new;
use crate::meta::v1 as meta;
use crate::wire::Rest;

pub(super) fn spec(spec: new::OpenStackMachineSpec, at: &At<'_>) -> old::OpenStackMachineSpec {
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
    at.renamed(&[("flavorID", "flavor.id"), ("flavor", "flavor.filter.name")]);
    let new::IdOrFilter { id: flavor_id, filter, rest: _ } = flavor.unwrap_or_default();
    let new::NameFilter { name: flavor, rest: _ } = filter.unwrap_or_default();
    old::OpenStackMachineSpec {
        ports: at.each("ports", ports, port),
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

fn port(port: new::Port, at: &At<'_>) -> old::Port {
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
    at.renamed(&[("disablePortSecurity", "enablePortSecurity")]);
    old::Port {
        disable_port_security: enable_port_security.map(|on| !on),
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

pub(super) fn status(status: new::OpenStackMachineStatus) -> old::OpenStackMachineStatus {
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
    let mut ready = conditions.iter().flatten().filter(|one| one.type_.as_deref() == Some("Ready"));
    let ready = ready.next().map(|one| one.status == Some(meta::ConditionStatus::True));
    old::OpenStackMachineStatus {
        ready: ready.or_else(|| initialization.as_ref()?.provisioned),
        resolved: resolved.map(self::resolved),
        conditions: conditions.map(|all| all.into_iter().map(condition).collect()),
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

pub(super) fn template_status(
    status: new::OpenStackMachineTemplateStatus,
) -> old::OpenStackMachineTemplateStatus {
    let new::OpenStackMachineTemplateStatus { capacity, node_info, conditions, rest: _ } = status;
    old::OpenStackMachineTemplateStatus {
        conditions: conditions.map(|all| all.into_iter().map(condition).collect()),
        capacity,
        node_info,
        rest: Rest::default(),
    }
}

fn condition(condition: meta::Condition) -> old::Condition {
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
        message: text(message),
        rest: Rest::default(),
    }
}

fn resolved(resolved: new::ResolvedMachineSpec) -> old::ResolvedMachineSpec {
    let new::ResolvedMachineSpec { flavor_id, image_id, server_group_id, ports, rest: _ } =
        resolved;
    old::ResolvedMachineSpec {
        ports: ports.map(|all| all.into_iter().map(resolved_port).collect()),
        flavor_id,
        image_id,
        server_group_id,
        rest: Rest::default(),
    }
}

fn resolved_port(port: new::ResolvedPort) -> old::ResolvedPort {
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
        description: Some(description.unwrap_or_default()),
        disable_port_security: enable_port_security.map(|on| !on),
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
