//! Compares the fencing entries with `platform.baremetal.hosts`, which name the same BMCs.
//!
//! An entry leads to a host in two ways: by its node's name, and by its BMC's address. Both should
//! lead to the same control-plane host.

use std::ptr;

use machine_api_support::text::{non_empty, quote};
use machine_api_types::install::{BareMetalHost, BmcAddress, FencingCredential, InstallConfig};
use machine_api_types::internal::Cursor;

use super::credentials::{MAX_COMPARED_ENTRIES, address_of};
use super::paths::CREDENTIALS;
use crate::codes::{Rule, warning};
use crate::lists::items;
use crate::{Reason, Report};

const MISMATCH: Rule = warning(Reason::Invalid, "bmc-mismatch");

/// Holds the hosts that one fencing entry leads to.
struct MatchedHosts<'a> {
    /// The host of the node that the entry names.
    by_name: Option<&'a BareMetalHost>,
    /// The host whose BMC has the entry's address.
    by_address: Option<&'a BareMetalHost>,
}

pub(super) fn check(config: &InstallConfig, report: &mut Report) {
    let Some(platform) = &config.platform else { return };
    let Some(baremetal) = &platform.baremetal else { return };
    let hosts = items(&baremetal.hosts);

    let mut fenced_hosts = Vec::new();
    let entries = config.fencing_credentials().iter().take(MAX_COMPARED_ENTRIES);
    for (index, entry) in entries.enumerate() {
        let Some(address) = address_of(entry) else { continue };
        let at = &CREDENTIALS.index(index);
        let matched = match_hosts(entry, &address, hosts);
        if let Some(message) = describe_mismatch(&matched, &address, hosts, &fenced_hosts) {
            report.push(MISMATCH.at(&at.field("address"), message));
            continue;
        }
        if let Some(host) = matched.by_address {
            check_login(host, entry, at, report);
        }
        if let Some(host) = matched.by_name {
            fenced_hosts.push(host);
        }
    }
}

fn match_hosts<'a>(
    entry: &FencingCredential,
    address: &BmcAddress,
    hosts: &'a [BareMetalHost],
) -> MatchedHosts<'a> {
    let has_address = |host: &BareMetalHost| is_bmc_of(host, address) == Some(true);
    let by_name = hosts.iter().find(|host| is_node_of(host, entry));
    // Several hosts may have the address, and then the named one is meant.
    let by_address = match by_name {
        Some(host) if has_address(host) => Some(host),
        _ => hosts.iter().find(|host| has_address(host)),
    };
    MatchedHosts { by_name, by_address }
}

/// Returns a message if the entry's address does not fit the hosts. `fenced_hosts` are those that
/// earlier entries are for.
fn describe_mismatch(
    matched: &MatchedHosts<'_>,
    address: &BmcAddress,
    hosts: &[BareMetalHost],
    fenced_hosts: &[&BareMetalHost],
) -> Option<String> {
    let has_readable_bmc = |host: &BareMetalHost| is_bmc_of(host, address).is_some();
    match (matched.by_name, matched.by_address) {
        (Some(named), Some(addressed)) if !ptr::eq(named, addressed) => Some(format!(
            "is the BMC of the host {}, so fencing {} would power off the wrong machine; swap or \
             mend the addresses",
            name_of(addressed),
            name_of(named)
        )),
        (Some(named), None) if has_readable_bmc(named) => Some(format!(
            "is not the BMC that the host {} has; mend one of the two",
            name_of(named)
        )),
        (Some(host), _) | (None, Some(host)) => describe_unfit_host(host, fenced_hosts),
        (None, None) if hosts.iter().filter(|host| has_readable_bmc(host)).count() >= 2 => {
            let message =
                "is the BMC of none of the hosts, and the entry names none of them; mend it";
            Some(message.to_owned())
        }
        (None, None) => None,
    }
}

/// Returns a message if `host` already has a fencing entry, or is a worker.
fn describe_unfit_host(host: &BareMetalHost, fenced_hosts: &[&BareMetalHost]) -> Option<String> {
    let problem = if fenced_hosts.iter().any(|fenced| ptr::eq(*fenced, host)) {
        "as an earlier entry is; each node needs its own entry"
    } else if host.role.as_deref() == Some("worker") {
        "which is a worker; fence the two control-plane nodes"
    } else {
        return None;
    };
    Some(format!("is for the host {}, {problem}", name_of(host)))
}

/// Returns whether `entry` names the node of `host`, by its name or its MAC address.
fn is_node_of(host: &BareMetalHost, entry: &FencingCredential) -> bool {
    // A host's name may be only the first part of its node's.
    let short_name = non_empty(&entry.host_name).and_then(|name| name.split('.').next());
    let is_named = |name: &str| entry.is_for(name) || short_name == Some(name);
    non_empty(&host.name).is_some_and(is_named)
        || non_empty(&host.boot_mac_address).is_some_and(is_named)
}

/// Returns whether `address` is that of the host's BMC, or `None` if the host has no address that
/// can be read.
fn is_bmc_of(host: &BareMetalHost, address: &BmcAddress) -> Option<bool> {
    let text = host.bmc.as_ref()?.address.as_ref()?;
    if let Ok(host_address) = text.parse() {
        return Some(is_same_bmc(&host_address, address));
    }
    // Under another protocol than Redfish, only the host name can be compared.
    let after_scheme = text.expose().split_once("://").map_or(text.expose(), |(_, rest)| rest);
    let as_redfish: BmcAddress = format!("redfish://{after_scheme}").parse().ok()?;
    Some(as_redfish.host() == address.host())
}

fn is_same_bmc(one: &BmcAddress, other: &BmcAddress) -> bool {
    let is_same_system = match (one.system_id(), other.system_id()) {
        (Some(one), Some(other)) => one == other,
        // Either may leave the system out, where its BMC has only one.
        _ => true,
    };
    let has_default_ports = one.stated_port().is_none() && other.stated_port().is_none();
    let differs_only_in_transport =
        has_default_ports && one.stated_transport() != other.stated_transport();
    let is_same_port = one.port() == other.port() || differs_only_in_transport;
    one.host() == other.host() && is_same_port && is_same_system
}

/// Warns if a host and its entry disagree on an account's password, or on the BMC's certificate.
///
/// Another account is no contradiction, since fencing may have one of its own.
fn check_login(
    host: &BareMetalHost,
    entry: &FencingCredential,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(bmc) = &host.bmc else { return };
    if bmc.username == entry.username && bmc.password.is_some() && bmc.password != entry.password {
        let message = format!(
            "is not what the host {} has for the same account; mend one of the two",
            name_of(host)
        );
        report.push(MISMATCH.at(&at.field("password"), message));
    }
    if bmc.disable_certificate_verification == Some(true) && entry.verifies_certificate() {
        let message = format!(
            "is Enabled, but the host {} does not check this BMC's certificate; make sure that the \
             nodes trust it, or set Disabled",
            name_of(host)
        );
        report.push(MISMATCH.at(&at.field("certificateVerification"), message));
    }
}

/// Returns a host's name, or else its MAC address, quoted for a message.
fn name_of(host: &BareMetalHost) -> String {
    quote(non_empty(&host.name).or(non_empty(&host.boot_mac_address)).unwrap_or_default())
}
