//! Converts a spec and a status from `v1beta1` to `v1alpha7`.
//!
//! An ID or a filter becomes one flat filter, and the fields that came after `v1alpha7` are
//! dropped.

use std::collections::BTreeMap;

use super::fields::{NO_SUCH_FIELD, has_items, unless_default, unless_empty};
use crate::conversion::trace::Location;
use crate::conversion::warning::WarningKind;
use crate::infrastructure::v1alpha7::openstack as old;
use crate::infrastructure::v1beta1::openstack as new;
use crate::wire::Rest;

pub(super) fn convert_spec(
    spec: new::OpenStackMachineSpec,
    at: &Location<'_>,
) -> old::OpenStackMachineSpec {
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
    at.record_rename("imageUUID", "image.id");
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
    let ImageFields { image, image_uuid } =
        at.convert_field("image", image, convert_image).unwrap_or_default();
    let IdentityFields { identity_ref, cloud_name } =
        at.convert_field("identityRef", identity_ref, convert_identity).unwrap_or_default();
    if has_items(&security_groups) && at.starts_or_ends_in_beta() {
        warn_of_replaced_groups(ports.as_deref().unwrap_or_default(), &at.field("ports"));
    }
    old::OpenStackMachineSpec {
        ports: at.convert_list("ports", ports, convert_port),
        security_groups: at.convert_list("securityGroups", security_groups, convert_security_group),
        root_volume: at.convert_field("rootVolume", root_volume, convert_root_volume),
        additional_block_devices: at.convert_list(
            "additionalBlockDevices",
            additional_block_devices,
            convert_block_device,
        ),
        server_metadata: server_metadata.map(convert_metadata),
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

/// Holds what a `v1beta1` status becomes.
#[derive(Default)]
pub(super) struct StatusFields {
    pub(super) status: Option<old::OpenStackMachineStatus>,
    /// The `instanceID`, which `v1alpha7` has in its spec.
    pub(super) instance_id: Option<String>,
}

pub(super) fn convert_status(status: new::OpenStackMachineStatus) -> StatusFields {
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
    // A status that held only the ID is left out.
    let status = if instance_id.is_some() { unless_default(status) } else { Some(status) };
    StatusFields { status, instance_id }
}

/// Holds the two fields of the spec that a `v1beta1` `identityRef` becomes.
#[derive(Default)]
struct IdentityFields {
    identity_ref: Option<old::IdentityReference>,
    cloud_name: Option<String>,
}

fn convert_identity(reference: new::IdentityReference, at: &Location<'_>) -> IdentityFields {
    let new::IdentityReference { type_, name, cloud_name, region, rest: _ } = reference;
    if type_.is_some_and(|found| found != new::IdentityType::Secret) {
        at.warn_dropped("only a Secret can be named");
        return IdentityFields::default();
    }
    at.drop_field("region", region, "set the region in `clouds.yaml`");
    let kind = Some(old::IdentityReference::KIND.to_owned());
    let identity_ref = Some(old::IdentityReference { kind, name, rest: Rest::default() });
    IdentityFields { identity_ref, cloud_name }
}

/// Holds the two fields of the spec that a `v1beta1` `image` becomes.
#[derive(Default)]
struct ImageFields {
    image: Option<String>,
    image_uuid: Option<String>,
}

fn convert_image(image: new::Image, at: &Location<'_>) -> ImageFields {
    let new::Image { id, filter, image_ref, rest: _ } = image;
    let new::ImageFilter { name, tags, rest: _ } = filter.unwrap_or_default();
    at.drop_field("imageRef", image_ref, "name the image itself");
    at.field("filter").drop_field("tags", tags, "name the image itself");
    ImageFields { image: name, image_uuid: id }
}

/// Converts the list of server metadata to a map. A missing key or value becomes an empty one.
fn convert_metadata(list: Vec<new::ServerMetadata>) -> BTreeMap<String, String> {
    let mut map = BTreeMap::new();
    for new::ServerMetadata { key, value, rest: _ } in list {
        map.insert(key.unwrap_or_default(), value.unwrap_or_default());
    }
    map
}

fn convert_root_volume(volume: new::RootVolume, at: &Location<'_>) -> old::RootVolume {
    let new::RootVolume { size_gib, type_, availability_zone, rest: _ } = volume;
    old::RootVolume {
        disk_size: size_gib,
        volume_type: type_,
        availability_zone: convert_zone(availability_zone, at),
        rest: Rest::default(),
    }
}

fn convert_block_device(
    device: new::AdditionalBlockDevice,
    at: &Location<'_>,
) -> old::AdditionalBlockDevice {
    let new::AdditionalBlockDevice { name, size_gib, storage, rest: _ } = device;
    let storage = storage.map(|storage| convert_storage(storage, at));
    old::AdditionalBlockDevice { name, size_gib, storage, rest: Rest::default() }
}

fn convert_storage(
    storage: new::BlockDeviceStorage,
    device_at: &Location<'_>,
) -> old::BlockDeviceStorage {
    let new::BlockDeviceStorage { type_, mut volume, rest: _ } = storage;
    // A Cinder volume without options has no zone either, and needs the warning about that.
    if type_ == Some(new::BlockDeviceType::Volume) {
        volume.get_or_insert_default();
    }
    let volume = volume.map(|volume| convert_volume(volume, device_at)).and_then(unless_default);
    old::BlockDeviceStorage { type_, volume, rest: Rest::default() }
}

fn convert_volume(
    volume: new::BlockDeviceVolume,
    device_at: &Location<'_>,
) -> old::BlockDeviceVolume {
    let new::BlockDeviceVolume { type_, availability_zone, rest: _ } = volume;
    let availability_zone = convert_zone(availability_zone, device_at);
    old::BlockDeviceVolume { type_, availability_zone, rest: Rest::default() }
}

/// Returns the name of a volume's zone, or `None` for the machine's zone.
///
/// `v1alpha7` cannot ask for Cinder's default zone, so a volume that does gets a warning.
fn convert_zone(zone: Option<new::VolumeZone>, volume_at: &Location<'_>) -> Option<String> {
    let Some(new::VolumeZone { from, name, rest: _ }) = zone else {
        volume_at.warn(WarningKind::Changed, |target| {
            format!(
                "names no zone, which in {target} means the machine's and not Cinder's default; \
                 name one"
            )
        });
        return None;
    };
    if from == Some(new::VolumeZoneSource::Machine) { None } else { name }
}

/// Warns of each port that has security groups of its own. `at` points to the list of ports.
///
/// In the betas a port's groups are added to the machine's. In the alphas they replace them.
fn warn_of_replaced_groups(ports: &[new::Port], at: &Location<'_>) {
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

fn convert_port(port: new::Port, at: &Location<'_>) -> old::Port {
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
    at.record_rename("securityGroupFilters", "securityGroups");
    at.record_rename("hostId", "hostID");
    old::Port {
        network: at.convert_field("network", network, convert_network),
        fixed_ips: at.convert_list("fixedIPs", fixed_ips, convert_fixed_ip),
        security_group_filters: at.convert_list(
            "securityGroups",
            security_groups,
            convert_security_group,
        ),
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

/// Converts a fixed IP. In `v1alpha7` its `subnet` is required, though it may be empty.
fn convert_fixed_ip(fixed_ip: new::FixedIp, at: &Location<'_>) -> old::FixedIp {
    let new::FixedIp { subnet, ip_address, rest: _ } = fixed_ip;
    old::FixedIp {
        subnet: Some(at.convert_field("subnet", subnet, convert_subnet).unwrap_or_default()),
        ip_address,
        rest: Rest::default(),
    }
}

fn convert_network(
    network: new::IdOrFilter<new::NeutronFilter>,
    at: &Location<'_>,
) -> old::NetworkFilter {
    let FlatFilter { id, filter } = flatten(network, at);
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
        tags: join_tags(tags),
        tags_any: join_tags(tags_any),
        not_tags: join_tags(not_tags),
        not_tags_any: join_tags(not_tags_any),
        id,
        name,
        description,
        project_id,
        rest: Rest::default(),
    }
}

fn convert_security_group(
    group: new::IdOrFilter<new::NeutronFilter>,
    at: &Location<'_>,
) -> old::SecurityGroupFilter {
    // The two filters have the same fields, and convert alike.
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
    } = convert_network(group, at);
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

fn convert_subnet(
    subnet: new::IdOrFilter<new::SubnetFilter>,
    at: &Location<'_>,
) -> old::SubnetFilter {
    let FlatFilter { id, filter } = flatten(subnet, at);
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
        tags: join_tags(tags),
        tags_any: join_tags(tags_any),
        not_tags: join_tags(not_tags),
        not_tags_any: join_tags(not_tags_any),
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

/// Holds the parts of a `v1alpha7` filter, which has the ID beside the other conditions.
struct FlatFilter<F> {
    id: Option<String>,
    /// The other conditions. They are empty if there is an ID.
    filter: F,
}

fn flatten<F: Default + serde::Serialize>(
    reference: new::IdOrFilter<F>,
    at: &Location<'_>,
) -> FlatFilter<F> {
    let new::IdOrFilter { id, filter, rest: _ } = reference;
    let id = unless_empty(id);
    if id.is_some() {
        at.drop_field("filter", filter, "`id` takes precedence");
        return FlatFilter { id, filter: F::default() };
    }
    FlatFilter { id, filter: filter.unwrap_or_default() }
}

/// Joins a list of tags into one comma-separated string.
fn join_tags(tags: Option<Vec<String>>) -> Option<String> {
    unless_default(tags?.join(","))
}
