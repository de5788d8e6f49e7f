//! The network interfaces of a server.

use super::filter::{NetworkFilter, SecurityGroup, SubnetFilter};
use super::profile::PortProfile;
use crate::wire::{Rest, Wire, wire_enum};

/// Describes a network to attach: with one port for each of its `subnets`, or one if it names none.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Network {
    /// The network's ID. It takes precedence over `filter`.
    pub uuid: Option<String>,
    /// A filter that selects the network.
    pub filter: Option<NetworkFilter>,
    /// The subnets to take addresses from.
    pub subnets: Option<Vec<Subnet>>,
    /// Has no effect.
    #[wire(name = "fixedIP", ignored)]
    pub fixed_ip: Option<String>,
    pub(crate) rest: Rest,
}

/// Describes a subnet to take an address from.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Subnet {
    /// The subnet's ID. It takes precedence over `filter`.
    pub uuid: Option<String>,
    /// A filter that selects the subnet.
    pub filter: Option<SubnetFilter>,
    pub(crate) rest: Rest,
}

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
    /// The IDs of the port's security groups. A port with neither these nor filters gets the
    /// machine's groups.
    #[wire(schema = [Set])]
    pub security_groups: Option<Vec<String>>,
    /// Filters that select additional security groups for the port.
    pub security_group_filters: Option<Vec<SecurityGroup>>,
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
    /// Neutron's `binding:profile`.
    pub profile: Option<PortProfile>,
    /// The project to own the port; the caller's when unset.
    pub project_id: Option<String>,
    /// An older name for `projectId`.
    pub tenant_id: Option<String>,
    /// Additional attributes for the port, for Neutron's extensions.
    #[wire(schema = [KeyedBy("name")])]
    pub value_specs: Option<Vec<ValueSpec>>,
    pub(crate) rest: Rest,
}

/// Describes one address of a port.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct FixedIp {
    /// The subnet to take the address from.
    #[wire(required)]
    pub subnet: Option<SubnetFilter>,
    /// The address; a free one when unset.
    pub ip_address: Option<String>,
    pub(crate) rest: Rest,
}

/// Describes an address that a port may send from, in addition to its own.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AddressPair {
    /// An IP address, or a range such as `192.0.2.0/28`.
    #[wire(required)]
    pub ip_address: Option<String>,
    /// The MAC address that goes with the IP address; the port's when unset.
    pub mac_address: Option<String>,
    pub(crate) rest: Rest,
}

/// Describes one additional attribute of a port.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ValueSpec {
    /// A unique name for this entry. It is not sent to Neutron.
    #[wire(required)]
    pub name: Option<String>,
    /// The attribute's name in Neutron.
    #[wire(required)]
    pub key: Option<String>,
    /// The attribute's value.
    #[wire(required)]
    pub value: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says how a port is attached to its server.
    open enum VnicType {
        /// Through the hypervisor's virtual switch.
        Normal = "normal",
        /// As an SR-IOV virtual function.
        Direct = "direct",
        /// Through a macvtap device on a virtual function.
        Macvtap = "macvtap",
        /// As a whole physical function.
        DirectPhysical = "direct-physical",
        /// As a bare-metal node's own interface.
        Baremetal = "baremetal",
        /// Through a virtio relay to a virtual function.
        VirtioForwarder = "virtio-forwarder",
        /// Through a bare-metal node's SmartNIC.
        SmartNic = "smart-nic",
        /// As a vDPA device on a virtual function.
        Vdpa = "vdpa",
        /// As a virtual function that Cyborg manages.
        AcceleratorDirect = "accelerator-direct",
        /// As a physical function that Cyborg manages.
        AcceleratorDirectPhysical = "accelerator-direct-physical",
        /// As a virtual function whose switch runs on a DPU.
        RemoteManaged = "remote-managed",
    }
}
