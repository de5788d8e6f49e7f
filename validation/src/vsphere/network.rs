//! Checks the network adapters, and their static addresses.

use std::net::{IpAddr, Ipv6Addr};

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::vsphere::{NetworkDevice, NetworkSpec};

use crate::codes::{
    ADDRESS_SYNTAX, ADDRESS_SYNTAX_WARNING, NO_EFFECT, REQUIRED, Rule, UNSET, warning,
};
use crate::lists::{indexed, items};
use crate::machine_context::MachineContext;
use crate::syntax::{is_cidr, is_ip_address};
use crate::{Reason, Report};

const SHARED_ADDRESS: Rule = warning(Reason::Duplicate, "shared-address");

pub(super) fn check(
    network: &Option<NetworkSpec>,
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let at_devices = at.field("devices");
    let devices = network.as_ref().map_or(&[][..], |network| items(&network.devices));
    if devices.is_empty() {
        report.push(REQUIRED.at(&at_devices, "is required; add a device with a networkName"));
    }
    for (index, device) in devices.iter().enumerate() {
        let at = at_devices.index(index);
        if non_empty(&device.network_name).is_none() {
            let message = "is required; set it to the name of a network or a port group";
            report.push(REQUIRED.at(&at.field("networkName"), message));
        }
        check_addresses(device, machine, &at.field("ipAddrs"), report);
        check_pools(device, &at.field("addressesFromPools"), report);
        check_gateway(device, &at, report);
        check_nameservers(device, &at.field("nameservers"), report);
    }
}

/// Refuses an address that the controller cannot parse, and warns of one that machines would share.
fn check_addresses(
    device: &NetworkDevice,
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    for (index, address) in indexed(&device.ip_addrs) {
        if is_placeholder(address) {
            continue;
        }
        if parse_static_address(address).is_none() {
            let message = format!(
                "{} is not an IP address with a prefix length; write it like 192.0.2.10/24",
                quote(address)
            );
            report.push(ADDRESS_SYNTAX.at(&at.index(index), message));
        } else if machine.has_several_replicas {
            let message = "is given to every machine of the set; use addressesFromPools or DHCP";
            report.push(SHARED_ADDRESS.at(&at.index(index), message));
        }
    }
}

/// Warns of a pool that no IPAM controller would find.
fn check_pools(device: &NetworkDevice, at: &Cursor<'_>, report: &mut Report) {
    let message = "is not set, so the machine waits for its address for ever; set it";
    for (index, pool) in indexed(&device.addresses_from_pools) {
        if non_empty(&pool.resource).is_none() {
            report.push(UNSET.at(&at.index(index).field("resource"), message));
        }
        if non_empty(&pool.name).is_none() {
            report.push(UNSET.at(&at.index(index).field("name"), message));
        }
    }
}

/// Checks the gateway of the device whose path is `at`.
fn check_gateway(device: &NetworkDevice, at: &Cursor<'_>, report: &mut Report) {
    let Some(text) = non_empty(&device.gateway) else { return };
    if is_placeholder(text) {
        return;
    }
    let at_gateway = at.field("gateway");
    let has_pools = !items(&device.addresses_from_pools).is_empty();
    let Some(gateway) = parse_gateway(text) else {
        // The controller does not parse this gateway if a pool supplies another.
        let rule = if has_pools { ADDRESS_SYNTAX_WARNING } else { ADDRESS_SYNTAX };
        let message = format!("{} is not an IP address; write it like 192.0.2.1", quote(text));
        report.push(rule.at(&at_gateway, message));
        return;
    };

    // An address that cannot be read has a finding of its own, and may be of either version.
    let may_use_gateway = |address: &String| {
        parse_static_address(address).is_none_or(|address| address.is_ipv4() == gateway.is_ipv4())
    };
    if !has_pools
        && !items(&device.ip_addrs).iter().any(may_use_gateway)
        && !report.has_wrong_type(at)
    {
        let message = "is ignored without an address of its IP version in ipAddrs; \
                       add one, or remove the gateway";
        report.push(NO_EFFECT.at(&at_gateway, message));
    }
}

/// Warns of a nameserver that is no address. The controller passes it on to the VM unchecked.
fn check_nameservers(device: &NetworkDevice, at: &Cursor<'_>, report: &mut Report) {
    for (index, server) in indexed(&device.nameservers) {
        if !is_ip_address(server) && !is_placeholder(server) {
            let message =
                format!("{} is not an IP address; write it like 192.0.2.53", quote(server));
            report.push(ADDRESS_SYNTAX_WARNING.at(&at.index(index), message));
        }
    }
}

/// Returns the address in `text`, if Go's `netip.ParsePrefix` accepts it.
fn parse_static_address(text: &str) -> Option<IpAddr> {
    let (address, prefix_length) = text.split_once('/')?;
    let has_sign_or_padding = prefix_length != "0" && prefix_length.starts_with(['+', '0']);
    if has_sign_or_padding || !is_cidr(text) {
        return None;
    }
    address.parse().ok()
}

/// Parses an address as Go's `netip.ParseAddr` does, which allows a zone, as in `fe80::1%ens192`.
fn parse_gateway(text: &str) -> Option<IpAddr> {
    match text.split_once('%') {
        None => text.parse().ok(),
        Some((_, "")) => None,
        Some((address, _zone)) => address.parse::<Ipv6Addr>().ok().map(IpAddr::V6),
    }
}
