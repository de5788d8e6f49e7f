//! OpenShift's provider spec as the hub's.
//!
//! OpenShift's controller turns its spec into a `v1alpha7` one and works from that. Going the same
//! way gives the ports that it attached.

use super::alpha6_to_alpha7::{after_networks, either};
use super::openshift_ports;
use super::{ToHubSpec, distinct, text};
use crate::Cursor;
use crate::conversion::trace::At;
use crate::core::v1::SecretReference;
use crate::infrastructure::v1alpha6::openstack as alpha6;
use crate::infrastructure::v1alpha7::openstack as capo;
use crate::infrastructure::v1beta2::openstack as hub;
use crate::machine::v1alpha1::openstack as openshift;
use crate::wire::Rest;

/// `at` is where the source stands, and `target` where the result will.
pub(super) fn spec(
    mut spec: openshift::OpenstackProviderSpec,
    at: &At<'_>,
    target: &At<'_>,
) -> hub::OpenStackMachineSpec {
    let mut group_name = text(spec.server_group_name.take());
    let has_group_id = machine_api_support::text::non_empty(&spec.server_group_id).is_some();
    at.drop_field(
        "serverGroupName",
        group_name.take_if(|_| has_group_id),
        "`serverGroupID` takes precedence",
    );
    if group_name.is_some() {
        at.renamed(&[
            ("serverGroupID", "serverGroupName"),
            ("serverGroupID.filter", "serverGroupName"),
            ("serverGroupID.filter.name", "serverGroupName"),
        ]);
    }
    let spec = to_alpha7(spec, at);
    at.end_step();
    let mut spec = spec.climb(target);
    if let Some(name) = group_name {
        spec.server_group = Some(hub::IdOrFilter::by_filter(name.as_str()));
    }
    if let Some(identity) = &mut spec.identity_ref {
        identity.type_ = Some(hub::IdentityType::Secret);
    }
    spec
}

fn to_alpha7(spec: openshift::OpenstackProviderSpec, at: &At<'_>) -> capo::OpenStackMachineSpec {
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
        root_volume,
        additional_block_devices,
        server_metadata,
        server_group_id,
        server_group_name: _,
        primary_subnet: _,
        ssh_user_name: _,
        rest: _,
    } = spec;
    at.renamed(&[("identityRef", "cloudsSecret"), ("sshKeyName", "keyName")]);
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
    let (root_volume, source) = root_volume.map(self::root_volume).unzip();
    let source = text(source.flatten());
    if source.is_some() {
        at.renamed(&[("image", "rootVolume.sourceUUID")]);
    }
    let first_ports = openshift_ports::of_networks(networks.unwrap_or_default(), at);
    capo::OpenStackMachineSpec {
        identity_ref: clouds_secret.and_then(identity),
        image: either(("rootVolume.sourceUUID", source), ("image", image), at),
        ports: after_networks(first_ports, at.each("ports", ports, openshift_ports::port), at),
        security_groups: at.each("securityGroups", security_groups, security_group),
        ssh_key_name: text(key_name),
        tags: at.map("tags", tags, self::tags),
        additional_block_devices: additional_block_devices
            .map(|all| all.into_iter().map(block_device).collect()),
        provider_id: None,
        instance_id: None,
        cloud_name,
        flavor,
        image_uuid: None,
        floating_ip,
        trunk,
        config_drive,
        root_volume,
        server_metadata,
        server_group_id,
        rest: Rest::default(),
    }
}

/// The Secret's namespace is for the caller to report, who knows the machine's.
fn identity(
    SecretReference { name, namespace: _, rest: _ }: SecretReference,
) -> Option<capo::IdentityReference> {
    Some(
        capo::IdentityReference::default()
            .with_kind(capo::IdentityReference::KIND)
            .with_name(text(name)?),
    )
}

/// Cluster API refuses a repeated tag, which means nothing anyway.
pub(super) fn tags(tags: Vec<String>, at: &At<'_>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let firsts = tags.iter().enumerate().filter(|(_, tag)| seen.insert(*tag));
    for (to, (from, _)) in firsts.enumerate() {
        at.moved(&Cursor::ROOT.index(to), &Cursor::ROOT.index(from));
    }
    distinct(tags)
}

/// With the image that it is filled from.
fn root_volume(volume: openshift::RootVolume) -> (capo::RootVolume, Option<String>) {
    let openshift::RootVolume {
        disk_size,
        source_uuid,
        volume_type,
        availability_zone,
        source_type: _,
        device_type: _,
        rest: _,
    } = volume;
    (
        capo::RootVolume { disk_size, volume_type, availability_zone, rest: Rest::default() },
        source_uuid,
    )
}

fn block_device(device: openshift::AdditionalBlockDevice) -> capo::AdditionalBlockDevice {
    let openshift::AdditionalBlockDevice { name, size_gib, storage, rest: _ } = device;
    let volume = |openshift::BlockDeviceVolume { type_, availability_zone, rest: _ }| {
        capo::BlockDeviceVolume { type_, availability_zone, rest: Rest::default() }
    };
    let storage =
        storage.map(|openshift::BlockDeviceStorage { type_, volume: options, rest: _ }| {
            capo::BlockDeviceStorage { type_, volume: options.map(volume), rest: Rest::default() }
        });
    capo::AdditionalBlockDevice { name, size_gib, storage, rest: Rest::default() }
}

fn security_group(group: openshift::SecurityGroup, at: &At<'_>) -> capo::SecurityGroupFilter {
    let openshift::SecurityGroup { uuid, name, filter, rest: _ } = group;
    let filter = filter.map(|filter| {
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
    });
    super::alpha6_to_alpha7::security_group(
        alpha6::SecurityGroup { uuid, name, filter, rest: Rest::default() },
        at,
    )
}
