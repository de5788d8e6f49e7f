//! The network interfaces of a server.

use crate::infrastructure::v1alpha6::openstack::{
    AddressPair, FixedIp, NetworkFilter, ValueSpec, VnicType,
};
use crate::wire::{Rest, Wire};

/// Describes a Neutron port, which is created for the server and deleted with it.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Port {
    /// The port's network; when unset, that of its first subnet, or else the cluster's.
    pub network: Option<NetworkFilter>,
    /// The port's addresses; Neutron picks them when there are none.
    #[wire(name = "fixedIPs")]
    pub fixed_ips: Option<Vec<FixedIp>>,
    /// The end of the port's name, after the machine's name and `-`; the port's index when unset.
    pub name_suffix: Option<String>,
    /// The port's security groups; the machine's when unset or empty. They need port security.
    pub security_group_filters: Option<Vec<SecurityGroupFilter>>,
    /// The port's description.
    pub description: Option<String>,
    /// Whether the port is up; true when unset.
    pub admin_state_up: Option<bool>,
    /// The port's MAC address; Neutron picks one when unset.
    pub mac_address: Option<String>,
    /// Additional addresses that the port may send from. They need port security.
    pub allowed_address_pairs: Option<Vec<AddressPair>>,
    /// Whether Neutron lets all traffic through. When unset, the network's setting applies.
    pub disable_port_security: Option<bool>,
    /// Tags for the port, in addition to the machine's.
    #[wire(schema = [Set])]
    pub tags: Option<Vec<String>>,
    /// Whether the port is the parent of a trunk. When unset, the machine's `trunk` applies.
    pub trunk: Option<bool>,
    /// How the port is attached; `normal` when unset.
    pub vnic_type: Option<VnicType>,
    /// The hypervisor to bind the port to. Nova overwrites it when it places the server.
    pub host_id: Option<String>,
    /// SR-IOV options; none when unset.
    pub profile: Option<BindingProfile>,
    /// Whether a virtual function's link follows that of its physical function; Neutron decides
    /// when unset.
    pub propagate_uplink_status: Option<bool>,
    /// Additional attributes for the port, for Neutron's extensions.
    #[wire(schema = [KeyedBy("name")])]
    pub value_specs: Option<Vec<ValueSpec>>,
    pub(crate) rest: Rest,
}

/// Holds the two settings that Neutron lets users request in a port's binding profile.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct BindingProfile {
    /// Whether Open vSwitch hands the port's traffic to the network card; false when unset. It
    /// needs a `vnicType` such as `direct`.
    #[wire(name = "ovsHWOffload")]
    pub ovs_hw_offload: Option<bool>,
    /// Whether the virtual function may change its MAC address and see others' traffic; false when
    /// unset. It needs a `vnicType` such as `direct`.
    #[wire(name = "trustedVF")]
    pub trusted_vf: Option<bool>,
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
    /// Tags that the group must all have.
    pub tags: Option<String>,
    /// Tags of which the group must have at least one.
    pub tags_any: Option<String>,
    /// Tags that the group must not have all of. It may have some of them.
    pub not_tags: Option<String>,
    /// Tags of which the group must have none.
    pub not_tags_any: Option<String>,
    pub(crate) rest: Rest,
}
