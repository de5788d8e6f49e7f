//! Checks the virtual IP addresses (VIPs) of the API and ingress, on the platforms that have them.

use std::net::IpAddr;

use machine_api_support::text::non_empty;
use machine_api_types::FieldPath;
use machine_api_types::config::v1::PlatformLoadBalancerType;
use machine_api_types::install::{InstallConfig, InstallLoadBalancer};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::move_to;

use super::ip_versions::{IP_VERSION, IP_VERSION_WARNING};
use super::networks::Networks;
use super::paths::PLATFORM;
use super::placeholders::report_malformed;
use crate::codes::{ADDRESS_SYNTAX, CONFLICT, DUPLICATE, REQUIRED, Rule, UNSET, error, warning};
use crate::lists::items;
use crate::{Finding, Reason, Report};

/// Names the fields that hold the addresses of the API, or those of ingress.
struct Keys {
    list: &'static str,
    /// The old field, for one address.
    single: &'static str,
    /// Which address of the first machine network is the default on OpenStack.
    openstack_default: usize,
}

const API: Keys = Keys { list: "apiVIPs", single: "apiVIP", openstack_default: 5 };
const INGRESS: Keys = Keys { list: "ingressVIPs", single: "ingressVIP", openstack_default: 7 };

/// Holds the addresses of the API, or those of ingress, as they are written.
struct Written<'a> {
    keys: &'static Keys,
    list: &'a [String],
    single: Option<&'a str>,
}

/// Holds what a platform says of its virtual addresses.
struct Settings<'a> {
    api: Written<'a>,
    ingress: Written<'a>,
    /// Whether the user brings the load balancer, whose addresses may be anywhere.
    is_user_managed: bool,
}

/// Holds one valid address, and the field that has it.
struct Vip {
    address: IpAddr,
    field: FieldPath,
}

pub(super) fn check(
    config: &InstallConfig,
    platform: &str,
    networks: &Networks<'_>,
    report: &mut Report,
) {
    let Some(settings) = settings(config, platform) else { return };
    let at = &PLATFORM.field(platform);
    let api = read(&settings.api, at, report);
    let ingress = read(&settings.ingress, at, report);

    // A value of the wrong type looks unset, and could be the load balancer's.
    if [API.list, API.single, INGRESS.list, INGRESS.single, "loadBalancer"]
        .iter()
        .any(|key| report.has_wrong_type(&at.field(key)))
    {
        return;
    }
    check_presence(&settings, platform, at, report);
    check_ip_versions(&settings.api, &api, networks, report);
    check_ip_versions(&settings.ingress, &ingress, networks, report);
    if settings.is_user_managed {
        return;
    }
    for vip in &ingress {
        if api.iter().any(|other| other.address == vip.address) {
            let message = "is also the API's address; use another, or a `loadBalancer` of the type \
                           `UserManaged`";
            report.push(vip.finding(DUPLICATE, message));
        }
    }
    if platform == "openstack" {
        check_against_default(&api, &settings.ingress, networks, report);
        check_against_default(&ingress, &settings.api, networks, report);
    }
    for vip in api.iter().chain(&ingress) {
        check_in_machine_network(vip, platform, networks, report);
    }
}

fn settings<'a>(config: &'a InstallConfig, platform: &str) -> Option<Settings<'a>> {
    let platforms = config.platform.as_ref()?;
    let written = match platform {
        "baremetal" => {
            let written = platforms.baremetal.as_ref()?;
            return Some(Settings {
                api: Written::new(&API, &written.api_vips, &written.api_vip),
                ingress: Written::new(&INGRESS, &written.ingress_vips, &written.ingress_vip),
                is_user_managed: is_user_managed(written.load_balancer.as_ref()),
            });
        }
        "nutanix" => platforms.nutanix.as_ref()?,
        "openstack" => platforms.openstack.as_ref()?,
        "vsphere" => platforms.vsphere.as_ref()?,
        _ => return None,
    };
    Some(Settings {
        api: Written::new(&API, &written.api_vips, &written.api_vip),
        ingress: Written::new(&INGRESS, &written.ingress_vips, &written.ingress_vip),
        is_user_managed: is_user_managed(written.load_balancer.as_ref()),
    })
}

/// Returns whether the load balancer is anything but the cluster's own. A misspelt type or a
/// placeholder has a finding already, and should not bring more.
fn is_user_managed(load_balancer: Option<&InstallLoadBalancer>) -> bool {
    let type_ = load_balancer.and_then(|load_balancer| non_empty(&load_balancer.type_));
    type_.is_some_and(|type_| type_ != PlatformLoadBalancerType::OpenShiftManagedDefault.as_str())
}

impl<'a> Written<'a> {
    fn new(keys: &'static Keys, list: &'a Option<Vec<String>>, single: &'a Option<String>) -> Self {
        Self { keys, list: items(list), single: non_empty(single) }
    }

    fn is_unset(&self) -> bool {
        self.list.is_empty() && self.single.is_none()
    }
}

impl Vip {
    fn finding(&self, rule: Rule, message: impl Into<String>) -> Finding {
        move_to(rule.at(&Cursor::ROOT, message), self.field.clone())
    }
}

/// Returns the valid addresses, which are at most two, and reports the others.
fn read(written: &Written<'_>, at_platform: &Cursor<'_>, report: &mut Report) -> Vec<Vip> {
    let at_list = &at_platform.field(written.keys.list);
    if let Some(single) = written.single {
        let at = &at_platform.field(written.keys.single);
        if written.list.is_empty() {
            return read_address(single, at, report).into_iter().collect();
        }
        if !written.list.iter().any(|text| text == single) {
            let message =
                format!("is not in `{}`, which replaces it; remove it", written.keys.list);
            report.push(CONFLICT.at(at, message));
        }
    }
    if written.list.len() > 2 {
        let message = "can have one address, or one IPv4 and one IPv6 address; remove the others";
        report.push(error(Reason::TooMany, "length").at(at_list, message));
        return Vec::new();
    }
    let mut vips = Vec::new();
    for (index, text) in written.list.iter().enumerate() {
        vips.extend(read_address(text, &at_list.index(index), report));
    }
    vips
}

fn read_address(text: &str, at: &Cursor<'_>, report: &mut Report) -> Option<Vip> {
    let Ok(address) = text.parse::<IpAddr>() else {
        let expected = "an IP address; write one such as 192.0.2.5";
        report_malformed(ADDRESS_SYNTAX, text, expected, at, report);
        return None;
    };
    // To Go, `::ffff:192.0.2.5` is an IPv4 address.
    Some(Vip { address: address.to_canonical(), field: at.to_path() })
}

/// Checks that no address is missing. On bare metal none can be, since the installer asks DNS.
fn check_presence(settings: &Settings<'_>, platform: &str, at: &Cursor<'_>, report: &mut Report) {
    let Settings { api, ingress, is_user_managed } = settings;
    for (own, other) in [(api, ingress), (ingress, api)] {
        if !own.is_unset() {
            continue;
        }
        let at = &at.field(own.keys.list);
        if matches!(platform, "nutanix" | "vsphere") && !other.is_unset() {
            let message = format!("is required with `{}`; set both or neither", other.keys.list);
            report.push(REQUIRED.at(at, message));
        } else if platform == "openstack" && *is_user_managed {
            let message = "has no default with your own load balancer; set it to its address";
            report.push(UNSET.at(at, message));
        }
    }
}

fn check_ip_versions(
    written: &Written<'_>,
    vips: &[Vip],
    networks: &Networks<'_>,
    report: &mut Report,
) {
    if let [first, second] = vips
        && first.address.is_ipv4() == second.address.is_ipv4()
    {
        let message = "has the IP version of the first address; keep one of each version";
        report.push(second.finding(IP_VERSION, message));
        return;
    }
    let Some(first) = vips.first() else { return };
    if !networks.is_dual_stack() || vips.len() < written.list.len() {
        return;
    }
    // This is only a warning, since some installers put the IPv4 address first by themselves.
    for list in [&networks.machine, &networks.service, &networks.cluster] {
        if let Some(network) = list.valid.first()
            && list.is_complete
            && network.is_ipv4() != first.address.is_ipv4()
        {
            let message = format!(
                "differs in IP version from {network}, which newer installers refuse; begin every \
                 list with the same version"
            );
            report.push(first.finding(IP_VERSION_WARNING, message));
            return;
        }
    }
}

/// Checks that none of `vips` is the address that OpenStack's `other` gets when it is unset.
fn check_against_default(
    vips: &[Vip],
    other: &Written<'_>,
    networks: &Networks<'_>,
    report: &mut Report,
) {
    let Some(network) = networks.machine.valid.first() else { return };
    if !other.is_unset() || !networks.machine.is_complete {
        return;
    }
    // The hosts of an IPv4 range leave out its address 0, and those of an IPv6 range do not.
    let skipped = usize::from(network.is_ipv4());
    let default = network.range.hosts().nth(other.keys.openstack_default - skipped);
    if let Some(vip) = vips.iter().find(|vip| Some(vip.address) == default) {
        let message = format!("is also the default of `{}`; set that too", other.keys.list);
        report.push(vip.finding(DUPLICATE, message));
    }
}

fn check_in_machine_network(
    vip: &Vip,
    platform: &str,
    networks: &Networks<'_>,
    report: &mut Report,
) {
    let machine = &networks.machine;
    if !machine.is_complete || machine.valid.iter().any(|it| it.range.contains(&vip.address)) {
        return;
    }
    let problem = match machine.valid.as_slice() {
        [network] => format!("{} is outside {network}", vip.address),
        _ => format!("{} is outside every machine network", vip.address),
    };
    let advice = "use an address inside, or add its range to `networking.machineNetwork`";
    if matches!(platform, "nutanix" | "vsphere") {
        let message = format!("{problem}, which the agent-based installer refuses; {advice}");
        report.push(vip.finding(warning(Reason::Invalid, "vip-outside-network"), message));
    } else {
        let message = format!("{problem}; {advice}");
        report.push(vip.finding(error(Reason::Invalid, "vip-outside-network"), message));
    }
}
