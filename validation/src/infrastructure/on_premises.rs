//! Checks the settings that an Infrastructure has on each platform with virtual IP addresses
//! (VIPs): bare metal, Nutanix, OpenStack, oVirt and vSphere.

use std::collections::BTreeSet;
use std::net::IpAddr;

use machine_api_support::text::quote;
use machine_api_types::FeatureGate;
use machine_api_types::config::v1::{
    DnsRecordsType, PlatformLoadBalancer, PlatformLoadBalancerType, PlatformSpec, PlatformStatus,
};
use machine_api_types::internal::Cursor;

use super::paths::{PLATFORM_SPEC, PLATFORM_STATUS};
use crate::codes::{ADDRESS_SYNTAX, ADDRESS_SYNTAX_WARNING, CONFLICT, Rule, warning};
use crate::lists::{check_set, duplicates, indexed};
use crate::syntax::{is_cidr, is_ip_address};
use crate::{Context, Reason, Report};

const SAME_VERSION: &str = "has two addresses of one IP version; keep at most one of each";

/// Holds the fields that the specs of these platforms share.
pub(super) struct OnPremisesSpec<'a> {
    /// The platform's key in `platformSpec`.
    pub(super) platform: &'static str,
    pub(super) api_addresses: &'a Option<Vec<String>>,
    pub(super) ingress_addresses: &'a Option<Vec<String>>,
    machine_networks: &'a Option<Vec<String>>,
}

impl<'a> OnPremisesSpec<'a> {
    pub(super) fn all_in(spec: &'a PlatformSpec) -> Vec<Self> {
        let mut all = Vec::new();
        // This is a macro because the platforms have the same fields in different structs.
        macro_rules! add {
            ($platform:ident) => {
                if let Some(spec) = &spec.$platform {
                    all.push(Self {
                        platform: stringify!($platform),
                        api_addresses: &spec.api_server_internal_ips,
                        ingress_addresses: &spec.ingress_ips,
                        machine_networks: &spec.machine_networks,
                    });
                }
            };
        }
        add!(baremetal);
        add!(openstack);
        add!(vsphere);
        all
    }
}

/// Holds the fields that the statuses of these platforms share.
pub(super) struct OnPremisesStatus<'a> {
    /// The platform's key in `platformStatus`.
    pub(super) platform: &'static str,
    pub(super) api_addresses: &'a Option<Vec<String>>,
    pub(super) ingress_addresses: &'a Option<Vec<String>>,
    pub(super) load_balancer: &'a Option<PlatformLoadBalancer>,
    dns_records_type: &'a Option<DnsRecordsType>,
    machine_networks: &'a Option<Vec<String>>,
    /// Whether two addresses of one IP version are refused only when an update changes them.
    pub(super) checks_vips_on_change: bool,
    /// Whether the lists of addresses are sets, in which an API server refuses a repeated item.
    vips_are_sets: bool,
}

impl<'a> OnPremisesStatus<'a> {
    pub(super) fn all_in(status: &'a PlatformStatus) -> Vec<Self> {
        macro_rules! shared_fields {
            ($platform:ident) => {
                Self {
                    platform: stringify!($platform),
                    api_addresses: &$platform.api_server_internal_ips,
                    ingress_addresses: &$platform.ingress_ips,
                    load_balancer: &$platform.load_balancer,
                    dns_records_type: &$platform.dns_records_type,
                    machine_networks: &None,
                    checks_vips_on_change: false,
                    vips_are_sets: false,
                }
            };
        }
        let mut all = Vec::new();
        if let Some(baremetal) = &status.baremetal {
            let machine_networks = &baremetal.machine_networks;
            all.push(Self { machine_networks, ..shared_fields!(baremetal) });
        }
        if let Some(openstack) = &status.openstack {
            let machine_networks = &openstack.machine_networks;
            all.push(Self { machine_networks, ..shared_fields!(openstack) });
        }
        if let Some(vsphere) = &status.vsphere {
            let machine_networks = &vsphere.machine_networks;
            let shared = shared_fields!(vsphere);
            all.push(Self { machine_networks, checks_vips_on_change: true, ..shared });
        }
        if let Some(nutanix) = &status.nutanix {
            let shared = shared_fields!(nutanix);
            all.push(Self { checks_vips_on_change: true, vips_are_sets: true, ..shared });
        }
        if let Some(ovirt) = &status.ovirt {
            let shared = shared_fields!(ovirt);
            all.push(Self { checks_vips_on_change: true, vips_are_sets: true, ..shared });
        }
        all
    }
}

pub(super) fn check_spec(spec: &PlatformSpec, report: &mut Report) {
    for spec in OnPremisesSpec::all_in(spec) {
        let at = &PLATFORM_SPEC.field(spec.platform);
        for (name, list) in
            [("apiServerInternalIPs", spec.api_addresses), ("ingressIPs", spec.ingress_addresses)]
        {
            check_addresses(list, ADDRESS_SYNTAX, &at.field(name), report);
            if has_two_of_one_version(list) {
                report.push(CONFLICT.at(&at.field(name), SAME_VERSION));
            }
        }
        check_networks(spec.machine_networks, &at.field("machineNetworks"), report);
    }
}

pub(super) fn check_status(status: &PlatformStatus, context: &Context, report: &mut Report) {
    for status in OnPremisesStatus::all_in(status) {
        let at = &PLATFORM_STATUS.field(status.platform);
        check_status_vips(&status, status.api_addresses, &at.field("apiServerInternalIPs"), report);
        check_status_vips(&status, status.ingress_addresses, &at.field("ingressIPs"), report);
        check_networks(status.machine_networks, &at.field("machineNetworks"), report);
        if context.feature_gates.is_enabled(FeatureGate::OnPremDnsRecords) {
            check_dns_records(status.dns_records_type, status.load_balancer, at, report);
        }
    }
}

fn check_status_vips(
    status: &OnPremisesStatus<'_>,
    list: &Option<Vec<String>>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    // A bad address is only a warning here, since an API server takes any text for one.
    check_addresses(list, ADDRESS_SYNTAX_WARNING, at, report);
    if status.vips_are_sets && duplicates(list, |text| Some(text)).next().is_some() {
        check_set(list, at, report);
    } else if has_two_of_one_version(list) {
        let mild = warning(Reason::Forbidden, "conflict");
        let rule = if status.checks_vips_on_change { mild } else { CONFLICT };
        report.push(rule.at(at, SAME_VERSION));
    }
}

/// Refuses an update that changes a list in a status to two addresses of one IP version.
pub(super) fn check_changed_vips(
    old: &Option<Vec<String>>,
    new: &Option<Vec<String>>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let (Some(before), Some(after)) = (old, new) else { return };
    let is_changed = BTreeSet::from_iter(before) != BTreeSet::from_iter(after);
    if is_changed && has_two_of_one_version(new) {
        // This takes the place of the warning on the same mistake.
        let field = at.to_path();
        report.findings.retain(|finding| *finding.field() != field);
        report.push(CONFLICT.at(at, SAME_VERSION));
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

fn has_two_of_one_version(list: &Option<Vec<String>>) -> bool {
    let Some([first, second]) = list.as_deref() else { return false };
    match (first.parse::<IpAddr>(), second.parse::<IpAddr>()) {
        (Ok(first), Ok(second)) => first.is_ipv4() == second.is_ipv4(),
        _ => false,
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
