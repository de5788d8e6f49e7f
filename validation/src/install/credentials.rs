//! Checks the fencing entries.
//!
//! An entry names a node, and has the address and login of the BMC (baseboard management
//! controller) through which the other node powers it off.

use machine_api_support::names::is_dns_subdomain;
use machine_api_support::text::non_empty;
use machine_api_types::install::{BmcAddress, FencingCredential, Transport};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;

use crate::codes::{ADDRESS_SYNTAX, DUPLICATE, REQUIRED, Rule, error, warning};
use crate::{Reason, Report};

const BMC_ADDRESS: Rule = error(Reason::Invalid, "bmc-address");
const PLACEHOLDER: Rule = warning(Reason::Invalid, "placeholder");

/// Bounds the comparison of entries with each other. With more than two there is an error already.
pub(super) const MAX_COMPARED_ENTRIES: usize = 16;

pub(super) fn check(entries: &[FencingCredential], at_list: &Cursor<'_>, report: &mut Report) {
    for (index, entry) in entries.iter().enumerate() {
        let at = &at_list.index(index);
        if entry.node().is_none() {
            let message = "does not say which node it powers off; set `hostName` or `macAddress`";
            report.push(REQUIRED.at(at, message));
        }
        check_host_name(entry, &at.field("hostName"), report);
        check_mac_address(entry, &at.field("macAddress"), report);
        check_address(entry, &at.field("address"), report);
        check_login(entry, at, report);
        let earlier = &entries[..index.min(MAX_COMPARED_ENTRIES)];
        check_is_distinct(entry, earlier, at, report);
    }
}

/// Returns an entry's BMC address, if it has one that can be parsed.
pub(super) fn address_of(entry: &FencingCredential) -> Option<BmcAddress> {
    entry.address.as_ref()?.parse().ok()
}

fn check_host_name(entry: &FencingCredential, at: &Cursor<'_>, report: &mut Report) {
    let Some(name) = non_empty(&entry.host_name) else { return };
    if is_placeholder(name) {
        return;
    }
    // The value is not quoted: an address or the next line may have got into it, with a password.
    if name.contains([':', '/', '@']) {
        let message = "is not a host name; check its value, and the indentation of the next line";
        report.push(error(Reason::Invalid, "name-syntax").at(at, message));
    } else if !is_dns_subdomain(name) {
        let message =
            "can name neither a node nor its Secret; use lower-case letters, digits, `-` and `.`";
        report.push(warning(Reason::Invalid, "name-syntax").at(at, message));
    }
}

fn check_mac_address(entry: &FencingCredential, at: &Cursor<'_>, report: &mut Report) {
    if let Some([first_byte, ..]) = entry.mac() {
        let is_multicast = first_byte & 1 == 1;
        if is_multicast {
            let message = "is a multicast address; use that of one of the node's interfaces";
            report.push(ADDRESS_SYNTAX.at(at, message));
        }
    } else if non_empty(&entry.mac_address).is_some() {
        report.push(ADDRESS_SYNTAX.at(at, "is not a MAC address such as 52:54:00:12:34:56"));
    }
}

fn check_address(entry: &FencingCredential, at: &Cursor<'_>, report: &mut Report) {
    let Some(text) = &entry.address else { return };
    if text.expose().is_empty() {
        return;
    }
    match text.parse() {
        Ok(address) => check_address_is_usable(&address, at, report),
        Err(error) => report.push(BMC_ADDRESS.at(at, error.to_string())),
    }
}

/// Checks that Pacemaker can fence a node through this address.
///
/// The installer refuses only the first of these problems. The others show only when a node has to
/// be fenced.
fn check_address_is_usable(address: &BmcAddress, at: &Cursor<'_>, report: &mut Report) {
    if address.stated_port().is_none() && address.stated_transport().is_none() {
        let scheme = address.scheme().split_once('+').map_or(address.scheme(), |(name, _)| name);
        let advice = format!("add one, or begin it with {scheme}+https://");
        if !scheme.contains("redfish") && !scheme.contains("http") {
            report.push(BMC_ADDRESS.at(at, format!("has no port; {advice}")));
            return;
        }
        let message = format!("has no port, so no fencing device can be made from it; {advice}");
        report.push(warning(Reason::Invalid, "bmc-port").at(at, message));
    }
    if address.stated_transport() == Some(Transport::Http) {
        let message = "says http, but Pacemaker's fence agent speaks only HTTPS; use https";
        report.push(warning(Reason::Invalid, "bmc-http").at(at, message));
    }
    if address.system_id().is_none() {
        let message =
            "names no system, so there is nothing to power off; end it with /redfish/v1/Systems/ID";
        report.push(warning(Reason::Invalid, "bmc-system").at(at, message));
    }
    if is_placeholder(address.path()) {
        report.push(PLACEHOLDER.at(at, "has an unfilled placeholder; substitute it first"));
    }
    if address.had_login() {
        let message = "has a login, which fencing ignores and logs may show; use `username` and \
                       `password` alone";
        report.push(warning(Reason::Invalid, "bmc-login").at(at, message));
    }
}

/// Checks the password and the user name. No message shows any part of either.
fn check_login(entry: &FencingCredential, at: &Cursor<'_>, report: &mut Report) {
    if let Some(password) = &entry.password {
        let at = &at.field("password");
        if is_whole_placeholder(password.expose()) {
            let message = "looks like an unfilled placeholder; substitute it first";
            report.push(PLACEHOLDER.at(at, message));
        } else {
            check_shell_characters(password.expose(), at, report);
        }
    }
    if let Some(username) = &entry.username
        && !is_placeholder(username)
    {
        check_shell_characters(username, &at.field("username"), report);
    }
}

fn is_whole_placeholder(text: &str) -> bool {
    text.starts_with(['$', '<']) && text.ends_with(['}', '>']) && is_placeholder(text)
}

/// Warns of characters that a shell acts on, since the etcd operator puts the login into a bash
/// command as it is.
fn check_shell_characters(text: &str, at: &Cursor<'_>, report: &mut Report) {
    let is_special = |letter: char| letter.is_whitespace() || "$;&|<>()'\"`\\".contains(letter);
    if text.contains(is_special) {
        let message = "has a space, a quote or another character that a shell acts on, so the \
                       cluster may fail to set up fencing; use letters, digits and `-_.+=@`";
        report.push(warning(Reason::Invalid, "bmc-shell").at(at, message));
    }
}

/// Refuses an entry for the same node, or the same Redfish system, as an earlier entry.
fn check_is_distinct(
    entry: &FencingCredential,
    earlier: &[FencingCredential],
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let message = |what: &str, first: usize| {
        format!("names the same {what} as entry {first}; each node needs its own entry")
    };
    if let Some(name) = non_empty(&entry.host_name)
        && let Some(first) = earlier.iter().position(|other| other.is_for(name))
    {
        report.push(DUPLICATE.at(&at.field("hostName"), message("node", first)));
    }
    if let Some(mac) = entry.mac()
        && let Some(first) = earlier.iter().position(|other| other.mac() == Some(mac))
    {
        report.push(DUPLICATE.at(&at.field("macAddress"), message("node", first)));
    }
    if let Some(address) = address_of(entry) {
        let has_same_system = |other: &FencingCredential| {
            address_of(other).is_some_and(|other| other.is_same_system(&address))
        };
        if let Some(first) = earlier.iter().position(has_same_system) {
            report.push(DUPLICATE.at(&at.field("address"), message("system", first)));
        }
    }
}
