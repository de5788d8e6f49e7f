//! The topologies of a cluster, and what each one means for its operators.

use crate::wire::wire_enum;

wire_enum! {
    /// Says how many nodes run a part of the cluster, and so what its operators can rely on.
    closed enum TopologyMode {
        /// There are enough nodes to survive the loss of one.
        HighlyAvailable = "HighlyAvailable",
        /// Two or more control-plane nodes, and a small one that only adds a vote to etcd.
        HighlyAvailableArbiter = "HighlyAvailableArbiter",
        /// One node.
        SingleReplica = "SingleReplica",
        /// Two control-plane nodes, of which the survivor powers the other off before it goes on
        /// alone.
        DualReplica = "DualReplica" if DualReplica,
        /// The control plane runs outside the cluster.
        External = "External",
    }
}

/// Names the component that starts, stops and repairs etcd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EtcdManager {
    /// The cluster's etcd operator.
    Operator,
    /// Pacemaker, once the operator has [handed it over](crate::operator::v1::Etcd::hand_over).
    Pacemaker,
    /// Whatever hosts the control plane.
    Host,
}

/// These methods apply to the topology of a control plane.
impl TopologyMode {
    /// Returns the smallest number of control-plane nodes in this topology, not counting an
    /// arbiter, or `None` for a topology that this release does not know.
    pub fn control_plane_nodes(&self) -> Option<u32> {
        match self {
            Self::HighlyAvailable => Some(3),
            Self::HighlyAvailableArbiter | Self::DualReplica => Some(2),
            Self::SingleReplica => Some(1),
            Self::External => Some(0),
            Self::Unknown(_) => None,
        }
    }

    /// Returns whether a node must power its peer off before it goes on alone.
    pub fn needs_fencing(&self) -> bool {
        *self == Self::DualReplica
    }

    /// Returns the component that manages etcd, or `None` for a topology that this release does not
    /// know.
    pub fn etcd_manager(&self) -> Option<EtcdManager> {
        match self {
            Self::HighlyAvailable | Self::HighlyAvailableArbiter | Self::SingleReplica => {
                Some(EtcdManager::Operator)
            }
            Self::DualReplica => Some(EtcdManager::Pacemaker),
            Self::External => Some(EtcdManager::Host),
            Self::Unknown(_) => None,
        }
    }

    /// Returns whether the Machine API manages the control plane's machines, where the platform has
    /// a ControlPlaneMachineSet. That replaces one machine at a time, and so needs three.
    pub fn uses_control_plane_machine_set(&self) -> bool {
        *self == Self::HighlyAvailable
    }
}
