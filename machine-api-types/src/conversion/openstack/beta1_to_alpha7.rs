//! An ID or a filter becomes one flat filter, and what came after `v1alpha7` is left out.

use std::collections::BTreeMap;

use super::{NO_SUCH_FIELD, filled, has_items, text};
use crate::conversion::WarningKind;
use crate::conversion::trace::At;
use crate::infrastructure::v1alpha7::openstack as old;
use crate::infrastructure::v1beta1::openstack as new;
use crate::wire::Rest;

pub(super) fn spec(spec: new::OpenStackMachineSpec, at: &At<'_>) -> old::OpenStackMachineSpec {
    let new::OpenStackMachineSpec {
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
    at.renamed(&[("imageUUID", "image.id")]);
    const GROUP_BY_ID: &str = "name the group by its ID";
    at.drop_field("flavorID", flavor_id, "name the flavor by its name");
    at.drop_field("floatingIPPoolRef", floating_ip_pool_ref, NO_SUCH_FIELD);
    at.drop_field("serverGroupRef", server_group_ref, GROUP_BY_ID);
    at.drop_field(
        "schedulerHintAdditionalProperties",
        scheduler_hint_additional_properties,
        NO_SUCH_FIELD,
    );
    let new::IdOrFilter { id: server_group_id, filter, rest: _ } = server_group.unwrap_or_default();
    at.field("serverGroup").drop_field("filter", filter, GROUP_BY_ID);
    let (image, image_uuid) = at.map("image", image, self::image).unwrap_or_default();
    let (identity_ref, cloud_name) =
        at.map("identityRef", identity_ref, identity).unwrap_or_default();
    if has_items(&security_groups) && at.starts_or_ends_in_beta() {
        warn_of_replaced_groups(ports.as_deref().unwrap_or_default(), &at.field("ports"));
    }
    old::OpenStackMachineSpec {
        ports: at.each("ports", ports, port),
        security_groups: at.each("securityGroups", security_groups, security_group),
        root_volume: at.map("rootVolume", root_volume, self::root_volume),
        additional_block_devices: at.each(
            "additionalBlockDevices",
            additional_block_devices,
            block_device,
        ),
        server_metadata: server_metadata.map(metadata),
        provider_id,
        instance_id: None,
        identity_ref,
        cloud_name,
        flavor,
        image,
        image_uuid,
        floating_ip: None,
        ssh_key_name,
        trunk,
        tags,
        config_drive,
        server_group_id,
        rest: Rest::default(),
    }
}

/// With the `instanceID`, which belongs in the spec.
pub(super) fn status(
    status: new::OpenStackMachineStatus,
) -> (Option<old::OpenStackMachineStatus>, Option<String>) {
    let new::OpenStackMachineStatus {
        initialization: _,
        instance_id,
        addresses,
        instance_state,
        resolved: _,
        resources: _,
        ready,
        failure_reason,
        failure_message,
        conditions,
        rest: _,
    } = status;
    let status = old::OpenStackMachineStatus {
        addresses,
        instance_state,
        ready,
        failure_reason,
        failure_message,
        conditions,
        rest: Rest::default(),
    };
    (if instance_id.is_some() { filled(status) } else { Some(status) }, instance_id)
}

/// The reference and the cloud's name.
fn identity(
    reference: new::IdentityReference,
    at: &At<'_>,
) -> (Option<old::IdentityReference>, Option<String>) {
    let new::IdentityReference { type_, name, cloud_name, region, rest: _ } = reference;
    if type_.is_some_and(|found| found != new::IdentityType::Secret) {
        at.dropped("only a Secret can be named");
        return (None, None);
    }
    at.drop_field("region", region, "set the region in `clouds.yaml`");
    let kind = Some(old::IdentityReference::KIND.to_owned());
    (Some(old::IdentityReference { kind, name, rest: Rest::default() }), cloud_name)
}

/// The name and the ID.
fn image(image: new::Image, at: &At<'_>) -> (Option<String>, Option<String>) {
    let new::Image { id, filter, image_ref, rest: _ } = image;
    let new::ImageFilter { name, tags, rest: _ } = filter.unwrap_or_default();
    at.drop_field("imageRef", image_ref, "name the image itself");
    at.field("filter").drop_field("tags", tags, "name the image itself");
    (name, id)
}

fn metadata(entries: Vec<new::ServerMetadata>) -> BTreeMap<String, String> {
    let pair = |new::ServerMetadata { key, value, rest: _ }| {
        (key.unwrap_or_default(), value.unwrap_or_default())
    };
    entries.into_iter().map(pair).collect()
}

fn root_volume(volume: new::RootVolume, at: &At<'_>) -> old::RootVolume {
    let new::RootVolume { size_gib, type_, availability_zone, rest: _ } = volume;
    old::RootVolume {
        disk_size: size_gib,
        volume_type: type_,
        availability_zone: zone(availability_zone, at),
        rest: Rest::default(),
    }
}

fn block_device(device: new::AdditionalBlockDevice, at: &At<'_>) -> old::AdditionalBlockDevice {
    let new::AdditionalBlockDevice { name, size_gib, storage, rest: _ } = device;
    let storage = storage.map(|new::BlockDeviceStorage { type_, mut volume, rest: _ }| {
        if type_ == Some(new::BlockDeviceType::Volume) {
            volume.get_or_insert_default();
        }
        let volume =
            volume.and_then(|new::BlockDeviceVolume { type_, availability_zone, rest: _ }| {
                let availability_zone = zone(availability_zone, at);
                filled(old::BlockDeviceVolume { type_, availability_zone, rest: Rest::default() })
            });
        old::BlockDeviceStorage { type_, volume, rest: Rest::default() }
    });
    old::AdditionalBlockDevice { name, size_gib, storage, rest: Rest::default() }
}

fn zone(zone: Option<new::VolumeZone>, volume: &At<'_>) -> Option<String> {
    let Some(new::VolumeZone { from, name, rest: _ }) = zone else {
        volume.warn(WarningKind::Changed, |target| {
            format!("names no zone, which in {target} means the machine's and not Cinder's default; name one")
        });
        return None;
    };
    name.filter(|_| from != Some(new::VolumeZoneSource::Machine))
}

fn warn_of_replaced_groups(ports: &[new::Port], at: &At<'_>) {
    for (index, port) in ports.iter().enumerate() {
        if has_items(&port.security_groups) {
            at.index(index).warn(WarningKind::Changed, |target| {
                format!(
                    "has security groups of its own, so in {target} it does not get the \
                     machine's; add those to the port if it needs them"
                )
            });
        }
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
    at.renamed(&[("securityGroupFilters", "securityGroups"), ("hostId", "hostID")]);
    old::Port {
        network: at.map("network", network, self::network),
        fixed_ips: at.each("fixedIPs", fixed_ips, fixed_ip),
        security_group_filters: at.each("securityGroups", security_groups, security_group),
        name_suffix,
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
        rest: Rest::default(),
    }
}

/// `subnet` is required, though it may be empty.
fn fixed_ip(fixed_ip: new::FixedIp, at: &At<'_>) -> old::FixedIp {
    let new::FixedIp { subnet, ip_address, rest: _ } = fixed_ip;
    old::FixedIp {
        subnet: Some(at.map("subnet", subnet, self::subnet).unwrap_or_default()),
        ip_address,
        rest: Rest::default(),
    }
}

fn network(network: new::IdOrFilter<new::NeutronFilter>, at: &At<'_>) -> old::NetworkFilter {
    let (id, filter) = id_or_filter(network, at);
    let new::NeutronFilter {
        name,
        description,
        project_id,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        rest: _,
    } = filter;
    old::NetworkFilter {
        tags: joined(tags),
        tags_any: joined(tags_any),
        not_tags: joined(not_tags),
        not_tags_any: joined(not_tags_any),
        id,
        name,
        description,
        project_id,
        rest: Rest::default(),
    }
}

fn security_group(
    group: new::IdOrFilter<new::NeutronFilter>,
    at: &At<'_>,
) -> old::SecurityGroupFilter {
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
    } = network(group, at);
    old::SecurityGroupFilter {
        id,
        name,
        description,
        project_id,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        rest: Rest::default(),
    }
}

fn subnet(subnet: new::IdOrFilter<new::SubnetFilter>, at: &At<'_>) -> old::SubnetFilter {
    let (id, filter) = id_or_filter(subnet, at);
    let new::SubnetFilter {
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
    old::SubnetFilter {
        tags: joined(tags),
        tags_any: joined(tags_any),
        not_tags: joined(not_tags),
        not_tags_any: joined(not_tags_any),
        id,
        name,
        description,
        project_id,
        ip_version,
        gateway_ip,
        cidr,
        ipv6_address_mode,
        ipv6_ra_mode,
        rest: Rest::default(),
    }
}

fn id_or_filter<F: Default + serde::Serialize>(
    reference: new::IdOrFilter<F>,
    at: &At<'_>,
) -> (Option<String>, F) {
    let new::IdOrFilter { id, mut filter, rest: _ } = reference;
    let id = text(id);
    at.drop_field("filter", filter.take_if(|_| id.is_some()), "`id` takes precedence");
    (id, filter.unwrap_or_default())
}

fn joined(tags: Option<Vec<String>>) -> Option<String> {
    filled(tags?.join(","))
}
