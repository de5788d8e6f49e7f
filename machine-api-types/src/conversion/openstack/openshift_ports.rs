//! Converts OpenShift's `networks` and `ports` to the `v1alpha7` ports that its controller made of
//! them.

use super::alpha6_to_alpha7::{append_group_ids, convert_binding_profile, merge_uuid_and_filter};
use super::fields::{
    deduplicate_tags, map_items, merge_project_ids, unless_default, unless_empty,
    without_duplicates,
};
use crate::Cursor;
use crate::conversion::trace::Location;
use crate::conversion::warning::WarningKind;
use crate::infrastructure::v1alpha7::openstack as alpha7;
use crate::machine::v1alpha1::openstack as openshift;
use crate::wire::Rest;

const PORTS: Cursor<'_> = Cursor::ROOT.field("ports");
const NETWORKS: Cursor<'_> = Cursor::ROOT.field("networks");

/// Holds a converted entry of `networks`, before its subnets are assigned to ports.
struct Network {
    /// A port with the network's own settings, and no addresses yet.
    port: alpha7::Port,
    subnets: Vec<Subnet>,
}

/// Holds a converted entry of a network's `subnets`.
struct Subnet {
    fixed_ip: alpha7::FixedIp,
    tags: Vec<String>,
    port_security: Option<bool>,
}

/// Converts `networks` to ports.
///
/// An entry that names a network gives one port, with an address in each of its subnets. An entry
/// that names only subnets gives a port for each.
pub(super) fn networks_to_ports(
    networks: Vec<openshift::Network>,
    spec_at: &Location<'_>,
) -> Vec<alpha7::Port> {
    let networks_at = spec_at.field("networks");
    let mut ports = Vec::new();
    for (index, network) in networks.into_iter().enumerate() {
        let at = networks_at.index(index);
        let source = NETWORKS.index(index);
        let has_ignored_filter = network.filter.as_ref().is_some_and(has_ignored_condition);
        let Network { port, subnets } = convert_network(network, &at);

        if port.network.is_some() || (has_ignored_filter && !subnets.is_empty()) {
            spec_at.record_move(&PORTS.index(ports.len()), &source);
            ports.push(port_on_all_subnets(port, subnets, &at));
        } else if subnets.is_empty() {
            at.warn_dropped("it names no network and no subnet, and gave no port before either");
        } else {
            for (subnet_index, subnet) in subnets.into_iter().enumerate() {
                let target = PORTS.index(ports.len());
                spec_at.record_move(&target, &source);
                spec_at.record_move(
                    &target.field("fixedIPs").index(0),
                    &source.field("subnets").index(subnet_index),
                );
                let subnets_at = at.field("subnets");
                ports.push(port_on_subnet(port.clone(), subnet, &subnets_at.index(subnet_index)));
            }
        }
    }
    // A network and its subnets may have the same tags.
    for port in &mut ports {
        port.tags = port.tags.take().map(without_duplicates).and_then(unless_default);
    }
    ports
}

/// Gives a network's one port an address in each of its subnets.
fn port_on_all_subnets(
    mut port: alpha7::Port,
    subnets: Vec<Subnet>,
    network_at: &Location<'_>,
) -> alpha7::Port {
    let subnets_at = network_at.field("subnets");
    for (index, subnet) in subnets.into_iter().enumerate() {
        let at = subnets_at.index(index);
        at.drop_field("portSecurity", subnet.port_security, "set it on the network");
        add_subnet(&mut port, subnet);
    }
    port
}

/// Makes `port` the port of a single subnet.
///
/// The subnet's `portSecurity` then applies, as it does in upstream's converter.
fn port_on_subnet(mut port: alpha7::Port, subnet: Subnet, at: &Location<'_>) -> alpha7::Port {
    if port.disable_port_security.is_some() {
        let reason = "the network's setting takes precedence";
        at.drop_field("portSecurity", subnet.port_security, reason);
    } else if let Some(enabled) = subnet.port_security {
        port.disable_port_security = Some(!enabled);
        at.field("portSecurity").warn(WarningKind::Changed, |target| {
            format!("takes effect in {target}, though OpenShift ignores it; check that you want it")
        });
    }
    add_subnet(&mut port, subnet);
    port
}

/// Returns whether the filter sets a condition that OpenShift ignores.
///
/// Such a condition picks no network, but OpenShift still counts the filter as set.
fn has_ignored_condition(filter: &openshift::NetworkFilter) -> bool {
    let texts = [&filter.status, &filter.marker, &filter.sort_key, &filter.sort_dir];
    texts.into_iter().any(|value| unless_empty(value.as_ref()).is_some())
        || filter.admin_state_up.is_some()
        || filter.shared.is_some()
        || filter.limit.is_some_and(|limit| limit != 0)
}

fn add_subnet(port: &mut alpha7::Port, subnet: Subnet) {
    port.fixed_ips.get_or_insert_default().push(subnet.fixed_ip);
    if !subnet.tags.is_empty() {
        port.tags.get_or_insert_default().extend(subnet.tags);
    }
}

fn convert_network(network: openshift::Network, at: &Location<'_>) -> Network {
    let openshift::Network {
        uuid,
        filter,
        subnets,
        port_tags,
        vnic_type,
        profile,
        port_security,
        no_allowed_address_pairs: _,
        fixed_ip: _,
        rest: _,
    } = network;
    at.record_rename("fixedIPs", "subnets");
    at.record_rename("tags", "portTags");
    at.record_rename("disablePortSecurity", "portSecurity");
    let filter = at.convert_field("filter", filter, convert_network_filter);
    let by_id = |id| alpha7::NetworkFilter::default().with_id(id);
    let port = alpha7::Port {
        network: merge_uuid_and_filter(uuid, filter, by_id, "network", at),
        tags: port_tags,
        vnic_type: unless_empty(vnic_type),
        profile: at.convert_field("profile", profile, convert_binding_profile).flatten(),
        disable_port_security: port_security.map(|enabled| !enabled),
        ..alpha7::Port::default()
    };
    let subnets = at.convert_list("subnets", subnets, convert_subnet).unwrap_or_default();
    Network { port, subnets }
}

fn convert_subnet(subnet: openshift::Subnet, at: &Location<'_>) -> Subnet {
    let openshift::Subnet { uuid, filter, port_tags, port_security, rest: _ } = subnet;
    let filter = at.convert_field("filter", filter, convert_subnet_filter);
    let by_id = |id| alpha7::SubnetFilter::default().with_id(id);
    let subnet = merge_uuid_and_filter(uuid, filter, by_id, "subnet", at);
    let fixed_ip = alpha7::FixedIp { subnet, ..alpha7::FixedIp::default() };
    Subnet { fixed_ip, tags: port_tags.unwrap_or_default(), port_security }
}

fn convert_network_filter(
    filter: openshift::NetworkFilter,
    at: &Location<'_>,
) -> alpha7::NetworkFilter {
    let openshift::NetworkFilter {
        id,
        name,
        description,
        project_id,
        tenant_id,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        status: _,
        admin_state_up: _,
        shared: _,
        limit: _,
        marker: _,
        sort_key: _,
        sort_dir: _,
        rest: _,
    } = filter;
    alpha7::NetworkFilter {
        project_id: merge_project_ids(project_id, tenant_id, at),
        id: unless_empty(id),
        name: unless_empty(name),
        description: unless_empty(description),
        tags: unless_empty(tags),
        tags_any: unless_empty(tags_any),
        not_tags: unless_empty(not_tags),
        not_tags_any: unless_empty(not_tags_any),
        rest: Rest::default(),
    }
}

fn convert_subnet_filter(
    filter: openshift::SubnetFilter,
    at: &Location<'_>,
) -> alpha7::SubnetFilter {
    let openshift::SubnetFilter {
        id,
        name,
        description,
        project_id,
        tenant_id,
        ip_version,
        gateway_ip,
        cidr,
        ipv6_address_mode,
        ipv6_ra_mode,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        network_id: _,
        subnetpool_id: _,
        enable_dhcp: _,
        limit: _,
        marker: _,
        sort_key: _,
        sort_dir: _,
        rest: _,
    } = filter;
    alpha7::SubnetFilter {
        project_id: merge_project_ids(project_id, tenant_id, at),
        id,
        name,
        description,
        ip_version,
        gateway_ip,
        cidr,
        ipv6_address_mode,
        ipv6_ra_mode,
        tags,
        tags_any,
        not_tags,
        not_tags_any,
        rest: Rest::default(),
    }
}

pub(super) fn convert_port(port: openshift::Port, at: &Location<'_>) -> alpha7::Port {
    let openshift::Port {
        network_id,
        fixed_ips,
        name_suffix,
        security_groups,
        description,
        admin_state_up,
        mac_address,
        allowed_address_pairs,
        port_security,
        tags,
        trunk,
        vnic_type,
        profile,
        host_id: _,
        project_id: _,
        tenant_id: _,
        rest: _,
    } = port;
    at.record_rename("network", "networkID");
    at.record_rename("network.id", "networkID");
    at.record_rename("disablePortSecurity", "portSecurity");
    alpha7::Port {
        network: unless_empty(network_id).map(|id| alpha7::NetworkFilter::default().with_id(id)),
        fixed_ips: at.convert_list("fixedIPs", fixed_ips, convert_fixed_ip),
        security_group_filters: append_group_ids(None, security_groups, at),
        allowed_address_pairs: map_items(allowed_address_pairs, convert_address_pair),
        disable_port_security: port_security.map(|enabled| !enabled),
        tags: at.convert_field("tags", tags, deduplicate_tags),
        profile: at.convert_field("profile", profile, convert_binding_profile).flatten(),
        name_suffix,
        description,
        admin_state_up,
        mac_address,
        trunk,
        vnic_type,
        host_id: None,
        propagate_uplink_status: None,
        value_specs: None,
        rest: Rest::default(),
    }
}

fn convert_fixed_ip(fixed_ip: openshift::FixedIp, at: &Location<'_>) -> alpha7::FixedIp {
    let openshift::FixedIp { subnet_id, ip_address, rest: _ } = fixed_ip;
    at.record_rename("subnet", "subnetID");
    at.record_rename("subnet.id", "subnetID");
    alpha7::FixedIp {
        subnet: unless_empty(subnet_id).map(|id| alpha7::SubnetFilter::default().with_id(id)),
        ip_address,
        rest: Rest::default(),
    }
}

fn convert_address_pair(pair: openshift::AddressPair) -> alpha7::AddressPair {
    let openshift::AddressPair { ip_address, mac_address, rest: _ } = pair;
    alpha7::AddressPair {
        ip_address: unless_empty(ip_address),
        mac_address: unless_empty(mac_address),
        rest: Rest::default(),
    }
}
