//! Holds the fencing entries against the bare-metal hosts, which name the same BMCs.

use std::ptr;

use machine_api_support::text::{non_empty, quote};
use machine_api_types::install::{BareMetalHost, BmcAddress, FencingCredential, InstallConfig};
use machine_api_types::internal::Cursor;

use super::CREDENTIALS;
use super::credentials::{MOST_COMPARED, address_of};
use crate::finding::{Rule, warning};
use crate::{Reason, Report};

const MISMATCH: Rule = warning(Reason::Invalid, "bmc-mismatch");

pub(super) fn check(config: &InstallConfig, report: &mut Report) {
    let platform = config.platform.as_ref().and_then(|platform| platform.baremetal.as_ref());
    let hosts = platform.and_then(|platform| platform.hosts.as_deref()).unwrap_or_default();
    let mut taken: Vec<&BareMetalHost> = Vec::new();
    for (index, entry) in config.fencing_credentials().iter().enumerate().take(MOST_COMPARED) {
        let (Some(address), at) = (address_of(entry), &CREDENTIALS.index(index)) else { continue };
        let is_behind = |host: &&BareMetalHost| is_bmc_of(host, &address) == Some(true);
        let own = hosts.iter().find(|host| is_node_of(host, entry));
        let mut warn = |field, message: String| report.push(MISMATCH.at(&at.field(field), message));
        match (own, own.filter(is_behind).or_else(|| hosts.iter().find(is_behind))) {
            (Some(own), Some(other)) if !ptr::eq(own, other) => warn(
                "address",
                format!(
                    "is the BMC of the host {}, so fencing {} would power off the wrong machine; swap or mend the addresses",
                    name_of(other),
                    name_of(own)
                ),
            ),
            (Some(own), None) if is_bmc_of(own, &address).is_some() => warn(
                "address",
                format!("is not the BMC that the host {} has; mend one of the two", name_of(own)),
            ),
            (Some(host), _) | (_, Some(host))
                if taken.iter().any(|other| ptr::eq(*other, host)) =>
            {
                warn(
                    "address",
                    format!(
                        "is for the host {}, as an earlier entry is; each node needs its own entry",
                        name_of(host)
                    ),
                )
            }
            (Some(host), _) | (_, Some(host)) if host.role.as_deref() == Some("worker") => warn(
                "address",
                format!(
                    "is for the host {}, which is a worker; fence the two control-plane nodes",
                    name_of(host)
                ),
            ),
            (None, None)
                if hosts.iter().filter(|host| is_bmc_of(host, &address).is_some()).count() >= 2 =>
            {
                warn(
                    "address",
                    "is the BMC of none of the hosts, and the entry names none of them; mend it"
                        .to_owned(),
                )
            }
            (own, behind_address) => {
                behind_address.into_iter().for_each(|host| logins_agree(host, entry, at, report));
                taken.extend(own);
            }
        }
    }
}

/// A host's name may be the first part of its node's.
fn is_node_of(host: &BareMetalHost, entry: &FencingCredential) -> bool {
    let short_name = non_empty(&entry.host_name).and_then(|name| name.split('.').next());
    [&host.name, &host.boot_mac_address]
        .into_iter()
        .filter_map(non_empty)
        .any(|name| entry.is_for(name) || short_name == Some(name))
}

/// `None` when the host has no address that can be read.
fn is_bmc_of(host: &BareMetalHost, address: &BmcAddress) -> Option<bool> {
    let text = host.bmc.as_ref()?.address.as_ref()?;
    if let Ok(own) = text.parse() {
        return Some(is_same_bmc(&own, address));
    }
    // Under another protocol, only the host can be compared.
    let rest = text.expose().split_once("://").map_or(text.expose(), |(_, rest)| rest);
    Some(format!("redfish://{rest}").parse::<BmcAddress>().ok()?.host() == address.host())
}

/// Either may leave the system out, where its BMC has only one.
fn is_same_bmc(one: &BmcAddress, other: &BmcAddress) -> bool {
    let is_same_system =
        one.system_id().zip(other.system_id()).is_none_or(|(one, other)| one == other);
    let is_same_port = one.port() == other.port()
        || one.stated_transport() != other.stated_transport()
            && one.stated_port().or(other.stated_port()).is_none();
    one.host() == other.host() && is_same_port && is_same_system
}

/// Another account is no contradiction: fencing may have one of its own.
fn logins_agree(
    host: &BareMetalHost,
    entry: &FencingCredential,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(bmc) = &host.bmc else { return };
    if bmc.username == entry.username && bmc.password.is_some() && bmc.password != entry.password {
        report.push(MISMATCH.at(
            &at.field("password"),
            format!(
                "is not what the host {} has for the same account; mend one of the two",
                name_of(host)
            ),
        ));
    }
    if bmc.disable_certificate_verification == Some(true) && entry.verifies_certificate() {
        let message = format!(
            "is Enabled, but the host {} does not check this BMC's certificate; make sure that the nodes trust it, or set Disabled",
            name_of(host)
        );
        report.push(MISMATCH.at(&at.field("certificateVerification"), message));
    }
}

fn name_of(host: &BareMetalHost) -> String {
    quote(non_empty(&host.name).or(non_empty(&host.boot_mac_address)).unwrap_or_default())
}
