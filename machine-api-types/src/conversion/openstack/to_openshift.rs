//! The hub's spec as OpenShift's, by way of `v1alpha7`.

use super::alpha7_to_alpha6::port_profile;
use super::{NO_SUCH_FIELD, beta1_to_alpha7, beta2_to_beta1, filled};
use crate::conversion::trace::At;
use crate::core::v1::SecretReference;
use crate::infrastructure::v1alpha7::openstack as capo;
use crate::infrastructure::v1beta2::openstack as hub;
use crate::machine::v1alpha1::openstack as openshift;
use crate::wire::Rest;

/// The caller sees to the `providerID`, which stands outside a provider spec.
pub(super) fn spec(
    mut spec: hub::OpenStackMachineSpec,
    at: &At<'_>,
) -> openshift::OpenstackProviderSpec {
    let group = spec.server_group.as_mut().and_then(|group| group.filter.take());
    let hub::NameFilter { name: server_group_name, rest: _ } = group.unwrap_or_default();
    let spec = beta2_to_beta1::spec(spec, at);
    at.end_step();
    let spec = beta1_to_alpha7::spec(spec, at);
    at.end_step();
    let capo::OpenStackMachineSpec {
        provider_id: _,
        instance_id: _,
        identity_ref,
        cloud_name,
        flavor,
        image,
        image_uuid,
        mut ports,
        floating_ip: _,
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
    at.drop_field("imageUUID", image_uuid, "name the image by its name");

    let count = ports
        .as_ref()
        .and_then(|ports| ports.iter().rposition(|port| !is_named_by_ids(port)))
        .map_or(0, |last| last + 1);
    let networks = ports.as_mut().and_then(|ports| filled(ports.drain(..count).collect()));
    let ports_here = at.field("ports");
    let own = |(index, own)| port(own, &ports_here.index(count + index));
    openshift::OpenstackProviderSpec {
        clouds_secret: identity_ref
            .map(|identity| SecretReference { name: identity.name, ..Default::default() }),
        key_name: ssh_key_name,
        networks: at.each("ports", networks, network),
        ports: ports
            .filter(|ports| count == 0 || !ports.is_empty())
            .map(|ports| ports.into_iter().enumerate().map(own).collect()),
        security_groups: security_groups.map(|all| all.into_iter().map(security_group).collect()),
        root_volume: root_volume.map(|volume| self::root_volume(volume, image.clone())),
        additional_block_devices: additional_block_devices
            .map(|all| all.into_iter().map(block_device).collect()),
        api_version: None,
        kind: None,
        metadata: None,
        cloud_name,
        user_data_secret: None,
        flavor,
        image,
        availability_zone: None,
        floating_ip: None,
        trunk,
        tags,
        config_drive,
        server_metadata,
        server_group_id,
        server_group_name,
        primary_subnet: None,
        ssh_user_name: None,
        rest: Rest::default(),
    }
}

/// Only such a port fits in `ports`. Any other goes into `networks`, and to keep the order so do
/// all before it.
fn is_named_by_ids(port: &capo::Port) -> bool {
    let subnets = port.fixed_ips.iter().flatten().filter_map(|fixed_ip| fixed_ip.subnet.as_ref());
    port.network.as_ref().is_some_and(|network| network.id.is_some())
        && subnets.into_iter().all(|subnet| subnet.id.is_some() || *subnet == Default::default())
}

fn port(port: capo::Port, at: &At<'_>) -> openshift::Port {
    let capo::Port {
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
    drop_extras(host_id, propagate_uplink_status, value_specs, at);
    let group_ids = at.each("securityGroupFilters", security_group_filters, |group, at| {
        if group.id.is_none() {
            at.dropped("name a port's groups by their IDs");
        }
        group.id
    });
    let fixed_ip = |capo::FixedIp { subnet, ip_address, rest: _ }| openshift::FixedIp {
        subnet_id: subnet.and_then(|subnet| subnet.id),
        ip_address,
        rest: Rest::default(),
    };
    let pair = |capo::AddressPair { ip_address, mac_address, rest: _ }| openshift::AddressPair {
        ip_address,
        mac_address,
        rest: Rest::default(),
    };
    openshift::Port {
        network_id: network.and_then(|network| network.id),
        fixed_ips: fixed_ips.map(|all| all.into_iter().map(fixed_ip).collect()),
        security_groups: group_ids.map(|all| all.into_iter().flatten().collect()),
        allowed_address_pairs: allowed_address_pairs.map(|all| all.into_iter().map(pair).collect()),
        port_security: disable_port_security.map(|off| !off),
        profile: profile.and_then(port_profile),
        name_suffix,
        description,
        admin_state_up,
        mac_address,
        tags,
        trunk,
        vnic_type,
        host_id: None,
        project_id: None,
        tenant_id: None,
        rest: Rest::default(),
    }
}

const NEEDS_IDS: &str = "it needs the network and subnets of this and every later port named by ID";

fn network(port: capo::Port, at: &At<'_>) -> openshift::Network {
    let capo::Port {
        network,
        fixed_ips,
        name_suffix,
        security_group_filters,
        description,
        admin_state_up,
        mac_address,
        allowed_address_pairs,
        disable_port_security,
        tags: port_tags,
        trunk,
        vnic_type,
        host_id,
        profile,
        propagate_uplink_status,
        value_specs,
        rest: _,
    } = port;
    drop_extras(host_id, propagate_uplink_status, value_specs, at);
    for (name, value) in
        [("nameSuffix", name_suffix), ("description", description), ("macAddress", mac_address)]
    {
        at.drop_field(name, value, NEEDS_IDS);
    }
    at.drop_field("adminStateUp", admin_state_up, NEEDS_IDS);
    at.drop_field("trunk", trunk, NEEDS_IDS);
    at.drop_field("allowedAddressPairs", allowed_address_pairs, NEEDS_IDS);
    at.drop_field("securityGroupFilters", security_group_filters, NEEDS_IDS);
    let mut subnets = at.each("fixedIPs", fixed_ips, subnet).unwrap_or_default();
    if network.is_none() {
        if subnets.is_empty() {
            at.dropped("there is no default network; name the port's");
        }
        for index in 1..subnets.len() {
            at.field("fixedIPs")
                .index(index)
                .dropped("a port with several subnets must name its network");
        }
        subnets.truncate(1);
    }
    let capo::NetworkFilter {
        id,
        name,
        description,
        project_id,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        rest: _,
    } = network.unwrap_or_default();
    let filter = openshift::NetworkFilter {
        name,
        description,
        project_id,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        ..Default::default()
    };
    openshift::Network {
        uuid: id,
        filter: filled(filter),
        subnets: filled(subnets),
        profile: profile.and_then(port_profile),
        port_security: disable_port_security.map(|off| !off),
        port_tags,
        vnic_type,
        no_allowed_address_pairs: None,
        fixed_ip: None,
        rest: Rest::default(),
    }
}

fn subnet(fixed_ip: capo::FixedIp, at: &At<'_>) -> openshift::Subnet {
    let capo::FixedIp { subnet, ip_address, rest: _ } = fixed_ip;
    at.drop_field("ipAddress", ip_address, NEEDS_IDS);
    let capo::SubnetFilter {
        id,
        name,
        description,
        project_id,
        ip_version,
        gateway_ip,
        cidr,
        ipv6_address_mode,
        ipv6_ra_mode,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        rest: _,
    } = subnet.unwrap_or_default();
    let filter = openshift::SubnetFilter {
        name,
        description,
        project_id,
        ip_version,
        gateway_ip,
        cidr,
        ipv6_address_mode,
        ipv6_ra_mode,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        ..Default::default()
    };
    openshift::Subnet { uuid: id, filter: filled(filter), ..Default::default() }
}

fn drop_extras(
    host_id: Option<String>,
    uplink: Option<bool>,
    specs: Option<Vec<capo::ValueSpec>>,
    at: &At<'_>,
) {
    at.drop_field("hostId", host_id, NO_SUCH_FIELD);
    at.drop_field("propagateUplinkStatus", uplink, NO_SUCH_FIELD);
    at.drop_field("valueSpecs", specs, NO_SUCH_FIELD);
}

fn security_group(filter: capo::SecurityGroupFilter) -> openshift::SecurityGroup {
    let capo::SecurityGroupFilter {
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
    let filter = openshift::SecurityGroupFilter {
        description,
        project_id,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        ..Default::default()
    };
    openshift::SecurityGroup { uuid: id, name, filter: filled(filter), rest: Rest::default() }
}

/// With a root volume, OpenShift reads the image's name from there.
fn root_volume(volume: capo::RootVolume, source_uuid: Option<String>) -> openshift::RootVolume {
    let capo::RootVolume { disk_size, volume_type, availability_zone, rest: _ } = volume;
    openshift::RootVolume {
        disk_size,
        source_uuid,
        volume_type,
        availability_zone,
        ..Default::default()
    }
}

fn block_device(device: capo::AdditionalBlockDevice) -> openshift::AdditionalBlockDevice {
    let capo::AdditionalBlockDevice { name, size_gib, storage, rest: _ } = device;
    let volume = |capo::BlockDeviceVolume { type_, availability_zone, rest: _ }| {
        openshift::BlockDeviceVolume { type_, availability_zone, rest: Rest::default() }
    };
    let storage = storage.map(|capo::BlockDeviceStorage { type_, volume: options, rest: _ }| {
        openshift::BlockDeviceStorage { type_, volume: options.map(volume), rest: Rest::default() }
    });
    openshift::AdditionalBlockDevice { name, size_gib, storage, rest: Rest::default() }
}
