//! Converts a spec from `v1alpha6` to `v1alpha7`.
//!
//! `networks` become `ports`, and a port's free-form `profile` becomes two typed fields.
//! OpenShift's spec has much the same shape, so its converter shares several of these functions.

use machine_api_support::text::quote;

use super::fields::{
    NO_SUCH_FIELD, StringField, merge_project_ids, prefer, unless_default, unless_empty,
};
use crate::Cursor;
use crate::conversion::trace::Location;
use crate::conversion::warning::WarningKind;
use crate::infrastructure::v1alpha6::openstack as old;
use crate::infrastructure::v1alpha7::openstack as new;
use crate::wire::Rest;

const PORTS: Cursor<'_> = Cursor::ROOT.field("ports");
const NETWORKS: Cursor<'_> = Cursor::ROOT.field("networks");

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
        networks,
        subnet,
        ports,
        floating_ip,
        security_groups,
        ssh_key_name,
        trunk,
        tags,
        config_drive,
        root_volume,
        server_metadata,
        server_group_id,
        rest: _,
    } = spec;
    at.drop_field("subnet", subnet, "make the port on that subnet the first of `ports`");
    let mut network_ports = Vec::new();
    for (index, network) in networks.into_iter().flatten().enumerate() {
        push_network_ports(network, index, at, &mut network_ports);
    }
    let own_ports = at.convert_list("ports", ports, convert_port);
    new::OpenStackMachineSpec {
        ports: join_ports(network_ports, own_ports, at),
        security_groups: at.convert_list("securityGroups", security_groups, convert_security_group),
        provider_id,
        instance_id,
        identity_ref,
        cloud_name,
        flavor,
        image,
        image_uuid,
        floating_ip,
        ssh_key_name,
        trunk,
        tags,
        config_drive,
        root_volume,
        additional_block_devices: None,
        server_metadata,
        server_group_id,
        rest: Rest::default(),
    }
}

/// Returns the ports that were made from `networks`, followed by the spec's own `ports`.
///
/// That is the order in which the old controllers attached them.
pub(super) fn join_ports(
    network_ports: Vec<new::Port>,
    own_ports: Option<Vec<new::Port>>,
    spec_at: &Location<'_>,
) -> Option<Vec<new::Port>> {
    if network_ports.is_empty() {
        return own_ports;
    }
    let mut ports = network_ports;
    for (index, port) in own_ports.into_iter().flatten().enumerate() {
        spec_at.record_move(&PORTS.index(ports.len()), &PORTS.index(index));
        ports.push(port);
    }
    Some(ports)
}

/// Adds the ports for `networks[index]`: one for each of its subnets, or one if it has none.
fn push_network_ports(
    network: old::Network,
    index: usize,
    spec_at: &Location<'_>,
    ports: &mut Vec<new::Port>,
) {
    let old::Network { uuid, filter, subnets, fixed_ip: _, rest: _ } = network;
    let networks_at = spec_at.field("networks");
    let at = networks_at.index(index);
    let by_id = |id| new::NetworkFilter::default().with_id(id);
    let network = merge_uuid_and_filter(uuid, filter, by_id, "network", &at);
    let fixed_ips = at.convert_list("subnets", subnets, subnet_to_fixed_ip).unwrap_or_default();

    let source = NETWORKS.index(index);
    let mut push_port = |subnet_index: usize, fixed_ips: Option<Vec<new::FixedIp>>| {
        let target = PORTS.index(ports.len());
        spec_at.record_move(&target, &source);
        spec_at.record_move(
            &target.field("fixedIPs").index(0),
            &source.field("subnets").index(subnet_index),
        );
        ports.push(new::Port { network: network.clone(), fixed_ips, ..new::Port::default() });
    };
    if fixed_ips.is_empty() {
        push_port(0, None);
    }
    for (subnet_index, fixed_ip) in fixed_ips.into_iter().enumerate() {
        push_port(subnet_index, Some(vec![fixed_ip]));
    }
}

fn subnet_to_fixed_ip(subnet: old::Subnet, at: &Location<'_>) -> new::FixedIp {
    let old::Subnet { uuid, filter, rest: _ } = subnet;
    let by_id = |id| new::SubnetFilter::default().with_id(id);
    let subnet = merge_uuid_and_filter(uuid, filter, by_id, "subnet", at);
    // `subnet` is required in v1alpha7, though it may be empty.
    new::FixedIp::default().with_subnet(subnet.unwrap_or_default())
}

/// Merges a `uuid` and a `filter` into one filter, for the target's field `name`.
///
/// The `uuid` takes precedence, and `by_id` makes a filter from it.
pub(super) fn merge_uuid_and_filter<F: Default + PartialEq + serde::Serialize>(
    uuid: Option<String>,
    filter: Option<F>,
    by_id: fn(String) -> F,
    name: &str,
    at: &Location<'_>,
) -> Option<F> {
    let target = Cursor::ROOT.field(name);
    let Some(uuid) = unless_empty(uuid) else {
        at.record_move(&target, &Cursor::ROOT.field("filter"));
        return filter.and_then(unless_default);
    };
    at.record_move(&target.field("id"), &Cursor::ROOT.field("uuid"));
    at.drop_field("filter", filter, "`uuid` takes precedence");
    Some(by_id(uuid))
}

fn convert_port(port: old::Port, at: &Location<'_>) -> new::Port {
    let old::Port {
        network,
        fixed_ips,
        name_suffix,
        security_groups,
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
        project_id,
        tenant_id,
        value_specs,
        rest: _,
    } = port;
    const OWN_PROJECT: &str = "a port belongs to the project of the credentials";
    at.drop_field("projectId", project_id, OWN_PROJECT);
    at.drop_field("tenantId", tenant_id, OWN_PROJECT);
    let filters =
        at.convert_list("securityGroupFilters", security_group_filters, convert_security_group);
    new::Port {
        security_group_filters: append_group_ids(filters, security_groups, at),
        profile: at.convert_field("profile", profile, convert_binding_profile).flatten(),
        network,
        fixed_ips,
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
        propagate_uplink_status: None,
        value_specs,
        rest: Rest::default(),
    }
}

/// Returns a port's security group filters, followed by a filter for each of its group IDs.
///
/// An empty list of IDs gives an empty list, and not an unset one.
pub(super) fn append_group_ids(
    filters: Option<Vec<new::SecurityGroupFilter>>,
    ids: Option<Vec<String>>,
    port_at: &Location<'_>,
) -> Option<Vec<new::SecurityGroupFilter>> {
    let Some(ids) = ids else { return filters };
    let to = Cursor::ROOT.field("securityGroupFilters");
    let from = Cursor::ROOT.field("securityGroups");
    let mut groups = filters.unwrap_or_default();
    if groups.is_empty() {
        port_at.record_move(&to, &from);
    }
    for (index, id) in ids.into_iter().enumerate() {
        port_at.record_move(&to.index(groups.len()), &from.index(index));
        port_at.record_move(&to.index(groups.len()).field("id"), &from.index(index));
        groups.push(new::SecurityGroupFilter::default().with_id(id));
    }
    Some(groups)
}

/// Converts a free-form profile to the two typed flags, and warns of everything else in it.
///
/// Returns `None` if neither flag is on.
pub(super) fn convert_binding_profile(
    profile: old::PortProfile,
    at: &Location<'_>,
) -> Option<new::BindingProfile> {
    const REASON: &str = "only the `switchdev` capability and `trusted: true` carry over";
    for old::IgnoredSetting { key, capability } in profile.ignored() {
        match capability {
            Some(other) => at.field(key).warn(WarningKind::Dropped, |target| {
                format!("lists {}, which has no effect in {target}: {REASON}", quote(other))
            }),
            None => at.field(key).warn_dropped(REASON),
        }
    }
    at.record_rename("ovsHWOffload", old::PortProfile::CAPABILITIES);
    at.record_rename("trustedVF", old::PortProfile::TRUSTED);
    unless_default(new::BindingProfile {
        ovs_hw_offload: unless_default(profile.ovs_hw_offload()),
        trusted_vf: unless_default(profile.trusted_vf()),
        rest: Rest::default(),
    })
}

/// Flattens a security group's `uuid`, `name` and `filter` into one filter.
pub(super) fn convert_security_group(
    group: old::SecurityGroup,
    at: &Location<'_>,
) -> new::SecurityGroupFilter {
    let old::SecurityGroup { uuid, name: own_name, filter, rest: _ } = group;
    let old::SecurityGroupFilter {
        id,
        name,
        description,
        project_id,
        tenant_id,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        limit,
        marker,
        sort_key,
        sort_dir,
        rest: _,
    } = filter.unwrap_or_default();
    let has_uuid = uuid.as_ref().is_some_and(|uuid| !uuid.is_empty());
    at.record_rename("id", if has_uuid { "uuid" } else { "filter.id" });

    let at = &at.field("filter");
    at.drop_field("limit", limit, NO_SUCH_FIELD);
    at.drop_field("marker", marker, NO_SUCH_FIELD);
    at.drop_field("sortKey", sort_key, NO_SUCH_FIELD);
    at.drop_field("sortDir", sort_dir, NO_SUCH_FIELD);

    let uuid = StringField { name: "uuid", value: uuid };
    let filter_id = StringField { name: "id", value: id };
    let own_name = StringField { name: "name", value: own_name };
    let filter_name = StringField { name: "name", value: name };
    new::SecurityGroupFilter {
        id: prefer(uuid, filter_id, at),
        name: prefer(own_name, filter_name, at),
        project_id: merge_project_ids(project_id, tenant_id, at),
        description,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        rest: Rest::default(),
    }
}
