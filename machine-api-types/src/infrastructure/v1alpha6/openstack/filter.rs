//! The filters that select networks, subnets and security groups.

use crate::wire::{Rest, Wire};

/// Selects a network. Each list of tags is one string, with commas between them.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct NetworkFilter {
    /// The network's ID. When it is set, the filter's other fields have no effect.
    pub id: Option<String>,
    /// The network's name.
    pub name: Option<String>,
    /// The network's description.
    pub description: Option<String>,
    /// The ID of the network's project.
    pub project_id: Option<String>,
    /// Tags that the network must all have.
    pub tags: Option<String>,
    /// Tags of which the network must have at least one.
    pub tags_any: Option<String>,
    /// Tags that the network must not have all of. It may have some of them.
    pub not_tags: Option<String>,
    /// Tags of which the network must have none.
    pub not_tags_any: Option<String>,
    pub(crate) rest: Rest,
}

/// Selects a subnet. Each list of tags is one string, with commas between them.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct SubnetFilter {
    /// The subnet's ID. When it is set, the filter's other fields have no effect.
    pub id: Option<String>,
    /// The subnet's name.
    pub name: Option<String>,
    /// The subnet's description.
    pub description: Option<String>,
    /// The ID of the subnet's project.
    pub project_id: Option<String>,
    /// The subnet's IP version: 4 or 6.
    pub ip_version: Option<i32>,
    /// The address of the subnet's gateway.
    #[wire(name = "gateway_ip")]
    pub gateway_ip: Option<String>,
    /// The subnet's range of addresses, such as `192.0.2.0/24`.
    pub cidr: Option<String>,
    /// How the subnet assigns IPv6 addresses, such as `slaac`.
    pub ipv6_address_mode: Option<String>,
    /// How the subnet's router advertises IPv6 addresses.
    pub ipv6_ra_mode: Option<String>,
    /// Tags that the subnet must all have.
    pub tags: Option<String>,
    /// Tags of which the subnet must have at least one.
    pub tags_any: Option<String>,
    /// Tags that the subnet must not have all of. It may have some of them.
    pub not_tags: Option<String>,
    /// Tags of which the subnet must have none.
    pub not_tags_any: Option<String>,
    pub(crate) rest: Rest,
}

/// Names one or more security groups.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct SecurityGroup {
    /// The group's ID. It takes precedence over `filter.id`.
    pub uuid: Option<String>,
    /// The group's name. It takes precedence over `filter.name`.
    pub name: Option<String>,
    /// A filter that the groups must also match.
    pub filter: Option<SecurityGroupFilter>,
    pub(crate) rest: Rest,
}

/// Selects security groups. Each list of tags is one string, with commas between them.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct SecurityGroupFilter {
    /// The group's ID. When it is set, the filter's other fields have no effect.
    pub id: Option<String>,
    /// The group's name.
    pub name: Option<String>,
    /// The group's description.
    pub description: Option<String>,
    /// The ID of the group's project.
    pub project_id: Option<String>,
    /// An older name for `projectId`. If both are set, `projectId` takes precedence.
    pub tenant_id: Option<String>,
    /// Tags that the group must all have.
    pub tags: Option<String>,
    /// Tags of which the group must have at least one.
    pub tags_any: Option<String>,
    /// Tags that the group must not have all of. It may have some of them.
    pub not_tags: Option<String>,
    /// Tags of which the group must have none.
    pub not_tags_any: Option<String>,
    /// The size of a page of results.
    pub limit: Option<i64>,
    /// The ID after which results begin.
    pub marker: Option<String>,
    /// The attribute to sort results by.
    pub sort_key: Option<String>,
    /// The direction of that sort.
    pub sort_dir: Option<String>,
    pub(crate) rest: Rest,
}
