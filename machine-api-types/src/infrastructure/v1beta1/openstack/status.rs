//! What the controller last saw.

use std::collections::BTreeMap;

use super::{AddressPair, BindingProfile, Condition, InstanceState, ValueSpec, VnicType};
use crate::core::v1::{NodeAddress, Quantity};
use crate::wire::{Rest, Wire};

/// What the controller last saw of a server.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct OpenStackMachineStatus {
    /// How far the machine's first start has come.
    pub initialization: Option<Initialization>,
    /// The server's ID in Nova.
    #[wire(name = "instanceID")]
    pub instance_id: Option<String>,
    /// The server's addresses.
    pub addresses: Option<Vec<NodeAddress>>,
    /// The server's state in Nova.
    pub instance_state: Option<InstanceState>,
    /// What the names and filters in the spec stood for when the server was made.
    pub resolved: Option<ResolvedMachineSpec>,
    /// What was made for the server.
    pub resources: Option<MachineResources>,
    /// Whether the server is ready for use.
    pub ready: Option<bool>,
    /// The cause of a failure that will not pass, as one word for programs.
    pub failure_reason: Option<String>,
    /// That cause, for people.
    pub failure_message: Option<String>,
    /// Aspects of the machine's state.
    pub conditions: Option<Vec<Condition>>,
    pub(crate) rest: Rest,
}

/// What the names and filters in a spec stood for.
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

/// A port of the spec, with IDs for its filters and with what it inherits from the machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ResolvedPort {
    /// The port's name.
    #[wire(required)]
    pub name: Option<String>,
    /// The ID of its network.
    #[wire(name = "networkID", required)]
    pub network_id: Option<String>,
    /// The addresses that were asked for.
    #[wire(name = "fixedIPs")]
    pub fixed_ips: Option<Vec<ResolvedFixedIp>>,
    /// The IDs of its groups.
    pub security_groups: Option<Vec<String>>,
    /// The port's description.
    #[wire(required)]
    pub description: Option<String>,
    /// Whether the port is up; true when unset.
    pub admin_state_up: Option<bool>,
    /// The port's MAC address; Neutron picks one when unset.
    pub mac_address: Option<String>,
    /// Further addresses that the port may send from. They need port security.
    pub allowed_address_pairs: Option<Vec<AddressPair>>,
    /// Whether Neutron lets all traffic through; as the network says when unset.
    pub disable_port_security: Option<bool>,
    /// Its tags, the machine's among them.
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
    /// Further attributes for the port, for Neutron's extensions.
    #[wire(schema = [KeyedBy("name")])]
    pub value_specs: Option<Vec<ValueSpec>>,
    pub(crate) rest: Rest,
}

/// What a machine from a template offers.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct OpenStackMachineTemplateStatus {
    /// Its resources, such as `cpu` and `memory`.
    pub capacity: Option<BTreeMap<String, Quantity>>,
    /// What its node runs.
    pub node_info: Option<NodeInfo>,
    /// Aspects of the template's state.
    pub conditions: Option<Vec<Condition>>,
    pub(crate) rest: Rest,
}

/// How far a machine's first start has come.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Initialization {
    /// Whether the server has been ready at least once.
    pub provisioned: Option<bool>,
    pub(crate) rest: Rest,
}

/// One address that was asked for.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ResolvedFixedIp {
    /// The ID of its subnet.
    pub subnet: Option<String>,
    /// The address, if the spec names it.
    pub ip_address: Option<String>,
    pub(crate) rest: Rest,
}

/// What was made for a server.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineResources {
    /// Its ports, in order.
    pub ports: Option<Vec<PortStatus>>,
    pub(crate) rest: Rest,
}

/// A port that was made.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct PortStatus {
    /// Its ID in Neutron.
    #[wire(required)]
    pub id: Option<String>,
    pub(crate) rest: Rest,
}

/// What a node runs.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct NodeInfo {
    /// Its operating system, such as `linux`.
    pub operating_system: Option<String>,
    pub(crate) rest: Rest,
}
