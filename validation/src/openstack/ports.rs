//! Checks a machine's ports against what Neutron demands.

use std::collections::HashSet;

use machine_api_support::text::{non_empty, quote};
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::unknown_value;
use machine_api_types::internal::wire::{Shape, Wire};
use serde_json::json;

use super::api_family::ApiFamily;
use super::references::{check_id_or_filter, check_security_groups};
use super::server::{check_tag_count, check_text_length, max_user_tags};
use crate::codes::{
    ADDRESS_SYNTAX, DUPLICATE, DUPLICATE_WARNING, TOO_LARGE, UNKNOWN_VALUE, error, warning,
};
use crate::lists::{Duplicate, check_set, check_unique, duplicates, indexed, items};
use crate::syntax::{is_cidr, is_ip_address, is_mac_address};
use crate::{Reason, Report};

/// Bounds the size of a plan, which repeats the machine's security groups and tags for each port.
const MAX_INHERITED_BYTES: usize = 4 << 20;

pub(super) fn check(
    spec: &hub::OpenStackMachineSpec,
    api: ApiFamily,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let at_ports = &at.field("ports");
    if inherited_bytes(spec) > MAX_INHERITED_BYTES {
        let message = "has more than 4 MiB when the machine's groups and tags are counted for \
                       every port; list fewer of them";
        report.push(TOO_LARGE.at(at_ports, message));
        return;
    }
    let machine_tags: HashSet<_> = items(&spec.tags).iter().collect();
    for (index, port) in indexed(&spec.ports) {
        let at = &at_ports.index(index);
        check_id_or_filter(&port.network, &at.field("network"), report);
        check_security_groups(&port.security_groups, api, &at.field("securityGroups"), report);
        check_mac_address(&port.mac_address, &at.field("macAddress"), report);
        check_fixed_ips(port, &at.field("fixedIPs"), report);
        check_address_pairs(port, &at.field("allowedAddressPairs"), report);
        check_port_security(port, api, at, report);
        check_binding(port, at, report);
        check_tags(port, &machine_tags, api, &at.field("tags"), report);
        check_text_length(port.description.as_deref(), &at.field("description"), report);
        check_value_specs(&port.value_specs, &at.field("valueSpecs"), report);
    }
    for Duplicate { index, key, .. } in duplicates(&spec.ports, |port| port.name_suffix.as_deref())
    {
        let message = format!(
            "{} gives two ports one name, and ports are found by name; change one",
            quote(key)
        );
        report.push(DUPLICATE_WARNING.at(&at_ports.index(index).field("nameSuffix"), message));
    }
}

/// Returns the size of the machine's groups and tags, counted once for each port but the first.
fn inherited_bytes(spec: &hub::OpenStackMachineSpec) -> usize {
    let further_ports = items(&spec.ports).len().saturating_sub(1);
    if further_ports == 0 {
        return 0;
    }
    let bytes_per_port = json!([spec.security_groups, spec.tags]).to_string().len();
    bytes_per_port.saturating_mul(further_ports)
}

fn check_fixed_ips(port: &hub::Port, at: &Cursor<'_>, report: &mut Report) {
    for (index, fixed_ip) in indexed(&port.fixed_ips) {
        let at = at.index(index);
        check_id_or_filter(&fixed_ip.subnet, &at.field("subnet"), report);
        check_ip_address(&fixed_ip.ip_address, &at.field("ipAddress"), report);
    }
}

fn check_address_pairs(port: &hub::Port, at: &Cursor<'_>, report: &mut Report) {
    let mut seen = HashSet::new();
    for (index, pair) in indexed(&port.allowed_address_pairs) {
        let at = at.index(index);
        check_mac_address(&pair.mac_address, &at.field("macAddress"), report);
        let Some(address) = pair.ip_address.as_deref() else { continue };
        let at_address = &at.field("ipAddress");
        if !is_ip_address(address) && !is_cidr(address) {
            let message = format!(
                "{} is neither an IP address nor a range such as 192.0.2.0/28",
                quote(address)
            );
            report.push(ADDRESS_SYNTAX.at(at_address, message));
        } else if !seen.insert((address, non_empty(&pair.mac_address))) {
            report.push(DUPLICATE.at(at_address, "repeats an earlier pair; remove one"));
        }
    }
}

/// Checks the form of an IP address, if one is set.
pub(super) fn check_ip_address(address: &Option<String>, at: &Cursor<'_>, report: &mut Report) {
    if let Some(text) = non_empty(address)
        && !is_ip_address(text)
    {
        let message = format!("{} is not an IP address; write one such as 192.0.2.10", quote(text));
        report.push(ADDRESS_SYNTAX.at(at, message));
    }
}

fn check_mac_address(address: &Option<String>, at: &Cursor<'_>, report: &mut Report) {
    if let Some(text) = non_empty(address)
        && !is_mac_address(text)
    {
        let message =
            format!("{} is not a MAC address; write one such as fa:16:3e:00:00:01", quote(text));
        report.push(ADDRESS_SYNTAX.at(at, message));
    }
}

/// Checks a port's security groups and address pairs, which both need port security.
fn check_port_security(port: &hub::Port, api: ApiFamily, at: &Cursor<'_>, report: &mut Report) {
    let at_groups = &at.field("securityGroups");
    if port.enable_port_security != Some(false) {
        if port.security_groups.as_ref().is_some_and(Vec::is_empty) {
            let message = "is empty, which gives the port the machine's groups and not none; for \
                           none, turn port security off";
            report.push(warning(Reason::Invalid, "inherited-groups").at(at_groups, message));
        }
        return;
    }

    // Upstream's controllers leave both out. Only Cluster API's webhook refuses the groups.
    let ignored = warning(Reason::Forbidden, "port-security");
    let no_effect = "has no effect on a port without port security; remove it, or turn that on";
    if !items(&port.security_groups).is_empty() {
        if api == ApiFamily::OpenShift {
            report.push(ignored.at(at_groups, no_effect));
        } else {
            let message =
                "cannot be set on a port without port security; remove it, or turn that on";
            report.push(error(Reason::Forbidden, "port-security").at(at_groups, message));
        }
    }
    if !items(&port.allowed_address_pairs).is_empty() {
        report.push(ignored.at(&at.field("allowedAddressPairs"), no_effect));
    }
}

/// Checks that Neutron has the port's `vnicType`, and that its binding profile suits that type.
fn check_binding(port: &hub::Port, at: &Cursor<'_>, report: &mut Report) {
    use hub::VnicType::{
        AcceleratorDirect, Direct, Macvtap, Normal, RemoteManaged, Vdpa, VirtioForwarder,
    };
    let vnic_type = match &port.vnic_type {
        Some(vnic_type) if !vnic_type.as_str().is_empty() => vnic_type,
        _ => &Normal,
    };
    if !vnic_type.is_known()
        && let Shape::Enum { values, .. } = hub::VnicType::SHAPE
    {
        let message = unknown_value(vnic_type.as_str(), values);
        report.push(UNKNOWN_VALUE.at(&at.field("vnicType"), message));
        return;
    }

    let Some(profile) = &port.profile else { return };
    let can_offload =
        matches!(vnic_type, Direct | Vdpa | VirtioForwarder | RemoteManaged | AcceleratorDirect);
    let can_be_trusted = can_offload || *vnic_type == Macvtap;
    let useless_flag = |name| {
        let message =
            format!("is of no use on a `{vnic_type}` port; set `vnicType: direct`, or remove it");
        warning(Reason::Invalid, "vnic-type").at(&at.field("profile").field(name), message)
    };
    if profile.ovs_hw_offload == Some(true) && !can_offload {
        report.push(useless_flag("ovsHWOffload"));
    }
    if profile.trusted_vf == Some(true) && !can_be_trusted {
        report.push(useless_flag("trustedVF"));
    }
}

/// Checks a port's tags. The port gets the machine's tags too, so those count towards its limit.
fn check_tags(
    port: &hub::Port,
    machine_tags: &HashSet<&String>,
    api: ApiFamily,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    for (index, tag) in indexed(&port.tags) {
        check_text_length(Some(tag), &at.index(index), report);
    }
    check_set(&port.tags, at, report);
    // If the machine alone has too many tags, the finding is on those.
    if machine_tags.len() <= max_user_tags(api) {
        let own = items(&port.tags).iter().filter(|tag| !machine_tags.contains(tag)).count();
        check_tag_count(machine_tags.len() + own, "with the machine's, makes", api, at, report);
    }
}

/// Checks that a port's `valueSpecs` have different names.
pub(super) fn check_value_specs(
    value_specs: &Option<Vec<hub::ValueSpec>>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    check_unique(value_specs, "name", |value_spec| value_spec.name.as_deref(), at, report);
}
