//! Converts OpenShift's provider spec to a spec of the hub version, `v1beta2`.
//!
//! OpenShift's controller turns its spec into a `v1alpha7` one and works from that. Converting by
//! the same route gives the ports that the controller attached.

use machine_api_support::text::non_empty;

use super::fields::{StringField, deduplicate_tags, map_items, prefer, unless_empty};
use super::{alpha6_to_alpha7, alpha7_to_beta1, beta1_to_beta2, openshift_ports};
use crate::conversion::trace::Location;
use crate::core::v1::SecretReference;
use crate::infrastructure::v1alpha6::openstack as alpha6;
use crate::infrastructure::v1alpha7::openstack as alpha7;
use crate::infrastructure::v1beta2::openstack as hub;
use crate::machine::v1alpha1::openstack as openshift;
use crate::wire::Rest;

/// Converts a provider spec.
///
/// `at` points to the provider spec. `target_at` points to where the result will be in its object,
/// which is where the steps after the first one report.
pub(super) fn convert_spec(
    mut spec: openshift::OpenstackProviderSpec,
    at: &Location<'_>,
    target_at: &Location<'_>,
) -> hub::OpenStackMachineSpec {
    // v1alpha7 cannot name a server group, so the name is set aside until the spec is converted.
    let mut group_name = unless_empty(spec.server_group_name.take());
    if non_empty(&spec.server_group_id).is_some() {
        at.drop_field("serverGroupName", group_name.take(), "`serverGroupID` takes precedence");
    }
    if group_name.is_some() {
        at.record_rename("serverGroupID", "serverGroupName");
        at.record_rename("serverGroupID.filter", "serverGroupName");
        at.record_rename("serverGroupID.filter.name", "serverGroupName");
    }

    let spec = to_alpha7(spec, at);
    at.end_step();
    let spec = alpha7_to_beta1::convert_spec(spec, target_at);
    target_at.end_step();
    let mut spec = beta1_to_beta2::convert_spec(spec, target_at);

    if let Some(name) = group_name {
        spec.server_group = Some(hub::IdOrFilter::by_filter(name.as_str()));
    }
    if let Some(identity) = &mut spec.identity_ref {
        identity.type_ = Some(hub::IdentityType::Secret);
    }
    spec
}

fn to_alpha7(
    spec: openshift::OpenstackProviderSpec,
    at: &Location<'_>,
) -> alpha7::OpenStackMachineSpec {
    let openshift::OpenstackProviderSpec {
        api_version: _,
        kind: _,
        metadata: _,
        clouds_secret,
        cloud_name,
        user_data_secret,
        flavor,
        image,
        availability_zone,
        key_name,
        networks,
        ports,
        floating_ip,
        security_groups,
        trunk,
        tags,
        config_drive,
        mut root_volume,
        additional_block_devices,
        server_metadata,
        server_group_id,
        server_group_name: _,
        primary_subnet: _,
        ssh_user_name: _,
        rest: _,
    } = spec;
    at.record_rename("identityRef", "cloudsSecret");
    at.record_rename("sshKeyName", "keyName");
    at.drop_field(
        "availabilityZone",
        availability_zone,
        "set it as `spec.failureDomain` of the Cluster API Machine",
    );
    at.drop_field(
        "userDataSecret",
        user_data_secret,
        "set it as `spec.bootstrap.dataSecretName` of the Cluster API Machine",
    );

    let volume_image = root_volume.as_mut().and_then(|volume| volume.source_uuid.take());
    let volume_image = unless_empty(volume_image);
    if volume_image.is_some() {
        at.record_rename("image", "rootVolume.sourceUUID");
    }
    let network_ports = openshift_ports::networks_to_ports(networks.unwrap_or_default(), at);
    let image = prefer(
        StringField { name: "rootVolume.sourceUUID", value: volume_image },
        StringField { name: "image", value: image },
        at,
    );
    let own_ports = at.convert_list("ports", ports, openshift_ports::convert_port);
    alpha7::OpenStackMachineSpec {
        identity_ref: clouds_secret.and_then(convert_identity),
        image,
        ports: alpha6_to_alpha7::join_ports(network_ports, own_ports, at),
        security_groups: at.convert_list("securityGroups", security_groups, convert_security_group),
        ssh_key_name: unless_empty(key_name),
        tags: at.convert_field("tags", tags, deduplicate_tags),
        additional_block_devices: map_items(additional_block_devices, convert_block_device),
        provider_id: None,
        instance_id: None,
        cloud_name,
        flavor,
        image_uuid: None,
        floating_ip,
        trunk,
        config_drive,
        root_volume: root_volume.map(convert_root_volume),
        server_metadata,
        server_group_id,
        rest: Rest::default(),
    }
}

/// Converts `cloudsSecret` to an `identityRef`, or returns `None` if it names no Secret.
///
/// The Secret's namespace is dropped. `openshift_objects` warns of that, since it knows the
/// machine's own namespace.
fn convert_identity(secret: SecretReference) -> Option<alpha7::IdentityReference> {
    let SecretReference { name, namespace: _, rest: _ } = secret;
    let name = unless_empty(name)?;
    let identity = alpha7::IdentityReference::default().with_kind(alpha7::IdentityReference::KIND);
    Some(identity.with_name(name))
}

/// Converts a root volume. The caller has moved its `sourceUUID` to the spec's `image`.
fn convert_root_volume(volume: openshift::RootVolume) -> alpha7::RootVolume {
    let openshift::RootVolume {
        disk_size,
        source_uuid: _,
        volume_type,
        availability_zone,
        source_type: _,
        device_type: _,
        rest: _,
    } = volume;
    alpha7::RootVolume { disk_size, volume_type, availability_zone, rest: Rest::default() }
}

fn convert_block_device(device: openshift::AdditionalBlockDevice) -> alpha7::AdditionalBlockDevice {
    let openshift::AdditionalBlockDevice { name, size_gib, storage, rest: _ } = device;
    let storage = storage.map(convert_storage);
    alpha7::AdditionalBlockDevice { name, size_gib, storage, rest: Rest::default() }
}

fn convert_storage(storage: openshift::BlockDeviceStorage) -> alpha7::BlockDeviceStorage {
    let openshift::BlockDeviceStorage { type_, volume, rest: _ } = storage;
    let volume = volume.map(convert_volume);
    alpha7::BlockDeviceStorage { type_, volume, rest: Rest::default() }
}

fn convert_volume(volume: openshift::BlockDeviceVolume) -> alpha7::BlockDeviceVolume {
    let openshift::BlockDeviceVolume { type_, availability_zone, rest: _ } = volume;
    alpha7::BlockDeviceVolume { type_, availability_zone, rest: Rest::default() }
}

/// Converts a security group by way of `v1alpha6`, in which it has the same shape.
fn convert_security_group(
    group: openshift::SecurityGroup,
    at: &Location<'_>,
) -> alpha7::SecurityGroupFilter {
    let openshift::SecurityGroup { uuid, name, filter, rest: _ } = group;
    let filter = filter.map(to_alpha6_filter);
    let group = alpha6::SecurityGroup { uuid, name, filter, rest: Rest::default() };
    alpha6_to_alpha7::convert_security_group(group, at)
}

fn to_alpha6_filter(filter: openshift::SecurityGroupFilter) -> alpha6::SecurityGroupFilter {
    let openshift::SecurityGroupFilter {
        id,
        name,
        description,
        project_id,
        tenant_id,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        limit: _,
        marker: _,
        sort_key: _,
        sort_dir: _,
        rest: _,
    } = filter;
    alpha6::SecurityGroupFilter {
        id,
        name,
        description,
        project_id,
        tenant_id,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        ..Default::default()
    }
}
