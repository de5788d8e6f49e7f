//! The network interfaces of a server.

use super::filter::{NetworkFilter, SubnetFilter};
use crate::infrastructure::v1alpha6::openstack::{PortProfile, VnicType};
use crate::wire::{Rest, Wire};

/// Describes a network to attach, with one port that has an address in each of its `subnets`. When
/// only subnets are named, each gets a port of its own.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct Network {
    /// The network's ID. It takes precedence over `filter`.
    pub uuid: Option<String>,
    /// A filter that selects the network.
    pub filter: Option<NetworkFilter>,
    /// The subnets to take addresses from.
    pub subnets: Option<Vec<Subnet>>,
    /// Tags for the port, in addition to the machine's.
    pub port_tags: Option<Vec<String>>,
    /// How the port is attached; `normal` when unset.
    pub vnic_type: Option<VnicType>,
    /// SR-IOV options. Only the `switchdev` capability and `trusted` have an effect.
    pub profile: Option<PortProfile>,
    /// Whether Neutron filters the port's traffic. When unset, the network's setting applies.
    pub port_security: Option<bool>,
    /// Whether the port is kept from sending from the cluster's API and ingress addresses; false
    /// when unset.
    pub no_allowed_address_pairs: Option<bool>,
    /// Has no effect.
    #[wire(ignored)]
    pub fixed_ip: Option<String>,
    pub(crate) rest: Rest,
}

/// Describes a subnet to take an address from.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct Subnet {
    /// The subnet's ID. It takes precedence over `filter`.
    pub uuid: Option<String>,
    /// A filter that selects the subnet.
    pub filter: Option<SubnetFilter>,
    /// Tags for the port that has the address.
    pub port_tags: Option<Vec<String>>,
    /// Has no effect in OpenShift. Set `portSecurity` on the network instead.
    pub port_security: Option<bool>,
    pub(crate) rest: Rest,
}

/// Describes a Neutron port, which is created for the server and deleted with it.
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
    /// The end of the port's name, after the machine's name and `-`; the port's index when unset.
    pub name_suffix: Option<String>,
    /// The IDs of the port's security groups; the machine's when unset or empty. They need port
    /// security.
    pub security_groups: Option<Vec<String>>,
    /// The port's description.
    pub description: Option<String>,
    /// Whether the port is up; true when unset.
    pub admin_state_up: Option<bool>,
    /// The port's MAC address; Neutron picks one when unset.
    pub mac_address: Option<String>,
    /// Additional addresses that the port may send from. They need port security.
    pub allowed_address_pairs: Option<Vec<AddressPair>>,
    /// Whether Neutron filters the port's traffic. When unset, the network's setting applies.
    pub port_security: Option<bool>,
    /// Tags for the port, in addition to the machine's.
    pub tags: Option<Vec<String>>,
    /// Whether the port is the parent of a trunk. When unset, the machine's `trunk` applies.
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

/// Describes one address of a port.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct FixedIp {
    /// The ID of the subnet to take the address from.
    #[wire(name = "subnetID")]
    pub subnet_id: Option<String>,
    /// The address; a free one when unset.
    pub ip_address: Option<String>,
    pub(crate) rest: Rest,
}

/// Describes an address that a port may send from, in addition to its own.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct AddressPair {
    /// An IP address, or a range such as `192.0.2.0/28`.
    #[wire(required)]
    pub ip_address: Option<String>,
    /// The MAC address that goes with the IP address; the port's when unset.
    pub mac_address: Option<String>,
    pub(crate) rest: Rest,
}
