//! Reads an install-config's address ranges as the installer does: from each field, or else from
//! its old form, or else from its default.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr};

use ipnet::{IpNet, Ipv4Net};
use machine_api_support::text::{non_empty, quote, suggest};
use machine_api_types::FieldPath;
use machine_api_types::install::{ClusterNetwork, InstallConfig, Networking};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::{is_placeholder, move_to};

use super::placeholders::report_malformed;
use crate::codes::{ADDRESS_SYNTAX, Rule, UNKNOWN_VALUE_WARNING, UNSET};
use crate::lists::{indexed, items};
use crate::{Finding, Report};

pub(super) const NETWORKING: Cursor<'_> = Cursor::ROOT.field("networking");
pub(super) const MACHINE_NETWORK: Cursor<'_> = NETWORKING.field("machineNetwork");
pub(super) const CLUSTER_NETWORK: Cursor<'_> = NETWORKING.field("clusterNetwork");
pub(super) const SERVICE_NETWORK: Cursor<'_> = NETWORKING.field("serviceNetwork");

const DEFAULT_MACHINE_NETWORK: IpNet = ipv4_range(Ipv4Addr::new(10, 0, 0, 0), 16);
const DEFAULT_CLUSTER_NETWORK: IpNet = ipv4_range(Ipv4Addr::new(10, 128, 0, 0), 14);
const DEFAULT_SERVICE_NETWORK: IpNet = ipv4_range(Ipv4Addr::new(172, 30, 0, 0), 16);

pub(super) const fn ipv4_range(address: Ipv4Addr, prefix_length: u8) -> IpNet {
    IpNet::V4(Ipv4Net::new_assert(address, prefix_length))
}

/// Holds the networks that a cluster will have.
#[derive(Default)]
pub(super) struct Networks<'a> {
    pub(super) plugin: Plugin,
    pub(super) machine: NetworkList,
    pub(super) service: NetworkList,
    pub(super) cluster: NetworkList,
    /// OVN-Kubernetes' join subnet, if the file sets one.
    pub(super) join: Option<Network>,
    /// The entries that `cluster` was read from, and the key of their list.
    pub(super) cluster_entries: (&'a [ClusterNetwork], &'static str),
}

/// Names a network plugin.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Plugin {
    #[default]
    OvnKubernetes,
    OpenShiftSdn,
    Other,
}

/// Holds the valid ranges of one list.
#[derive(Default)]
pub(super) struct NetworkList {
    pub(super) valid: Vec<Network>,
    /// Whether every range is known. If not, nothing can be said about what the list lacks.
    pub(super) is_complete: bool,
}

/// Describes one range, and where it comes from.
pub(super) struct Network {
    pub(super) range: IpNet,
    /// What the range is for, such as "machine network".
    pub(super) role: &'static str,
    /// The field that has the range or, for a default, the field that could.
    pub(super) field: FieldPath,
    pub(super) is_default: bool,
}

impl<'a> Networks<'a> {
    /// Reads the networks, and reports each range that is not valid.
    pub(super) fn read(config: &'a InstallConfig, platform: &str, report: &mut Report) -> Self {
        // A value of the wrong type looks unset, and must not be taken for its default.
        if report.has_wrong_type(&NETWORKING) {
            return Self::default();
        }
        let unset = Networking::default();
        let networking = config.networking.as_ref().unwrap_or(&unset);
        let cluster_entries = cluster_entries(config.networking.as_ref());
        Self {
            plugin: read_plugin(networking, report),
            machine: read_machine_networks(networking, platform, report),
            service: read_service_networks(networking, report),
            cluster: read_cluster_networks(cluster_entries, report),
            join: read_join_subnet(networking, report),
            cluster_entries,
        }
    }

    /// Returns the machine, service and cluster networks, in that order.
    pub(super) fn iter(&self) -> impl Iterator<Item = &Network> {
        self.machine.valid.iter().chain(&self.service.valid).chain(&self.cluster.valid)
    }

    pub(super) fn is_dual_stack(&self) -> bool {
        self.service.has_ipv4() && self.service.has_ipv6()
    }
}

impl NetworkList {
    /// Makes a list from what each entry was read as.
    fn new(entries: Vec<Option<Network>>) -> Self {
        let is_complete = entries.iter().all(Option::is_some);
        Self { valid: entries.into_iter().flatten().collect(), is_complete }
    }

    fn of_default(range: IpNet, role: &'static str, at: &Cursor<'_>) -> Self {
        Self::new(vec![Some(Network { range, role, field: at.to_path(), is_default: true })])
    }

    pub(super) fn has_ipv4(&self) -> bool {
        self.valid.iter().any(Network::is_ipv4)
    }

    pub(super) fn has_ipv6(&self) -> bool {
        self.valid.iter().any(|network| !network.is_ipv4())
    }
}

impl Network {
    pub(super) fn is_ipv4(&self) -> bool {
        self.range.addr().is_ipv4()
    }

    /// Makes a finding on the field that has this range.
    pub(super) fn finding(&self, rule: Rule, message: impl Into<String>) -> Finding {
        move_to(rule.at(&Cursor::ROOT, message), self.field.clone())
    }
}

/// Writes words such as "the default machine network 10.0.0.0/16".
impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let default = if self.is_default { "default " } else { "" };
        write!(f, "the {default}{} {}", self.role, self.range)
    }
}

fn read_plugin(networking: &Networking, report: &mut Report) -> Plugin {
    const OVN_KUBERNETES: &str = "OVNKubernetes";
    const OPENSHIFT_SDN: &str = "OpenShiftSDN";

    let (key, name) = match (non_empty(&networking.network_type), non_empty(&networking.type_)) {
        (Some(name), _) => ("networkType", name),
        (None, Some(name)) => ("type", name),
        (None, None) => return Plugin::OvnKubernetes,
    };
    if name.eq_ignore_ascii_case(OVN_KUBERNETES) {
        return Plugin::OvnKubernetes;
    }
    if name.eq_ignore_ascii_case(OPENSHIFT_SDN) {
        return Plugin::OpenShiftSdn;
    }
    // Any name is allowed, since a plugin from a third party has its own.
    if let Some(meant) = suggest(name, [OVN_KUBERNETES, OPENSHIFT_SDN])
        && !is_placeholder(name)
    {
        let message = format!(
            "{} is taken for a third party's plugin, so OpenShift installs none; did you mean \
             `{meant}`?",
            quote(name)
        );
        report.push(UNKNOWN_VALUE_WARNING.at(&NETWORKING.field(key), message));
    }
    Plugin::Other
}

fn read_machine_networks(
    networking: &Networking,
    platform: &str,
    report: &mut Report,
) -> NetworkList {
    const ROLE: &str = "machine network";
    let mut entries = Vec::new();
    for (index, entry) in indexed(&networking.machine_network) {
        let at = MACHINE_NETWORK.index(index);
        entries.push(read_network(entry.cidr.as_deref(), ROLE, &at.field("cidr"), report));
    }
    if !entries.is_empty() {
        NetworkList::new(entries)
    } else if let Some(text) = non_empty(&networking.machine_cidr) {
        let at = &NETWORKING.field("machineCIDR");
        NetworkList::new(vec![read_network(Some(text), ROLE, at, report)])
    } else if matches!(platform, "libvirt" | "powervs" | "") {
        // These have defaults of their own, and that of Power VS differs between installers.
        NetworkList::default()
    } else {
        NetworkList::of_default(DEFAULT_MACHINE_NETWORK, ROLE, &MACHINE_NETWORK)
    }
}

fn read_service_networks(networking: &Networking, report: &mut Report) -> NetworkList {
    const ROLE: &str = "service network";
    let mut entries = Vec::new();
    for (index, text) in indexed(&networking.service_network) {
        entries.push(read_network(Some(text), ROLE, &SERVICE_NETWORK.index(index), report));
    }
    if !entries.is_empty() {
        NetworkList::new(entries)
    } else if let Some(text) = non_empty(&networking.service_cidr) {
        let at = &NETWORKING.field("serviceCIDR");
        NetworkList::new(vec![read_network(Some(text), ROLE, at, report)])
    } else {
        NetworkList::of_default(DEFAULT_SERVICE_NETWORK, ROLE, &SERVICE_NETWORK)
    }
}

/// Returns the entries of the cluster network that are in effect, and the key of their list.
fn cluster_entries(networking: Option<&Networking>) -> (&[ClusterNetwork], &'static str) {
    let Some(networking) = networking else { return (&[], "clusterNetwork") };
    match items(&networking.cluster_network) {
        [] => (items(&networking.cluster_networks), "clusterNetworks"),
        entries => (entries, "clusterNetwork"),
    }
}

fn read_cluster_networks(
    (written, key): (&[ClusterNetwork], &str),
    report: &mut Report,
) -> NetworkList {
    const ROLE: &str = "cluster network";
    if written.is_empty() {
        return NetworkList::of_default(DEFAULT_CLUSTER_NETWORK, ROLE, &CLUSTER_NETWORK);
    }
    let at_list = NETWORKING.field(key);
    let mut entries = Vec::new();
    for (index, entry) in written.iter().enumerate() {
        let at = at_list.index(index);
        entries.push(read_network(entry.cidr.as_deref(), ROLE, &at.field("cidr"), report));
    }
    NetworkList::new(entries)
}

fn read_join_subnet(networking: &Networking, report: &mut Report) -> Option<Network> {
    const CONFIG: Cursor<'_> = NETWORKING.field("ovnKubernetesConfig");
    const IPV4: Cursor<'_> = CONFIG.field("ipv4");
    let ipv4 = networking.ovn_kubernetes_config.as_ref()?.ipv4.as_ref()?;
    let text = non_empty(&ipv4.internal_join_subnet)?;
    read_network(Some(text), "join subnet", &IPV4.field("internalJoinSubnet"), report)
}

/// Reads one range. If it is not valid, this reports why and returns `None`.
fn read_network(
    text: Option<&str>,
    role: &'static str,
    at: &Cursor<'_>,
    report: &mut Report,
) -> Option<Network> {
    let text = text.unwrap_or_default();
    if text.is_empty() {
        // This is only a warning, since the installer lets an entry without a range pass.
        report.push(UNSET.at(at, "has no range; set one such as 192.0.2.0/24"));
        return None;
    }
    let Some(range) = parse_range(text) else {
        let expected = "an address range; write one such as 192.0.2.0/24";
        report_malformed(ADDRESS_SYNTAX, text, expected, at, report);
        return None;
    };
    if range.network().is_unspecified() {
        let message = format!("cannot begin at {}; use the network's own range", range.network());
        report.push(ADDRESS_SYNTAX.at(at, message));
        return None;
    }
    if range != range.trunc() {
        let message =
            format!("{} is not the start of its range; write {}", quote(text), range.trunc());
        report.push(ADDRESS_SYNTAX.at(at, message));
        return None;
    }
    Some(Network { range, role, field: at.to_path(), is_default: false })
}

/// Parses a range in CIDR notation. The standard library reads the address, as it does a virtual
/// IP, so that both take the same spellings.
pub(super) fn parse_range(text: &str) -> Option<IpNet> {
    let (address, prefix_length) = text.split_once('/')?;
    IpNet::new(address.parse::<IpAddr>().ok()?, prefix_length.parse().ok()?).ok()
}
