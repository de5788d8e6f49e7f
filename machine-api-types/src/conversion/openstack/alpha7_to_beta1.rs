//! Flat filters become an ID or a filter, and several fields get new names.

use std::collections::BTreeMap;

use super::{distinct, filled, has_items, text};
use crate::Cursor;
use crate::conversion::WarningKind;
use crate::conversion::trace::At;
use crate::infrastructure::v1alpha7::openstack as old;
use crate::infrastructure::v1beta1::openstack as new;
use crate::wire::Rest;

pub(super) fn spec(spec: old::OpenStackMachineSpec, at: &At<'_>) -> new::OpenStackMachineSpec {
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
    at.renamed(&[
        ("identityRef.cloudName", "cloudName"),
        ("image.id", "imageUUID"),
        ("image.filter", "image"),
        ("image.filter.name", "image"),
        ("serverGroup", "serverGroupID"),
        ("serverGroup.id", "serverGroupID"),
    ]);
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
        identity_ref: identity(identity_ref, text(cloud_name), at),
        image: self::image(text(image), text(image_uuid), at),
        ports: at.each("ports", ports, port),
        security_groups: at.each("securityGroups", security_groups, security_group),
        root_volume: at.map("rootVolume", root_volume, self::root_volume).flatten(),
        additional_block_devices: at.each(
            "additionalBlockDevices",
            additional_block_devices,
            block_device,
        ),
        server_metadata: at.map("serverMetadata", server_metadata, metadata),
        server_group: text(server_group_id).map(new::IdOrFilter::by_id),
        provider_id: text(provider_id),
        flavor: text(flavor),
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

fn warn_of_added_groups(ports: &[old::Port], at: &At<'_>) {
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

/// `instance_id` was in the spec.
pub(super) fn status(
    status: Option<old::OpenStackMachineStatus>,
    instance_id: Option<String>,
) -> Option<new::OpenStackMachineStatus> {
    let instance_id = text(instance_id);
    let status = status.or_else(|| instance_id.as_ref().map(|_| Default::default()))?;
    let old::OpenStackMachineStatus {
        addresses,
        instance_state,
        ready,
        failure_reason,
        failure_message,
        conditions,
        rest: _,
    } = status;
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

fn identity(
    reference: Option<old::IdentityReference>,
    cloud_name: Option<String>,
    at: &At<'_>,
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

fn image(name: Option<String>, id: Option<String>, at: &At<'_>) -> Option<new::Image> {
    let Some(id) = id else { return Some(new::Image::default().with_filter(name?.as_str())) };
    at.drop_field("image", name, "`imageUUID` takes precedence");
    Some(new::Image::default().with_id(id))
}

fn metadata(entries: BTreeMap<String, String>, at: &At<'_>) -> Vec<new::ServerMetadata> {
    let entry = |(index, (key, value)): (usize, (String, String))| {
        for field in ["key", "value"] {
            at.moved(&Cursor::ROOT.index(index).field(field), &Cursor::ROOT.key(&key));
        }
        new::ServerMetadata::new(key, value)
    };
    entries.into_iter().enumerate().map(entry).collect()
}

fn root_volume(volume: old::RootVolume, at: &At<'_>) -> Option<new::RootVolume> {
    let old::RootVolume { disk_size, volume_type, availability_zone, rest: _ } = volume;
    at.renamed(&[
        ("sizeGiB", "diskSize"),
        ("type", "volumeType"),
        ("availabilityZone.name", "availabilityZone"),
    ]);
    if disk_size.is_none_or(|size| size <= 0) {
        const NO_VOLUME: &str = "without a `diskSize` there is no volume";
        at.drop_field("diskSize", disk_size, NO_VOLUME);
        at.drop_field("volumeType", volume_type, NO_VOLUME);
        at.drop_field("availabilityZone", availability_zone, NO_VOLUME);
        return None;
    }
    Some(new::RootVolume {
        size_gib: disk_size,
        type_: text(volume_type),
        availability_zone: Some(zone(availability_zone)),
        rest: Rest::default(),
    })
}

fn block_device(device: old::AdditionalBlockDevice, at: &At<'_>) -> new::AdditionalBlockDevice {
    let old::AdditionalBlockDevice { name, size_gib, storage, rest: _ } = device;
    at.renamed(&[("storage.volume.availabilityZone.name", "storage.volume.availabilityZone")]);
    let storage = storage.map(|old::BlockDeviceStorage { type_, mut volume, rest: _ }| {
        if type_ == Some(old::BlockDeviceType::Volume) {
            volume.get_or_insert_default();
        }
        let volume = volume.map(|old::BlockDeviceVolume { type_, availability_zone, rest: _ }| {
            new::BlockDeviceVolume {
                availability_zone: Some(zone(availability_zone)),
                type_: text(type_),
                rest: Rest::default(),
            }
        });
        new::BlockDeviceStorage { type_, volume, rest: Rest::default() }
    });
    new::AdditionalBlockDevice { name, size_gib, storage, rest: Rest::default() }
}

/// No zone used to mean the machine's, and now means Cinder's default.
fn zone(name: Option<String>) -> new::VolumeZone {
    match text(name) {
        Some(name) => {
            new::VolumeZone::default().with_from(new::VolumeZoneSource::Name).with_name(name)
        }
        None => new::VolumeZone::default().with_from(new::VolumeZoneSource::Machine),
    }
}

fn port(port: old::Port, at: &At<'_>) -> new::Port {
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
    at.renamed(&[("securityGroups", "securityGroupFilters"), ("hostID", "hostId")]);
    new::Port {
        network: at.map("network", network, self::network).and_then(filled),
        fixed_ips: at.each("fixedIPs", fixed_ips, fixed_ip),
        security_groups: at.each("securityGroupFilters", security_group_filters, security_group),
        name_suffix: text(name_suffix),
        description: text(description),
        admin_state_up,
        mac_address: text(mac_address),
        allowed_address_pairs,
        disable_port_security,
        tags,
        trunk,
        vnic_type: text(vnic_type),
        host_id: text(host_id),
        profile,
        propagate_uplink_status,
        value_specs,
        rest: Rest::default(),
    }
}

fn fixed_ip(fixed_ip: old::FixedIp, at: &At<'_>) -> new::FixedIp {
    let old::FixedIp { subnet, ip_address, rest: _ } = fixed_ip;
    new::FixedIp {
        subnet: at.map("subnet", subnet, self::subnet).and_then(filled),
        ip_address: text(ip_address),
        rest: Rest::default(),
    }
}

fn network(filter: old::NetworkFilter, at: &At<'_>) -> new::IdOrFilter<new::NeutronFilter> {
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
        tags: tag_list(tags),
        tags_any: tag_list(tags_any),
        not_tags: tag_list(not_tags),
        not_tags_any: tag_list(not_tags_any),
        name: text(name),
        description: text(description),
        project_id: text(project_id),
        rest: Rest::default(),
    };
    id_or_filter(id, filter, at)
}

fn security_group(
    filter: old::SecurityGroupFilter,
    at: &At<'_>,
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
    let alike = old::NetworkFilter {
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
    network(alike, at)
}

fn subnet(filter: old::SubnetFilter, at: &At<'_>) -> new::IdOrFilter<new::SubnetFilter> {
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
        ip_version: ip_version.and_then(filled),
        tags: tag_list(tags),
        tags_any: tag_list(tags_any),
        not_tags: tag_list(not_tags),
        not_tags_any: tag_list(not_tags_any),
        name: text(name),
        description: text(description),
        project_id: text(project_id),
        gateway_ip: text(gateway_ip),
        cidr: text(cidr),
        ipv6_address_mode: text(ipv6_address_mode),
        ipv6_ra_mode: text(ipv6_ra_mode),
        rest: Rest::default(),
    };
    id_or_filter(id, filter, at)
}

fn id_or_filter<F: Default + PartialEq>(
    id: Option<String>,
    filter: F,
    at: &At<'_>,
) -> new::IdOrFilter<F> {
    at.renamed(&[
        ("filter", ""),
        ("filter.projectID", "projectId"),
        ("filter.gatewayIP", "gateway_ip"),
        ("filter.ipv6RAMode", "ipv6RaMode"),
    ]);
    let (id, mut filter) = (text(id), filled(filter));
    if id.is_some() && filter.take().is_some() {
        at.warn(WarningKind::Dropped, |target| {
            format!("has an ID, so its other conditions have no effect in {target}, as before")
        });
    }
    new::IdOrFilter { id, filter, rest: Rest::default() }
}

fn tag_list(tags: Option<String>) -> Option<Vec<String>> {
    filled(distinct(tags?.split(',').filter(|tag| !tag.is_empty()).map(str::to_owned)))
}
