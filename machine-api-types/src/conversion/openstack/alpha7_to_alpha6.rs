//! Converts a spec from `v1alpha7` to `v1alpha6`.
//!
//! A port's `profile` becomes a map again. `ports` stay `ports`, and no `networks` are made.

use super::fields::{NO_SUCH_FIELD, map_items, unless_default};
use crate::conversion::trace::Location;
use crate::infrastructure::v1alpha6::openstack as old;
use crate::infrastructure::v1alpha7::openstack as new;
use crate::wire::Rest;

pub(super) fn convert_spec(
    spec: new::OpenStackMachineSpec,
    at: &Location<'_>,
) -> old::OpenStackMachineSpec {
    let new::OpenStackMachineSpec {
        provider_id,
        instance_id,
        identity_ref,
        cloud_name,
        flavor,
        image,
        image_uuid,
        ports,
        floating_ip,
        security_groups,
        ssh_key_name,
        trunk,
        tags,
        config_drive,
        root_volume,
        additional_block_devices,
        server_metadata,
        server_group_id,
        rest: _,
    } = spec;
    at.drop_field("additionalBlockDevices", additional_block_devices, NO_SUCH_FIELD);
    old::OpenStackMachineSpec {
        ports: at.convert_list("ports", ports, convert_port),
        security_groups: map_items(security_groups, convert_security_group),
        provider_id,
        instance_id,
        identity_ref,
        cloud_name,
        flavor,
        image,
        image_uuid,
        networks: None,
        subnet: None,
        floating_ip,
        ssh_key_name,
        trunk,
        tags,
        config_drive,
        root_volume,
        server_metadata,
        server_group_id,
        rest: Rest::default(),
    }
}

fn convert_port(port: new::Port, at: &Location<'_>) -> old::Port {
    let new::Port {
        network,
        fixed_ips,
        name_suffix,
        security_group_filters,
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
    at.drop_field("propagateUplinkStatus", propagate_uplink_status, NO_SUCH_FIELD);
    old::Port {
        security_group_filters: map_items(security_group_filters, convert_security_group),
        profile: profile.and_then(convert_port_profile),
        network,
        fixed_ips,
        name_suffix,
        security_groups: None,
        description,
        admin_state_up,
        mac_address,
        allowed_address_pairs,
        disable_port_security,
        tags,
        trunk,
        vnic_type,
        host_id,
        project_id: None,
        tenant_id: None,
        value_specs,
        rest: Rest::default(),
    }
}

/// Converts the two typed flags to a free-form profile, or to `None` if both are off.
///
/// A flag that is off gives no key, because Neutron refuses any profile from most users.
pub(super) fn convert_port_profile(profile: new::BindingProfile) -> Option<old::PortProfile> {
    let new::BindingProfile { ovs_hw_offload, trusted_vf, rest: _ } = profile;
    let profile = old::PortProfile::default().with_ovs_hw_offload(ovs_hw_offload == Some(true));
    unless_default(profile.with_trusted_vf(trusted_vf == Some(true)))
}

fn convert_security_group(filter: new::SecurityGroupFilter) -> old::SecurityGroup {
    let new::SecurityGroupFilter {
        id,
        name,
        description,
        project_id,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        rest: _,
    } = filter;
    let filter = old::SecurityGroupFilter {
        description,
        project_id,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        ..Default::default()
    };
    old::SecurityGroup { uuid: id, name, filter: unless_default(filter), rest: Rest::default() }
}
