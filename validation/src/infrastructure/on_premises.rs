//! The rules of an Infrastructure on bare metal and OpenStack.

use std::net::IpAddr;

use machine_api_support::text::quote;
use machine_api_types::FeatureGate;
use machine_api_types::config::v1::{
    DnsRecordsType, PlatformLoadBalancer, PlatformLoadBalancerType, PlatformSpec, PlatformStatus,
};
use machine_api_types::internal::Cursor;

use super::{PLATFORM_SPEC, PLATFORM_STATUS};
use crate::finding::{ADDRESS_SYNTAX, CONFLICT, Rule, warning};
use crate::lists::{check_set, indexed};
use crate::syntax::{is_ip_address, is_ip_range};
use crate::{Context, Reason, Report};

pub(super) fn check_spec(spec: &PlatformSpec, report: &mut Report) {
    for (name, spec) in [("baremetal", &spec.baremetal), ("openstack", &spec.openstack)] {
        let (Some(spec), at) = (spec, &PLATFORM_SPEC.field(name)) else { continue };
        check_virtual_addresses(
            [&spec.api_server_internal_ips, &spec.ingress_ips],
            ADDRESS_SYNTAX,
            at,
            report,
        );
        check_networks(&spec.machine_networks, at, report);
    }
}

pub(super) fn check_status(status: &PlatformStatus, context: &Context, report: &mut Report) {
    // An API server takes any text for an address in the status.
    const ODD_ADDRESS: Rule = warning(Reason::Invalid, "address-syntax");
    macro_rules! check {
        ($($platform:ident),+) => {$(
            if let Some(status) = &status.$platform {
                let at = &PLATFORM_STATUS.field(stringify!($platform));
                let addresses = [&status.api_server_internal_ips, &status.ingress_ips];
                check_virtual_addresses(addresses, ODD_ADDRESS, at, report);
                check_networks(&status.machine_networks, at, report);
                if context.feature_gates.is_enabled(FeatureGate::OnPremDnsRecords) {
                    check_dns_records(&status.dns_records_type, &status.load_balancer, at, report);
                }
            }
        )+};
    }
    check!(baremetal, openstack);
}

pub(super) fn check_addresses(
    list: &Option<Vec<String>>,
    rule: Rule,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    for (index, text) in indexed(list).filter(|(_, text)| !is_ip_address(text)) {
        report.push(rule.at(&at.index(index), format!("{} is not an IP address", quote(text))));
    }
}

fn check_virtual_addresses(
    lists: [&Option<Vec<String>>; 2],
    malformed: Rule,
    holder: &Cursor<'_>,
    report: &mut Report,
) {
    for (name, list) in ["apiServerInternalIPs", "ingressIPs"].into_iter().zip(lists) {
        let at = &holder.field(name);
        check_addresses(list, malformed, at, report);
        if let Some([first, second]) = list.as_deref()
            && let (Ok(first), Ok(second)) = (first.parse::<IpAddr>(), second.parse::<IpAddr>())
            && first.is_ipv4() == second.is_ipv4()
        {
            report.push(
                CONFLICT.at(at, "has two addresses of one IP version; keep at most one of each"),
            );
        }
    }
}

fn check_networks(networks: &Option<Vec<String>>, holder: &Cursor<'_>, report: &mut Report) {
    let at = &holder.field("machineNetworks");
    check_set(networks, at, report);
    for (index, text) in indexed(networks).filter(|(_, text)| !is_ip_range(text)) {
        report.push(
            ADDRESS_SYNTAX.at(
                &at.index(index),
                format!("{} is not a range such as 192.0.2.0/24", quote(text)),
            ),
        );
    }
}

fn check_dns_records(
    records: &Option<DnsRecordsType>,
    balancer: &Option<PlatformLoadBalancer>,
    holder: &Cursor<'_>,
    report: &mut Report,
) {
    let run_by = balancer.as_ref().and_then(|balancer| balancer.type_.as_ref());
    if *records == Some(DnsRecordsType::External)
        && run_by != Some(&PlatformLoadBalancerType::UserManaged)
    {
        report.push(CONFLICT.at(
            &holder.field("dnsRecordsType"),
            "can be External only when loadBalancer.type is UserManaged",
        ));
    }
}
