//! Converts a spec of the hub version, `v1beta2`, to OpenShift's provider spec.
//!
//! It goes by way of `v1alpha7`, which is the closest in shape.

use super::alpha7_to_alpha6::convert_port_profile;
use super::fields::{NO_SUCH_FIELD, map_items, unless_default};
use super::{beta1_to_alpha7, beta2_to_beta1};
use crate::conversion::trace::Location;
use crate::core::v1::SecretReference;
use crate::infrastructure::v1alpha7::openstack as alpha7;
use crate::infrastructure::v1beta2::openstack as hub;
use crate::machine::v1alpha1::openstack as openshift;
use crate::wire::Rest;

/// Converts a spec. The caller handles `providerID`, which is not part of a provider spec.
pub(super) fn convert_spec(
    mut spec: hub::OpenStackMachineSpec,
    at: &Location<'_>,
) -> openshift::OpenstackProviderSpec {
    // v1alpha7 cannot name a server group, so the name is set aside until the spec is converted.
    let group = spec.server_group.as_mut().and_then(|group| group.filter.take());
    let hub::NameFilter { name: server_group_name, rest: _ } = group.unwrap_or_default();
    let spec = beta2_to_beta1::convert_spec(spec, at);
    at.end_step();
    let spec = beta1_to_alpha7::convert_spec(spec, at);
    at.end_step();
    openshift::OpenstackProviderSpec { server_group_name, ..from_alpha7(spec, at) }
}

fn from_alpha7(
    spec: alpha7::OpenStackMachineSpec,
    at: &Location<'_>,
) -> openshift::OpenstackProviderSpec {
    let alpha7::OpenStackMachineSpec {
        provider_id: _,
        instance_id: _,
        identity_ref,
        cloud_name,
        flavor,
        image,
        image_uuid,
        ports,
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

    let Interfaces { networks, ports } = split_ports(ports, at);
    openshift::OpenstackProviderSpec {
        clouds_secret: identity_ref
            .map(|identity| SecretReference { name: identity.name, ..Default::default() }),
        key_name: ssh_key_name,
        networks,
        ports,
        security_groups: map_items(security_groups, convert_security_group),
        root_volume: root_volume.map(|volume| convert_root_volume(volume, image.clone())),
        additional_block_devices: map_items(additional_block_devices, convert_block_device),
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
        server_group_name: None,
        primary_subnet: None,
        ssh_user_name: None,
        rest: Rest::default(),
    }
}

/// Holds the two lists over which OpenShift's spec spreads a server's network interfaces.
#[derive(Default)]
struct Interfaces {
    networks: Option<Vec<openshift::Network>>,
    ports: Option<Vec<openshift::Port>>,
}

/// Spreads the ports over OpenShift's `networks` and `ports`, keeping their order.
///
/// A port that uses a filter can only go into `networks`. OpenShift attaches `networks` first, so
/// every port before it goes there too.
fn split_ports(all_ports: Option<Vec<alpha7::Port>>, spec_at: &Location<'_>) -> Interfaces {
    let Some(all_ports) = all_ports else { return Interfaces::default() };
    let network_count = match all_ports.iter().rposition(|port| !uses_only_ids(port)) {
        Some(last_with_filter) => last_with_filter + 1,
        None => 0,
    };

    let ports_at = spec_at.field("ports");
    let mut networks = Vec::new();
    let mut ports = Vec::new();
    for (index, port) in all_ports.into_iter().enumerate() {
        if index < network_count {
            networks.push(port_to_network(port, &ports_at.index(index)));
        } else {
            ports.push(convert_port(port, &ports_at.index(index)));
        }
    }
    if networks.is_empty() {
        // Here an empty `ports` was empty in the source too, and stays an empty list.
        return Interfaces { networks: None, ports: Some(ports) };
    }
    Interfaces { networks: Some(networks), ports: unless_default(ports) }
}

/// Returns whether the port names its network and subnets by ID, as OpenShift's `ports` require.
fn uses_only_ids(port: &alpha7::Port) -> bool {
    let has_network_id = port.network.as_ref().is_some_and(|network| network.id.is_some());
    let mut subnets = port.fixed_ips.iter().flatten().filter_map(|ip| ip.subnet.as_ref());
    has_network_id && subnets.all(|subnet| subnet.id.is_some() || *subnet == Default::default())
}

fn convert_port(port: alpha7::Port, at: &Location<'_>) -> openshift::Port {
    let alpha7::Port {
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
    drop_unsupported_fields(host_id, propagate_uplink_status, value_specs, at);
    let group_ids = at.convert_list("securityGroupFilters", security_group_filters, |group, at| {
        if group.id.is_none() {
            at.warn_dropped("name a port's groups by their IDs");
        }
        group.id
    });
    openshift::Port {
        network_id: network.and_then(|network| network.id),
        fixed_ips: map_items(fixed_ips, convert_fixed_ip),
        security_groups: group_ids.map(|all| all.into_iter().flatten().collect()),
        allowed_address_pairs: map_items(allowed_address_pairs, convert_address_pair),
        port_security: disable_port_security.map(|disabled| !disabled),
        profile: profile.and_then(convert_port_profile),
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

fn convert_fixed_ip(fixed_ip: alpha7::FixedIp) -> openshift::FixedIp {
    let alpha7::FixedIp { subnet, ip_address, rest: _ } = fixed_ip;
    let subnet_id = subnet.and_then(|subnet| subnet.id);
    openshift::FixedIp { subnet_id, ip_address, rest: Rest::default() }
}

fn convert_address_pair(pair: alpha7::AddressPair) -> openshift::AddressPair {
    let alpha7::AddressPair { ip_address, mac_address, rest: _ } = pair;
    openshift::AddressPair { ip_address, mac_address, rest: Rest::default() }
}

/// The reason in the warning for a field that OpenShift has in `ports`, but not in `networks`.
const NEEDS_IDS: &str = "it needs the network and subnets of this and every later port named by ID";

/// Converts a port to an entry of `networks`, which has fewer settings.
fn port_to_network(port: alpha7::Port, at: &Location<'_>) -> openshift::Network {
    let alpha7::Port {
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
    drop_unsupported_fields(host_id, propagate_uplink_status, value_specs, at);
    at.drop_field("nameSuffix", name_suffix, NEEDS_IDS);
    at.drop_field("description", description, NEEDS_IDS);
    at.drop_field("macAddress", mac_address, NEEDS_IDS);
    at.drop_field("adminStateUp", admin_state_up, NEEDS_IDS);
    at.drop_field("trunk", trunk, NEEDS_IDS);
    at.drop_field("allowedAddressPairs", allowed_address_pairs, NEEDS_IDS);
    at.drop_field("securityGroupFilters", security_group_filters, NEEDS_IDS);
    let mut subnets =
        at.convert_list("fixedIPs", fixed_ips, fixed_ip_to_subnet).unwrap_or_default();
    if network.is_none() {
        if subnets.is_empty() {
            at.warn_dropped("there is no default network; name the port's");
        }
        for index in 1..subnets.len() {
            at.field("fixedIPs")
                .index(index)
                .warn_dropped("a port with several subnets must name its network");
        }
        subnets.truncate(1);
    }
    let mut filter = network.unwrap_or_default();
    openshift::Network {
        uuid: filter.id.take(),
        filter: unless_default(convert_network_filter(filter)),
        subnets: unless_default(subnets),
        profile: profile.and_then(convert_port_profile),
        port_security: disable_port_security.map(|disabled| !disabled),
        port_tags,
        vnic_type,
        no_allowed_address_pairs: None,
        fixed_ip: None,
        rest: Rest::default(),
    }
}

/// Converts a network filter. The caller has moved its `id` to `uuid`.
fn convert_network_filter(filter: alpha7::NetworkFilter) -> openshift::NetworkFilter {
    let alpha7::NetworkFilter {
        id: _,
        name,
        description,
        project_id,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        rest: _,
    } = filter;
    openshift::NetworkFilter {
        name,
        description,
        project_id,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        ..Default::default()
    }
}

fn fixed_ip_to_subnet(fixed_ip: alpha7::FixedIp, at: &Location<'_>) -> openshift::Subnet {
    let alpha7::FixedIp { subnet, ip_address, rest: _ } = fixed_ip;
    at.drop_field("ipAddress", ip_address, NEEDS_IDS);
    let alpha7::SubnetFilter {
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
    openshift::Subnet { uuid: id, filter: unless_default(filter), ..Default::default() }
}

/// Drops the fields of a port that OpenShift supports in neither `networks` nor `ports`.
fn drop_unsupported_fields(
    host_id: Option<String>,
    uplink: Option<bool>,
    specs: Option<Vec<alpha7::ValueSpec>>,
    at: &Location<'_>,
) {
    at.drop_field("hostId", host_id, NO_SUCH_FIELD);
    at.drop_field("propagateUplinkStatus", uplink, NO_SUCH_FIELD);
    at.drop_field("valueSpecs", specs, NO_SUCH_FIELD);
}

fn convert_security_group(filter: alpha7::SecurityGroupFilter) -> openshift::SecurityGroup {
    let alpha7::SecurityGroupFilter {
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
    openshift::SecurityGroup {
        uuid: id,
        name,
        filter: unless_default(filter),
        rest: Rest::default(),
    }
}

/// Converts a root volume.
///
/// `source_uuid` is the image's name: with a root volume, OpenShift reads the name from there.
fn convert_root_volume(
    volume: alpha7::RootVolume,
    source_uuid: Option<String>,
) -> openshift::RootVolume {
    let alpha7::RootVolume { disk_size, volume_type, availability_zone, rest: _ } = volume;
    openshift::RootVolume {
        disk_size,
        source_uuid,
        volume_type,
        availability_zone,
        ..Default::default()
    }
}

fn convert_block_device(device: alpha7::AdditionalBlockDevice) -> openshift::AdditionalBlockDevice {
    let alpha7::AdditionalBlockDevice { name, size_gib, storage, rest: _ } = device;
    let storage = storage.map(convert_storage);
    openshift::AdditionalBlockDevice { name, size_gib, storage, rest: Rest::default() }
}

fn convert_storage(storage: alpha7::BlockDeviceStorage) -> openshift::BlockDeviceStorage {
    let alpha7::BlockDeviceStorage { type_, volume, rest: _ } = storage;
    let volume = volume.map(convert_volume);
    openshift::BlockDeviceStorage { type_, volume, rest: Rest::default() }
}

fn convert_volume(volume: alpha7::BlockDeviceVolume) -> openshift::BlockDeviceVolume {
    let alpha7::BlockDeviceVolume { type_, availability_zone, rest: _ } = volume;
    openshift::BlockDeviceVolume { type_, availability_zone, rest: Rest::default() }
}
