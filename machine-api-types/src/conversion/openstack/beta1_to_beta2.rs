//! Converts a spec and a status from `v1beta1` to `v1beta2`.
//!
//! The flavor becomes an ID or a filter, `disablePortSecurity` becomes `enablePortSecurity`, and
//! conditions take Kubernetes' standard form.

use super::fields::{NO_REASON, map_items, unless_empty};
use crate::conversion::trace::Location;
use crate::conversion::warning::WarningKind;
use crate::infrastructure::v1beta1::openstack as old;
use crate::infrastructure::v1beta2::openstack as new;
use crate::meta::v1 as meta;
use crate::wire::Rest;

pub(super) fn convert_spec(
    spec: old::OpenStackMachineSpec,
    at: &Location<'_>,
) -> new::OpenStackMachineSpec {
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
    at.record_rename("flavor.id", "flavorID");
    at.record_rename("flavor.filter", "flavor");
    at.record_rename("flavor.filter.name", "flavor");
    new::OpenStackMachineSpec {
        flavor: convert_flavor(flavor, flavor_id, at),
        ports: at.convert_list("ports", ports, convert_port),
        server_metadata: at.convert_list("serverMetadata", server_metadata, convert_metadata),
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

/// Merges `flavor` and `flavorID` into one field. `at` points to the spec.
fn convert_flavor(
    name: Option<String>,
    id: Option<String>,
    at: &Location<'_>,
) -> Option<new::IdOrFilter<new::NameFilter>> {
    if let Some(id) = id {
        at.drop_field("flavor", name, "`flavorID` takes precedence");
        return Some(new::IdOrFilter::by_id(id));
    }
    name.map(|name| new::IdOrFilter::by_filter(name.as_str()))
}

fn convert_port(port: old::Port, at: &Location<'_>) -> new::Port {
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
    at.record_rename("enablePortSecurity", "disablePortSecurity");
    new::Port {
        enable_port_security: disable_port_security.map(|disabled| !disabled),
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

/// Warns of an entry with an empty value, which the `v1beta2` CRD refuses.
///
/// The entry is kept, because Nova accepts it.
fn convert_metadata(entry: old::ServerMetadata, at: &Location<'_>) -> new::ServerMetadata {
    if entry.value.as_deref() == Some("") {
        at.field("value").warn(WarningKind::Changed, |_| {
            "is empty, which an API server refuses in v1beta2; set a value, or remove the entry"
                .to_owned()
        });
    }
    entry
}

/// Converts a status, in which `ready` becomes `initialization.provisioned`.
pub(super) fn convert_status(status: old::OpenStackMachineStatus) -> new::OpenStackMachineStatus {
    let old::OpenStackMachineStatus {
        mut initialization,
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
    if initialization.is_none() && ready == Some(true) {
        initialization = Some(new::Initialization::default().with_provisioned(true));
    }
    new::OpenStackMachineStatus {
        initialization,
        resolved: resolved.map(convert_resolved),
        conditions: map_items(conditions, convert_condition),
        instance_id,
        addresses,
        instance_state,
        resources,
        rest: Rest::default(),
    }
}

pub(super) fn convert_template_status(
    status: old::OpenStackMachineTemplateStatus,
) -> new::OpenStackMachineTemplateStatus {
    let old::OpenStackMachineTemplateStatus { capacity, node_info, conditions, rest: _ } = status;
    new::OpenStackMachineTemplateStatus {
        conditions: map_items(conditions, convert_condition),
        capacity,
        node_info,
        rest: Rest::default(),
    }
}

/// Converts a condition to Kubernetes' standard form, which requires a reason and a message.
fn convert_condition(condition: old::Condition) -> meta::Condition {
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
        reason: unless_empty(reason).or_else(|| Some(NO_REASON.to_owned())),
        message: Some(message.unwrap_or_default()),
        type_,
        status,
        observed_generation: None,
        last_transition_time,
        rest: Rest::default(),
    }
}

fn convert_resolved(resolved: old::ResolvedMachineSpec) -> new::ResolvedMachineSpec {
    let old::ResolvedMachineSpec { flavor_id, image_id, server_group_id, ports, rest: _ } =
        resolved;
    new::ResolvedMachineSpec {
        ports: map_items(ports, convert_resolved_port),
        flavor_id,
        image_id,
        server_group_id,
        rest: Rest::default(),
    }
}

fn convert_resolved_port(port: old::ResolvedPort) -> new::ResolvedPort {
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
        enable_port_security: disable_port_security.map(|disabled| !disabled),
        name,
        network_id,
        fixed_ips,
        security_groups,
        description: unless_empty(description),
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
