//! Converts a spec and a status from `v1alpha7` to `v1beta1`.
//!
//! A flat filter becomes an ID or a filter, and several fields get new names.

use std::collections::BTreeMap;

use super::fields::{has_items, unless_default, unless_empty, without_duplicates};
use crate::Cursor;
use crate::conversion::trace::Location;
use crate::conversion::warning::WarningKind;
use crate::infrastructure::v1alpha7::openstack as old;
use crate::infrastructure::v1beta1::openstack as new;
use crate::wire::Rest;

pub(super) fn convert_spec(
    spec: old::OpenStackMachineSpec,
    at: &Location<'_>,
) -> new::OpenStackMachineSpec {
    let old::OpenStackMachineSpec {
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
    at.record_rename("identityRef.cloudName", "cloudName");
    at.record_rename("image.id", "imageUUID");
    at.record_rename("image.filter", "image");
    at.record_rename("image.filter.name", "image");
    at.record_rename("serverGroup", "serverGroupID");
    at.record_rename("serverGroup.id", "serverGroupID");
    at.drop_field("instanceID", instance_id, "it belongs in a machine's status");
    at.drop_field(
        "floatingIP",
        floating_ip,
        "Cluster API gives a machine one only from a pool, with `floatingIPPoolRef` of the betas",
    );
    if has_items(&security_groups) && at.starts_or_ends_in_beta() {
        warn_of_added_groups(ports.as_deref().unwrap_or_default(), &at.field("ports"));
    }
    new::OpenStackMachineSpec {
        identity_ref: convert_identity(identity_ref, unless_empty(cloud_name), at),
        image: convert_image(unless_empty(image), unless_empty(image_uuid), at),
        ports: at.convert_list("ports", ports, convert_port),
        security_groups: at.convert_list("securityGroups", security_groups, convert_security_group),
        root_volume: at.convert_field("rootVolume", root_volume, convert_root_volume).flatten(),
        additional_block_devices: at.convert_list(
            "additionalBlockDevices",
            additional_block_devices,
            convert_block_device,
        ),
        server_metadata: at.convert_field("serverMetadata", server_metadata, convert_metadata),
        server_group: unless_empty(server_group_id).map(new::IdOrFilter::by_id),
        provider_id: unless_empty(provider_id),
        flavor: unless_empty(flavor),
        flavor_id: None,
        floating_ip_pool_ref: None,
        ssh_key_name,
        trunk,
        tags,
        config_drive,
        server_group_ref: None,
        scheduler_hint_additional_properties: None,
        rest: Rest::default(),
    }
}

/// Warns of each port that has security groups of its own. `at` points to the list of ports.
///
/// In the alphas a port's groups replace the machine's. In the betas they are added to them.
fn warn_of_added_groups(ports: &[old::Port], at: &Location<'_>) {
    for (index, port) in ports.iter().enumerate() {
        if has_items(&port.security_group_filters) {
            at.index(index).warn(WarningKind::Changed, |_| {
                "has only its own security groups, and in v1beta1 and v1beta2 gets the machine's \
                 too; to avoid that, move the machine's groups to the ports that need them"
                    .to_owned()
            });
        }
    }
}

/// Converts a status, and adds `instance_id`, which `v1alpha7` has in its spec.
pub(super) fn convert_status(
    status: Option<old::OpenStackMachineStatus>,
    instance_id: Option<String>,
) -> Option<new::OpenStackMachineStatus> {
    let instance_id = unless_empty(instance_id);
    if status.is_none() && instance_id.is_none() {
        return None;
    }
    let old::OpenStackMachineStatus {
        addresses,
        instance_state,
        ready,
        failure_reason,
        failure_message,
        conditions,
        rest: _,
    } = status.unwrap_or_default();
    Some(new::OpenStackMachineStatus {
        initialization: None,
        instance_id,
        addresses,
        instance_state,
        resolved: None,
        resources: None,
        ready,
        failure_reason,
        failure_message,
        conditions,
        rest: Rest::default(),
    })
}

/// Merges `identityRef` and `cloudName` into one reference. `at` points to the spec.
fn convert_identity(
    reference: Option<old::IdentityReference>,
    cloud_name: Option<String>,
    at: &Location<'_>,
) -> Option<new::IdentityReference> {
    let Some(old::IdentityReference { kind, name, rest: _ }) = reference else {
        at.drop_field(
            "cloudName",
            cloud_name,
            "without a Secret the cluster's credentials are used, as before",
        );
        return None;
    };
    let other_kind = kind.filter(|kind| kind != old::IdentityReference::KIND);
    at.field("identityRef").drop_field("kind", other_kind, "the name is read as a Secret's");
    Some(new::IdentityReference { name, cloud_name, ..Default::default() })
}

/// Merges `image` and `imageUUID` into one field. `at` points to the spec.
fn convert_image(
    name: Option<String>,
    id: Option<String>,
    at: &Location<'_>,
) -> Option<new::Image> {
    if let Some(id) = id {
        at.drop_field("image", name, "`imageUUID` takes precedence");
        return Some(new::Image::default().with_id(id));
    }
    name.map(|name| new::Image::default().with_filter(name.as_str()))
}

/// Converts the map of server metadata to a list, sorted by key.
fn convert_metadata(map: BTreeMap<String, String>, at: &Location<'_>) -> Vec<new::ServerMetadata> {
    let mut list = Vec::with_capacity(map.len());
    for (key, value) in map {
        let target = Cursor::ROOT.index(list.len());
        let source = Cursor::ROOT.key(&key);
        at.record_move(&target.field("key"), &source);
        at.record_move(&target.field("value"), &source);
        list.push(new::ServerMetadata::new(key, value));
    }
    list
}

/// Converts a root volume, or returns `None` if it has no size and so stands for no volume.
fn convert_root_volume(volume: old::RootVolume, at: &Location<'_>) -> Option<new::RootVolume> {
    let old::RootVolume { disk_size, volume_type, availability_zone, rest: _ } = volume;
    at.record_rename("sizeGiB", "diskSize");
    at.record_rename("type", "volumeType");
    at.record_rename("availabilityZone.name", "availabilityZone");
    if disk_size.is_none_or(|size| size <= 0) {
        const NO_VOLUME: &str = "without a `diskSize` there is no volume";
        at.drop_field("diskSize", disk_size, NO_VOLUME);
        at.drop_field("volumeType", volume_type, NO_VOLUME);
        at.drop_field("availabilityZone", availability_zone, NO_VOLUME);
        return None;
    }
    Some(new::RootVolume {
        size_gib: disk_size,
        type_: unless_empty(volume_type),
        availability_zone: Some(convert_zone(availability_zone)),
        rest: Rest::default(),
    })
}

fn convert_block_device(
    device: old::AdditionalBlockDevice,
    at: &Location<'_>,
) -> new::AdditionalBlockDevice {
    let old::AdditionalBlockDevice { name, size_gib, storage, rest: _ } = device;
    at.record_rename("storage.volume.availabilityZone.name", "storage.volume.availabilityZone");
    let storage = storage.map(convert_storage);
    new::AdditionalBlockDevice { name, size_gib, storage, rest: Rest::default() }
}

fn convert_storage(storage: old::BlockDeviceStorage) -> new::BlockDeviceStorage {
    let old::BlockDeviceStorage { type_, mut volume, rest: _ } = storage;
    // A Cinder volume without options needs them now, to state its zone.
    if type_ == Some(old::BlockDeviceType::Volume) {
        volume.get_or_insert_default();
    }
    new::BlockDeviceStorage { type_, volume: volume.map(convert_volume), rest: Rest::default() }
}

fn convert_volume(volume: old::BlockDeviceVolume) -> new::BlockDeviceVolume {
    let old::BlockDeviceVolume { type_, availability_zone, rest: _ } = volume;
    new::BlockDeviceVolume {
        availability_zone: Some(convert_zone(availability_zone)),
        type_: unless_empty(type_),
        rest: Rest::default(),
    }
}

/// Converts a volume's zone, and always states one.
///
/// No zone means the machine's zone in `v1alpha7`, but Cinder's default in `v1beta1`.
fn convert_zone(name: Option<String>) -> new::VolumeZone {
    match unless_empty(name) {
        Some(name) => {
            new::VolumeZone::default().with_from(new::VolumeZoneSource::Name).with_name(name)
        }
        None => new::VolumeZone::default().with_from(new::VolumeZoneSource::Machine),
    }
}

fn convert_port(port: old::Port, at: &Location<'_>) -> new::Port {
    let old::Port {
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
    at.record_rename("securityGroups", "securityGroupFilters");
    at.record_rename("hostID", "hostId");
    new::Port {
        network: at.convert_field("network", network, convert_network).and_then(unless_default),
        fixed_ips: at.convert_list("fixedIPs", fixed_ips, convert_fixed_ip),
        security_groups: at.convert_list(
            "securityGroupFilters",
            security_group_filters,
            convert_security_group,
        ),
        name_suffix: unless_empty(name_suffix),
        description: unless_empty(description),
        admin_state_up,
        mac_address: unless_empty(mac_address),
        allowed_address_pairs,
        disable_port_security,
        tags,
        trunk,
        vnic_type: unless_empty(vnic_type),
        host_id: unless_empty(host_id),
        profile,
        propagate_uplink_status,
        value_specs,
        rest: Rest::default(),
    }
}

fn convert_fixed_ip(fixed_ip: old::FixedIp, at: &Location<'_>) -> new::FixedIp {
    let old::FixedIp { subnet, ip_address, rest: _ } = fixed_ip;
    new::FixedIp {
        subnet: at.convert_field("subnet", subnet, convert_subnet).and_then(unless_default),
        ip_address: unless_empty(ip_address),
        rest: Rest::default(),
    }
}

fn convert_network(
    filter: old::NetworkFilter,
    at: &Location<'_>,
) -> new::IdOrFilter<new::NeutronFilter> {
    let old::NetworkFilter {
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
    let filter = new::NeutronFilter {
        tags: split_tags(tags),
        tags_any: split_tags(tags_any),
        not_tags: split_tags(not_tags),
        not_tags_any: split_tags(not_tags_any),
        name: unless_empty(name),
        description: unless_empty(description),
        project_id: unless_empty(project_id),
        rest: Rest::default(),
    };
    id_or_filter(id, filter, at)
}

fn convert_security_group(
    filter: old::SecurityGroupFilter,
    at: &Location<'_>,
) -> new::IdOrFilter<new::NeutronFilter> {
    let old::SecurityGroupFilter {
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
    // The two filters have the same fields, and convert alike.
    let network_filter = old::NetworkFilter {
        id,
        name,
        description,
        project_id,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        rest: Rest::default(),
    };
    convert_network(network_filter, at)
}

fn convert_subnet(
    filter: old::SubnetFilter,
    at: &Location<'_>,
) -> new::IdOrFilter<new::SubnetFilter> {
    let old::SubnetFilter {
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
    } = filter;
    let filter = new::SubnetFilter {
        ip_version: ip_version.and_then(unless_default),
        tags: split_tags(tags),
        tags_any: split_tags(tags_any),
        not_tags: split_tags(not_tags),
        not_tags_any: split_tags(not_tags_any),
        name: unless_empty(name),
        description: unless_empty(description),
        project_id: unless_empty(project_id),
        gateway_ip: unless_empty(gateway_ip),
        cidr: unless_empty(cidr),
        ipv6_address_mode: unless_empty(ipv6_address_mode),
        ipv6_ra_mode: unless_empty(ipv6_ra_mode),
        rest: Rest::default(),
    };
    id_or_filter(id, filter, at)
}

/// Returns the ID if there is one, and otherwise the filter. `v1beta1` does not allow both.
fn id_or_filter<F: Default + PartialEq>(
    id: Option<String>,
    filter: F,
    at: &Location<'_>,
) -> new::IdOrFilter<F> {
    at.record_rename("filter", "");
    at.record_rename("filter.projectID", "projectId");
    at.record_rename("filter.gatewayIP", "gateway_ip");
    at.record_rename("filter.ipv6RAMode", "ipv6RaMode");
    let id = unless_empty(id);
    let mut filter = unless_default(filter);
    if id.is_some() && filter.is_some() {
        filter = None;
        at.warn(WarningKind::Dropped, |target| {
            format!("has an ID, so its other conditions have no effect in {target}, as before")
        });
    }
    new::IdOrFilter { id, filter, rest: Rest::default() }
}

/// Splits a comma-separated string of tags into a list, without empty or repeated tags.
fn split_tags(tags: Option<String>) -> Option<Vec<String>> {
    let tags = tags?;
    let non_empty_tags = tags.split(',').filter(|tag| !tag.is_empty()).map(str::to_owned);
    unless_default(without_duplicates(non_empty_tags))
}
