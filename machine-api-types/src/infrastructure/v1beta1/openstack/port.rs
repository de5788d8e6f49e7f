//! The network interfaces of a server.

use super::reference::{IdOrFilter, NeutronFilter, SubnetFilter};
use crate::infrastructure::v1alpha7::openstack::{
    AddressPair, BindingProfile, ValueSpec, VnicType,
};
use crate::wire::{Rest, Wire};

/// Describes a Neutron port, which is created for the server and deleted with it.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Port {
    /// The port's network; when unset, that of its first subnet, or else the cluster's.
    pub network: Option<IdOrFilter<NeutronFilter>>,
    /// The port's addresses; Neutron picks them when there are none.
    #[wire(name = "fixedIPs")]
    pub fixed_ips: Option<Vec<FixedIp>>,
    /// The end of the port's name, after the machine's name and `-`; the port's index when unset.
    pub name_suffix: Option<String>,
    /// Security groups for the port, in addition to the machine's. They need port security.
    pub security_groups: Option<Vec<IdOrFilter<NeutronFilter>>>,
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
    #[wire(name = "hostID")]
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

/// Describes one address of a port.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct FixedIp {
    /// The subnet to take the address from; the one that holds `ipAddress` when unset.
    pub subnet: Option<IdOrFilter<SubnetFilter>>,
    /// The address; a free one when unset.
    pub ip_address: Option<String>,
    pub(crate) rest: Rest,
}
