//! The flavor becomes an ID or a filter, port security is turned round, and conditions become
//! Kubernetes' own.

use super::{NO_REASON, text};
use crate::conversion::WarningKind;
use crate::conversion::trace::At;
use crate::infrastructure::v1beta1::openstack as old;
use crate::infrastructure::v1beta2::openstack as new;
use crate::meta::v1 as meta;
use crate::wire::Rest;

pub(super) fn spec(spec: old::OpenStackMachineSpec, at: &At<'_>) -> new::OpenStackMachineSpec {
    let old::OpenStackMachineSpec {
        provider_id,
        identity_ref,
        flavor,
        flavor_id,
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
    at.renamed(&[
        ("flavor.id", "flavorID"),
        ("flavor.filter", "flavor"),
        ("flavor.filter.name", "flavor"),
    ]);
    new::OpenStackMachineSpec {
        flavor: self::flavor(flavor, flavor_id, at),
        ports: at.each("ports", ports, port),
        server_metadata: at.each("serverMetadata", server_metadata, metadata),
        provider_id,
        identity_ref,
        image,
        floating_ip_pool_ref,
        security_groups,
        ssh_key_name,
        trunk,
        tags,
        config_drive,
        root_volume,
        additional_block_devices,
        server_group,
        server_group_ref,
        scheduler_hint_additional_properties,
        rest: Rest::default(),
    }
}

fn flavor(
    name: Option<String>,
    id: Option<String>,
    at: &At<'_>,
) -> Option<new::IdOrFilter<new::NameFilter>> {
    let Some(id) = id else { return Some(new::IdOrFilter::by_filter(name?.as_str())) };
    at.drop_field("flavor", name, "`flavorID` takes precedence");
    Some(new::IdOrFilter::by_id(id))
}

fn port(port: old::Port, at: &At<'_>) -> new::Port {
    let old::Port {
        network,
        fixed_ips,
        name_suffix,
        security_groups,
        description,
        admin_state_up,
        mac_address,
        allowed_address_pairs,
        disable_port_security,
        tags,
        trunk,
        vnic_type,
        host_id,
        profile,
        propagate_uplink_status,
        value_specs,
        rest: _,
    } = port;
    at.renamed(&[("enablePortSecurity", "disablePortSecurity")]);
    new::Port {
        enable_port_security: disable_port_security.map(|off| !off),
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

/// Nova takes an empty value, so the entry stays.
fn metadata(entry: old::ServerMetadata, at: &At<'_>) -> new::ServerMetadata {
    if entry.value.as_deref() == Some("") {
        at.field("value").warn(WarningKind::Changed, |_| {
            "is empty, which an API server refuses in v1beta2; set a value, or remove the entry"
                .to_owned()
        });
    }
    entry
}

/// `ready` has become `initialization.provisioned`.
pub(super) fn status(status: old::OpenStackMachineStatus) -> new::OpenStackMachineStatus {
    let old::OpenStackMachineStatus {
        initialization,
        instance_id,
        addresses,
        instance_state,
        resolved,
        resources,
        ready,
        failure_reason: _,
        failure_message: _,
        conditions,
        rest: _,
    } = status;
    let provisioned = || new::Initialization::default().with_provisioned(true);
    new::OpenStackMachineStatus {
        initialization: initialization.or_else(|| (ready == Some(true)).then(provisioned)),
        resolved: resolved.map(self::resolved),
        conditions: conditions.map(|all| all.into_iter().map(condition).collect()),
        instance_id,
        addresses,
        instance_state,
        resources,
        rest: Rest::default(),
    }
}

pub(super) fn template_status(
    status: old::OpenStackMachineTemplateStatus,
) -> new::OpenStackMachineTemplateStatus {
    let old::OpenStackMachineTemplateStatus { capacity, node_info, conditions, rest: _ } = status;
    new::OpenStackMachineTemplateStatus {
        conditions: conditions.map(|all| all.into_iter().map(condition).collect()),
        capacity,
        node_info,
        rest: Rest::default(),
    }
}

fn condition(condition: old::Condition) -> meta::Condition {
    let old::Condition {
        type_,
        status,
        severity: _,
        last_transition_time,
        reason,
        message,
        rest: _,
    } = condition;
    meta::Condition {
        reason: text(reason).or_else(|| Some(NO_REASON.to_owned())),
        message: Some(message.unwrap_or_default()),
        type_,
        status,
        observed_generation: None,
        last_transition_time,
        rest: Rest::default(),
    }
}

fn resolved(resolved: old::ResolvedMachineSpec) -> new::ResolvedMachineSpec {
    let old::ResolvedMachineSpec { flavor_id, image_id, server_group_id, ports, rest: _ } =
        resolved;
    new::ResolvedMachineSpec {
        ports: ports.map(|all| all.into_iter().map(resolved_port).collect()),
        flavor_id,
        image_id,
        server_group_id,
        rest: Rest::default(),
    }
}

fn resolved_port(port: old::ResolvedPort) -> new::ResolvedPort {
    let old::ResolvedPort {
        name,
        network_id,
        fixed_ips,
        security_groups,
        description,
        admin_state_up,
        mac_address,
        allowed_address_pairs,
        disable_port_security,
        tags,
        trunk,
        vnic_type,
        host_id,
        profile,
        propagate_uplink_status,
        value_specs,
        rest: _,
    } = port;
    new::ResolvedPort {
        enable_port_security: disable_port_security.map(|off| !off),
        name,
        network_id,
        fixed_ips,
        security_groups,
        description: text(description),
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
