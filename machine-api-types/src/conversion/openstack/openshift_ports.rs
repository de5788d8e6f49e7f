//! OpenShift's `networks` and `ports`, as the `v1alpha7` ports that its controller made of them.

use super::alpha6_to_alpha7::{binding_profile, either, id_or_filter, with_group_ids};
use super::{distinct, filled, from_openshift, text};
use crate::Cursor;
use crate::conversion::WarningKind;
use crate::conversion::trace::At;
use crate::infrastructure::v1alpha7::openstack as capo;
use crate::machine::v1alpha1::openstack as openshift;
use crate::wire::Rest;

/// An entry of `subnets`.
struct Subnet {
    fixed_ip: capo::FixedIp,
    tags: Vec<String>,
    port_security: Option<bool>,
}

/// A network gives one port with an address in each of its subnets. Subnets without a network give
/// a port each.
pub(super) fn of_networks(networks: Vec<openshift::Network>, spec: &At<'_>) -> Vec<capo::Port> {
    let (all_ports, all_networks) = (Cursor::ROOT.field("ports"), Cursor::ROOT.field("networks"));
    let mut ports = Vec::new();
    for (index, network) in networks.into_iter().enumerate() {
        let (origin, networks_here) = (all_networks.index(index), spec.field("networks"));
        let at = networks_here.index(index);
        let has_filter = network.filter.as_ref().is_some_and(has_ignored_condition);
        let (mut port, subnets) = self::network(network, &at);
        let subnets_here = at.field("subnets");
        if port.network.is_some() || (has_filter && !subnets.is_empty()) {
            spec.moved(&all_ports.index(ports.len()), &origin);
            for (index, subnet) in subnets.into_iter().enumerate() {
                subnets_here.index(index).drop_field(
                    "portSecurity",
                    subnet.port_security,
                    "set it on the network",
                );
                add_subnet(&mut port, subnet);
            }
            ports.push(port);
            continue;
        }
        if subnets.is_empty() {
            at.dropped("it names no network and no subnet, and gave no port before either");
        }
        for (index, subnet) in subnets.into_iter().enumerate() {
            let target = all_ports.index(ports.len());
            spec.moved(&target, &origin);
            spec.moved(&target.field("fixedIPs").index(0), &origin.field("subnets").index(index));
            let mut port = port.clone();
            take_port_security(&mut port, subnet.port_security, &subnets_here.index(index));
            add_subnet(&mut port, subnet);
            ports.push(port);
        }
    }
    for port in &mut ports {
        port.tags = port.tags.take().map(distinct).and_then(filled);
    }
    ports
}

/// Such a condition picks no network, but OpenShift still counts the filter as one that is set.
fn has_ignored_condition(filter: &openshift::NetworkFilter) -> bool {
    let texts = [&filter.status, &filter.marker, &filter.sort_key, &filter.sort_dir];
    texts.into_iter().any(|value| text(value.as_ref()).is_some())
        || filter.admin_state_up.is_some()
        || filter.shared.is_some()
        || filter.limit.is_some_and(|limit| limit != 0)
}

fn add_subnet(port: &mut capo::Port, subnet: Subnet) {
    port.fixed_ips.get_or_insert_default().push(subnet.fixed_ip);
    if !subnet.tags.is_empty() {
        port.tags.get_or_insert_default().extend(subnet.tags);
    }
}

/// A subnet with a port of its own gets the setting that it asks for, as in upstream's converter.
fn take_port_security(port: &mut capo::Port, asked: Option<bool>, subnet: &At<'_>) {
    if port.disable_port_security.is_some() {
        subnet.drop_field("portSecurity", asked, "the network's setting takes precedence");
    } else if let Some(on) = asked {
        port.disable_port_security = Some(!on);
        subnet.field("portSecurity").warn(WarningKind::Changed, |target| {
            format!("takes effect in {target}, though OpenShift ignores it; check that you want it")
        });
    }
}

fn network(network: openshift::Network, at: &At<'_>) -> (capo::Port, Vec<Subnet>) {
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
    at.renamed(&[
        ("fixedIPs", "subnets"),
        ("tags", "portTags"),
        ("disablePortSecurity", "portSecurity"),
    ]);
    let filter = at.map("filter", filter, network_filter);
    let port = capo::Port {
        network: id_or_filter(
            uuid,
            filter,
            |id| capo::NetworkFilter::default().with_id(id),
            "network",
            at,
        ),
        tags: port_tags,
        vnic_type: text(vnic_type),
        profile: at.map("profile", profile, binding_profile).flatten(),
        disable_port_security: port_security.map(|on| !on),
        ..capo::Port::default()
    };
    (port, at.each("subnets", subnets, subnet).unwrap_or_default())
}

fn subnet(subnet: openshift::Subnet, at: &At<'_>) -> Subnet {
    let openshift::Subnet { uuid, filter, port_tags, port_security, rest: _ } = subnet;
    let filter = at.map("filter", filter, subnet_filter);
    let subnet =
        id_or_filter(uuid, filter, |id| capo::SubnetFilter::default().with_id(id), "subnet", at);
    let fixed_ip = capo::FixedIp { subnet, ..capo::FixedIp::default() };
    Subnet { fixed_ip, tags: port_tags.unwrap_or_default(), port_security }
}

fn network_filter(filter: openshift::NetworkFilter, at: &At<'_>) -> capo::NetworkFilter {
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
    capo::NetworkFilter {
        project_id: either(("projectId", project_id), ("tenantId", tenant_id), at),
        id: text(id),
        name: text(name),
        description: text(description),
        tags: text(tags),
        tags_any: text(tags_any),
        not_tags: text(not_tags),
        not_tags_any: text(not_tags_any),
        rest: Rest::default(),
    }
}

fn subnet_filter(filter: openshift::SubnetFilter, at: &At<'_>) -> capo::SubnetFilter {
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
    capo::SubnetFilter {
        project_id: either(("projectId", project_id), ("tenantId", tenant_id), at),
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

pub(super) fn port(port: openshift::Port, at: &At<'_>) -> capo::Port {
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
    at.renamed(&[
        ("network", "networkID"),
        ("network.id", "networkID"),
        ("disablePortSecurity", "portSecurity"),
    ]);
    let pair = |openshift::AddressPair { ip_address, mac_address, rest: _ }| capo::AddressPair {
        ip_address: text(ip_address),
        mac_address: text(mac_address),
        rest: Rest::default(),
    };
    capo::Port {
        network: text(network_id).map(|id| capo::NetworkFilter::default().with_id(id)),
        fixed_ips: at.each("fixedIPs", fixed_ips, fixed_ip),
        security_group_filters: with_group_ids(None, security_groups, at),
        allowed_address_pairs: allowed_address_pairs.map(|all| all.into_iter().map(pair).collect()),
        disable_port_security: port_security.map(|on| !on),
        tags: at.map("tags", tags, from_openshift::tags),
        profile: at.map("profile", profile, binding_profile).flatten(),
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

fn fixed_ip(fixed_ip: openshift::FixedIp, at: &At<'_>) -> capo::FixedIp {
    let openshift::FixedIp { subnet_id, ip_address, rest: _ } = fixed_ip;
    at.renamed(&[("subnet", "subnetID"), ("subnet.id", "subnetID")]);
    capo::FixedIp {
        subnet: text(subnet_id).map(|id| capo::SubnetFilter::default().with_id(id)),
        ip_address,
        rest: Rest::default(),
    }
}
