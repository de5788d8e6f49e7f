//! The rules of the fencing entries.

use machine_api_support::names::is_dns_subdomain;
use machine_api_support::text::non_empty;
use machine_api_types::install::{BmcAddress, FencingCredential, Transport};
use machine_api_types::internal::Cursor;

use crate::finding::{ADDRESS_SYNTAX, DUPLICATE, REQUIRED, Rule, error, warning};
use crate::{Reason, Report};
use machine_api_types::internal::check::is_placeholder;

const BMC_ADDRESS: Rule = error(Reason::Invalid, "bmc-address");

/// Bounds the search for a repeat. With more entries than two there is an error already.
pub(super) const MOST_COMPARED: usize = 16;

pub(super) fn check(entries: &[FencingCredential], list: &Cursor<'_>, report: &mut Report) {
    for (index, entry) in entries.iter().enumerate() {
        let at = &list.index(index);
        check_node(entry, at, report);
        match entry
            .address
            .as_ref()
            .filter(|text| !text.expose().is_empty())
            .map(|text| text.parse())
        {
            Some(Ok(address)) => check_address(&address, &at.field("address"), report),
            Some(Err(fault)) => {
                report.push(BMC_ADDRESS.at(&at.field("address"), fault.to_string()))
            }
            None => {}
        }
        let password = entry.password.as_ref().map(|password| password.expose());
        if password.is_some_and(is_whole_placeholder) {
            report.push(warning(Reason::Invalid, "placeholder").at(
                &at.field("password"),
                "looks like an unfilled placeholder; substitute it first",
            ));
        } else {
            survives_a_shell(password, &at.field("password"), report);
        }
        let username = entry.username.as_deref().filter(|name| !is_placeholder(name));
        survives_a_shell(username, &at.field("username"), report);
        is_distinct(entry, &entries[..index.min(MOST_COMPARED)], at, report);
    }
}

pub(super) fn address_of(entry: &FencingCredential) -> Option<BmcAddress> {
    entry.address.as_ref()?.parse().ok()
}

/// The etcd operator puts the login into a bash command as it is. The message shows none of it.
fn survives_a_shell(login: Option<&str>, at: &Cursor<'_>, report: &mut Report) {
    let is_special = |letter: char| letter.is_whitespace() || "$;&|<>()'\"`\\".contains(letter);
    if login.is_some_and(|login| login.contains(is_special)) {
        let message = "has a space, a quote or another character that a shell acts on, so the \
                       cluster may fail to set up fencing; use letters, digits and `-_.+=@`";
        report.push(warning(Reason::Invalid, "bmc-shell").at(at, message));
    }
}

fn is_whole_placeholder(text: &str) -> bool {
    text.starts_with(['$', '<']) && text.ends_with(['}', '>']) && is_placeholder(text)
}

fn check_node(entry: &FencingCredential, at: &Cursor<'_>, report: &mut Report) {
    if entry.node().is_none() {
        report.push(
            REQUIRED
                .at(at, "does not say which node it powers off; set `hostName` or `macAddress`"),
        );
    }
    let name = non_empty(&entry.host_name).filter(|name| !is_placeholder(name));
    // No value is quoted here: an address or the next line may have got into it, with a password.
    if name.is_some_and(|name| name.contains([':', '/', '@'])) {
        report.push(error(Reason::Invalid, "name-syntax").at(
            &at.field("hostName"),
            "is not a host name; check its value, and the indentation of the next line",
        ));
    } else if name.is_some_and(|name| !is_dns_subdomain(name)) {
        report.push(warning(Reason::Invalid, "name-syntax").at(
            &at.field("hostName"),
            "can name neither a node nor its Secret; use lower-case letters, digits, `-` and `.`",
        ));
    }
    let fault = match (non_empty(&entry.mac_address), entry.mac()) {
        (Some(_), None) => "is not a MAC address such as 52:54:00:12:34:56".to_owned(),
        (_, Some([first, ..])) if first & 1 == 1 => {
            "is a multicast address; use that of one of the node's interfaces".to_owned()
        }
        _ => return,
    };
    report.push(ADDRESS_SYNTAX.at(&at.field("macAddress"), fault));
}

/// All but the first of these pass the installer, and show only when a node has to be fenced.
fn check_address(address: &BmcAddress, at: &Cursor<'_>, report: &mut Report) {
    let scheme = address.scheme().split('+').next().unwrap_or_default();
    let has_no_port = address.stated_port().is_none() && address.stated_transport().is_none();
    if has_no_port && !scheme.contains("redfish") && !scheme.contains("http") {
        return report.push(
            BMC_ADDRESS.at(at, format!("has no port; add one, or begin it with {scheme}+https://")),
        );
    }
    let mut warn =
        |code, message: &str| report.push(warning(Reason::Invalid, code).at(at, message));
    if has_no_port {
        warn(
            "bmc-port",
            &format!(
                "has no port, so no fencing device can be made from it; add one, or begin it with {scheme}+https://"
            ),
        );
    }
    if address.stated_transport() == Some(Transport::Http) {
        warn("bmc-http", "says http, but Pacemaker's fence agent speaks only HTTPS; use https");
    }
    if address.system_id().is_none() {
        warn(
            "bmc-system",
            "names no system, so there is nothing to power off; end it with /redfish/v1/Systems/ID",
        );
    }
    if is_placeholder(address.path()) {
        warn("placeholder", "has an unfilled placeholder; substitute it first");
    }
    if address.had_login() {
        warn(
            "bmc-login",
            "has a login, which fencing ignores and logs may show; use `username` and `password` alone",
        );
    }
}

fn is_distinct(
    entry: &FencingCredential,
    earlier: &[FencingCredential],
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let mut refuse = |field, what: &str, is_same: &dyn Fn(&FencingCredential) -> bool| {
        if let Some(first) = earlier.iter().position(is_same) {
            report.push(DUPLICATE.at(
                &at.field(field),
                format!("names the same {what} as entry {first}; each node needs its own entry"),
            ));
        }
    };
    if let Some(name) = non_empty(&entry.host_name) {
        refuse("hostName", "node", &|other| other.is_for(name));
    }
    if let Some(mac) = entry.mac() {
        refuse("macAddress", "node", &|other| other.mac() == Some(mac));
    }
    if let Some(address) = address_of(entry) {
        refuse("address", "system", &|other| {
            address_of(other).is_some_and(|other| other.is_same_system(&address))
        });
    }
}
