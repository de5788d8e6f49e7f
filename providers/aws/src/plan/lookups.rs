//! Reads what a spec refers to, and builds the `Describe…` requests that resolve those references.

use machine_api_support::text::non_empty;
use machine_api_types::machine::v1beta1::aws::{
    BlockDeviceMapping, DedicatedHost, LoadBalancerType, Placement, ResourceReference,
};

use crate::owner::Owner;
use crate::requests::{DescribeHosts, DescribeSecurityGroups, DescribeSubnets, Filter};
use crate::spec::Config;

/// Holds the IDs and names that a launch needs, once the spec's references are resolved.
///
/// In a plan, each is a placeholder for the step that would give it.
#[derive(Default)]
pub(crate) struct Resolved {
    pub(crate) subnet_id: String,
    pub(crate) zone: String,
    /// Whether the zone is a Wavelength zone. Offline, the spec's zone decides.
    pub(crate) in_wavelength: bool,
    pub(crate) group_ids: Vec<String>,
    /// The image's name for its root device, if the spec has a root volume.
    pub(crate) root_device: String,
    /// The dedicated host that was allocated for this machine, if its spec asks for one.
    pub(crate) allocated_host_id: Option<String>,
}

/// Returns the spec's `placement.availabilityZone`.
pub(crate) fn zone(config: &Config) -> Option<&str> {
    non_empty(&config.placement.as_ref()?.availability_zone)
}

/// Returns the zone to ask EC2 for. There is none if the subnet is named by ID, as that decides it.
pub(crate) fn requested_zone(config: &Config) -> Option<&str> {
    if id_of(config.subnet.as_ref()).is_some() { None } else { zone(config) }
}

pub(crate) fn is_wavelength_zone(zone: &str) -> bool {
    zone.contains("-wlz-")
}

/// Returns the spec's `instanceType`. Only a spec that has not been validated can lack it.
pub(crate) fn instance_type(config: &Config) -> &str {
    config.instance_type.as_deref().unwrap_or_default()
}

/// Returns the spec's `ami.id`. Only a spec that has not been validated can lack it.
pub(crate) fn image_id(config: &Config) -> &str {
    id_of(config.ami.as_ref()).unwrap_or_default()
}

pub(crate) fn id_of(reference: Option<&ResourceReference>) -> Option<&str> {
    non_empty(&reference?.id)
}

/// Builds the request that finds the subnet. One that is named by ID is looked up for its zone.
pub(crate) fn subnet(config: &Config) -> DescribeSubnets {
    if let Some(id) = id_of(config.subnet.as_ref()) {
        return DescribeSubnets { subnet_ids: vec![id.to_owned()], filters: Vec::new() };
    }
    let mut filters = Vec::new();
    if let Some(zone) = zone(config) {
        filters.push(Filter::exact("availability-zone", zone));
    }
    if let Some(subnet) = &config.subnet {
        filters.extend(filters_of(subnet));
    }
    DescribeSubnets { subnet_ids: Vec::new(), filters }
}

/// Says where the group IDs for one entry of `securityGroups` come from.
pub(crate) enum GroupSource<'a> {
    /// The entry has the ID, so no call is needed.
    Known(&'a str),
    /// This request finds the groups.
    Lookup(DescribeSecurityGroups),
}

/// Returns how to resolve an entry of `securityGroups`, or `None` if the entry names nothing.
pub(crate) fn security_group<'a>(
    config: &Config,
    entry: &'a ResourceReference,
) -> Option<GroupSource<'a>> {
    let filters = filters_of(entry);
    let group_ids = match non_empty(&entry.id) {
        // EFA depends on a group's rules, so then a group with an ID is looked up too.
        Some(id) if config.uses_efa() => vec![id.to_owned()],
        Some(id) => return Some(GroupSource::Known(id)),
        None if filters.is_empty() => return None,
        None => Vec::new(),
    };
    Some(GroupSource::Lookup(DescribeSecurityGroups { group_ids, filters }))
}

/// Returns whether the spec has a root volume, whose device name has to come from the image.
pub(crate) fn needs_root_device(config: &Config) -> bool {
    config.block_devices.iter().flatten().any(BlockDeviceMapping::is_root)
}

/// Returns the spec's dedicated host, if it is one that the provider has to allocate.
pub(crate) fn dynamic_host(config: &Config) -> Option<&DedicatedHost> {
    config.placement.as_ref().and_then(Placement::dedicated_host).filter(|host| host.is_dynamic())
}

/// Builds the request that lists the cluster's hosts. It filters by a tag's key, not by its value.
pub(crate) fn hosts(owner: Owner<'_>) -> DescribeHosts {
    DescribeHosts { filter: vec![Filter::exact("tag-key", &owner.cluster_key())] }
}

/// Returns the names of the spec's load balancers of one type.
pub(crate) fn load_balancers(config: &Config, type_: LoadBalancerType) -> Vec<&str> {
    let mut names = Vec::new();
    for balancer in config.load_balancers.iter().flatten() {
        if balancer.type_.as_ref() == Some(&type_)
            && let Some(name) = non_empty(&balancer.name)
        {
            names.push(name);
        }
    }
    names
}

/// Returns the filters that the user wrote. Their wildcards are meant, so they are not escaped.
fn filters_of(reference: &ResourceReference) -> Vec<Filter> {
    let filters = reference.effective_filters().iter().map(|filter| Filter {
        name: filter.name.clone().unwrap_or_default(),
        values: filter.values.clone().unwrap_or_default(),
    });
    filters.collect()
}
