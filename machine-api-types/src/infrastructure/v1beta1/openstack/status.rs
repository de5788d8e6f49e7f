//! The state that the controller last observed.

use std::collections::BTreeMap;

use crate::core::v1::{NodeAddress, Quantity};
use crate::infrastructure::v1alpha7::openstack::{
    AddressPair, BindingProfile, Condition, InstanceState, ValueSpec, VnicType,
};
use crate::wire::{Rest, Wire};

/// Holds the last observed state of a server.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct OpenStackMachineStatus {
    /// The progress of the machine's initial provisioning.
    pub initialization: Option<Initialization>,
    /// The server's ID in Nova.
    #[wire(name = "instanceID")]
    pub instance_id: Option<String>,
    /// The server's addresses.
    pub addresses: Option<Vec<NodeAddress>>,
    /// The server's state in Nova.
    pub instance_state: Option<InstanceState>,
    /// The IDs that the spec's names and filters resolved to when the server was created.
    pub resolved: Option<ResolvedMachineSpec>,
    /// The OpenStack resources that were created for the server.
    pub resources: Option<MachineResources>,
    /// Whether the server is ready for use.
    pub ready: Option<bool>,
    /// The reason for a terminal failure, as one machine-readable word.
    pub failure_reason: Option<String>,
    /// A human-readable message about the terminal failure.
    pub failure_message: Option<String>,
    /// The machine's conditions.
    pub conditions: Option<Vec<Condition>>,
    pub(crate) rest: Rest,
}

/// Holds the IDs that a spec's names and filters resolved to.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ResolvedMachineSpec {
    /// The flavor's ID.
    #[wire(name = "flavorID")]
    pub flavor_id: Option<String>,
    /// The image's ID.
    #[wire(name = "imageID")]
    pub image_id: Option<String>,
    /// The server group's ID.
    #[wire(name = "serverGroupID")]
    pub server_group_id: Option<String>,
    /// The ports, in order.
    pub ports: Option<Vec<ResolvedPort>>,
    pub(crate) rest: Rest,
}

/// Describes a port of the spec, with IDs for its filters and with what it inherits from the
/// machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ResolvedPort {
    /// The port's name.
    #[wire(required)]
    pub name: Option<String>,
    /// The ID of the port's network.
    #[wire(name = "networkID", required)]
    pub network_id: Option<String>,
    /// The addresses that were asked for.
    #[wire(name = "fixedIPs")]
    pub fixed_ips: Option<Vec<ResolvedFixedIp>>,
    /// The IDs of the port's security groups.
    pub security_groups: Option<Vec<String>>,
    /// The port's description.
    #[wire(required)]
    pub description: Option<String>,
    /// Whether the port is up; true when unset.
    pub admin_state_up: Option<bool>,
    /// The port's MAC address; Neutron picks one when unset.
    pub mac_address: Option<String>,
    /// Additional addresses that the port may send from. They need port security.
    pub allowed_address_pairs: Option<Vec<AddressPair>>,
    /// Whether Neutron lets all traffic through. When unset, the network's setting applies.
    pub disable_port_security: Option<bool>,
    /// The port's tags, including the machine's.
    #[wire(schema = [Set])]
    pub tags: Option<Vec<String>>,
    /// Whether the port is the parent of a trunk.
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

/// Holds the capacity of a machine that is created from a template.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct OpenStackMachineTemplateStatus {
    /// The machine's resources, such as `cpu` and `memory`.
    pub capacity: Option<BTreeMap<String, Quantity>>,
    /// Information about the machine's node.
    pub node_info: Option<NodeInfo>,
    /// The template's conditions.
    pub conditions: Option<Vec<Condition>>,
    pub(crate) rest: Rest,
}

/// Holds the progress of a machine's initial provisioning.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Initialization {
    /// Whether the server has been ready at least once.
    pub provisioned: Option<bool>,
    pub(crate) rest: Rest,
}

/// Describes one address that was asked for.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ResolvedFixedIp {
    /// The ID of the address's subnet.
    pub subnet: Option<String>,
    /// The address, if the spec names it.
    pub ip_address: Option<String>,
    pub(crate) rest: Rest,
}

/// Lists the OpenStack resources that were created for a server.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineResources {
    /// The server's ports, in order.
    pub ports: Option<Vec<PortStatus>>,
    pub(crate) rest: Rest,
}

/// Describes a port that was made.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct PortStatus {
    /// The port's ID in Neutron.
    #[wire(required)]
    pub id: Option<String>,
    pub(crate) rest: Rest,
}

/// Holds information about a node.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct NodeInfo {
    /// The node's operating system, such as `linux`.
    pub operating_system: Option<String>,
    pub(crate) rest: Rest,
}
