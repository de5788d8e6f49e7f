//! What Neutron demands of a port.

use std::collections::HashSet;

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::wire::{Shape, Wire};
use serde_json::json;

use super::references::{check_id_or_filter, check_security_groups};
use super::server::{check_tag_count, check_text_length, room_for_tags};
use super::{Api, TOO_LARGE, hub};
use crate::finding::{ADDRESS_SYNTAX, DUPLICATE, UNKNOWN_VALUE, error, warning};
use crate::lists::{Repeat, check_set, check_unique, indexed, repeats};
use crate::syntax::{is_ip_address, is_ip_range, is_mac_address};
use crate::{Reason, Report};
use machine_api_types::internal::check::unknown_value;

/// Each port is created with the machine's groups and tags, so a plan has them once for each.
const MAX_INHERITED_BYTES: usize = 4 << 20;

fn inherited_bytes(spec: &hub::OpenStackMachineSpec) -> usize {
    let further_ports = spec.ports.as_ref().map_or(0, Vec::len).saturating_sub(1);
    if further_ports == 0 {
        return 0;
    }
    json!([spec.security_groups, spec.tags]).to_string().len().saturating_mul(further_ports)
}

pub(super) fn check(
    spec: &hub::OpenStackMachineSpec,
    api: Api,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let ports = &at.field("ports");
    if inherited_bytes(spec) > MAX_INHERITED_BYTES {
        let message = "has more than 4 MiB when the machine's groups and tags are counted for \
                       every port; list fewer of them";
        return report.push(TOO_LARGE.at(ports, message));
    }
    let inherited: HashSet<_> = spec.tags.iter().flatten().collect();
    for (index, port) in indexed(&spec.ports) {
        let at = &ports.index(index);
        check_id_or_filter(&port.network, &at.field("network"), report);
        check_security_groups(&port.security_groups, api, &at.field("securityGroups"), report);
        check_addresses(port, at, report);
        filtering_needs_port_security(port, api, at, report);
        check_binding(port, at, report);
        check_tags(port, &inherited, api, &at.field("tags"), report);
        check_text_length(port.description.as_deref(), &at.field("description"), report);
        check_unique(
            &port.value_specs,
            "name",
            |spec| spec.name.as_deref(),
            &at.field("valueSpecs"),
            report,
        );
    }
    for Repeat { index, key, .. } in repeats(&spec.ports, |port| port.name_suffix.as_deref()) {
        let message = format!(
            "{} gives two ports one name, and ports are found by name; change one",
            quote(key)
        );
        report.push(
            warning(Reason::Duplicate, "duplicate")
                .at(&ports.index(index).field("nameSuffix"), message),
        );
    }
}

fn check_addresses(port: &hub::Port, at: &Cursor<'_>, report: &mut Report) {
    check_mac_address(&port.mac_address, &at.field("macAddress"), report);
    let (fixed_ips, pairs) = (at.field("fixedIPs"), at.field("allowedAddressPairs"));
    for (index, fixed_ip) in indexed(&port.fixed_ips) {
        let at = fixed_ips.index(index);
        check_id_or_filter(&fixed_ip.subnet, &at.field("subnet"), report);
        check_ip_address(non_empty(&fixed_ip.ip_address), &at.field("ipAddress"), report);
    }
    let mut seen = HashSet::new();
    for (index, pair) in indexed(&port.allowed_address_pairs) {
        let at = pairs.index(index);
        check_mac_address(&pair.mac_address, &at.field("macAddress"), report);
        let Some(address) = pair.ip_address.as_deref() else { continue };
        if !is_ip_address(address) && !is_ip_range(address) {
            let message = format!(
                "{} is neither an IP address nor a range such as 192.0.2.0/28",
                quote(address)
            );
            report.push(ADDRESS_SYNTAX.at(&at.field("ipAddress"), message));
        } else if !seen.insert((address, non_empty(&pair.mac_address))) {
            report
                .push(DUPLICATE.at(&at.field("ipAddress"), "repeats an earlier pair; remove one"));
        }
    }
}

pub(super) fn check_ip_address(address: Option<&str>, at: &Cursor<'_>, report: &mut Report) {
    if let Some(text) = address.filter(|text| !is_ip_address(text)) {
        let message = format!("{} is not an IP address; write one such as 192.0.2.10", quote(text));
        report.push(ADDRESS_SYNTAX.at(at, message));
    }
}

fn check_mac_address(address: &Option<String>, at: &Cursor<'_>, report: &mut Report) {
    if let Some(text) = non_empty(address).filter(|text| !is_mac_address(text)) {
        let message =
            format!("{} is not a MAC address; write one such as fa:16:3e:00:00:01", quote(text));
        report.push(ADDRESS_SYNTAX.at(at, message));
    }
}

fn filtering_needs_port_security(port: &hub::Port, api: Api, at: &Cursor<'_>, report: &mut Report) {
    let has_groups = port.security_groups.as_ref().is_some_and(|groups| !groups.is_empty());
    let has_pairs = port.allowed_address_pairs.as_ref().is_some_and(|pairs| !pairs.is_empty());
    if port.enable_port_security == Some(false) {
        let left_out = |name| {
            let message =
                "has no effect on a port without port security; remove it, or turn that on";
            warning(Reason::Forbidden, "port-security").at(&at.field(name), message)
        };
        // Upstream's controllers leave both out. Only Cluster API's webhook refuses the groups.
        if has_groups && api == Api::OpenShift {
            report.push(left_out("securityGroups"));
        } else if has_groups {
            let message =
                "cannot be set on a port without port security; remove it, or turn that on";
            let rule = error(Reason::Forbidden, "port-security");
            report.push(rule.at(&at.field("securityGroups"), message));
        }
        if has_pairs {
            report.push(left_out("allowedAddressPairs"));
        }
    } else if port.security_groups.is_some() && !has_groups {
        let message = "is empty, which gives the port the machine's groups and not none; for none, turn port security off";
        report.push(
            warning(Reason::Invalid, "inherited-groups").at(&at.field("securityGroups"), message),
        );
    }
}

fn check_binding(port: &hub::Port, at: &Cursor<'_>, report: &mut Report) {
    use hub::VnicType::{
        AcceleratorDirect, Direct, Macvtap, Normal, RemoteManaged, Vdpa, VirtioForwarder,
    };
    let vnic_type =
        port.vnic_type.as_ref().filter(|found| !found.as_str().is_empty()).unwrap_or(&Normal);
    if let (false, Shape::Enum { values, .. }) = (vnic_type.is_known(), hub::VnicType::SHAPE) {
        return report.push(
            UNKNOWN_VALUE.at(&at.field("vnicType"), unknown_value(vnic_type.as_str(), values)),
        );
    }
    let Some(profile) = &port.profile else { return };
    let can_offload =
        matches!(vnic_type, Direct | Vdpa | VirtioForwarder | RemoteManaged | AcceleratorDirect);
    let flags = [
        ("ovsHWOffload", profile.ovs_hw_offload, can_offload),
        ("trustedVF", profile.trusted_vf, can_offload || *vnic_type == Macvtap),
    ];
    for (name, ..) in flags.iter().filter(|(_, flag, is_usable)| *flag == Some(true) && !is_usable)
    {
        let message =
            format!("is of no use on a `{vnic_type}` port; set `vnicType: direct`, or remove it");
        report.push(
            warning(Reason::Invalid, "vnic-type").at(&at.field("profile").field(name), message),
        );
    }
}

fn check_tags(
    port: &hub::Port,
    inherited: &HashSet<&String>,
    api: Api,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    for (index, tag) in indexed(&port.tags) {
        check_text_length(Some(tag), &at.index(index), report);
    }
    check_set(&port.tags, at, report);
    // Too many of the machine's own have a finding there.
    if inherited.len() <= room_for_tags(api) {
        let own = port.tags.iter().flatten().filter(|tag| !inherited.contains(tag)).count();
        check_tag_count(inherited.len() + own, "with the machine's, makes", api, at, report);
    }
}
