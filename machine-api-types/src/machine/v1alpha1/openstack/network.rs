//! Network interfaces.

use super::{NetworkFilter, PortProfile, SubnetFilter, VnicType};
use crate::wire::{Rest, Wire};

/// A network to attach, with one port that has an address in each of its `subnets`. When only
/// subnets are named, each gets a port of its own.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct Network {
    /// The network's ID. It takes precedence over `filter`.
    pub uuid: Option<String>,
    /// Conditions on the network.
    pub filter: Option<NetworkFilter>,
    /// The subnets to take addresses from.
    pub subnets: Option<Vec<Subnet>>,
    /// Tags for the port, beside the machine's.
    pub port_tags: Option<Vec<String>>,
    /// How the port is attached; `normal` when unset.
    pub vnic_type: Option<VnicType>,
    /// SR-IOV options. Only the `switchdev` capability and `trusted` have an effect.
    pub profile: Option<PortProfile>,
    /// Whether Neutron filters the port's traffic; as the network says when unset.
    pub port_security: Option<bool>,
    /// Whether the port may not send from the cluster's API and ingress addresses; false when
    /// unset.
    pub no_allowed_address_pairs: Option<bool>,
    /// Has no effect.
    #[wire(ignored)]
    pub fixed_ip: Option<String>,
    pub(crate) rest: Rest,
}

/// A subnet to take an address from.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct Subnet {
    /// The subnet's ID. It takes precedence over `filter`.
    pub uuid: Option<String>,
    /// Conditions on the subnet.
    pub filter: Option<SubnetFilter>,
    /// Tags for the port that has the address.
    pub port_tags: Option<Vec<String>>,
    /// OpenShift ignores it: set it on the network.
    pub port_security: Option<bool>,
    pub(crate) rest: Rest,
}

/// A Neutron port, which is made for the server and deleted with it.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct Port {
    /// The ID of the port's network.
    #[wire(name = "networkID", required)]
    pub network_id: Option<String>,
    /// The port's addresses; Neutron picks them when there are none.
    #[wire(name = "fixedIPs")]
    pub fixed_ips: Option<Vec<FixedIp>>,
    /// What follows the machine's name and `-` in the port's name; its index when unset.
    pub name_suffix: Option<String>,
    /// The IDs of the port's groups; the machine's when unset or empty. They need port security.
    pub security_groups: Option<Vec<String>>,
    /// The port's description.
    pub description: Option<String>,
    /// Whether the port is up; true when unset.
    pub admin_state_up: Option<bool>,
    /// The port's MAC address; Neutron picks one when unset.
    pub mac_address: Option<String>,
    /// Further addresses that the port may send from. They need port security.
    pub allowed_address_pairs: Option<Vec<AddressPair>>,
    /// Whether Neutron filters the port's traffic; as the network says when unset.
    pub port_security: Option<bool>,
    /// Tags for the port, beside the machine's.
    pub tags: Option<Vec<String>>,
    /// Whether the port is the parent of a trunk; as the machine says when unset.
    pub trunk: Option<bool>,
    /// How the port is attached; `normal` when unset.
    pub vnic_type: Option<VnicType>,
    /// SR-IOV options. Only the `switchdev` capability and `trusted` have an effect.
    pub profile: Option<PortProfile>,
    /// Has no effect.
    #[wire(name = "hostID", ignored)]
    pub host_id: Option<String>,
    /// Has no effect.
    #[wire(name = "projectID", ignored)]
    pub project_id: Option<String>,
    /// Has no effect.
    #[wire(name = "tenantID", ignored)]
    pub tenant_id: Option<String>,
    pub(crate) rest: Rest,
}

/// One address of a port.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct FixedIp {
    /// The ID of the subnet to take it from.
    #[wire(name = "subnetID")]
    pub subnet_id: Option<String>,
    /// The address; a free one when unset.
    pub ip_address: Option<String>,
    pub(crate) rest: Rest,
}

/// An address that a port may send from, beside its own.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct AddressPair {
    /// An IP address, or a range such as `192.0.2.0/28`.
    #[wire(required)]
    pub ip_address: Option<String>,
    /// The MAC address that goes with it; the port's when unset.
    pub mac_address: Option<String>,
    pub(crate) rest: Rest,
}
