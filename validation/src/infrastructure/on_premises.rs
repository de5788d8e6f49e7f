//! Checks the platform settings of an Infrastructure on bare metal and OpenStack.

use std::net::IpAddr;

use machine_api_support::text::quote;
use machine_api_types::FeatureGate;
use machine_api_types::config::v1::{
    DnsRecordsType, PlatformLoadBalancer, PlatformLoadBalancerType, PlatformSpec, PlatformStatus,
};
use machine_api_types::internal::Cursor;

use super::paths::{PLATFORM_SPEC, PLATFORM_STATUS};
use crate::codes::{ADDRESS_SYNTAX, ADDRESS_SYNTAX_WARNING, CONFLICT, Rule};
use crate::lists::{check_set, indexed};
use crate::syntax::{is_cidr, is_ip_address};
use crate::{Context, Report};

pub(super) fn check_spec(spec: &PlatformSpec, report: &mut Report) {
    for (name, spec) in [("baremetal", &spec.baremetal), ("openstack", &spec.openstack)] {
        let Some(spec) = spec else { continue };
        let at = &PLATFORM_SPEC.field(name);
        let at_api = &at.field("apiServerInternalIPs");
        check_vips(&spec.api_server_internal_ips, ADDRESS_SYNTAX, at_api, report);
        check_vips(&spec.ingress_ips, ADDRESS_SYNTAX, &at.field("ingressIPs"), report);
        check_networks(&spec.machine_networks, &at.field("machineNetworks"), report);
    }
}

pub(super) fn check_status(status: &PlatformStatus, context: &Context, report: &mut Report) {
    // This is a macro because the two platforms have the same fields in different structs.
    macro_rules! check_platform {
        ($status:expr, $at:expr) => {
            // A bad address is only a warning here, since an API server takes any text for one.
            let rule = ADDRESS_SYNTAX_WARNING;
            let at_api = &$at.field("apiServerInternalIPs");
            check_vips(&$status.api_server_internal_ips, rule, at_api, report);
            check_vips(&$status.ingress_ips, rule, &$at.field("ingressIPs"), report);
            check_networks(&$status.machine_networks, &$at.field("machineNetworks"), report);
            if context.feature_gates.is_enabled(FeatureGate::OnPremDnsRecords) {
                check_dns_records(&$status.dns_records_type, &$status.load_balancer, &$at, report);
            }
        };
    }
    if let Some(baremetal) = &status.baremetal {
        let at = PLATFORM_STATUS.field("baremetal");
        check_platform!(baremetal, at);
    }
    if let Some(openstack) = &status.openstack {
        let at = PLATFORM_STATUS.field("openstack");
        check_platform!(openstack, at);
    }
}

/// Reports `rule` for each item that is not an IP address.
pub(super) fn check_addresses(
    list: &Option<Vec<String>>,
    rule: Rule,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    for (index, text) in indexed(list) {
        if !is_ip_address(text) {
            let message = format!("{} is not an IP address", quote(text));
            report.push(rule.at(&at.index(index), message));
        }
    }
}

/// Checks a list of virtual IP addresses, which has at most one of each IP version.
fn check_vips(list: &Option<Vec<String>>, syntax_rule: Rule, at: &Cursor<'_>, report: &mut Report) {
    check_addresses(list, syntax_rule, at, report);
    if let Some([first, second]) = list.as_deref()
        && let Ok(first) = first.parse::<IpAddr>()
        && let Ok(second) = second.parse::<IpAddr>()
        && first.is_ipv4() == second.is_ipv4()
    {
        let message = "has two addresses of one IP version; keep at most one of each";
        report.push(CONFLICT.at(at, message));
    }
}

fn check_networks(networks: &Option<Vec<String>>, at: &Cursor<'_>, report: &mut Report) {
    check_set(networks, at, report);
    for (index, text) in indexed(networks) {
        if !is_cidr(text) {
            let message = format!("{} is not a range such as 192.0.2.0/24", quote(text));
            report.push(ADDRESS_SYNTAX.at(&at.index(index), message));
        }
    }
}

fn check_dns_records(
    records: &Option<DnsRecordsType>,
    balancer: &Option<PlatformLoadBalancer>,
    at_platform: &Cursor<'_>,
    report: &mut Report,
) {
    let balancer_type = balancer.as_ref().and_then(|balancer| balancer.type_.as_ref());
    if *records == Some(DnsRecordsType::External)
        && balancer_type != Some(&PlatformLoadBalancerType::UserManaged)
    {
        let message = "can be External only when loadBalancer.type is UserManaged";
        report.push(CONFLICT.at(&at_platform.field("dnsRecordsType"), message));
    }
}
