//! What has to be asked before a launch.

use machine_api_support::text::non_empty;
use machine_api_types::machine::v1beta1::aws::{
    BlockDeviceMapping, DedicatedHost, LoadBalancerType, Placement, ResourceReference,
};

use super::requests::{DescribeHosts, DescribeSecurityGroups, DescribeSubnets, Filter};
use crate::Config;
use crate::owner::Owner;

/// The answers. Offline, each is a reference to the step that would give it.
#[derive(Default)]
pub(crate) struct Found {
    pub(crate) subnet_id: String,
    pub(crate) zone: String,
    /// Whether the zone is a Wavelength zone. Offline, the spec's zone decides.
    pub(crate) in_wavelength: bool,
    pub(crate) group_ids: Vec<String>,
    /// The image's name for its root device, if the spec has a root volume.
    pub(crate) root_device: String,
    pub(crate) allocated_host_id: Option<String>,
}

pub(crate) fn zone(config: &Config) -> Option<&str> {
    non_empty(&config.placement.as_ref()?.availability_zone)
}

/// The zone to ask EC2 for. A subnet that is named by ID decides the zone itself.
pub(crate) fn requested_zone(config: &Config) -> Option<&str> {
    if id_of(config.subnet.as_ref()).is_some() { None } else { zone(config) }
}

pub(crate) fn is_wavelength_zone(zone: &str) -> bool {
    zone.contains("-wlz-")
}

pub(crate) fn instance_type(config: &Config) -> &str {
    config.instance_type.as_deref().unwrap_or_default()
}

pub(crate) fn image_id(config: &Config) -> &str {
    id_of(config.ami.as_ref()).unwrap_or_default()
}

pub(crate) fn id_of(reference: Option<&ResourceReference>) -> Option<&str> {
    non_empty(&reference?.id)
}

/// A subnet that is named by ID is looked up too, for its zone.
pub(crate) fn subnet(config: &Config) -> DescribeSubnets {
    if let Some(id) = id_of(config.subnet.as_ref()) {
        return DescribeSubnets { subnet_ids: vec![id.to_owned()], filters: Vec::new() };
    }
    let in_zone = zone(config).map(|zone| Filter::exact("availability-zone", zone));
    let filters = in_zone.into_iter().chain(config.subnet.iter().flat_map(filters)).collect();
    DescribeSubnets { subnet_ids: Vec::new(), filters }
}

/// How one entry of `securityGroups` becomes IDs.
pub(crate) enum Groups<'a> {
    Known(&'a str),
    Lookup(DescribeSecurityGroups),
}

/// Each entry that names something, with its index. For EFA a group's rules matter, so then one
/// that is named by ID is looked up too.
pub(crate) fn security_groups(config: &Config) -> impl Iterator<Item = (usize, Groups<'_>)> {
    config.security_groups.iter().flatten().enumerate().filter_map(|(index, group)| {
        let (id, filters) = (id_of(Some(group)), filters(group));
        let groups = match id {
            Some(id) if !config.uses_efa() => Groups::Known(id),
            None if filters.is_empty() => return None,
            _ => {
                let group_ids = id.into_iter().map(str::to_owned).collect();
                Groups::Lookup(DescribeSecurityGroups { group_ids, filters })
            }
        };
        Some((index, groups))
    })
}

pub(crate) fn needs_root_device(config: &Config) -> bool {
    config.block_devices.iter().flatten().any(BlockDeviceMapping::is_root)
}

/// The spec's dedicated host, if it is one to allocate.
pub(crate) fn dynamic_host(config: &Config) -> Option<&DedicatedHost> {
    config.placement.as_ref().and_then(Placement::dedicated_host).filter(|host| host.is_dynamic())
}

/// The cluster's hosts: this call filters by a tag's key, and not by its value.
pub(crate) fn hosts(owner: Owner<'_>) -> DescribeHosts {
    DescribeHosts { filter: vec![Filter::exact("tag-key", &owner.cluster_key())] }
}

/// The names of the spec's load balancers of one type.
pub(crate) fn load_balancers(
    config: &Config,
    type_: LoadBalancerType,
) -> impl Iterator<Item = &str> {
    (config.load_balancers.iter().flatten())
        .filter(move |balancer| balancer.type_.as_ref() == Some(&type_))
        .filter_map(|balancer| non_empty(&balancer.name))
}

/// The user's own filters, whose wildcards are meant as wildcards.
fn filters(reference: &ResourceReference) -> Vec<Filter> {
    let filters = reference.effective_filters().iter().map(|filter| Filter {
        name: filter.name.clone().unwrap_or_default(),
        values: filter.values.clone().unwrap_or_default(),
    });
    filters.collect()
}
