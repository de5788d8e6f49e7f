//! `profile` becomes a map again. `ports` stay `ports`.

use super::{NO_SUCH_FIELD, filled};
use crate::conversion::trace::At;
use crate::infrastructure::v1alpha6::openstack as old;
use crate::infrastructure::v1alpha7::openstack as new;
use crate::wire::Rest;

pub(super) fn spec(spec: new::OpenStackMachineSpec, at: &At<'_>) -> old::OpenStackMachineSpec {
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
        ports: at.each("ports", ports, port),
        security_groups: security_groups.map(groups),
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

fn port(port: new::Port, at: &At<'_>) -> old::Port {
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
        security_group_filters: security_group_filters.map(groups),
        profile: profile.and_then(port_profile),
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

/// A flag that is off gives no key: Neutron refuses any profile to most users.
pub(super) fn port_profile(profile: new::BindingProfile) -> Option<old::PortProfile> {
    let new::BindingProfile { ovs_hw_offload, trusted_vf, rest: _ } = profile;
    let profile = old::PortProfile::default().with_ovs_hw_offload(ovs_hw_offload == Some(true));
    filled(profile.with_trusted_vf(trusted_vf == Some(true)))
}

fn groups(filters: Vec<new::SecurityGroupFilter>) -> Vec<old::SecurityGroup> {
    filters.into_iter().map(group).collect()
}

fn group(filter: new::SecurityGroupFilter) -> old::SecurityGroup {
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
    old::SecurityGroup { uuid: id, name, filter: filled(filter), rest: Rest::default() }
}
