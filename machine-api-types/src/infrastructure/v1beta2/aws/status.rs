//! The state that the controller last observed.

use std::collections::BTreeMap;

use crate::core::v1::{NodeAddress, Quantity};
use crate::infrastructure::v1alpha6::openstack::Condition;
use crate::machine::v1beta1::aws::InstanceState;
use crate::wire::{Rest, Wire};

/// Holds the last observed state of an instance.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AwsMachineStatus {
    /// Whether the instance is ready for use.
    pub ready: Option<bool>,
    /// Whether the instance is a Spot instance, which EC2 may take back.
    pub interruptible: Option<bool>,
    /// The instance's addresses.
    pub addresses: Option<Vec<NodeAddress>>,
    /// The instance's state in EC2.
    pub instance_state: Option<InstanceState>,
    /// The reason for a terminal failure, as one machine-readable word.
    pub failure_reason: Option<String>,
    /// A human-readable message about the terminal failure.
    pub failure_message: Option<String>,
    /// The machine's conditions.
    pub conditions: Option<Vec<Condition>>,
    /// The dedicated host that was allocated for this machine.
    pub dedicated_host: Option<DedicatedHostStatus>,
    pub(crate) rest: Rest,
}

/// Describes a dedicated host that was allocated for one machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct DedicatedHostStatus {
    /// The host's ID.
    pub id: Option<String>,
    pub(crate) rest: Rest,
}

/// Holds the capacity of a machine that is created from a template.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AwsMachineTemplateStatus {
    /// The machine's resources, such as `cpu` and `memory`.
    pub capacity: Option<BTreeMap<String, Quantity>>,
    /// Information about the machine's node.
    pub node_info: Option<NodeInfo>,
    /// The template's conditions.
    pub conditions: Option<Vec<Condition>>,
    pub(crate) rest: Rest,
}

/// Holds information about a node.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct NodeInfo {
    /// The node's processor architecture.
    #[wire(one_of = ["amd64", "arm64"])]
    pub architecture: Option<String>,
    /// The node's operating system.
    #[wire(one_of = ["linux", "windows"])]
    pub operating_system: Option<String>,
    pub(crate) rest: Rest,
}
