//! `networks` become `ports`, and `profile` gets its two fields.

use machine_api_support::text::quote;

use super::{NO_SUCH_FIELD, filled, text};
use crate::Cursor;
use crate::conversion::WarningKind;
use crate::conversion::trace::At;
use crate::infrastructure::v1alpha6::openstack as old;
use crate::infrastructure::v1alpha7::openstack as new;
use crate::wire::Rest;

const PORTS: Cursor<'_> = Cursor::ROOT.field("ports");

pub(super) fn spec(spec: old::OpenStackMachineSpec, at: &At<'_>) -> new::OpenStackMachineSpec {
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
    let mut first_ports = Vec::new();
    for (index, network) in networks.into_iter().flatten().enumerate() {
        push_ports_of(network, index, at, &mut first_ports);
    }
    new::OpenStackMachineSpec {
        ports: after_networks(first_ports, at.each("ports", ports, port), at),
        security_groups: at.each("securityGroups", security_groups, security_group),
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

/// The old controllers attached `networks` first. `at` is the spec.
pub(super) fn after_networks(
    mut first: Vec<new::Port>,
    own: Option<Vec<new::Port>>,
    at: &At<'_>,
) -> Option<Vec<new::Port>> {
    if first.is_empty() {
        return own;
    }
    for (index, port) in own.into_iter().flatten().enumerate() {
        at.moved(&PORTS.index(first.len()), &PORTS.index(index));
        first.push(port);
    }
    Some(first)
}

/// One port for each subnet, or one for the network if it names none.
fn push_ports_of(network: old::Network, index: usize, spec: &At<'_>, ports: &mut Vec<new::Port>) {
    let old::Network { uuid, filter, subnets, fixed_ip: _, rest: _ } = network;
    let (networks, networks_here) = (Cursor::ROOT.field("networks"), spec.field("networks"));
    let (origin, at) = (networks.index(index), networks_here.index(index));
    let network =
        id_or_filter(uuid, filter, |id| new::NetworkFilter::default().with_id(id), "network", &at);
    let subnets = at.each("subnets", subnets, |subnet, at| {
        let old::Subnet { uuid, filter, rest: _ } = subnet;
        let subnet =
            id_or_filter(uuid, filter, |id| new::SubnetFilter::default().with_id(id), "subnet", at);
        Some(vec![new::FixedIp::default().with_subnet(subnet.unwrap_or_default())])
    });
    for (subnet, fixed_ips) in
        subnets.and_then(filled).unwrap_or(vec![None]).into_iter().enumerate()
    {
        let port = PORTS.index(ports.len());
        spec.moved(&port, &origin);
        spec.moved(&port.field("fixedIPs").index(0), &origin.field("subnets").index(subnet));
        ports.push(new::Port { network: network.clone(), fixed_ips, ..new::Port::default() });
    }
}

/// Joins a `uuid` and a `filter` into the one field `name`.
pub(super) fn id_or_filter<F: Default + PartialEq + serde::Serialize>(
    uuid: Option<String>,
    filter: Option<F>,
    by_id: fn(String) -> F,
    name: &str,
    at: &At<'_>,
) -> Option<F> {
    let target = Cursor::ROOT.field(name);
    let Some(uuid) = text(uuid) else {
        at.moved(&target, &Cursor::ROOT.field("filter"));
        return filter.and_then(filled);
    };
    at.moved(&target.field("id"), &Cursor::ROOT.field("uuid"));
    at.drop_field("filter", filter, "`uuid` takes precedence");
    Some(by_id(uuid))
}

fn port(port: old::Port, at: &At<'_>) -> new::Port {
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
    let filters = at.each("securityGroupFilters", security_group_filters, security_group);
    new::Port {
        security_group_filters: with_group_ids(filters, security_groups, at),
        profile: at.map("profile", profile, binding_profile).flatten(),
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

/// A port's filters, and then its `securityGroups`. An empty list stays one.
pub(super) fn with_group_ids(
    filters: Option<Vec<new::SecurityGroupFilter>>,
    ids: Option<Vec<String>>,
    port: &At<'_>,
) -> Option<Vec<new::SecurityGroupFilter>> {
    let Some(ids) = ids else { return filters };
    let (to, from) =
        (Cursor::ROOT.field("securityGroupFilters"), Cursor::ROOT.field("securityGroups"));
    let mut groups = filters.unwrap_or_default();
    if groups.is_empty() {
        port.moved(&to, &from);
    }
    for (index, id) in ids.into_iter().enumerate() {
        port.moved(&to.index(groups.len()), &from.index(index));
        port.moved(&to.index(groups.len()).field("id"), &from.index(index));
        groups.push(new::SecurityGroupFilter::default().with_id(id));
    }
    Some(groups)
}

pub(super) fn binding_profile(
    profile: old::PortProfile,
    at: &At<'_>,
) -> Option<new::BindingProfile> {
    const ONLY_TWO: &str = "only the `switchdev` capability and `trusted: true` carry over";
    for old::IgnoredSetting { key, capability } in profile.ignored() {
        match capability {
            Some(other) => at.field(key).warn(WarningKind::Dropped, |target| {
                format!("lists {}, which has no effect in {target}: {ONLY_TWO}", quote(other))
            }),
            None => at.field(key).dropped(ONLY_TWO),
        }
    }
    at.moved(
        &Cursor::ROOT.field("ovsHWOffload"),
        &Cursor::ROOT.field(old::PortProfile::CAPABILITIES),
    );
    at.moved(&Cursor::ROOT.field("trustedVF"), &Cursor::ROOT.field(old::PortProfile::TRUSTED));
    filled(new::BindingProfile {
        ovs_hw_offload: filled(profile.ovs_hw_offload()),
        trusted_vf: filled(profile.trusted_vf()),
        rest: Rest::default(),
    })
}

pub(super) fn security_group(group: old::SecurityGroup, at: &At<'_>) -> new::SecurityGroupFilter {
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
    at.renamed(&[(
        "id",
        if uuid.as_ref().is_some_and(|id| !id.is_empty()) { "uuid" } else { "filter.id" },
    )]);
    let at = &at.field("filter");
    at.drop_field("limit", limit, NO_SUCH_FIELD);
    for (name, value) in [("marker", marker), ("sortKey", sort_key), ("sortDir", sort_dir)] {
        at.drop_field(name, value, NO_SUCH_FIELD);
    }
    new::SecurityGroupFilter {
        id: either(("uuid", uuid), ("id", id), at),
        name: either(("name", own_name), ("name", name), at),
        project_id: either(("projectId", project_id), ("tenantId", tenant_id), at),
        description,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        rest: Rest::default(),
    }
}

/// The first of two fields that say the same. `at` holds the second.
pub(super) fn either(
    first: (&str, Option<String>),
    second: (&str, Option<String>),
    at: &At<'_>,
) -> Option<String> {
    let Some(value) = text(first.1) else { return text(second.1) };
    let overruled = second.1.filter(|other| *other != value);
    at.drop_field(
        second.0,
        overruled,
        &format!("the {} {} takes precedence", first.0, quote(&value)),
    );
    Some(value)
}
